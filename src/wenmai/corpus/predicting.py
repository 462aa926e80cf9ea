"""Applying a model to any source: read, batch, predict, and give rows that join."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from wenmai import progress
from wenmai.corpus.columns import document_cell
from wenmai.corpus.results import ColumnNames, add_columns, corpus_cells, joinable, listed_names
from wenmai.corpus.source import Source
from wenmai.errors import WenmaiError
from wenmai.files.document import Document


def predict_documents(
    source: Source,
    predict: Callable[[list[Document]], pd.DataFrame],
    stage: str,
    with_columns: ColumnNames = (),
    store: str | None = None,
    stored: Sequence[str] = (),
    batch_size: int | None = 20_000,
) -> pd.DataFrame:
    """Return `predict`'s rows for every document of the source, after `document` and `id`.

    `predict` gives a row for each document of a batch, or else any rows with their document's place
    in the batch as `document`. With `store`, the first of the fields `stored` becomes a column of
    that name, and each other one a column such as `NAME_probability`. With no `batch_size`, all
    documents are one batch.
    """
    names, corpus = listed_names(with_columns), source.stored
    columns = {f: f"{store}_{f}" if n else store for n, f in enumerate(stored)} if store else {}
    made_by = f"predicted {stored[0]}" if stored else ""
    if store:
        from wenmai.corpus import storing

        for column in columns.values():
            storing.require_storable(corpus, column, made_by)
    if corpus is not None:
        for name in names:
            corpus_cells(corpus, corpus.numbers[:0], name)  # Refuses a wrong name now.
    progress.stage(stage, None if corpus is None else len(corpus))
    parts, cells, unseen = [], {name: list[Any]() for name in names}, set(names)
    for numbers, batch in source.batches(batch_size, "date" in map(str.lower, names)):
        rows = predict(batch)
        places = (
            rows["document"].to_numpy(np.int64) if "document" in rows else np.arange(len(batch))
        )
        parts.append(joinable(rows, numbers[places], [batch[p].id for p in places.tolist()]))
        for name in names:
            values = [document_cell(document, name) for document in batch]
            cells[name] += [values[place] for place in places.tolist()]
            unseen -= {name} if any(values) else set()
        progress.advance(len(batch))
    if unseen and corpus is None:
        raise WenmaiError(f"The input has no column {min(unseen)!r}, or nothing in it.")
    parts = [part for part in parts if len(part)] or parts[:1]
    table = pd.concat(parts, ignore_index=True) if parts[1:] else parts[0]
    if store and corpus is not None:
        fields = {column: table[field].tolist() for field, column in columns.items()}
        storing.store(corpus, made_by, fields, table["document"].to_numpy())
    add_columns(table, names, cells.__getitem__)
    return table
