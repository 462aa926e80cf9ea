"""CLAWS and VOLSUNGA: the likeliest chain of tags through each run of ambiguous words.

CLAWS multiplies P(tag | tag before) along a chain. VOLSUNGA also multiplies P(tag | word).
CLAWS listed every chain of a run; the Viterbi search finds the same best one in linear time.
"""

from dataclasses import dataclass

import numpy as np

from wenmai.compiled.keytable import KeyTable
from wenmai.compiled.threads import shared_property
from wenmai.crf.lattice import FORBIDDEN, Lattice, Weights
from wenmai.crf.viterbi import viterbi
from wenmai.files.models import Stored
from wenmai.language.tagging.spelling import KINDS, LAST, LAST_2, LAST_3, WORD

# An unknown word takes the tags of rare words with its ending, or else with its kinds of
# characters, or else of all rare words.
_ENDINGS = (LAST_3, LAST_2, LAST)
_RARE = 3
_FEWEST_FOR_A_GUESS = 4
_SHARE_OF_A_GUESS = 0.1
_SMOOTHING = 0.1


def _clues(columns: np.ndarray) -> np.ndarray:
    """Return rows of keys, from the word itself to a clue that every word has. 0 is no clue."""
    endings = [(columns[end] + columns[KINDS]) * (columns[end] != 0) for end in _ENDINGS]
    kinds = columns[KINDS]
    clues = np.stack([columns[WORD], *endings, kinds, np.ones_like(kinds)])
    return np.where(clues != 0, clues * 8 + np.arange(len(clues))[:, None], 0)


@dataclass(eq=False)
class Bigrams:
    """A bigram tagger. `counts` has rows of (place in `keys`, tag, count); `pairs` counts pairs."""

    keys: np.ndarray
    counts: np.ndarray
    pairs: np.ndarray
    is_lexical: bool

    @classmethod
    def counted(
        cls, columns: np.ndarray, begins: np.ndarray, tags: np.ndarray, labels: int, lexical: bool
    ) -> "Bigrams":
        """Count the tags of clues, and their pairs. `begins` marks each sentence's first token."""
        clues = _clues(columns)
        words = KeyTable().add(clues[0])
        frequencies = np.bincount(words)[words]
        rare = frequencies <= max(_RARE, frequencies.min())
        counted = (clues != 0) & rare
        counted[0] = True
        keys, rows = np.unique(clues[counted], return_inverse=True)
        cells, counts = np.unique(
            rows * labels + np.broadcast_to(tags, clues.shape)[counted], return_counts=True
        )
        rows, cell_tags = np.divmod(cells, labels)
        level, totals = keys[rows] & 7, np.bincount(rows, counts)[rows]
        highest = np.maximum.reduceat(counts, np.searchsorted(rows, np.arange(len(keys))))[rows]
        has_evidence = (totals >= _FEWEST_FOR_A_GUESS) | (level == len(clues) - 1)
        kept = (level == 0) | (counts >= _SHARE_OF_A_GUESS * highest) & has_evidence
        used, rows = np.unique(rows[kept], return_inverse=True)
        pairs = np.zeros((labels + 1, labels + 1), np.int32)
        np.add.at(pairs, (np.where(begins, labels, np.roll(tags, 1)), tags), 1)
        np.add.at(pairs, (tags[np.roll(begins, -1)], labels), 1)
        table = np.stack([rows, cell_tags[kept], counts[kept]], axis=1).astype(np.int32)
        return cls(keys[used], table, pairs, lexical)

    @shared_property
    def _lookup(self) -> tuple[KeyTable, Weights]:
        weights = Weights.zeros(len(self.keys), len(self.pairs) - 1)
        rows, tags, counts = self.counts.T
        weights.emissions[1:] = FORBIDDEN
        shares = counts / np.bincount(rows, counts)[rows]
        weights.emissions[rows + 1, tags] = np.log(shares) if self.is_lexical else 0
        pairs = self.pairs + _SMOOTHING
        weights.transitions[:] = np.log(pairs / pairs.sum(axis=1, keepdims=True))
        return KeyTable(self.keys), weights

    def predict(self, columns: np.ndarray, bounds: np.ndarray) -> np.ndarray:
        table, weights = self._lookup
        rows = np.zeros(columns.shape[1], np.int32)
        for clue in _clues(columns):
            open_places = np.flatnonzero(rows == 0)
            rows[open_places] = table.find(clue[open_places])
        return viterbi(Lattice.from_matrix(rows[:, None], bounds), weights)

    def stored(self) -> Stored:
        arrays = {"keys": self.keys, "counts": self.counts, "pairs": self.pairs}
        return Stored(arrays, {"is_lexical": self.is_lexical})

    @classmethod
    def restored(cls, stored: Stored) -> "Bigrams":
        return cls(**stored.arrays, is_lexical=stored.settings["is_lexical"])
