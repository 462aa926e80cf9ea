"""The negative log-likelihood of one labelled sequence, and its gradient."""

import math
from typing import NamedTuple

import numpy as np

from wenmai.compiled.kernel import inlined
from wenmai.compiled.simd import LANES, aligned_zeros, lane_max, load, maximum, padded, splat, store
from wenmai.crf.forward_backward import Chain, Trellis, exponentiate, forward_backward
from wenmai.crf.lattice import UNKNOWN, Targets


class Workspace(NamedTuple):
    """The tables of one sequence's gradient, which is expected counts less observed ones.

    `residuals` is by position and label, and `errors` is each position's largest residual.
    `pairs` gathers expected transitions, still to be multiplied by the chain; `counts` the rest.
    """

    chain: Chain
    free: Trellis
    clamped: Trellis
    residuals: np.ndarray
    errors: np.ndarray
    pairs: np.ndarray
    counts: np.ndarray

    @classmethod
    def of(cls, length: int, transitions: np.ndarray) -> "Workspace":
        labels = len(transitions) - 1
        return cls(
            Chain.of(transitions),
            Trellis.of(length, labels),
            Trellis.of(length, labels),
            aligned_zeros(length, padded(labels)),
            np.zeros(length, np.float32),
            aligned_zeros(labels + 1, padded(labels)),
            np.zeros_like(transitions),
        )


@inlined
def _add_pairs(trellis: Trellis, step: int, sign: float, pairs: np.ndarray) -> None:
    width, before = pairs.shape[1], np.uint64(step - 1)
    for block in range(0, width, LANES):
        after = load(trellis.beta, step * width + block) * splat(sign / trellis.totals[step])
        for label in range(len(pairs) - 1):
            at = label * width + block
            store(
                pairs, at, load(pairs, at) + splat(trellis.alpha[before, np.uint64(label)]) * after
            )


@inlined
def _clamp(targets: Targets, first: int, length: int, work: Workspace) -> None:
    """Keep the potentials of acceptable labels only."""
    for step in range(length):
        gold = targets.labels[first + step]
        for label in range(len(work.counts) - 1):
            right = label == gold
            if gold == UNKNOWN:
                right = len(targets.allowed) == 0 or targets.allowed[first + step, label]
            work.clamped.potentials[step, label] = work.free.potentials[step, label] * right


@inlined
def _gold_path(labels: np.ndarray, first: int, length: int, work: Workspace) -> float:
    """Do what `forward_backward` would do on the clamped trellis when only one path is right."""
    chain, width = work.chain, work.residuals.shape[1]
    before = edge = len(chain.onward) - 1
    logarithm, product = 0.0, 1.0
    for step in range(length):
        gold = labels[first + step]
        for block in range(0, width, LANES):
            store(work.clamped.marginals, step * width + block, splat(0))
        work.clamped.marginals[step, gold] = 1
        product *= np.float64(chain.onward[before, gold]) * work.free.potentials[step, gold]
        if not 1e-200 < product < 1e200:
            logarithm, product = logarithm + math.log(product), 1.0
        before = gold
    return logarithm + math.log(product * chain.back[edge, before])


@inlined
def sequence_gradient(
    targets: Targets, first: int, length: int, tolerance: float, work: Workspace
) -> float:
    """Fill the workspace from the scores in `work.free.potentials`, and return the loss.

    Transitions between two positions whose errors are both within `tolerance` are left out.
    """
    chain, free, clamped = work.chain, work.free, work.clamped
    edge, width = len(work.counts) - 1, work.residuals.shape[1]
    exponentiate(free.potentials, length, chain.real)
    partial = False
    for position in range(first, first + length):
        partial |= targets.labels[position] == UNKNOWN
    loss = 0.0
    if partial:
        _clamp(targets, first, length, work)
    else:
        loss -= _gold_path(targets.labels, first, length, work)
    for side in range(1 + partial):
        loss += (1 - 2 * side) * forward_backward(chain, clamped if side else free, length)
    for step in range(length):
        largest = splat(0)
        for at in range(step * width, (step + 1) * width, LANES):
            residual = load(free.marginals, at) - load(clamped.marginals, at)
            store(work.residuals, at, residual)
            largest = maximum(largest, maximum(residual, splat(0) - residual))
        work.errors[step] = lane_max(largest)
        if step and max(work.errors[step - 1], work.errors[step]) >= tolerance:
            _add_pairs(free, step, 1.0, work.pairs)
            if partial:
                _add_pairs(clamped, step, -1.0, work.pairs)
            else:
                work.counts[targets.labels[first + step - 1], targets.labels[first + step]] -= 1
    for label in range(edge):
        work.counts[edge, label] += work.residuals[0, label]
        work.counts[label, edge] += work.residuals[length - 1, label]
    return loss


@inlined
def take_transition(work: Workspace, before: int, after: int) -> float:
    """Return one transition's gradient, and clear it from the workspace."""
    slope = work.counts[before, after]
    work.counts[before, after] = 0
    if after < len(work.counts) - 1:
        slope += work.pairs[before, after] * work.chain.onward[before, after]
        work.pairs[before, after] = 0
    return slope
