"""The lines of a page that may name its addresses, and the names that the model finds in them.

The model reads only these, which is a small part of most pages.
"""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from wenmai.places.addresses.address import AddressMatch
from wenmai.places.names.features import join_lines
from wenmai.places.names.tagger import PlaceTagger
from wenmai.places.pages.outline import FOOTER, HEADING, MAIN_HEADING
from wenmai.places.pages.page import Page
from wenmai.text.characters import fold

# The published limit: a longer line is free text.
PROSE_LENGTH = 50
_LINES_ABOVE, _LINES_BELOW, _HEADINGS = 6, 2, 3
_CHARACTERS_BEFORE, _CHARACTERS_AFTER = 160, 60
_RIGHTS = re.compile(r"©|copyright|版权所有|著作权所有|all rights")
# How near the end of a page its copyright notice stands, and an address in its footer.
_NOTICE_REACH, _FOOTER_REACH = 1200, 600
_DEEPEST = 1 << 20


@dataclass(slots=True)
class LineExcerpt:
    """An excerpt is all or part of a line. `start` is its place in the page, or -1 for a title."""

    text: str
    folded: str
    start: int = -1
    address: tuple[int, int] | None = None
    names: tuple[tuple[int, int], ...] = ()
    # Running sums of the characters' chances of being in a name. This text's start at `offset`.
    sums: Sequence[float] = ()
    offset: int = 0

    def nameness(self, start: int, end: int) -> float:
        """Return the mean chance that a character of the span is in a name."""
        return (self.sums[self.offset + end] - self.sums[self.offset + start]) / (end - start)


@dataclass(slots=True)
class Surroundings:
    """An address's surroundings run from `first` up to `stop`, short of its neighbours' records.

    `above` and `below` run outwards from its line. `headings` are farther above.
    """

    found: AddressMatch
    line: int
    first: int
    stop: int
    own: LineExcerpt
    above: list[LineExcerpt]
    below: list[LineExcerpt]
    headings: list[LineExcerpt]
    in_footer: bool


