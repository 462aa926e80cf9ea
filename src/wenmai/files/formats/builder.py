"""Putting extracted text together, with spans that point into it."""

from wenmai.text.spans import Kind, Span

PARAGRAPH = "\n\n"
# The characters that are written without spaces between them.
WIDE = "\u2e80-\u9fff\uf900-\ufaff\uff00-\uffef\U00020000-\U0003ffff"
_GAPS = ("", " ", "\t", "\n", PARAGRAPH)
# The widest gap across which two like spans are joined.
_REACH = {Kind.ITALIC: 1, Kind.PAGE: 2, Kind.REFERENCES: 2}


class TextBuilder:
    """White space is held back until more text comes, so no span begins or ends in it."""

    def __init__(self) -> None:
        self.spans: list[Span] = []
        self.length = 0
        self._pieces: list[str] = []
        self._gap = ""
        self._open: list[tuple[Kind | None, str]] = []
        self._starts: list[tuple[int, int]] = []  # Where each starts, and the gap before it.
        self._latest: dict[Kind, int] = {}

    def gap(self, space: str) -> None:
        """Ask for a space, a tab, a line end or a `PARAGRAPH`. The widest one wins."""
        if _GAPS.index(space) > _GAPS.index(self._gap):
            self._gap = space

    def add(self, text: str) -> None:
        words = text.strip()
        if text[:1].isspace():
            self.gap(" ")
        if not words:
            return
        gap = self._gap if self.length else ""
        self.length += len(gap)
        self._starts += [(self.length, len(gap))] * (len(self._open) - len(self._starts))
        self._pieces.append(gap + words)
        self.length += len(words)
        self._gap = " " if text[-1].isspace() else ""

    def add_marked(self, text: str, kind: Kind | None, value: str = "") -> None:
        if kind:
            self.open(kind, value)
        self.add(text)
        if kind:
            self.close()

    def open(self, kind: Kind | None, value: str = "") -> None:
        """Begin a span. Without a `kind`, it marks nothing."""
        self._open.append((kind, value))

    def close(self) -> None:
        """End the span that was opened last. One that goes on from its like is joined to it."""
        kind, value = self._open.pop()
        if len(self._starts) <= len(self._open):
            return
        start, gap = self._starts.pop()
        if kind is None or (kind, value) in self._open:
            return
        if kind in self._latest and gap <= _REACH.get(kind, 0):
            before = self.spans[self._latest[kind]]
            if before.value == value and before.end == start - gap:
                self.spans[self._latest[kind]] = before._replace(end=self.length)
                return
        self._latest[kind] = len(self.spans)
        self.spans.append(Span(start, self.length, kind, value))

    def text(self) -> str:
        return "".join(self._pieces)
