"""A CRF over a text's sentences, which weighs the classifier's verdicts with order and place."""

from typing import NamedTuple

import numpy as np

from wenmai.crf.forward_backward import marginals
from wenmai.crf.lattice import Lattice, Targets, Weights
from wenmai.crf.online import Training, train_epochs
from wenmai.files.models import Stored
from wenmai.text.codes import owners

# Past this, the text is no single introduction or abstract, and a place in it says nothing.
_LONGEST_PLACED = 120
_PARTS = 8
_REACH = 5
_LOG_SCALE = 6.0
_POSITIONS_SEEN = 400_000


def _lattice(probabilities: np.ndarray, bounds: np.ndarray) -> Lattice:
    text = owners(bounds)
    places, sizes = np.arange(len(text)) - bounds[text], np.diff(bounds)[text]
    columns = [probabilities, 1 + np.log(probabilities).clip(-_LOG_SCALE) / _LOG_SCALE]
    for direction, room in ((1, places), (-1, sizes - 1 - places)):
        near = [
            np.roll(probabilities, direction * step, axis=0) * (room >= step)[:, None]
            for step in range(1, _REACH + 1)
        ]
        columns += [near[0], np.max(near, axis=0), room[:, None] == np.arange(2)]
    parts = np.where(sizes <= _LONGEST_PLACED, _PARTS * (2 * places + 1) // (2 * sizes), _PARTS)
    is_placed = parts[:, None] == np.arange(_PARTS)
    values = np.hstack(
        [*columns, is_placed - is_placed.mean(axis=1, keepdims=True), sizes[:, None] > 0]
    )
    features = np.broadcast_to(np.arange(1, values.shape[1] + 1, dtype=np.int32), values.shape)
    lattice = Lattice.from_matrix(features.copy(), bounds)
    return lattice._replace(values=values.astype(np.float32).reshape(-1))


class SequenceModel(NamedTuple):
    weights: Weights

    @classmethod
    def trained(
        cls, probabilities: np.ndarray, bounds: np.ndarray, labels: np.ndarray, seed: int = 0
    ) -> "SequenceModel":
        """Fit on `probabilities` from classifiers that never saw the sentence."""
        lattice, count = _lattice(probabilities, bounds), probabilities.shape[1]
        weights = Weights.zeros(int(lattice.features.max()), count)
        # It starts as the classifier alone, so that a few texts cannot make it worse than that.
        weights.emissions[1 + count + np.arange(count), np.arange(count)] = _LOG_SCALE
        epochs = int(np.clip(_POSITIONS_SEEN // len(labels), 3, 20))
        training = Training(epochs, rate=0.1, dropout=0.0, damping=10.0, seed=seed)
        for _ in train_epochs(lattice, Targets.of(labels), weights, training):
            pass
        return cls(weights)

    def probabilities(self, probabilities: np.ndarray, bounds: np.ndarray) -> np.ndarray:
        """Return the revised probabilities. A sentence that stands alone keeps its own."""
        found = marginals(_lattice(probabilities, bounds), self.weights)
        is_alone = (np.diff(bounds) == 1)[owners(bounds)]
        return np.where(is_alone[:, None], probabilities, found)

    @classmethod
    def restored(cls, stored: Stored) -> "SequenceModel":
        weights = Weights(**stored.arrays)
        return cls(weights.grown(len(weights.emissions) - 1))
