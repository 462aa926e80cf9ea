"""Online training: AdaGrad with feature dropout, one sequence at a time."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from wenmai.compiled.kernel import inlined, kernel
from wenmai.compiled.simd import LANES, load, splat, sqrt, store
from wenmai.crf.gradient import Workspace, sequence_gradient, take_transition
from wenmai.crf.lattice import FORBIDDEN, NO_VALUES, UNKNOWN, Lattice, Targets, Weights
from wenmai.crf.scores import feature_value, fill_scores, prefetch_rows


@dataclass(frozen=True)
class Training:
    """The online trainer's settings. `margin` is the head start that wrong labels get.

    A position whose marginals are within `tolerance` of its target causes no update.
    `damping` starts each sum of squared gradients: raise it to change a trained model gently.
    `c1` and `c2` weigh the L1 and L2 penalties against the loss summed over all sequences.
    Without `transitions`, those keep the weights that they start with.
    """

    epochs: int = 8
    rate: float = 0.2
    dropout: float = 0.1
    margin: float = 0.0
    tolerance: float = 1e-3
    damping: float = 1e-2
    seed: int = 0
    c1: float = 0.0
    c2: float = 0.0
    transitions: bool = True


@inlined
def _update_transitions(
    weights: Weights, history: Weights, work: Workspace, rate: float, damping: float, least: float
) -> None:
    transitions, squares = weights.transitions, history.transitions
    edge = len(transitions) - 1
    for before in range(edge + 1):
        for after in range(edge + 1):
            slope = take_transition(work, before, after)
            if abs(slope) < least:
                continue
            squares[before, after] += slope * slope
            transitions[before, after] -= rate * slope / math.sqrt(squares[before, after] + damping)
            factor = np.exp(transitions[before, after])
            if after < edge:
                work.chain.onward[before, after] = factor
            if before < edge:
                work.chain.back[after, before] = factor


@kernel
def _epoch(
    lattice: Lattice,
    targets: Targets,
    order: np.ndarray,
    weights: Weights,
    squares: Weights,
    work: Workspace,
    scales: np.ndarray,
    options: tuple[float, float, float, float, float, float],
    seed: int,
) -> float:
    rate, chain_rate, dropout, margin, tolerance, damping = options
    emissions = weights.emissions
    width = emissions.shape[1]
    loss = 0.0
    for sequence in order:
        first = lattice.bounds[sequence]
        length = lattice.bounds[sequence + 1] - first
        if length == 0:
            continue
        fill_scores(lattice, first, length, emissions, dropout, seed, work.free.potentials)
        for step in range(length if margin else 0):
            if targets.labels[first + step] != UNKNOWN:
                work.free.potentials[step, targets.labels[first + step]] -= margin
        loss += sequence_gradient(targets, first, length, tolerance, work)
        for step in range(length):
            if work.errors[step] >= tolerance:
                begin, end = lattice.starts[first + step], lattice.starts[first + step + 1]
                prefetch_rows(lattice, begin, end, squares.emissions)
        for step in range(length):
            if work.errors[step] < tolerance:
                continue
            for entry in range(lattice.starts[first + step], lattice.starts[first + step + 1]):
                feature = lattice.features[np.uint64(entry)]
                value = splat(feature_value(lattice, entry, dropout, seed) * (feature != 0))
                scale = splat(scales[feature] if len(scales) else np.float32(1))
                for block in range(0, width, LANES):
                    at = feature * width + block
                    slope = value * load(work.residuals, step * width + block)
                    history = load(squares.emissions, at) + slope * slope * scale
                    store(squares.emissions, at, history)
                    change = splat(rate) * slope / sqrt(history + splat(damping))
                    store(emissions, at, load(emissions, at) - change)
        _update_transitions(weights, squares, work, chain_rate, damping, tolerance / 10)
    return loss


def _scales(lattice: Lattice, features: int) -> np.ndarray:
    """Return each feature's largest squared value. Steps shrink by its root, to stay safe."""
    if max(lattice.values.max(initial=0), -lattice.values.min(initial=0)) <= 1:
        return NO_VALUES
    scales = np.ones(features, np.float32)
    np.maximum.at(scales, lattice.features, np.square(lattice.values))
    return scales


@kernel
def _penalise(
    weights: np.ndarray, squares: np.ndarray, rate: float, damping: float, c1: float, c2: float
) -> None:
    """Take the proximal step for a whole epoch's penalties, at each weight's own rate."""
    for index in range(len(weights)):
        weight = weights[index]
        if weight != 0 and weight != FORBIDDEN:
            step = rate / math.sqrt(squares[index] + damping)
            size = max(abs(weight) - step * c1, 0) / (1 + 2 * step * c2)
            weights[index] = math.copysign(size, weight)


def train_epochs(
    lattice: Lattice, targets: Targets, weights: Weights, training: Training
) -> Iterator[float]:
    """Improve `weights` in place, and yield the loss after each pass over the data."""
    squares = Weights.zeros(len(weights.emissions) - 1, weights.label_count)
    scales = _scales(lattice, len(weights.emissions))
    rates = training.rate, training.rate * training.transitions
    settings = *rates, training.dropout, training.margin, training.tolerance, training.damping
    options = tuple(map(float, settings))
    random = np.random.default_rng(training.seed)
    for _ in range(training.epochs):
        order = random.permutation(len(lattice.bounds) - 1)
        seed = int(random.integers(1 << 62))
        work = Workspace.of(lattice.longest, weights.transitions)
        loss = _epoch(lattice, targets, order, weights, squares, work, scales, options, seed)
        if training.c1 or training.c2:
            for table, history, rate in zip(weights, squares, rates, strict=True):
                penalty = map(float, (rate, training.damping, training.c1, training.c2))
                _penalise(table.reshape(-1), history.reshape(-1), *penalty)
        yield loss
