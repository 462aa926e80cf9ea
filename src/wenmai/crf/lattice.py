"""What the CRF kernels read: sequences of feature ids, their labels, and the weights."""

from typing import NamedTuple

import numpy as np

from wenmai.compiled.simd import LANES, aligned_zeros
from wenmai.errors import WenmaiError
from wenmai.text.codes import ranges

FORBIDDEN = -1e4
UNKNOWN = -1
NO_MASK = np.empty((0, 0), np.bool_)
NO_VALUES = np.empty(0, np.float32)


class Lattice(NamedTuple):
    """Sequence `s` is positions `bounds[s]` up to `bounds[s + 1]`.

    Position `p` has `features[starts[p]:starts[p + 1]]`. Feature 0 stands for any unknown one
    and has no weight. `values` runs beside `features`, or is empty when every value is 1.
    """

    bounds: np.ndarray
    starts: np.ndarray
    features: np.ndarray
    values: np.ndarray = NO_VALUES

    @classmethod
    def from_matrix(cls, features: np.ndarray, bounds: np.ndarray) -> "Lattice":
        """From a row of feature ids for each position."""
        starts = np.arange(len(features) + 1, dtype=np.int64) * features.shape[1]
        flat = np.ascontiguousarray(features, np.int32).reshape(-1)
        return cls(np.ascontiguousarray(bounds, np.int64), starts, flat)

    @property
    def longest(self) -> int:
        return int(np.diff(self.bounds).max(initial=0))

    def select(self, chosen: np.ndarray) -> tuple["Lattice", np.ndarray]:
        """A copy of the sequences that a mask picks, and the positions that they had."""
        positions, bounds = ranges(self.bounds[:-1][chosen], self.bounds[1:][chosen])
        entries, starts = ranges(self.starts[positions], self.starts[positions + 1])
        values = self.values[entries] if len(self.values) else NO_VALUES
        return Lattice(bounds, starts, self.features[entries], values), positions


class Targets(NamedTuple):
    """A label for each position. Where it is UNKNOWN, any that `allowed` permits is right."""

    labels: np.ndarray
    allowed: np.ndarray = NO_MASK

    @classmethod
    def of(cls, labels: np.ndarray) -> "Targets":
        """From label numbers, or from a positions × labels mask of the acceptable ones."""
        if labels.ndim == 1:
            return cls(np.ascontiguousarray(labels, np.int32))
        allowed = checked_mask(labels, *labels.shape)
        single = np.where(allowed.sum(axis=1) == 1, allowed.argmax(axis=1), UNKNOWN)
        return cls(single.astype(np.int32), allowed)

    def select(self, positions: np.ndarray) -> "Targets":
        allowed = self.allowed[positions] if len(self.allowed) else NO_MASK
        return Targets(self.labels[positions], allowed)

    def accepts(self, path: np.ndarray) -> np.ndarray:
        """Whether each position's label in `path` is a right one."""
        if len(self.allowed):
            return self.allowed[np.arange(len(path)), path]
        return (path == self.labels) | (self.labels == UNKNOWN)


class Weights(NamedTuple):
    """`emissions[feature, label]`, padded to whole vectors, and `transitions[before, after]`.

    The last row and column of `transitions` stand for the start and the end of a sequence.
    """

    emissions: np.ndarray
    transitions: np.ndarray

    @classmethod
    def zeros(cls, features: int, labels: int, legal: np.ndarray | None = None) -> "Weights":
        """For feature ids up to `features`. `legal` is a mask shaped like `transitions`."""
        transitions = np.zeros((labels + 1, labels + 1), np.float32)
        if legal is not None:
            transitions[~legal] = FORBIDDEN
        return cls(aligned_zeros(features + 1, padded(labels)), transitions)

    @property
    def label_count(self) -> int:
        return len(self.transitions) - 1

    def grown(self, features: int, labels: int = 0) -> "Weights":
        """A copy with room for feature ids up to `features`, and for at least `labels` labels."""
        known = self.label_count
        larger = Weights.zeros(features, max(labels, known))
        larger.emissions[: len(self.emissions), :known] = self.emissions[:, :known]
        places = [*range(known), -1]
        larger.transitions[np.ix_(places, places)] = self.transitions
        return larger


def padded(labels: int) -> int:
    return -(-labels // LANES) * LANES


def checked_mask(allowed: np.ndarray | None, positions: int, labels: int) -> np.ndarray:
    if allowed is None:
        return NO_MASK
    if allowed.shape != (positions, labels):
        raise WenmaiError(f"The mask is {allowed.shape}, but must be {(positions, labels)}.")
    open_positions = allowed.any(axis=1)
    if not open_positions.all():
        raise WenmaiError(f"The mask allows no label at position {open_positions.argmin()}.")
    return np.ascontiguousarray(allowed, np.bool_)
