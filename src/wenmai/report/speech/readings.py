"""The page of `speech score`."""

from typing import Any

import numpy as np
from markupsafe import Markup

from wenmai.report.charts import COLOURS, axis, chart
from wenmai.report.page import Section, note, table
from wenmai.speech.differences import AnalysedReading
from wenmai.speech.score import Judged, Scores

_MOST_DRAWN = 40
_MARGIN_SECONDS = 0.1
_LOUDNESS_RANGE_DB = 40


def _lines(
    reading: AnalysedReading, times: np.ndarray, name: str, colour: str
) -> list[dict[str, Any]]:
    contours = reading.contours
    loudness = np.maximum(contours.intensity - contours.intensity.max(), -_LOUDNESS_RANGE_DB)
    style = {"type": "scatter", "mode": "lines", "x": times, "name": name, "legendgroup": name}
    style["line"] = {"color": colour}
    return [
        {**style, "y": contours.semitones},
        {**style, "y": loudness, "yaxis": "y2", "showlegend": False},
    ]


def _edges(reading: AnalysedReading) -> np.ndarray:
    edges = np.ravel([word[:2] for word in reading.words])
    return np.r_[edges[0] - _MARGIN_SECONDS, edges, edges[-1] + _MARGIN_SECONDS]


def _contours(judged: Judged, model: AnalysedReading | None) -> Markup:
    reading, words = judged.reading, judged.reading.words
    traces = _lines(reading, reading.contours.times, "learner", COLOURS[1])
    caption, flagged = "", [False] * len(words)
    if model and judged.differences:
        stretched = np.interp(model.contours.times, _edges(model), _edges(reading), np.nan, np.nan)
        traces = _lines(model, stretched, "model", COLOURS[0]) + traces
        caption = "The model is stretched to the learner's words. Shaded words differ most."
        flagged = list(judged.differences.table.difference != "")
    boxes = [
        {"type": "rect", "x0": word.start, "x1": word.end, "yref": "paper", "y0": 0, "y1": 1}
        | {"layer": "below", "line": {"color": "#ccc", "width": 1}}
        | ({"fillcolor": "rgba(230,159,0,0.16)"} if differs else {})
        for word, differs in zip(words, flagged, strict=True)
    ]
    labels = [
        {"text": word.label, "x": (word.start + word.end) / 2, "yref": "paper", "showarrow": False}
        | {"y": 0.37 if number % 2 else 0.43, "yanchor": "middle"}
        for number, word in enumerate(words)
    ]
    span = {"range": _edges(reading)[[0, -1]]} if words else {}
    return chart(
        traces,
        caption,
        440,
        xaxis=axis("seconds", anchor="y2", showgrid=False, **span),
        yaxis=axis("pitch (semitones)", domain=[0.48, 1]),
        yaxis2=axis("loudness (dB)", domain=[0, 0.32]),
        shapes=boxes,
        annotations=labels,
    )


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
                caption = (
                    "The learner less the model, apart from what holds for the whole sentence."
                )
                blocks.append(table(judged.differences.table.round(2), caption))
            found.append(Section(each.recording.name, blocks))
    return found
