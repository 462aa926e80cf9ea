"""The six tags that say where in its word a unit stands, and segmented text that bears them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from wenmai.language.units import CUT, JOIN, Units
from wenmai.text.codes import bounds_of, pack

NAMES = ("B1", "B2", "B3", "M", "E", "S")
B1, B2, B3, M, E, S = range(6)
STARTS_WORD = np.isin(range(6), (B1, S))


def legal_transitions() -> np.ndarray:
    edge = len(NAMES)
    legal = np.zeros((edge + 1, edge + 1), bool)
    legal[[B1, B2, B3, M], [B2, B3, M, M]] = True
    legal[[B1, B2, B3, M], E] = True
    legal[np.ix_([E, S, edge], [B1, S, edge])] = True
    return legal


def tag_in_word(offsets: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    last = np.where(lengths == 1, S, E)
    return np.where(offsets == lengths - 1, last, np.minimum(offsets, M)).astype(np.int32)


def allowed_tags(rules: np.ndarray) -> np.ndarray:
    """Return the units × tags mask that obeys each unit's rule."""
    allowed = np.ones((len(rules), len(NAMES)), bool)
    allowed[rules == CUT] = STARTS_WORD
    allowed[rules == JOIN] = ~STARTS_WORD
    return allowed


class LabelledSymbols(NamedTuple):
    """The units of segmented text. `begins` marks those that begin a word."""

    units: Units
    begins: np.ndarray

    @classmethod
    def of(cls, sentences: Sequence[Sequence[str]]) -> "LabelledSymbols":
        codes, bounds = pack(["".join(words) for words in sentences])
        firsts = bounds_of(len(word) for words in sentences for word in words)
        return cls.at(Units.of(codes, bounds), firsts)

    @classmethod
    def at(cls, units: Units, firsts: np.ndarray) -> "LabelledSymbols":
        """Label the units by the offsets where words start. The units' own rules overrule those."""
        is_first = np.zeros(max(units.starts.max(initial=0), firsts.max(initial=0)) + 1, bool)
        is_first[firsts] = True
        return cls(units, is_first[units.starts] | (units.rules == CUT))

    @property
    def tags(self) -> np.ndarray:
        firsts, size = np.flatnonzero(self.begins), len(self.begins)
        lengths = np.diff(firsts, append=size)
        return tag_in_word(np.arange(size) - firsts.repeat(lengths), lengths.repeat(lengths))
