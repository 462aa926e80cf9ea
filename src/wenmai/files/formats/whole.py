"""What the formats that make one document of a file share."""

from contextlib import suppress

from wenmai.files.document import Document
from wenmai.files.log import FileRecord, ReadLog
from wenmai.files.refusals import UnreadableError
from wenmai.files.walk import InputFile
from wenmai.text.dates import AmbiguousDatesError, parse_date
from wenmai.text.spans import Span


def whole_document(
    source: InputFile,
    log: ReadLog,
    format: str,
    text: str,
    spans: list[Span],
    *,
    title: str = "",
    date: str = "",
    encoding: str = "",
) -> Document:
    """The file's document, entered in the log. `date` is as the file writes it."""
    title = " ".join(title.split())
    if not text or text.isspace():
        if not title:
            raise UnreadableError(source.name, "it has no text")
        text, spans = title, []
    document = Document(source.name, text, source.name, source.origin, title=title, spans=spans)
    if date:
        with suppress(AmbiguousDatesError):
            document.date = parse_date(date)
        if document.date is None:
            document.metadata["date_as_written"] = date
    log.files.append(FileRecord(source.name, format, encoding, documents=1))
    return document
