"""A PDF as one document."""

import re
from collections.abc import Iterator

from wenmai.files.document import Document
from wenmai.files.formats.builder import PARAGRAPH, TextBuilder
from wenmai.files.formats.pdf import furniture
from wenmai.files.formats.pdf.glyphs import BREAK_HYPHEN
from wenmai.files.formats.pdf.joints import Joints
from wenmai.files.formats.pdf.lines import PdfPage, lines_of, read_pages
from wenmai.files.formats.pdf.paragraphs import Paragraph, paragraphs_of
from wenmai.files.formats.whole import whole_document
from wenmai.files.log import ReadLog, some_of
from wenmai.files.marking.papers import mark_paper
from wenmai.files.options import ReadOptions
from wenmai.files.refusals import UnreadableError
from wenmai.files.walk import InputFile
from wenmai.text.spans import Kind

_UNMAPPED = re.compile("[\ue000-\uf8ff\ufffd]")
_NOT_WORDS = re.compile(r"[\W_]+")
_SCANNED = "it has no text, and is probably scanned. Run OCR on it first"


def read(source: InputFile, options: ReadOptions, log: ReadLog) -> Iterator[Document]:
    pages, stated_title = read_pages(source.data, source.name)
    _require_text(pages, source.name)
    blank = [str(number) for number, page in enumerate(pages, 1) if not page.lines]
    body = furniture.measure_body(pages)
    numbers = furniture.mark_margins(pages, body)
    furniture.mark_footnotes(pages, body)
    furniture.mark_headings(pages, body)
    paragraphs = paragraphs_of(lines_of(pages), body)
    if all(lines[0].kind == Kind.RUNNING_HEADER for lines in paragraphs):
        raise UnreadableError(source.name, _SCANNED)
    if len(blank) > 0.2 * len(pages):
        log.notes.append(
            f"{source.name}: these pages have no text, and may be scanned: {some_of(blank)}."
        )
    title = _take_title(paragraphs, stated_title)
    joints = Joints(paragraphs)
    out = TextBuilder()
    for paragraph in paragraphs:
        _write(paragraph, joints, numbers, out)
    text = out.text()
    yield whole_document(source, log, "PDF", text, mark_paper(text, out.spans), title=title)


def _require_text(pages: list[PdfPage], name: str) -> None:
    text = "".join(line.text for line in lines_of(pages))
    if not text:
        raise UnreadableError(name, _SCANNED)
    head = text[:50_000]
    is_unmapped = len(_UNMAPPED.findall(text)) > 0.3 * len(text)
    if is_unmapped or len(_NOT_WORDS.sub("", head)) < 0.2 * len(head):
        raise UnreadableError(
            name, "its fonts do not say which characters they show. Run OCR on it"
        )


def _take_title(paragraphs: list[Paragraph], stated: str) -> str:
    """Take out and return the stated title if it is printed too. Properties often hold junk."""
    key = _NOT_WORDS.sub("", stated).lower()
    for index, lines in enumerate(paragraphs[:30]):
        printed = _NOT_WORDS.sub("", "".join(line.text for line in lines)).lower()
        if key and printed == key and lines[0].kind == Kind.HEADING:
            del paragraphs[index]
            return stated
    return ""


def _write(lines: Paragraph, joints: Joints, numbers: list[str], out: TextBuilder) -> None:
    out.gap(PARAGRAPH)
    kind = lines[0].kind if lines[0].kind == lines[-1].kind else None
    if kind == Kind.FOOTNOTE:
        # As in the other formats, a note's number is its span's value, and no part of its text.
        text, italic = lines[0].pieces[0]
        lines[0].pieces[0] = text.removeprefix(lines[0].mark).removeprefix("."), italic
    out.open(kind, lines[0].value)
    for line, below in zip(lines, [*lines[1:], None], strict=True):
        drops, joint = joints.between(line.text, below.text) if below else (False, "")
        pieces = [(text, italic) for text, italic in line.pieces if text]
        if pieces:
            text, italic = pieces[-1]
            pieces[-1] = ((text.rstrip()[:-1] if drops else text) + joint, italic)
        out.open(Kind.PAGE, numbers[line.page])
        for text, italic in pieces:
            plain = text.replace(BREAK_HYPHEN, "-").replace("\xad", "")
            out.add_marked(plain, Kind.ITALIC if italic else None)
        out.close()
    out.close()
