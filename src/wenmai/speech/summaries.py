"""Summaries of short series that may have gaps. With too few values, each gives NaN."""

import numpy as np

from wenmai.speech.contours import Contours
from wenmai.speech.textgrid import Interval


def present(values: np.ndarray) -> np.ndarray:
    return values[~np.isnan(values)]


def mean(values: np.ndarray) -> float:
    values = present(values)
    return values.sum() / len(values) if len(values) else np.nan


def deviation(values: np.ndarray) -> float:
    values = present(values)
    return values.std() if len(values) > 1 else np.nan


def quantile(values: np.ndarray, share: float) -> float:
    values = present(values)
    return float(np.quantile(values, share)) if len(values) else np.nan


def contrasts(values: np.ndarray) -> np.ndarray:
    """Return how far each value is from the one before."""
    return np.abs(np.diff(present(values)))


def standardised(values: np.ndarray) -> np.ndarray:
    spread = deviation(values)
    return (values - mean(values)) / (spread if spread > 1e-6 else np.inf)


def correlation(left: np.ndarray, right: np.ndarray) -> float:
    both = ~np.isnan(left + right)
    return mean(standardised(left[both]) * standardised(right[both])) if both.sum() > 2 else np.nan


def slope(times: np.ndarray, values: np.ndarray) -> float:
    """Return the slope of the least-squares line."""
    known = ~np.isnan(values)
    if known.sum() < 2:
        return np.nan
    offsets = times[known] - times[known].mean()
    return offsets @ values[known] / (offsets @ offsets)


def lengths(intervals: list[Interval]) -> np.ndarray:
    return np.array([item.end - item.start for item in intervals])


def middles(intervals: list[Interval]) -> np.ndarray:
    return np.array([(item.start + item.end) / 2 for item in intervals])


def gaps(intervals: list[Interval]) -> np.ndarray:
    return np.diff(np.ravel([item[:2] for item in intervals]))[1::2]


def means_over(intervals: list[Interval], values: np.ndarray, contours: Contours) -> np.ndarray:
    """Return the mean over each interval of `values`, which has one for each frame."""
    return np.array([mean(values[contours.frames(item.start, item.end)]) for item in intervals])
