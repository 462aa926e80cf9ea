"""The pages in a web archive (WARC or ARC), read as a stream."""

import gzip
import io
import zlib
from collections.abc import Iterator
from pathlib import Path
from types import SimpleNamespace
from typing import Any, NamedTuple

from wenmai.files import refusals
from wenmai.files.log import ReadLog
from wenmai.files.refusals import UnreadableError
from wenmai.files.walk import InputFile

SUFFIXES = (".warc", ".arc")
_PAGE_TYPES = ("text/html", "application/xhtml+xml")
_GZIP = b"\x1f\x8b"


class Capture(NamedTuple):
    url: str
    data: bytes


def _open(source: InputFile) -> io.BufferedIOBase:
    """An archive on disk may be larger than memory."""
    if source.data:
        return io.BytesIO(source.data)
    with Path(source.origin).open("rb") as stream:
        is_packed = stream.read(2) == _GZIP
    # warcio would refuse an archive that was gzipped whole, and not notice one that is cut short.
    return gzip.open(source.origin) if is_packed else Path(source.origin).open("rb")


def _is_page(record: Any) -> bool:
    headers = record.http_headers
    if record.rec_type == "resource":
        return (record.content_type or "").lower().startswith(_PAGE_TYPES)
    return (
        record.rec_type == "response"
        and headers is not None
        and headers.get_statuscode() == "200"
        and headers.get_header("Content-Type", "").lower().startswith(_PAGE_TYPES)
    )


def _fault(record: Any, data: bytes) -> str:
    from warcio.bufferedreaders import BufferedReader

    packing = record.http_headers and record.http_headers.get_header("Content-Encoding", "").lower()
    if packing and packing not in (
        "identity",
        "x-gzip",
        *BufferedReader.get_supported_decompressors(),
    ):
        return f"its content encoding, {packing}, is not read"
    if len(data) > refusals.MAX_MARKUP_BYTES:
        return f"it holds more than the limit of {refusals.MAX_MARKUP_BYTES >> 20} MB"
    return ""


def captures(source: InputFile, log: ReadLog) -> Iterator[Capture]:
    """Each HTML page that was fetched with success. Those before any damage are kept."""
    from warcio.archiveiterator import ArchiveIterator
    from warcio.exceptions import ArchiveLoadFailed

    count = 0
    try:
        with _open(source) as stream:
            # `read` would drop what it has unpacked when it meets a cut.
            short_reads = SimpleNamespace(read=stream.read1, tell=stream.tell)
            for record in ArchiveIterator(short_reads, arc2warc=True):
                if not _is_page(record):
                    continue
                url = record.rec_headers.get_header("WARC-Target-URI", "").strip("<>")
                data = record.content_stream().read(refusals.MAX_MARKUP_BYTES + 1)
                if fault := _fault(record, data):
                    log.skip_file(f"{source.name}: {url}", fault)
                    continue
                record.raw_stream.read()
                if getattr(record.raw_stream, "limit", 0):
                    raise EOFError
                count += 1
                yield Capture(url, data)
            # warcio takes the end of a cut gzip stream for the end of the archive.
            stream.read(1)
    except (ArchiveLoadFailed, EOFError, gzip.BadGzipFile, zlib.error, AttributeError) as error:
        if not count:
            raise UnreadableError(source.name, "it is not a WARC file, or is damaged") from error
        log.notes.append(
            f"{source.name} is damaged or cut short. Its first {count:,} pages were read."
        )
