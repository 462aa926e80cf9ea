"""Praat's TextGrid files, long and short."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from wenmai.errors import WenmaiError, require_choice
from wenmai.files.destination import text_output
from wenmai.files.plain import decode, read_bytes, with_line_feeds

# Both forms are one series of strings, numbers and flags. Praat skips all else as comment.
_TOKEN = re.compile(
    r'"(?P<text>[^"]*(?:""[^"]*)*)"|<(?P<flag>\w+)>|!.*'
    r"|(?<![^\s=])(?P<number>[-+]?(?:\d+(?:[.,]\d*)?|\.\d+)(?:[eE][-+]?\d+)?)(?!\S)"
)


class Interval(NamedTuple):
    """A `label` from `start` to `end`, in seconds. A point starts where it ends.

    Example:
        >>> word = wenmai.speech.Interval(0.1, 0.4, "tide")
    """

    start: float
    end: float
    label: str


class Tier(NamedTuple):
    """A tier called `name`, whose `items` are intervals, or else `points`.

    Example:
        >>> tier = wenmai.speech.Tier("words", [wenmai.speech.Interval(0.1, 0.4, "tide")])
    """

    name: str
    items: list[Interval]
    points: bool = False


@dataclass(frozen=True)
class TextGrid:
    """The `tiers` that annotate a recording from `start` to `end`.

    Example:
        >>> grid = wenmai.speech.TextGrid(0, 1.5, [wenmai.speech.Tier("words", [])])
    """

    start: float
    end: float
    tiers: list[Tier]

    def labelled(self, *names: str) -> list[Interval] | None:
        """Return the intervals with text in the first tier of one of these names, in any case.

        `speaker - words`, as forced aligners write it, counts as `words`.
        """
        for tier in self.tiers:
            if not tier.points and tier.name.rpartition(" - ")[2].strip().lower() in names:
                found = (item._replace(label=item.label.strip()) for item in tier.items)
                return [item for item in found if item.label]
        return None


class _Values:
    def __init__(self, path: str | Path) -> None:
        self._path = path
        data = read_bytes(path)
        if data.startswith(b"ooBinaryFile"):
            raise WenmaiError(f"{path} is binary. In Praat, save the TextGrid as a text file.")
        self._text = with_line_feeds(decode(data, str(path)))
        self._tokens = (token for token in _TOKEN.finditer(self._text) if token.lastgroup)
        self._offset = 0

    def fault(self, cause: str) -> WenmaiError:
        line = self._text.count("\n", 0, self._offset) + 1
        return WenmaiError(
            f"{self._path}, line {line}: {cause}. In Praat, save the TextGrid as a text file."
        )

    def take(self, kind: str) -> str:
        token = next(self._tokens, None)
        self._offset = token.start() if token else len(self._text)
        if token is None or token.lastgroup != kind:
            raise self.fault(f"a {kind} should come here")
        return token[kind].replace('""', '"')

    def number(self) -> float:
        value = float(self.take("number").replace(",", "."))
        if not math.isfinite(value):
            raise self.fault("the number is too large")
        return value


def _read_tier(values: _Values) -> Tier:
    kind = values.take("text")
    if kind not in ("IntervalTier", "TextTier"):
        raise values.fault(f"{kind!r} is no kind of tier")
    tier = Tier(values.take("text"), [], points=kind == "TextTier")
    values.number(), values.number()
    for _ in range(int(values.number())):
        start = values.number()
        end = start if tier.points else values.number()
        if end < start:
            raise values.fault("the interval ends before it starts")
        tier.items.append(Interval(start, end, values.take("text")))
    tier.items.sort()
    return tier


def read_textgrid(path: str | Path) -> TextGrid:
    """Return the TextGrid in the text file `path`, long or short.

    Example:
        >>> wenmai.speech.write_textgrid(wenmai.speech.TextGrid(0, 1.5, []), "a.TextGrid")
        >>> wenmai.speech.read_textgrid("a.TextGrid").end
        1.5
    """
    values = _Values(path)
    if not values.take("text").startswith("ooTextFile") or values.take("text") != "TextGrid":
        raise values.fault("this is not a TextGrid")
    start, end = values.number(), values.number()
    count = int(values.number()) if values.take("flag") == "exists" else 0
    return TextGrid(start, end, [_read_tier(values) for _ in range(count)])


def _without_gaps(tier: Tier, grid: TextGrid) -> list[Interval]:
    """Fill a tier's gaps with empty intervals, since Praat wants it covered."""
    covered, reached = [], grid.start
    for item in [*sorted(tier.items), Interval(grid.end, grid.end, "")]:
        if item.start < reached or item.end < item.start:
            raise WenmaiError(
                f"Tier {tier.name!r} overlaps itself or the grid's ends at {item.start:g} s."
            )
        covered += [Interval(reached, item.start, ""), item]
        reached = item.end
    return [item for item in covered if item.end > item.start or item.label]


def _lines(grid: TextGrid) -> Iterator[tuple[int, str, object]]:
    """Yield each line's depth, name and value. The short form keeps only the values."""
    span = [("xmin", grid.start), ("xmax", grid.end)]
    yield from ((0, *field) for field in [*span, ("size", len(grid.tiers)), ("item []:", None)])
    for place, tier in enumerate(grid.tiers, 1):
        items = tier.items if tier.points else _without_gaps(tier, grid)
        kind, noun = ("TextTier", "points") if tier.points else ("IntervalTier", "intervals")
        yield 1, f"item [{place}]:", None
        header = [("class", kind), ("name", tier.name), *span, (f"{noun}: size", len(items))]
        yield from ((2, *field) for field in header)
        names = ("number", None, "mark") if tier.points else ("xmin", "xmax", "text")
        for number, item in enumerate(items, 1):
            yield 2, f"{noun} [{number}]:", None
            yield from ((3, name, value) for name, value in zip(names, item, strict=True) if name)


def write_textgrid(
    grid: TextGrid, path: str | Path, *, short: bool = False, encoding: str = "utf-8"
) -> None:
    """Write `grid` to `path`, long or `short`, in the `encoding` "utf-8" or "utf-16".

    Example:
        >>> wenmai.speech.write_textgrid(wenmai.speech.TextGrid(0, 1.5, []), "a.TextGrid")
    """
    require_choice("encoding", encoding, ("utf-8", "utf-16"))
    lines = ['File type = "ooTextFile"', 'Object class = "TextGrid"', ""]
    for depth, name, value in _lines(grid):
        if name == "size":
            lines.append("<exists>" if short else "tiers? <exists>")
        text = '"' + value.replace('"', '""') + '"' if isinstance(value, str) else str(value)
        if not short:
            lines.append("    " * depth + (name if value is None else f"{name} = {text}"))
        elif value is not None:
            lines.append(text)
    with text_output(path, encoding) as stream:
        stream.write("\n".join(lines) + "\n")
