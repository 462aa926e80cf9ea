"""Each frame's candidate periods: the peaks of a normalised cross-correlation.

The correlation at a lag compares two stretches that lie evenly about the frame's centre, and
whose length grows with the lag. High voices thus get short windows, and sharp voicing edges.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from wenmai.compiled.kernel import inlined, kernel
from wenmai.compiled.simd import LANES, lane_sum, load, splat

CANDIDATES = 6
_SAMPLES_PER_SHORTEST_PERIOD = 10
_CUTOFF_IN_CEILINGS = 2.0
_SHORTEST_WINDOW_SECONDS = 0.008
_LONG_WINDOW_SECONDS = 0.04
_FILTER_PERIODS = 1.5
_WEAKEST_PEAK = 0.2
_RANGE_SLACK = 1.005  # A tone at the very floor or ceiling is still found.


class PitchCandidates(NamedTuple):
    """A row of candidates for each frame. Unused places have strength 0."""

    hertz: np.ndarray
    strength: np.ndarray
    steadiness: np.ndarray  # Strength over a long window, where noise has no lucky peaks.
    power: np.ndarray  # Of the band that was searched.


@inlined
def _dot(left: Any, at_left: int, right: Any, at_right: int, length: int) -> Any:
    total = splat(np.float32(0))
    for offset in range(0, length, LANES):
        total += load(left, at_left + offset) * load(right, at_right + offset)
    return lane_sum(total)


@kernel
def _decimate(samples: Any, taps: Any, factor: int, out: Any) -> None:
    for index in range(len(out)):
        out[index] = _dot(samples, index * factor, taps, 0, len(taps))


@kernel
def _subtract_local_mean(signal: Any, reach: int, out: Any) -> None:
    """Filter out low frequencies with no shift of phase. `out` is `2 * reach` shorter."""
    total = 0.0
    for index in range(2 * reach):
        total += signal[index]
    for index in range(len(out)):
        total += signal[index + 2 * reach]
        out[index] = signal[index + reach] - total / (2 * reach + 1)
        total -= signal[index]


@inlined
def _keep_strongest(periods: Any, strengths: Any, frame: int, period: Any, strength: Any) -> None:
    """Keep a strong period. Shorter ones come first and win near ties with their multiples."""
    weakest = 0
    for place in range(1, CANDIDATES):
        if strengths[frame, place] <= strengths[frame, weakest]:
            weakest = place
    if strength > strengths[frame, weakest] + 0.05:
        periods[frame, weakest], strengths[frame, weakest] = period, strength


@inlined
def _correlate(signal: Any, energy: Any, centre: int, lag: int, length: int) -> Any:
    """Return the correlation at `lag`. `energy` is the running sum of the signal's squares."""
    early = centre - ((lag + length) >> 1)
    late = early + lag
    before = energy[np.uint64(early + length)] - energy[np.uint64(early)]
    after = energy[np.uint64(late + length)] - energy[np.uint64(late)]
    return _dot(signal, early, signal, late, length) / math.sqrt(before * after + 1e-24)


@kernel
def _find_peaks(
    signal: Any, energy: Any, centres: Any, first_lag: int, windows: Any, long_window: int
) -> tuple[Any, Any, Any]:
    """Return each frame's periods, strengths and steadiness. `windows` has a length a lag."""
    periods = np.ones((len(centres), CANDIDATES), np.float32)
    strengths, steadiness = np.zeros_like(periods), np.zeros_like(periods)
    correlation = np.empty(len(windows))
    for frame, centre in enumerate(centres):
        for index, length in enumerate(windows):
            correlation[index] = _correlate(signal, energy, centre, first_lag + index, length)
        for index in range(1, len(windows) - 1):
            left, top, right = correlation[index - 1], correlation[index], correlation[index + 1]
            if top > _WEAKEST_PEAK and top > left and top >= right:
                shift = 0.5 * (right - left) / (2 * top - left - right)
                height = min(1.0, top + 0.25 * (right - left) * shift)
                _keep_strongest(periods, strengths, frame, first_lag + index + shift, height)
        for place in range(CANDIDATES):
            if strengths[frame, place]:
                lag = int(periods[frame, place] + 0.5)
                steadiness[frame, place] = _correlate(signal, energy, centre, lag, long_window)
    return periods, strengths, steadiness


def _whole_vectors(length: Any) -> Any:
    return np.ceil(length / LANES).astype(np.int64) * LANES


def _low_pass(cutoff: float) -> tuple[np.ndarray, int]:
    """Return a windowed sinc for a cutoff in cycles a sample, and its middle tap's place."""
    reach = math.ceil(_FILTER_PERIODS / cutoff)
    shape = np.sinc(2 * cutoff * np.arange(-reach, reach + 1)) * np.hanning(2 * reach + 1)
    taps = np.zeros(_whole_vectors(len(shape)), np.float32)
    taps[: len(shape)] = shape / shape.sum()
    return taps, reach


def _excerpt(samples: np.ndarray, start: int, length: int) -> np.ndarray:
    """Return samples, with the first and last repeated beyond the ends so as to make no step."""
    inside, lead = samples[max(start, 0) : start + length], max(-start, 0)
    return np.pad(inside, (lead, length - lead - len(inside)), "edge")


def find_candidates(
    samples: np.ndarray, rate: int, times: np.ndarray, floor: float, ceiling: float
) -> PitchCandidates:
    """Return the candidates at `times`. Only samples near them are read, so pieces will do."""
    factor = max(1, int(rate / (_SAMPLES_PER_SHORTEST_PERIOD * ceiling)))
    slow_rate = rate / factor
    lags = np.arange(max(1, int(slow_rate / ceiling) - 1), math.ceil(slow_rate / floor) + 2)
    shortest_window = _SHORTEST_WINDOW_SECONDS * slow_rate
    windows = _whole_vectors(np.maximum(shortest_window, lags))
    long_window = int(max(windows[-1], _whole_vectors(_LONG_WINDOW_SECONDS * slow_rate)))
    margin = int(lags[-1]) + long_window
    centres = np.rint(times * slow_rate).astype(np.int64)
    start, length = centres[0] - margin, centres[-1] - centres[0] + 2 * margin
    centres -= start

    taps, middle = _low_pass(min(0.45, _CUTOFF_IN_CEILINGS * ceiling / rate))
    reach = round(0.5 * slow_rate / floor)
    smooth, signal = np.empty(length + 2 * reach, np.float32), np.empty(length, np.float32)
    excerpt = _excerpt(samples, (start - reach) * factor - middle, len(smooth) * factor + len(taps))
    _decimate(excerpt, taps, factor, smooth)
    _subtract_local_mean(smooth, reach, signal)

    energy = np.zeros(length + 1)
    np.cumsum(np.square(signal, dtype=np.float64), out=energy[1:])
    found = _find_peaks(signal, energy, centres, int(lags[0]), windows, long_window)
    periods, strength, steadiness = found
    hertz = np.float32(slow_rate) / periods
    strength[(hertz < floor / _RANGE_SLACK) | (hertz > ceiling * _RANGE_SLACK)] = 0
    half = math.ceil(shortest_window / 2)
    power = (energy[centres + half] - energy[centres - half]) / (2 * half)
    return PitchCandidates(hertz.clip(floor, ceiling), strength, steadiness, power)
