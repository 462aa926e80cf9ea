"""A field's text as a clean value."""

import re
import unicodedata
from urllib.parse import unquote

from wenmai.references.passage import Passage
from wenmai.references.tokens import ITALIC_MARKUP, OTHER_MARKUP
from wenmai.references.unwrap import unwrapped
from wenmai.text.characters import fold

_UNTIDY = re.compile(r"[^\S ]| {2}|[*<&\xad]")
_PAIRS = {")": "(", "]": "[", "）": "（", "》": "《", "〉": "〈", "”": "“", "」": "「", "»": "«"}
_BRACKETS = re.compile(f'[{re.escape("".join(_PAIRS) + "".join(_PAIRS.values()))}"]')
_MONTHS = (
    "jan|ene|gen", "feb|f[ée]v", "m[aä]r", "a[pvb]r", "ma[yig]", "jun|juin|giu", "jul|juil|lug",
    "aug|ao[uû]|ago", "se[pt]", "o[ckt]t", "nov", "d[eéi][cz]",
)  # fmt: skip
_MONTH = re.compile("|".join(rf"(?<![^\W\d])({month})" for month in _MONTHS))
_YEAR = re.compile(r"(?<!\d)(?:1[0-9]|20)\d\d(?!\d)")
_ROC_YEAR = re.compile(r"(?:民国?\s*|^)(\d{2,3})(?!\d)")
_NUMERIC_DATE = re.compile(r"\s?[-/.年]\s?(\d\d?)(?:\s?[-/.月]\s?(\d\d?)(?!\d)|\s?月)")
# With slashes it could be either way round, so only the year is taken.
_DAY_FIRST = re.compile(r"(?<![\d.])(\d\d?)\. ?(\d\d?)\. ?\d{4}")
_DAY = re.compile(r"(?<![\d–-])\d\d?(?!\d)")
_HAN_DIGITS = str.maketrans("〇○零一二三四五六七八九", "000123456789")
_DOI = re.compile(r"10\.\d{4,9}/\S+")
_URL = re.compile(r"(?:https?://|ftp://|www\.)\S+", re.I)
_ISBN = re.compile(r"(?:97[89][-‐]?)?(?:\d[-‐]?){9}[\dXx]")
_RANGE = re.compile(r"\s*[-‐‑‒–—−~～－]+\s*")
_NARROW = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}


def comparable(value: object) -> str:
    """Return the letters and digits alone, without case or accents."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", str(value).casefold())))


def tidy(text: str) -> str:
    """Return the text on one line, with wrapped words rejoined and without marks of italics."""
    if text.isalpha() or not _UNTIDY.search(text):
        return text
    text = OTHER_MARKUP.sub("", text.replace("\xad", "").replace("&nbsp;", " "))
    text = ITALIC_MARKUP.sub(lambda match: match[match.lastindex or 0], text)
    return " ".join(unwrapped(Passage(text)).text.split())


def balanced(text: str, start: int, end: int) -> tuple[int, int]:
    """Widen a field by the marks at its edges that belong to it: a bracket or a question mark."""
    if _BRACKETS.search(text, start, end):
        for closer, opener in _PAIRS.items():
            opened, closed = text.find(opener, start, end), text.find(closer, start, end)
            if closed >= 0 and not 0 <= opened < closed:
                found = text.rfind(opener, max(0, start - 2), start)
                start = found if found >= 0 else start
            if text.rfind(opener, start, end) > text.rfind(closer, start, end):
                end = max(end, text.find(closer, end, end + 2) + 1)
        if text.count('"', start, end) % 2:
            leading = text[start - 1 : start] == '"' and text[end : end + 1] != '"'
            start, end = start - leading, end + (text[end : end + 1] == '"')
    if text[end : end + 1] in ("?", "!", "？", "！", "+"):
        end += 1
    elif text[end : end + 2] in (" ?", " !", "\xa0?", "\xa0!"):
        end += 2
    return start, end


def numbers(text: str) -> str:
    """Return pages, a volume or an issue, with a plain hyphen in a range."""
    return text if text.isascii() and text.isdigit() else _RANGE.sub("-", text.translate(_NARROW))


def date_parts(text: str, before: str = "") -> list[int]:
    """Return the year, and the month and day where they are plain. `before` may say 民國."""
    if len(text) == 4 and text.isdecimal():
        return [int(text)]
    text = fold(text) if not text.isascii() else text.lower()
    if year := _YEAR.search(text) or _YEAR.search(text.translate(_HAN_DIGITS)):
        parts = [int(year[0])]
    elif "民" in before + text and (year := _ROC_YEAR.search(text)):
        parts, year = [int(year[1]) + 1911], re.compile(r"\d+").search(text, year.start(1))
    if not year:
        return []
    if numeric := _NUMERIC_DATE.match(text, year.end()):
        rest = [int(number) for number in numeric.groups() if number]
    elif european := _DAY_FIRST.search(text):
        rest = [int(european[2]), int(european[1])]
    elif month := _MONTH.search(text):
        day = _DAY.search(text)
        rest = [month.lastindex or 0, *([int(day[0])] if day else [])]
    else:
        return parts
    return parts + rest if 1 <= rest[0] <= 12 and 1 <= rest[-1] <= 31 else parts


def _is_isbn(digits: str) -> bool:
    values = [10 if digit in "Xx" else int(digit) for digit in digits]
    if len(values) == 13:
        return (sum(values) + 2 * sum(values[1::2])) % 10 == 0
    return sum(place * value for place, value in enumerate(values, 1)) % 11 == 0


def identifier(text: str, before: str) -> tuple[str, str] | None:
    """Return the CSL name and value of a DOI, URL or ISBN, which a line's end may have broken."""
    text = "".join(text.split())
    if doi := _DOI.search(text.replace("%2F", "/")):
        url = _URL.match(text)
        if not url or "doi.org/" in url[0]:
            return "DOI", unquote(doi[0]) if url else doi[0]
    if url := _URL.search(text):
        return "URL", url[0]
    isbn = _ISBN.fullmatch(text)
    if isbn and "ISBN" not in before.upper() and not _is_isbn(re.sub(r"[-‐]", "", text)):
        return None
    return ("ISBN", text) if isbn and "PM" not in before else None
