"""The charts and blocks that several pages on speech show, in reports and the workbench."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from markupsafe import Markup

from wenmai.report.charts import COLOURS, Figure, axis, figure
from wenmai.report.page import Section, side_by_side, table

_LOUDNESS_RANGE_DB = 45


def contours(
    lines: Mapping[str, tuple[Any, Any, Any]],
    pitch_title: str,
    words: Sequence[Any] = (),
    flagged: Sequence[bool] = (),
    span: Any = None,
) -> Figure:
    """Return pitch above loudness. `lines` has the times, pitch and loudness of each speaker.

    Each of `words` has a box, which is shaded if it is `flagged`. `span` limits the time shown.
    """
    traces = []
    for (name, (times, pitch, loudness)), colour in zip(lines.items(), COLOURS, strict=False):
        style = {"x": times, "name": name, "legendgroup": name, "line": {"color": colour}}
        traces.append(style | {"y": pitch, "mode": "lines+markers", "marker": {"size": 3}})
        traces.append(style | {"y": loudness, "mode": "lines", "yaxis": "y2", "showlegend": False})
    box = {"type": "rect", "yref": "paper", "y0": 0, "y1": 1, "layer": "below"}
    box["line"] = {"color": "#ccc", "width": 1}
    label = {"yref": "paper", "yanchor": "middle", "showarrow": False}
    boxes, labels = [], []
    for number, word in enumerate(words):
        fill = "rgba(230,159,0,0.16)" if flagged and flagged[number] else None
        boxes.append(box | {"x0": word.start, "x1": word.end, "fillcolor": fill})
        place = {"x": (word.start + word.end) / 2, "y": 0.37 if number % 2 else 0.43}
        labels.append(label | place | {"text": word.label})
    loudest = max(np.nanmax(loudness, initial=-np.inf) for _, _, loudness in lines.values())
    scale = [loudest - _LOUDNESS_RANGE_DB, loudest + 3]
    layout = {
        "xaxis": axis("seconds", anchor="y2", showgrid=False, range=span),
        "yaxis": axis(pitch_title, domain=[0.48, 1]),
        "yaxis2": axis("loudness (dB)", domain=[0, 0.32], range=scale),
    }
    return figure(
        traces, 420, shapes=boxes, annotations=labels, showlegend=len(lines) > 1, **layout
    )


def spectra(levels: pd.DataFrame, by: str) -> Figure:
    """Return a line of `level_db` against `hertz` for each value of the column `by`."""
    traces = [
        {"mode": "lines", "name": name, "x": line["hertz"], "y": line["level_db"]}
        for name, line in levels.groupby(by, sort=False)
    ]
    across, up = axis("frequency (Hz)"), axis("level (dB/Hz)")
    return figure(traces, xaxis=across, yaxis=up, showlegend=True)


def in_pairs(charts: list[Markup]) -> list[Markup]:
    return [side_by_side(*charts[first : first + 2]) for first in range(0, len(charts), 2)]


def problem_section(rows: pd.DataFrame) -> Section:
    named = rows[["file", "problem"]].dropna().drop_duplicates()
    return Section("Recordings to check", [table(named)] if len(named) else [])
