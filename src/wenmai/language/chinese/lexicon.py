"""The words that a segmenter knows, each with how far it is to be trusted."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from wenmai.compiled.distinct import distinct
from wenmai.files.models import Stored
from wenmai.language.units import FIRST_HAN, Units
from wenmai.strings.lexicon import Lexicon
from wenmai.text.codes import bounds_of, hash_spans, pack, ranges, unpack

LONGEST_ENTRY = 7
# The least number of uses for each level of trust.
_TRUST_FROM_USES = (1, 2, 5, 30)


class NewWord(NamedTuple):
    """A folded word that adaptation found, with figures from the sample's distinct clauses."""

    word: str
    uses: int
    left_variety: int
    right_variety: int
    cohesion: float


@dataclass(frozen=True)
class Entries:
    """A list of folded Han words, frequent ones first, each trusted from 1 to 4."""

    symbols: np.ndarray
    bounds: np.ndarray
    trust: np.ndarray

    @classmethod
    def discovered(cls, words: Sequence[NewWord]) -> "Entries":
        trust = np.full(len(words), len(_TRUST_FROM_USES), np.uint8)
        return cls(*pack([new.word for new in words]), trust)

    @classmethod
    def used_in(cls, units: Units, begins: np.ndarray) -> "Entries":
        firsts, uses, lengths, _ = distinct_spans(units, begins)
        order = np.argsort(-uses, kind="stable")
        places, bounds = ranges(firsts[order], (firsts + lengths)[order])
        trust = np.digitize(uses[order], _TRUST_FROM_USES).astype(np.uint8)
        return cls(units.symbols[places], bounds, trust)

    def __add__(self, other: "Entries") -> "Entries":
        return Entries(
            np.concatenate((self.symbols, other.symbols)),
            np.concatenate((self.bounds[:-1], other.bounds + self.bounds[-1])),
            np.concatenate((self.trust, other.trust)),
        )

    def lexicon(self) -> Lexicon:
        return Lexicon(self.symbols, self.bounds, self.trust)

    def words(self) -> list[str]:
        return unpack(self.symbols, self.bounds)

    def stored(self) -> Stored:
        symbols = self.symbols.astype(np.min_scalar_type(self.symbols.max(initial=0)))
        lengths = np.diff(self.bounds).astype(np.uint8)
        return Stored({"symbols": symbols, "lengths": lengths, "trust": self.trust}, {})

    @classmethod
    def restored(cls, stored: Stored) -> "Entries":
        symbols, lengths = stored.arrays["symbols"], stored.arrays["lengths"]
        return cls(symbols.astype(np.uint32), bounds_of(lengths), stored.arrays["trust"])


def could_be_entry(word: str) -> bool:
    return 1 < len(word) <= LONGEST_ENTRY and min(word) >= chr(FIRST_HAN)


def distinct_spans(units: Units, begins: np.ndarray) -> tuple[np.ndarray, ...]:
    """Return a first unit, the uses, length and hash of each word that could be an entry."""
    firsts, ends = units.words(begins)
    others = bounds_of(units.symbols < FIRST_HAN)
    fits = (ends - firsts > 1) & (ends - firsts <= LONGEST_ENTRY) & (others[firsts] == others[ends])
    firsts, ends = firsts[fits], ends[fits]
    hashes = hash_spans(units.symbols, firsts, ends)
    numbers, examples = distinct(hashes)
    return firsts[examples], np.bincount(numbers), (ends - firsts)[examples], hashes[examples]
