"""From a source's documents to the excerpts that may hold references, file by file."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, fields
from functools import partial
from itertools import groupby
from operator import attrgetter

import numpy as np
import pandas as pd

from wenmai.corpus.source import Part, Source
from wenmai.errors import WenmaiError
from wenmai.files.document import Document
from wenmai.files.formats import rows, xml
from wenmai.files.log import FileRecord, ReadLog
from wenmai.files.markup import parse_xml
from wenmai.files.options import ReadOptions
from wenmai.files.read import read_documents
from wenmai.files.tables.read import WORKBOOK_SUFFIXES
from wenmai.files.walk import InputFile, suffix_of
from wenmai.references.citations import FileExcerpts
from wenmai.references.excerpts import Excerpt, ExcerptCutter, Level, counted, markup_excerpts
from wenmai.references.passage import Passage

_MARKS_CITATIONS = re.compile(rb"<(?:\w+:)?(?:TEI|teiCorpus|listBibl|bibl|ref-list|article-meta)\b")
_DOCUMENT_FIELDS = attrgetter(*(each.name for each in fields(Document)))
_RECORD_FILES = {".bib": "BibTeX", ".ris": "RIS", ".enw": "EndNote", ".nbib": "PubMed"}


def _laid_out(cutter: ExcerptCutter, levels: Collection[Level]) -> FileExcerpts:
    """Cut out the `levels`, or else the lists and notes, or whatever the text turns out to be."""
    is_all_notes = set(levels) == {Level.NOTE} if levels else cutter.is_all_notes()
    lists, notes = cutter.lists(), cutter.notes(or_all=is_all_notes)
    body = cutter.body(notes)
    as_list = None
    if body and not lists and (Level.BIBLIOGRAPHY in levels or not (levels or notes)):
        as_list = cutter.excerpt(Level.BIBLIOGRAPHY, body)
    if as_list and set(levels) == {Level.BIBLIOGRAPHY}:
        return FileExcerpts([as_list])
    excerpts = lists + notes
    if Level.PROSE in levels or (as_list and not levels):
        places = [place for stretch in body for place in cutter.paragraphs(*stretch)]
        excerpts += [cutter.excerpt(Level.PROSE, [place]) for place in places]
    return FileExcerpts(sorted(excerpts, key=lambda excerpt: excerpt.place(0)), as_list)


def _one_each(excerpts: list[Excerpt], level: Level, first: int = 1) -> FileExcerpts:
    """Take each line or row as one reference, note or paragraph."""
    for excerpt in excerpts:
        excerpt.single = level == Level.BIBLIOGRAPHY
    return FileExcerpts(counted(excerpts, first=first) if level == Level.NOTE else excerpts)


@dataclass(slots=True)
class MarkedDocument(Document):
    """A TEI or JATS file, with the citations that its markup shows."""

    excerpts: list[Excerpt] = field(default_factory=list)


def _read_xml(
    file: InputFile, options: ReadOptions, log: ReadLog, in_full: bool
) -> Iterator[Document]:
    if not _MARKS_CITATIONS.search(file.data):
        yield from xml.read(file, options, log)
        return
    document = MarkedDocument(file.name, "", file.name, file.origin)
    document.excerpts = markup_excerpts(parse_xml(file.data, file.name, options.encoding))
    if in_full:
        full = next(xml.read(file, options, log))
        document.text, document.title, document.date = full.text, full.title, full.date
    else:
        log.files.append(FileRecord(file.name, "XML"))
    yield document


@dataclass(slots=True)
class TableRow(Document):
    """A row of a file, with its place in its own sheet, from 1."""

    line: int = 0


def _read_rows(file: InputFile, options: ReadOptions, log: ReadLog) -> Iterator[Document]:
    # Each sheet enters the log just before its first row.
    for _, sheet in groupby(rows.read(file, options, log), lambda _: len(log.files)):
        for line, row in enumerate(sheet, 1):
            yield TableRow(*_DOCUMENT_FIELDS(row), line)  # type: ignore[call-arg]


def _is_blank(row: Document) -> bool:
    """Return whether a row has no text and at most one other cell. It counts as no note."""
    own = (name.rstrip("0123456789") not in ("sheet", "folder") for name in row.metadata)
    return not row.text.strip() and sum(own) + (not row.id_is_place) + bool(row.label) < 2


class CitingSource(Source):
    """A source whose TEI and JATS files keep their citations, and only `in_full` their text."""

    def __init__(self, source: Source, in_full: bool) -> None:
        super().__init__(source.parts, source.reading)
        self._readers: dict = {"xml": partial(_read_xml, in_full=in_full), "rows": _read_rows}

    def read(
        self, part: Part, reading: ReadOptions, log: ReadLog | None = None
    ) -> Iterator[Document]:
        if not isinstance(part, list):
            return super().read(part, reading, log)
        for path in part:
            if kind := _RECORD_FILES.get(suffix_of(path.name)):
                raise WenmaiError(
                    f"{path.name} holds {kind} records, which need no parsing. "
                    "To convert them, use a reference manager."
                )
        return read_documents(part, reading, log, self._readers)

    def _row_numbers(self, documents: list[Document], by_sheet: bool = False) -> list[int]:
        """Return each document's place in its file or sheet, from 1. Hidden ones count too."""
        if (corpus := self.stored) is None:
            keys: list = [np.array([document.origin for document in documents], object)]
        else:
            names = ["source", "sheet"] if by_sheet and "sheet" in corpus.columns else ["source"]
            keys = [corpus.column(name).codes for name in names]
        numbers = pd.Series(keys[0]).groupby(keys, sort=False).cumcount().to_numpy() + 1
        return (numbers if corpus is None else numbers[corpus.numbers]).tolist()

    def excerpts(
        self, documents: list[Document], levels: Collection[Level], lines: bool
    ) -> Iterator[FileExcerpts]:
        """Yield the excerpts of each file among `documents`, which are all of this source's."""
        numbers, level = self._row_numbers(documents), max(levels, default=Level.BIBLIOGRAPHY)
        in_sheet = self._row_numbers(documents, by_sheet=True)

        def row_excerpt(place: int, counts: list[int]) -> Excerpt:
            row = documents[place]
            line = row.id.rpartition(":")[2] if row.id_is_place else ""
            number = int(line) if line.isdigit() else getattr(row, "line", counts[place])
            return Excerpt(Passage(row.text), level, number, document=place)

        def run_of(place: int) -> tuple[str, int]:
            # Rows are cut apart at a hidden one, or "Ibid." would lead to the wrong work.
            return documents[place].origin, place - numbers[place] * documents[place].is_row

        for _, run in groupby(range(len(documents)), run_of):
            first = documents[(places := list(run))[0]]
            if first.is_row:
                counts = in_sheet if suffix_of(first.source) in WORKBOOK_SUFFIXES else numbers
                filled = [row_excerpt(p, counts) for p in places if not _is_blank(documents[p])]
                yield _one_each(filled, level, numbers[places[0]])
                continue
            if isinstance(first, MarkedDocument):
                skipped = None if Level.PROSE in levels else Level.PROSE
                file = FileExcerpts([e for e in first.excerpts if e.single or e.level != skipped])
            elif lines:
                file = _one_each(ExcerptCutter(first).lines(level), level)
            else:
                file = _laid_out(ExcerptCutter(first), levels)
            for excerpt in filter(None, [*file.excerpts, file.as_list]):
                excerpt.document = places[0]
            yield file
