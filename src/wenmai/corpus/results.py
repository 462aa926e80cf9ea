"""Tables about documents. Their rows start with `document` and `id`, so that they join."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from wenmai.corpus.corpus import Corpus

# Names of columns to add to a result: metadata, stored columns, `date` or `text`.
ColumnNames = str | Iterable[str]


def listed_names(names: ColumnNames) -> list[str]:
    return [names] if isinstance(names, str) else list(dict.fromkeys(names))


def joinable(rows: Any, numbers: np.ndarray, ids: Sequence[str]) -> pd.DataFrame:
    """Return a table, or a mapping of columns, with `document` and `id` put first."""
    keys = {"document": np.array(numbers, np.int64), "id": np.array(ids, object)}
    if not isinstance(rows, pd.DataFrame):
        return pd.DataFrame(
            keys | {name: c for name, c in rows.items() if name not in keys}, copy=False
        )
    table = rows.reset_index(drop=True)
    for place, (name, cells) in enumerate(keys.items()):
        if name in table:
            del table[name]
        table.insert(place, name, cells)
    return table


def add_columns(rows: pd.DataFrame, names: ColumnNames, cells: Callable[[str], list]) -> None:
    """Add `cells(name)` for each name. A name that is taken gets `document_` before it."""
    for name in listed_names(names):
        added = pd.Series(cells(name), rows.index, object)
        if name not in rows:
            rows[name] = added
        elif rows[name].fillna("").tolist() != added.fillna("").tolist():
            rows[f"document_{name}"] = added


def corpus_cells(corpus: Corpus, numbers: np.ndarray, name: str) -> list[Any]:
    if name.lower() == "text":
        texts = {number: corpus.text(number) for number in set(numbers.tolist())}
        return [texts[number] for number in numbers.tolist()]
    return corpus.column(name).cells(numbers)


def document_rows(
    corpus: Corpus, numbers: np.ndarray, rows: Any, with_columns: ColumnNames = ()
) -> pd.DataFrame:
    """Return a result whose row `i` is about the document `numbers[i]`, in the usual form."""
    numbers = np.asarray(numbers, np.int64)
    table = joinable(rows, numbers, corpus.ids(numbers))
    add_columns(table, with_columns, lambda name: corpus_cells(corpus, numbers, name))
    return table