class PageExcerpts:
    def __init__(self, page: Page, addresses: Sequence[AddressMatch]) -> None:
        self.page = page
        self.all: list[LineExcerpt] = []
        self._lines: dict[int, LineExcerpt] = {}
        self._addresses = addresses
        self.title = self._heading(page.title or self._first_line())
        self.site_name = self._heading(page.name) if page.name else None
        main = np.flatnonzero(page.pieces.flags & MAIN_HEADING)[:2].tolist()
        self.main_headings = [self._line(page.line_at(page.piece_starts[piece])) for piece in main]
        foot = max(0, len(page.text) - _NOTICE_REACH)
        lines = {page.line_at(match.start()) for match in _RIGHTS.finditer(page.folded, foot)}
        self.rights = [self._line(line) for line in sorted(lines)[-2:]]
        cuts = [self._cut(*pair) for pair in pairwise(addresses)]
        cuts = [(0, 0), *cuts, (len(page.text), len(page.text))]
        self.surroundings = [
            self._around(found, cuts[number][0], cuts[number + 1][1])
            for number, found in enumerate(addresses)
        ]

    def _first_line(self) -> str:
        """Return the first line of plain text, which has no other title, if it could be one."""
        page = self.page
        _, end = page.line_span(0)
        is_title = not page.is_html and end < min(2 * PROSE_LENGTH, self._addresses[0].start)
        return page.text[:end] if is_title else ""

    def _heading(self, text: str) -> LineExcerpt:
        self.all.append(LineExcerpt(text, fold(text)))
        return self.all[-1]

    def _excerpt(self, start: int, end: int) -> LineExcerpt:
        self.all.append(LineExcerpt(self.page.text[start:end], self.page.folded[start:end], start))
        return self.all[-1]

    def _line(self, line: int) -> LineExcerpt:
        if line not in self._lines:
            start, end = self.page.line_span(line)
            self._lines[line] = self._excerpt(max(start, end - _CHARACTERS_BEFORE), end)
        return self._lines[line]

    def _cut(self, earlier: AddressMatch, later: AddressMatch) -> tuple[int, int]:
        """Return where the later address's record can start, and where the earlier one's must end.

        Records part where the DOM is shallowest between them.
        """
        page = self.page
        first, last = page.piece_at(earlier.end - 1) + 1, page.piece_at(later.start) + 1
        if first >= last:
            return earlier.end, later.start
        joins = page.pieces.joins[first:last]
        starts = page.piece_starts
        return starts[first + int(joins.argmin())], starts[last - 1 - int(joins[::-1].argmin())]

    @cached_property
    def _heading_starts(self) -> list[int]:
        pieces = self.page.pieces
        return pieces.starts[pieces.flags & HEADING != 0].tolist()

    @cached_property
    def _card_paths(self) -> set[int]:
        """Paths with addresses in several footers are those of a list's cards."""
        pieces = self.page.pieces
        inside = pieces.flags & FOOTER != 0
        footers = np.cumsum(~inside)
        holding = (self.page.piece_at(found.start) for found in self._addresses)
        places = {
            (pieces.paths.item(piece), footers.item(piece)) for piece in holding if inside[piece]
        }
        return {path for path, count in Counter(path for path, _ in places).items() if count > 1}

    def _in_footer(self, found: AddressMatch, line: int) -> bool:
        """Return whether the markup or the copyright notice puts an address in the footer."""
        page = self.page
        piece, rest = page.piece_at(found.start), len(page.text) - found.end
        if page.flags[piece] & FOOTER:
            return len(self._addresses) == 1 or page.path_at(found.start) not in self._card_paths
        if not page.is_html or rest > _FOOTER_REACH or not self.rights:
            return False
        notice = self.rights[-1].start
        if abs(page.line_at(notice) - line) <= 3 and found.start > _FOOTER_REACH:
            return True
        # Nearer in the DOM to the notice than to the middle of the text before it.
        joins = page.pieces.joins
        first, last = sorted((piece, page.piece_at(notice)))
        to_body = joins[page.piece_at(found.start // 2) + 1 : piece + 1].min(initial=_DEEPEST)
        return bool(joins[first + 1 : last + 1].min(initial=_DEEPEST + 1) > to_body)

    def _around(self, found: AddressMatch, first: int, stop: int) -> Surroundings:
        page = self.page
        line = page.line_at(found.start)
        line_start, line_end = page.line_span(line)
        start = max(line_start, first, found.start - _CHARACTERS_BEFORE)
        end = max(found.end, min(line_end, stop, found.end + _CHARACTERS_AFTER))
        own = self._excerpt(start, end)
        own.address = (found.start - start, found.end - start)
        top = max(line - _LINES_ABOVE, bisect_left(page.line_starts, first))
        above = []
        for number in range(line - 1, top - 1, -1):
            start, end = page.line_span(number)
            if end - start <= 2 * PROSE_LENGTH or number == line - 1:
                above.append(self._line(number))
        below = [
            self._line(number)
            for number in range(line + 1, min(line + _LINES_BELOW + 1, len(page.line_starts) - 1))
            if (span := page.line_span(number))[1] <= stop and span[1] - span[0] <= 2 * PROSE_LENGTH
        ]
        end = bisect_left(self._heading_starts, page.line_starts[min(top, line)])
        starts = self._heading_starts[max(0, end - _HEADINGS) : end]
        lines = dict.fromkeys(page.line_at(start) for start in reversed(starts) if start >= first)
        headings, in_footer = list(map(self._line, lines)), self._in_footer(found, line)
        return Surroundings(found, line, first, stop, own, above, below, headings, in_footer)


def find_names(pages: Sequence[PageExcerpts], model: PlaceTagger) -> None:
    """Fill in every excerpt's names, with one pass of the model."""
    excerpts = [excerpt for page in pages for excerpt in page.all]
    lines = [(excerpt.text, [excerpt.address] if excerpt.address else []) for excerpt in excerpts]
    sizes = [sum(len(excerpt.text) + 1 for excerpt in page.all) for page in pages]
    joined, offsets = join_lines(lines, sizes)
    names = model.find(joined)
    sums = np.append(0.0, np.cumsum(names.chances, dtype=np.float64)).data
    for excerpt, offset in zip(excerpts, offsets, strict=True):
        excerpt.sums, excerpt.offset = sums, offset
    owners = np.searchsorted(offsets, names.starts, "right") - 1
    for owner, start, end in np.column_stack((owners, names.starts, names.ends)).tolist():
        excerpts[owner].names += ((start - offsets[owner], end - offsets[owner]),)
