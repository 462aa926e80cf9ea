"""Plain text and Markdown, unchanged: a document for the file, or for each line."""

from collections.abc import Iterator

from wenmai.files.document import Document
from wenmai.files.formats.markdown import front_matter, mark_markdown
from wenmai.files.formats.whole import whole_document
from wenmai.files.log import FileRecord, ReadLog
from wenmai.files.marking.papers import mark_text
from wenmai.files.marking.posts import mark_posts
from wenmai.files.options import ReadOptions
from wenmai.files.plain import decode_with_encoding, split_lines
from wenmai.files.refusals import UnreadableError
from wenmai.files.walk import InputFile


def read(source: InputFile, options: ReadOptions, log: ReadLog) -> Iterator[Document]:
    text, encoding = decode_with_encoding(source.data, source.name, options.encoding)
    if options.lines:
        yield from _lines(text, source, FileRecord(source.name, "lines", encoding), options, log)
    elif source.suffix in (".md", ".markdown"):
        fields = front_matter(text)
        title, date = fields.pop("title", ""), fields.pop("date", "")
        spans = mark_text(text, mark_markdown(text))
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
