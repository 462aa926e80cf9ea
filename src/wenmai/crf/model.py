"""A CRF whose features come from templates over integer columns."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np

from wenmai import progress
from wenmai.compiled.keytable import KeyTable
from wenmai.crf.forward_backward import marginals
from wenmai.crf.keyed import KeyedWeights
from wenmai.crf.lattice import Lattice, Targets
from wenmai.crf.memory import require_memory
from wenmai.crf.online import Training, train_epochs
from wenmai.crf.templates import Template, feature_matrix
from wenmai.crf.viterbi import viterbi
from wenmai.errors import WenmaiError
from wenmai.files.models import Stored

# Training holds two 4-byte numbers for each of these: 2 GB.
_MOST_WEIGHTS = 1 << 28
_FEATURES_ALWAYS_KEPT = 50_000


class TemplateCRF(KeyedWeights):
    """A CRF that reads integer `columns` (columns × positions) and the sequences' `bounds`.

    Strings become integers through `text.codes.hash_strings` or `hash_spans`, so a model needs
    no vocabulary. `legal` masks transitions, with a last row and column for the start and end.
    Threads may share a trained model.
    """

    def __init__(
        self, labels: Sequence[str], templates: Sequence[Template], legal: np.ndarray | None = None
    ) -> None:
        super().__init__(labels, legal)
        self.templates = [[(offset, column) for offset, column in cells] for cells in templates]

    def lattice(self, columns: np.ndarray, bounds: np.ndarray) -> Lattice:
        features = feature_matrix(columns, bounds, self.templates, self.table.find)
        return Lattice.from_matrix(features, bounds)

    def trained(
        self,
        columns: np.ndarray,
        bounds: np.ndarray,
        labels: np.ndarray,
        training: Training | None = None,
        hidden: np.ndarray | None = None,
        min_freq: int = 0,
    ) -> Self:
        """Return a new model, whose training starts from this one's weights.

        `labels` holds label numbers, or is a positions × labels mask of the acceptable ones.
        `hidden` is a positions × templates mask of features that training must do without.
        A large model drops the features seen under `min_freq` times, and more if memory needs it.
        """
        targets = Targets.of(labels)
        if len(labels) != bounds[-1] or targets.labels.max(initial=0) >= len(self.labels):
            raise WenmaiError("Training needs one of the model's labels for each position.")
        table = KeyTable(self.keys)
        features = feature_matrix(columns, bounds, self.templates, table.add)
        if hidden is not None:
            features[hidden] = 0
        keys, lattice = table.keys(), Lattice.from_matrix(features, bounds)
        del table
        if min_freq:
            least = min_freq if len(keys) > _FEATURES_ALWAYS_KEPT else 1
            keys = lattice.drop_rare(keys, len(self.keys), least, _MOST_WEIGHTS // len(self.labels))
        require_memory(len(keys), len(self.labels), advice="Use fewer labels or less data.")
        weights = self.weights.grown(len(keys))
        for _ in train_epochs(lattice, targets, weights, training or Training()):
            progress.advance()
        return self._with(keys, weights)

    def predict(
        self, columns: np.ndarray, bounds: np.ndarray, allowed: np.ndarray | None = None
    ) -> np.ndarray:
        return viterbi(self.lattice(columns, bounds), self.weights, allowed)

    def marginals(
        self, columns: np.ndarray, bounds: np.ndarray, allowed: np.ndarray | None = None
    ) -> np.ndarray:
        return marginals(self.lattice(columns, bounds), self.weights, allowed)

    def stored(self, integers: type[np.signedinteger] | None = None) -> Stored:
        arrays, settings = super().stored(integers)
        return Stored(arrays, settings | {"templates": self.templates})

    @classmethod
    def restored(cls, stored: Stored, **settings: Any) -> Self:
        return super().restored(stored, templates=stored.settings["templates"], **settings)
