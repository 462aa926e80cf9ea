"""Linear classifiers whose probabilities are calibrated on rows that they have not seen."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, issparse

from wenmai.errors import WenmaiError, require_choice
from wenmai.learn.calibration import Scorer, fit_calibrated
from wenmai.learn.matrices import Matrix, as_sparse, group_sums, per_cell, with_values
from wenmai.learn.svm import fit_svm
from wenmai.learn.validation import Labels, number_classes

_BLEND_SMOOTHING = 0.02
_BLEND_SHARE = 0.5
_BLEND_ROWS = 500
# A closer fit changes no prediction that matters.
_BLEND_TOLERANCE = 0.3

Weights = tuple[np.ndarray, np.ndarray]


@dataclass
class LinearModel(Scorer):
    """A linear classifier, whose `weights` are columns × classes."""

    weights: np.ndarray
    biases: np.ndarray

    def __post_init__(self) -> None:
        self.weights = self.weights.astype(np.float32, copy=False)  # A file may hold 16 bits.

    def scores(self, matrix: Matrix) -> np.ndarray:
        rows = as_sparse(matrix) if issparse(matrix) else np.asarray(matrix, np.float32)
        return rows @ self.weights + self.biases

    def evidence(self, matrix: Matrix, chosen: np.ndarray) -> csr_array:
        """Return what each cell adds to its row's `chosen` class, above the mean class."""
        matrix = as_sparse(matrix)
        weights = self.weights[matrix.indices, per_cell(matrix, chosen)]
        means = self.weights.mean(axis=1)[matrix.indices]
        return with_values(matrix, matrix.data * (weights - means))


def _fit_bayes(
    matrix: csr_array,
    classes: np.ndarray,
    count: int,
    costs: np.ndarray,
    seed: int,
    smoothing: float = 0.1,
) -> Weights:
    """Fit multinomial naive Bayes. Costs act as the rows' weights."""
    costs = (costs / costs[costs > 0].mean()).astype(np.float32)
    weighted = with_values(matrix, matrix.data * per_cell(matrix, costs))
    counts = group_sums(weighted, classes, count) + np.float32(smoothing)
    weights = np.log(counts / counts.sum(axis=1, keepdims=True))
    priors = np.bincount(classes, costs, count) + smoothing
    return np.ascontiguousarray(weights.T), np.log(priors / priors.sum()).astype(np.float32)


def _fit_blend(
    matrix: csr_array, classes: np.ndarray, count: int, costs: np.ndarray, seed: int
) -> Weights:
    """Fit an SVM plus naive Bayes, which makes more of rare columns, on one scale."""
    weights, biases = fit_svm(matrix, classes, count, costs, seed, _BLEND_TOLERANCE)
    counts = matrix
    if len(signed := matrix.indices[matrix.data < 0]):  # These are left to the SVM.
        counts = with_values(matrix, matrix.data * ~np.isin(matrix.indices, signed))
    bayes, _ = _fit_bayes(counts, classes, count, costs, seed, _BLEND_SMOOTHING)
    bayes -= bayes.mean(axis=1, keepdims=True)
    # A column that no row has says nothing, though smoothing gives it to the smallest class.
    bayes[(costs > 0).astype(np.float32) @ counts == 0] = 0
    rows = np.flatnonzero(costs > 0)
    sample = matrix[rows[:: -(-len(rows) // _BLEND_ROWS)]]
    spreads = [(sample @ each).std(axis=1).mean() for each in (weights, bayes)]
    weights += np.float32(_BLEND_SHARE * spreads[0] / max(spreads[1], 1e-6)) * bayes
    return weights, biases


def _fit_logistic(
    matrix: csr_array, classes: np.ndarray, count: int, costs: np.ndarray, seed: int
) -> Weights:
    from sklearn.linear_model import LogisticRegression

    used = costs > 0
    fitted = LogisticRegression(max_iter=1000).fit(matrix[used], classes[used], costs[used])
    weights, biases = fitted.coef_.T, fitted.intercept_
    if count == 2:
        weights, biases = np.hstack([-weights, weights]) / 2, np.hstack([-biases, biases]) / 2
    return np.ascontiguousarray(weights, np.float32), biases.astype(np.float32)


_FITS: dict[str, Callable[..., Weights]] = {
    "svm": fit_svm,
    "blend": _fit_blend,
    "bayes": _fit_bayes,
    "logistic": _fit_logistic,
}


def train_linear(
    matrix: Matrix,
    labels: Labels,
    method: str = "svm",
    cost: float = 1.0,
    balanced: bool = False,
    calibrate: bool = True,
    seed: int = 0,
) -> LinearModel:
    """Fit an `svm`, `logistic` (maximum entropy), `bayes`, or a `blend` of `svm` and `bayes`.

    A higher `cost` fits the rows more closely; 1 suits rows of about unit length. `balanced` gives
    each class the same total weight. Without `calibrate`, training is faster and predictions are
    the same, but only `logistic` gives probabilities that mean anything.
    """
    require_choice("method", method, _FITS)
    matrix = as_sparse(matrix)
    if not np.isfinite(matrix.data).all():
        raise WenmaiError("The features hold a missing or infinite value.")
    if method == "bayes" and (matrix.data < 0).any():
        raise WenmaiError('`method="bayes"` needs counts, but some features are negative.')
    names, classes = number_classes(labels, matrix.shape[0])
    if len(names) == 1:
        return LinearModel(names, np.zeros((matrix.shape[1], 1), "f4"), np.zeros(1, "f4"))
    costs = np.full(len(classes), float(cost))
    if balanced:
        costs *= (len(classes) / len(names) / np.bincount(classes))[classes]

    def fit(train: np.ndarray) -> LinearModel:
        kept = costs * np.bincount(train, minlength=len(costs))
        return LinearModel(names, *_FITS[method](matrix, classes, len(names), kept, seed))

    return fit_calibrated(fit, matrix, classes, seed, calibrate)
