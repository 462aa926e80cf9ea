"""Telling phonation from silence and inspirations, and gathering it into episodes."""

from itertools import pairwise

import numpy as np

from wenmai.speech.contours import Contours
from wenmai.speech.pitch import runs
from wenmai.speech.textgrid import Interval

PHONATION, INSPIRATION = "phonation", "inspiration"
_RANGE_DB = 30.0
_ABOVE_NOISE_DB = 6.0
_UNVOICED_RANGE_DB = 15.0
_SHORTEST_GAP_SECONDS = 0.04
_SHORTEST_SOUND_SECONDS = 0.06
_LEAST_VOICED_SHARE = 0.25
_LONGEST_INSPIRATION_SECONDS = 0.3
_SHORTEST_BREATH_SECONDS = 0.12
_WEAKER_DB = 6.0
_EDGE_DB = 6.0
_EDGE_FRAMES = 3


def _sounding(contours: Contours) -> np.ndarray:
    """Return the (start, end) frames of sounds. The threshold follows the voice, not a knock."""
    level, voiced = contours.intensity, contours.voiced
    if not voiced.any():
        return runs(level > max(0, np.quantile(level, 0.95) - _UNVOICED_RANGE_DB))
    audible = level > np.quantile(level[voiced], 0.95) - _RANGE_DB
    loud = audible & (voiced | (level > np.quantile(level, 0.05) + _ABOVE_NOISE_DB))
    for start, end in runs(~loud):
        if start and end < len(loud) and (end - start) * contours.step < _SHORTEST_GAP_SECONDS:
            loud[start:end] = True
    return runs(loud)


def _parted(span: tuple[int, int], breathy: np.ndarray, step: float) -> list[tuple[int, int]]:
    """Cut a sound at each breath, since an inspiration may run straight into a cry."""
    breaths = span[0] + runs(breathy[span[0] : span[1]])
    breaths = breaths[(breaths[:, 1] - breaths[:, 0]) * step >= _SHORTEST_BREATH_SECONDS]
    return list(pairwise([span[0], *breaths.ravel(), span[1]]))


def _tightened(level: np.ndarray, start: int, end: int) -> tuple[int, int]:
    """Draw a sound's edges in, since the intensity window smears a sudden edge outwards."""
    lead, tail = level[start:end][: _EDGE_FRAMES + 1], level[start:end][::-1][: _EDGE_FRAMES + 1]
    cuts = [int(np.argmax(edge > edge.max() - _EDGE_DB)) for edge in (lead, tail)]
    return start + cuts[0], end - cuts[1]


def find_sounds(contours: Contours, crying: bool) -> list[Interval]:
    """Return each stretch of sound, labelled as phonation or as an inspiration.

    An inspiration is weaker than the voice, and unvoiced or, in a cry, short. Loud sound that is
    not short counts as phonation without voicing too, since cries are often hoarse.
    """
    level, voiced, step = contours.intensity, contours.voiced, contours.step
    usual = np.median(level[voiced]) if voiced.any() else np.quantile(level, 0.95)
    breathy = ~voiced & (level < usual - 2 * _WEAKER_DB)
    spans = (_tightened(level, start, end) for start, end in _sounding(contours))
    sounds = []
    for start, end in (piece for span in spans for piece in _parted(span, breathy, step)):
        if (end - start) * step < _SHORTEST_SOUND_SECONDS:
            continue
        weak = np.quantile(level[start:end], 0.75) < usual - _WEAKER_DB
        short = (end - start) * step < _LONGEST_INSPIRATION_SECONDS
        if voiced[start:end].mean() < _LEAST_VOICED_SHARE:
            breath = weak or short
        else:
            breath = crying and weak and short
        opens, closes = (round(max(0, int(frame) - 0.5) * step, 4) for frame in (start, end))
        sounds.append(Interval(opens, closes, INSPIRATION if breath else PHONATION))
    return sounds


def joined(intervals: list[Interval], gap: float) -> list[Interval]:
    """Join the intervals that touch, or that lie less than `gap` seconds apart."""
    spans: list[Interval] = []
    for item in intervals:
        is_near = spans and (item.start <= spans[-1].end or item.start - spans[-1].end < gap)
        spans.append(item._replace(start=spans.pop().start) if is_near else item)
    return spans


def within(intervals: list[Interval], span: Interval) -> list[Interval]:
    """Return the pieces of `intervals` that lie in `span`."""
    cut = (
        item._replace(start=max(item.start, span.start), end=min(item.end, span.end))
        for item in intervals
        if item.end > span.start and item.start < span.end
    )
    return [item for item in cut if item.end > item.start]
