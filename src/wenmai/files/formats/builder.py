"""Putting extracted text together, with spans that point into it."""

from wenmai.text.spans import Kind, Span

PARAGRAPH = "\n\n"
# The characters that are written without spaces between them.
WIDE = "\u2e80-\u9fff\uf900-\ufaff\uff00-\uffef\U00020000-\U0003ffff"
_GAPS = ("", " ", "\t", "\n", PARAGRAPH)


class TextBuilder:
    """White space is held back until more text comes, so no span begins or ends in it."""

    def __init__(self) -> None:
        self.spans: list[Span] = []
        self.length = 0
        self._pieces: list[str] = []
        self._gap = ""
        self._open: list[tuple[Kind, str]] = []
        self._starts: list[int] = []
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
        if self.length:
            self._pieces.append(self._gap)
            self.length += len(self._gap)
        self._starts += [self.length] * (len(self._open) - len(self._starts))
        self._pieces.append(words)
        self.length += len(words)
        self._gap = " " if text[-1].isspace() else ""

    def add_marked(self, text: str, kind: Kind | None, value: str = "") -> None:
        if kind:
            self.open(kind, value)
        self.add(text)
        if kind:
            self.close()

    def open(self, kind: Kind, value: str = "") -> None:
        self._open.append((kind, value))

    def close(self) -> None:
        """End the span that was opened last. One that goes on from its like is joined to it."""
        kind, value = self._open.pop()
        if len(self._starts) <= len(self._open):
            return
        start = self._starts.pop()
        if (kind, value) in self._open:
            return
        latest = self._latest.get(kind)
        reach = {Kind.ITALIC: 1, Kind.PAGE: 2, Kind.REFERENCES: 2}.get(kind, 0)
        if latest is not None:
            before = self.spans[latest]
            if (
                before.value == value
                and 0 <= start - before.end <= reach
                and self._blank(start, before)
            ):
                self.spans[latest] = before._replace(end=self.length)
                return
        self._latest[kind] = len(self.spans)
        self.spans.append(Span(start, self.length, kind, value))

    def _blank(self, start: int, before: Span) -> bool:
        """Return whether only white space lies between an earlier span and `start`."""
        position = self.length
        for piece in reversed(self._pieces):
            if position <= before.end:
                break
            if position <= start and piece.strip():
                return False
            position -= len(piece)
        return True

    def text(self) -> str:
        return "".join(self._pieces)
