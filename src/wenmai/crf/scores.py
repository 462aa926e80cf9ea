"""A sequence's label scores: the sum of its features' weights at each position."""

import numpy as np

from wenmai.compiled.kernel import inlined
from wenmai.compiled.keytable import scatter
from wenmai.compiled.simd import LANES, LINE, load, prefetch, splat, store
from wenmai.crf.lattice import FORBIDDEN, Lattice

_DRAWS = 1 << 16
_ENTRIES_AHEAD = 1 << 10


@inlined
def feature_value(lattice: Lattice, entry: int, dropout: float, seed: int) -> np.float32:
    """Return a value after dropout, which is a hash, so that an update sees what its score saw."""
    value = lattice.values[np.uint64(entry)] if len(lattice.values) else np.float32(1)
    if dropout > 0:
        kept = np.int64(scatter(entry + seed, _DRAWS)) >= np.int64(dropout * _DRAWS)
        value *= np.float32(kept) * np.float32(1 / (1 - dropout))
    return value


@inlined
def prefetch_rows(lattice: Lattice, begin: int, end: int, table: np.ndarray) -> None:
    """Ask for many rows at once, since most are not in the cache and the waits can overlap."""
    width = table.shape[1]
    for entry in range(begin, end):
        row = lattice.features[np.uint64(entry)] * width
        prefetch(table, row)
        for at in range(row + width - 1, row + LANES, -LINE):
            prefetch(table, at)


@inlined
def fill_scores(
    lattice: Lattice,
    first: int,
    length: int,
    emissions: np.ndarray,
    dropout: float,
    seed: int,
    scores: np.ndarray,
) -> None:
    width = emissions.shape[1]
    fetched, last = lattice.starts[first], lattice.starts[first + length]
    for step in range(length):
        begin, end = lattice.starts[first + step], lattice.starts[first + step + 1]
        if fetched < min(last, end + _ENTRIES_AHEAD // 4):
            upto = min(last, begin + _ENTRIES_AHEAD)
            prefetch_rows(lattice, max(fetched, begin), upto, emissions)
            fetched = upto
        # Three blocks at a time share the work of finding each row and its value.
        for block in range(0, width - 2 * LANES, 3 * LANES):
            left = middle = right = splat(0)
            for entry in range(begin, end):
                at = lattice.features[np.uint64(entry)] * width + block
                value = splat(feature_value(lattice, entry, dropout, seed))
                left += value * load(emissions, at)
                middle += value * load(emissions, at + LANES)
                right += value * load(emissions, at + 2 * LANES)
            store(scores, step * width + block, left)
            store(scores, step * width + block + LANES, middle)
            store(scores, step * width + block + 2 * LANES, right)
        for block in range(width - width % (3 * LANES), width, LANES):
            total = splat(0)
            for entry in range(begin, end):
                row = load(emissions, lattice.features[np.uint64(entry)] * width + block)
                total += row * splat(feature_value(lattice, entry, dropout, seed))
            store(scores, step * width + block, total)


@inlined
def apply_mask(allowed: np.ndarray, first: int, length: int, scores: np.ndarray) -> None:
    if len(allowed):
        for step in range(length):
            for label in range(allowed.shape[1]):
                if not allowed[first + step, label]:
                    scores[step, label] = 100 * FORBIDDEN
