"""The tokens of many texts, as flat arrays over their folded code points."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from wenmai.compiled.distinct import distinct
from wenmai.compiled.keytable import KeyTable
from wenmai.language.segmenter import Segmenter, default_segmenter
from wenmai.language.stop_words import STOP_WORDS
from wenmai.text import characters
from wenmai.text.codes import hash_spans, hash_strings, pack, span_texts

_STARTS_A_WORD = np.isin(
    np.arange(characters.SYMBOL + 1),
    [characters.HAN, characters.LETTER, characters.DIGIT, characters.PHONETIC],
)


@cache
def _stop_keys() -> KeyTable:
    return KeyTable(hash_strings(list(STOP_WORDS)))


class Tokens(NamedTuple):
    """The texts lie end to end in `source` and its fold, `codes`. Tokens are spans of both.

    Text `i` has the tokens from `bounds[i]` and the code points from `text_bounds[i]`.
    """

    source: np.ndarray
    codes: np.ndarray
    text_bounds: np.ndarray
    starts: np.ndarray
    ends: np.ndarray
    bounds: np.ndarray

    @classmethod
    def of(cls, texts: Sequence[str], segmenter: Segmenter | None = None) -> "Tokens":
        cut = (segmenter or default_segmenter()).segment_many(texts)
        codes = characters.fold_codes(cut.codes)
        return cls(cut.codes, codes, cut.text_bounds, cut.starts, cut.ends, cut.bounds)

    @classmethod
    def whole(cls, words: Sequence[str]) -> "Tokens":
        """Return each of these as a text of one token. None may be empty or hold a line feed."""
        source, bounds = pack(words)
        codes = characters.fold_codes(source)
        return cls(source, codes, bounds, bounds[:-1], bounds[1:], np.arange(len(bounds)))

    def classes(self) -> np.ndarray:
        """Return the class of each token's first character."""
        return characters.tables().classes.take(self.codes.take(self.starts))

    def is_word(self) -> np.ndarray:
        """Return a mask that is false for punctuation, other signs and emoji."""
        return _STARTS_A_WORD.take(self.classes())

    def is_content(self) -> np.ndarray:
        """Return a mask of the words other than stop words."""
        return self.is_word() & (_stop_keys().find(self.keys()) == 0)

    def places(self) -> np.ndarray:
        """Return each token's place in its own text, from 0."""
        return np.arange(len(self.starts)) - np.repeat(self.bounds[:-1], np.diff(self.bounds))

    def keys(self) -> np.ndarray:
        return hash_spans(self.codes, self.starts, self.ends)

    def stem_keys(self, keys: np.ndarray) -> np.ndarray:
        """Return `keys`, with those of English stems for words in an alphabet."""
        from Stemmer import Stemmer

        lettered = np.flatnonzero(self.classes() == characters.LETTER)
        ids, examples = distinct(keys[lettered])
        spans = self.starts[lettered[examples]], self.ends[lettered[examples]]
        stems = Stemmer("english", 0).stemWords(span_texts(self.codes, *spans))
        stemmed = keys.copy()
        stemmed[lettered] = hash_strings(stems)[ids]
        return stemmed

    def spell(self, chosen: np.ndarray) -> list[str]:
        """Return these tokens, as the texts write them."""
        return span_texts(self.source, self.starts[chosen], self.ends[chosen])
