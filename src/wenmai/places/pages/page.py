"""One page, post or snippet."""

from bisect import bisect_right
from copy import copy
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any
from urllib.parse import urljoin, urlsplit

from wenmai.corpus.columns import document_cell
from wenmai.files.document import Document
from wenmai.files.formats.whole import set_date
from wenmai.places.pages.outline import STARTS_LINE, Outline
from wenmai.places.pages.structured import StructuredPlace
from wenmai.text.characters import fold_codes
from wenmai.text.codes import to_text


def web_url(url: str, base: str = "") -> str:
    """Return an absolute http or https URL, or nothing."""
    try:
        whole = urljoin(base, url.strip()) if url.strip() else ""
        parts = urlsplit(whole)
    except ValueError:
        return ""
    return whole if parts.scheme in ("http", "https") and parts.hostname else ""


@dataclass
class Page:
    """A document as pieces of text. `name` (its site's) and `date` are as HTML declares them."""

    number: int
    document: Document
    pieces: Outline
    title: str = ""
    url: str = ""
    name: str = ""
    listings: list[StructuredPlace] = field(default_factory=list)
    is_html: bool = False
    date: str = ""

    def __post_init__(self) -> None:
        self.text, self.folded = to_text(self.pieces.codes), to_text(fold_codes(self.pieces.codes))

    @property
    def site(self) -> str:
        """The site is the URL's host, or else the folder. That of plain text is its own file."""
        if not self.is_html:
            return self.document.source
        host = urlsplit(self.url).hostname if self.url else None
        return host.removeprefix("www.") if host else str(Path(self.document.origin).parent)

    @property
    def is_snippet(self) -> bool:
        """A snippet is a row of plain text. A web archive's rows are whole pages."""
        return self.document.is_row and not (self.is_html or "captured" in self.document.metadata)

    @cached_property
    def piece_starts(self) -> list[int]:
        return self.pieces.starts.tolist()

    @cached_property
    def flags(self) -> list[int]:
        return self.pieces.flags.tolist()

    @cached_property
    def line_starts(self) -> list[int]:
        """There is one more at the end, so that line `n` stops one short of line `n + 1`."""
        starts = self.pieces.starts[self.pieces.flags & STARTS_LINE != 0]
        return [*starts.tolist(), len(self.text) + 1]

    def cell(self, name: str) -> Any:
        """Return the document's value in a column. That of an HTML file may come from its page."""
        document = copy(self.document)
        if self.is_html and not document.text:
            document.text = self.visible(0, len(self.text))
            document.title = document.title or self.title
            if document.date in (None, document.metadata.get("captured")):
                set_date(document, self.date)
        return document_cell(document, name)

    def piece_at(self, offset: int) -> int:
        return bisect_right(self.piece_starts, offset) - 1

    def path_at(self, offset: int) -> int:
        return self.pieces.paths.item(self.piece_at(offset))

    def line_at(self, offset: int) -> int:
        return bisect_right(self.line_starts, offset) - 1

    def line_span(self, line: int) -> tuple[int, int]:
        return self.line_starts[line], self.line_starts[line + 1] - 1

    def visible(self, start: int, end: int) -> str:
        return self.text[start:end].replace("\t", "").strip()

    def link_at(self, offset: int) -> str:
        target = self.pieces.targets[self.pieces.links.item(self.piece_at(offset))]
        return "" if target.startswith("#") else web_url(target, self.url)
