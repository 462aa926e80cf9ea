"""Running a CQL query. Tokens that it cannot tell apart become one letter, for a regex to read."""

import time
from collections.abc import Callable, Iterator
from functools import cached_property, reduce

import numpy as np
import regex

from wenmai.compiled.distinct import distinct
from wenmai.compiled.keytable import KeyTable
from wenmai.corpus.corpus import Corpus, ShardTokens
from wenmai.corpus.hits import Hits
from wenmai.corpus.patterns import SECONDS, compiled_pattern
from wenmai.errors import WenmaiError
from wenmai.mining.counts.stream import (
    SENTENCE,
    after_line_ends,
    hits_of,
    token_firsts,
    word_breaks,
)
from wenmai.mining.cql.syntax import Condition, Query, Test, parse_cql, parse_wildcards
from wenmai.text.characters import fold
from wenmai.text.codes import hash_strings, span_texts, to_text

_FIRST_LETTER = 0x10000
_LITERAL = r"(?:[^\\.^$*+?()\[\]{}|]|\\\W)+"


def _tests(condition: Condition) -> Iterator[Test]:
    if isinstance(condition, Test):
        yield condition
    else:
        for part in condition.parts:
            yield from _tests(part)


def _holds(condition: Condition, passes: Callable[[Test], np.ndarray], size: int) -> np.ndarray:
    if isinstance(condition, Test):
        return passes(condition)
    masks = (_holds(part, passes, size) for part in condition.parts)
    if condition.operator == "|":
        return reduce(np.logical_or, masks)
    both = reduce(np.logical_and, masks, np.ones(size, bool))
    return ~both if condition.operator == "!" else both


