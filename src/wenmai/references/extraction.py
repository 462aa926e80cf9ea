"""From any source to a table with a row for each reference."""

from collections import Counter
from collections.abc import Iterable, Iterator
from concurrent.futures import Executor
from functools import partial
from itertools import compress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from wenmai import progress
from wenmai.corpus.predicting import predict_documents
from wenmai.corpus.results import ColumnNames
from wenmai.corpus.source import SourceLike, open_source
from wenmai.errors import WenmaiError
from wenmai.files.document import Document
from wenmai.files.options import NO_COLUMN
from wenmai.references.antecedents import WORK, Citation
from wenmai.references.citations import FileExcerpts, cite_batch
from wenmai.references.excerpts import Level
from wenmai.references.parser import MAX_PASSAGE, ReferenceParser
from wenmai.references.reading import CitingSource
from wenmai.references.records import VALUE_COLUMNS, column_values, leading_names, year_of
from wenmai.references.values import comparable

if TYPE_CHECKING:
    from wenmai.references.crossref import Crossref

_COLUMNS = (
    *("document", "source", "line", "start", "end", "level", "note", *VALUE_COLUMNS),
    *("confidence", "link", "refers_to", "text", "csl", "fields"),
)
_BATCH_CHARACTERS = 500_000


def _batches(files: Iterable[FileExcerpts], documents: list[Document]) -> Iterator[list]:
    batch, size = [], 0
    for file in files:
        progress.advance()
        batch.append(file)
        for excerpt in file.excerpts:
            size += len(excerpt.passage.text)
            if len(excerpt.passage.text) > MAX_PASSAGE:
                raise WenmaiError(
                    f"{documents[excerpt.document].source}: a list or a note is past the limit of "
                    f"{MAX_PASSAGE:,} characters. Split the file, or give a reference a line and "
                    "add `lines=True`."
                )
        if size >= _BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    yield from [batch] * bool(batch)


def _repeats_list(citation: Citation) -> bool:
    work = citation.refers_to if citation.link == WORK else None
    return bool(work and work.excerpt.level == Level.BIBLIOGRAPHY != citation.excerpt.level)


def _give_ids(citations: Iterable[Citation]) -> None:
    """Give keys such as `okafor2019` and `okafor2019-2`, in ASCII so that BibTeX takes them."""
    used: Counter[str] = Counter()
    for citation in sorted(citations, key=lambda one: one.link == WORK):
        csl = citation.record.csl
        name = comparable(next(iter(leading_names(csl)), ""))
        name = name[:24] if name.isascii() and name[:1].isalpha() else "ref"
        stem = f"{name}{year_of(csl) or ''}"
        used[stem] += 1
        csl["id"] = stem if used[stem] == 1 else f"{stem}-{used[stem]}"


def _row(citation: Citation, documents: list[Document]) -> tuple[Any, ...]:
    excerpt, (csl, fields), text = citation.excerpt, citation.record, citation.text
    start, end = citation.span
    spans = [
        {"field": label, "text": text[a:b], "start": a, "end": b, "confidence": confidence}
        for a, b, label, confidence in fields
    ]
    place = excerpt.line_at(start), excerpt.place(start), excerpt.place(end - 1) + 1
    # A bare "Ibid." has no field to doubt, once it has been resolved.
    fieldless = float(citation.refers_to is not None)
    return (
        *(excerpt.document, documents[excerpt.document].source, *place),
        *(excerpt.level.value, excerpt.mark or None, *column_values(csl)),
        min((field.confidence for field in fields), default=fieldless),
        *(citation.link or None, citation.refers_to and citation.refers_to.record.csl["id"]),
        *(text, csl, spans),
    )


def _chosen(found: list[Citation], levels: list[Level]) -> list[Citation]:
    """Keep the citations at the `levels`, or else all but those that only point into a list."""
    if not levels:
        return [one for one in found if not _repeats_list(one)]
    # A work that is pointed to keeps its row, so that every `refers_to` leads somewhere.
    targets = {id(one.refers_to) for one in found if one.excerpt.level in levels}
    return [one for one in found if one.excerpt.level in levels or id(one) in targets]


def extract(
    source: SourceLike,
    *,
    bibliography: bool = False,
    notes: bool = False,
    prose: bool = False,
    lines: bool = False,
    text: str | None = None,
    encoding: str | None = None,
    model: ReferenceParser | str | Path | None = None,
    crossref: "Crossref | None" = None,
    executor: Executor | None = None,
    with_columns: ColumnNames = (),
) -> pd.DataFrame:
    """Return a row for each reference in `source`. Its `id` is a citation key.

    Args:
        bibliography, notes, prose: Where to look. By default, in a file's lists and notes.
        lines: Take each line as one reference or note, as rows and strings always are.
        text, encoding: The column of a table that holds the references, and the files' encoding.
        model: A parser or its file, to run on `executor` if that is given.
        crossref: A client with which to look up the works that lack a DOI.
        with_columns: Columns of the documents to add.

    Example:
        >>> rows = wenmai.references.extract(["Marchetti, G. (2004). Salt roads. London: Verso."])
        >>> rows["id"][0], rows["publisher"][0]
        ('marchetti2004', 'Verso')
    """
    levels = list(compress(Level, (bibliography, notes, prose)))
    work = partial(cite_batch, parser=ReferenceParser.resolve(model))
    opened = open_source(source)
    lines = lines or opened.reading.lines
    given = {"text": text, "encoding": encoding, "lines": lines and opened.stored is None}
    # A table's column of titles is the works' own, and must not stand in for an empty cell.
    options = {name: value for name, value in given.items() if value} | {"title": NO_COLUMN}
    citing = CitingSource(open_source(opened, None, **options), bool(with_columns))

    def find(documents: list[Document]) -> pd.DataFrame:
        progress.stage("Finding references")
        batches = _batches(citing.excerpts(documents, levels, lines), documents)
        cited = (executor.map if executor else map)(work, batches)
        found = _chosen([citation for batch in cited for citation in batch], levels)
        _give_ids(found)
        if crossref:
            crossref.add_dois([one.record.csl for one in found if one.link != WORK])
            for one in found:
                if one.link == WORK and one.refers_to and "DOI" in one.refers_to.record.csl:
                    one.record.csl["DOI"] = one.refers_to.record.csl["DOI"]
        return pd.DataFrame((_row(one, documents) for one in found), columns=_COLUMNS)

    rows = predict_documents(citing, find, "Reading", with_columns, batch_size=None)
    if rows.empty:
        advice = " Say where they are: `lines=True`, `notes=True` or `prose=True`."
        progress.note("No references were found." + advice * (not levels and not lines))
    rows = rows.rename(columns={"id": "document_id"})
    rows["year"] = rows["year"].astype("Int64")
    rows.insert(1, "id", [csl["id"] for csl in rows["csl"]])
    return rows
