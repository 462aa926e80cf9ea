"""Caches: what a document has said, it is likely to say again."""

import numpy as np

from wenmai.compiled.kernel import inlined, kernel
from wenmai.compiled.keytable import KeyTable
from wenmai.lm.components.base import LONG_HISTORY, AdaptiveComponent, Parameters, fade, fading
from wenmai.ngram.vocabulary import START, UNKNOWN
from wenmai.text.codes import hash_spans

_COUNT, _TIME = range(2)


@inlined
def _faded(cells: np.ndarray, cell: int, time: int, rate: float) -> float:
    return cells[cell, _COUNT] * np.exp((cells[cell, _TIME] - time) * rate)


@kernel
def _count(
    tokens: np.ndarray, ids: np.ndarray, cells: np.ndarray, clock: int, rate: float, keep: bool
) -> np.ndarray:
    """Return the earlier counts of each token's n-gram and context, the two rows of `ids`."""
    counts = np.zeros(ids.shape)
    saved = np.empty((2, len(tokens), 2))
    for side in range(2):
        first = 0
        for place in range(len(tokens)):
            cell, time = ids[side, place], clock + place - first
            counts[side, place] = _faded(cells, cell, time, rate)
            for field in range(2):
                saved[side, place, field] = cells[cell, field]
            if tokens[place] != START and tokens[place] != UNKNOWN:
                cells[cell, _COUNT], cells[cell, _TIME] = counts[side, place] + 1, time
            if not keep and (place + 1 == len(tokens) or tokens[place + 1] == START):
                for undone in range(place, first - 1, -1):
                    for field in range(2):
                        cells[ids[side, undone], field] = saved[side, undone, field]
                first = place + 1
    return counts


class Cache(AdaptiveComponent):
    """A cache gives a word's share of the history. The n-gram model counts as one token."""

    order = 1
    memory = np.inf  # In tokens: after so many, a count has faded to 1/e.

    def __init__(self, parameters: Parameters) -> None:
        super().__init__(parameters)
        self.table = KeyTable()
        self.cells = np.zeros((1, 2))
        self.clock = 0
        self.words = self.background.copy()

    def _counts(self, tokens: np.ndarray, keep: bool) -> np.ndarray:
        places = np.arange(len(tokens))
        openings = np.maximum.accumulate(places * (tokens == START))
        starts = np.maximum(places - (self.order - 1), openings)
        codes = tokens.view(np.uint32)
        grams, contexts = hash_spans(codes, starts, places + 1), hash_spans(codes, starts, places)
        ids = self.table.add(np.concatenate([grams, ~contexts])).reshape(2, -1)
        if len(self.table) >= len(self.cells):
            self.cells = np.concatenate([self.cells, np.zeros((len(self.table), 2))])
        return _count(tokens, ids, self.cells, self.clock, 1 / self.memory, keep)

    def forecast(self) -> np.ndarray:
        return self.words / self.words.sum()

    def score(self, tokens: np.ndarray, ngram: np.ndarray) -> np.ndarray:
        counts, self.totals = self._counts(tokens, keep=False)
        return (counts + ngram) / (self.totals + 1)

    def gate_features(self) -> list[np.ndarray]:
        return [np.log1p(np.minimum(self.totals, LONG_HISTORY))]

    def read(self, sentence: np.ndarray) -> None:
        self._counts(sentence, keep=True)
        self.clock += len(sentence)
        if self.topical:
            words = sentence[sentence > START]
            left, weights = fading(len(words), self.memory)
            fade(self.words, left)
            np.add.at(self.words, words, weights)


class RecentCache(Cache):
    memory = 150.0


class BigramCache(Cache):
    order, memory, topical = 2, 1000.0, False


class TrigramCache(BigramCache):
    order = 3
