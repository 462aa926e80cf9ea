"""Segmenters that need only a dictionary. A symbol that no entry covers is a word by itself."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from wenmai.compiled.kernel import inlined, kernel
from wenmai.strings.lexicon import Lexicon
from wenmai.text.codes import batches, bounds_of

_SYMBOLS_AT_ONCE = 1 << 18


class WordLattice(NamedTuple):
    """The listed words in some symbols, by start and then end, with their log frequencies.

    Those that start at place `p` are `firsts[p]` up to `firsts[p + 1]`.
    """

    starts: np.ndarray
    ends: np.ndarray
    weights: np.ndarray
    firsts: np.ndarray


@kernel
def _claim(words: WordLattice, order: np.ndarray) -> np.ndarray:
    """Take the words in this `order`. A later one may take in whole words, but never cuts one."""
    cuts = np.ones(len(words.firsts), np.bool_)
    for word in order:
        start, end = words.starts[word], words.ends[word]
        if cuts[start] and cuts[end]:
            for inner in range(start + 1, end):
                cuts[inner] = False
    return cuts[:-1]


def _forward(words: WordLattice) -> np.ndarray:
    """Cut from the left, always taking the longest word."""
    return _claim(words, np.arange(len(words.starts)))


def _backward(words: WordLattice) -> np.ndarray:
    """Cut from the right, always taking the longest word."""
    return _claim(words, words.ends.argsort(kind="stable")[::-1].copy())


def _optimum(words: WordLattice) -> np.ndarray:
    """Take frequent words first."""
    return _claim(words, np.lexsort((-words.starts, words.starts - words.ends, -words.weights)))


@inlined
def _merit(words: WordLattice, cuts: np.ndarray, first: int, end: int) -> tuple[int, int, float]:
    """Rank a cut: fewer words are better, then fewer of one symbol, then more frequent ones."""
    count = singles = 0
    weight = 0.0
    start = first
    for place in range(first + 1, end + 1):
        if place == end or cuts[place]:
            count += 1
            singles += place == start + 1
            for word in range(words.firsts[start], words.firsts[start + 1]):
                if words.ends[word] == place:
                    weight += words.weights[word]
            start = place
    return -count, -singles, weight


@kernel
def _better_of(words: WordLattice, forward: np.ndarray, backward: np.ndarray) -> np.ndarray:
    cuts = backward.copy()
    first, differ = 0, False
    for place in range(1, len(cuts) + 1):
        if place < len(cuts) and not (forward[place] and backward[place]):
            differ |= forward[place] != backward[place]
            continue
        if differ and _merit(words, forward, first, place) > _merit(words, backward, first, place):
            for inner in range(first, place):
                cuts[inner] = forward[inner]
        first, differ = place, False
    return cuts


def _bidirectional(words: WordLattice) -> np.ndarray:
    """Take the better direction wherever the two disagree, and backward in a tie."""
    return _better_of(words, _forward(words), _backward(words))


@kernel
def _backtracking(words: WordLattice) -> np.ndarray:
    """Take, from the left, the longest word that leaves the least of the rest unmatched.

    Counting the unmatched symbols from the right first finds what undoing choices would find,
    in linear time.
    """
    size = len(words.firsts) - 1
    unmatched = np.zeros(size + 1, np.int64)
    choices = np.empty(size, np.int64)
    for place in range(size - 1, -1, -1):
        fewest, choice = unmatched[place + 1] + 1, place + 1
        for word in range(words.firsts[place], words.firsts[place + 1]):
            if unmatched[words.ends[word]] <= fewest:
                fewest, choice = unmatched[words.ends[word]], words.ends[word]
        unmatched[place], choices[place] = fewest, choice
    cuts = np.zeros(size, np.bool_)
    place = 0
    while place < size:
        cuts[place] = True
        place = choices[place]
    return cuts


METHODS: dict[str, Callable[[WordLattice], np.ndarray]] = {
    "forward": _forward,
    "backward": _backward,
    "bidirectional": _bidirectional,
    "optimum": _optimum,
    "backtracking": _backtracking,
}


def cut(method: str, lexicon: Lexicon, symbols: np.ndarray, bounds: np.ndarray) -> np.ndarray:
    """Mark where words start. No word crosses `bounds`. `lexicon` lists frequent words first."""
    cuts = np.ones(len(symbols), np.bool_)
    for first, end in batches(bounds, _SYMBOLS_AT_ONCE):
        part, runs = slice(bounds[first], bounds[end]), bounds[first : end + 1] - bounds[first]
        starts, ends, entries = lexicon.find(symbols[part], runs)
        # Only the entries' order of frequency is stored. By Zipf's law, that is enough.
        weights = np.log1p(len(lexicon) / (entries + 1))
        firsts = bounds_of(np.bincount(starts, minlength=runs[-1]))
        cuts[part] = METHODS[method](WordLattice(starts, ends, weights, firsts))
    return cuts
