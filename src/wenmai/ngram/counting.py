"""Every order's distinct n-grams, sorted, in time linear in the text.

Take the places of the n-grams in sorted order, and deal them into buckets by the word before.
That sorts the (n+1)-grams, and tells each one's suffix without a search.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from wenmai.compiled.kernel import kernel
from wenmai.ngram.vocabulary import START
from wenmai.text.codes import bounds_of

_PLACE, _GRAM = range(2)


class Grams(NamedTuple):
    """The n-grams of one order have `prefixes` and `suffixes` in the order below, or 0."""

    words: np.ndarray  # The last word.
    prefixes: np.ndarray
    suffixes: np.ndarray
    counts: np.ndarray
    by_first_word: np.ndarray  # Bounds.


@kernel
def tally(values: np.ndarray, size: int) -> np.ndarray:
    """Count values as `np.bincount` does, which would copy them to 64 bits and hold the GIL."""
    counts = np.zeros(size, np.int32)
    for value in values:
        counts[np.uint32(value)] += 1
    return counts


@kernel
def _deal_words(tokens: np.ndarray, cursors: np.ndarray, dealt: np.ndarray) -> None:
    for place in range(len(tokens)):
        word = np.uint32(tokens[place])
        slot = np.uint64(cursors[word])
        dealt[slot, _PLACE], dealt[slot, _GRAM] = place, word
        cursors[word] += 1


@kernel
def _deal(tokens: np.ndarray, found: np.ndarray, cursors: np.ndarray, dealt: np.ndarray) -> None:
    words = np.empty(1024, np.uint32)
    for first in range(0, len(found), len(words)):
        block = found[first : first + len(words)]
        # A loop of its own, so that these scattered reads overlap.
        for index in range(len(block)):
            words[index] = tokens[np.uint32(block[index, _PLACE] - 1)]
        for index in range(len(block)):
            slot = np.uint64(cursors[words[index]])
            dealt[slot, _PLACE] = block[index, _PLACE] - 1
            dealt[slot, _GRAM] = block[index, _GRAM]
            cursors[words[index]] += 1


@kernel
def _number(
    dealt: np.ndarray,
    buckets: np.ndarray,
    cursors: np.ndarray,
    found: np.ndarray,
    suffixes: np.ndarray,
    counts: np.ndarray,
) -> np.ndarray:
    """Number each run of equal n-grams, and return their bounds by first word."""
    by_first_word = np.zeros(len(buckets), np.int64)
    gram, filled, run = -1, 0, 0
    for word in range(len(cursors)):
        previous = -1
        for slot in range(np.uint64(buckets[word]), np.uint64(cursors[word])):
            suffix = dealt[slot, _GRAM]
            same = int(suffix == previous)
            gram += 1 - same
            run = run * same + 1
            suffixes[np.uint64(gram)], counts[np.uint64(gram)] = suffix, run
            found[np.uint64(filled), _PLACE] = dealt[slot, _PLACE]
            found[np.uint64(filled), _GRAM] = gram
            filled += 1
            previous = suffix
        by_first_word[word + 1] = gram + 1
    return by_first_word


@kernel
def _link(
    lower: Grams,
    suffixes: np.ndarray,
    by_first_word: np.ndarray,
    words: np.ndarray,
    prefixes: np.ndarray,
) -> None:
    """Find prefixes. That of `a b c` is the n-gram below that has `a`, then the suffix `b`."""
    for gram in range(len(suffixes)):
        words[gram] = lower.words[np.uint32(suffixes[gram])]
        prefixes[gram] = lower.prefixes[np.uint32(suffixes[gram])]
    for word in range(len(by_first_word) - 1):
        prefix = np.uint64(lower.by_first_word[word])
        for gram in range(np.uint64(by_first_word[word]), np.uint64(by_first_word[word + 1])):
            middle = prefixes[gram]
            prefix += np.uint64(lower.suffixes[prefix] != middle)
            while lower.suffixes[prefix] != middle:
                prefix += np.uint64(1)
            prefixes[gram] = prefix


def count_grams(tokens: np.ndarray, size: int, order: int) -> Iterator[Grams]:
    """Yield orders 1 to `order`, for a vocabulary of `size`. No n-gram crosses a sentence."""
    root = np.zeros(size, np.int32)
    word_counts = tally(tokens, size)
    buckets = bounds_of(word_counts)
    word_counts[START] = 0  # It is given, never predicted.
    grams = Grams(np.arange(size, dtype=np.int32), root, root, word_counts, np.arange(size + 1))
    yield grams
    found, dealt = (np.empty((len(tokens), 2), np.int32) for _ in range(2))
    cursors = buckets[:-1].copy()
    _deal_words(tokens, cursors, found)
    for _ in range(1, order):
        filled = bounds_of(cursors - buckets[:-1])
        cursors = buckets[:-1].copy()
        # Nothing stands before an n-gram that opens a sentence.
        _deal(tokens, found[: filled[START]], cursors, dealt)
        _deal(tokens, found[filled[START + 1] : filled[-1]], cursors, dealt)
        suffixes, counts = (np.empty(filled[-1], np.int32) for _ in range(2))
        by_first_word = _number(dealt, buckets, cursors, found, suffixes, counts)
        suffixes, counts = suffixes[: by_first_word[-1]], counts[: by_first_word[-1]]
        words, prefixes = np.empty_like(suffixes), np.empty_like(suffixes)
        _link(grams, suffixes, by_first_word, words, prefixes)
        grams = Grams(words, prefixes, suffixes, counts, by_first_word)
        yield grams
