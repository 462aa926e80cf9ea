"""Batch training: CRFsuite's model and objective, minimised by L-BFGS."""

from collections import deque
from collections.abc import Iterator

import numpy as np

from wenmai.crf.lattice import Lattice, Targets, Weights
from wenmai.crf.lbfgs import dot, minimise
from wenmai.crf.memory import table_bytes
from wenmai.crf.objective import Objective
from wenmai.crf.options import Options

_VECTORS_BESIDE_MEMORIES = 14
_PAIRS_AT_ONCE = 1 << 13
# What one occurrence adds to a weight's curvature: about p (1 - p) in a trained model.
_VARIANCE = 0.004


def batch_bytes(lattice: Lattice, features: int, labels: int, options: Options) -> int:
    """Return the memory that training takes beside the weights and their slopes."""
    weights = features * labels
    if not options.all_possible_states:
        weights = min(weights, 2 * features, len(lattice.features))  # Most have one label.
    vectors = 4 * weights * (2 * options.num_memories + _VECTORS_BESIDE_MEMORIES)
    entries = lattice.features.nbytes + lattice.values.nbytes
    return vectors + entries + table_bytes(len(lattice.starts), labels) + features * labels


def _pair_counts(acceptable: np.ndarray, bounds: np.ndarray) -> np.ndarray:
    """Return how often each transition is acceptable, leaving out a sequence's start and end."""
    inside = np.ones(len(acceptable) + 1, np.bool_)
    inside[bounds] = False
    counts = np.zeros((acceptable.shape[1],) * 2, np.float32)
    for later in np.array_split(np.flatnonzero(inside), len(inside) // _PAIRS_AT_ONCE + 1):
        counts += acceptable[later - 1].T.astype(np.float32) @ acceptable[later].astype(np.float32)
    return np.pad(counts, (0, 1))


def _free_cells(masses: Weights, weights: Weights, options: Options) -> list[np.ndarray]:
    """Return where the weights are that the data shows, the options ask for, or a start has set."""
    labels = weights.label_count
    states = (masses.emissions > 0) | (weights.emissions != 0)
    moves = (masses.transitions > 0) & options.transitions | (weights.transitions != 0)
    states[1:, :labels] |= bool(options.all_possible_states)
    moves[:labels, :labels] |= bool(options.all_possible_transitions and options.transitions)
    return [np.flatnonzero(states), np.flatnonzero(moves)]


def train_batch(
    lattice: Lattice, targets: Targets, weights: Weights, options: Options
) -> Iterator[float]:
    """Improve `weights` in place, and yield the penalised loss after each iteration."""
    labels = weights.label_count
    objective = Objective(lattice, targets, len(weights.emissions) - 1, labels)
    acceptable = targets.acceptable(labels)
    masses = Weights(objective.masses(acceptable), _pair_counts(acceptable, lattice.bounds))
    del acceptable
    states, moves = _free_cells(masses, weights, options)

    def gather(tables: Weights) -> np.ndarray:
        return np.concatenate((tables.emissions.take(states), tables.transitions.take(moves)))

    def scatter(point: np.ndarray) -> None:
        weights.emissions.reshape(-1)[states] = point[: len(states)]
        weights.transitions.reshape(-1)[moves] = point[len(states) :]

    def penalised(point: np.ndarray) -> tuple[float, np.ndarray]:
        scatter(point)
        with np.errstate(over="ignore", invalid="ignore"):  # The line search steps back from these.
            loss, slopes = objective(weights)
        slope = gather(slopes)
        slope += 2 * options.c2 * point
        return loss + options.c2 * dot(point, point), slope

    point = gather(weights)
    scales = 1 / (_VARIANCE * gather(masses) + max(2 * options.c2, _VARIANCE))
    past: deque[float] = deque(maxlen=options.period)
    settings = options.c1, options.num_memories, options.max_linesearch
    for point, value, slope in minimise(penalised, point, scales, *settings):  # noqa: B020
        yield value
        flat = dot(slope, slope) <= options.epsilon**2 * max(1, dot(point, point))
        if flat or (len(past) == options.period and past[0] - value < options.delta * value):
            return
        past.append(value)
    scatter(point)  # The last trial was no better.
