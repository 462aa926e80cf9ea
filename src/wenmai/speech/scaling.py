"""Putting features on one scale, learnt from training rows alone."""

from typing import NamedTuple, Self

import numpy as np

_FARTHEST = 4.0


class Scaler(NamedTuple):
    """Weighted z-scores, in which a missing value is the mean and an outlier is clipped."""

    centre: np.ndarray
    spread: np.ndarray
    weight: np.ndarray

    @classmethod
    def fit(cls, rows: np.ndarray) -> Self:
        from sklearn.preprocessing import StandardScaler  # Too slow to import for scoring alone.

        with np.errstate(invalid="ignore"):  # A feature may be missing in every row.
            fitted = StandardScaler().fit(rows)
        centre, spread = np.nan_to_num(fitted.mean_), np.sqrt(fitted.var_)
        return cls(centre, np.where(spread > 1e-9, spread, np.inf), np.ones(len(centre)))

    def weighted(self, weight: np.ndarray) -> Self:
        """Return a scaler that weighs the features so. The weights' mean square is made 1."""
        size = np.sqrt(np.mean(weight**2))
        return self._replace(weight=weight / size) if size else self

    def __call__(self, rows: np.ndarray) -> np.ndarray:
        scores = np.nan_to_num((rows - self.centre) / self.spread)
        return scores.clip(-_FARTHEST, _FARTHEST) * self.weight
