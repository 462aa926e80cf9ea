"""The page of `speech score`."""

import numpy as np
from markupsafe import Markup

from wenmai.report.page import Section, note, table
from wenmai.report.speech import figures
from wenmai.speech.differences import AlignedReading
from wenmai.speech.score import ScoredReading, Scores

_MOST_DRAWN = 40
_MARGIN_SECONDS = 0.1


def _line(reading: AlignedReading, times: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    contours = reading.contours
    return times, contours.semitones, contours.intensity - contours.intensity.max()


def _edges(reading: AlignedReading) -> np.ndarray:
    edges = np.ravel([word[:2] for word in reading.words])
    return np.r_[edges[0] - _MARGIN_SECONDS, edges, edges[-1] + _MARGIN_SECONDS]


def _contours(judged: ScoredReading, model: AlignedReading | None) -> Markup:
    reading, caption, flagged = judged.reading, "", []
    lines = {"learner": _line(reading, reading.contours.times)}
    if model and judged.differences:
        stretched = np.interp(model.contours.times, _edges(model), _edges(reading), np.nan, np.nan)
        lines = {"model": _line(model, stretched)} | lines
        caption = "The model is stretched to the learner's words. Shaded words differ most."
        flagged = list(judged.differences.table.difference != "")
    span = _edges(reading)[[0, -1]] if reading.words else None
    return figures.contours(lines, "pitch (semitones)", reading.words, flagged, span).html(caption)


def sections(result: Scores) -> list[Section]:
    scale = note(
        "Scores run from 0 to 10, and imitate experts' ratings of adult Mandarin speakers reading "
        "English. Fluent native readers get about 8 or 9."
    )
    found = [Section("Scores", [table(result.scores), scale])]
    for each in result.outcomes[:_MOST_DRAWN]:
        if judged := each.value:
            blocks = [_contours(judged, result.model)]
            if judged.differences:
                caption = "The learner less the model, but for what holds for the whole sentence."
                blocks.append(table(judged.differences.table.round(2), caption))
            found.append(Section(each.recording.name, blocks))
    return found
