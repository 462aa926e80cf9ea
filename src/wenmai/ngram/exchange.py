"""Word classes by the exchange algorithm (Martin, Liermann and Ney).

Each word in turn moves to the class that makes the text likeliest under a class bigram model:
the one that maximises Σ f(n(c, d)) - 2 Σ f(n(c)), where f(n) = n ln n.
"""

import numpy as np
from scipy.sparse import coo_array

from wenmai.compiled.kernel import inlined, kernel
from wenmai.ngram.vocabulary import MARKERS

_FIRST_FREE = len(MARKERS)
_PASSES = 5
_TABULATED = 1 << 16

# A sparse matrix as kernels take it: bounds, columns and values.
Rows = tuple[np.ndarray, np.ndarray, np.ndarray]


@inlined
def _f(table: np.ndarray, count: int) -> float:
    return table[np.uint64(count)] if count < _TABULATED else count * np.log(count)


@inlined
def _neighbours(rows: Rows, word: int, classes: np.ndarray, counts: np.ndarray) -> int:
    """Count the classes of the words beside `word`, and return how often it is beside itself."""
    bounds, words, values = rows
    for group in range(len(counts)):
        counts[group] = 0
    doubled = 0
    for cell in range(bounds[word], bounds[word + 1]):
        if words[cell] == word:
            doubled = values[cell]
        else:
            counts[classes[words[cell]]] += values[cell]
    return doubled


@inlined
def _shift(pairs: np.ndarray, sides: np.ndarray, group: int, doubled: int, sign: int) -> None:
    for side in range(2):
        for other in range(sides.shape[1]):
            if sides[side, other]:
                pairs[side, other, group] += sign * sides[side, other]
                pairs[1 - side, group, other] += sign * sides[side, other]
        pairs[side, group, group] += sign * doubled


@kernel
def _exchange(
    before: Rows,
    after: Rows,
    words: np.ndarray,
    counts: np.ndarray,
    classes: np.ndarray,
    pairs: np.ndarray,
    sizes: np.ndarray,
    table: np.ndarray,
) -> None:
    """Move each word. `pairs` has the class bigram counts and their transpose, to read by row."""
    sides, gains = np.empty((2, len(sizes)), np.int32), np.empty(len(sizes))
    for word in words:
        doubled = _neighbours(before, word, classes, sides[0])
        _neighbours(after, word, classes, sides[1])
        _shift(pairs, sides, classes[word], doubled, -1)
        sizes[classes[word]] -= counts[word]
        for group in range(len(sizes)):
            own, left, right = pairs[0, group, group], sides[0, group], sides[1, group]
            # The loop below counts the diagonal cell once from each side: correct for that.
            gain = _f(table, own + left + right + doubled) + _f(table, own)
            gain -= _f(table, own + left) + _f(table, own + right)
            growth = _f(table, sizes[group] + counts[word]) - _f(table, sizes[group])
            gains[group] = gain - 2 * growth
        for side in range(2):
            for other in range(len(sizes)):
                more, row = sides[side, other], pairs[side, other]
                if more:
                    for group in range(len(row)):
                        gains[group] += _f(table, row[group] + more) - _f(table, row[group])
        classes[word] = _FIRST_FREE + gains[_FIRST_FREE:].argmax()
        _shift(pairs, sides, classes[word], doubled, 1)
        sizes[classes[word]] += counts[word]


def word_classes(tokens: np.ndarray, size: int, count: int) -> np.ndarray:
    """Return each word's class. The markers keep their ids, and up to `count` classes follow."""
    ones = np.ones(len(tokens) - 1, np.int32)
    after = coo_array((ones, (tokens[:-1], tokens[1:])), (size, size)).tocsr()
    before = after.T.tocsr()
    counts = np.bincount(tokens, minlength=size)
    words = _FIRST_FREE + np.argsort(-counts[_FIRST_FREE:], kind="stable")
    classes = np.arange(size, dtype=np.int32)
    classes[words] = _FIRST_FREE + np.minimum(np.arange(len(words)), count - 1)
    total = _FIRST_FREE + count
    cells = classes[tokens[:-1]] * total + classes[tokens[1:]]
    pairs = np.bincount(cells, minlength=total**2).reshape(total, total).astype(np.int32)
    pairs = np.array([pairs, pairs.T], order="C")
    sizes = np.bincount(classes[tokens], minlength=total)
    table = np.arange(_TABULATED) * np.log(np.maximum(np.arange(_TABULATED), 1))
    rows = [(matrix.indptr, matrix.indices, matrix.data) for matrix in (before, after)]
    for _ in range(_PASSES):
        _exchange(*rows, words, counts, classes, pairs, sizes, table)
    return np.unique(classes, return_inverse=True)[1].astype(np.int32)
