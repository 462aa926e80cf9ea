"""The loss and gradient over all sequences, on every core.

Sequences give their residuals in fixed blocks, and then each feature sums its own. No two threads
add to one number, so the result is the same on any number of cores.
"""

import numpy as np

from wenmai.compiled.kernel import kernel
from wenmai.compiled.simd import LANES, aligned_zeros, load, padded, store
from wenmai.compiled.threads import map_threads
from wenmai.crf.gradient import Workspace, sequence_gradient, take_transition
from wenmai.crf.lattice import Lattice, Targets, Weights
from wenmai.crf.scores import fill_scores
from wenmai.text.codes import batches

_POSITIONS_AT_ONCE = 1 << 13
_ENTRIES_AT_ONCE = 1 << 18


@kernel
def _transpose(lattice: Lattice, cursors: np.ndarray, into: Lattice) -> None:
    for position in range(len(lattice.starts) - 1):
        for entry in range(lattice.starts[position], lattice.starts[position + 1]):
            place = cursors[lattice.features[entry]]
            cursors[lattice.features[entry]] += 1
            into.features[place] = position
            if len(into.values):
                into.values[place] = lattice.values[entry]


def _occurrences(lattice: Lattice, features: int) -> Lattice:
    """Return the lattice transposed: a position for each feature, listing where it occurs."""
    starts = np.zeros(features + 2, np.int64)
    np.add.at(starts[1:], lattice.features, 1)
    np.cumsum(starts, out=starts)
    places, values = np.empty_like(lattice.features), np.empty_like(lattice.values)
    transposed = Lattice(np.array([0, features + 1]), starts, places, values)
    _transpose(lattice, starts.copy(), transposed)
    return transposed


@kernel
def _sum_rows(lattice: Lattice, first: int, end: int, rows: np.ndarray, sums: np.ndarray) -> None:
    fill_scores(lattice, first, end - first, rows, 0.0, 0, sums[first:end])


@kernel
def _residuals(
    block: Lattice, targets: Targets, emissions: np.ndarray, work: Workspace, residuals: np.ndarray
) -> tuple[float, np.ndarray]:
    """Fill in a block's residuals, and return its loss and the slopes of the transitions."""
    width = emissions.shape[1]
    loss = 0.0
    for sequence in range(len(block.bounds) - 1):
        first = block.bounds[sequence]
        length = block.bounds[sequence + 1] - first
        if length == 0:
            continue
        fill_scores(block, first, length, emissions, 0.0, 0, work.free.potentials)
        loss += sequence_gradient(targets, first, length, 0.0, work)
        for at in range(0, length * width, LANES):
            store(residuals, first * width + at, load(work.residuals, at))
    slopes = np.empty(work.counts.shape, np.float32)
    for before in range(len(slopes)):
        for after in range(len(slopes)):
            slopes[before, after] = take_transition(work, before, after)
    return loss, slopes


class Objective:
    """A function from weights to the loss and its slopes. The next call overwrites the slopes."""

    def __init__(self, lattice: Lattice, targets: Targets, features: int, labels: int) -> None:
        self._lattice, self._targets, self._labels = lattice, targets, labels
        self._occurrences = _occurrences(lattice, features)
        self._residuals = aligned_zeros(len(targets.labels), padded(labels))
        self._slopes = Weights.zeros(features, labels)
        self._blocks = [
            lattice._replace(bounds=lattice.bounds[first : end + 1])
            for first, end in batches(lattice.bounds, _POSITIONS_AT_ONCE)
        ]

    def _by_feature(self, occurrences: Lattice) -> np.ndarray:
        sums = self._slopes.emissions
        runs = batches(occurrences.starts, _ENTRIES_AT_ONCE)
        list(map_threads(lambda run: _sum_rows(occurrences, *run, self._residuals, sums), runs))
        sums[0] = 0
        return sums

    def masses(self, acceptable: np.ndarray) -> np.ndarray:
        """Return, by feature and label, the sum of squared values where it is acceptable."""
        self._residuals[:, : self._labels] = acceptable
        squares = np.square(self._occurrences.values)
        return self._by_feature(self._occurrences._replace(values=squares))

    def __call__(self, weights: Weights) -> tuple[float, Weights]:
        def run(block: Lattice) -> tuple[float, np.ndarray]:
            work = Workspace.of(block.longest, weights.transitions)
            return _residuals(block, self._targets, weights.emissions, work, self._residuals)

        loss = 0.0
        self._slopes.transitions[:] = 0
        for part, slopes in map_threads(run, self._blocks):
            loss += part
            self._slopes.transitions[:] += slopes
        self._by_feature(self._occurrences)
        return loss, self._slopes
