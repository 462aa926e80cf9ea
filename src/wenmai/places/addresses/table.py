"""Addresses, one for each line, row or document of a source, as a table."""

import os
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate, groupby
from typing import Any

import pandas as pd

from wenmai import progress
from wenmai.corpus.corpus import Corpus
from wenmai.corpus.predicting import predict_documents
from wenmai.corpus.results import ColumnNames
from wenmai.corpus.source import Part, Source, SourceLike, open_source
from wenmai.files.document import Document
from wenmai.files.options import ReadOptions
from wenmai.files.tables import Table, is_table, read_table
from wenmai.files.tables.table import cell_named
from wenmai.places.addresses.address import ADDRESS_COLUMNS, Address
from wenmai.places.addresses.finder import shipped_finder
from wenmai.text.characters import fold
from wenmai.text.given import listed_texts

_HEADERS = (*ADDRESS_COLUMNS, "addr", "text", "input")


def _opened(given: Any, reading: ReadOptions | None) -> Source:
    """Return the source. An address such as 中正路1號2/F must not be taken for a missing file."""
    if isinstance(given, str) and shipped_finder().find(given):
        given = [given]
    if not (isinstance(given, str | os.PathLike | Source | Corpus) or hasattr(given, "columns")):
        given = list(given)
        first = next(iter(given), None)
        is_file = isinstance(first, str) and os.path.isfile(first)  # noqa: PTH113 (Path's raises)
        if not (is_file or isinstance(first, os.PathLike | Corpus)):
            table = Table("texts", {"text": listed_texts(given)}, range(1, len(given) + 1))
            return Source([table] if given else [], reading or ReadOptions())
    return open_source(given, reading)


def _with_text(table: Table, reading: ReadOptions) -> Table:
    """Return the table with its addresses as the column `text`, unless `reading` names one."""
    if reading.text:
        return table
    if len(table.columns) == 1 and not table.find(*_HEADERS):
        ((header, cells),) = table.columns.items()
        cells = [header, *cells] if shipped_finder().find(header) else cells
        return replace(table, columns={"text": cells}, numbers=range(1, len(cells) + 1))
    cells = table.columns[table.require(*_HEADERS, option="text")]
    return replace(table, columns=table.columns | {"text": cells})


def _parts(part: Part, reading: ReadOptions) -> Iterator[Part]:
    if not isinstance(part, list):
        yield _with_text(part, reading) if isinstance(part, Table) else part
        return
    for are_tables, paths in groupby(part, lambda path: is_table(path) and not reading.text):
        if not are_tables:
            yield list(paths)
            continue
        for path in paths:
            table = read_table(path, _HEADERS, encoding=reading.encoding, sheet=reading.sheet)
            yield _with_text(replace(table, name=path.name), reading)


def parse_addresses(
    source: SourceLike,
    county: str | None = None,
    *,
    with_columns: ColumnNames = (),
    reading: ReadOptions | None = None,
) -> pd.DataFrame:
    """Return the parts and the normal form of an address for each text, line, row or document.

    Args:
        source: Strings, files, a DataFrame or a corpus, whose column of addresses is used if it
            has one. `reading` says how to read files. Without an address, every part is empty.
        county: The county to assume where an address names none.
        with_columns: Columns of the source to add.

    Example:
        >>> wenmai.places.parse_addresses(["台北縣板橋市文化路1段105號"])["normalized"][0]
        '新北市板橋區文化路一段105號'
    """
    finder, opened = shipped_finder(), _opened(source, reading)
    assumed, columns = finder.county(county), () if opened.reading.text else ADDRESS_COLUMNS
    if opened.stored is None:
        parts = [new for part in opened.parts for new in _parts(part, opened.reading)]
        opened = Source(parts, replace(opened.reading, lines=not opened.reading.text))

    def parse(documents: list[Document]) -> pd.DataFrame:
        texts = [cell_named(one.metadata, columns) or one.text for one in documents]
        rows, folded = [], fold("".join(texts))  # Folding costs more by the call than by the text.
        for text, end in zip(texts, accumulate(map(len, texts)), strict=True):
            found = finder.find(text, assumed, folded[end - len(text) : end])
            address = found[0].address if found else Address()
            rows.append((text, address.normalized, *address))
        return pd.DataFrame(rows, columns=["text", "normalized", *Address._fields])

    table = predict_documents(opened, parse, "Parsing addresses", with_columns)
    unparsed = table["text"][table["normalized"] == ""]
    if missed := [row for row, text in unparsed.items() if text.strip()]:
        progress.note(
            f"{len(missed):,} of {len(table):,} lines hold no address with a house number. "
            f"The first is line {missed[0] + 1}."
        )
    return table
