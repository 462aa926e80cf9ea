"""Tokens of references: runs of letters or digits, links, and single marks or Han characters."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from wenmai.compiled.kernel import inlined, kernel
from wenmai.references.passage import Passage
from wenmai.text import characters
from wenmai.text.characters import CLASS_SHIFT, CODE_MASK, DIGIT, LETTER, MARK, SPACE
from wenmai.text.codes import pack

# A token's kind. A punctuation mark's kind is its code point, so every word's is below MARKS.
LOWER, CAPITALISED, MIXED, INITIAL, SMALL_LETTER, FEW_CAPITALS, CAPITALS = range(1, 8)
CASELESS, HAN, ROMAN = range(8, 11)
# Numbers, and then links, which segments treat as numbers.
ONE_DIGIT, TWO_DIGITS, THREE_DIGITS, FOUR_DIGITS, MANY_DIGITS, YEAR, URL, DOI = range(11, 19)
MARKS = 32
# Italics as they survive in plain text: HTML or JATS tags, and Markdown's stars.
ITALIC_MARKUP = re.compile(r"<(?:i|em|italic)>([^<>]*)</(?:i|em|italic)>|\*(\w[^*\n]*)\*")
OTHER_MARKUP = re.compile(
    r"</?(?:b|strong|span|su[bp]|a|p|li|br|div|u|sc|bold)\b(?: [^<>]*)?/?>|(?<=&)amp;|&nbsp;"
)
_ALPHABETS_END = 0x2000
_WIDE, _WIDE_END, _WIDE_SHIFT = 0xFF01, 0xFF5F, 0xFEE0
_UPPER = 1 << 31
_MIX = 0x100000001B3
_HTTP, _WWW = (sum(ord(c) << 8 * i for i, c in enumerate(s)) for s in ("http", "www."))
_ALIKE = {
    "-": "‐‑‒−",
    "–": "—―~〜─",
    '"': "“”„‟«»‹›「」『』″",
    "'": "‘’‚`´′",
    ".": "。",
    ",": "、",
    "[": "【〔",
    "]": "】〕",
    "〈": "<\u2329",
    "〉": ">\u232a",
    "·": "•・‧",
}


class ReferenceTokens(NamedTuple):
    """Tokens, of which passage `p` has `bounds[p]` up to `bounds[p + 1]`, with offsets into it."""

    bounds: np.ndarray
    starts: np.ndarray
    ends: np.ndarray
    words: np.ndarray
    prefixes: np.ndarray
    suffixes: np.ndarray
    kinds: np.ndarray
    spaced: np.ndarray
    italic: np.ndarray


@cache
def _tables() -> tuple[np.ndarray, np.ndarray]:
    """Return each character's class, case and fold without accents, and each mark's kind."""
    packed = characters.tables().packed.copy()
    for code in range(_ALPHABETS_END):
        if (letter := chr(code)).isalpha():
            bare = ord(unicodedata.normalize("NFD", letter.lower())[0])
            packed[code] = packed[code] & ~np.uint32(CODE_MASK) | bare | letter.isupper() * _UPPER
    packed[_WIDE:_WIDE_END] = packed[_WIDE - _WIDE_SHIFT : _WIDE_END - _WIDE_SHIFT]
    kinds = np.arange(1 << 16, dtype=np.int64).clip(MARKS)
    for mark, others in _ALIKE.items():
        kinds[list(map(ord, others))] = ord(mark)
    return packed, kinds


@inlined
def pack_bits(high: int, low: int, low_bits: int) -> Any:
    return np.int64(high) << low_bits | low


@inlined
def is_number(kind: int) -> bool:
    return ONE_DIGIT <= kind < MARKS


@inlined
def _class(entry: int) -> int:
    return (entry >> CLASS_SHIFT) & 15


@inlined
def _code(entry: int) -> int:
    return entry & CODE_MASK


@inlined
def _link_kind(text: np.ndarray, at: int, end: int) -> int:
    if at + 8 > end:
        return 0
    head = 0
    for step in range(4):
        head |= min(_code(text[at + step]), 255) << 8 * step
    if head == _WWW:
        return URL
    if head == _HTTP:
        colon = at + 4 + (text[at + 4] & CODE_MASK == ord("s"))
        return URL if text[colon] & CODE_MASK == ord(":") else 0
    if head & 0xFFFFFF != ord("1") | ord("0") << 8 | ord(".") << 16:
        return 0
    slash = at + 3
    while slash < end - 1 and _class(text[slash]) == DIGIT:
        slash += 1
    return DOI if slash >= at + 7 and text[slash] & CODE_MASK == ord("/") else 0


@inlined
def _link_end(text: np.ndarray, at: int, end: int) -> int:
    """Return where a link ends: at a space or a CJK character, less closing punctuation."""
    last, depth = at, 0
    while at < end and _class(text[at]) != SPACE and text[at] & CODE_MASK < 0x2018:
        code = text[at] & CODE_MASK
        depth += (code == ord("(")) - (code == ord(")"))
        if depth < 0 or (code == ord(",") and depth == 0):
            break
        at += 1
        if LETTER <= _class(text[at - 1]) <= DIGIT or code == ord("/") or code == ord(")"):
            last = at
    return last


@inlined
def _word_kind(length: int, capitals: int, first: int, roman: bool) -> int:
    if capitals == 0:
        if first & CODE_MASK >= 0x590:
            return CASELESS
        return SMALL_LETTER if length == 1 else LOWER
    if length == 1:
        return INITIAL
    if capitals == length:
        return ROMAN if roman else FEW_CAPITALS if length <= 3 else CAPITALS
    return CAPITALISED if capitals == 1 and first >= _UPPER else MIXED


@kernel
def _tokenize(
    text: np.ndarray,
    limits: np.ndarray,
    slanted: np.ndarray,
    mark_kinds: np.ndarray,
    out: ReferenceTokens,
) -> None:
    count = 0
    for passage in range(len(limits) - 1):
        origin, end = limits[passage], limits[passage + 1]
        at, spaced = origin, 1
        while at < end:
            start, first = at, text[at]
            group = _class(first)
            at += 1
            if group == SPACE or group == MARK:
                spaced |= group == SPACE
                continue
            word = prefix = suffix = _code(first)
            kind = _link_kind(text, start, end) if LETTER <= group <= DIGIT else 0
            if kind:
                at, word, prefix, suffix = _link_end(text, start, end), kind, kind, kind
            elif group == LETTER:
                at, word, length, capitals, roman = start, 0, 0, 0, True
                while at < end and (_class(text[at]) == LETTER or _class(text[at]) == MARK):
                    if _class(text[at]) == LETTER:
                        code = _code(text[at])
                        word = word * _MIX + code
                        suffix = (suffix << 16 | code & 0xFFFF) & 0xFFFFFFFFFFFF
                        length += 1
                        capitals += text[at] >= _UPPER
                        roman &= (code == ord("i")) | (code == ord("v")) | (code == ord("x"))
                        if length <= 4:
                            prefix = word
                    at += 1
                kind = _word_kind(length, capitals, first, roman)
            elif group == DIGIT:
                value = word - ord("0")
                while at < end and _class(text[at]) == DIGIT:
                    value = min(value * 10 + _code(text[at]) - ord("0"), 1 << 40)
                    at += 1
                kind = ONE_DIGIT + min(at - start, 5) - 1
                if kind == FOUR_DIGITS and 1450 <= value < 2100:
                    kind = YEAR
                # A number is known by its size alone; `suffixes` keeps its value.
                word = prefix = -(value // 50 if kind == YEAR else kind)
                suffix = value
            elif group == characters.HAN or group == characters.PHONETIC:
                kind = HAN
            else:
                kind = mark_kinds[min(word, len(mark_kinds) - 1)]
            out.starts[count], out.ends[count] = start - origin, at - origin
            out.words[count], out.prefixes[count], out.suffixes[count] = word, prefix, suffix
            out.kinds[count], out.spaced[count], out.italic[count] = kind, spaced, slanted[start]
            count, spaced = count + 1, 0
        out.bounds[passage + 1] = count


def tokenize(passages: Sequence[Passage]) -> ReferenceTokens:
    packed, mark_kinds = _tables()
    codes, limits = pack([passage.text for passage in passages])
    slanted = np.zeros(len(codes), np.bool_)
    for origin, passage in zip(limits.tolist(), passages, strict=False):
        for start, end in passage.italics:
            slanted[origin + start : origin + end] = True
        if ">" in passage.text or "&" in passage.text:
            for match in OTHER_MARKUP.finditer(passage.text):
                codes[origin + match.start() : origin + match.end()] = ord(" ")
        if "</" in passage.text or "*" in passage.text:
            for match in ITALIC_MARKUP.finditer(passage.text):
                start, end = match.span(match.lastindex or 0)
                slanted[origin + start : origin + end] = True
                codes[origin + match.start() : origin + start] = ord(" ")
                codes[origin + end : origin + match.end()] = ord(" ")
    room = np.empty((len(ReferenceTokens._fields) - 1, len(codes)), np.int64)
    tokens = ReferenceTokens(np.zeros(len(limits), np.int64), *room)
    _tokenize(packed.take(codes), limits, slanted, mark_kinds, tokens)
    return ReferenceTokens(tokens.bounds, *room[:, : tokens.bounds[-1]])
