"""Association rules from sets of one or two columns to classes, and the classifier they make."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import csr_array, triu

from wenmai.learn.calibration import Scorer
from wenmai.learn.matrices import Matrix, best, group_sums, per_cell, presence, with_values
from wenmai.learn.validation import Labels, number_classes

_LEAST_SUPPORT = 2
_LEAST_CONFIDENCE = 0.3
_SINGLES_PER_CLASS = 1500
_PAIRED_PER_CLASS = 150
_PAIRS_PER_CLASS = 500
# A pair must be this much surer than either of its columns alone.
_LEAST_IMPROVEMENT = 0.1
_DOUBTING_ROWS = 2


def _confidence(support: np.ndarray, matches: np.ndarray, prior: float) -> np.ndarray:
    """Return confidences drawn towards the prior, so that two rows of two are no certainty."""
    return (support + _DOUBTING_ROWS * prior) / (matches + _DOUBTING_ROWS)


def _mine_class(
    present: csr_array, members: np.ndarray, supports: np.ndarray, matches: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the conditions, supports and confidences of one class's rules."""
    prior = members.mean()
    confidences = _confidence(supports, matches, prior)
    least = prior + _LEAST_CONFIDENCE * (1 - prior)
    # Support above chance.
    leverage = np.where(supports >= _LEAST_SUPPORT, supports - prior * matches, 0)
    singles = best(leverage * (confidences >= least), _SINGLES_PER_CLASS)
    singles = singles[(confidences[singles] >= least) & (leverage[singles] > 0)]
    paired = best(leverage, _PAIRED_PER_CLASS)
    narrow = present[:, paired]
    together = triu(narrow[members].T @ narrow[members], 1).tocoo()
    all_together = (narrow.T @ narrow).toarray()[together.row, together.col]
    pairs = np.column_stack([paired[together.row], paired[together.col]])
    pair_confidences = _confidence(together.data, all_together, prior)
    needed = np.maximum(confidences[pairs].max(axis=1) + _LEAST_IMPROVEMENT, least)
    useful = np.flatnonzero((pair_confidences >= needed) & (together.data >= _LEAST_SUPPORT))
    useful = useful[best((together.data * pair_confidences)[useful], _PAIRS_PER_CLASS)]
    return (
        np.vstack([np.column_stack([singles, singles]), pairs[useful]]),
        np.concatenate([supports[singles], together.data[useful]]),
        np.concatenate([confidences[singles], pair_confidences[useful]]),
    )


@dataclass
class RuleModel(Scorer):
    """A rule says: a row with both `conditions` (maybe one column twice) is of class `outcome`.

    Its support is the number of rows that bear it out. Every rule that a row meets has a vote.
    """

    conditions: np.ndarray
    outcomes: np.ndarray
    supports: np.ndarray
    confidences: np.ndarray
    priors: np.ndarray

    @classmethod
    def fit(cls, matrix: Matrix, labels: Labels) -> Self:
        present = presence(matrix)
        names, classes = number_classes(labels, present.shape[0])
        supports = group_sums(present, classes, len(names))
        matches = supports.sum(axis=0)
        found = [_mine_class(present, classes == k, own, matches) for k, own in enumerate(supports)]
        conditions, counts, confidences = map(np.concatenate, zip(*found, strict=True))
        outcomes = np.repeat(np.arange(len(names)), [len(each[0]) for each in found])
        priors = np.bincount(classes) / len(classes)
        return cls(names, conditions, outcomes, counts.astype(np.int64), confidences, priors)

    def _membership(self, width: int) -> csr_array:
        """Return rules × columns, with rows that sum to 2."""
        bounds = 2 * np.arange(len(self.conditions) + 1)
        cells = np.ones(self.conditions.size, np.float32), self.conditions.ravel(), bounds
        return csr_array(cells, (len(self.conditions), width))

    def _votes(self, matrix: Matrix) -> csr_array:
        """Return rows × rules. Pairs overlap so much that each counts for less."""
        present = presence(matrix)
        met = present @ self._membership(present.shape[1]).T
        weights = self.confidences**3 * np.where(np.diff(self.conditions)[:, 0] == 0, 1, 0.2)
        return with_values(met, (met.data == 2) * weights[met.indices])

    def scores(self, matrix: Matrix) -> np.ndarray:
        votes = self._votes(matrix) @ np.eye(len(self.classes))[self.outcomes]
        return np.log(votes + 0.1 * self.priors)

    def evidence(self, matrix: Matrix, chosen: np.ndarray) -> csr_array:
        votes = self._votes(matrix)
        agrees = self.outcomes[votes.indices] == per_cell(votes, chosen)
        return with_values(votes, votes.data * agrees) @ self._membership(np.shape(matrix)[1])
