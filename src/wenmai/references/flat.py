"""XML as running text: an element's text with collapsed white space, and where each part lies."""

import re
from collections.abc import Callable, Iterator
from html.entities import html5
from typing import NamedTuple

from lxml import etree

from wenmai.files.markup import Element, local_name
from wenmai.references.passage import Range

_PIECES = re.compile(r"[ \t\r\n]+|[^ \t\r\n]+")
_BLOCKS = ("p", "lb", "item", "l", "head", "given-names", "string-name", "pub-id")


class Piece(NamedTuple):
    """A place `start` from which the flat text repeats a node's `text` or `tail` from `offset`."""

    start: int
    node: Element
    slot: str
    offset: int


class Flat(NamedTuple):
    """An element's text, with the `spans` of all elements in it. A parent comes first."""

    text: str
    spans: dict[Element, Range]
    pieces: list[Piece]

    @property
    def italics(self) -> list[Range]:
        return [span for element, span in self.spans.items() if _is_italic(element)]


def name_of(element: Element) -> str:
    return local_name(element) if isinstance(element.tag, str) else ""


def _is_italic(element: Element) -> bool:
    rendition = "".join(element.get(key) or "" for key in ("rend", "rendition", "style"))
    return name_of(element) in ("italic", "emph") or "ital" in rendition or rendition in ("i", "it")


def outermost(root: Element, names: tuple[str, ...]) -> Iterator[Element]:
    if name_of(root) in names:
        yield root
    elif name_of(root) != "teiHeader":
        for child in root:
            yield from outermost(child, names)


def flatten(
    root: Element, skip: Callable[[Element], bool] = lambda _: False, spaced: bool = False
) -> Flat:
    """Return an element as text. `spaced` puts a space before every element inside it."""
    parts: list[str] = []
    spans: dict[Element, Range] = {}
    pieces: list[Piece] = []
    length = 0

    def write(text: str) -> None:
        nonlocal length
        if text != " " or (parts and parts[-1] != " "):
            parts.append(text)
            length += len(text)

    def add(node: Element, slot: str) -> None:
        for match in _PIECES.finditer(getattr(node, slot) or ""):
            if match[0][0] in " \t\r\n":
                write(" ")
            else:
                pieces.append(Piece(length, node, slot, match.start()))
                write(match[0])

    def walk(element: Element) -> None:
        if spaced or (name_of(element) in _BLOCKS and element.get("break") != "no"):
            write(" ")
        spans[element] = start, _ = length, length
        add(element, "text")
        for child in element:
            if name_of(child) and not skip(child):
                walk(child)
            elif child.tag is etree.Entity:
                before = length
                write(html5.get(f"{child.name};", "?"))
                spans[child] = before, length
            add(child, "tail")
        spans[element] = start, length

    walk(root)
    text = "".join(parts).rstrip(" ")
    clipped = {key: (min(a, len(text)), min(b, len(text))) for key, (a, b) in spans.items()}
    return Flat(text, clipped, pieces)
