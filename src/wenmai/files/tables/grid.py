"""Rows of cells to a table: finding the header below titles, and dropping empty rows."""

from collections.abc import Collection, Sequence
from itertools import compress
from statistics import median_high
from typing import NamedTuple

from wenmai.files.refusals import require_cells
from wenmai.files.tables.table import Table, column_key, distinct_names

_MOST_TITLE_ROWS = 30


class Grid(NamedTuple):
    """A grid has the rows as they stand in the file, with their line numbers."""

    rows: list[list[str]]
    numbers: Sequence[int]
    separator: str = ""


def extent(row: Sequence[str]) -> int:
    """Return how many cells there are up to the last one that holds something."""
    end = len(row)
    while end and not row[end - 1].strip():
        end -= 1
    return end


def holds_name(row: Sequence[str], keys: Collection[str]) -> bool:
    return any(len(cell) < 80 and column_key(cell) in keys for cell in row)


def find_header(rows: list[list[str]], keys: Collection[str]) -> int | None:
    """Return the position of the first row that holds a known name, or is as wide as the data."""
    widths = map(extent, rows[: _MOST_TITLE_ROWS + 200])
    filled = [(position, width) for position, width in enumerate(widths) if width]
    if not filled:
        return None
    by_shape = None
    for rank, (position, width) in enumerate(filled[:_MOST_TITLE_ROWS]):
        usual = median_high([width for _, width in filled[rank + 1 :]] or [width])
        row = rows[position]
        if holds_name(row, keys) and (width > 1 or usual == 1):
            return position
        # Past a row of the right shape, only a title of one cell or two can have misled us.
        if by_shape is not None and (filled[0][1] > 2 or rank > 3):
            break
        if by_shape is None and width >= usual and not row[0].startswith("# "):
            by_shape = position
    return filled[0][0] if by_shape is None else by_shape


def table_of(grid: Grid, name: str, keys: Collection[str], header: bool = True) -> Table:
    """Return the grid's table. `keys` are the `column_key`s of names that the header may hold."""
    rows, numbers = grid.rows, grid.numbers
    start = find_header(rows, keys)
    if start is None:
        return Table(name, {}, [])
    names = rows[start] if header else [""] * max(map(len, rows))
    body = start + 1 if header else 0
    rows, numbers = rows[body:], numbers[body:]
    if not grid.separator:
        names = names + [""] * (max(map(len, rows), default=0) - len(names))
    width = len(names)
    require_cells(name, width * len(rows))
    # In a file of one column, `""` is an empty cell, not an empty row. A header comes again
    # where exports were joined.
    empty_cell = [""] if width == 1 and grid.separator else None
    kept = [
        (bool(row and (row[0].strip() or extent(row))) or row == empty_cell)
        and (row != names or width == 1)
        for row in rows
    ]
    if not all(kept):
        rows, numbers = list(compress(rows, kept)), list(compress(numbers, kept))
    long_rows = []
    for position in [position for position, row in enumerate(rows) if len(row) != width]:
        row = rows[position]
        if extent(row) > width:
            row[width - 1 :] = [grid.separator.join(row[width - 1 :])]
            if width > 1:
                long_rows.append(position)
        rows[position] = (row + [""] * width)[:width]
    cells = [[row[column] for row in rows] for column in range(width)]
    columns: dict[str, Sequence[str]] = {
        column: values
        for column, written, values in zip(distinct_names(names), names, cells, strict=True)
        if written.strip() or any(map(str.strip, values))
    }
    return Table(name, columns, numbers, long_rows=long_rows)
