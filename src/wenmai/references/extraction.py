"""From files to a table with a row for each reference."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from concurrent.futures import Executor
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from wenmai import progress
from wenmai.errors import WenmaiError
from wenmai.files.document import Document
from wenmai.files.formats.choose import SUFFIXES, reader_for
from wenmai.files.formats.parallel import read_sources
from wenmai.files.log import FileRecord, ReadLog
from wenmai.files.markup import parse_xml
from wenmai.files.options import NO_COLUMN, ReadOptions
from wenmai.files.refusals import UnreadableError
from wenmai.files.walk import InputFile, Inputs, walk
from wenmai.references.antecedents import WORK
from wenmai.references.citations import Citation, File, cite_batch
from wenmai.references.excerpts import Excerpt, Layout, Level, counted, markup_excerpts
from wenmai.references.parser import MAX_PASSAGE, ReferenceParser
from wenmai.references.passage import Passage
from wenmai.references.records import Item, family_names, year_of
from wenmai.references.values import comparable

if TYPE_CHECKING:
    from wenmai.references.crossref import Crossref

PLAIN = {
    "title": "title",
    "container": "container-title",
    "volume": "volume",
    "issue": "issue",
    "pages": "page",
    "publisher": "publisher",
    "place": "publisher-place",
    "doi": "DOI",
    "url": "URL",
}
COLUMNS = (
    *("source", "line", "start", "end", "level", "note", "id", "type", "authors", "year"),
    *(*PLAIN, "confidence", "link", "refers_to", "text", "csl", "fields"),
)
_MARKS_CITATIONS = re.compile(rb"<(?:\w+:)?(?:TEI|teiCorpus|listBibl|bibl|ref-list|article-meta)\b")
_RECORD_FILES = {".bib": "BibTeX", ".ris": "RIS", ".enw": "EndNote", ".nbib": "PubMed"}
_BATCH_CHARACTERS = 500_000


def _row_excerpts(rows: Iterable[Document], level: Level) -> Iterator[Excerpt]:
    for number, row in enumerate(rows, 1):
        place = row.id.rpartition(":")[2]
        yield Excerpt(
            Passage(row.text), level, int(place) if row.id_is_place and place.isdigit() else number
        )


def _document_file(documents: list[Document], levels: Collection[Level], lines: bool) -> File:
    """Without `levels`: the lists and the notes, or else whatever the text turns out to be."""
    first = documents[0]
    if first.is_row or lines:
        level = max(levels, default=Level.BIBLIOGRAPHY)
        excerpts = (
            list(_row_excerpts(documents, level)) if first.is_row else Layout(first).lines(level)
        )
        for excerpt in excerpts:
            excerpt.single = level == Level.BIBLIOGRAPHY
        return File(first.source, counted(excerpts) if level == Level.NOTE else excerpts)
    layout = Layout(first)
    is_all_notes = set(levels) == {Level.NOTE} if levels else layout.is_all_notes()
    lists, notes = layout.lists(), layout.notes(or_all=is_all_notes)
    body = layout.body(notes)
    as_list = None
    if body and not lists and (Level.BIBLIOGRAPHY in levels or not (levels or notes)):
        as_list = layout.excerpt(Level.BIBLIOGRAPHY, body)
    if as_list and set(levels) == {Level.BIBLIOGRAPHY}:
        return File(first.source, [as_list])
    excerpts = lists + notes
    if Level.PROSE in levels or (as_list and not levels):
        places = [place for stretch in body for place in layout.paragraphs(*stretch)]
        excerpts += [layout.excerpt(Level.PROSE, [place]) for place in places]
    return File(first.source, sorted(excerpts, key=lambda excerpt: excerpt.place(0)), as_list)


def _markup_file(source: InputFile, levels: Collection[Level], options: ReadOptions) -> File:
    excerpts = markup_excerpts(parse_xml(source.data, source.name, options.encoding))
    if Level.PROSE not in levels:
        excerpts = [e for e in excerpts if e.single or e.level != Level.PROSE]
    return File(source.name, excerpts)


def _files(inputs: Inputs, levels: Collection[Level], options: ReadOptions) -> Iterator[File]:
    def is_markup(source: InputFile) -> bool:
        if kind := _RECORD_FILES.get(source.suffix):
            raise WenmaiError(
                f"{source.name} holds {kind} records, which need no parsing. "
                "To convert them, use a reference manager."
            )
        try:
            return reader_for(source, options) == "xml" and bool(
                _MARKS_CITATIONS.search(source.data)
            )
        except UnreadableError:
            return False  # The reader will say why.

    log = ReadLog()
    for markup, sources in groupby(walk(inputs, log, SUFFIXES), is_markup):
        if not markup:
            for _, documents in groupby(read_sources(sources, options, log), lambda d: d.origin):
                yield _document_file(list(documents), levels, options.lines)
            continue
        for source in sources:
            try:
                yield _markup_file(source, levels, options)
                log.files.append(FileRecord(source.name, "XML"))
            except UnreadableError as error:
                if source.named:
                    raise
                log.skip_file(source.name, error.cause)
    if not log.files_read:
        raise WenmaiError(" ".join(["No documents were found.", *log.warnings()]))
    for warning in log.warnings():
        progress.note(warning)


def _batches(files: Iterable[File]) -> Iterator[list[File]]:
    batch, size = [], 0
    for file in files:
        progress.advance()
        batch.append(file)
        sizes = [len(excerpt.passage.text) for excerpt in file.excerpts]
        if max(sizes, default=0) > MAX_PASSAGE:
            raise WenmaiError(
                f"{file.source}: a list or a note is past the limit of {MAX_PASSAGE:,} characters. "
                "Split the file, or give a reference a line and add --lines."
            )
        size += sum(sizes)
        if size >= _BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    yield from [batch] * bool(batch)


def _repeats_list(citation: Citation) -> bool:
    work = citation.refers_to if citation.link == WORK else None
    return bool(work and work.excerpt.level == Level.BIBLIOGRAPHY != citation.excerpt.level)


def _give_ids(citations: Iterable[Citation]) -> None:
    """Keys such as `okafor2019` and `okafor2019-2`, in ASCII so that BibTeX takes them."""
    used: Counter[str] = Counter()
    for citation in sorted(citations, key=lambda one: one.link == WORK):
        csl = citation.record.csl
        name = comparable(next(iter(family_names(csl) or family_names(csl, "editor")), ""))
        stem = (
            f"{name[:24] if name.isascii() and name[:1].isalpha() else 'ref'}{year_of(csl) or ''}"
        )
        used[stem] += 1
        csl["id"] = stem if used[stem] == 1 else f"{stem}-{used[stem]}"


def authors_of(csl: Item) -> str:
    people = csl.get("author", ())
    return "; ".join(
        ", ".join(filter(None, map(p.get, ("literal", "family", "given")))) for p in people
    )


def _row(citation: Citation) -> tuple[Any, ...]:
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
        *(citation.source, *place, excerpt.level.value, excerpt.mark or None),
        *(csl["id"], csl["type"], authors_of(csl) or None),
        *(year_of(csl), *map(csl.get, PLAIN.values())),
        min((field.confidence for field in fields), default=fieldless),
        *(citation.link or None, citation.refers_to and citation.refers_to.record.csl["id"]),
        *(text, csl, spans),
    )


def extract(
    inputs: Inputs,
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
) -> pd.DataFrame:
    """A row for each reference in the inputs.

    `bibliography`, `notes` and `prose` choose where to look; by default, in the lists and notes
    that a file has. `lines` takes each line as one reference or note, and `text` names a table's
    column. With `crossref`, works that lack a DOI are looked up there.
    """
    levels = [
        level for level, asked in zip(Level, (bibliography, notes, prose), strict=True) if asked
    ]
    parser = model if isinstance(model, ReferenceParser) else ReferenceParser.load(model)
    options = ReadOptions(
        text, NO_COLUMN, NO_COLUMN, title=NO_COLUMN, lines=lines, encoding=encoding
    )
    progress.stage("Finding references")
    work = partial(cite_batch, parser=parser)
    batches = (executor.map if executor else map)(work, _batches(_files(inputs, levels, options)))
    found = [citation for batch in batches for citation in batch]
    # A work that is pointed to keeps its row, so that every `refers_to` leads somewhere.
    targets = {id(one.refers_to) for one in found if one.excerpt.level in levels}
    if levels:
        found = [one for one in found if one.excerpt.level in levels or id(one) in targets]
    else:
        found = [one for one in found if not _repeats_list(one)]
    _give_ids(found)
    if crossref:
        crossref.add_dois([one.record.csl for one in found if one.link != WORK])
        for one in found:
            if one.link == WORK and one.refers_to and "DOI" in one.refers_to.record.csl:
                one.record.csl["DOI"] = one.refers_to.record.csl["DOI"]
    if not found:
        advice = " Say where they are: --lines, --notes or --prose."
        progress.note("No references were found." + advice * (not levels and not lines))
    return pd.DataFrame(map(_row, found), columns=list(COLUMNS)).astype({"year": "Int64"})
