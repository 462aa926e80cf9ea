"""The forms in which answers travel: JSON, or a file to save."""

import json
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from wenmai.report.charts import Figure


@dataclass
class TablePage:
    """Some rows of a longer table."""

    rows: pd.DataFrame
    total: int
    offset: int
    size: int


@dataclass
class Download:
    data: bytes
    suffix: str


def _table(rows: pd.DataFrame) -> dict[str, Any]:
    """Return a table in which a missing or infinite cell is null, since JSON has neither."""
    # Taking the columns one by one would cost more than the rest of a small answer.
    cells, names = rows.to_numpy(object, copy=True), list(map(str, rows.columns.tolist()))
    cells[pd.isna(cells)] = None
    floats = cells[:, are_floats := [dtype.kind == "f" for dtype in rows.dtypes.tolist()]]
    cells[:, are_floats] = np.where(np.isinf(floats.astype(float)), None, floats)
    return {"columns": names, "rows": [dict(zip(names, c, strict=True)) for c in cells.tolist()]}


def _plain(value: Any) -> Any:
    if isinstance(value, Figure):
        return vars(value)
    if isinstance(value, TablePage):
        return vars(value) | _table(value.rows)
    if isinstance(value, pd.DataFrame):
        return _table(value)
    return value.tolist() if isinstance(value, np.ndarray | np.generic) else str(value)


def to_json(answer: dict[str, Any]) -> str:
    """Return JSON in which a table has its `columns`, and its `rows` as objects."""
    return json.dumps(answer, default=_plain, separators=(",", ":"))
