"""A DataFrame as a table of strings, so that it is read as its saved file would be."""

from typing import TYPE_CHECKING, Any

from wenmai.files.tables.table import Table, distinct_names
from wenmai.text.given import is_missing

if TYPE_CHECKING:
    from pandas import DataFrame


def cell_text(value: Any) -> str:
    """Return a value as a file spells it. pandas makes floats of whole numbers beside a blank."""
    if isinstance(value, str):
        return value
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, list | tuple):
        return "\n".join(map(cell_text, value))
    return "" if is_missing(value) else str(value)


def frame_table(frame: "DataFrame") -> Table:
    """Return the frame's columns, after those levels of its index that have a name."""
    levels = [name for name in frame.index.names if name is not None and name not in frame.columns]
    frame = frame.reset_index(levels) if levels else frame
    columns = []
    for _, column in frame.items():
        is_time = column.dtype.kind == "M"  # pandas leaves out a time that is always midnight.
        cells = column.astype(str).where(column.notna()) if is_time else column
        columns.append(list(map(cell_text, cells.tolist())))
    named = dict(zip(distinct_names(map(str, frame.columns)), columns, strict=True))
    return Table("table", dict(named), range(1, len(frame) + 1), "DataFrame")
