"""How pitch, loudness and voicing run through each syllable and towards its neighbours."""

from itertools import pairwise

import numpy as np

from wenmai.speech.contours import STEP, Contours
from wenmai.speech.delivery import LOUDNESS_RANGE_DB, WIDEST_SEMITONES
from wenmai.speech.summaries import lengths, middles
from wenmai.speech.units import SpeechUnits

_OFFSETS_MS = (-200, -120, -80, -50, -20, 0, 20, 50, 80, 120, 200)  # From the nucleus's middle.
_USUAL_BEAT_FRAMES = 25
_PLACES = [f"{'m' if offset < 0 else ''}{abs(offset)}" for offset in _OFFSETS_MS]
_NAMES = [
    *(f"{what}_{a}_to_{b}ms" for what in ("pitch", "loudness") for a, b in pairwise(_PLACES)),
    *(f"voiced_{place}ms" for place in _PLACES),
    *("beat_after", "beat_before"),
    *(
        what + relation
        for what in ("pitch", "loudness", "length", "nucleus")
        for relation in ("", "_from_last", "_to_next")
    ),
]


def _with_neighbours(values: np.ndarray) -> list[np.ndarray]:
    return [values, np.diff(values, prepend=values[0]), np.diff(values, append=values[-1])]


def syllable_shapes(contours: Contours, syllables: SpeechUnits) -> np.ndarray:
    """Return a row of shape measures for each syllable."""
    nuclei, voiced = syllables.nuclei, contours.voiced
    centres = (middles(nuclei) / STEP).astype(int)
    offsets = np.rint(np.array(_OFFSETS_MS) / 1000 / STEP).astype(int)
    frames = (centres[:, None] + offsets).clip(0, len(voiced) - 1)
    semitones = contours.semitones[voiced].clip(-WIDEST_SEMITONES, WIDEST_SEMITONES)
    pitch = np.interp(frames, np.flatnonzero(voiced), semitones)
    level = contours.intensity[frames] - contours.intensity[centres].max()
    level = np.maximum(level, -LOUDNESS_RANGE_DB)
    beats = np.log1p(np.pad(np.diff(centres), 1, constant_values=_USUAL_BEAT_FRAMES))
    middle = _OFFSETS_MS.index(0)
    own = pitch[:, middle], level[:, middle], *np.log([lengths(syllables.words), lengths(nuclei)])
    return np.column_stack(
        [np.diff(pitch), np.diff(level), voiced[frames], beats[1:], beats[:-1]]
        + [column for values in own for column in _with_neighbours(values)]
    )


def shape_features(contours: Contours, syllables: SpeechUnits) -> dict[str, float]:
    """Return the mean of each column of `syllable_shapes`, and its distance from the median."""
    shapes = syllable_shapes(contours, syllables)
    spreads = np.abs(shapes - np.median(shapes, axis=0))
    return {
        f"shape_{name}_{statistic}": value
        for statistic, values in (("mean", shapes), ("spread", spreads))
        for name, value in zip(_NAMES, values.mean(axis=0).tolist(), strict=True)
        # The spread of a yes or no only restates its mean.
        if statistic == "mean" or not name.startswith("voiced")
    }
