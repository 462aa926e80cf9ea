"""What a word's characters say about it, as integer columns. Model files depend on these values."""

from typing import Any

import numpy as np

from wenmai.compiled.kernel import inlined, kernel
from wenmai.language.tagging.tokens import TaggerTokens
from wenmai.text.characters import CLASS_SHIFT, CODE_MASK, DIGIT, LETTER, MARK, SYMBOL, tables

# The first nine are keys of strings, and equal strings get equal keys in all of them.
# STEM is the word without its last character. An affix as long as the word is 0.
WORD, FIRST, LAST, FIRST_2, LAST_2, FIRST_3, LAST_3, LAST_4, STEM = range(9)
# SHAPE is the first runs of character classes; KINDS is the set of them, with LINK for a URL or
# e-mail address. LENGTH also tells which of the first characters repeat, as in 高高興興.
SHAPE, KINDS, LENGTH = range(9, 12)
SPELLING_COLUMNS = 12

_CAPITAL, _LINK = SYMBOL + 1, SYMBOL + 2
_SHAPE_RUNS = 4
_LONG = 7
_ZERO, _AT, _SLASH, _DOT, _W = map(ord, "0@/.w")
_WIDE_FIRST, _WIDE_LAST, _WIDE_SHIFT = 0xFF01, 0xFF5E, 0xFEE0
_FACTOR = 0x2545F4914F6CDD1D


@inlined
def _plain(packed: np.ndarray, code: int) -> np.int64:
    """Return a folded character. All digits are one."""
    entry = np.int64(packed[min(np.uint64(code), np.uint64(len(packed) - 1))])
    return np.int64(_ZERO) if entry >> CLASS_SHIFT == DIGIT else entry & CODE_MASK


@inlined
def _key(packed: np.ndarray, codes: np.ndarray, start: int, end: int) -> np.int64:
    key = np.int64(0)
    for place in range(start, end):
        key = (key + _plain(packed, codes[np.uint64(place)])) * _FACTOR
        key ^= key >> 29
    return key


@inlined
def _shape(packed: np.ndarray, codes: np.ndarray, start: int, end: int) -> tuple[int, int]:
    shape = kinds = runs = before = earlier = 0
    latest = -1
    for place in range(start, end):
        code: Any = np.int64(codes[np.uint64(place)])
        entry: Any = np.int64(packed[min(code, len(packed) - 1)])
        kind, folded = entry >> CLASS_SHIFT, entry & CODE_MASK
        if kind == MARK:
            continue
        if _WIDE_FIRST <= code <= _WIDE_LAST:
            code -= _WIDE_SHIFT
        if kind == LETTER and code != folded:
            kind = _CAPITAL
        if (
            folded == before == _SLASH
            or (folded == _AT and kinds)
            or (folded == _DOT and before == earlier == _W)
        ):
            kinds |= 1 << _LINK
        kinds |= 1 << kind
        run = folded if kind == SYMBOL else kind
        if run != latest and runs < _SHAPE_RUNS:
            shape, runs = shape * 131 + run + 1, runs + 1
        latest, before, earlier = run, folded, before
    return shape, kinds if kinds < 1 << _LINK or not kinds & (1 << LETTER) else 1 << _LINK


@inlined
def _repeats(packed: np.ndarray, codes: np.ndarray, start: int, end: int) -> int:
    repeats = 0
    for place in range(start + 1, min(end, start + 4)):
        code = _plain(packed, codes[place])
        repeats = 4 * repeats + (code == _plain(packed, codes[place - 1]))
        repeats += 2 * (place > start + 1 and code == _plain(packed, codes[place - 2]))
    return repeats


@kernel
def _fill(
    packed: np.ndarray, codes: np.ndarray, starts: np.ndarray, ends: np.ndarray, out: np.ndarray
) -> None:
    for token in range(len(starts)):
        start, end = starts[token], ends[token]
        length = end - start
        if length == 0:
            continue
        out[WORD, token] = _key(packed, codes, start, end)
        out[FIRST, token] = _key(packed, codes, start, start + 1)
        out[LAST, token] = _key(packed, codes, end - 1, end)
        if length > 2:
            out[FIRST_2, token] = _key(packed, codes, start, start + 2)
            out[LAST_2, token] = _key(packed, codes, end - 2, end)
            out[STEM, token] = _key(packed, codes, start, end - 1)
        if length > 3:
            out[FIRST_3, token] = _key(packed, codes, start, start + 3)
            out[LAST_3, token] = _key(packed, codes, end - 3, end)
        if length > 4:
            out[LAST_4, token] = _key(packed, codes, end - 4, end)
        out[SHAPE, token], out[KINDS, token] = _shape(packed, codes, start, end)
        out[LENGTH, token] = min(length, _LONG) + (_LONG + 1) * _repeats(packed, codes, start, end)


@kernel
def _keys(
    packed: np.ndarray, codes: np.ndarray, starts: np.ndarray, ends: np.ndarray
) -> np.ndarray:
    keys = np.empty(len(starts), np.int64)
    for span in range(len(starts)):
        keys[span] = _key(packed, codes, starts[span], ends[span])
    return keys


def word_keys(codes: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    """Return the WORD column alone."""
    return _keys(tables().packed, codes, starts, ends)


def spelling_columns(tokens: TaggerTokens, spare: int = 0) -> np.ndarray:
    """Return columns × tokens, with `spare` more columns of zeros for the caller to fill."""
    columns = np.zeros((SPELLING_COLUMNS + spare, len(tokens.starts)), np.int64)
    _fill(tables().packed, tokens.codes, tokens.starts, tokens.ends, columns)
    return columns
