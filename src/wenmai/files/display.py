"""A table as aligned text for a terminal."""

import re
import shutil
from typing import Any

import pandas as pd
from rich.cells import cell_len, set_cell_size

SHOWN_ROWS = 50
_NARROWEST = 12
_GAP = "  "
# Control characters in a document could otherwise drive the terminal.
_UNPRINTABLE = re.compile(r"[\s\x00-\x1f\x7f-\x9f]+")


def _text(value: Any) -> str:
    if isinstance(value, list | tuple):
        return " ".join(map(_text, value))
    if isinstance(value, dict):
        return ", ".join(f"{_text(name)} {_text(part)}" for name, part in value.items())
    if pd.isna(value) is True:
        return ""
    if isinstance(value, float):
        return f"{value:.4g}" if abs(value) < 100 else f"{value:.1f}"
    return _UNPRINTABLE.sub(" ", str(value))


def _fit(text: str, width: int, right: bool) -> str:
    if cell_len(text) > width:
        if right:
            return "…" + set_cell_size(text[::-1], width - 1)[::-1]
        return set_cell_size(text, width - 1) + "…"
    padding = " " * (width - cell_len(text))
    return padding + text if right else text + padding


def render(rows: pd.DataFrame, shorten: bool) -> str:
    """Return the aligned text, with `shorten` only the first rows, cut to the terminal's width."""
    shown = rows.head(SHOWN_ROWS) if shorten else rows
    columns = [[_text(name), *map(_text, column.tolist())] for name, column in shown.items()]
    widths = [max(map(cell_len, column)) for column in columns]
    if shorten and widths:
        room = shutil.get_terminal_size((160, 0)).columns - len(_GAP) * (len(widths) - 1)
        limit = min(max(widths), room)
        while limit > _NARROWEST and sum(min(width, limit) for width in widths) > room:
            limit -= 1
        widths = [min(width, max(limit, _NARROWEST)) for width in widths]
    # A concordance's left context lines up against the match.
    right = [name == "left" or column.dtype.kind in "iuf" for name, column in rows.items()]
    lines = [
        _GAP.join(map(_fit, cells, widths, right)).rstrip() for cells in zip(*columns, strict=True)
    ]
    return "\n".join(lines) + "\n"
