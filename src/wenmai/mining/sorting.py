"""Putting hits in the order of their contexts."""

import numpy as np

from wenmai.compiled.kernel import kernel
from wenmai.corpus.corpus import Corpus
from wenmai.corpus.hits import Hits, in_shards, is_alphanumeric
from wenmai.errors import require_choice
from wenmai.text.characters import CLASS_SHIFT, CODE_MASK, SPACE, tables

SORTS = ("position", "left", "right", "match")
# A key is so many numbers, with three folded characters in each.
_NUMBERS, _PER_NUMBER, _CODE_BITS = 5, 3, 21
_LENGTH = _NUMBERS * _PER_NUMBER
_WORD_END, _FURTHEST = 1, 60


@kernel
def _context_keys(
    table: np.ndarray, codes: np.ndarray, nears: np.ndarray, fars: np.ndarray
) -> np.ndarray:
    """Return keys for the text from near to far: Chinese by character, and English by word."""
    keys = np.zeros((_NUMBERS, len(nears)), np.int64)
    for hit in range(len(nears)):
        step = 1 if fars[hit] > nears[hit] else -1
        place, stop = nears[hit] - (step < 0), fars[hit] - (step < 0)
        filled = 0
        while place != stop and filled < _LENGTH:
            other, is_word = place, is_alphanumeric(table[codes[place]])
            while is_word and other + step != stop and is_alphanumeric(table[codes[other + step]]):
                other += step
            first, last = min(place, other), max(place, other)
            place = other + step
            if table[codes[first]] >> CLASS_SHIFT == SPACE:
                continue
            for at in range(first, min(last + 1 + is_word, first + _LENGTH - filled)):
                code = np.int64(table[codes[at]] & CODE_MASK) if at <= last else _WORD_END
                number, slot = divmod(filled, _PER_NUMBER)
                keys[number, hit] |= code << (_CODE_BITS * (_PER_NUMBER - 1 - slot))
                filled += 1
    return keys


def sorted_hits(corpus: Corpus, hits: Hits, sort: str) -> Hits:
    """Sort by the first fifteen characters on that side, whatever their case, width or script."""
    require_choice("sort", sort, SORTS)
    if sort == "position":
        return hits
    keys = np.zeros((_NUMBERS, len(hits.starts)), np.int64)
    for number, here, (rows, near, far) in in_shards(corpus, hits):
        shard = corpus.snapshot.shards[number]
        if sort == "left":
            far = np.maximum(near - _FURTHEST, shard.bounds[rows])
        elif sort == "right":
            near, far = far, np.minimum(far + _FURTHEST, shard.ends[rows])
        keys[:, here] = _context_keys(tables().packed, shard.codes, near, far)
    return hits.take(np.lexsort(keys[::-1]))
