"""Segmented sentences, as the units and tags that training reads."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from wenmai.language.chinese.tags import tags_of
from wenmai.language.units import CUT, Units
from wenmai.text.codes import bounds_of, pack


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
        return tags_of(self.begins)
