"""The work on each file: from its excerpts to parsed and linked references.

`cite_batch` is a plain function over plain data, so any executor can run it.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from wenmai.references.antecedents import Citation, link_back
from wenmai.references.excerpts import Excerpt, Level
from wenmai.references.marked import merged
from wenmai.references.parser import ReferenceParser
from wenmai.references.passage import Range
from wenmai.references.records import Record
from wenmai.references.unwrap import unwrapped
from wenmai.references.values import balanced

_LIST_SHARE = 0.6
_LONGEST_SUBHEADING = 30
_SAMPLE = 10_000
_SURE_IN_PROSE = 0.7
_OPENERS, _CLOSERS = "“\"«„‘'《〈「", "”\"»“’'》〉」"


class FileExcerpts(NamedTuple):
    """A file's excerpts. `as_list` is the whole text, where it may be a list and not prose."""

    excerpts: list[Excerpt]
    as_list: Excerpt | None = None


def whole_work(text: str, start: int, end: int) -> Range:
    """Widen a work by the quotation marks, brackets or abbreviation's full stop at its edges."""
    start, end = balanced(text, start, end)
    if start and text[start - 1] in _OPENERS and any(mark in text[start:end] for mark in _CLOSERS):
        start -= 1
    abbreviated = text[max(start, end - 4) : end].lower().endswith(("ibid", "cit", "ebd", "a.o"))
    return start, end + (abbreviated and text[end : end + 1] == ".")


def _is_list(parser: ReferenceParser, excerpt: Excerpt) -> bool:
    """Return whether references make up most of the text, as far as a sample shows."""
    sample = excerpt.passage.cut(0, _SAMPLE)
    parts = [sample.cut(*span) for span in parser.split([sample])[0]]
    cited = sum(work.end - work.start for note in parser.find(parts) for work in note.works)
    return cited >= _LIST_SHARE * len(" ".join(sample.text.split()))


def work_spans(parser: ReferenceParser, excerpts: Sequence[Excerpt]) -> Iterator[list[Range]]:
    """Yield where the references stand in each excerpt."""
    open_ = [excerpt for excerpt in excerpts if not excerpt.single]
    lists = iter(parser.split([e.passage for e in open_ if e.level == Level.BIBLIOGRAPHY]))
    notes = iter(parser.find([e.passage for e in open_ if e.level != Level.BIBLIOGRAPHY]))
    for excerpt in excerpts:
        text = excerpt.passage.text
        if excerpt.single:
            yield [(len(text) - len(text.lstrip()), len(text.rstrip()))] * bool(text.strip())
        elif excerpt.level == Level.BIBLIOGRAPHY:
            yield next(lists)
        else:
            least = _SURE_IN_PROSE * (excerpt.level == Level.PROSE)
            works = [work for work in next(notes).works if work.confidence >= least]
            yield [whole_work(text, work.start, work.end) for work in works]


def is_plausible(excerpt: Excerpt, record: Record) -> bool:
    """Return False for the names and years in prose, and the subheadings in lists."""
    keys = record.csl.keys() - {"type", "note"}
    if excerpt.single or excerpt.level == Level.NOTE:
        return True
    if excerpt.level == Level.PROSE:
        return len(keys) >= 2 and ("issued" in keys or keys >= {"author", "title", "publisher"})
    is_long = sum(field.end - field.start for field in record.fields) > _LONGEST_SUBHEADING
    return len(keys) >= 2 or bool(keys & {"DOI", "URL"}) or is_long


def _with_marked(parser: ReferenceParser, citations: list[Citation]) -> None:
    pairs = [(one, one.excerpt.marked) for one in citations if one.excerpt.marked]
    passages = [one.excerpt.passage for one, _ in pairs]
    names = parser.records(passages, [marked.lists for _, marked in pairs]) if pairs else []
    for (citation, marked), people in zip(pairs, names, strict=True):
        citation.record = merged(marked, people, citation.record)


def cite_batch(files: Sequence[FileExcerpts], parser: ReferenceParser) -> list[Citation]:
    chosen = [
        [file.as_list] if file.as_list and _is_list(parser, file.as_list) else file.excerpts
        for file in files
    ]
    spans = work_spans(parser, [excerpt for excerpts in chosen for excerpt in excerpts])
    found = [
        (index, excerpt, span, unwrapped(excerpt.passage.cut(*span)))
        for index, excerpts in enumerate(chosen)
        for excerpt in excerpts
        for span in next(spans)
    ]
    by_file: list[list[Citation]] = [[] for _ in files]
    records = parser.parse([passage for *_, passage in found])
    for (index, excerpt, span, passage), record in zip(found, records, strict=True):
        if is_plausible(excerpt, record):
            by_file[index].append(Citation(excerpt, span, passage.text, record))
    citations = [citation for own in by_file for citation in own]
    _with_marked(parser, citations)
    for own in by_file:
        link_back(own)
    return citations
