"""Counts and neighbours of every repeated string in a text, from its suffix array."""

from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np

from wenmai.compiled.kernel import kernel
from wenmai.errors import WenmaiError

SEPARATOR = 0
_LONGEST = 254


class RepeatedStrings(NamedTuple):
    """The strings of one length that occur at least twice, numbered from 1.

    `ids` gives, for each place in the text, the string that starts there, or 0. The other arrays
    are indexed by that number. `left` and `right` count distinct neighbours; each separator is a
    new one. `places` holds one occurrence.
    """

    ids: np.ndarray
    counts: np.ndarray
    left: np.ndarray
    right: np.ndarray
    places: np.ndarray

    @property
    def variety(self) -> np.ndarray:
        """Accessor variety."""
        return np.minimum(self.left, self.right)


def log_rank(counts: np.ndarray) -> np.ndarray:
    """Return floor(log2 count), and -1 for 0."""
    return np.frexp(counts)[1] - 1


@kernel
def _neighbours(
    symbols: np.ndarray, order: np.ndarray, limit: int, common: np.ndarray, before: np.ndarray
) -> None:
    """Note each sorted suffix's left symbol, and its common prefix with the one above."""
    for rank in range(1, len(order)):
        here, above = order[rank], order[rank - 1]
        length = 0
        while length < limit and symbols[here + length] == symbols[above + length] != SEPARATOR:
            length += 1
        common[rank] = length
        before[rank] = symbols[here - 1]


@kernel
def _level(
    order: np.ndarray,
    common: np.ndarray,
    before: np.ndarray,
    length: int,
    last_seen: np.ndarray,
    level: RepeatedStrings,
) -> int:
    """Number the runs of suffixes that share `length` symbols, and return their count."""
    string = 0
    for rank in range(1, len(order)):
        continues = common[rank] >= length
        if not continues:
            if common[rank + 1] < length:
                continue
            string += 1
            level.places[string] = order[rank]
        level.ids[order[rank]] = string
        level.counts[string] += 1
        level.right[string] += common[rank] <= length
        level.left[string] += (before[rank] == SEPARATOR) | (last_seen[before[rank]] != string)
        last_seen[before[rank]] = string
    return string


class StringStatistics:
    """The statistics of strings of up to `longest` symbols. No string crosses a SEPARATOR.

    Symbols are non-negative integers, such as code points or word ids. Prefixes are compared
    only up to `longest`, so that text full of duplicates costs no more than any other.
    """

    def __init__(self, symbols: np.ndarray, longest: int) -> None:
        from pydivsufsort import divsufsort

        if not 0 < longest < _LONGEST or len(symbols) >= 1 << 29:
            raise WenmaiError(f"Strings may have up to {_LONGEST - 1} symbols, in a text of 2^29.")
        self.longest = longest
        text = np.concatenate((symbols, [SEPARATOR]), dtype=np.int64, casting="unsafe")
        present = np.bincount(text) > 0
        self._alphabet = int(present.sum())
        # The sort works on bytes, so the narrowest type is the fastest.
        dense = (np.cumsum(present) - 1).astype(np.min_scalar_type(self._alphabet))[text]
        # The sort's OpenMP threads end with the thread that called it. Left alive, they would
        # hang the next sort in any process forked from this one.
        with ThreadPoolExecutor(1) as caller:
            self._order = np.ascontiguousarray(caller.submit(divsufsort, dense).result(), np.int32)
        self._common = np.zeros(len(text) + 1, np.uint8)
        self._before = np.zeros(len(text), np.int32)
        _neighbours(dense.astype(np.int32), self._order, longest + 1, self._common, self._before)
        self.size = int(np.count_nonzero(text != SEPARATOR))
        self._levels: dict[int, RepeatedStrings] = {}

    def level(self, length: int) -> RepeatedStrings:
        if not 0 < length <= self.longest:
            raise WenmaiError(f"These statistics cover lengths 1 to {self.longest}, not {length}.")
        if length not in self._levels:
            places = len(self._order) - 1
            room = RepeatedStrings(
                np.zeros(places, np.int32), *np.zeros((4, places // 2 + 1), np.int32)
            )
            seen = np.zeros(self._alphabet, np.int32)
            count = _level(self._order, self._common, self._before, length, seen, room)
            self._levels[length] = RepeatedStrings(
                room.ids, *(part[: count + 1].copy() for part in room[1:])
            )
        return self._levels[length]

    def net_frequency(self, length: int) -> np.ndarray:
        """Count each string's occurrences inside no longer repeated string (up to `longest`)."""
        level = self.level(length)
        free = level.ids.copy()
        if length < self.longest:
            covered = self.level(length + 1).ids > 0
            free[covered] = 0
            free[1:][covered[:-1]] = 0
        return np.bincount(free[free > 0], minlength=len(level.counts))

    def cohesion(self, length: int) -> np.ndarray:
        """Return pointwise mutual information in bits at the weakest cut. `length` is over 1."""
        level = self.level(length)
        places = level.places[1:]
        chance = np.zeros(len(places))
        for cut in range(1, length):
            head, tail = self.level(cut), self.level(length - cut)
            product = (
                head.counts[head.ids[places]].astype(float) * tail.counts[tail.ids[places + cut]]
            )
            np.maximum(chance, product, out=chance)
        return np.concatenate(([0.0], np.log2(level.counts[1:] * float(self.size) / chance)))

    def c_value(self, length: int, candidates: dict[int, np.ndarray] | None = None) -> np.ndarray:
        """Return (length - 1)(n - t / c), where c longer candidates hold a string t times in all.

        `candidates` masks each length's strings. By default every repeated string is one.
        """
        level = self.level(length)
        holders, held = np.zeros((2, len(level.counts)))
        for longer in range(length + 1, self.longest + 1):
            outer = self.level(longer)
            chosen = np.flatnonzero(outer.counts if candidates is None else candidates[longer])
            chosen = chosen[chosen > 0]
            inner = np.sort(level.ids[outer.places[chosen, None] + np.arange(longer - length + 1)])
            inner[:, 1:][inner[:, 1:] == inner[:, :-1]] = 0  # A holder counts once.
            weights = np.repeat(outer.counts[chosen], inner.shape[1])
            holders += np.bincount(inner.ravel(), minlength=len(holders))
            held += np.bincount(inner.ravel(), weights, len(held))
        held[0] = 0
        return (length - 1) * (level.counts - held / np.maximum(holders, 1))
