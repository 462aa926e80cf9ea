"""One page, post or snippet."""

import re
from bisect import bisect_right
from dataclasses import dataclass, field
from functools import cached_property
from html import unescape
from urllib.parse import urljoin, urlsplit

import numpy as np
from lxml import etree

from wenmai.files.markup import Element
from wenmai.places.pages.outline import STARTS_LINE, Outline, outline
from wenmai.places.pages.structured import StructuredPlace, from_json_ld, from_microdata
from wenmai.text.characters import fold_codes
from wenmai.text.codes import to_codes, to_text

_HREF = re.compile(rb'<a [^>]*?(?<= )href="([^">]*)"')
_TITLE = etree.XPath("string(*/title)", smart_strings=False)
_STRAY_TITLE = etree.XPath("string(descendant::title[not(ancestor::svg)])", smart_strings=False)
_SITE_NAME = etree.XPath("string(*/meta[@property='og:site_name']/@content)", smart_strings=False)
_OWN_URL = etree.XPath(
    "string(*/link[@rel='canonical']/@href | */meta[@property='og:url']/@content)",
    smart_strings=False,
)
_JSON_LD = etree.XPath("descendant::script[contains(@type, 'ld+json')]/text()", smart_strings=False)
_TITLE_LENGTH = 300
_SPACES = re.compile(r"[^\S\n\t]+")
_TABS = re.compile(r" ?\t[ \t]*")


def web_url(url: str, base: str = "") -> str:
    """An absolute http or https URL, or nothing."""
    try:
        whole = urljoin(base, url.strip()) if url.strip() else ""
        parts = urlsplit(whole)
    except ValueError:
        return ""
    return whole if parts.scheme in ("http", "https") and parts.hostname else ""


def _heading(text: str) -> str:
    return " ".join(text.split())[:_TITLE_LENGTH]


@dataclass
class Page:
    """`id` tells apart the pages of one file. `name` is the site's, where the page declares it.

    `folder` is where the file lies, which `source` leaves out if the user named it.
    """

    source: str
    id: str
    pieces: Outline
    title: str = ""
    url: str = ""
    name: str = ""
    listings: list[StructuredPlace] = field(default_factory=list)
    markup: bytes = b""
    is_row: bool = False
    folder: str = ""

    @classmethod
    def of_html(
        cls, root: Element, source: str, id: str, url: str = "", folder: str = ""
    ) -> "Page":
        markup = etree.tostring(root, encoding="utf-8")
        page = cls(source, id, outline(markup), markup=markup, folder=folder)
        page.title = _heading(_TITLE(root) or _STRAY_TITLE(root))
        page.name = _heading(_SITE_NAME(root))
        page.url = url or web_url(_OWN_URL(root))
        if b"ld+json" in markup:
            page.listings += [one for script in _JSON_LD(root) for one in from_json_ld(script)]
        if b'itemprop="address"' in markup:
            page.listings += from_microdata(root)
        return page

    @classmethod
    def of_text(
        cls, text: str, source: str, id: str, title: str = "", url: str = "", is_row: bool = False
    ) -> "Page":
        lines = (_TABS.sub(" \t", _SPACES.sub(" ", line)).strip() for line in text.splitlines())
        codes = to_codes("\n".join(filter(None, lines)))
        breaks = np.flatnonzero((codes == ord("\n")) | (codes == ord("\t")))
        starts = np.concatenate(([0], breaks + 1))
        flags = np.concatenate(([True], codes[breaks] == ord("\n"))) * STARTS_LINE
        zeros = np.zeros(len(starts), np.int64)
        pieces = Outline(codes, starts, zeros, flags, zeros, zeros)
        return cls(source, id, pieces, _heading(title), web_url(url), is_row=is_row)

    @property
    def site(self) -> str:
        """The URL's host, or else the folder."""
        host = urlsplit(self.url).hostname if self.url else None
        return host.removeprefix("www.") if host else self.folder

    @cached_property
    def text(self) -> str:
        return to_text(self.pieces.codes)

    @cached_property
    def folded(self) -> str:
        return to_text(fold_codes(self.pieces.codes))

    @cached_property
    def piece_starts(self) -> list[int]:
        return self.pieces.starts.tolist()

    @cached_property
    def flags(self) -> list[int]:
        return self.pieces.flags.tolist()

    @cached_property
    def line_starts(self) -> list[int]:
        """With one more at the end, so that line `n` stops one short of where `n + 1` starts."""
        starts = self.pieces.starts[self.pieces.flags & STARTS_LINE != 0]
        return [*starts.tolist(), len(self.text) + 1]

    def piece_at(self, offset: int) -> int:
        return bisect_right(self.piece_starts, offset) - 1

    def line_at(self, offset: int) -> int:
        return bisect_right(self.line_starts, offset) - 1

    def line_span(self, line: int) -> tuple[int, int]:
        return self.line_starts[line], self.line_starts[line + 1] - 1

    def visible(self, start: int, end: int) -> str:
        return self.text[start:end].replace("\t", "").strip()

    def link(self, piece: int) -> str:
        match = _HREF.match(self.markup, self.pieces.links[piece]) if self.markup else None
        target = unescape(match[1].decode()) if match else ""
        return "" if target.startswith("#") else web_url(target, self.url)
