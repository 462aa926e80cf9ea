"""Telling the notes that cite a work from those that only comment."""

from collections.abc import Callable, Sequence
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from wenmai.compiled.keytable import KeyTable
from wenmai.crf.templates import feature_matrix
from wenmai.files.models import Stored, nest
from wenmai.learn.linear import LinearModel, train_linear
from wenmai.learn.matrices import rows_with, unit_rows
from wenmai.references.features import NOTE_TEMPLATES
from wenmai.references.tokens import INITIAL, MARKS, ONE_DIGIT, YEAR, ReferenceTokens
from wenmai.text.codes import owners


def _patterns(tokens: ReferenceTokens) -> np.ndarray:
    """Return columns that describe the whole note."""
    lengths, note = np.diff(tokens.bounds), owners(tokens.bounds)

    def count(mask: np.ndarray) -> np.ndarray:
        return np.bincount(note[mask], minlength=len(lengths))

    kinds, size = tokens.kinds, np.maximum(lengths, 1)
    numbers = count((kinds >= ONE_DIGIT) & (kinds <= YEAR)).clip(max=3)
    patterns = [
        np.log2(size).astype(np.int64),
        12 * count(kinds >= MARKS) // size,
        numbers * 2 + (count(kinds == YEAR) > 0),
        np.append(kinds, 0)[tokens.bounds[:-1]],
        count(kinds == INITIAL).clip(max=3),
    ]
    return np.array(patterns)[:, note]


def _matrix(
    tokens: ReferenceTokens, columns: np.ndarray, number: Callable[[np.ndarray], np.ndarray]
) -> csr_array:
    """Return which features each note has. Column 0 stands for the unknown ones."""
    columns = np.vstack([columns, _patterns(tokens)])
    ids = feature_matrix(columns, tokens.bounds, NOTE_TEMPLATES, number)
    shape = len(tokens.bounds) - 1, ids.max(initial=0) + 1
    cells = np.ones(ids.size, np.float32), ids.reshape(-1), tokens.bounds * len(NOTE_TEMPLATES)
    matrix = csr_array(cells, shape=shape)
    matrix.sum_duplicates()
    matrix.data[:] = matrix.indices > 0
    return matrix


class NoteClassifier:
    def __init__(self, keys: np.ndarray, linear: LinearModel) -> None:
        self.keys, self.linear = keys, linear
        self._table = KeyTable(keys)

    @classmethod
    def trained(
        cls, tokens: ReferenceTokens, columns: np.ndarray, cites: Sequence[bool], least: int = 2
    ) -> Self:
        """Return an SVM on the features that at least `least` notes have."""
        table = KeyTable()
        matrix = _matrix(tokens, columns, table.add)
        common = rows_with(matrix) >= least
        common[0] = True
        rows = unit_rows(matrix[:, np.flatnonzero(common)])
        linear = train_linear(rows, np.array(cites), "svm", cost=1.5, calibrate=False)
        return cls(table.keys()[common[1:]], linear)

    def margins(self, tokens: ReferenceTokens, columns: np.ndarray) -> np.ndarray:
        """Return a margin for each note, which is above 0 if it seems to cite."""
        matrix = _matrix(tokens, columns, self._table.find)
        matrix.resize((matrix.shape[0], len(self.keys) + 1))
        return self.linear.scores(unit_rows(matrix)) @ np.array([-1, 1])

    def stored(self) -> Stored:
        keys = Stored({"keys": self.keys}, {})
        return nest({"features": keys, "linear": self.linear.stored()})

    @classmethod
    def restored(cls, stored: Stored) -> Self:
        keys = stored.part("features").arrays["keys"]
        return cls(keys, LinearModel.restored(stored.part("linear")))
