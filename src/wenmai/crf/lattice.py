"""What the CRF kernels read: sequences of feature ids, their labels, and the weights."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from wenmai.compiled.simd import aligned_zeros, padded
from wenmai.errors import WenmaiError
from wenmai.text.codes import bounds_of, ranges

FORBIDDEN = -1e4
UNKNOWN = -1
NO_MASK = np.empty((0, 0), np.bool_)
NO_VALUES = np.empty(0, np.float32)
_ENTRIES_AT_ONCE = 1 << 16


class Lattice(NamedTuple):
    """The features of sequences. Sequence `s` is positions `bounds[s]` up to `bounds[s + 1]`.

    Position `p` has `features[starts[p]:starts[p + 1]]`. Feature 0 stands for any unknown one
    and has no weight. `values` runs beside `features`, or is empty when every value is 1.
    """

    bounds: np.ndarray
    starts: np.ndarray
    features: np.ndarray
    values: np.ndarray = NO_VALUES

    @classmethod
    def from_matrix(cls, features: np.ndarray, bounds: np.ndarray) -> "Lattice":
        """Return the lattice that has a row of feature ids for each position."""
        starts = np.arange(len(features) + 1, dtype=np.int64) * features.shape[1]
        flat = np.ascontiguousarray(features, np.int32).reshape(-1)
        return cls(np.ascontiguousarray(bounds, np.int64), starts, flat)

    @classmethod
    def joined(cls, parts: Sequence["Lattice"]) -> "Lattice":
        bounds, starts = (
            bounds_of(np.concatenate([np.diff(part[field]) for part in parts])) for field in (0, 1)
        )
        values = NO_VALUES
        if any((part.values != 1).any() for part in parts):
            values = np.concatenate([part.values for part in parts])
        return cls(bounds, starts, np.concatenate([part.features for part in parts]), values)

    @property
    def longest(self) -> int:
        return int(np.diff(self.bounds).max(initial=0))

    def select(self, chosen: np.ndarray) -> tuple["Lattice", np.ndarray]:
        """Return a copy of the sequences that a mask picks, and the positions that they had."""
        positions, bounds = ranges(self.bounds[:-1][chosen], self.bounds[1:][chosen])
        entries, starts = ranges(self.starts[positions], self.starts[positions + 1])
        values = self.values[entries] if len(self.values) else NO_VALUES
        return Lattice(bounds, starts, self.features[entries], values), positions

    def drop_rare(
        self, keys: np.ndarray, known: int, least: float, most: float = np.inf
    ) -> np.ndarray:
        """Return the `keys` of the features that occur `least` times, and renumber these in place.

        The first `known` features always stay. `least` rises until `most` others or fewer do.
        """
        counts = np.zeros(len(keys) + 1, np.int64)
        np.add.at(counts, self.features, 1)
        while np.count_nonzero(counts[known + 1 :] >= least) > most:
            least += 1
        kept = counts >= least
        kept[: known + 1] = True
        numbers = (np.cumsum(kept, dtype=np.int32) - 1) * kept
        for block in np.array_split(self.features, len(self.features) // _ENTRIES_AT_ONCE + 1):
            block[:] = numbers[block]
        return keys[kept[1:]]


class Targets(NamedTuple):
    """A label for each position. Where it is UNKNOWN, any that `allowed` permits is right."""

    labels: np.ndarray
    allowed: np.ndarray = NO_MASK

    @classmethod
    def of(cls, labels: np.ndarray) -> "Targets":
        """Return targets for label numbers, or a positions × labels mask of the acceptable ones."""
        if labels.ndim == 1:
            return cls(np.ascontiguousarray(labels, np.int32))
        allowed = checked_mask(labels, *labels.shape)
        single = np.where(allowed.sum(axis=1) == 1, allowed.argmax(axis=1), UNKNOWN)
        return cls(single.astype(np.int32), allowed)

    def acceptable(self, labels: int) -> np.ndarray:
        """Return the positions × labels mask of the right labels."""
        if len(self.allowed):
            return self.allowed
        column = self.labels[:, None]
        return (column == np.arange(labels)) | (column == UNKNOWN)


class Weights(NamedTuple):
    """The `emissions[feature, label]`, padded to whole vectors, and `transitions[before, after]`.

    The last row and column of `transitions` stand for the start and the end of a sequence.
    """

    emissions: np.ndarray
    transitions: np.ndarray

    @classmethod
    def zeros(cls, features: int, labels: int, legal: np.ndarray | None = None) -> "Weights":
        """Return zeros for ids up to `features`. `legal` is a mask shaped like `transitions`."""
        transitions = np.zeros((labels + 1, labels + 1), np.float32)
        if legal is not None:
            transitions[~legal] = FORBIDDEN
        return cls(aligned_zeros(features + 1, padded(labels)), transitions)

    @property
    def label_count(self) -> int:
        return len(self.transitions) - 1

    def grown(self, features: int, labels: int = 0) -> "Weights":
        """Return a copy with room for ids up to `features`, and for at least `labels` labels."""
        known = self.label_count
        larger = Weights.zeros(features, max(labels, known))
        larger.emissions[: len(self.emissions), :known] = self.emissions[:, :known]
        places = [*range(known), -1]
        larger.transitions[np.ix_(places, places)] = self.transitions
        return larger


def checked_mask(allowed: np.ndarray | None, positions: int, labels: int) -> np.ndarray:
    if allowed is None:
        return NO_MASK
    if allowed.shape != (positions, labels):
        raise WenmaiError(f"The mask is {allowed.shape}, but must be {(positions, labels)}.")
    open_positions = allowed.any(axis=1)
    if not open_positions.all():
        raise WenmaiError(f"The mask allows no label at position {open_positions.argmin()}.")
    return np.ascontiguousarray(allowed, np.bool_)
