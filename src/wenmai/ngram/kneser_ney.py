"""Interpolated modified Kneser-Ney (Chen and Goodman), with the conventions of KenLM."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from wenmai.compiled.kernel import kernel
from wenmai.compiled.threads import map_threads
from wenmai.errors import WenmaiError
from wenmai.ngram.counting import Grams, count_grams, tally
from wenmai.ngram.trie import NEVER, Trie
from wenmai.ngram.vocabulary import START
from wenmai.text.codes import bounds_of

MAX_ORDER = 64
MAX_NODES = 2**31 - 1
FALLBACK_DISCOUNTS = (0.0, 0.5, 1.0, 1.5)
_TO_BASE_TEN = np.float32(1 / np.log(10))


class _Level(NamedTuple):
    words: np.ndarray
    suffixes: np.ndarray
    prefixes: np.ndarray
    shares: np.ndarray  # The discounted part of each probability.
    kept: np.ndarray | slice
    # For each n-gram of the order below:
    backoffs: np.ndarray
    family_sizes: np.ndarray


def discounts(counts: np.ndarray) -> np.ndarray:
    """Return what is taken from a count of 0, 1, 2, and 3 or more."""
    having = np.array([np.count_nonzero(counts == count) for count in range(1, 5)], np.float64)
    if having[:3].all():
        steps = np.arange(1, 4)
        scale = having[0] / (having[0] + 2 * having[1])
        amounts = steps - (steps + 1) * scale * having[1:] / having[:-1]
        if (amounts > 0).all():
            return np.append(0.0, amounts)
    return np.array(FALLBACK_DISCOUNTS)


@kernel
def _discount(
    grams: Grams,
    counts: np.ndarray,
    amounts: np.ndarray,
    threshold: int,
    shares: np.ndarray,
    backoffs: np.ndarray,
    family_sizes: np.ndarray,
) -> None:
    """Discount and prune. What that takes from a context's n-grams is its back-off weight."""
    totals = np.zeros(len(backoffs), np.int32)
    previous, freed = -1, 0.0
    for gram in range(len(counts)):
        context, count = np.uint32(grams.prefixes[gram]), counts[gram]
        kept = grams.counts[gram] > threshold
        taken = amounts[np.uint32(min(count, 3))] if kept else count
        freed = freed * (context == previous) + taken
        shares[gram], backoffs[context] = count - taken, freed
        totals[context] += count
        family_sizes[context] += kept
        previous = grams.prefixes[gram]
    for gram in range(len(counts)):
        shares[gram] /= np.float32(totals[np.uint32(grams.prefixes[gram])])
    for node in range(len(totals)):
        unused = np.float32(totals[node] == 0)
        backoffs[node] = (backoffs[node] + unused) / (np.float32(totals[node]) + unused)


@kernel
def _interpolate(
    shares: np.ndarray,
    prefixes: np.ndarray,
    suffixes: np.ndarray,
    backoffs: np.ndarray,
    lower: np.ndarray,
) -> None:
    for gram in range(len(shares)):
        shares[gram] += backoffs[np.uint32(prefixes[gram])] * lower[np.uint32(suffixes[gram])]


def _level(grams: Grams, higher: Grams | None, contexts: int, threshold: int) -> _Level:
    counts = grams.counts
    openers = slice(*grams.by_first_word[START : START + 2])
    if higher is not None:
        # Below the highest order an n-gram counts once for each word that it follows.
        counts = tally(higher.suffixes, len(counts))
        counts[openers] = grams.counts[openers]
    shares = np.empty(len(counts), np.float32)
    backoffs, sizes = np.zeros(contexts, np.float32), np.zeros(contexts, np.int32)
    _discount(grams, counts, discounts(counts), threshold, shares, backoffs, sizes)
    kept = grams.counts > threshold if threshold else slice(None)
    return _Level(grams.words, grams.suffixes, grams.prefixes, shares, kept, backoffs, sizes)


def thresholds_for(prune: Sequence[int], order: int) -> list[int]:
    """Return a count for each order. The last one given holds for the higher orders."""
    if not 1 <= order <= MAX_ORDER:
        raise WenmaiError(f"The order must be from 1 to {MAX_ORDER}, not {order}.")
    if len(prune) > order or any(low > high for low, high in pairwise([0, *prune])):
        raise WenmaiError(
            f"Cannot prune by {','.join(map(str, prune))}. Give up to {order} counts, one for "
            "each order, and none lower than the one before: for example 0,0,1."
        )
    counts = [*prune, *[prune[-1] if prune else 0] * (order - len(prune))]
    return [min(count, np.iinfo(np.int32).max) for count in counts]


def _logarithms(parts: list[np.ndarray]) -> np.ndarray:
    bounds = bounds_of(map(len, parts))
    result = np.empty(bounds[-1], np.float32)

    def fill(number: int) -> None:
        part = np.log(parts[number], out=result[bounds[number] : bounds[number + 1]])
        part *= _TO_BASE_TEN

    list(map_threads(fill, range(len(parts))))
    return result


def estimate(tokens: np.ndarray, size: int, order: int, prune: Sequence[int] = ()) -> Trie:
    """Return a model without the n-grams that `prune` drops. Unigrams all stay."""
    thresholds = [0, *thresholds_for(prune, order)[1:]]
    if len(tokens) * order > MAX_NODES:
        raise WenmaiError(
            f"An order-{order} model can be trained on up to {MAX_NODES // order:,} tokens, not "
            f"{len(tokens):,}. Use less text or a lower order."
        )

    def jobs() -> Iterator[tuple]:
        contexts = 1
        counted = count_grams(tokens, size, order)
        grams = next(counted)
        for threshold, higher in zip(thresholds, counted, strict=False):
            yield grams, higher, contexts, threshold
            contexts, grams = len(grams.words), higher
        yield grams, None, contexts, thresholds[-1]

    words, probabilities, backoffs, family_sizes = [], [], [], []
    lower = np.array([1 / (size - 1)], np.float32)  # Even over every word but START.
    kept: np.ndarray | slice = slice(0)
    # Lower orders are discounted while higher ones are still being counted.
    for level in map_threads(lambda job: _level(*job), jobs()):
        _interpolate(level.shares, level.prefixes, level.suffixes, level.backoffs, lower)
        backoffs.append(level.backoffs[kept])
        family_sizes.append(level.family_sizes[kept])
        lower, kept = level.shares, level.kept
        words.append(level.words[kept])
        probabilities.append(lower[kept])
    children = np.concatenate([np.array([size], np.int32), *family_sizes])
    trie = Trie(
        bounds_of(map(len, words)),
        np.concatenate(words),
        _logarithms(probabilities),
        _logarithms(backoffs),
        np.cumsum(children, out=children),
    )
    trie.scores[START] = NEVER
    return trie
