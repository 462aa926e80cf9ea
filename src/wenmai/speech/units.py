"""What prosody is measured over: words and their phones, or syllables and their three parts."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from wenmai.speech.contours import STEP, Contours, band_powers
from wenmai.speech.peaks import find_peaks
from wenmai.speech.sound import Sound, decibels
from wenmai.speech.textgrid import Interval, TextGrid

_SILENCES = {"sil", "sp", "spn", "pau", "h#", "<sil>", "<s>", "</s>", "<eps>", "<p:>", "#", "_"}
_VOWEL_BAND = np.array([250.0, 3000.0])
_SMOOTHING_SECONDS = 0.015
_LEAST_DIP_DB = 1.5
_LEAST_SPACING_SECONDS = 0.08
_FAINTEST_NUCLEUS_DB = 28.0
_NUCLEUS_DB = 3.0
_EDGE_DB = 20.0
_PARTS = ("onset", "nucleus", "coda")


class SpeechUnits(NamedTuple):
    """Words and phones, or else syllables and their parts. Silences are left out."""

    words: list[Interval]
    phones: list[Interval]

    @property
    def nuclei(self) -> list[Interval]:
        """The nucleus of each syllable."""
        return [part for part in self.phones if part.label == "nucleus"]


def units_in(grid: TextGrid) -> SpeechUnits:
    """Return a grid's words and phones. Either list is empty where it has no such tier."""
    words = grid.labelled("words", "word", "ort", "ort-mau", "詞", "词")
    phones = grid.labelled("phones", "phone", "phonemes", "phoneme", "segments", "mau", "音素")
    spoken = (
        [item for item in tier if item.end > item.start and item.label.lower() not in _SILENCES]
        for tier in (words or [], phones or [])
    )
    return SpeechUnits(*spoken)


def _around(level: np.ndarray, peak: int, first: int, last: int, drop: float) -> tuple[int, int]:
    """Return the frames about `peak`, within `first` and `last`, less than `drop` below it."""
    low = first + np.flatnonzero(level[first:last] < level[peak] - drop)
    return low[low < peak].max(initial=first - 1) + 1, low[low > peak].min(initial=last)


def find_syllables(sound: Sound, contours: Contours) -> SpeechUnits:
    """Return syllables, whose nuclei are voiced peaks of power and which meet at the dips."""
    from scipy.ndimage import gaussian_filter1d, maximum_filter1d

    power = band_powers(sound, _VOWEL_BAND, len(contours.f0))[:, 0]
    level = decibels(gaussian_filter1d(power, _SMOOTHING_SECONDS / STEP, mode="constant"))
    voiced = maximum_filter1d(contours.voiced, 5)
    peaks, _ = find_peaks(
        level,
        height=level[voiced].max(initial=0) - _FAINTEST_NUCLEUS_DB,
        prominence=_LEAST_DIP_DB,
        distance=_LEAST_SPACING_SECONDS / STEP,
        reach=round(1 / STEP),
    )
    peaks = peaks[voiced[peaks]]
    dips = [a + level[a:b].argmin() for a, b in pairwise(peaks)]
    limits = [0, *dips, len(level) - 1]
    units = SpeechUnits([], [])
    for number, peak in enumerate(peaks):
        start, end = _around(level, peak, limits[number], limits[number + 1], _EDGE_DB)
        frames = (start, *_around(level, peak, start, end, _NUCLEUS_DB), end)
        edges = [round(int(frame) * STEP, 3) for frame in frames]
        units.words.append(Interval(edges[0], edges[-1], str(number + 1)))
        parts = map(Interval, edges[:-1], edges[1:], _PARTS)
        units.phones.extend(part for part in parts if part.end > part.start)
    return units
