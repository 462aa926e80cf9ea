"""Which reader a file needs, by its name and its first bytes."""

import csv
import re
from collections.abc import Iterator
from importlib import import_module

from wenmai.files import tables
from wenmai.files.document import Document
from wenmai.files.formats.columns import text_names
from wenmai.files.log import ReadLog
from wenmai.files.options import ReadOptions
from wenmai.files.plain import decode
from wenmai.files.refusals import UnreadableError
from wenmai.files.walk import InputFile

_GROUPS = {
    "text": (".txt", ".text", ".md", ".markdown", ""),
    "rows": tables.SUFFIXES,
    "pdf": (".pdf",),
    "word": (".docx", ".docm"),
    "html": (".html", ".htm", ".xhtml", ".shtml"),
    "xml": (".xml", ".nxml", ".tei", ".jats"),
    "treebank": (".conllu",),
}
_READERS = {suffix: reader for reader, suffixes in _GROUPS.items() for suffix in suffixes}
_TO_CONVERT = {
    ".doc": "it is in Word's old format. Save it as .docx",
    ".rtf": "RTF is not read. Save it as .docx",
    ".odt": "OpenDocument text is not read. Save it as .docx",
}
SUFFIXES = frozenset([*_READERS, *_TO_CONVERT])
# These take milliseconds a file, which repays sending them to another process.
_SLOW_READERS = ("pdf", "word", "html", "xml")

_OFFICE_BINARY = b"\xd0\xcf\x11\xe0"
_SIGNS = (
    (re.compile(rb"(?i)(?:\xef\xbb\xbf)?\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html)"), "html"),
    (re.compile(rb"(?:\xef\xbb\xbf)?\s*<\?xml"), "xml"),
    (re.compile(rb"(?:#.*\n)*1(?:-\d)?(?:\t[^\t\n]+){9}\n"), "treebank"),
    (re.compile(rb'(?:\xef\xbb\xbf)?\s*(?:\[\s*)?\{\s*"'), "rows"),
)
_HEAD = 4096


def is_slow(source: InputFile) -> bool:
    return _READERS.get(source.suffix) in _SLOW_READERS


def reader_for(source: InputFile, options: ReadOptions) -> str:
    """The name of a module of this package."""
    data, suffix = source.data, source.suffix
    reader = _READERS.get(suffix, "text")
    if data.startswith(b"%PDF-"):
        return "pdf"
    if data.startswith(b"PK\x03\x04") and suffix != ".odt":
        return "rows" if reader == "rows" or b"xl/workbook" in data else "word"
    if suffix in _TO_CONVERT:
        raise UnreadableError(source.name, _TO_CONVERT[suffix])
    if data.startswith(_OFFICE_BINARY) and reader != "rows":
        raise UnreadableError(
            source.name, "it is encrypted, or in Word's old format. Save it as a plain .docx"
        )
    if reader != "text" or options.lines or suffix in (".md", ".markdown"):
        return reader
    head = data[:_HEAD]
    if suffix not in (".txt", ".text"):
        for sign, reader in _SIGNS:
            if sign.match(head):
                return reader
    return "rows" if _has_header(source, options) else "text"


def _has_header(source: InputFile, options: ReadOptions) -> bool:
    """A table can come on standard input, or from Excel as "Unicode text"."""
    first = source.data[:_HEAD].partition(b"\n")[0]
    if not options.text and (len(first) > 1000 or not re.search(rb"[\t,;]", first)):
        return False
    lines = decode(source.data, source.name, options.encoding)[:_HEAD].splitlines()
    names = set(map(tables.column_key, [options.text] if options.text else text_names()))
    for separator in "\t,;":
        rows = list(csv.reader(lines[: 30 if options.text else 2], delimiter=separator))
        if options.text:
            if any(names & set(map(tables.column_key, row)) for row in rows):
                return True
        elif len(rows) == 2 and len(rows[0]) == len(rows[1]) > 1:
            is_terse = all(len(cell.split()) <= 2 for cell in rows[0])
            if is_terse and names & set(map(tables.column_key, rows[0])):
                return True
    return False


def read_source(source: InputFile, options: ReadOptions, log: ReadLog) -> Iterator[Document]:
    """A file's documents. A fault of one that the user did not name goes to the log."""
    try:
        module = import_module(f"{__package__}.{reader_for(source, options)}")
        yield from module.read(source, options, log)
    except UnreadableError as error:
        if source.named:
            raise
        log.skip_file(source.name, error.cause)
