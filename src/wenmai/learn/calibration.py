"""Turning scores into probabilities that are right as often as they claim."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, fields
from typing import Any, NamedTuple, Self, TypeVar

import numpy as np
from scipy.sparse import csr_array

from wenmai.compiled.threads import map_threads
from wenmai.files.models import Stored
from wenmai.learn.matrices import Matrix, group_sums, softmax
from wenmai.learn.validation import cross_validate, held_out_folds

_ROWS_USED = 5000
_FACTOR_RANGE = (1e-3, 1e3)
_HALVINGS = 14
# With few rows, held-out scores can point the wrong way by chance. So slopes keep their sign,
# and stay near a usual value until the rows show otherwise.
_USUAL_SLOPE, _LEAST_SLOPE, _STIFFNESS = 2.0, 0.2, 1.0
_ABSENT = -50.0


@dataclass
class Scorer(ABC):
    """A classifier of rows. Its probabilities are softmax(inverse_temperature × scores)."""

    classes: np.ndarray
    inverse_temperature: float = field(default=1.0, kw_only=True)

    @abstractmethod
    def scores(self, matrix: Matrix) -> np.ndarray:
        """Return an array of rows × classes."""

    @abstractmethod
    def evidence(self, matrix: Matrix, chosen: np.ndarray) -> csr_array:
        """Return how much each cell speaks for its row's `chosen` class, which is an index."""

    def probabilities(self, matrix: Matrix) -> np.ndarray:
        return softmax(self.inverse_temperature * self.scores(matrix).astype(np.float64))

    def predict(self, matrix: Matrix) -> np.ndarray:
        return self.classes[self.scores(matrix).argmax(axis=1)]

    def stored(self) -> Stored:
        """Return the fields. Model files hold their names, and call one of them `sharpness`."""
        values = {each.name: getattr(self, each.name) for each in fields(self)}
        values.update(classes=self.classes.tolist(), sharpness=values.pop("inverse_temperature"))
        arrays = {name: value for name, value in values.items() if isinstance(value, np.ndarray)}
        return Stored(arrays, {name: values[name] for name in values if name not in arrays})

    @classmethod
    def restored(cls, stored: Stored) -> Self:
        values: dict[str, Any] = stored.arrays | stored.settings
        classes, factor = np.array(values.pop("classes")), values.pop("sharpness")
        return cls(classes, inverse_temperature=factor, **values)


Model = TypeVar("Model", bound=Scorer)


def fit_inverse_temperature(scores: np.ndarray, classes: np.ndarray) -> float:
    """Return the factor by which softmax(factor × scores) best predicts `classes`.

    As in Platt's method, the right class is taken to be slightly less than certain, so a few
    rows that are all right do not make the factor infinite.
    """
    step = -(-len(classes) // _ROWS_USED)
    scores, classes = scores[::step].astype(np.float64), classes[::step]
    doubt = 2 / (len(classes) + 2)
    target = (1 - doubt) * scores[np.arange(len(classes)), classes].sum()
    target += doubt * scores.mean(axis=1).sum()
    # The likelihood peaks where the expected score, which rises with the factor, meets the target.
    low, high = np.log(_FACTOR_RANGE)
    for _ in range(_HALVINGS):
        middle = (low + high) / 2
        if (softmax(np.exp(middle) * scores) * scores).sum() < target:
            low = middle
        else:
            high = middle
    return float(np.exp((low + high) / 2))


def fit_calibrated(
    fit: Callable[[np.ndarray], Model],
    matrix: csr_array,
    classes: np.ndarray,
    seed: int,
    calibrate: bool = True,
) -> Model:
    """Return the model that `fit` makes from all row numbers, calibrated on held-out folds."""
    if not calibrate or (folds := held_out_folds(classes, seed)).max() < 0:
        return fit(np.arange(len(classes)))
    with ThreadPoolExecutor(1) as pool:
        whole = pool.submit(fit, np.arange(len(classes)))
        scores = cross_validate(lambda rows, new: fit(rows).scores(matrix[new]), folds, map_threads)
    model = whole.result()
    model.inverse_temperature = fit_inverse_temperature(scores, classes[folds >= 0])
    return model


class VectorScaling(NamedTuple):
    """Calibration of several sources of scores, given as sources × rows × classes.

    `slopes` is sources × classes, and `biases` is groups of rows × classes.
    """

    slopes: np.ndarray
    biases: np.ndarray

    @classmethod
    def fit(cls, scores: np.ndarray, classes: np.ndarray, groups: np.ndarray) -> "VectorScaling":
        """Fit on scores from classifiers that did not see these rows."""
        from scipy.optimize import minimize

        (sources, _, width), count = scores.shape, groups.max() + 1
        truth, start = np.eye(width)[classes], np.zeros((sources + count, width))
        start[:sources], absent = _USUAL_SLOPE / sources, _ABSENT * ~truth.any(axis=0)

        def unpacked(values: np.ndarray) -> "VectorScaling":
            slopes, biases = np.split(values.reshape(-1, width), [sources])
            return cls(slopes, biases + absent)

        def loss(values: np.ndarray) -> tuple[float, np.ndarray]:
            given, moved = unpacked(values)(scores, groups), values - start.ravel()
            misses = given - truth
            slope = np.vstack([(scores * misses).sum(axis=1), group_sums(misses, groups, count)])
            surprise = -np.log((given * truth).sum(axis=1) + 1e-300).sum()
            return surprise + _STIFFNESS * moved @ moved / 2, slope.ravel() + _STIFFNESS * moved

        limits = [(_LEAST_SLOPE, None)] * width * sources + [(None, None)] * width * count
        return unpacked(minimize(loss, start.ravel(), jac=True, bounds=limits).x)

    @classmethod
    def fit_last(
        cls, scores: np.ndarray, classes: np.ndarray, groups: np.ndarray
    ) -> "VectorScaling":
        """Fit only a temperature, for the last source that says anything. Its choices stand."""
        slopes = np.zeros(scores.shape[::2])
        for source in np.flatnonzero(scores.any(axis=(1, 2)))[-1:]:
            slopes[source] = fit_inverse_temperature(scores[source], classes)
        absent = _ABSENT * (np.bincount(classes, minlength=scores.shape[2]) == 0)
        return cls(slopes, np.tile(absent, (groups.max() + 1, 1)))

    def __call__(self, scores: np.ndarray, groups: np.ndarray) -> np.ndarray:
        return softmax((scores * self.slopes[:, None]).sum(axis=0) + self.biases[groups])
