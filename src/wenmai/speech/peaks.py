"""Peaks, as SciPy's `find_peaks` gives them. Importing that takes longer than a whole analysis."""

import numpy as np

from wenmai.compiled.kernel import kernel


@kernel
def _apart(peaks: np.ndarray, order: np.ndarray, distance: float) -> np.ndarray:
    """Return a mask in which each peak still kept, taken in `order`, drops those too near it."""
    kept = np.ones(len(peaks), np.bool_)
    for own in order:
        for step in (-1, 1):
            other = own + step
            while kept[own] and 0 <= other < len(peaks):
                if abs(peaks[other] - peaks[own]) >= distance:
                    break
                kept[other] = False
                other += step
    return kept


@kernel
def _prominences(levels: np.ndarray, peaks: np.ndarray, reach: int) -> np.ndarray:
    found = np.full(len(peaks), np.inf)
    for number, peak in enumerate(peaks):
        for step in (-1, 1):
            at, lowest = peak, levels[peak]
            while 0 <= at < len(levels) and abs(at - peak) <= reach and levels[at] <= levels[peak]:
                lowest = min(lowest, levels[at])
                at += step
            found[number] = min(found[number], levels[peak] - lowest)
    return found


def find_peaks(
    levels: np.ndarray,
    prominence: float,
    height: float = -np.inf,
    distance: float = 1,
    reach: int | None = None,
) -> tuple[np.ndarray, np.ndarray]:
    """Return the peaks' places, and their prominences within `reach` places on each side."""
    levels = np.ascontiguousarray(levels, np.float64)
    changes = np.flatnonzero(levels[1:] != levels[:-1])
    before, after = levels[changes], levels[changes + 1]
    tops = np.flatnonzero((after > before)[:-1] & (after < before)[1:])
    peaks = (changes[tops] + 1 + changes[tops + 1]) // 2  # The middle of a flat top.
    peaks = peaks[levels[peaks] >= height]
    peaks = peaks[_apart(peaks, np.argsort(levels[peaks])[::-1].copy(), float(distance))]
    prominences = _prominences(levels, peaks, len(levels) if reach is None else reach)
    clear = prominences >= prominence
    return peaks[clear], prominences[clear]
