"""From any source to pages.

`page_inputs` does little, and gives picklable items. `open_pages` does the parsing.
"""

import re
from collections import defaultdict, deque
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import repeat
from pathlib import Path
from typing import NamedTuple

from wenmai import progress
from wenmai.corpus.corpus import Corpus
from wenmai.corpus.source import Source
from wenmai.files.document import Document
from wenmai.files.formats.choose import HTML_START
from wenmai.files.formats.whole import enter_document
from wenmai.files.log import ReadLog
from wenmai.files.markup import meta_fields, parse_html, published_date
from wenmai.files.options import NO_COLUMN, ReadOptions
from wenmai.files.read import read_documents
from wenmai.files.refusals import UnreadableError
from wenmai.files.walk import InputFile, skipping, suffix_of
from wenmai.places.addresses.address import ADDRESS_COLUMNS
from wenmai.places.pages.outline import html_outline, text_outline
from wenmai.places.pages.page import Page, web_url
from wenmai.places.pages.structured import StructuredPlace, structured_places

# What a browser or crawler saves beside a page.
_ASSETS = frozenset(
    ".css .js .map .png .jpg .jpeg .gif .webp .avif .svg .ico .woff .woff2 .ttf .eot .otf .mp3 "
    ".mp4 .webm .download .下載 .下载".split()
)
_HTML_CELL = re.compile(rf"\s*{HTML_START}")
_SAVED_FROM = re.compile(rb"<!-- saved from url=\([0-9]+\)(\S+)")
_URL_COLUMNS = ("url", "link", "href", "網址", "网址", "連結", "链接")
_NAME_COLUMNS = ("name", "店名", "名稱", "名称")
# Metadata that says where a row came from, and is none of its cells.
_NOT_CELLS = re.compile(r"folder\d*|sheet|captured|date_as_written")
_HEAD = 2048
_TITLE_LENGTH = 300


@dataclass(slots=True)
class HtmlDocument(Document):
    """A document whose `markup` is yet to be parsed. `named` says that the user gave its file."""

    markup: bytes = b""
    named: bool = False


class PageInput(NamedTuple):
    """`number` is the document's in its corpus. `cells` are searched as well as a row's text."""

    number: int | None
    document: Document
    cells: dict[str, str]

    def size(self) -> int:
        markup = self.document.markup if isinstance(self.document, HtmlDocument) else b""
        return len(markup) + len(self.document.text) + sum(map(len, self.cells.values()))


def _read_unparsed(file: InputFile, options: ReadOptions, log: ReadLog) -> Iterator[Document]:
    document = HtmlDocument(file.id, "", markup=file.data, named=file.named)
    enter_document(document, file, log, "HTML")
    yield document


def _documents(source: Source, log: ReadLog, dated: bool) -> Iterator[tuple[int | None, Document]]:
    corpus, given = source.stored, source.unfiltered
    is_stdin = given and any(Path("-") in part for part in given.parts if isinstance(part, list))
    if corpus is not None and given and given.stored is None and not is_stdin:
        # Files were mined to be filtered, which kept no markup. So they are read again.
        numbers = defaultdict[tuple[str, str], deque[int]](deque)
        for number, mined in enumerate(corpus.whole()):
            numbers[mined.origin, mined.id].append(number)
        for _, document in _documents(given, ReadLog(), dated):
            if (own := numbers[document.origin, document.id]) and corpus.chosen[n := own.popleft()]:
                yield n, document
        return
    date = source.reading.date or (None if dated else NO_COLUMN)
    reading = replace(source.reading, date=date, keep_empty=True, needs_text=False)
    for part in source.parts:
        if isinstance(part, Corpus):
            own_numbers = part.numbers.tolist() if part is corpus else repeat(None)
            stored = part.snapshot.stored_columns  # Results are not text to search.
            for place, document in zip(own_numbers, part, strict=False):
                document.metadata = {k: v for k, v in document.metadata.items() if k not in stored}
                yield place, document
        else:
            documents = read_documents(part, reading, log, {"html": _read_unparsed})
            yield from zip(repeat(None), documents)


def page_inputs(source: Source, log: ReadLog, dated: bool = False) -> Iterator[PageInput]:
    """Yield every document in order. Unless `dated`, the dates in tables stay unread."""
    has_cells = not (source.unfiltered or source).reading.text
    for number, document in _documents(source, log, dated):
        metadata = document.metadata.items() if has_cells and document.is_row else ()
        cells = {
            name: cell
            for name, cell in metadata
            if name.lower() not in _URL_COLUMNS and not _NOT_CELLS.fullmatch(name)
        }
        yield PageInput(number, document, cells)


def note_warnings(log: ReadLog) -> None:
    """Tell the user what was skipped, but for the images, scripts and styles beside pages."""
    log.skipped = [skip for skip in log.skipped if suffix_of(skip.source) not in _ASSETS]
    for warning in log.warnings():
        progress.note(warning)


def _heading(text: str | None) -> str:
    return " ".join((text or "").split())[:_TITLE_LENGTH]


def _html_page(document: Document, markup: bytes | str, url: str, encoding: str | None) -> Page:
    root = parse_html(markup, document.id, encoding)
    fields = meta_fields(root)
    titles = (one.text for one in root.iter("title") if not list(one.iterancestors("svg")))
    title = _heading(next(titles, ""))
    canonical = (one.get("href") for one in root.iter("link") if one.get("rel") == "canonical")
    url = web_url(url) or web_url(next(canonical, "") or fields.get("og:url", ""))
    listings = structured_places(root)
    pieces = html_outline(root)
    if isinstance(document, HtmlDocument) and not (len(pieces.codes) or title or listings):
        raise UnreadableError(document.id, "it has no text")
    name = _heading(fields.get("og:site_name"))
    return Page(document, pieces, title, url, name, listings, True, published_date(fields))


def _open_page(item: PageInput, encoding: str | None) -> Page:
    _, document, cells = item
    url = document.value_of(_URL_COLUMNS)
    if isinstance(document, HtmlDocument):
        saved_from = _SAVED_FROM.search(document.markup, 0, _HEAD)
        url = url or (saved_from[1].decode(errors="replace") if saved_from else "")
        return _html_page(document, document.markup, url, encoding)
    lines = [document.text]
    if document.is_row:
        for cell in (document.text, *cells.values()):
            if _HTML_CELL.match(cell, 0, _HEAD):
                return _html_page(document, cell, url, None)
        lines = [*dict.fromkeys([document.title, *lines]), *map(": ".join, cells.items())]
    page = Page(document, text_outline("\n".join(lines)), _heading(document.title), web_url(url))
    if cells and (name := _heading(document.value_of(_NAME_COLUMNS))):
        page.listings.append(StructuredPlace(name, document.value_of(ADDRESS_COLUMNS)))
    return page


def open_pages(
    items: list[PageInput], encoding: str | None, log: ReadLog
) -> Iterator[tuple[int | None, Page]]:
    """Yield each item's number and page. One that cannot be parsed goes to the log."""
    for item in items:
        is_named = isinstance(item.document, HtmlDocument) and item.document.named
        with skipping(item.document.id, is_named, log):
            yield item.number, _open_page(item, encoding)
