"""Linear support vector machines, one for each class against the rest, trained side by side.

This is dual coordinate descent on the squared hinge loss (Hsieh and others, 2008), with LIBLINEAR's
objective. Eight classes share each pass over a row, so eight cost as much as one.
"""

import numpy as np
from scipy.sparse import csr_array

from wenmai.compiled.kernel import kernel
from wenmai.compiled.simd import LANES, lane_max, load, maximum, padded, splat, store
from wenmai.learn.matrices import kernel_form, row_sums

_MOST_PASSES = 1000
_FEWEST_PASSES_ALLOWED = 40
_CELL_BUDGET = 200_000_000


@kernel
def _descend(
    bounds: np.ndarray,
    columns: np.ndarray,
    values: np.ndarray,
    order: np.ndarray,
    classes: np.ndarray,
    signs: np.ndarray,
    ridges: np.ndarray,
    curvatures: np.ndarray,
    duals: np.ndarray,
    weights: np.ndarray,
) -> float:
    """Make one pass, and return the largest squared gradient. The last weights are the biases."""
    width = weights.shape[1]
    bias = (weights.shape[0] - 1) * width
    worst = np.float32(0)
    for row in order:
        cells = range(np.uint64(bounds[row]), np.uint64(bounds[row + 1]))
        for block in range(0, width, LANES):
            score = load(weights, bias + block)
            for cell in cells:
                score += splat(values[cell]) * load(weights, columns[cell] * width + block)
            # Padding has the sign 0, so its gradient stays 0.
            sign = load(signs, classes[row] * width + block)
            old = load(duals, row * width + block)
            gradient = sign * (score - sign) + old * splat(ridges[row])
            new = maximum(splat(np.float32(0)), old - gradient / splat(curvatures[row]))
            step = (new - old) * sign
            change = lane_max(step * step)
            if change > 0:
                change *= curvatures[row] * curvatures[row]
                if change > worst:
                    worst = change
                store(duals, row * width + block, new)
                store(weights, bias + block, load(weights, bias + block) + step)
                for cell in cells:
                    at = columns[cell] * width + block
                    store(weights, at, load(weights, at) + splat(values[cell]) * step)
    return float(worst)


def fit_svm(
    matrix: csr_array,
    classes: np.ndarray,
    count: int,
    costs: np.ndarray,
    seed: int,
    tolerance: float = 0.05,
) -> tuple[np.ndarray, np.ndarray]:
    """Return weights (columns × classes) and biases. A row whose cost is 0 is left out."""
    width = padded(count)
    signs = np.zeros((count, width), np.float32)
    signs[:, :count] = 2 * np.eye(count) - 1
    order = np.flatnonzero(costs > 0)
    ridges = (0.5 / np.where(costs > 0, costs, 1)).astype(np.float32)
    curvatures = row_sums(matrix, np.square(matrix.data)) + 1 + ridges
    duals = np.zeros((matrix.shape[0], width), np.float32)
    weights = np.zeros((matrix.shape[1] + 1, width), np.float32)
    cells, classes = kernel_form(matrix), classes.astype(np.int64)
    random = np.random.default_rng(seed)
    passes = min(_MOST_PASSES, max(_FEWEST_PASSES_ALLOWED, _CELL_BUDGET // (matrix.nnz + 1)))
    for _ in range(passes):
        random.shuffle(order)
        worst = _descend(*cells, order, classes, signs, ridges, curvatures, duals, weights)
        if worst < tolerance**2:
            break
    return np.ascontiguousarray(weights[:-1, :count]), weights[-1, :count].copy()
