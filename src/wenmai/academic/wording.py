"""Words and citations as typed. Papers and queries are cut alike, with no model to load."""

import re
from collections.abc import Iterable

_YEAR = r"(?<![\d.,])(?:19|20)\d\d[a-z]?\b"
BRACKETED = re.compile(
    rf"\((?=[^()]{{0,400}}?{_YEAR})[^()]{{4,400}}\)"
    rf"|\[(?=[^\[\]]{{0,400}}?{_YEAR})[^\[\]]{{4,400}}\]"
    r"|\[ ?\d{1,3}(?: ?[,;–-] ?\d{1,3}){0,30} ?\]"
    r"|\\cite[a-z]{0,4}\{[^{}]{1,400}\}"
)
YEAR = re.compile(_YEAR)
_WORD = r"(?:[A-Za-z]\.){2,}|(?:al|vs|cf|[Ff]ig|[Ee]q|[Ss]ec)\.|\d+(?:[.,]\d+)+|\w+(?:['’-]\w+)*"
_TOKEN = re.compile(rf"{_WORD}|\S")
_QUERY_SLOT = re.compile(rf"\??(?:{_WORD})(?:\s*\|\s*(?:{_WORD}))*|\?\*|\S")
_CLOSE_UP = re.compile(r" (?=[,.;:!?%)\]”]|(?:n['’]t|['’](?:s|re|ve|ll|d|m))\b)|(?<=[(\[“]) ")


def words_of(text: str) -> list[str]:
    """Return the words, without citations in brackets, which no other writer could reuse."""
    return _TOKEN.findall(BRACKETED.sub(" ", text))


def slots_of(query: str) -> list[str]:
    return _QUERY_SLOT.findall(query)


def key_of(word: str) -> str:
    return word.lower().replace("’", "'")


def written(words: Iterable[str]) -> str:
    return _CLOSE_UP.sub("", " ".join(words))
