"""Boosted stumps that tell a field's units from general ones, by patterns that may have gaps."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from wenmai.academic.expressions.units import LemmaUnits
from wenmai.compiled.kernel import kernel
from wenmai.compiled.keytable import KeyTable
from wenmai.text.codes import owners

# A pattern's words, by their distance from its first. Shapes of one kind make the same pattern,
# so the gap in `DT * they` is one to three words.
_SHAPES = (((0,), 0), ((0, 1), 1), ((0, 1, 2), 2), ((0, 2), 3), ((0, 3), 3), ((0, 4), 3))
_FEWEST_UNITS, _MOST_UNITS = 2, 30_000
_MOST_PATTERNS = 20_000
_MOST_PASSES = 8
_LEAST_WEIGHT = 1e-7


class Boosting(NamedTuple):
    """Settings. Training begins again without the wrong units, until `accuracy` is met."""

    rounds: int = 2000
    accuracy: float = 0.99


def _occurrences(units: LemmaUnits) -> Iterator[tuple[np.ndarray, np.ndarray, int]]:
    """Yield where each shape fits, the pattern there, and its width."""
    for steps, kind in _SHAPES:
        starts, keys = units.grams(steps)
        yield starts, keys << 2 | kind, steps[-1] + 1


def _matrix(units: LemmaUnits, number: Callable[[np.ndarray], np.ndarray]) -> csr_array:
    """Return which units hold which patterns. `number` gives a pattern's column."""
    starts, keys, _ = zip(*_occurrences(units), strict=True)
    rows, columns = owners(units.bounds)[np.concatenate(starts)], number(np.concatenate(keys))
    shape = len(units.bounds) - 1, columns.max(initial=0) + 1
    return csr_array((np.ones(len(rows), np.bool_), (rows, columns)), shape)


@kernel
def _boost(
    rows: tuple[np.ndarray, np.ndarray],
    columns: tuple[np.ndarray, np.ndarray],
    sides: np.ndarray,
    weights: np.ndarray,
    mass: np.ndarray,
    rounds: int,
    votes: np.ndarray,
) -> float:
    """Run AdaBoost with stumps that abstain where their pattern is absent (Schapire and Singer).

    `mass[side, pattern]` sums the `weights` of the units that hold it. A round changes only the
    units with its pattern; the bias then evens the two sides, through `scales`. Returns that bias.
    """
    totals, scales, roots = np.zeros(2), np.ones(2), np.sqrt(mass).astype(np.float32)
    for unit in range(len(sides)):
        totals[sides[unit]] += weights[unit]
    for _ in range(rounds):
        scales[0], scales[1] = 1 / totals[0], 1 / totals[1]
        general, own = np.float32(np.sqrt(scales[0])), np.float32(np.sqrt(scales[1]))
        best, gain = 0, np.float32(0)
        for pattern in range(len(votes)):
            gap = abs(own * roots[1, pattern] - general * roots[0, pattern])
            if gap > gain:
                best, gain = pattern, gap
        # Once a side is learnt, its weight would only sink into rounding error.
        if gain == 0 or min(totals[0], totals[1]) < _LEAST_WEIGHT:
            break
        smoothing = 1 / len(sides)
        odds = (max(mass[1, best], 0) * scales[1] + smoothing) / (
            max(mass[0, best], 0) * scales[0] + smoothing
        )
        votes[best] += np.log(odds) / 2
        factor = np.sqrt(odds)
        for unit in columns[1][columns[0][best] : columns[0][best + 1]]:
            side = sides[unit]
            change = weights[unit] * ((1 / factor if side else factor) - 1)
            weights[unit] += change
            totals[side] += change
            for pattern in rows[1][rows[0][unit] : rows[0][unit + 1]]:
                mass[side, pattern] += change
                roots[side, pattern] = np.sqrt(np.float32(max(mass[side, pattern], 0)))
    return np.log(totals[1] / totals[0]) / 2


def _votes(matrix: csr_array, sides: np.ndarray, rounds: int) -> tuple[np.ndarray, float]:
    """Return the patterns' votes and the bias. Each side weighs the same, whatever its size."""
    weights = 1 / np.bincount(sides)[sides]
    mass = np.array([(weights * (sides == side)) @ matrix for side in (0, 1)])
    votes, turned = np.zeros(matrix.shape[1]), matrix.tocsc()
    rows, columns = ((m.indptr.astype("u4"), m.indices.astype("u4")) for m in (matrix, turned))
    return votes, _boost(rows, columns, sides, weights, mass, rounds, votes)


class Stumps(NamedTuple):
    """Each pattern's key and its vote, which is positive for the target."""

    keys: np.ndarray
    votes: np.ndarray
    bias: float

    def accepts(self, units: LemmaUnits) -> np.ndarray:
        """Return whether each unit is on the target's side."""
        matrix = _matrix(units, KeyTable(self.keys).find)
        matrix.resize(matrix.shape[0], len(self.keys) + 1)
        return matrix @ np.append(0.0, self.votes) + self.bias > 0

    def ends(self, units: LemmaUnits) -> np.ndarray:
        """Return for each place the earliest end of a target's pattern from there on."""
        table = KeyTable(self.keys[self.votes > 0])
        ends = np.full(len(units.keys), len(units.keys) + 1)
        for starts, keys, width in _occurrences(units):
            found = starts[table.find(keys) > 0]
            ends[found] = np.minimum(ends[found], found + width)
        return np.minimum.accumulate(ends[::-1])[::-1]


def train_stumps(target: LemmaUnits, general: LemmaUnits, boosting: Boosting) -> Stumps:
    target, general = target.sample(_MOST_UNITS), general.sample(_MOST_UNITS)
    bounds = np.append(general.bounds, target.bounds[1:] + len(general.keys))
    sides = np.repeat([0, 1], [len(general.bounds) - 1, len(target.bounds) - 1])
    table = KeyTable()
    matrix = _matrix(LemmaUnits(np.append(general.keys, target.keys), bounds), table.add)[:, 1:]
    counts = np.array([(sides == side).astype(np.float32) @ matrix for side in (0, 1)])
    roots = np.sqrt(counts / np.bincount(sides, minlength=2).clip(1)[:, None])
    common = np.flatnonzero(counts.sum(axis=0) >= _FEWEST_UNITS)
    kept = common[np.argsort(-np.abs(roots[1] - roots[0])[common], kind="stable")[:_MOST_PATTERNS]]
    matrix, votes, bias = matrix[:, kept], np.zeros(len(kept)), 1.0
    for _ in range(_MOST_PASSES):
        if not len(kept) or len(np.unique(sides)) < 2:
            break
        votes, bias = _votes(matrix, sides, min(boosting.rounds, len(kept)))
        is_right = (matrix @ votes + bias > 0) == sides
        if is_right.mean() >= boosting.accuracy:
            break
        matrix, sides = matrix[np.flatnonzero(is_right)], sides[is_right]
    return Stumps(table.keys()[kept[votes != 0]], votes[votes != 0], bias)
