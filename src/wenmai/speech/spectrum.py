"""The long-time average spectrum, and the measures of Chen and colleagues (2014).

Levels are densities in dB/Hz, and bands are averaged as energy, both as in Praat.
"""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from wenmai.speech.peaks import find_peaks
from wenmai.speech.sound import Sound, decibels
from wenmai.speech.summaries import present
from wenmai.speech.textgrid import Interval

MEASURES = (
    *("fsp_hz", "fsp_db", "mse_db", "mse_less_fsp_db", "st_high_low_db", "st_low_high_db"),
    *("hfe_db", "hfe_sum", "hfe_scaled", "low_db", "middle_db"),
)
TOP_HERTZ = 8000
_LOW, _MIDDLE, _HIGH = (0, 1000), (1000, 5000), (5000, TOP_HERTZ)
_FRAME_SECONDS = 0.5
_FRAMES_AT_ONCE = 64
_FADE_SECONDS = 0.005
_PEAK_PROMINENCE_DB = 3.0
_LINE_PROMINENCE_DB = 15.0
_PEAK_RANGE_DB = 30.0


def splice(sound: Sound, pieces: list[Interval]) -> tuple[np.ndarray, np.ndarray]:
    """Return the pieces end to end, and each sample's gain.

    A piece fades in and out where it was cut, since a step would add energy to the high band.
    """
    spans = [(max(0, round(a * sound.rate)), round(b * sound.rate)) for a, b, _ in pieces]
    cuts = [sound.samples[start:end] for start, end in spans]
    offset = np.float32(sound.samples.mean(dtype=float))
    gains = [_faded(len(cut), sound.rate) for cut in cuts]
    return np.concatenate(cuts) - offset, np.concatenate(gains)


def _faded(length: int, rate: int) -> np.ndarray:
    """Return gains that rise to 1 at the start, and fall from it at the end."""
    gain, width = np.ones(length, np.float32), min(round(_FADE_SECONDS * rate), length // 2)
    ramp = np.sin(np.pi / 2 * (np.arange(width) + 0.5) / max(width, 1)) ** 2
    gain[:width] = gain[::-1][:width] = ramp
    return gain


@dataclass(frozen=True)
class Spectrum:
    """The `power` of the band between each pair of neighbouring `edges`, in hertz."""

    edges: np.ndarray
    power: np.ndarray

    @classmethod
    def of(cls, samples: np.ndarray, rate: int, gain: np.ndarray | float = 1.0) -> Self:
        """Analyse the samples in sine windows that overlap by half, so that no energy is lost."""
        gain = np.minimum(gain, _faded(len(samples), rate))
        hop = 2 ** math.ceil(math.log2(max(2, _FRAME_SECONDS * rate / 2)))
        padded = np.pad(samples * gain, (hop, hop + -len(samples) % hop))
        frames = np.lib.stride_tricks.sliding_window_view(padded, 2 * hop)[::hop]
        window = np.sin(np.pi * (np.arange(2 * hop) + 0.5) / (2 * hop))
        power = np.zeros(hop + 1)
        for first in range(0, len(frames), _FRAMES_AT_ONCE):
            lines = np.fft.rfft(frames[first : first + _FRAMES_AT_ONCE] * window)
            power += (lines.real**2 + lines.imag**2).sum(axis=0)
        power[[0, -1]] /= 2
        edges = (np.arange(hop + 2) - 0.5).clip(0, hop) * rate / (2 * hop)
        return cls(edges, power / hop / np.square(gain).sum(dtype=float))

    def levels(self, edges: np.ndarray) -> np.ndarray:
        """Return the level between neighbouring `edges`, or NaN past the Nyquist frequency."""
        # Summing from the top keeps the weak high bands' precision.
        above = np.append(np.cumsum(self.power[::-1])[::-1], 0)
        power = -np.diff(np.interp(edges, self.edges, above))
        return np.where(edges[1:] <= self.edges[-1], decibels(power / np.diff(edges)), np.nan)

    def level(self, low: float, high: float) -> float:
        return float(self.levels(np.array([low, high]))[0])

    def first_peak(self, floor: float, pitch: float, bin_width: float) -> float:
        """Return the first clear peak above `floor`, at the centre of gravity of its bins.

        Below `pitch`, the lowest that was heard, a hump is the room's; only a sharp line counts.
        """
        edges = bin_edges(bin_width)
        levels = present(self.levels(edges))
        peaks, prominences = find_peaks(levels, prominence=_PEAK_PROMINENCE_DB)
        tops, sharp = edges[peaks + 1], prominences >= _LINE_PROMINENCE_DB
        peaks = peaks[(tops > floor) & (sharp | (tops > pitch))]
        if not len(peaks):
            return np.nan
        first = peaks[levels[peaks] >= levels[peaks].max() - _PEAK_RANGE_DB][0]
        hertz = (self.edges[:-1] + self.edges[1:]) / 2
        near = np.abs(hertz - (first + 0.5) * bin_width) <= bin_width
        return float(np.average(hertz[near], weights=self.power[near]))

    def measures(self, floor: float, pitch: float, bin_width: float) -> dict[str, float]:
        low, middle, high = (self.level(*band) for band in (_LOW, _MIDDLE, _HIGH))
        whole, peak = self.level(0, TOP_HERTZ), self.first_peak(floor, pitch, bin_width)
        top = np.nan if np.isnan(peak) else self.level(peak - bin_width / 2, peak + bin_width / 2)
        bins = (_HIGH[1] - _HIGH[0]) / bin_width
        summed = self.levels(np.linspace(*_HIGH, round(bins) + 1)).sum()
        values = (
            *(peak, top, whole, whole - top, middle - low, low - middle),
            *(high, summed, high * bins, low, middle),
        )
        return dict(zip(MEASURES, values, strict=True))


def bin_edges(bin_width: float) -> np.ndarray:
    return np.arange(int(TOP_HERTZ / bin_width) + 1) * bin_width
