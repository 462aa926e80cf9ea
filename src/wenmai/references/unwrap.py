"""Rejoining the wrapped lines of a reference."""

import re
from bisect import bisect_right

from wenmai.references.passage import Passage

LINE = re.compile(r"\S(?:[^\r\n]*\S)?")
_LINK = re.compile(r"https?:|www\.|10\.\d{4,9}/|doi\.org", re.I)
_LINK_GOES_ON = re.compile(r"[a-z\d/._-](?:[!-~]*[\d/][!-~]*|[a-z]*\.?$)|[A-Z][!-~]*\d[!-~]*")
_NEW_FIELD = re.compile(r"doi|https?:|www\.|pmid|pmc|is[bs]n|arxiv|(?:19|20)\d\d\.?(?:\s|$)", re.I)
_BROKEN_WORD = re.compile(r"[^\W\d_]+(?=-$)")
_KEEP_HYPHEN = frozenset(
    {"self", "non", "long", "short", "well", "cross", "high", "low", "large", "small", "semi"}
)
_UNSPACED = re.compile(r"[\u2e80-\u9fff\uff00-\uffef]{2}")
_REACH = 200


def _breaks_link(before: str, after: str) -> bool:
    chunk = before.split()[-1]
    if chunk.endswith("10.") and re.match(r"\d{4,9}/", after):
        return True
    if not _LINK.search(chunk) or _NEW_FIELD.match(after) or chunk.endswith((",", ";")):
        return False
    return chunk.endswith(("-", "_", "=", "//")) or bool(_LINK_GOES_ON.match(after))


def _joined(before: str, after: str) -> str:
    """Return `before` as it must end for `after` to follow."""
    if _breaks_link(before, after) or _UNSPACED.fullmatch(before[-1] + after[0]):
        return before
    if before[-1] == "-" and (word := _BROKEN_WORD.search(before[-_REACH:])):
        return before if word[0].lower() in _KEEP_HYPHEN or not after[0].islower() else before[:-1]
    if before[-1] in "-–" and before[-2:-1].isdigit():
        return before
    return before + " "


def unwrapped(passage: Passage) -> Passage:
    """Return the passage on one line, with its italics moved along."""
    if "\n" not in passage.text and "\r" not in passage.text:
        return passage
    lines = list(LINE.finditer(passage.text))
    parts, olds, news = [], [0], [0]
    length = 0
    for line, following in zip(lines, [*lines[1:], None], strict=False):
        olds.append(line.start())
        news.append(length)
        parts.append(_joined(line[0], following[0]) if following else line[0])
        length += len(parts[-1])
    news.append(length)

    def moved(place: int) -> int:
        index = bisect_right(olds, place) - 1
        return min(news[index] + place - olds[index], news[index + 1])

    return Passage("".join(parts), [(moved(start), moved(end)) for start, end in passage.italics])
