"""What every kind of CRF holds: its labels, its features' 64-bit keys, and their weights."""

from collections.abc import Sequence
from copy import copy
from typing import Any, Self

import numpy as np

from wenmai.compiled.keytable import KeyTable
from wenmai.compiled.simd import aligned_zeros
from wenmai.compiled.threads import shared_property
from wenmai.crf.lattice import Weights
from wenmai.files.models import Stored

_ROWS_AT_ONCE = 1 << 12


class KeyedWeights:
    """A CRF's weights. Feature `i` has the key `keys[i - 1]`. Methods return new models."""

    def __init__(self, labels: Sequence[Any], legal: np.ndarray | None = None) -> None:
        self.labels = list(labels)
        self.keys = np.empty(0, np.int64)
        self.weights = Weights.zeros(0, len(self.labels), legal)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "table"}

    @shared_property
    def table(self) -> KeyTable:
        return KeyTable(self.keys)

    def _with(self, keys: np.ndarray, weights: Weights) -> Self:
        model = copy(self)
        model.keys, model.weights = keys, weights
        return model

    def _spread(self) -> np.ndarray:
        """Return each feature's largest weight less its smallest."""
        rows = self.weights.emissions[1:, : len(self.labels)]
        spread = np.empty(len(rows), np.float32)
        # NumPy reduces short rows slowly, so each block is turned on its side.
        for first in range(0, len(rows), _ROWS_AT_ONCE):
            block = slice(first, first + _ROWS_AT_ONCE)
            spread[block] = np.ptp(rows[block].T.copy(), axis=0)
        return spread

    def pruned(self, threshold: float = 0.0, most: int | None = None) -> Self:
        """Keep the features whose weights span more than `threshold`, and the `most` widest."""
        spread = self._spread()
        if most is not None and most < len(spread):
            threshold = max(threshold, np.partition(spread, -most - 1)[-most - 1])
        rows = np.flatnonzero(np.append(True, spread > threshold))
        emissions = aligned_zeros(len(rows), self.weights.emissions.shape[1])
        self.weights.emissions.take(rows, axis=0, out=emissions, mode="clip")
        return self._with(self.keys[rows[1:] - 1], Weights(emissions, self.weights.transitions))

    def stored(self, integers: type[np.signedinteger] | None = None) -> Stored:
        """Return the arrays and settings. `integers`, such as np.int8, quantises the weights."""
        emissions, step = self.weights.emissions[1:, : len(self.labels)], 1.0
        if integers is not None:
            largest = max(emissions.max(initial=1e-6), -emissions.min(initial=0))
            step = float(largest) / np.iinfo(integers).max
            exact, emissions = emissions, np.empty(emissions.shape, integers)
            for first in range(0, len(exact), _ROWS_AT_ONCE):
                block = slice(first, first + _ROWS_AT_ONCE)
                emissions[block] = np.rint(exact[block] / step)
        return Stored(
            {"keys": self.keys, "emissions": emissions, "transitions": self.weights.transitions},
            {"labels": self.labels, "step": step},
        )

    @classmethod
    def restored(cls, stored: Stored, **settings: Any) -> Self:
        model, keys = cls(stored.settings["labels"], **settings), stored.arrays["keys"]
        weights = Weights.zeros(len(keys), labels := len(model.labels))
        step = np.float32(stored.settings["step"])
        np.multiply(stored.arrays["emissions"], step, out=weights.emissions[1:, :labels])
        weights.transitions[:] = stored.arrays["transitions"]
        return model._with(keys, weights)
