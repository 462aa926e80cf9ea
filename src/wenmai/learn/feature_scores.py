"""How much each column says about the rows' classes. Logarithms are to base 2."""

from collections.abc import Sequence

import numpy as np

from wenmai.errors import require_choice
from wenmai.learn.matrices import Matrix, as_sparse, group_sums, presence, shares

SCORES = (
    "information-gain",
    "cross-entropy",
    "mutual-information",
    "weight-of-evidence",
    "chi-square",
    "frequency",
)


class _Contingency:
    """A contingency table of rows. `having` is classes × columns, and `sizes` classes × 1."""

    def __init__(self, having: np.ndarray, sizes: np.ndarray) -> None:
        self.having, self.sizes = having, sizes
        self.share, self.prior = having.sum(0) / sizes.sum(), sizes / sizes.sum()

    def _smoothed_classes(self) -> np.ndarray:
        """Return P(c|w), with one more row shared out by P(c), so that no logarithm is infinite."""
        return shares(self.having + self.prior, 0)

    def cross_entropy(self) -> np.ndarray:
        """Return P(w) Σ P(c|w) log(P(c|w) / P(c))."""
        given = shares(self.having, 0)
        return self.share * (given * np.log2(np.where(given > 0, given / self.prior, 1))).sum(0)

    def information_gain(self) -> np.ndarray:
        """Return H(C) - H(C | w present or absent), which is the cross entropy of both cases."""
        absent = _Contingency(self.sizes - self.having, self.sizes)
        return self.cross_entropy() + absent.cross_entropy()

    def mutual_information(self) -> np.ndarray:
        """Return Σ P(c) log(P(w|c) / P(w)), which is 0 at most, as published."""
        return (self.prior * np.log2(self._smoothed_classes() / self.prior)).sum(0)

    def weight_of_evidence(self) -> np.ndarray:
        """Return P(w) Σ P(c) |log(P(c|w) (1 - P(c)) / (P(c) (1 - P(c|w))))|."""
        given, prior = self._smoothed_classes(), self.prior
        if len(prior) < 2:
            return np.zeros(given.shape[1])
        odds_ratio = given * (1 - prior) / (prior * (1 - given))
        return self.share * (prior * np.abs(np.log2(odds_ratio))).sum(0)

    def chi_square(self) -> np.ndarray:
        """Return Pearson's statistic for the table of classes by present and absent."""
        expected = self.sizes * self.share
        spread = expected * (1 - self.share)
        return (np.square(self.having - expected) / np.where(spread > 0, spread, 1)).sum(0)


def score_features(
    counts: Matrix, labels: Sequence | np.ndarray, score: str = "information-gain"
) -> np.ndarray:
    """Return a number for each column. Only `frequency` reads counts; the others read presence.

    The further from 0, the more a column tells. That is upwards for every score but mutual
    information, which is negative: rank by the absolute value.
    """
    require_choice("feature score", score, SCORES)
    if score == "frequency":
        return as_sparse(counts).sum(axis=0, dtype=np.float64)
    _, classes, sizes = np.unique(np.asarray(labels), return_inverse=True, return_counts=True)
    having = group_sums(presence(counts), classes, len(sizes)).astype(np.float64)
    table = _Contingency(having, sizes[:, None].astype(np.float64))
    return getattr(table, score.replace("-", "_"))()
