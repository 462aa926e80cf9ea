"""Pitch, intensity and band power, frame by frame. Frame i lies at i × step seconds."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from wenmai.compiled.kernel import kernel
from wenmai.compiled.simd import LANES, lane_sum, load, splat
from wenmai.errors import WenmaiError, require_choice
from wenmai.speech.pitch import track_pitch
from wenmai.speech.sound import Sound, decibels

STEP = 0.01
# The adults' floor is just above the hum of the mains.
RANGES = {"adult": (65.0, 500.0), "child": (100.0, 800.0), "infant": (150.0, 1200.0)}
_LIMITS = (20.0, 4000.0)
_SURVEY_RANGE, _SURVEY_STEP = (70.0, 1200.0), 0.03
_LEAST_MEDIAN_AND_UPPER_QUARTILE = {"infant": (300, 400), "child": (200, 330), "adult": (0, 0)}
# Praat's window for intensity, at its default lowest pitch of 100 Hz.
_INTENSITY_SECONDS, _KAISER_SHAPE = 0.064, 2 * np.pi**2 + 0.5
_SPECTRUM_SECONDS = 0.032
_FRAMES_AT_ONCE = 2000


@dataclass(frozen=True)
class Voice:
    """Where to look for pitch. `floor` and `ceiling` override the ends of the kind's range."""

    kind: str = "auto"
    floor: float | None = None
    ceiling: float | None = None

    def __post_init__(self) -> None:
        require_choice("voice", self.kind, ["auto", *RANGES])
        given = [end for end in (self.floor, self.ceiling) if end is not None]
        if not all(_LIMITS[0] <= end <= _LIMITS[1] for end in given):
            raise WenmaiError("The floor and ceiling must lie between 20 and 4000 Hz.")
        if len(given) == 2 and given[0] >= given[1]:
            raise WenmaiError(f"The floor, {given[0]:g} Hz, must be below the ceiling.")

    def kind_of(self, sound: Sound) -> str:
        if self.kind != "auto":
            return self.kind
        survey = track_pitch(sound, *_SURVEY_RANGE, _SURVEY_STEP)
        voiced = survey[~np.isnan(survey)]
        found = np.quantile(voiced, [0.5, 0.75]) if len(voiced) else np.zeros(2)
        kinds = _LEAST_MEDIAN_AND_UPPER_QUARTILE.items()
        return next(kind for kind, least in kinds if (found >= least).all())

    def range_for(self, sound: Sound) -> tuple[float, float]:
        if self.floor and self.ceiling:
            return self.floor, self.ceiling
        floor, ceiling = RANGES[self.kind_of(sound)]
        if self.floor:
            return self.floor, max(ceiling, 2 * self.floor)
        if self.ceiling:
            return min(floor, self.ceiling / 2), self.ceiling
        return floor, ceiling


@dataclass(frozen=True)
class Contours:
    """Each frame's `f0`, in hertz or NaN where unvoiced, and its `intensity` in decibels."""

    f0: np.ndarray
    intensity: np.ndarray
    step: float = STEP

    @property
    def times(self) -> np.ndarray:
        return np.arange(len(self.f0)) * self.step

    @property
    def voiced(self) -> np.ndarray:
        return ~np.isnan(self.f0)

    @property
    def semitones(self) -> np.ndarray:
        """The pitch in semitones from the recording's median."""
        voiced = self.f0[self.voiced]
        return 12 * np.log2(self.f0 / np.median(voiced)) if len(voiced) else self.f0

    def frames(self, start: float, end: float) -> slice:
        """Return the frames between two times, and at least one."""
        first = min(max(round(start / self.step), 0), len(self.f0) - 1)
        return slice(first, max(first + 1, round(end / self.step)))


@kernel
def _weighted_variances(samples: Any, starts: Any, window: Any, out: Any) -> None:
    for frame, start in enumerate(starts):
        # Measuring from one of the frame's own samples keeps an offset from eating the precision.
        origin = splat(samples[start + len(window) // 2])
        sums = squares = splat(np.float32(0))
        for offset in range(0, len(window), LANES):
            values = load(samples, start + offset) - origin
            weighted = values * load(window, offset)
            sums += weighted
            squares += weighted * values
        out[frame] = lane_sum(squares) - lane_sum(sums) ** 2


def _windows(sound: Sound, width: int, count: int, step: float) -> tuple[np.ndarray, np.ndarray]:
    """Return the samples, and where each frame's window starts within the recording."""
    samples = sound.samples
    if len(samples) < width:
        samples = np.pad(samples, (0, width - len(samples)), "edge")
    starts = np.rint(np.arange(count) * step * sound.rate).astype(np.int64) - width // 2
    return samples, starts.clip(0, len(samples) - width)


def _intensity(sound: Sound, count: int, step: float) -> np.ndarray:
    width = LANES * max(1, round(_INTENSITY_SECONDS * sound.rate / LANES))
    window = np.kaiser(width, _KAISER_SHAPE)
    samples, starts = _windows(sound, len(window), count, step)
    power = np.empty(count)
    _weighted_variances(samples, starts, (window / window.sum()).astype(np.float32), power)
    return np.maximum(decibels(power), 0)


def measure_contours(sound: Sound, voice: Voice | None = None, step: float = STEP) -> Contours:
    f0 = track_pitch(sound, *(voice or Voice()).range_for(sound), step)
    return Contours(f0, _intensity(sound, len(f0), step), step)


def band_powers(sound: Sound, edges: np.ndarray, count: int) -> np.ndarray:
    """Return the power of `count` frames between each pair of neighbouring `edges`, in hertz."""
    window = np.hanning(max(4, round(_SPECTRUM_SECONDS * sound.rate))).astype(np.float32)
    samples, starts = _windows(sound, len(window), count, STEP)
    frames = np.lib.stride_tricks.sliding_window_view(samples, len(window))
    hertz = np.fft.rfftfreq(len(window), 1 / sound.rate)[:, None]
    bands = (edges[:-1] <= hertz) & (hertz < edges[1:])
    weights = (bands * (2 / len(window) / (window @ window))).astype(np.float32)
    pieces = np.split(starts, range(_FRAMES_AT_ONCE, count, _FRAMES_AT_ONCE))
    powers = [np.abs(np.fft.rfft(frames[at] * window)) ** 2 @ weights for at in pieces]
    return np.concatenate(powers)
