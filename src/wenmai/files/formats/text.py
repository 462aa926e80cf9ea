"""Plain text and Markdown, unchanged: a document for the file, or for each line."""

import re
from collections.abc import Iterator

from wenmai.files.document import Document
from wenmai.files.formats.whole import whole_document
from wenmai.files.log import FileRecord, ReadLog
from wenmai.files.marking.papers import mark_text
from wenmai.files.marking.posts import mark_posts
from wenmai.files.options import ReadOptions
from wenmai.files.plain import decode_with_encoding, split_lines
from wenmai.files.refusals import UnreadableError
from wenmai.files.walk import InputFile
from wenmai.text.spans import Kind, Span

_FRONT_MATTER = re.compile(
    r"---[ \r]*\n((?:[\w-]+:.*\n(?:[ \t-].*\n|\r?\n)*?){1,200}?)---[ \r]*(?:\n|\Z)"
)
_FIELD = re.compile(r"^([\w-]+):[ \t]*(\S.*)", re.MULTILINE)
_PARTS = re.compile(
    r"^(?P<fence>```|~~~)[\s\S]*?(?:^(?P=fence)|\Z)|`[^`\n]{1,200}`|https?://\S+"
    r"|^ {0,3}#{1,6}[ \t]+(?P<heading>\S.*)"
    r"|^(?P<underlined>\w.{0,200})\n(?:={3,}|-{3,})[ \r]*$"
    r"|^\[\^(?P<mark>[^\]\s]{1,40})\]:[ \t]*(?P<note>\S.*(?:\n[ \t]+\S.*)*)"
    r"|(?<![*\\])\*(?P<starred>[^\s*](?:[^*\n]{0,300}[^\s*\\])?)\*(?!\*)"
    r"|(?<![\w\\])_(?P<underscored>[^\s_](?:[^_\n]{0,300}[^\s_])?)_(?!\w)",
    re.MULTILINE,
)
_KINDS = {
    "heading": Kind.HEADING,
    "underlined": Kind.HEADING,
    "note": Kind.FOOTNOTE,
    "starred": Kind.ITALIC,
    "underscored": Kind.ITALIC,
}


def read(source: InputFile, options: ReadOptions, log: ReadLog) -> Iterator[Document]:
    text, encoding = decode_with_encoding(source.data, source.name, options.encoding)
    if options.lines:
        yield from _lines(text, source, FileRecord(source.name, "lines", encoding), options, log)
    elif source.suffix in (".md", ".markdown"):
        fields, marks = _markdown(text)
        title, date = fields.pop("title", ""), fields.pop("date", "")
        spans = mark_text(text, marks)
        document = whole_document(
            source, log, "Markdown", text, spans, title=title, date=date, encoding=encoding
        )
        document.metadata |= fields
        yield document
    else:
        yield whole_document(source, log, "text", text, mark_text(text), encoding=encoding)


def _lines(
    text: str, source: InputFile, record: FileRecord, options: ReadOptions, log: ReadLog
) -> Iterator[Document]:
    if not options.keep_empty and (not text or text.isspace()):
        raise UnreadableError(source.name, "it has no text")
    log.files.append(record)
    lines = split_lines(text)
    marks = mark_posts(lines)
    name, origin = source.name, source.origin
    for row, line in enumerate(lines):
        if options.keep_empty or (line and not line.isspace()):
            record.rows += 1
            record.documents += 1
            spans = marks.get(row) or []
            yield Document(f"{name}:{row + 1}", line, name, origin, True, True, spans=spans)


def _markdown(text: str) -> tuple[dict[str, str], list[Span]]:
    """Return the one-line fields of a leading YAML block, and the text's structure as spans."""
    block = _FRONT_MATTER.match(text)
    if not block:
        return {}, _marks(text, 0, len(text))
    fields = {name.lower(): value.strip().strip("\"'") for name, value in _FIELD.findall(block[1])}
    return fields, [Span(0, block.end(), Kind.BOILERPLATE), *_marks(text, block.end(), len(text))]


def _marks(text: str, start: int, end: int) -> list[Span]:
    spans = []
    for found in _PARTS.finditer(text, start, end):
        if (part := found.lastgroup) in _KINDS:
            first = found.start(part)
            last = first + len(found[part].rstrip(" \t\r#"))
            spans.append(Span(first, max(last, first + 1), _KINDS[part], found["mark"] or ""))
            if part == "note":
                spans += _marks(text, first, last)
    return spans
