"""Near-duplicates: documents that share most of their pairs of neighbouring words.

Minimum hashes propose candidates, signatures rule most of them out by bit operations, and the
rest are checked against the text.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd

from wenmai.compiled.distinct import distinct
from wenmai.compiled.kernel import kernel
from wenmai.compiled.threads import map_threads
from wenmai.corpus.corpus import Corpus, ShardTokens
from wenmai.corpus.results import ColumnNames, document_rows
from wenmai.corpus.source import SourceLike, as_corpus
from wenmai.errors import WenmaiError
from wenmai.mining.retrieval.collection import Collection
from wenmai.mining.retrieval.passages import snippets
from wenmai.text.codes import batches, bounds_of, owners, ranges

_HASHES, _SIGNATURE_WORDS = 16, 4
_FACTORS = np.random.default_rng(0).integers(1 << 32, size=_HASHES, dtype=np.uint32) | 1
_ODD = np.uint64(0x9E3779B97F4A7C15)
_CHECKED_AT_ONCE = 1 << 20


class _Sketches(NamedTuple):
    """Each document has `sizes` of the `pairs`, a hash of all, minimum hashes and a signature."""

    pairs: np.ndarray
    sizes: np.ndarray
    wholes: np.ndarray
    minima: np.ndarray
    signatures: np.ndarray


@kernel
def _sketch(keys: np.ndarray, words: np.ndarray, bounds: np.ndarray, into: _Sketches) -> int:
    """Fill `into`, and return the number of pairs. `keys` is 0 for what is not counted."""
    size = 0
    for row in range(len(bounds) - 1):
        first, before, whole = size, np.uint64(0), np.uint64(0)
        for place in range(bounds[row], bounds[row + 1]):
            key = keys[words[np.uint64(place)]]
            pair = (before * _ODD + key) * _ODD
            into.pairs[np.uint64(size)] = pair >> np.uint64(32)
            size += (key != 0) & (before != 0)
            before = key if key else before
        for place in range(first, size):
            pair = np.uint64(into.pairs[np.uint64(place)])
            whole = (whole + pair) * _ODD
            bit = np.uint64(1) << (pair & np.uint64(63))
            into.signatures[row, (pair >> np.uint64(6)) & np.uint64(_SIGNATURE_WORDS - 1)] |= bit
            for number in range(_HASHES):
                mixed = np.uint32(pair * _FACTORS[number])
                into.minima[row, number] = min(into.minima[row, number], mixed)
        into.sizes[row], into.wholes[row] = size - first, whole
    return size


def _sketches(corpus: Corpus) -> _Sketches:
    vocabulary = corpus.vocabulary
    keys = np.append(vocabulary.keys * vocabulary.is_word, 0).view(np.uint64)

    def sketch(tokens: ShardTokens) -> _Sketches:
        rows = len(tokens.documents)
        part = _Sketches(
            np.empty(len(tokens.words) + 1, np.uint32),
            np.empty(rows, np.int64),
            np.empty(rows, np.uint64),
            np.full((rows, _HASHES), 0xFFFFFFFF, np.uint32),
            np.zeros((rows, _SIGNATURE_WORDS), np.uint64),
        )
        return part._replace(pairs=part.pairs[: _sketch(keys, tokens.words, tokens.bounds, part)])

    parts = map_threads(sketch, corpus.tokens())
    return _Sketches._make(map(np.concatenate, zip(*parts, strict=True)))


def _candidates(sketches: _Sketches, rows: np.ndarray, threshold: float) -> np.ndarray:
    """Pair each row with the first, and the last before it, that share two minimum hashes."""
    bands, found = sketches.minima[rows].view(np.uint64).T * _ODD, [np.empty(0, np.int64)]
    for number, band in enumerate(bands):
        buckets, _ = distinct(band.view(np.int64))
        shared = np.flatnonzero(np.bincount(buckets).take(buckets) > 1)
        order = shared[np.lexsort((bands[number - 1, shared], buckets[shared]))]
        is_first = np.diff(buckets[order], prepend=-1) > 0
        later = np.flatnonzero(~is_first)
        for others in (order[later - 1], order[is_first][np.cumsum(is_first)[later] - 1]):
            one, other = rows[order[later]], rows[others]
            found.append(np.minimum(one, other) << 32 | np.maximum(one, other))
    keys = np.concatenate(found)
    pairs = np.array(np.divmod(keys[distinct(keys)[1]], 1 << 32))
    # Each bit that only one signature has stands for a pair of words that only one text has.
    differing = np.bitwise_count(np.bitwise_xor(*sketches.signatures[pairs])).sum(axis=1)
    allowed = sketches.sizes[pairs].sum(axis=0) * (1 - threshold) / (1 + threshold)
    agreeing = np.equal(*sketches.minima[pairs]).mean(axis=1)
    return pairs[:, (differing <= allowed + 1e-9) & (agreeing >= threshold - 0.45)]


def _similarities(sketches: _Sketches, pairs: np.ndarray) -> np.ndarray:
    """Return Jaccard's index of the two documents' sets of pairs."""
    bounds, values = bounds_of(sketches.sizes), np.empty(pairs.shape[1])
    for first, end in batches(bounds_of(sketches.sizes[pairs].sum(axis=0)), _CHECKED_AT_ONCE):
        rows = pairs[:, first:end].T.ravel()
        places, edges = ranges(bounds[rows], bounds[rows + 1])
        sides = owners(edges).astype(np.int64)
        hashes = sketches.pairs[places].astype(np.int64)
        keys = np.sort((sides >> 1) << 33 | hashes << 1 | sides & 1)
        is_new = np.diff(keys >> 1, prepend=-1) > 0
        is_shared = ~is_new & (np.diff(keys, prepend=-1) > 0)
        shared = np.bincount(keys[is_shared] >> 33, None, end - first)
        values[first:end] = shared / np.bincount(keys[is_new] >> 33, None, end - first)
    return values


def _roots(size: int, pairs: np.ndarray) -> np.ndarray:
    """Return each row's first connected row. SciPy's version is slow to import."""
    roots = np.arange(size)
    while not np.array_equal(*(ends := roots[pairs])):
        np.minimum.at(roots, ends.max(axis=0), ends.min(axis=0))
        while (roots != (higher := roots[roots])).any():
            roots = higher
    return roots


def duplicate_groups(corpus: Corpus, threshold: float = 0.8, shortest: int = 5) -> pd.DataFrame:
    """Return the rows of `duplicates` without their ids and snippets."""
    if not 0.5 <= threshold <= 1:
        raise WenmaiError(f"The threshold is from 0.5 to 1, not {threshold}.")
    if not len(corpus):
        return pd.DataFrame(0, range(0), ["group", "size", "similarity", "document"])
    sketches, precedence = _sketches(corpus), Collection.of(corpus.snapshot).precedence
    rows = np.flatnonzero(sketches.sizes >= max(1, shortest - 1))
    rows = rows[np.argsort(precedence[corpus.numbers[rows]])]
    texts, examples = distinct(sketches.wholes[rows].view(np.int64))
    copies = np.array([rows, rows[examples[texts]]])
    copies = copies[:, copies[0] != copies[1]]
    pairs = _candidates(sketches, rows[examples], threshold)
    values = _similarities(sketches, pairs)
    pairs, values = pairs[:, values >= threshold], values[values >= threshold]
    closest = np.zeros(len(corpus))
    np.maximum.at(closest, pairs.ravel(), np.tile(values, 2))
    closest[copies] = 1
    roots, members = _roots(len(corpus), np.hstack([pairs, copies])), np.flatnonzero(closest)
    sizes = np.bincount(roots)[roots]
    members = members[np.lexsort((roots[members], -sizes[members]))]
    return pd.DataFrame(
        {
            "group": np.cumsum(np.diff(roots[members], prepend=-1) != 0),
            "size": sizes[members],
            "similarity": closest[members].round(4),
            "document": corpus.numbers[members],
        }
    )


def duplicates(
    corpus: SourceLike, threshold: float = 0.8, shortest: int = 5, with_columns: ColumnNames = ()
) -> pd.DataFrame:
    """Return a row for each document of `corpus` that has a near-duplicate, largest group first.

    Args:
        threshold: The least Jaccard index of two documents' pairs of words. A row's `similarity`
            is that index, with the closest document that this one was checked against.
        shortest: The fewest words that a document must have.
        with_columns: Columns of the documents to add, or "date" or "text".

    Example:
        >>> list(wenmai.duplicates(["we all say the same thing"] * 2)["group"])
        [1, 1]
    """
    corpus = as_corpus(corpus)
    table = duplicate_groups(corpus, threshold, shortest)
    numbers = table["document"].to_numpy(copy=True)
    table["snippet"] = snippets(Collection.of(corpus.snapshot), numbers, 0 * numbers)[0]
    return document_rows(corpus, numbers, table, with_columns)
