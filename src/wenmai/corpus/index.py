"""A shard's inverted index: Han characters, their pairs, and the stems of other words.

A term of one or two characters is their code points in one number, as `spell` gives them. Any
other term is negative: a hash of its stem. No term depends on the segmenter.
"""

from typing import NamedTuple

import numpy as np
from Stemmer import Stemmer

from wenmai.compiled.distinct import distinct
from wenmai.compiled.kernel import kernel
from wenmai.compiled.keytable import KeyTable
from wenmai.text import characters
from wenmai.text.characters import DIGIT, EMOJI, HAN, LETTER, MARK, PHONETIC
from wenmai.text.codes import bounds_of, hash_spans, hash_strings, span_texts

CODE_BITS = 21
_NEGATIVE = np.int64(-1 << 63)
_SPACE, _RETURN, _LINE_FEED = map(ord, " \r\n")


class Terms(NamedTuple):
    """Text `i` has `keys[bounds[i]:bounds[i + 1]]`, in order. A pair follows its second character.

    The nth negative key is of the word `forms[numbers[n]]`, whose stem has that place in `stems`.
    """

    keys: np.ndarray
    bounds: np.ndarray
    numbers: np.ndarray
    forms: list[str]
    stems: list[str]


@kernel
def _scan(
    classes: np.ndarray, spellings: np.ndarray, codes: np.ndarray, bounds: np.ndarray
) -> tuple[np.ndarray, ...]:
    """Return the terms, their bounds, and each word's place among them, start and end."""
    keys, term_bounds = np.empty(2 * len(codes), np.int64), np.empty(len(bounds), np.int64)
    words = np.empty((len(codes), 3), np.int64)
    size = count = term_bounds[0] = 0
    for text in range(len(bounds) - 1):
        before, is_han, gap, in_word = 0, False, 0, False
        for place in range(bounds[text], bounds[text + 1]):
            written = codes[np.uint64(place)]
            kind = classes[written]
            if kind == LETTER or kind == DIGIT or (kind == MARK and in_word):
                if not in_word:
                    words[count, 0], words[count, 1] = size, place
                    size, count = size + 1, count + 1
                words[count - 1, 2] = place + 1
                before, in_word = 0, True
                continue
            in_word = False
            if kind == HAN or kind == PHONETIC or kind == EMOJI:
                code = np.int64(spellings[written])
                keys[np.uint64(size)] = code
                keys[np.uint64(size + 1)] = (before << CODE_BITS) | code
                size += 1 + (before != 0 and (kind == HAN or (kind == PHONETIC and not gap)))
                before, is_han, gap = code * (kind != EMOJI), kind == HAN, 0
            else:
                # As in a concordance, Han characters pair over a gap that wrapping may have left.
                step = (written == _RETURN) + 2 * (written == _SPACE or written == _LINE_FEED)
                before *= is_han and step > gap
                gap = step
        term_bounds[text + 1] = size
    return keys[:size], term_bounds, words[:count]


def terms_of(codes: np.ndarray, bounds: np.ndarray) -> Terms:
    spellings = characters.spellings()
    keys, term_bounds, words = _scan(characters.tables().classes, spellings, codes, bounds)
    places, starts, ends = words.T.copy()
    spelt = spellings.take(codes)
    numbers, examples = distinct(hash_spans(spelt, starts, ends))
    forms = span_texts(spelt, starts[examples], ends[examples])
    stems = Stemmer("english", 0).stemWords(forms)
    keys[places] = (hash_strings(stems) | _NEGATIVE)[numbers]
    return Terms(keys, term_bounds, numbers, forms, stems)


def is_character(keys: np.ndarray) -> np.ndarray:
    return (keys >= 0) & (keys < 1 << CODE_BITS)


def folded_keys(keys: np.ndarray) -> np.ndarray:
    folds, codes = characters.tables().folds, np.maximum(keys, 0)
    first, second = folds[codes >> CODE_BITS], folds[codes & ((1 << CODE_BITS) - 1)]
    return np.where(keys < 0, keys, (first.astype(np.int64) << CODE_BITS) | second)


@kernel
def count_by_row(ids: np.ndarray, bounds: np.ndarray, size: int) -> tuple[np.ndarray, ...]:
    """Count the ids below `size` row by row, as a sparse matrix. Negative ids are skipped."""
    columns, counts = np.empty(len(ids), np.int32), np.empty(len(ids), np.int32)
    row_bounds, latest = np.zeros(len(bounds), np.int64), np.full(size, -1, np.int64)
    cells = 0
    for row in range(len(bounds) - 1):
        for place in range(bounds[row], bounds[row + 1]):
            number = ids[np.uint64(place)]
            if number < 0:
                continue
            if latest[number] < row_bounds[row]:
                latest[number], columns[cells], counts[cells] = cells, number, 0
                cells += 1
            counts[latest[number]] += 1
        row_bounds[row + 1] = cells
    return counts[:cells], columns[:cells], row_bounds


@kernel
def transpose(
    counts: np.ndarray, terms: np.ndarray, bounds: np.ndarray, free: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Return a sparse matrix's rows and counts by column. Column `c` starts at `free[c]`."""
    rows, frequencies = np.empty(len(terms), np.int32), np.empty(len(terms), np.uint16)
    for row in range(len(bounds) - 1):
        for cell in range(bounds[row], bounds[row + 1]):
            at = free[terms[cell]]
            rows[at], frequencies[at] = row, min(counts[cell], 0xFFFF)
            free[terms[cell]] += 1
    return rows, frequencies


class Index(NamedTuple):
    """Terms are sorted by `folded`. Term `t` is in `rows[bounds[t]:bounds[t + 1]]`, so often."""

    folded: np.ndarray
    keys: np.ndarray
    bounds: np.ndarray
    rows: np.ndarray
    frequencies: np.ndarray
    lengths: np.ndarray

    @classmethod
    def of(cls, codes: np.ndarray, bounds: np.ndarray) -> "Index":
        terms = terms_of(codes, bounds)
        table = KeyTable(room=len(terms.keys) // 16)
        ids = table.add(terms.keys)
        counts, numbers, row_bounds = count_by_row(ids, terms.bounds, len(table) + 1)
        keys = table.keys()
        folded = folded_keys(keys)
        order = np.argsort(folded)
        term_bounds = bounds_of(np.bincount(numbers, minlength=len(table) + 1)[1:][order])
        free = np.zeros(len(table) + 1, np.int64)
        free[order + 1] = term_bounds[:-1]
        rows, frequencies = transpose(counts, numbers, row_bounds, free)
        lengths = np.diff(terms.bounds)
        return cls(folded[order], keys[order], term_bounds, rows, frequencies, lengths)
