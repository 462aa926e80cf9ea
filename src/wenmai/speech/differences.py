"""How a learner's reading differs from a model reading of the same sentence, word by word."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from wenmai.speech.contours import Contours
from wenmai.speech.summaries import gaps, lengths, present, quantile
from wenmai.speech.textgrid import Interval

_LEAST_VOICED_FRAMES = 4
_LEAST_LENGTH_SECONDS = 0.05
_MOST_NAMED = 3


class _Aspect(NamedTuple):
    kind: str
    noticeable: float
    more: str
    less: str


_ASPECTS = {
    "pitch_st": _Aspect("pitch", 2.0, "higher", "lower"),
    "glide_st": _Aspect("pitch", 4.0, "ends higher", "ends lower"),
    "length_ratio": _Aspect("length", np.log(1.3), "longer", "shorter"),
    "loudness_db": _Aspect("loudness", 4.0, "louder", "softer"),
    "pause_seconds": _Aspect("pause", 0.2, "longer pause before", "shorter pause before"),
}
COLUMNS = ["word", "start", "end", *_ASPECTS, "difference"]


class AlignedReading(NamedTuple):
    contours: Contours
    words: list[Interval]


class Differences(NamedTuple):
    """A row for each word, and the words `named` for pitch, length, loudness and pause."""

    table: pd.DataFrame
    named: dict[str, list[str]]
    length_ratio: float


def _profile(reading: AlignedReading) -> np.ndarray:
    """Return each word's pitch, its change from the first half to the second, and its level."""
    contours, semitones, rows = reading.contours, reading.contours.semitones, []
    for word in reading.words:
        frames = contours.frames(word.start, word.end)
        pitch = present(semitones[frames])
        height = glide = np.nan
        if len(pitch) >= _LEAST_VOICED_FRAMES:
            height = np.median(pitch)
        if len(pitch) >= 2 * _LEAST_VOICED_FRAMES:
            first, second = map(np.median, np.array_split(pitch, 2))
            glide = second - first
        rows.append((height, glide, quantile(contours.intensity[frames], 0.75)))
    return np.array(rows).T


def compare_readings(learner: AlignedReading, model: AlignedReading) -> Differences:
    """Return the learner's values less the model's.

    What holds for most words is taken out, since it comes of the voice, tempo or microphone.
    """
    pitch, glide, loudness = _profile(learner) - _profile(model)
    own, due = lengths(learner.words), lengths(model.words)
    length = np.log(own / due)
    tempo = quantile(length, 0.5)
    values = pd.DataFrame(
        {
            "pitch_st": pitch - quantile(pitch, 0.5),
            "glide_st": glide,
            "length_ratio": length - tempo,
            "loudness_db": loudness - quantile(loudness, 0.5),
            "pause_seconds": np.append(0, gaps(learner.words) - gaps(model.words)),
        }
    )
    sizes = values.abs().fillna(0) / [aspect.noticeable for aspect in _ASPECTS.values()]
    # On a short word, one frame of doubt about an edge is a large ratio.
    sizes.loc[np.abs(own - due * np.exp(tempo)) < _LEAST_LENGTH_SECONDS, "length_ratio"] = 0
    described = [
        ", ".join(
            aspect.more if values[name][number] > 0 else aspect.less
            for name, aspect in _ASPECTS.items()
            if sizes[name][number] >= 1
        )
        for number in values.index
    ]
    by_kind = sizes.T.groupby([aspect.kind for aspect in _ASPECTS.values()], sort=False).max()
    labels = np.array([word.label for word in learner.words], object)
    named = {
        kind: labels[size[size >= 1].nlargest(_MOST_NAMED).index].tolist()
        for kind, size in by_kind.iterrows()
    }
    table = pd.DataFrame(learner.words).rename(columns={"label": "word"}).join(values)
    table = table.assign(length_ratio=np.exp(table.length_ratio), difference=described)
    return Differences(table[COLUMNS], named, float(np.exp(tempo)))
