"""A PDF's printed lines."""

import re
import threading
from contextlib import closing
from dataclasses import dataclass

import pypdfium2

from wenmai.files.formats.pdf.glyphs import BREAK_HYPHEN, WIDE, Glyphs
from wenmai.files.refusals import ENCRYPTED, UnreadableError
from wenmai.text.spans import Kind

# PDFium may be used by one thread at a time, even for different files.
_PDFIUM = threading.Lock()
# Turned lines get heights far below the page, so that they are never taken for its margins.
_TURNED = -100_000.0
_RAW_LINE = re.compile(f"[^\\s{BREAK_HYPHEN}][^\\n{BREAK_HYPHEN}]*{BREAK_HYPHEN}?")
_WORD = re.compile(f"[{WIDE}]{{1,8}}|[^\\W\\d_{WIDE}]+")
_NUMBER_AFTER_WORD = re.compile(r"(?<=[a-z]{3})\d")
_LEADING_MARK = re.compile(r"\d{1,3}(?!\d)|[*∗†‡①-⑳]")


@dataclass(slots=True)
class Line:
    """`pieces` are its text, each italic or not. `y` is the baseline's height above the foot.

    `mark` is a raised number at its start. `kind` and `value` say what the line is for.
    """

    text: str
    pieces: list[tuple[str, bool]]
    page: int
    left: float
    right: float
    y: float
    size: float
    bold: bool
    fonts: frozenset[bytes]
    mark: str = ""
    kind: Kind | None = None
    value: str = ""


@dataclass(slots=True)
class PdfPage:
    lines: list[Line]
    bottom: float
    top: float
    label: str


def lines_of(pages: list[PdfPage]) -> list[Line]:
    return [line for page in pages for line in page.lines]


def read_pages(data: bytes, name: str) -> tuple[list[PdfPage], str]:
    """Return the pages, and the title in the file's properties."""
    with _PDFIUM:
        try:
            with pypdfium2.PdfDocument(data) as pdf:
                return [_page(pdf, number) for number in range(len(pdf))], _title(pdf)
        except pypdfium2.PdfiumError as error:
            if re.search("(?i)password|security", str(error)):
                raise UnreadableError(name, ENCRYPTED) from error
            raise UnreadableError(name, "it is damaged, or not a PDF") from error


def _title(pdf: pypdfium2.PdfDocument) -> str:
    try:
        return pdf.get_metadata_value("Title")
    except UnicodeError:
        return ""


def _page(pdf: pypdfium2.PdfDocument, number: int) -> PdfPage:
    with closing(pdf[number]) as page:
        glyphs = Glyphs(page.get_textpage())
        lines: list[Line] = []
        for found in _RAW_LINE.finditer(glyphs.raw):
            for start, end in _stretches(glyphs, found):
                line = _line(glyphs, start, end, number)
                if line.text and not (lines and _extend(lines[-1], line)):
                    lines.append(line)
        _, bottom, _, top = page.get_bbox()
        return PdfPage(lines, bottom, top, pdf.get_page_label(number))


def _stretches(glyphs: Glyphs, found: re.Match[str]) -> list[tuple[int, int]]:
    """Split what PDFium joins: a column's last line, and one further left at a like height."""
    start, end = found.start(), found.start() + len(found[0].rstrip())
    x = glyphs.origin(start)[0]
    if glyphs.origin(end - 1)[0] < x - 50:
        for index in range(start + 1, end):
            if glyphs.raw[index] != " " and glyphs.origin(index)[0] < x - 50:
                return [(start, start + len(glyphs.raw[start:index].rstrip())), (index, end)]
    return [(start, end)]


def _line(glyphs: Glyphs, start: int, end: int, page: int) -> Line:
    raw, spelt = glyphs.raw, glyphs.spelt
    if glyphs.is_one_run(start, end):
        words = [start]
    else:
        words = [found.start() for found in _WORD.finditer(raw, start, end)] or [start]
    fonts = [glyphs.font(index) for index in words]
    # Any one word may be a subscript or a large initial.
    quartiles = {words[len(words) * n // 4] for n in (1, 2, 3)}
    size, sample = sorted((glyphs.size(index), index) for index in quartiles)[len(quartiles) // 2]
    last = end - 1
    while last > start and not spelt[last].strip():
        last -= 1
    left, right, y = _place(glyphs, start, last, sample, size)

    def is_raised(index: int) -> bool:
        return y > _TURNED / 2 and glyphs.origin(index)[1] > y + 0.15 * size

    for number in _NUMBER_AFTER_WORD.finditer(raw, start, end):
        if is_raised(number.start()):
            spelt[number.start()] = " " + number[0]
    mark = _LEADING_MARK.match(raw, start, end)
    if mark and mark.end() < end and is_raised(start):
        spelt[mark.end() - 1] += " " * (raw[mark.end()] != " ")
    elif mark and mark[0].isascii():
        mark = None
    pieces = []
    first, italic = start, fonts[0].italic
    slants = [(index, font.italic) for index, font in zip(words, fonts, strict=True)]
    if fonts[-1].italic:  # Upright numbers often follow a journal's name.
        slants.append((end - 1, glyphs.font(end - 1).italic))
    for index, slanted in slants:
        if slanted != italic:
            cut = _style_edge(glyphs, first, index, italic)
            pieces.append(("".join(spelt[first:cut]), italic))
            first, italic = cut, slanted
    pieces.append(("".join(spelt[first:end]).rstrip(), italic))
    text = "".join(piece for piece, _ in pieces).strip()
    bold, names = all(font.bold for font in fonts), frozenset(font.name for font in fonts)
    return Line(text, pieces, page, left, right, y, size, bold, names, mark[0] if mark else "")


def _place(
    glyphs: Glyphs, first: int, last: int, sample: int, size: float
) -> tuple[float, float, float]:
    """Return a line's left, right and height. One that runs down or up is turned to run across."""
    begin, end = glyphs.box(first), glyphs.box(last)
    x, y = glyphs.origin(sample)
    fall = begin[3] - end[3]
    if abs(fall) < max(0.8 * size, 1.5 * abs(end[0] - begin[0])):
        return begin[0], end[2], y
    if fall > 0:
        return -begin[3], -end[1], _TURNED + (begin[0] + begin[2]) / 2
    return begin[1], end[3], _TURNED - x


def _style_edge(glyphs: Glyphs, first: int, index: int, italic: bool) -> int:
    """Return where, before the word at `index`, the earlier style ends."""
    while index > first + 1 and (
        glyphs.raw[index - 1] == " " or glyphs.font(index - 1).italic != italic
    ):
        index -= 1
    return index


def _extend(line: Line, more: Line) -> bool:
    """Join `more` to the line if it goes on from it. PDFium stops at raised or lowered type."""
    size = max(line.size, more.size)
    gap = (more.left - line.right) / size
    if abs(line.y - more.y) > 0.6 * size or not -0.5 < gap < 1.5:
        return False
    is_mark = bool(_LEADING_MARK.fullmatch(line.text)) and line.y > more.y + 0.15 * size
    if is_mark:
        line.mark = line.text
    if len(more.text) > len(line.text) or is_mark:
        line.y, line.size, line.bold = more.y, more.size, more.bold
    is_note_number = more.text[0].isdigit() and line.text[-1].islower()
    space = " " if gap > 0.12 or is_mark or is_note_number else ""
    line.pieces += [(space, False), *more.pieces]
    line.text += space + more.text
    line.right = more.right
    line.fonts |= more.fonts
    return True
