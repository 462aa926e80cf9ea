"""Plotly charts in one style, from plain dictionaries, since Plotly's classes are slow to load."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from html import escape
from typing import Any

import numpy as np
import pandas as pd
from markupsafe import Markup

from wenmai.report.page import captioned

# Okabe and Ito's colours, which colour-blind readers can tell apart, and four more.
COLOURS = (
    *("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9"),
    *("#5d3a9b", "#7f7f7f", "#8c510a", "#1b3a4b"),
)
_AXIS = {"gridcolor": "#ececec", "linecolor": "#888", "zeroline": False, "automargin": True}
_AXIS |= {"ticklabelstandoff": 4, "title": {"standoff": 8, "font": {"size": 13}}}
_STYLE = {
    "colorway": COLOURS,
    "font": {"family": "system-ui, sans-serif", "size": 13, "color": "#222"},
    "margin": {"l": 10, "r": 12, "t": 20, "b": 10},
    "legend": {"orientation": "h", "x": 0, "y": 1.0, "yanchor": "bottom"},
    "hovermode": "closest",
    "xaxis": _AXIS,
    "yaxis": _AXIS,
}
# Plotly reads markup in what it displays. These keys hold its own templates, not users' text.
_TEMPLATE_KEYS = ("hovertemplate", "texttemplate")
_ARRAYS = pd.Series, pd.Index, np.ndarray, np.generic
_SEQUENCES = list, tuple, range, pd.Series, pd.Index, np.ndarray
_PLAIN_TYPES = {int, bool, type(None)}


def _plain(value: Any) -> Any:
    """Return JSON values, with every string made safe to display unless it is Markup."""
    if type(value) in _PLAIN_TYPES:
        return value
    if isinstance(value, str):
        is_safe = not ("<" in value or "&" in value or ">" in value) or isinstance(value, Markup)
        return str(value) if is_safe else escape(value, quote=False)
    if isinstance(value, float):
        return float(f"{value:.6g}") if -np.inf < value < np.inf else None
    if isinstance(value, dict):
        return {k: v if k in _TEMPLATE_KEYS else _plain(v) for k, v in value.items()}
    if isinstance(value, _ARRAYS) and value.dtype.kind != "M":
        return _plain(value.tolist())
    if isinstance(value, _SEQUENCES):
        return [each if type(each) is int else _plain(each) for each in value]
    return None if pd.isna(value) else str(value)


@dataclass
class Figure:
    """A chart as plotly.js takes it, for a report or for the workbench to draw.

    `points` has, for each trace, a row for each of its points, which tells what a click opens.
    """

    data: list[dict[str, Any]]
    layout: dict[str, Any]
    points: list[pd.DataFrame | None]

    def html(self, caption: str = "") -> Markup:
        """Return the chart as a block of a report. Its camera button saves it as SVG."""
        plotted = json.dumps({"data": self.data, "layout": self.layout}, ensure_ascii=False)
        drawing = Markup('<div class="chart" style="height:{}px" data-figure="{}"></div>')
        return captioned(drawing.format(self.layout["height"], plotted), caption)


def figure(traces: Sequence[Mapping[str, Any]], height: int = 340, **layout: Any) -> Figure:
    """Return a figure of `traces` and `layout` as in plotly.js. A trace may add its `points`."""
    data = [{name: v for name, v in trace.items() if name != "points"} for trace in traces]
    layout = {"template": {"layout": _STYLE}, "height": height} | _plain(layout)
    return Figure(_plain(data), layout, [trace.get("points") for trace in traces])


def chart(
    traces: Sequence[Mapping[str, Any]], caption: str = "", height: int = 340, **layout: Any
) -> Markup:
    """Return a figure that only a report shows, as its block."""
    return figure(traces, height, **layout).html(caption)


def axis(title: str, **settings: Any) -> dict[str, Any]:
    return {"title": {"text": title.replace("_", " ")}, **settings}


def rules(places: Any) -> list[dict[str, Any]]:
    """Return a dotted line across the chart at each of these places along it."""
    rule = {"type": "line", "yref": "paper", "y0": 0, "y1": 1, "layer": "below"}
    rule["line"] = {"color": "#444", "width": 1, "dash": "dot"}
    return [rule | {"x0": place, "x1": place} for place in places]
