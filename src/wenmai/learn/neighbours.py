"""Nearest neighbours by cosine, a block of rows at a time, and the classifier that they make."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import csr_array, issparse

from wenmai.learn.calibration import Scorer
from wenmai.learn.matrices import Matrix, as_sparse, per_cell, shares, unit_rows, with_values
from wenmai.learn.validation import Labels, number_classes

_BLOCK_CELLS = 4_000_000
_STRAY_VOTES = 0.01


def nearest(rows: Matrix, among: Matrix, count: int) -> csr_array:
    """Return, for each of `rows`, its dot products with the `count` nearest rows of `among`."""
    count = min(count, among.shape[0])
    columns = csr_array(among.T) if issparse(among) else among.T
    places = np.empty((rows.shape[0], count), np.int32)
    cosines = np.empty(places.shape, np.float32)
    step = max(1, _BLOCK_CELLS // among.shape[0])
    for first in range(0, len(places), step):
        block = rows[first : first + step] @ columns
        block = block.toarray() if issparse(block) else block
        chosen = np.argpartition(block, -count, axis=1)[:, -count:]
        places[first : first + step] = chosen
        cosines[first : first + step] = np.take_along_axis(block, chosen, axis=1)
    bounds = np.arange(len(places) + 1) * count
    return csr_array((cosines.ravel(), places.ravel(), bounds), (len(places), among.shape[0]))


@dataclass
class NeighbourModel(Scorer):
    """The `count` nearest examples vote, each with the square of its cosine."""

    values: np.ndarray
    columns: np.ndarray
    bounds: np.ndarray
    width: int
    example_classes: np.ndarray
    count: int

    @classmethod
    def fit(cls, matrix: Matrix, labels: Labels, count: int = 20) -> Self:
        rows = unit_rows(as_sparse(matrix))
        names, classes = number_classes(labels, rows.shape[0])
        return cls(names, rows.data, rows.indices, rows.indptr, rows.shape[1], classes, count)

    @property
    def examples(self) -> csr_array:
        shape = len(self.example_classes), self.width
        return csr_array((self.values, self.columns, self.bounds), shape)

    def _votes(self, matrix: Matrix) -> csr_array:
        rows, among = unit_rows(as_sparse(matrix)), self.examples
        if 2 * among.nnz > np.prod(among.shape):  # Full rows multiply far faster as arrays.
            rows, among = rows.toarray(), among.toarray()
        near = nearest(rows, among, self.count)
        return with_values(near, np.square(np.maximum(near.data, 0)))

    def scores(self, matrix: Matrix) -> np.ndarray:
        """Return log-shares of the vote. A row like no example goes to the largest class."""
        ballots = np.eye(len(self.classes))[self.example_classes]
        return np.log(shares(self._votes(matrix) @ ballots) + _STRAY_VOTES * ballots.mean(axis=0))

    def evidence(self, matrix: Matrix, chosen: np.ndarray) -> csr_array:
        """Return what each cell shares with the neighbours that voted for the `chosen` class."""
        votes = self._votes(matrix)
        agrees = self.example_classes[votes.indices] == per_cell(votes, chosen)
        return as_sparse(matrix) * (with_values(votes, votes.data * agrees) @ self.examples)
