"""From counts to weights."""

from typing import Self

import numpy as np
from scipy.sparse import csr_array

from wenmai.files.models import Stored
from wenmai.learn.matrices import Matrix, as_sparse, rows_with, unit_rows, with_values


def inverse_frequency(having: np.ndarray, rows: int) -> np.ndarray:
    """Return 1 + ln((1 + N) / (1 + n)), for a column that `n` of the `N` rows have."""
    return 1 + np.log((1 + rows) / (1 + having))


class TfIdf:
    """A count becomes (1 + ln count) × its column's weight, and each row gets length 1."""

    def __init__(self, weights: np.ndarray) -> None:
        self.weights = weights.astype(np.float32, copy=False)

    @classmethod
    def fit(cls, counts: Matrix) -> Self:
        counts = as_sparse(counts)
        return cls(inverse_frequency(rows_with(counts), counts.shape[0]))

    def __call__(self, counts: Matrix) -> csr_array:
        counts = as_sparse(counts)
        # A count below 1, such as that of a discounted feature, stays as it is.
        values = np.log(np.maximum(counts.data, 1))
        values += np.minimum(counts.data, 1)
        values *= self.weights.take(counts.indices)
        return unit_rows(with_values(counts, values))

    def stored(self) -> Stored:
        return Stored({"weights": self.weights}, {})

    @classmethod
    def restored(cls, stored: Stored) -> Self:
        return cls(stored.arrays["weights"])


def tf_idf(counts: Matrix) -> csr_array:
    return TfIdf.fit(counts)(counts)
