"""The parts of a file that may hold references: its lists, notes and paragraphs."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from itertools import chain, islice, pairwise

from wenmai.files.document import Document
from wenmai.files.markup import Element
from wenmai.references.flat import flatten, name_of, outermost
from wenmai.references.layout import numbered_starts
from wenmai.references.marked import STRUCTURED, Marked, read_marked
from wenmai.references.passage import Passage, Range
from wenmai.references.unwrap import LINE
from wenmai.text.spans import Kind

CITATIONS = (*STRUCTURED, "mixed-citation", "citation", "bibl")
_NOTES_HEADING = re.compile(
    r"^[#\s]{0,8}(?:(?:foot|end)?notes|anmerkungen|fußnoten|[註注][釋释解]|附[註注]|[腳脚尾][註注])[\s:：]{0,4}$",
    re.I | re.M,
)
_NOTE_MARK = re.compile(r"\s*[\[(（〔]?(?:[註注]\s?)?(\d{1,3})(?:[\])）〕.、:：]|\s)")
_LONGEST_LAST_NOTE, _LONGEST_TAIL = 2500, 400
_LAST_LINES = re.compile(
    r"(?:[ \t]*(?:\r\n?|\n)[^\S\r\n]*\S[^\r\n]*){1,4}+(?!(?:\r\n?|\n)[ \t]*\S)"
)
_BLANK_LINE = re.compile(r"\n[^\S\n]*\n")
# JATS's kinds of note that name people and funders, and look like references for that.
_ABOUT_THE_AUTHORS = frozenset(
    "con conflict coi-statement corresp current-aff deceased edited-by equal financial-disclosure "
    "on-leave participating-researchers present-address supported-by".split()
)
_POINTS_BACK = re.compile(
    r"\b(?:ibid|ebd|op\. ?cit|supra,? note)|同上|同[前]?[註注]|前揭|\ba\. ?a\. ?O\b", re.I
)
_ASIDES = (Kind.RUNNING_HEADER, Kind.FOOTNOTE, Kind.BOILERPLATE)


class Level(StrEnum):
    BIBLIOGRAPHY = "bibliography"
    NOTE = "note"
    PROSE = "prose"


@dataclass
class Excerpt:
    """A list, note or paragraph of the `document` at that place in the input.

    `single` says that it is one reference, with nothing to find or split.
    `pieces` pairs each place where the passage resumes with that place in the document.
    `line` is given, or else found among the document's `line_starts`.
    `note` counts the file's notes, and `mark` is the note's own number.
    """

    passage: Passage
    level: Level
    line: int
    pieces: list[Range] = field(default_factory=lambda: [(0, 0)])
    single: bool = False
    note: int = 0
    mark: str = ""
    marked: Marked | None = None
    line_starts: Sequence[int] = ()
    document: int = 0

    def place(self, offset: int) -> int:
        here, there = self.pieces[bisect_right(self.pieces, offset, key=lambda piece: piece[0]) - 1]
        return there + offset - here

    def line_at(self, offset: int) -> int:
        return self.line or bisect_right(self.line_starts, self.place(offset))


class ExcerptCutter:
    """A document, from which excerpts are cut by its spans."""

    def __init__(self, document: Document) -> None:
        self.text, self.spans = document.text, document.spans
        self._italics = sorted(self._of(Kind.ITALIC))
        self._references = [self._with_tail(*span) for span in sorted(self._of(Kind.REFERENCES))]
        self._line_starts = [0, *(found.end() for found in re.finditer(r"\r\n?|\n", self.text))]

    def _of(self, *kinds: Kind) -> list[Range]:
        return [(span.start, span.end) for span in self.spans if span.kind in kinds]

    def _with_tail(self, start: int, end: int) -> Range:
        """Extend a list by its last entry's rest. The readers stop at the last year or link."""
        tail = _LAST_LINES.match(self.text, end)
        if not tail or len(tail[0]) > _LONGEST_TAIL:
            return start, end
        others = self._of(*_ASIDES, Kind.HEADING, Kind.REFERENCES)
        return start, end if any(a < tail.end() and b > end for a, b in others) else tail.end()

    def excerpt(self, level: Level, parts: Sequence[Range]) -> Excerpt:
        italics, pieces, length = [], [], 0
        for start, end in parts:
            first = max(0, bisect_left(self._italics, (start, 0)) - 1)
            shift = length - start
            for a, b in self._italics[first : bisect_left(self._italics, (end, 0))]:
                italics += [(max(a, start) + shift, min(b, end) + shift)] * (b > start)
            pieces.append((length, start))
            length += end - start + 1
        passage = Passage("\n".join(self.text[start:end] for start, end in parts), italics)
        return Excerpt(passage, level, 0, pieces, line_starts=self._line_starts)

    def lists(self) -> list[Excerpt]:
        """Return the reference lists. One goes on over the headers and notes that break it."""
        groups: list[list[Range]] = []
        asides = sorted(self._of(*_ASIDES))
        for start, end in self._references:
            at = groups[-1][-1][1] if groups else start
            between = asides[bisect_left(asides, (at, 0)) : bisect_left(asides, (start, 0))]
            if not groups or any(self._rest(between, at, start)):
                groups.append([])
            groups[-1].append((start, end))
        return [self.excerpt(Level.BIBLIOGRAPHY, parts) for parts in groups]

    def _rest(self, taken: Iterable[Range], start: int, end: int) -> Iterator[Range]:
        """Yield the stretches with text between `start` and `end` that nothing has taken."""
        for first, last in [*sorted(taken), (end, end)]:
            if self.text[start : min(first, end)].strip():
                yield start, min(first, end)
            start = max(start, last)

    def paragraphs(self, start: int, end: int) -> list[Range]:
        """Return the stretches between blank lines, or else each line."""
        cuts = [found.end() for found in _BLANK_LINE.finditer(self.text[start:end].rstrip())]
        if not cuts:
            return [found.span() for found in LINE.finditer(self.text, start, end)]
        return list(pairwise([start, *(start + cut for cut in cuts), end]))

    def is_all_notes(self) -> bool:
        """Return whether the text is numbered items that point back, as only notes do."""
        if self._references or not _POINTS_BACK.search(self.text):
            return False
        starts = numbered_starts(self.text, shortest=5)
        return bool(starts) and len(self.text) - starts[-1] < _LONGEST_LAST_NOTE

    def notes(self, or_all: bool) -> list[Excerpt]:
        """Return the marked notes, or those under a heading, or with `or_all` the whole text."""
        spans = [span for span in self.spans if span.kind == Kind.FOOTNOTE]
        places, marks = [(span.start, span.end) for span in spans], [span.value for span in spans]
        heading = None if spans else _NOTES_HEADING.search(self.text)
        if heading or (or_all and not spans):
            start = heading.end() if heading else 0
            stops = self._of(Kind.REFERENCES, *[Kind.HEADING] * bool(heading))
            end = min((stop for stop, _ in stops if stop > start), default=len(self.text))
            numbered = [start + at for at in numbered_starts(self.text[start:end], shortest=5)]
            places = list(pairwise([*numbered, end])) or self.paragraphs(start, end)
        return counted([self.excerpt(Level.NOTE, [place]) for place in places], marks)

    def body(self, notes: Sequence[Excerpt]) -> list[Range]:
        taken = self._of(*_ASIDES, Kind.HEADING) + self._references
        taken += [(note.place(0), note.place(len(note.passage.text))) for note in notes]
        return list(self._rest(taken, 0, len(self.text)))

    def lines(self, level: Level) -> list[Excerpt]:
        return [self.excerpt(level, [line.span()]) for line in LINE.finditer(self.text)]


