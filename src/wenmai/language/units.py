"""Text as the units that a segmenter labels: single Han characters, and whole atoms.

A text is read in chunks, so that a line of any length takes little memory. Each chunk is padded
with EDGE units, which also stand for white space.
"""

from typing import NamedTuple

import numpy as np

from wenmai.compiled.kernel import inlined, kernel
from wenmai.language.atoms import (
    ADDRESS,
    EDGE,
    SIGN,
    SYLLABLES,
    class_at,
    emoji_end,
    run_end,
    word_end,
)
from wenmai.text import characters
from wenmai.text.characters import CLASS_SHIFT, CODE_MASK, HAN

# What may happen before a unit or a character: the model's choice, a cut, or no cut.
FREE, CUT, JOIN = range(3)
NO_RULES = np.empty(0, np.uint8)
FIRST_HAN = 0x3400
LEFT_PADDING = 2
PADDING = LEFT_PADDING + 1
LONGEST_WORD = 200
_CHUNK = 2048
CHUNK_ROOM = 2 * _CHUNK + LONGEST_WORD + PADDING
_NAME_DOTS = tuple(map(ord, "·‧•・"))
_REPEATING = tuple(map(ord, ".…⋯—─―-~!?=*_。"))
_FIRST_PRINTABLE = ord("!")


@inlined
def _other_unit(
    table: np.ndarray, codes: np.ndarray, start: int, end: int
) -> tuple[int, int, bool]:
    """Return the end and symbol of a unit that is not Han, and whether it is a token alone."""
    kind, symbol = table[codes[start]] >> CLASS_SHIFT, int(table[codes[start]] & CODE_MASK)
    if kind == characters.SPACE or kind == characters.PHONETIC:
        unit = EDGE if kind == characters.SPACE else SYLLABLES
        return run_end(table, codes, start, end, kind), unit, True
    if kind == characters.LETTER or kind == characters.DIGIT:
        place, unit = word_end(table, codes, start, end)
        return place, unit, unit == ADDRESS
    if kind == characters.EMOJI or kind == characters.FLAG:
        return emoji_end(table, codes, start, end), SIGN, True
    place = start + 1
    if symbol in _REPEATING:
        while place < end and codes[place] == codes[start]:
            place += 1
    elif symbol in _NAME_DOTS and class_at(table, codes, place, end) == HAN:
        return place, _NAME_DOTS[0], False
    place = run_end(table, codes, place, end, characters.MARK)
    return place, symbol if symbol >= _FIRST_PRINTABLE else SIGN, True


@inlined
def read_chunk(
    table: np.ndarray,
    codes: np.ndarray,
    fixed: np.ndarray,
    place: int,
    end: int,
    symbols: np.ndarray,
    starts: np.ndarray,
    rules: np.ndarray,
) -> int:
    """Fill the three arrays with the chunk that starts at `place`, and return its length.

    A unit ends where the next starts. `fixed` is a rule for each character, or is empty.
    """
    for count in range(LEFT_PADDING):
        symbols[count], starts[count], rules[count] = EDGE, place, CUT
    count, after_token = LEFT_PADDING, True
    while place < end:
        rule = fixed[np.uint64(place)] if len(fixed) else FREE
        if count > _CHUNK and rule != JOIN and (after_token or count > 2 * _CHUNK):
            break
        entry = table[codes[np.uint64(place)]]
        following, symbol, is_token = place + 1, np.int64(entry & CODE_MASK), False
        if entry >> CLASS_SHIFT != HAN:
            following, symbol, is_token = _other_unit(table, codes, place, end)
            # An atom joins only with Han characters, and a name's dot stands between two.
            after_token |= symbols[count - 1] <= SIGN
            is_token |= after_token and symbol > SIGN
        elif class_at(table, codes, following, end) == characters.MARK:
            following = run_end(table, codes, following, end, characters.MARK)
        if rule == FREE and (is_token or after_token):
            rule = CUT
        at = np.uint64(count)
        symbols[at], starts[at], rules[at] = symbol, place, rule
        count, place, after_token = count + 1, following, is_token
    symbols[count], starts[count], rules[count] = EDGE, place, CUT
    return count + 1


class Units(NamedTuple):
    """The chunks of some texts, end to end. `bounds` marks the chunks, and `texts` their texts."""

    symbols: np.ndarray
    starts: np.ndarray
    rules: np.ndarray
    bounds: np.ndarray
    texts: np.ndarray

    @classmethod
    def of(cls, codes: np.ndarray, bounds: np.ndarray, fixed: np.ndarray = NO_RULES) -> "Units":
        chunks = len(bounds) + len(codes) // (_CHUNK - PADDING)
        room = len(codes) + PADDING * chunks
        units = cls(
            np.empty(room, np.uint32),
            np.empty(room, np.int64),
            np.empty(room, np.uint8),
            np.zeros(chunks + 1, np.int64),
            np.empty(chunks, np.int64),
        )
        chunks = _read_all(characters.tables().packed, codes, bounds, fixed, units)
        return units.part(0, chunks)

    @property
    def han(self) -> np.ndarray:
        """The symbols, with a separator for each one that is not a Han character."""
        return self.symbols * (self.symbols >= FIRST_HAN)

    def part(self, first: int, end: int) -> "Units":
        """Return chunks `first` up to `end`."""
        bounds = self.bounds[first : end + 1]
        arrays = (array[bounds[0] : bounds[-1]] for array in self[:3])
        return Units._make((*arrays, bounds - bounds[0], self.texts[first:end]))

    def words(self, begins: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return the first unit of each word that `begins` marks, and the unit after its last."""
        firsts = np.flatnonzero(begins)
        is_word = self.symbols[firsts[:-1]] != EDGE
        return firsts[:-1][is_word], firsts[1:][is_word]


@kernel
def _read_all(
    table: np.ndarray, codes: np.ndarray, bounds: np.ndarray, fixed: np.ndarray, units: Units
) -> int:
    chunk = 0
    for text in range(len(bounds) - 1):
        place, end = bounds[text], bounds[text + 1]
        while place < end:
            at = units.bounds[chunk]
            symbols, starts, rules = units.symbols[at:], units.starts[at:], units.rules[at:]
            at += read_chunk(table, codes, fixed, place, end, symbols, starts, rules)
            place = units.starts[at - 1]
            units.texts[chunk], units.bounds[chunk + 1] = text, at
            chunk += 1
    return chunk
