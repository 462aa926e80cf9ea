"""The maximum-entropy classifier, which judges each sentence alone."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from wenmai.academic.moves.features import Features
from wenmai.compiled.keytable import KeyTable
from wenmai.crf.lattice import Lattice, Targets, Weights
from wenmai.crf.online import Training, train_epochs
from wenmai.files.models import Stored, nest
from wenmai.learn.linear import LinearModel
from wenmai.learn.weighting import TfIdf

TRAINING = Training(epochs=5, rate=0.1, dropout=0.3)
_LEAST_STEPS, _MOST_EPOCHS = 20_000, 100
_MOST_FEATURES = 120_000
_FEW_SENTENCES = 500


def count_matrix(features: Features, table: KeyTable, rows: int) -> csr_array:
    sentences, keys = features
    columns = table.find(keys)
    known = columns > 0
    cells = sentences[known].astype(np.int32), columns[known] - 1
    return csr_array((np.ones(len(cells[0]), np.float32), cells), (rows, len(table)))


class SentenceVocabulary(NamedTuple):
    table: KeyTable
    weighting: TfIdf

    @classmethod
    def of(cls, features: Features, rows: int) -> "SentenceVocabulary":
        """The commonest features. Only from a few sentences are those seen once worth keeping."""
        table = KeyTable()
        counts = np.bincount(table.add(features[1]), minlength=1)[1:]
        commonest = np.argsort(-counts, kind="stable")[:_MOST_FEATURES]
        table = KeyTable(table.keys()[commonest[counts[commonest] > (rows > _FEW_SENTENCES)]])
        return cls(table, TfIdf.fit(count_matrix(features, table, rows)))

    def matrix(self, features: Features, rows: int) -> csr_array:
        return self.weighting(count_matrix(features, self.table, rows))


def fit_maxent(
    matrix: csr_array, labels: np.ndarray, count: int, training: Training = TRAINING
) -> LinearModel:
    """As a CRF over sequences of one sentence, which trains many times faster than L-BFGS."""
    lattice = Lattice(
        np.arange(len(labels) + 1),
        matrix.indptr.astype(np.int64),
        matrix.indices.astype(np.int32) + 1,
        matrix.data,
    )
    weights = Weights.zeros(matrix.shape[1], count)
    epochs = max(training.epochs, min(_LEAST_STEPS // max(len(labels), 1), _MOST_EPOCHS))
    for _ in train_epochs(lattice, Targets.of(labels), weights, replace(training, epochs=epochs)):
        pass
    biases = weights.transitions[-1, :count] + weights.transitions[:count, -1]
    return LinearModel(np.arange(count), weights.emissions[1:, :count].copy(), biases)


class SentenceModel(NamedTuple):
    vocabulary: SentenceVocabulary
    linear: LinearModel

    def probabilities(self, features: Features, rows: int) -> np.ndarray:
        return self.linear.probabilities(self.vocabulary.matrix(features, rows))

    def stored(self) -> Stored:
        arrays, settings = self.linear.stored()
        linear = Stored(arrays | {"weights": arrays["weights"].astype(np.float16)}, settings)
        keys = Stored({"keys": self.vocabulary.table.keys()}, {})
        return nest({"keys": keys, "idf": self.vocabulary.weighting.stored(), "linear": linear})

    @classmethod
    def restored(cls, stored: Stored) -> "SentenceModel":
        table = KeyTable(stored.part("keys").arrays["keys"])
        vocabulary = SentenceVocabulary(table, TfIdf.restored(stored.part("idf")))
        return cls(vocabulary, LinearModel.restored(stored.part("linear")))
