"""The chance of each next word: n-grams, word classes, the move, and the draft's own words."""

import numpy as np

from wenmai.academic.suggestions.book import PhraseBook
from wenmai.ngram.trie import ABSENT
from wenmai.ngram.vocabulary import END

_LN_TEN = np.float32(np.log(10))
# These temper what a word gains from its uses in a draft, above all in a short one.
_SHORTEST_DRAFT, _DRAFT_POWER = 200, 0.6
_CLASS_SHARE = 0.3
# The count at which a move's own counts begin to tell.
_PRIOR = 5.0
# The weights of the draft's words, and of what followed its last one or two.
_DRAFT_WORDS, _DRAFT_PAIRS, _DRAFT_TRIPLES = 0.4, 0.08, 0.2


class NextWordModel:
    def __init__(self, book: PhraseBook) -> None:
        self.book = book
        size = len(book.words)
        counts = book.counts_in(None)[:size]
        self._classes = book.classes.astype(np.intp)
        totals = np.bincount(self._classes, counts).clip(1).astype(np.float32)
        self._in_class = counts / totals[self._classes]
        self._inverse_frequency = counts.sum() / counts.clip(1)
        self._move_ratios = []
        for move in range(len(book.moves)):
            own = book.counts_in(move)[:size]
            expected = counts * (own.sum() / counts.sum())
            self._move_ratios.append((own + _PRIOR) / (expected + _PRIOR))

    def contexts(self, history: np.ndarray) -> list[int]:
        """Return the nodes of the last word, the last two, and so on, while papers have them."""
        if not len(history):
            return []
        nodes = self.book.trie.match(history)[:-1, -1].tolist()
        return [node for node in nodes if node != ABSENT]

    def _move_ratio(self, contexts: list[int], move: int) -> np.ndarray:
        """Return how much oftener each word comes here in this move than in all."""
        book, ratio = self.book, self._move_ratios[move].copy()
        own, every = book.counts_in(move), book.counts_in(None)
        for node in contexts:
            children = book.children(node)
            words = book.trie.words[children]
            expected = every[children] * (own[node] / max(every[node], 1))
            ratio[words] = (own[children] + _PRIOR * ratio[words]) / (expected + _PRIOR)
        return ratio

    def _follow_draft(self, chances: np.ndarray, draft: np.ndarray) -> None:
        words, counts = np.unique(draft, return_counts=True)
        surprise = counts * self._inverse_frequency[words] / (len(draft) + _SHORTEST_DRAFT)
        chances[words] *= (1 + _DRAFT_WORDS * surprise) ** _DRAFT_POWER
        chances /= chances.sum()
        places = np.flatnonzero(draft[:-1] == draft[-1])
        longer = places[(places > 0) & (draft[places - 1] == draft[-2])]
        for found, weight in ((places, _DRAFT_PAIRS), (longer, _DRAFT_TRIPLES)):
            np.add.at(chances, draft[found + 1], np.float32(weight / (len(found) + 2)))

    def chances(
        self, history: np.ndarray, contexts: list[int], move: int | None, draft: np.ndarray
    ) -> np.ndarray:
        """Return each word's probability after the sentence's `history`, given the `draft`."""
        book, share = self.book, _CLASS_SHARE
        chances = np.exp(book.trie.distribution(history) * _LN_TEN)
        classes = book.classes[history].astype(np.int32)
        by_class = np.exp(book.class_trie.distribution(classes) * _LN_TEN)
        chances += (by_class * np.float32(share / (1 - share))).take(self._classes) * self._in_class
        if move is not None:
            chances *= self._move_ratio(contexts, move)
        if len(draft) > 1:
            self._follow_draft(chances, draft)
        chances[: END + 1] = 0
        return chances / chances.sum()


def largest(values: np.ndarray, count: int) -> list[int]:
    """Return the places of the largest positive values, in falling order."""
    if len(values) > 64 * count:
        # Partitioning is slow on many equal values, and a sample rules most of them out.
        sample = values[:: len(values) // (16 * count)]
        places = np.flatnonzero(values >= max(np.partition(sample, -count)[-count], 1e-30))
    else:
        places = np.flatnonzero(values > 0)
    return places[np.argsort(-values[places], kind="stable")[:count]].tolist()
