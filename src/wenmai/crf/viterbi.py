"""The best labelling of each sequence."""

import numpy as np

from wenmai.compiled.kernel import inlined, kernel
from wenmai.compiled.simd import LANES, load, maximum, padded, splat, store
from wenmai.crf.lattice import Lattice, Weights, checked_mask
from wenmai.crf.scores import apply_mask, fill_scores


@inlined
def _best_prefixes(onward: np.ndarray, labels: int, length: int, scores: np.ndarray) -> None:
    """Add max over i of scores[t - 1, i] + T[i, j] to scores[t, j], less a constant for each t."""
    width = scores.shape[1]
    for block in range(0, width, LANES):
        store(scores, block, load(scores, block) + load(onward, labels * width + block))
    for step in range(1, length):
        for block in range(0, width, LANES):
            best, leader = splat(-np.inf), splat(-np.inf)
            for label in range(labels):
                before = splat(scores[np.uint64(step - 1), np.uint64(label)])
                best = maximum(best, before + load(onward, label * width + block))
                leader = maximum(leader, before)
            # Taking off the leader keeps 32-bit floats precise on long sequences.
            at = step * width + block
            store(scores, at, load(scores, at) + (best - leader))


@kernel
def _viterbi(
    lattice: Lattice, weights: Weights, onward: np.ndarray, allowed: np.ndarray, scores: np.ndarray
) -> np.ndarray:
    labels, path = len(onward) - 1, np.empty(len(lattice.starts) - 1, np.int32)
    for sequence in range(len(lattice.bounds) - 1):
        first = lattice.bounds[sequence]
        length = lattice.bounds[sequence + 1] - first
        if length == 0:
            continue
        fill_scores(lattice, first, length, weights.emissions, 0.0, 0, scores)
        apply_mask(allowed, first, length, scores)
        _best_prefixes(onward, labels, length, scores)
        # Finding each predecessor again is cheaper than storing all of them on the way.
        after = labels
        for step in range(length - 1, -1, -1):
            best, choice = np.float32(-np.inf), 0
            for label in range(labels):
                score = scores[step, label] + weights.transitions[label, after]
                if score > best:
                    best, choice = score, label
            path[first + step] = after = choice
    return path


def viterbi(lattice: Lattice, weights: Weights, allowed: np.ndarray | None = None) -> np.ndarray:
    """Return the best label for each position. `allowed` is a positions × labels mask."""
    labels = weights.label_count
    onward = np.zeros((labels + 1, padded(labels)), np.float32)
    onward[:, :labels] = weights.transitions[:, :labels]
    scores = np.empty((lattice.longest, padded(labels)), np.float32)
    mask = checked_mask(allowed, len(lattice.starts) - 1, labels)
    return _viterbi(lattice, weights, onward, mask, scores)
