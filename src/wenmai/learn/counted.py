"""The classifier of every job on text: from counts to weights to a calibrated model.

A matrix has its columns of counts first. Any after them hold an encoder's vectors, which may be
signed, and are not weighted.
"""

from dataclasses import dataclass
from pkgutil import resolve_name
from typing import Any, Self

import numpy as np
from scipy.sparse import csr_array

from wenmai.errors import WenmaiError, require_choice
from wenmai.files.models import Stored, nest
from wenmai.learn.calibration import Scorer, fit_calibrated
from wenmai.learn.feature_scores import SCORES, score_features
from wenmai.learn.linear import LinearModel, train_linear
from wenmai.learn.matrices import Matrix, as_sparse, beside, best, group_sums, presence, shares
from wenmai.learn.validation import Labels, number_classes
from wenmai.learn.weighting import TfIdf, inverse_frequency

METHODS = ("blend", "svm", "bayes", "logistic", "knn", "rules")
# These are imported only when they are used, to spare the start-up of the others.
_MODELS = {"knn": "wenmai.learn.neighbours:NeighbourModel", "rules": "wenmai.learn.rules:RuleModel"}
_LOGISTIC_COST = 20
_LEAST_PURITY = 0.05


@dataclass(frozen=True)
class Hyperparameters:
    """How to train. `select` keeps only so many columns, the best by the feature score `score`.

    A column weighs its IDF to the power `idf_exponent`, times 1 less the normalised entropy of its
    classes to the power `entropy_exponent`.
    """

    method: str = "blend"
    cost: float = 1.0
    balanced: bool = False
    select: int | None = None
    score: str = "chi-square"
    seed: int = 0
    idf_exponent: float = 0.75
    entropy_exponent: float = 0.75

    def __post_init__(self) -> None:
        require_choice("method", self.method, METHODS)
        require_choice("feature score", self.score, SCORES)

    def column_weights(self, counts: csr_array, classes: np.ndarray) -> np.ndarray:
        sizes = np.bincount(classes).astype(np.float32)
        having = group_sums(presence(counts), classes, len(sizes))
        rows = having.sum(axis=0)
        weights = inverse_frequency(rows, len(classes)) ** self.idf_exponent * (rows > 0)
        if len(sizes) > 1:
            spread = shares(having * (sizes.mean() / sizes)[:, None] + 1 / len(sizes), 0)
            purity = 1 + (spread * np.log(spread)).sum(axis=0) / np.log(len(sizes))
            weights *= (purity + _LEAST_PURITY) ** self.entropy_exponent
        if self.select is not None:
            scores = np.abs(score_features(counts, classes, self.score))
            weights[np.setdiff1d(np.arange(len(weights)), best(scores, self.select))] = 0
        return weights

    def fit_model(self, matrix: csr_array, classes: np.ndarray) -> Scorer:
        if self.method in _MODELS:
            return resolve_name(_MODELS[self.method]).fit(matrix, classes)
        cost = self.cost * (_LOGISTIC_COST if self.method == "logistic" else 1)
        return train_linear(matrix, classes, self.method, cost, self.balanced, False, self.seed)


def _weighted(weighting: TfIdf, matrix: Matrix) -> csr_array:
    if (counted := len(weighting.weights)) == matrix.shape[1]:
        return weighting(matrix)
    return beside(weighting(matrix[:, :counted]), matrix[:, counted:])


@dataclass
class CountClassifier(Scorer):
    """A weighting and a model. Weights read the labels, so calibration hides its rows from both."""

    method: str
    weighting: TfIdf
    model: Scorer

    @classmethod
    def fit(
        cls,
        matrix: Matrix,
        labels: Labels,
        settings: Hyperparameters | None = None,
        emphasis: np.ndarray | None = None,
        calibrate: bool = True,
    ) -> Self:
        """Return a fitted classifier. `emphasis` has a factor for each column of counts.

        By default all columns are counts, or none if any value is negative.
        """
        matrix, plan = as_sparse(matrix), settings or Hyperparameters()
        names, classes = number_classes(labels, matrix.shape[0])
        if emphasis is None:
            emphasis = np.ones(0 if (matrix.data < 0).any() else matrix.shape[1], np.float32)
        has_vectors = len(emphasis) < matrix.shape[1]
        if has_vectors and (plan.select or plan.method in ("bayes", "rules")):
            need = "`select=`" if plan.select else f'`method="{plan.method}"`'
            raise WenmaiError(f"{need} needs counts, and the encoder gives none. Leave one out.")

        def fit(train: np.ndarray) -> Any:
            rows, known = matrix if len(train) == len(classes) else matrix[train], classes[train]
            counts = rows[:, : len(emphasis)] if has_vectors else rows
            weighting = TfIdf(plan.column_weights(counts, known) * emphasis)
            model = plan.fit_model(_weighted(weighting, rows), known)
            return cls(names, plan.method, weighting, model)

        return fit_calibrated(fit, matrix, classes, plan.seed, calibrate)

    def scores(self, matrix: Matrix) -> np.ndarray:
        return self.model.scores(_weighted(self.weighting, matrix))

    def evidence(self, matrix: Matrix, chosen: np.ndarray) -> csr_array:
        return self.model.evidence(_weighted(self.weighting, matrix), chosen)

    def stored(self) -> Stored:
        arrays, parts = nest({"weighting": self.weighting.stored(), "model": self.model.stored()})
        return Stored(arrays, super().stored().settings | parts)

    @classmethod
    def restored(cls, stored: Stored) -> Self:
        name = _MODELS.get(stored.settings["method"])
        model = (resolve_name(name) if name else LinearModel).restored(stored.part("model"))
        parts = {"model": model, "weighting": TfIdf.restored(stored.part("weighting"))}
        return super().restored(Stored({}, stored.settings | parts))
