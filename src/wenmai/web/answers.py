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


def _cells(column: pd.Series) -> list[Any]:
    values = column.to_numpy(object, copy=True)
    values[pd.isna(values)] = None
    if column.dtype.kind == "f":
        values[np.isinf(column.to_numpy(float, na_value=0))] = None
    return values.tolist()


def _plain(value: Any) -> Any:
    if isinstance(value, Figure):
        return vars(value)
    if isinstance(value, TablePage):
        return vars(value) | _plain(value.rows)
    if isinstance(value, pd.DataFrame):
        names, columns = list(map(str, value.columns)), [_cells(c) for _, c in value.items()]
        rows = [dict(zip(names, cells, strict=True)) for cells in zip(*columns, strict=True)]
        return {"columns": names, "rows": rows}
    return value.tolist() if isinstance(value, np.ndarray | np.generic) else str(value)


def to_json(answer: dict[str, Any]) -> str:
    """Return JSON in which a table has its `columns`, and its `rows` as objects."""
    return json.dumps(answer, default=_plain, separators=(",", ":"))
