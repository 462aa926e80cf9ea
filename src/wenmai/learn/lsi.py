"""Latent semantic indexing: a matrix's strongest directions, by randomised SVD.

scikit-learn's `randomized_svd` takes a third longer, and its import longer than most of these fits.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import issparse

from wenmai.learn.matrices import Matrix, as_sparse

_SPARE_DIRECTIONS = 10
# Squared strengths below this share of the greatest are rounding error in float32.
_NEGLIGIBLE = 1e-6


def _principal_axes(vectors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the right singular vectors and singular values of a tall array, strongest first."""
    squares, axes = np.linalg.eigh((vectors.T @ vectors).astype(np.float64))
    kept = np.flatnonzero(squares > _NEGLIGIBLE * squares.max(initial=0))[::-1]
    return axes[:, kept].astype(np.float32), np.sqrt(squares[kept]).astype(np.float32)


def _orthonormal(vectors: np.ndarray) -> np.ndarray:
    axes, strengths = _principal_axes(vectors)
    return vectors @ (axes / strengths)


@dataclass
class LSI:
    """`axes` is columns × dimensions, strongest first."""

    axes: np.ndarray

    @classmethod
    def fit(cls, matrix: Matrix, dimensions: int = 100, *, passes: int = 4, seed: int = 0) -> Self:
        """Return the space of so many dimensions, or of fewer if the matrix has a lower rank."""
        matrix = as_sparse(matrix) if issparse(matrix) else np.asarray(matrix, np.float32)
        width = min(dimensions + _SPARE_DIRECTIONS, *matrix.shape)
        basis = np.random.default_rng(seed).standard_normal((matrix.shape[0], width), np.float32)
        for _ in range(passes):
            basis = _orthonormal(matrix @ _orthonormal(matrix.T @ basis))
        projected = matrix.T @ basis
        axes, strengths = _principal_axes(projected)
        return cls(projected @ (axes / strengths)[:, :dimensions])

    def __call__(self, matrix: Matrix) -> np.ndarray:
        """Return the rows' coordinates, which are to be compared by cosine."""
        return (as_sparse(matrix) if issparse(matrix) else np.asarray(matrix, "f4")) @ self.axes
