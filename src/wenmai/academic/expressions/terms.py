"""A field's terms: runs of nouns and their modifiers, by C-value and the rarity of their words."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from math import log1p, log2
from typing import NamedTuple

import numpy as np

from wenmai.academic.expressions.reference import ReferenceCorpus
from wenmai.academic.views import Views
from wenmai.language.english.analysis import Analysis, Strings
from wenmai.language.english.tags import CHUNK_LABELS, among
from wenmai.language.segmenter import Segmenter
from wenmai.language.stop_words import STOP_WORDS
from wenmai.language.tagging.tagger import Tagger
from wenmai.text.characters import fold
from wenmai.text.codes import owners, span_texts

LONGEST = 5
_IS_NOUN, _IS_NAME, _IS_ADJECTIVE = among("NOUN PROPN"), among("PROPN"), among("ADJ")
_IS_VERBAL = among("VERB:gerund VERB:participle")
_SENTENCES_KEPT = 20
# A lemma that the reference lacks is taken to have this many uses in a million.
_UNSEEN_RATE = 2.0
_USUAL_RATE = 1000.0
# A modifier that is commoner in the reference is no part of a term, unless the field favours it.
_COMMON_RATE, _FAVOURED = 60.0, 8
_USE_WEIGHT, _LEAST_SCORE = 1.5, 4.5
_LEAST_COHESION, _VERB_PENALTY = 0.05, 0.8


class Term(NamedTuple):
    """A term, whose `forms` are its spellings, the commonest first."""

    forms: list[str]
    score: float
    c_value: float
    uses: int
    sentences: list[int]


@dataclass(slots=True)
class _Candidate:
    """A run's counts: in all, `alone` as a whole run, and `nested` in longer `containers`."""

    forms: Counter[tuple[int, ...]] = field(default_factory=Counter)
    sentences: list[int] = field(default_factory=list)
    count: int = 0
    alone: int = 0
    containers: int = 0
    nested: int = 0

    def c_value(self, length: int) -> float:
        """Return Frantzi, Ananiadou and Mima's score, with 1 added to the length for lone words."""
        return log2(length + 1) * (self.count - self.nested / max(self.containers, 1))


def _runs(inside: np.ndarray, bounds: np.ndarray) -> Iterator[tuple[int, int, int]]:
    """Return the sentence, first token and end of each run in a mask."""
    goes_on = np.append(False, inside) & np.append(inside, False)
    goes_on[bounds] = False
    firsts, ends = np.flatnonzero(inside & ~goes_on[:-1]), np.flatnonzero(inside & ~goes_on[1:]) + 1
    return zip(owners(bounds)[firsts].tolist(), firsts.tolist(), ends.tolist(), strict=True)


def _candidates(
    keys: Strings, forms: Strings, bounds: np.ndarray, inside: np.ndarray, is_head: np.ndarray
) -> dict[tuple[int, ...], _Candidate]:
    """Count each part of a run that ends in a head."""
    found: dict[tuple[int, ...], _Candidate] = defaultdict(_Candidate)
    ids, spellings, heads = keys.ids.tolist(), forms.ids.tolist(), is_head.tolist()
    for sentence, first, end in _runs(inside, bounds):
        for stop in (stop for stop in range(first + 1, end + 1) if heads[stop - 1]):
            for start in range(max(first, stop - LONGEST), stop):
                candidate = found[tuple(ids[start:stop])]
                candidate.count += 1
                candidate.alone += start == first and stop == end
                candidate.forms[tuple(spellings[start:stop])] += 1
                if len(candidate.sentences) < _SENTENCES_KEPT:
                    candidate.sentences.append(sentence)
    for words, candidate in found.items():
        size = len(words)
        parts = {words[a:b] for a in range(size) for b in range(a + 1, size + 1)} - {words}
        for inner in filter(None, map(found.get, parts if candidate.alone else ())):
            inner.containers += 1
            inner.nested += candidate.alone
    return found


def _term(candidate: _Candidate, forms: Strings, joint: str, score: float) -> Term:
    spelt = [[forms.texts[word] for word in words] for words, _ in candidate.forms.most_common()]
    c_value = candidate.c_value(len(spelt[0]))
    return Term(list(map(joint.join, spelt)), score, c_value, candidate.count, candidate.sentences)


