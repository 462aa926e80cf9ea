"""Joining a user's table to the documents that its rows are about, and keeping its columns."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from wenmai.corpus.annotations import ASSIGNED
from wenmai.corpus.corpus import Corpus
from wenmai.corpus.results import ColumnNames, listed_names
from wenmai.corpus.storing import store
from wenmai.errors import WenmaiError
from wenmai.files.tables import Table, read_table
from wenmai.files.tables.frames import frame_table

_COMPARED_LETTERS = 30
_COMPARED_CHARACTERS, _LEAST_LIKENESS = 200, 80
_FILE_NAME = re.compile(r"\.(csv|tsv|xlsx?|jsonl?|txt|pdf|docx)$", re.IGNORECASE)
_GUARDED = ("'=", "'+", "'-", "'@")


def _unguarded(cell: str) -> str:
    """Return a cell without the apostrophe that keeps a spreadsheet from running it."""
    return cell.strip().removeprefix("'") if cell.startswith(_GUARDED) else cell.strip()


def _letters(text: str) -> str:
    """Return what survives a spreadsheet, which adds apostrophes and changes line ends."""
    return "".join(filter(str.isalnum, text[: 4 * _COMPARED_LETTERS]))[:_COMPARED_LETTERS]


def _resembles(cell: str, text: str) -> bool:
    """Return whether a cell is the text or a part of it, but for a few corrections."""
    from rapidfuzz.fuzz import partial_ratio

    return partial_ratio(cell[:_COMPARED_CHARACTERS], text) >= _LEAST_LIKENESS


def documents_in(corpus: Corpus, table: Table, rows: Sequence[int]) -> list[int]:
    """Return the number of the document that each of these rows is about.

    Removals renumber documents, so the id comes first. The row's source and text must agree with
    its document, and tell apart those that share an id. Then its number does, or the view.
    """
    table.require("id", "document")
    blank = [""] * len(table)
    numbers, ids, texts, sources = (
        table[name] if table.find(name) else blank for name in ("document", "id", "text", "source")
    )
    everything = np.arange(len(corpus.chosen))
    files = corpus.snapshot.cells("source", everything)
    # Another kind of source, such as a newspaper's name, proves nothing.
    has_files = not set(sources).isdisjoint(files) or any(map(_FILE_NAME.search, sources))
    by_id: dict[str, list[int]] = defaultdict(list)
    for number, name in enumerate(corpus.ids(everything)):
        by_id[name].append(number)
    found = []
    for row in rows:
        name, written = _unguarded(ids[row]), numbers[row].strip().removesuffix(".0")
        given = [int(written)] if written.isdecimal() and int(written) < len(everything) else []
        spellings = ids[row].strip(), name, name.removesuffix(".0")
        fitting = next((by_id[n] for n in spellings if n in by_id), []) if name else given
        if has_files and sources[row]:
            fitting = [n for n in fitting if files[n] == sources[row]]
        if letters := _letters(texts[row]):
            # A spreadsheet may have spoilt a long or a zero-padded id, but not the text.
            same = [n for n in fitting or given if _letters(corpus.text(n)) == letters]
            fitting = same or [n for n in fitting if _resembles(texts[row], corpus.text(n))]
        if len(fitting) > 1:
            fitting = [
                n for n in fitting if (n in given if written else corpus.chosen[n])
            ] or fitting
        if len(fitting) != 1:
            which = "several documents" if fitting else "no document"
            raise WenmaiError(
                f"{table.place(row)}: {corpus.name} has {which} that it could be about "
                f"({name or written!r}). Its id, source and text must be those of the corpus."
            )
        found.append(fitting[0])
    return found


def _stored_corpus(corpus: Corpus | str | Path) -> Corpus:
    return corpus if isinstance(corpus, Corpus) else Corpus(corpus)


def assign(
    corpus: Corpus | str | Path, table: pd.DataFrame | str | Path, columns: ColumnNames = ()
) -> Corpus:
    """Keep a table's columns in a corpus, to filter, group and export by, and return the corpus.

    Args:
        corpus: A corpus or its path.
        table: A DataFrame or a file, whose rows name documents by `document`, `id` or both. Other
            documents, and those with a blank cell, keep the values that they have.
        columns: Those to keep. By default, all that did not come with the documents.

    Example:
        >>> checked = corpus.documents().head(3)[["document", "id"]].assign(checked="yes")
        >>> len(wenmai.assign(corpus, checked).select("checked=yes"))
        3
    """
    corpus = _stored_corpus(corpus)
    is_file = isinstance(table, str | Path)
    given = read_table(table, ["document", "id"]) if is_file else frame_table(table)
    names = [given.require(name) for name in listed_names(columns)] or [
        name
        for name in given.columns
        if name.lower() not in ("document", "id", "text", "date", "title", "source")
    ]
    cells = {name: list(map(_unguarded, given[name])) for name in names}
    rows = [row for row in range(len(given)) if any(values[row] for values in cells.values())]
    numbers = np.array(documents_in(corpus, given, rows), np.int64)
    kept = {}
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
        if by_number and present != [*by_number.values()]:
            kept[name] = [by_number.get(number) for number in numbers.tolist()]
    if not rows:
        raise WenmaiError(f"{given.name} has no values to keep beside document and id.")
    store(corpus, ASSIGNED, kept, numbers)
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
        stored = ", ".join(known.values()) or "nothing"
        raise WenmaiError(f"{corpus.name} does not store {unknown[0]!r}. It stores: {stored}.")
    dropped = [known[name.lower()] for name in listed_names(names)]
    analyses = [corpus.analyses[name] for name in dropped if name in corpus.analyses]
    dropped += [column for each in analyses for column in each.settings.get("columns", ())]
    store(corpus, ASSIGNED, drop=dropped)
    return corpus
