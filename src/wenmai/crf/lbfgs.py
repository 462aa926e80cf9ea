"""L-BFGS in 32-bit floats, orthant-wise (OWL-QN) where there is an L1 penalty.

SciPy's has no L1, and BLAS sums in an order that depends on the number of cores.
"""

import math
from collections import deque
from collections.abc import Callable, Iterator

import numpy as np

from wenmai.compiled.kernel import kernel
from wenmai.compiled.simd import LANES, lane_sum, load, splat, store

_SUFFICIENT_DECREASE = 1e-4
# A past step: the move, the change of slope, and their product.
_History = tuple[np.ndarray, np.ndarray, float]


@kernel
def dot(left: np.ndarray, right: np.ndarray) -> float:
    whole, total = len(left) - len(left) % LANES, 0.0
    for at in range(0, whole, LANES):
        total += lane_sum(load(left, at) * load(right, at))
    for at in range(whole, len(left)):
        total += left[at] * right[at]
    return total


@kernel
def _add_multiple(target: np.ndarray, factor: float, source: np.ndarray) -> None:
    whole = len(target) - len(target) % LANES
    for at in range(0, whole, LANES):
        store(target, at, load(target, at) + splat(factor) * load(source, at))
    for at in range(whole, len(target)):
        target[at] += factor * source[at]


def _direction(slope: np.ndarray, memories: deque[_History], scales: np.ndarray) -> np.ndarray:
    """Run the two-loop recursion, from an inverse Hessian that is a multiple of diag(scales)."""
    direction = -slope
    shares = []
    for move, change, curvature in reversed(memories):
        shares.append(dot(move, direction) / curvature)
        _add_multiple(direction, -shares[-1], change)
    direction *= scales
    if memories:
        _, change, curvature = memories[-1]
        direction *= curvature / dot(change, change * scales)
    else:
        direction /= math.sqrt(dot(direction, direction)) or 1
    for move, change, curvature in memories:
        _add_multiple(direction, shares.pop() - dot(change, direction) / curvature, move)
    return direction


def _steepest(point: np.ndarray, slope: np.ndarray, c1: float) -> np.ndarray:
    """Return the smallest subgradient of the function plus c1 |point|."""
    return slope + c1 * np.sign(point) - (point == 0) * np.clip(slope, -c1, c1)


def minimise(
    function: Callable[[np.ndarray], tuple[float, np.ndarray]],
    point: np.ndarray,
    scales: np.ndarray,
    c1: float,
    memory_count: int,
    trials: int,
) -> Iterator[tuple[np.ndarray, float, np.ndarray]]:
    """Yield ever lower points of function + c1 |point|, with value and slope, while there are any.

    `scales` guesses each coordinate's inverse curvature. It changes the route, not the minimum.
    """

    def penalised(place: np.ndarray) -> tuple[float, np.ndarray]:
        value, slope = function(place)
        return value + (c1 * dot(place, np.sign(place)) if c1 else 0), slope

    memories: deque[_History] = deque(maxlen=memory_count)
    value, slope = penalised(point)
    steepest = _steepest(point, slope, c1) if c1 else slope
    while True:
        direction = _direction(steepest, memories, scales)
        if c1:
            direction *= (point != 0) | (direction * steepest < 0)
        for _ in range(trials):
            trial = point + direction
            if c1:
                trial *= trial * point >= 0
            trial_value, trial_slope = penalised(trial)
            move = trial - point
            promised = min(0, _SUFFICIENT_DECREASE * dot(steepest, move))
            if -math.inf < trial_value < value + promised:
                break
            direction *= 0.4
        else:
            if not memories:
                return
            memories.clear()
            continue
        change = trial_slope - slope
        if c1:
            change *= move != 0  # Weights held at zero say nothing about the others' curvature.
        if (curvature := dot(move, change)) > 0:
            memories.append((move, change, curvature))
        point, value, slope = trial, trial_value, trial_slope
        steepest = _steepest(point, slope, c1) if c1 else slope
        yield point, value, steepest
