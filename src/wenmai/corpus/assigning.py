"""Keeping the columns of a user's table in a corpus, and removing what is stored."""

import re
from collections.abc import Iterable
from itertools import zip_longest
from pathlib import Path

import numpy as np
import pandas as pd

from wenmai import progress
from wenmai.corpus.annotations import ASSIGNED
from wenmai.corpus.corpus import Corpus
from wenmai.corpus.joining import documents_in, unguarded
from wenmai.corpus.results import ColumnNames, listed_names
from wenmai.corpus.storing import RESERVED, store
from wenmai.errors import WenmaiError
from wenmai.files.tables import read_table
from wenmai.files.tables.frames import frame_table

_WHOLE_FLOAT = re.compile(r"-?\d+\.0")


def _stored_corpus(corpus: Corpus | str | Path) -> Corpus:
    return corpus if isinstance(corpus, Corpus) else Corpus(corpus)


def _values(cells: Iterable[str]) -> list[str]:
    """Return a column's values. pandas saves whole numbers as 3.0 if any cell is blank."""
    values = list(map(unguarded, cells))
    are_whole = all(map(_WHOLE_FLOAT.fullmatch, filter(None, values)))
    return [value.removesuffix(".0") for value in values] if are_whole else values


def assign(
    corpus: Corpus | str | Path, table: pd.DataFrame | str | Path, columns: ColumnNames = ()
) -> Corpus:
    """Keep a table's columns in a corpus, to filter, group and export by, and return the corpus.

    Args:
        corpus: A corpus or its path.
        table: A DataFrame or a file, whose rows name documents by `document`, `id` or both. Other
            documents, and those with a blank cell, keep the values that they have.
        columns: Those to keep. By default, all but those that a job has stored.

    Example:
        >>> checked = corpus.documents().head(3)[["document", "id"]].assign(checked="yes")
        >>> len(wenmai.assign(corpus, checked).select("checked=yes"))
        3
    """
    corpus = _stored_corpus(corpus)
    if isinstance(table, str | Path):
        given = read_table(table, ["document", "id"])
    else:
        given = frame_table(pd.DataFrame(table))
    stored = corpus.snapshot.stored_columns.items()
    results = {name.lower() for name, column in stored if column.made_by != ASSIGNED}
    names = [given.require(name) for name in listed_names(columns)] or [
        name for name in given.columns if name.lower() not in RESERVED
    ]
    cells = {name: _values(given[name]) for name in names}
    rows = [row for row in range(len(given)) if any(values[row] for values in cells.values())]
    numbers = np.array(documents_in(corpus, given, rows), np.int64)
    kept, counts = {}, []
    for name, values in cells.items():
        by_number: dict[int, str] = {}
        for row, number in zip(rows, numbers.tolist(), strict=True):
            if values[row] and by_number.setdefault(number, values[row]) != values[row]:
                raise WenmaiError(
                    f"{given.place(row)}: its document already has another {name} in this table. "
                    "Give each document one row, or choose other columns with `columns=`."
                )
        is_known = name.lower() in map(str.lower, corpus.columns)
        present = corpus.column(name).cells(np.array([*by_number], np.int64)) if is_known else []
        changed = sum(a != b for a, b in zip_longest(present, by_number.values()))
        if changed and name.lower() in results and not columns:
            progress.note(
                f'The stored result {name} is left as it is. `columns="{name}"` changes it.'
            )
        elif changed:
            kept[name] = [by_number.get(number) for number in numbers.tolist()]
            counts.append(f"{name} ({changed:,})")
    if not rows:
        raise WenmaiError(f"{given.name} has no values to keep beside document and id.")
    store(corpus, ASSIGNED, kept, numbers)
    progress.note(f"New or changed values: {', '.join(counts) or 'none'}.")
    return corpus


def drop(corpus: Corpus | str | Path, names: str | Iterable[str]) -> Corpus:
    """Remove the stored columns and analyses with these `names` from a `corpus`, and return it.

    Example:
        >>> rows = wenmai.topics(corpus, store="theme")
        >>> "theme" in wenmai.drop(corpus, "theme").columns
        False
    """
    corpus = _stored_corpus(corpus)
    known = {name.lower(): name for name in (*corpus.snapshot.stored_columns, *corpus.analyses)}
    if unknown := [name for name in listed_names(names) if name.lower() not in known]:
        kept = ", ".join(known.values()) or "nothing"
        raise WenmaiError(f"{corpus.name} does not store {unknown[0]!r}. It stores: {kept}.")
    dropped = [known[name.lower()] for name in listed_names(names)]
    analyses = [corpus.analyses[name] for name in dropped if name in corpus.analyses]
    dropped += [column for each in analyses for column in each.settings.get("columns", ())]
    stored = corpus.snapshot.stored_columns
    for name in stored.keys() & dropped:  # A prediction takes its probability with it.
        beside = stored.get(f"{name}_probability")
        dropped += [f"{name}_probability"] * bool(beside and beside.made_by != ASSIGNED)
    store(corpus, ASSIGNED, drop=dropped)
    return corpus
