"""The plain model's Viterbi search, in integers, straight from code points to words."""

import numpy as np

from wenmai.compiled.kernel import inlined, kernel
from wenmai.compiled.keytable import KeyTable, scatter, slot_of
from wenmai.compiled.simd import LANES, WINDOW, aligned_zeros, load_window, prefetch, slide
from wenmai.crf.templates import TEMPLATE_BITS, TEMPLATE_MASK
from wenmai.files.models import Stored
from wenmai.language.atoms import EDGE
from wenmai.language.chinese.columns import (
    BEGINS,
    COLUMNS,
    ENDS,
    OFFSETS,
    PAIR,
    RARE_SYMBOL,
    SHAPE,
    SMALL_VALUES,
    SYMBOL,
    fill_columns,
)
from wenmai.language.chinese.tags import B1, B2, B3, NAMES, E, M, S
from wenmai.language.units import CHUNK_ROOM, CUT, JOIN, PADDING, read_chunk
from wenmai.strings.lexicon import Lexicon
from wenmai.text.characters import tables

# Where each column's rows begin. Pairs come last, numbered by a hash table.
_SHAPE_ROWS, _BEGINS_ROWS, _ENDS_ROWS, _SYMBOL_ROWS = (n * SMALL_VALUES for n in range(4))
_PAIR_ROWS = _SYMBOL_ROWS + RARE_SYMBOL + 1
# A path's score carries its last word's first unit, and whether the word before was a single.
_TRAIL_BITS = 16
_TRAIL = (1 << _TRAIL_BITS) - 1
_BARRED = -(1 << 48)
_LINE_END = ord("\n")
AS_OFFSETS = -1
ONE_TEXT = np.empty(0, np.int64)


