"""The words of many texts, as offsets. Strings are made only for the texts that are asked for."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import overload

import numpy as np

from wenmai.text.codes import batches, bounds_of, span_texts

_WORDS_AT_ONCE = 1 << 13


@dataclass(eq=False, repr=False)
class Segmentation(Sequence[list[str]]):
    """The words of many texts: `result[i]` is text i's.

    `codes` holds the texts' code points end to end, and `text_bounds` marks the texts in it.
    Word `w` is `codes[starts[w]:ends[w]]`. Text `i` has words `bounds[i]` up to `bounds[i + 1]`.
    """

    codes: np.ndarray
    text_bounds: np.ndarray
    starts: np.ndarray
    ends: np.ndarray
    counts: np.ndarray

    def __post_init__(self) -> None:
        self.bounds = bounds_of(self.counts)

    def __len__(self) -> int:
        return len(self.bounds) - 1

    def __repr__(self) -> str:
        return f"<Segmentation: {len(self.starts):,} words in {len(self):,} texts>"

    def spans(self, index: int) -> list[tuple[int, int]]:
        """Return the offsets of one text's words in that text."""
        index = range(len(self))[index]
        words, origin = slice(*self.bounds[index : index + 2]), self.text_bounds[index]
        starts, ends = self.starts[words] - origin, self.ends[words] - origin
        return list(zip(starts.tolist(), ends.tolist(), strict=True))

    @overload
    def __getitem__(self, index: int) -> list[str]: ...

    @overload
    def __getitem__(self, index: slice) -> list[list[str]]: ...

    def __getitem__(self, index: int | slice) -> list[str] | list[list[str]]:
        if isinstance(index, slice):
            return [self[number] for number in range(len(self))[index]]
        index = range(len(self))[index]
        return next(self._lists(index, index + 1))

    def __iter__(self) -> Iterator[list[str]]:
        for first, end in batches(self.bounds, _WORDS_AT_ONCE):
            yield from self._lists(first, end)

    def _lists(self, first: int, end: int) -> Iterator[list[str]]:
        bounds = self.bounds[first : end + 1]
        chosen = slice(bounds[0], bounds[-1])
        words = span_texts(self.codes, self.starts[chosen], self.ends[chosen])
        return (words[start:stop] for start, stop in pairwise((bounds - bounds[0]).tolist()))
