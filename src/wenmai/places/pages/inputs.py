"""From the user's files to pages.

`saved_items` does little, and gives small picklable items. `open_page` does the parsing.
"""

import email
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from wenmai.errors import WenmaiError
from wenmai.files.document import Document
from wenmai.files.formats import choose
from wenmai.files.formats.columns import header_names
from wenmai.files.log import ReadLog
from wenmai.files.markup import parse_html
from wenmai.files.options import NO_COLUMN, ReadOptions
from wenmai.files.refusals import UnreadableError
from wenmai.files.tables import Table, read_tables
from wenmai.files.walk import InputFile, Inputs, list_files, open_files
from wenmai.places.pages import warc
from wenmai.places.pages.page import Page, web_url
from wenmai.places.pages.structured import StructuredPlace

# What a browser or crawler saves beside a page.
_ASSETS = frozenset(
    ".css .js .map .png .jpg .jpeg .gif .webp .avif .svg .ico .woff .woff2 .ttf .eot .otf .mp3 "
    ".mp4 .webm .download .下載 .下载".split()
)
_SINGLE_FILE = (".mhtml", ".mht")
_HTML_START = re.compile(r"(?is)\W*(?:<!--.*?-->\s*)?<(?:!doctype html|html|head|body)")
_SAVED_FROM = re.compile(rb"<!-- saved from url=\([0-9]+\)(\S+)")
_URL_COLUMNS = ("url", "link", "href", "網址", "网址", "連結", "链接")
_TITLE_COLUMNS = ("title", "標題", "标题")
_NAME_COLUMNS = ("name", "店名", "名稱", "名称")
_ADDRESS_COLUMNS = ("address", "地址", "住址")
_KNOWN_COLUMNS = ("snippet", "description", "query", *_ADDRESS_COLUMNS, *_URL_COLUMNS)
_HEAD = 2048


class Saved(NamedTuple):
    """HTML that is yet to be parsed. `named` says that the user gave this very file."""

    source: str
    id: str
    html: bytes | str
    url: str = ""
    named: bool = False
    folder: str = ""

    @classmethod
    def of(cls, source: InputFile, id: str, html: bytes | str, url: str, named: bool) -> "Saved":
        return cls(source.name, id, html, url, named, str(Path(source.origin).parent))


Item = Saved | Document


def open_page(item: Item, encoding: str | None) -> Page:
    if isinstance(item, Saved):
        root = parse_html(item.html, item.id, encoding)
        return Page.of_html(root, item.source, item.id, web_url(item.url), item.folder)
    url = item.metadata.get("url", "")
    page = Page.of_text(item.text, item.source, item.id, item.title, url, item.is_row)
    if name := item.metadata.get("place"):
        page.listings.append(StructuredPlace(name, item.metadata["address"]))
    return page


def _rows(table: Table, source: InputFile, options: ReadOptions) -> Iterator[Item]:
    """An address may be in any column, so a row is all its cells, each under its column's name."""

    def column(role: str, *usual: str) -> str | None:
        given = getattr(options, role, None)
        if given and given.lower() == NO_COLUMN:
            return None
        return table.require(given, option=f"--{role}") if given else table.find(*usual)

    own_id, title = column("id", "id"), column("title", *_TITLE_COLUMNS)
    url, text = table.find(*_URL_COLUMNS), column("text")
    others = (
        [text] if text else [name for name in table.columns if name not in (own_id, title, url)]
    )
    place, address = table.find(*_NAME_COLUMNS), table.find(*_ADDRESS_COLUMNS)
    for number, row in enumerate(table, 1):
        name, link = row.get(own_id or "") or f"{table.name}:{number}", row.get(url or "", "")
        cells = {column: row[column] for column in others if row[column].strip()}
        if html := next(
            (cell for cell in cells.values() if _HTML_START.match(cell, 0, _HEAD)), None
        ):
            yield Saved.of(source, name, html, link, named=False)
            continue
        lines = "\n".join(f"{column}: {cell}" for column, cell in cells.items())
        heading = row.get(title or "", "")
        metadata = {"url": link}
        if place and address and not text:
            metadata |= {"place": " ".join(row[place].split()), "address": row[address]}
        yield Document(
            name,
            f"{heading}\n{lines}",
            source.name,
            is_row=True,
            title=heading,
            metadata=metadata,
        )


def _tables(source: InputFile, options: ReadOptions, log: ReadLog) -> Iterator[Item]:
    names = [*header_names(options), *_KNOWN_COLUMNS]
    tables = read_tables(source.data, source.name, names, options.encoding, options.sheet)
    for table in tables:
        if len(tables) > 1:
            table = replace(table, name=f"{source.name}/{table.sheet}")
        log.skip_rows(table.name, "not valid JSON", table.broken_lines)
        yield from _rows(table, source, options)


def _single_file_page(source: InputFile) -> Iterator[Saved]:
    for part in email.message_from_bytes(source.data).walk():
        html = part.get_payload(decode=True) if part.get_content_type() == "text/html" else None
        if isinstance(html, bytes):
            url = str(part.get("Content-Location", ""))
            yield Saved.of(source, source.name, html, url, source.named)
            return
    raise UnreadableError(source.name, "it holds no HTML page")


def _items(source: InputFile, options: ReadOptions, log: ReadLog) -> Iterator[Item]:
    name, suffix = source.name, source.suffix
    if suffix in warc.SUFFIXES or source.data.startswith(b"WARC/"):
        for url, html in warc.captures(source, log):
            yield Saved.of(source, url, html, url, named=False)
        return
    if suffix in _SINGLE_FILE:
        yield from _single_file_page(source)
        return
    # A crawler names its files after their URLs: shop.php?id=3.
    is_html = suffix not in choose.SUFFIXES and _HTML_START.match(
        source.data[:_HEAD].decode("latin-1")
    )
    if not (is_html or source.named or suffix in choose.SUFFIXES):
        raise UnreadableError(name, "it is not in a format that is read")
    reader = "html" if is_html else choose.reader_for(source, options)
    if reader == "html":
        saved_from = _SAVED_FROM.search(source.data, 0, _HEAD)
        url = saved_from[1].decode(errors="replace") if saved_from else ""
        yield Saved.of(source, name, source.data, url, source.named)
    elif reader == "rows":
        yield from _tables(source, options, log)
    else:
        yield from choose.read_source(source, options, log)


def saved_items(inputs: Inputs, options: ReadOptions, log: ReadLog) -> Iterator[Item]:
    """Every page, in order. A faulty file in a folder or archive goes to the log."""
    for option in ("date", "date_order", "label", "metadata"):
        if getattr(options, option):
            raise WenmaiError(
                f"--{option.replace('_', '-')} does not apply to places. Leave it out."
            )
    for file in list_files(inputs, log):
        suffix = file.suffix
        if suffix in _ASSETS and not file.named:
            continue
        for source in [file] if suffix in warc.SUFFIXES else open_files([file], log):
            try:
                if source.named or source.suffix not in _ASSETS:
                    yield from _items(source, options, log)
            except UnreadableError as error:
                if source.named:
                    raise
                log.skip_file(source.name, error.cause)


def open_pages(items: list[Item], encoding: str | None, log: ReadLog) -> Iterator[Page]:
    for item in items:
        try:
            yield open_page(item, encoding)
        except UnreadableError as error:
            if isinstance(item, Saved) and item.named:
                raise
            log.skip_file(item.id, error.cause)
