"""Marginal probabilities by the scaled forward-backward algorithm."""

import math
from typing import NamedTuple

import numpy as np

from wenmai.compiled.kernel import inlined, kernel
from wenmai.compiled.simd import (
    LANES,
    aligned_zeros,
    exp,
    lane_max,
    lane_sum,
    load,
    maximum,
    padded,
    splat,
    store,
)
from wenmai.crf.lattice import Lattice, Weights, checked_mask
from wenmai.crf.scores import apply_mask, fill_scores

# Together these floors keep every sum above the smallest normal 32-bit float.
_LOWEST_SCORE = -40.0
_LEAST_MASS = 1e-18


class Chain(NamedTuple):
    """The padded exp(transitions). `onward`'s last row starts a sequence, and `back`'s ends it.

    `real` is 1 for each label and 0 for the padding.
    """

    onward: np.ndarray
    back: np.ndarray
    real: np.ndarray

    @classmethod
    def of(cls, transitions: np.ndarray) -> "Chain":
        labels = len(transitions) - 1
        onward, back = aligned_zeros(2, labels + 1, padded(labels))
        onward[:, :labels] = np.exp(transitions[:, :labels])
        back[:, :labels] = np.exp(transitions[:labels].T)
        return cls(onward, back, (np.arange(padded(labels)) < labels).astype(np.float32))


class Trellis(NamedTuple):
    """The tables of one sequence, as positions × padded labels. Each thread needs its own."""

    potentials: np.ndarray
    alpha: np.ndarray
    beta: np.ndarray
    marginals: np.ndarray
    totals: np.ndarray

    @classmethod
    def of(cls, length: int, labels: int) -> "Trellis":
        potentials, alpha, beta, marginals = aligned_zeros(4, length, padded(labels))
        return cls(potentials, alpha, beta, marginals, np.zeros(length, np.float32))


@inlined
def exponentiate(scores: np.ndarray, length: int, real: np.ndarray) -> float:
    """Turn scores into exp(score - the position's best), and padding into 0. Sum the bests."""
    width = scores.shape[1]
    shift = 0.0
    for row in range(0, length * width, width):
        peak = splat(-np.inf)
        for block in range(0, width, LANES):
            padding = (load(real, block) - splat(1)) * splat(1e30)
            peak = maximum(peak, load(scores, row + block) + padding)
        best = lane_max(peak)
        shift += best
        for block in range(0, width, LANES):
            gap = (load(scores, row + block) - splat(best)) * load(real, block)
            store(scores, row + block, exp(maximum(gap, splat(_LOWEST_SCORE))) * load(real, block))
    return shift


@inlined
def _carry(chain: Chain, trellis: Trellis, step: int, mirror: int, block: int):  # type: ignore[no-untyped-def]
    """Return the mass that a block of labels gets from before `step`, and from after `mirror`."""
    labels, width = len(chain.onward) - 1, chain.onward.shape[1]
    ahead = behind = splat(_LEAST_MASS)
    if step == 0:
        edge = labels * width + block
        return ahead + load(chain.onward, edge), behind + load(chain.back, edge)
    before, after = np.uint64(step - 1), np.uint64(mirror + 1)
    for label in range(labels):
        at = label * width + block
        ahead += splat(trellis.alpha[before, np.uint64(label)]) * load(chain.onward, at)
        behind += splat(trellis.beta[after, np.uint64(label)]) * load(chain.back, at)
    return ahead, behind


@inlined
def _divide(table: np.ndarray, step: int, total: float) -> None:
    width = table.shape[1]
    for at in range(step * width, (step + 1) * width, LANES):
        store(table, at, load(table, at) / splat(total))


@inlined
def forward_backward(chain: Chain, trellis: Trellis, length: int) -> float:
    """Fill the trellis from its potentials, and return the logarithm of their path sum.

    alpha[t] ∝ potentials[t] * (alpha[t - 1] @ T)
    beta[t] ∝ potentials[t] * (T @ beta[t + 1])
    marginals[t] = (alpha[t - 1] @ T) * beta[t] / totals[t]
    """
    potentials, alpha, beta, marginals, totals = trellis
    width = potentials.shape[1]
    logarithm, product = 0.0, 1.0
    # The two recurrences are independent, so running them together hides each one's latency.
    for step in range(length):
        mirror = length - 1 - step
        ahead, behind = splat(0), splat(0)
        for block in range(0, width, LANES):
            at = step * width + block
            incoming, outgoing = _carry(chain, trellis, step, mirror, block)
            store(marginals, at, incoming)
            store(alpha, at, incoming * load(potentials, at))
            ahead += load(alpha, at)
            at = mirror * width + block
            store(beta, at, outgoing * load(potentials, at))
            behind += load(beta, at)
        _divide(alpha, step, lane_sum(ahead))
        _divide(beta, mirror, lane_sum(behind))
        product *= lane_sum(ahead)
        if not 1e-200 < product < 1e200:
            logarithm, product = logarithm + math.log(product), 1.0
    for step in range(length):
        total = splat(0)
        for at in range(step * width, (step + 1) * width, LANES):
            store(marginals, at, load(marginals, at) * load(beta, at))
            total += load(marginals, at)
        totals[step] = lane_sum(total)
        _divide(marginals, step, totals[step])
    ending = splat(_LEAST_MASS)
    for block in range(0, width, LANES):
        stop = splat(_LEAST_MASS) + load(chain.back, (len(chain.back) - 1) * width + block)
        ending += stop * load(alpha, (length - 1) * width + block)
    return logarithm + math.log(product * lane_sum(ending))


@kernel
def _marginals(
    lattice: Lattice, emissions: np.ndarray, chain: Chain, allowed: np.ndarray, trellis: Trellis
) -> tuple[np.ndarray, np.ndarray]:
    result = np.empty((len(lattice.starts) - 1, len(chain.onward) - 1), np.float32)
    log_sums = np.zeros(len(lattice.bounds) - 1)
    for sequence in range(len(lattice.bounds) - 1):
        first = lattice.bounds[sequence]
        length = lattice.bounds[sequence + 1] - first
        if length == 0:
            continue
        fill_scores(lattice, first, length, emissions, 0.0, 0, trellis.potentials)
        apply_mask(allowed, first, length, trellis.potentials)
        shift = exponentiate(trellis.potentials, length, chain.real)
        for step in range(length if len(allowed) else 0):
            for label in range(result.shape[1]):
                trellis.potentials[step, label] *= allowed[first + step, label]
        log_sums[sequence] = shift + forward_backward(chain, trellis, length)
        for step in range(length):
            for label in range(result.shape[1]):
                result[first + step, label] = trellis.marginals[step, label]
    return result, log_sums


def marginals(lattice: Lattice, weights: Weights, allowed: np.ndarray | None = None) -> np.ndarray:
    """Return each label's probability at each position, among the paths that are `allowed`."""
    return marginals_and_log_sums(lattice, weights, allowed)[0]


def marginals_and_log_sums(
    lattice: Lattice, weights: Weights, allowed: np.ndarray | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """Return the marginals, and each sequence's log partition function, log Σ exp(path score)."""
    mask = checked_mask(allowed, len(lattice.starts) - 1, weights.label_count)
    trellis = Trellis.of(lattice.longest, weights.label_count)
    return _marginals(lattice, weights.emissions, Chain.of(weights.transitions), mask, trellis)