def decoder_tables(plain: Stored, lexicon: Lexicon) -> tuple[np.ndarray, ...]:
    """Return `decode`'s last arguments, from a CRF over `columns.TEMPLATES` with 8-bit weights.

    A row of `windows` holds what one column value gives to four neighbouring units' tags.
    """
    keys = plain.arrays["keys"]
    column, place = np.divmod((keys & TEMPLATE_MASK).astype(np.uint8), len(OFFSETS))
    rows, is_pair = keys >> TEMPLATE_BITS, column == PAIR
    pairs = KeyTable(room=int(is_pair.sum()))
    rows[is_pair] = pairs.add(rows[is_pair])
    firsts = np.zeros(COLUMNS, np.int64)
    firsts[[PAIR, SYMBOL, SHAPE]] = _PAIR_ROWS, _SYMBOL_ROWS, _SHAPE_ROWS
    firsts[[BEGINS, ENDS]] = _BEGINS_ROWS, _ENDS_ROWS
    windows = aligned_zeros(_PAIR_ROWS + len(pairs) + 1, WINDOW // 4).view(np.int8)
    windows = windows.reshape(-1, len(OFFSETS), LANES)
    windows[rows + firsts[column], place, : len(NAMES)] = plain.arrays["emissions"]
    moves = np.rint(plain.arrays["transitions"] / plain.settings["step"]).astype(np.int64)
    return tables().packed, lexicon.slots, pairs.slots, windows.reshape(-1), moves << _TRAIL_BITS


@inlined
def _fill_scores(
    pairs: np.ndarray, windows: np.ndarray, columns: np.ndarray, count: int, scores: np.ndarray
) -> None:
    """Write each unit's tag scores to row `unit + 1` of `scores`."""
    for unit in range(count):
        at = np.uint64(unit)
        prefetch(pairs, 2 * np.int64(scatter(columns[PAIR, at], len(pairs))))
        prefetch(windows, (_SYMBOL_ROWS + columns[SYMBOL, at]) * WINDOW)
    for unit in range(count):
        at = np.uint64(unit)
        columns[PAIR, at] = pairs[slot_of(pairs, columns[PAIR, at]), 1]
        prefetch(windows, (_PAIR_ROWS + columns[PAIR, at]) * WINDOW)
    window = load_window(windows, _PAIR_ROWS * WINDOW)  # The unknown pair's row: zeros.
    for unit in range(count):
        at = np.uint64(unit)
        window += load_window(windows, (_PAIR_ROWS + columns[PAIR, at]) * WINDOW)
        window += load_window(windows, (_SYMBOL_ROWS + columns[SYMBOL, at]) * WINDOW)
        window += load_window(windows, (_SHAPE_ROWS + columns[SHAPE, at]) * WINDOW)
        window += load_window(windows, (_BEGINS_ROWS + columns[BEGINS, at]) * WINDOW)
        window += load_window(windows, (_ENDS_ROWS + columns[ENDS, at]) * WINDOW)
        window = slide(window, scores, unit * LANES)


@inlined
def _best_path(
    moves: np.ndarray, scores: np.ndarray, rules: np.ndarray, count: int, trails: np.ndarray
) -> int:
    """Leave the words' first units, last word first, in `trails[2]`, and return their number."""
    b1 = b2 = b3 = middle = end = _BARRED
    single = 0
    for unit in range(1, count):
        at = np.uint64(unit)
        # The last unit is padding: it only has to close the word before it.
        row = np.uint64(min(unit + 1, count - 1))
        opening = _BARRED if rules[at] == JOIN else 0
        going_on = _BARRED if rules[at] == CUT else 0
        after_end, after_single = end & ~_TRAIL | 2 * unit, single & ~_TRAIL | 2 * unit + 1
        end = max(
            max(b1 + moves[B1, E], b2 + moves[B2, E]), max(b3 + moves[B3, E], middle + moves[M, E])
        )
        middle = max(b3 + moves[B3, M], middle + moves[M, M])
        b3, b2 = b2 + moves[B2, B3], b1 + moves[B1, B2]
        b1 = max(after_end + moves[E, B1], after_single + moves[S, B1])
        single = max(after_end + moves[E, S], after_single + moves[S, S])
        b1 += opening + (np.int64(scores[row, B1]) << _TRAIL_BITS)
        single += opening + (np.int64(scores[row, S]) << _TRAIL_BITS)
        b2 += going_on + (np.int64(scores[row, B2]) << _TRAIL_BITS)
        b3 += going_on + (np.int64(scores[row, B3]) << _TRAIL_BITS)
        end += going_on + (np.int64(scores[row, E]) << _TRAIL_BITS)
        middle = max(2 * _BARRED, middle + going_on + (np.int64(scores[row, M]) << _TRAIL_BITS))
        trails[0, at], trails[1, at] = end & _TRAIL, single & _TRAIL
    trail, words = single & _TRAIL, 0
    while trail > 3:
        trails[2, np.uint64(words)] = trail >> 1
        trail = trails[np.uint64(trail & 1), np.uint64((trail >> 1) - 1)]
        words += 1
    return words


@kernel
def decode(
    codes: np.ndarray,
    bounds: np.ndarray,
    fixed: np.ndarray,
    separator: int,
    characters: np.ndarray,
    lexicon: np.ndarray,
    pairs: np.ndarray,
    windows: np.ndarray,
    moves: np.ndarray,
) -> np.ndarray:
    """Return the words with `separator` between, and a line end after each text of `bounds`.

    With AS_OFFSETS: each text's number of words, then each word's start and end. One array comes
    back, and the tables go in one by one, since the call costs as much as a short text does.
    """
    texts = max(1, len(bounds) - 1)
    room = min(len(codes) + PADDING, CHUNK_ROOM)
    symbols, starts = np.empty(room, np.uint32), np.empty(room, np.int64)
    rules, scores = np.empty(room, np.uint8), np.empty((room, LANES), np.int16)
    walk, columns = np.empty((4, room), np.int64), np.empty((COLUMNS, room), np.int64)
    out = np.empty(2 * len(codes) + texts, np.uint32)
    size = texts if separator == AS_OFFSETS else 0
    for text in range(texts):
        place, end = (bounds[text], bounds[text + 1]) if len(bounds) else (0, len(codes))
        text_start = size
        while place < end:
            count = read_chunk(characters, codes, fixed, place, end, symbols, starts, rules)
            place = starts[count - 1]
            fill_columns(lexicon, symbols, count, walk, columns)
            _fill_scores(pairs, windows, columns, count, scores)
            for word in range(_best_path(moves, scores, rules, count, walk) - 1, 0, -1):
                first = np.uint64(walk[2, np.uint64(word)])
                start, stop = starts[first], starts[np.uint64(walk[2, np.uint64(word - 1)])]
                if symbols[first] == EDGE:
                    continue
                if separator == AS_OFFSETS:
                    out[np.uint64(size)], out[np.uint64(size + 1)] = start, stop
                    size += 2
                    continue
                # Most words are one or two characters: copy those without a loop.
                out[np.uint64(size)] = codes[np.uint64(start)]
                out[np.uint64(size + stop - start - 1)] = codes[np.uint64(stop - 1)]
                for inner in range(1, stop - start - 1):
                    out[np.uint64(size + inner)] = codes[np.uint64(start + inner)]
                size += stop - start + 1
                out[np.uint64(size - 1)] = separator
        if separator == AS_OFFSETS:
            out[text] = (size - text_start) // 2
        else:
            size -= size > text_start
            out[size] = _LINE_END
            size += len(bounds) > 0
    return out[:size]
