"""The words of a whole corpus, merged from its shards' written forms."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property

import numpy as np

from wenmai.compiled.distinct import distinct
from wenmai.compiled.keytable import KeyTable
from wenmai.corpus.spelling import leaders, wanted_spellings
from wenmai.corpus.words import WordKind, WordLayer
from wenmai.language.stop_words import STOP_WORDS
from wenmai.text.characters import fold, fold_codes, spell
from wenmai.text.codes import bounds_of, hash_strings, span_texts

# A word that often opens a sentence is still shown in lower case.
_TITLE_WEIGHT = 0.25


class Vocabulary:
    """Words are numbered by a hash of their spelling, so that the order of documents is no matter.

    Case, width and script do not part two forms, nor does an alias part from its target. A word
    is shown in its commonest form. `of_shard[s][form]` is the word of a form of shard `s`.
    """

    def __init__(
        self,
        layers: Sequence[WordLayer],
        merge_scripts: bool,
        aliases: Mapping[str, str],
        stop_words: Iterable[str],
    ) -> None:
        def joined(name: str, kind: type = np.int64) -> np.ndarray:
            return np.concatenate([np.empty(0, kind), *(layer.arrays[name] for layer in layers)])

        self._merge, self._stop_words = merge_scripts, stop_words
        self._layers = [layer.arrays for layer in layers]
        forms, examples = distinct(joined("form_keys"))
        form_counts = np.bincount(forms, joined("counts"), len(examples))
        spelt, folded = joined("spelt_keys")[examples], joined("folded_keys")[examples]
        spellings, firsts = distinct(spelt)
        self._spelt, self._folded = spelt[firsts], folded[firsts]
        self._counts = np.bincount(spellings, form_counts, len(firsts))
        self._words = leaders(self._spelt, self._folded, self._counts, merge_scripts)
        targets = self._apply(aliases)
        leading = np.flatnonzero(np.bincount(self._words))
        leading = leading[np.argsort(self._spelt[leading])]
        numbers = np.zeros(len(firsts), np.int32)
        numbers[leading] = np.arange(len(leading))
        self._words = numbers[self._words]
        self._names = {int(numbers[leader]): name for leader, name in targets.items()}
        self.keys = self._folded[leading]
        words = self._words[spellings]
        shown = np.zeros(len(leading), np.int64)
        lengths = [np.diff(layer.arrays["letter_bounds"]) for layer in layers]
        self._letters, bounds = (
            joined("letters", np.uint32),
            bounds_of(np.concatenate([shown[:0], *lengths])),
        )
        kinds = joined("kinds", np.uint8)
        first, second = (self._letters.take(bounds[examples] + n, mode="clip") for n in (0, 1))
        is_title = (fold_codes(first) != first) & (fold_codes(second) == second)
        weights = np.where(is_title & (kinds[examples] == WordKind.ALPHABETIC), _TITLE_WEIGHT, 1)
        order = np.lexsort((joined("form_keys")[examples], form_counts * weights))
        shown[words[order]] = examples[order]
        self.kinds, self._starts, self._ends = kinds[shown], bounds[shown], bounds[shown + 1]
        self.of_shard = np.split(words[forms], np.cumsum(list(map(len, lengths)))[:-1])

    def _apply(self, aliases: Mapping[str, str]) -> dict[int, str]:
        """Make each alias follow its target. Returns the leaders that take a target's name."""
        groups: dict[str, list[str]] = {}
        for alias, target in aliases.items():
            groups.setdefault(target, [target]).append(alias)
        named = {}
        for target, names in groups.items():
            members = np.concatenate([self._spellings_of(name) for name in names])
            if len(members):
                leader = int(self._words[members[0]])
                self._words[np.isin(self._words, self._words[members])] = leader
                named[leader] = target
        return named

    @cached_property
    def _by_fold(self) -> tuple[np.ndarray, np.ndarray]:
        order = np.argsort(self._folded)
        return order, self._folded[order]

    def _spellings_of(self, word: str) -> np.ndarray:
        spelt, folded = hash_strings([spell(word), fold(word)]).tolist()
        order, keys = self._by_fold
        family = order[np.searchsorted(keys, folded) : np.searchsorted(keys, folded, "right")]
        family = family[self._counts[family] > 0]  # A form may be counted only as its lemma.
        found = dict(zip(self._spelt[family].tolist(), self._counts[family], strict=True))
        return family[
            np.isin(self._spelt[family], wanted_spellings(spelt, folded, found, self._merge))
        ]

    def __len__(self) -> int:
        return len(self.keys)

    def find(self, word: str) -> np.ndarray:
        """Return the words with this spelling: usually one, or none. A form finds its lemma."""
        words = np.unique(self._words[self._spellings_of(word)])
        if len(words):
            return words
        lemmas = self.lemmas_of(hash_strings([fold(word)]))
        return lemmas[lemmas >= 0]

    @cached_property
    def _inflections(self) -> tuple[KeyTable, np.ndarray]:
        keys, words, counts = [np.empty(0, np.int64)], [np.empty(0, np.int32)], [np.empty(0)]
        for arrays, of_form in zip(self._layers, self.of_shard, strict=False):
            is_inflected = arrays["written_keys"] != arrays["folded_keys"]
            keys.append(arrays["written_keys"][is_inflected])
            words.append(of_form[is_inflected])
            counts.append(arrays["counts"][is_inflected])
        order, table = np.argsort(np.concatenate(counts), kind="stable"), KeyTable()
        numbers = table.add(np.concatenate(keys)[order])
        lemmas = np.full(len(table) + 1, -1, np.int32)
        lemmas[numbers] = np.concatenate(words)[order]
        return table, lemmas

    def lemmas_of(self, keys: np.ndarray) -> np.ndarray:
        """Return the word that each hash of a folded inflected form is counted as, or -1."""
        table, lemmas = self._inflections
        return lemmas[table.find(keys)]

    def among(self, words: Iterable[str]) -> np.ndarray:
        """Return a mask of the words that fold as one of these does."""
        return KeyTable(hash_strings([fold(word) for word in words])).find(self.keys) > 0

    def texts(self, words: np.ndarray) -> list[str]:
        written = span_texts(self._letters, self._starts[words], self._ends[words])
        return list(map(self._names.get, words.tolist(), written)) if self._names else written

    @cached_property
    def is_word(self) -> np.ndarray:
        """False for punctuation, emoji, addresses and the corpus's own stop words."""
        is_word = self.kinds <= WordKind.NUMBER
        for word in self._stop_words:
            is_word[self.find(word)] = False
        return is_word

    @cached_property
    def is_lexical(self) -> np.ndarray:
        """Words other than numbers, and than single letters, which are mostly a formula's."""
        is_letter = (self.kinds == WordKind.ALPHABETIC) & (self._ends - self._starts == 1)
        return self.is_word & (self.kinds != WordKind.NUMBER) & (~is_letter | self.among("ai"))

    @cached_property
    def is_content(self) -> np.ndarray:
        return self.is_lexical & ~self.among(STOP_WORDS)
