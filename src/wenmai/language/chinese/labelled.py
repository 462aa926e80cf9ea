"""Segmented sentences, as the units and tags that training reads."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from wenmai.language.chinese.tags import tags_of
from wenmai.language.units import CUT, Units
from wenmai.text.codes import bounds_of, pack


class LabelledSymbols(NamedTuple):
    """`begins` marks the units that begin a word."""

    units: Units
    begins: np.ndarray

    @classmethod
    def of(cls, sentences: Sequence[Sequence[str]]) -> "LabelledSymbols":
        codes, bounds = pack(["".join(words) for words in sentences])
        firsts = bounds_of(len(word) for words in sentences for word in words)
        return cls.at(Units.of(codes, bounds), firsts)

    @classmethod
    def at(cls, units: Units, firsts: np.ndarray) -> "LabelledSymbols":
        """From the offsets where words start. The units' own rules overrule them."""
        is_first = np.zeros(max(units.starts.max(initial=0), firsts.max(initial=0)) + 1, bool)
        is_first[firsts] = True
        return cls(units, is_first[units.starts] | (units.rules == CUT))

    @classmethod
    def joined(cls, parts: Sequence["LabelledSymbols"]) -> "LabelledSymbols":
        """For training only: offsets and texts still count within each part."""
        symbols, starts, rules, _, texts = map(
            np.concatenate, zip(*(p.units for p in parts), strict=True)
        )
        bounds = bounds_of(np.concatenate([np.diff(part.units.bounds) for part in parts]))
        begins = np.concatenate([part.begins for part in parts])
        return cls(Units(symbols, starts, rules, bounds, texts), begins)

    @property
    def tags(self) -> np.ndarray:
        return tags_of(self.begins)
