"""Markdown's structure, as spans over the unchanged text."""

import re

from wenmai.text.spans import Kind, Span

_FRONT_MATTER = re.compile(
    r"---[ \r]*\n((?:[\w-]+:.*\n(?:[ \t-].*\n|\r?\n)*?){1,200}?)---[ \r]*(?:\n|\Z)"
)
_FIELD = re.compile(r"^([\w-]+):[ \t]*(\S.*)", re.MULTILINE)
_PARTS = re.compile(
    r"^(?P<fence>```|~~~)[\s\S]*?(?:^(?P=fence)|\Z)|`[^`\n]{1,200}`|https?://\S+"
    r"|^ {0,3}#{1,6}[ \t]+(?P<heading>\S.*)"
    r"|^(?P<underlined>\w.{0,200})\n(?:={3,}|-{3,})[ \r]*$"
    r"|^\[\^(?P<mark>[^\]\s]{1,40})\]:[ \t]*(?P<note>\S.*(?:\n[ \t]+\S.*)*)"
    r"|(?<![*\\])\*(?P<starred>[^\s*](?:[^*\n]{0,300}[^\s*\\])?)\*(?!\*)"
    r"|(?<![\w\\])_(?P<underscored>[^\s_](?:[^_\n]{0,300}[^\s_])?)_(?!\w)",
    re.MULTILINE,
)
_KINDS = {
    "heading": Kind.HEADING,
    "underlined": Kind.HEADING,
    "note": Kind.FOOTNOTE,
    "starred": Kind.ITALIC,
    "underscored": Kind.ITALIC,
}


def front_matter(text: str) -> dict[str, str]:
    """Return the one-line fields of a leading YAML block."""
    block = _FRONT_MATTER.match(text)
    fields = _FIELD.findall(block[1]) if block else []
    return {name.lower(): value.strip().strip("\"'") for name, value in fields}


def mark_markdown(text: str) -> list[Span]:
    block = _FRONT_MATTER.match(text)
    spans = [Span(0, block.end(), Kind.BOILERPLATE)] if block else []
    return spans + _marks(text, block.end() if block else 0, len(text))


def _marks(text: str, start: int, end: int) -> list[Span]:
    spans = []
    for found in _PARTS.finditer(text, start, end):
        if (part := found.lastgroup) in _KINDS:
            first = found.start(part)
            last = first + len(found[part].rstrip(" \t\r#"))
            spans.append(Span(first, max(last, first + 1), _KINDS[part], found["mark"] or ""))
            if part == "note":
                spans += _marks(text, first, last)
    return spans
