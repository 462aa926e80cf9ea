"""DOIs and URLs are told by their form, so they do not depend on what the tagger makes of them."""

import re
from collections.abc import Iterator

from wenmai.references.labels import NAME_PARTS, meaning, trimmed
from wenmai.references.passage import Field, Range

# Letters beyond ASCII belong to a link only where a part of its path opens with them.
_LINK = re.compile(
    r"(?:(?:https?|ftp)://|(?<![\w.])www\.|(?<![\d.])10\.\d{4,9}/)"
    r"(?:(?<=[/=_])\w++|(?!</|[,;]https?:)[!#-~])++",
    re.I,
)
_NEXT_IDENTIFIER = re.compile(r"\s\W{0,3}(?:doi\b|https?:|www\.|pmid|pmc|is[bs]n|arxiv)", re.I)
_OPENERS = {")": "(", "]": "[", ">": "<", "}": "{"}


def _links(text: str) -> Iterator[Range]:
    """Yield each link, without the sentence's punctuation or brackets that opened outside it."""
    for link in _LINK.finditer(text):
        start, end = link.span()
        spare = {c: link[0].count(c) - link[0].count(opener) for c, opener in _OPENERS.items()}
        while (last := text[end - 1]) in ".,;:!?'*" or spare.get(last, 0) > 0:
            spare[last] = spare.get(last, 0) - 1
            end -= 1
        yield start, end


def _is_name(field: Field) -> bool:
    return meaning(field.label) in ("author", "editor") or field.label.lower() in NAME_PARTS


def with_links(text: str, fields: list[Field]) -> list[Field]:
    """Make each link one `identifier`, and cut it out of any other field but a name.

    Where the tagger lets a link go on over a space, as after a line's end, it still does.
    """
    if "/" not in text and "www." not in text:
        return fields
    done: list[Field] = []
    waiting, reached = fields[::-1], 0
    for start, end in _links(text):
        if start < reached:
            continue
        link = Field(start, end, "identifier")
        while waiting and waiting[-1].start < link.end:
            field = waiting.pop()
            if field.end <= start or _is_name(field):
                done.append(field)
                continue
            is_link = meaning(field.label) == "identifier"
            if is_link:
                following = _NEXT_IDENTIFIER.search(text, link.end, field.end)
                link = link._replace(end=max(end, following.start() if following else field.end))
                if following:
                    link = next(trimmed(text, link))
            if is_link and not text[field.start : start].endswith(" "):
                link = link._replace(start=max(reached, min(start, field.start)))
            elif field.start < start:
                done += trimmed(text, field._replace(end=start))
            if field.end > link.end:
                waiting += trimmed(text, field._replace(start=link.end))
        done.append(link)
        reached = link.end
    return done + waiting[::-1]
