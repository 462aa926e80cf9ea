"""What a move tagger has learnt: a classifier of single sentences, patterns, and their order."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from wenmai.academic.moves.features import count_features, sentence_features
from wenmai.academic.moves.patterns import UNLABELLED, Patterns
from wenmai.academic.moves.sequence import SequenceModel
from wenmai.academic.views import Views
from wenmai.compiled.keytable import KeyTable
from wenmai.files.models import Stored, nest
from wenmai.learn.linear import LinearModel
from wenmai.learn.matrices import beside
from wenmai.learn.weighting import TfIdf

# How many times the move of a sentence's longest pattern outweighs the classifier's choice.
_PATTERN_ODDS = 30


class MoveModel(NamedTuple):
    """The parts of a tagger. Without `grammar`, it reads only the published features."""

    labels: list[str]
    grammar: bool
    table: KeyTable
    weighting: TfIdf
    linear: LinearModel
    patterns: Patterns | None
    sequence: SequenceModel | None

    def probabilities(
        self, views: Views, bounds: np.ndarray, vectors: csr_array | None
    ) -> np.ndarray:
        """Return sentences × labels. `bounds` marks the texts."""
        counts = count_features(sentence_features(views, self.grammar), self.table, bounds[-1])
        found = self.linear.probabilities(beside(self.weighting(counts), vectors))
        if self.patterns:
            moves = self.patterns.label(views, self.labels)[0]
            matched = np.flatnonzero(moves != UNLABELLED)
            found[matched, moves[matched]] += _PATTERN_ODDS * found[matched].max(axis=1)
            found /= found.sum(axis=1, keepdims=True)
        return self.sequence.probabilities(found, bounds) if self.sequence else found

    def stored(self) -> Stored:
        keys, linear = Stored({"keys": self.table.keys()}, {}), self.linear.stored()
        linear.arrays["weights"] = self.linear.weights.astype(np.float16)
        parts = {
            "sentences": nest({"keys": keys, "idf": self.weighting.stored(), "linear": linear})
        }
        if self.sequence:
            parts["sequence"] = Stored(self.sequence.weights._asdict(), {})
        pairs = self.patterns.pairs if self.patterns else []
        return nest(parts, labels=self.labels, grammar=self.grammar, patterns=pairs)

    @classmethod
    def restored(cls, stored: Stored) -> "MoveModel":
        settings, sentences = stored.settings, stored.part("sentences")
        return cls(
            settings["labels"],
            settings["grammar"],
            KeyTable(sentences.arrays["keys.keys"]),
            TfIdf.restored(sentences.part("idf")),
            LinearModel.restored(sentences.part("linear")),
            Patterns(map(tuple, settings["patterns"])) if settings["patterns"] else None,
            SequenceModel.restored(stored.part("sequence")) if "sequence" in settings else None,
        )
