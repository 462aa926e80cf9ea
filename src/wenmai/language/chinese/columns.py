"""What the plain segmenter knows of each unit, as integer columns.

Every template reads one cell, from two units back to one ahead. So all that a value gives to its
neighbours fits in one row, and the decoder looks it up once.
"""

import numpy as np

from wenmai.compiled.kernel import inlined, kernel
from wenmai.language.atoms import EDGE, PERCENT, SIGN
from wenmai.language.units import CHUNK_ROOM, FIRST_HAN, Units
from wenmai.strings.lexicon import SYMBOL_BITS, TAG_MASK, Lexicon, expect_child, extend

PAIR, SYMBOL, SHAPE, BEGINS, ENDS = range(5)
COLUMNS = 5
OFFSETS = (1, 0, -1, -2)
TEMPLATES = [[(offset, column)] for column in range(COLUMNS) for offset in OFFSETS]

# A lexicon's tags run from 1 to 7. BEGINS and ENDS hold the tag of the two-unit word that begins
# or ends at a unit, then the tag and the length of the longest word that does.
TAG_BITS = 3
_SHORT_TAG = (1 << TAG_BITS) - 1
_LONG = 5
SMALL_VALUES = 1 << 9
RARE_SYMBOL = 0xFFFF
_HAN, _NUMERAL, _DIGITS, _LETTERS, _OTHER = range(5)
_KINDS = 5
_LAST_HAN = 0x9FFF
NUMERALS = "〇○零一二三四五六七八九十百千万亿两廿卅几"


def _kinds_of_symbols() -> np.ndarray:
    kinds = np.full(_LAST_HAN + 2, _OTHER, np.uint8)
    kinds[FIRST_HAN:] = _HAN
    kinds[EDGE + 1 : PERCENT + 1], kinds[PERCENT + 1 : SIGN] = _DIGITS, _LETTERS
    kinds[list(map(ord, NUMERALS))] = _NUMERAL
    return kinds


_KIND_OF = _kinds_of_symbols()


@inlined
def fill_columns(
    slots: np.ndarray, symbols: np.ndarray, count: int, walk: np.ndarray, columns: np.ndarray
) -> None:
    """Fill one chunk's columns. `slots` is a lexicon's, and `walk` is room for walking it."""
    before = far = np.int64(EDGE)
    kind = kind_before = _OTHER
    going = 0
    for unit in range(count):
        at = np.uint64(unit)
        symbol = np.int64(symbols[at])
        after = np.int64(symbols[np.uint64(min(unit + 1, count - 1))])
        kind_after = int(_KIND_OF[np.uint64(min(int(after), _LAST_HAN + 1))])
        # Repeats tell of words such as 看看, 看一看 and 研究研究.
        repeat = max(3 * (symbol == after), 2 * (before == after), np.int64(far == symbol))
        columns[PAIR, at] = (symbol << SYMBOL_BITS) | after
        columns[SYMBOL, at] = min(symbol, RARE_SYMBOL)
        columns[SHAPE, at] = 4 * ((kind_before * _KINDS + kind) * _KINDS + kind_after) + repeat
        columns[BEGINS, at] = columns[ENDS, at] = 0
        far, before, kind_before, kind = before, symbol, kind, kind_after
        # Only two Han characters can open an entry.
        walk[0, np.uint64(going)], walk[1, np.uint64(going)] = unit, len(slots) + symbol
        going += int(min(symbol, after) >= FIRST_HAN)
        expect_child(slots, len(slots) + symbol, after)
    length = 1
    while going:
        length += 1
        going, found = extend(slots, symbols, count, length, going, walk)
        for index in range(going):
            following = symbols[np.uint64(walk[0, index] + length)]
            expect_child(slots, walk[1, index], following)
        for index in range(found):
            first, last = np.uint64(walk[2, index]), np.uint64(walk[2, index] + length - 1)
            code = slots[np.uint64(walk[3, index])] & TAG_MASK
            if length > 2:
                code = (code | ((min(length, _LONG) - 2) << TAG_BITS)) << TAG_BITS
            columns[BEGINS, first] = columns[BEGINS, first] & _SHORT_TAG | code
            columns[ENDS, last] = columns[ENDS, last] & _SHORT_TAG | code


@kernel
def _fill_all(
    slots: np.ndarray, symbols: np.ndarray, bounds: np.ndarray, result: np.ndarray
) -> None:
    walk = np.empty((4, CHUNK_ROOM), np.int64)
    columns = np.empty((COLUMNS, CHUNK_ROOM), np.int64)
    for chunk in range(len(bounds) - 1):
        first, count = bounds[chunk], bounds[chunk + 1] - bounds[chunk]
        fill_columns(slots, symbols[first:], count, walk, columns)
        for column in range(COLUMNS):
            for unit in range(count):
                result[column, first + unit] = columns[column, unit]


def plain_columns(units: Units, lexicon: Lexicon) -> np.ndarray:
    result = np.empty((COLUMNS, len(units.symbols)), np.int64)
    _fill_all(lexicon.slots, units.symbols, units.bounds, result)
    return result