def _merged(words: Strings, key: Callable[[str], str], aliases: Mapping[str, str]) -> Strings:
    """Return the words' keys. An alias has the key of the word that it is counted as."""
    targets = {key(alias): key(word) for alias, word in aliases.items()}
    return words.changed(targets.get(each, each) for each in map(key, words.texts))


def english_terms(
    analysis: Analysis, reference: ReferenceCorpus, shortest: int, aliases: Mapping[str, str]
) -> list[Term]:
    """Return the best terms first. One seen once is kept if the reference seldom has its words."""
    tags, forms = analysis.tags, analysis.forms
    lemmas = _merged(analysis.lemmas, str.lower, aliases)
    rates = reference.rates_of(lemmas.texts)
    is_word = [len(t) > 1 and t[0].isalpha() and t not in STOP_WORDS for t in lemmas.texts]
    opens, inside = Views(analysis).citations
    is_cited = opens | inside | (np.roll(opens | forms.among(("et",)), -1) & _IS_NAME[tags])
    usable = np.array(is_word, np.bool_).take(lemmas.ids) & ~is_cited
    is_inner = np.roll(analysis.chunks == CHUNK_LABELS.index("I-NP"), -1)
    is_modifier = _IS_ADJECTIVE[tags] | (_IS_VERBAL[tags] & is_inner)
    is_special = is_modifier & (rates < _COMMON_RATE)[lemmas.ids]
    own = np.bincount(lemmas.ids, minlength=len(rates)) * (1e6 / max(len(tags), 1))
    is_special |= is_modifier & (own > _FAVOURED * rates)[lemmas.ids]
    is_noun = _IS_NOUN[tags]
    found = _candidates(lemmas, forms, analysis.bounds, usable & (is_noun | is_special), is_noun)
    # Rare in the reference, and commoner here: half of each.
    keyness = np.log(np.sqrt(_USUAL_RATE * own.clip(1e-6)) / (rates + _UNSEEN_RATE)).tolist()
    terms = []
    for words, candidate in found.items():
        size = len(words)
        score = sum(keyness[word] for word in words) / size + (candidate.alone > 0)
        score += _USE_WEIGHT * log1p(max(candidate.c_value(size), 0)) - abs(size - 2)
        if score >= _LEAST_SCORE and size >= shortest:
            terms.append(_term(candidate, forms, " ", score))
    return sorted(terms, key=lambda term: (-term.score, term.forms))


def chinese_terms(
    sentences: Sequence[str], segmenter: Segmenter, aliases: Mapping[str, str]
) -> list[Term]:
    """Return the runs of two words or more that stand together at least twice, by C-value."""
    cut, tagger = segmenter.segment_many(list(sentences)), Tagger()
    forms = Strings.of(span_texts(cut.codes, cut.starts, cut.ends))
    keys = _merged(forms, fold, aliases)
    tags = tagger.tag_tokens(cut.codes, cut.starts, cut.ends, cut.bounds)

    def tagged(*names: str) -> np.ndarray:
        return np.isin(tagger.labels, names).take(tags)

    is_word = [text[0].isalpha() and text not in STOP_WORDS for text in keys.texts]
    is_long = cut.ends - cut.starts > 1
    # Verbs of two characters serve as nouns, as in 機器學習. Those of one seldom do.
    is_head = tagged("NOUN", "PROPN") | (tagged("VERB") & is_long)
    inside = np.array(is_word, np.bool_).take(keys.ids) & (is_head | tagged("ADJ", "PART"))
    counts = np.bincount(keys.ids)
    as_verb = np.bincount(keys.ids, tagged("VERB")) / counts.clip(1)
    terms, found = [], _candidates(keys, forms, cut.bounds, inside, is_head | tagged("PART"))
    for words, each in found.items():
        # Its rarest word must owe a fair share of its uses to the term, or they met by chance.
        cohesion = each.count / min(counts[word] for word in words)
        if len(words) > 1 and each.count > 1 and each.alone and cohesion >= _LEAST_COHESION:
            nouniness = 1 - _VERB_PENALTY * max(as_verb[words[0]], as_verb[words[-1]] / 2)
            terms.append(_term(each, forms, "", each.c_value(len(words)) * nouniness))
    return sorted(terms, key=lambda term: (-term.score, term.forms))
