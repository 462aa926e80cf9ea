"""How much each column says about the rows' classes. Logarithms are to base 2."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from wenmai.errors import require_choice
from wenmai.learn.matrices import Matrix, as_sparse, group_sums, presence, shares


class _Table(NamedTuple):
    """A contingency table of rows. `having` is classes × columns, and `sizes` classes × 1."""

    having: np.ndarray
    sizes: np.ndarray

    @property
    def column_share(self) -> np.ndarray:
        return self.having.sum(0) / self.sizes.sum()

    @property
    def class_share(self) -> np.ndarray:
        return self.sizes / self.sizes.sum()


def _cross_entropy(table: _Table) -> np.ndarray:
    """Return P(w) Σ P(c|w) log(P(c|w) / P(c))."""
    given = shares(table.having, 0)
    ratio = np.where(given > 0, given / table.class_share, 1)
    return table.column_share * (given * np.log2(ratio)).sum(0)


def _information_gain(table: _Table) -> np.ndarray:
    """Return H(C) - H(C | w present or absent), which is the cross entropy of both cases."""
    return _cross_entropy(table) + _cross_entropy(_Table(table.sizes - table.having, table.sizes))


def _mutual_information(table: _Table) -> np.ndarray:
    """Return Σ P(c) log(P(w|c) / P(w)), which is 0 at most, as published."""
    ratio = _smoothed_classes(table) / table.class_share
    return (table.class_share * np.log2(ratio)).sum(0)


def _weight_of_evidence(table: _Table) -> np.ndarray:
    """Return P(w) Σ P(c) |log(P(c|w) (1 - P(c)) / (P(c) (1 - P(c|w))))|."""
    given, prior = _smoothed_classes(table), table.class_share
    if len(prior) < 2:
        return np.zeros(given.shape[1])
    odds_ratio = given * (1 - prior) / (prior * (1 - given))
    return table.column_share * (prior * np.abs(np.log2(odds_ratio))).sum(0)


def _chi_square(table: _Table) -> np.ndarray:
    """Return Pearson's statistic for the table of classes by present and absent."""
    share = table.column_share
    spread = table.sizes * share * (1 - share)
    return (np.square(table.having - table.sizes * share) / np.where(spread > 0, spread, 1)).sum(0)


def _smoothed_classes(table: _Table) -> np.ndarray:
    """Return P(c|w), with one more row shared out by P(c), so that no logarithm is infinite."""
    return shares(table.having + table.class_share, 0)


_FORMULAS: dict[str, Callable[[_Table], np.ndarray]] = {
    "information-gain": _information_gain,
    "cross-entropy": _cross_entropy,
    "mutual-information": _mutual_information,
    "weight-of-evidence": _weight_of_evidence,
    "chi-square": _chi_square,
}
SCORES = (*_FORMULAS, "frequency")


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
    return _FORMULAS[score](_Table(having, sizes[:, None].astype(np.float64)))