def counted(notes: list[Excerpt], marks: Sequence[str] = (), first: int = 1) -> list[Excerpt]:
    """Number the notes. A mark is the given one, or the number that opens it, or its place."""
    for number, note in enumerate(notes, first):
        given = marks[number - first] if marks else ""
        opening = _NOTE_MARK.match(note.passage.text)
        note.note, note.mark = number, given or (opening[1] if opening else str(number))
    return notes


def is_note(element: Element) -> bool:
    return name_of(element) in ("note", "fn")


def places_in_markup(root: Element) -> Iterator[tuple[Element, Level, Element | None]]:
    """Yield each citation element, and each note or paragraph that has none, with its note."""

    def visit(element: Element, level: Level, note: Element | None) -> Iterator:
        name = name_of(element)
        if name in CITATIONS:
            yield element, level, note
            return
        if name == "citation-alternatives":
            for first in islice(chain(outermost(element, CITATIONS), element), 1):
                yield from visit(first, level, note)
            return
        if name == "fn" and element.get("fn-type", "").lower() in _ABOUT_THE_AUTHORS:
            return
        if is_note(element) and note is None:
            level, note = Level.NOTE, element
        elif name == "p" and note is None:
            level = Level.PROSE
        opens = element is note or (name == "p" and note is None)
        if opens and set(CITATIONS).isdisjoint(map(name_of, flatten(element, is_note).spans)):
            yield element, level, note
            if element is note:
                return
        for child in element:
            if name_of(child) not in ("", "teiHeader", "front" * (name_of(root) == "article")):
                yield from visit(child, level, note)

    return visit(root, Level.BIBLIOGRAPHY, None)


def markup_excerpts(root: Element) -> list[Excerpt]:
    """Return a TEI or JATS file's excerpts. Offsets count within each element's text."""
    excerpts, notes = [], dict[Element, int]()
    for element, level, note in places_in_markup(root):
        if single := name_of(element) in CITATIONS:
            passage, marked = read_marked(element)
        else:
            flat = flatten(element, lambda inner: is_note(inner) or name_of(inner) == "label")
            passage, marked = Passage(flat.text, flat.italics), None
        excerpt = Excerpt(passage, level, element.sourceline or 0, single=single, marked=marked)
        if note is not None:
            excerpt.note = notes.setdefault(note, len(notes) + 1)
            excerpt.mark = note.get("n") or note.findtext("{*}label") or str(excerpt.note)
        excerpts.append(excerpt)
    return excerpts