class _Matcher:
    def __init__(self, corpus: Corpus, query: Query) -> None:
        self._corpus, self._query = corpus, query
        self._deadline = time.monotonic() + SECONDS
        self._conditions = list(dict.fromkeys(p for p in query.pieces if not isinstance(p, str)))
        tests = {test for condition in self._conditions for test in _tests(condition)}
        self._attributes = {test.attribute for test in tests}
        self._words = {t: self._passing_words(t.value) for t in tests if t.attribute == "word"}
        self._tags = {t: self._passing_tags(t.value) for t in tests if t.attribute == "tag"}

    def _time_left(self) -> float:
        return max(1e-3, self._deadline - time.monotonic())

    def _passing(self, pattern: str, texts: list[str]) -> np.ndarray:
        match = compiled_pattern(
            f"(?i){pattern}", self._corpus.snapshot.may_be_simplified
        ).fullmatch
        left = self._time_left
        return np.array([match(text, timeout=left()) is not None for text in texts], bool)

    @cached_property
    def _inflections(self) -> tuple[np.ndarray, np.ndarray, list[str]]:
        """The forms that are counted as their lemma: their keys, that word, and their text."""
        found: dict[tuple[int, int], str] = {}
        snapshot = self._corpus.snapshot
        for shard, layer, of_form in zip(
            snapshot.shards, snapshot.word_layers, self._corpus.vocabulary.of_shard, strict=False
        ):
            keys = layer.arrays["written_keys"]
            if len(forms := np.flatnonzero(keys != layer.arrays["folded_keys"])):
                tokens = np.zeros(len(keys), np.int64)
                tokens[layer.forms] = np.arange(len(layer.forms))
                spans = (at[tokens[forms]].astype(np.int64) for at in (layer.starts, layer.ends))
                texts = span_texts(shard.clean()[0], *map(shard.debris.to_clean, spans))
                names = zip(keys[forms].tolist(), of_form[forms].tolist(), strict=True)
                found.update(zip(names, texts, strict=True))
        keys, words = np.array(list(found), np.int64).reshape(-1, 2).T
        return keys, words, list(found.values())

    @cached_property
    def _types(self) -> list[np.ndarray]:
        """For each shard's forms: the vocabulary's word, or past its end, an inflection."""
        vocabulary, (keys, words, _) = self._corpus.vocabulary, self._inflections
        table, types = KeyTable(keys + words), []
        for layer, of_form in zip(
            self._corpus.snapshot.word_layers, vocabulary.of_shard, strict=False
        ):
            found = table.find(layer.arrays["written_keys"] + of_form)
            types.append(np.where(found > 0, len(vocabulary) + found - 1, of_form))
        return types

    def _types_of(self, tokens: ShardTokens) -> np.ndarray:
        forms = self._corpus.snapshot.word_layers[tokens.shard].forms
        return self._types[tokens.shard].take(forms[tokens.places])

    @cached_property
    def _type_texts(self) -> list[str]:
        vocabulary = self._corpus.vocabulary
        return vocabulary.texts(np.arange(len(vocabulary))) + self._inflections[2]

    def _passing_words(self, pattern: str) -> np.ndarray:
        """By type. Plain words are looked up, so as to follow the spellings and aliases."""
        vocabulary, inflected = self._corpus.vocabulary, self._inflections[0]
        if not regex.fullmatch(rf"(?:{_LITERAL}\|)*+{_LITERAL}|\.\*", pattern):
            return self._passing(pattern, self._type_texts)
        passing = np.full(len(vocabulary) + len(inflected), pattern == ".*")
        for escaped in regex.findall(_LITERAL, pattern):
            word = regex.sub(r"\\(.)", r"\1", escaped)
            key, words = hash_strings([fold(word)]), vocabulary.find(word)
            is_form = inflected == key
            passing[words[(vocabulary.keys[words] == key) | ~is_form.any()]] = True
            passing[len(vocabulary) :] |= is_form
        return passing

    def _having(self, view: Corpus, passing: np.ndarray) -> Corpus:
        chosen = np.zeros(len(view.chosen), bool)
        for tokens in view.tokens():
            places = np.flatnonzero(passing.take(self._types_of(tokens)))
            chosen[tokens.documents[tokens.bounds.searchsorted(places, "right") - 1]] = True
        return view.only(chosen)

    def _passing_tags(self, pattern: str) -> np.ndarray:
        from wenmai.mining.annotation import TAGS

        if not (passing := self._passing(pattern, list(TAGS))).any():
            raise WenmaiError(f"No tag matches {pattern!r}. The tags are: {', '.join(TAGS)}.")
        return passing

    def _narrowed(self) -> Corpus:
        """The documents that have the words which every match needs: only they are tagged."""
        view = self._corpus.select(borrowed=True)
        size = len(view.vocabulary) + len(self._inflections[0])
        for condition in self._query.required:
            is_all = not isinstance(condition, Test) and condition.operator == "&"
            for part in condition.parts if is_all else [condition]:  # type: ignore[union-attr]
                if all(test.attribute == "word" for test in _tests(part)):
                    passing = _holds(part, self._words.__getitem__, size)
                    view = view if passing.all() else self._having(view, passing)
        return view

    def _letters(self, tokens: ShardTokens) -> tuple[np.ndarray, list[np.ndarray]]:
        """Each token's class, and for each condition a mask of the classes that meet it."""
        types = self._types_of(tokens)
        keys, tags, lemmas, names = types.astype(np.int64), types, types, [""]
        if self._attributes - {"word"}:
            from wenmai.mining.annotation import TAGS, lemmas_of, tags_of

            tags = tags_of(self._corpus, tokens)
            keys = keys * len(TAGS) + tags
            if "lemma" in self._attributes:
                lemmas, names = lemmas_of(self._corpus, tokens, tags)
                keys = lemmas
        kinds, examples = distinct(keys)

        def passes(test: Test) -> np.ndarray:
            if test.attribute == "lemma":
                return self._passing(test.value, names)[lemmas[examples]]
            if test.attribute == "tag":
                return self._tags[test][tags[examples]]
            return self._words[test][types[examples]]

        met = [_holds(condition, passes, len(examples)) for condition in self._conditions]
        classes = np.zeros(len(examples), np.int64)
        for mask in met:
            classes, firsts = distinct(2 * classes + mask)
        return classes.take(kinds), [mask[firsts] for mask in met]

    def _spans(self, tokens: ShardTokens, ends: np.ndarray) -> np.ndarray:
        """The first and last token of each match. A line feed parts the sentences."""
        classes, met = self._letters(tokens)
        sets = {
            condition: f"[{to_text(np.flatnonzero(mask) + _FIRST_LETTER)}\0]"
            for condition, mask in zip(self._conditions, met, strict=True)
        }
        pattern = "".join(p if isinstance(p, str) else sets[p] for p in self._query.pieces)
        opens = np.append(after_line_ends(self._corpus, tokens.shard)[tokens.places], True)
        opens[1:] |= ends.take(tokens.words) == SENTENCE
        opens[tokens.bounds] = True
        breaks = np.flatnonzero(opens)
        text = to_text(np.insert(classes + _FIRST_LETTER, breaks, ord("\n")))
        matches = regex.compile(pattern).finditer(text, timeout=self._time_left())
        spans = np.array([match.span() for match in matches if match[0]], np.int64).reshape(-1, 2)
        spans -= (breaks + np.arange(len(breaks))).searchsorted(spans[:, :1])
        spans[:, 1] -= 1
        return spans if isinstance(tokens.places, slice) else tokens.places[spans]

    def hits(self) -> Hits:
        firsts, ends = token_firsts(self._corpus), word_breaks(self._corpus)
        parts = [
            self._spans(tokens, ends) + firsts[tokens.shard]
            for tokens in self._narrowed().tokens()
            if len(tokens.words)
        ]
        return hits_of(self._corpus, *np.concatenate([np.empty((0, 2), np.int64), *parts]).T)


def _find(corpus: Corpus, query: Query) -> Hits:
    try:
        return _Matcher(corpus, query).hits()
    except TimeoutError:
        raise WenmaiError(
            f"The query took over {SECONDS} seconds. Simplify it, or filter the documents."
        ) from None


def find_cql(corpus: Corpus, query: str) -> Hits:
    """Matches lie within a sentence and never overlap. Repeats take as much as they can."""
    return _find(corpus, parse_cql(query))


def find_wildcards(corpus: Corpus, query: str) -> Hits:
    return _find(corpus, parse_wildcards(query))
