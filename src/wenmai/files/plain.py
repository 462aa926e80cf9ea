"""A file's bytes as text."""

import codecs
import gzip
import io
import math
import os
import re
import sys
import zlib
from collections.abc import Callable
from pathlib import Path

from wenmai import progress
from wenmai.errors import WenmaiError
from wenmai.files import refusals
from wenmai.files.refusals import UnreadableError, require_size

GZIP_START = b"\x1f\x8b"
_ENCODINGS = ["utf_8", "utf_16", "cp950", "gb18030", "cp1252"]
_CONTROL = re.compile("[\0-\x08\x0e-\x1a]")
_ACCENTED_RUN = re.compile("[^\0-\x7f]{4,}")
_PIECE = 1 << 24


def read_limited(read: Callable[[int], bytes], name: str) -> bytes:
    """Return all of a stream whose size is not known beforehand."""
    content = io.BytesIO()
    while piece := read(_PIECE):
        require_size(name, content.tell() + len(piece), refusals.MAX_FILE_BYTES)
        content.write(piece)
    return content.getvalue()


def gunzip(data: bytes, name: str) -> bytes:
    """Return `data` unpacked if it is gzipped, and otherwise as it is."""
    if not data.startswith(GZIP_START):
        return data
    try:
        return read_limited(gzip.GzipFile(fileobj=io.BytesIO(data)).read, name)
    except (OSError, EOFError, zlib.error) as error:
        raise UnreadableError(name, "the gzip file is damaged or cut short") from error


def read_bytes(path: str | Path) -> bytes:
    """Return a file's content, unpacked if it is gzipped. `-` is standard input."""
    name = str(path)
    if name == "-":
        return gunzip(read_limited(sys.stdin.buffer.read, name), name)
    with Path(path).open("rb") as stream:
        size = os.fstat(stream.fileno()).st_size
        require_size(name, size, refusals.MAX_FILE_BYTES)
        return gunzip(stream.read() if size else read_limited(stream.read, name), name)


def decode_with_encoding(data: bytes, name: str, encoding: str | None = None) -> tuple[str, str]:
    """Return the text, and the name of the encoding that it was in."""
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"%PDF-")):
        raise UnreadableError(name, "it is an Office, PDF or zip file. Save it as plain text")
    if encoding:
        return _decode_as(data, name, encoding), codecs.lookup(encoding).name

    # chardet takes longer to start than a small file takes to read, and does not know CP950.
    from charset_normalizer import from_bytes

    # The matches come best first, but on a short text GB18030 can outscore valid UTF-8.
    matches = from_bytes(data, cp_isolation=_ENCODINGS, threshold=math.inf)
    match = min(matches, key=lambda match: "utf_8" not in match.could_be_from_charset, default=None)
    if match is None or _is_garbled(str(match)[:4096], match.encoding):
        raise UnreadableError(name, "it is not text in a known encoding. Name one with `encoding=`")
    return str(match), codecs.lookup(match.encoding).name


def _is_garbled(head: str, encoding: str) -> bool:
    """Return whether it is no text. Binary data and damaged Chinese pass for CP1252."""
    odd = len(_CONTROL.findall(head))
    if encoding == "cp1252":
        odd += sum(map(len, _ACCENTED_RUN.findall(head)))
    return odd > 2 + len(head) / 20


def _decode_as(data: bytes, name: str, encoding: str) -> str:
    """Decode as the user vouches for, so that a few damaged bytes do not stop the reading."""
    try:
        text = data.decode(encoding, "replace").removeprefix("\ufeff")
    except (LookupError, UnicodeError):
        raise WenmaiError(
            f"There is no encoding {encoding!r}. Try utf-8, utf-16, cp950 or gb18030."
        ) from None
    if "\ufffd" in text and (damaged := len(text) - len(data.decode(encoding, "ignore"))) > 0:
        if damaged > 1 + len(text) / 200:
            raise UnreadableError(name, f"it is not in {encoding}. Check `encoding=`")
        progress.note(f"{name}: characters that are not {encoding}, read as U+FFFD: {damaged:,}.")
    return text


def decode(data: bytes, name: str, encoding: str | None = None) -> str:
    return decode_with_encoding(data, name, encoding)[0]


def with_line_feeds(text: str) -> str:
    """Return the text with each CR and CRLF as LF."""
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def split_lines(text: str) -> list[str]:
    """Return the lines without their ends. Only CR, LF and CRLF end a line."""
    lines = with_line_feeds(text).split("\n")
    if not lines[-1]:
        lines.pop()
    return lines


def read_text(path: str | Path, encoding: str | None = None) -> str:
    return decode(read_bytes(path), str(path), encoding)


def read_lines(path: str | Path, encoding: str | None = None) -> list[str]:
    """Return a file's lines without their ends. Only CR, LF and CRLF end a line."""
    return split_lines(read_text(path, encoding))
