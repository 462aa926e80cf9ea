"""The move tagger that users hold."""

from collections.abc import Sequence
from functools import cache
from itertools import pairwise
from pathlib import Path

import numpy as np

from wenmai.academic.moves.features import sentence_features
from wenmai.academic.moves.patterns import UNLABELLED, Patterns
from wenmai.academic.moves.sentences import SentenceModel
from wenmai.academic.moves.sequence import SequenceModel
from wenmai.academic.views import Views
from wenmai.errors import WenmaiError
from wenmai.files.models import SHIPPED, Stored, load_stored, save_stored
from wenmai.language.english.analysis import analyze
from wenmai.text.codes import batches, bounds_of

KIND, VERSION = "moves", 1
PATH = SHIPPED / "moves.safetensors"
_SENTENCES_AT_ONCE = 10_000

# How many times the move of a sentence's longest pattern outweighs the classifier's choice.
_PATTERN_ODDS = 30

Parts = tuple[Stored, SentenceModel, SequenceModel | None, Patterns | None]


def _restored(stored: Stored) -> Parts:
    has_order = "sequence" in stored.settings
    sequence = SequenceModel.restored(stored.part("sequence")) if has_order else None
    patterns = Patterns(map(tuple, pairs)) if (pairs := stored.settings["patterns"]) else None
    return stored, SentenceModel.restored(stored.part("sentences")), sequence, patterns


@cache
def _shipped() -> Parts:
    return _restored(load_stored(PATH, KIND, VERSION))


class MoveTagger:
    """Gives each sentence one of `labels`. By default BKG, OWN, DIS or TEX.

    `model` is a file that `train moves` or `save` wrote. Threads may share a tagger.
    """

    def __init__(self, model: str | Path | Stored | None = None) -> None:
        if model is not None and not isinstance(model, Stored):
            model = load_stored(model, KIND, VERSION)
        parts = _restored(model) if model else _shipped()
        self.stored, self._sentences, self._sequence, self._patterns = parts
        self.labels: list[str] = list(self.stored.settings["labels"])

    def save(self, path: str | Path) -> None:
        save_stored(path, KIND, VERSION, self.stored)

    def predict(self, views: Views, bounds: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each sentence's place in `labels`, and its probability. `bounds` marks the texts."""
        features = sentence_features(views, self.stored.settings["grammar"])
        found = self._sentences.probabilities(features, len(views.analysis))
        if self._patterns:
            moves = self._patterns.label(views, self.labels)[0]
            matched = np.flatnonzero(moves != UNLABELLED)
            found[matched, moves[matched]] += _PATTERN_ODDS * found[matched].max(axis=1)
            found /= found.sum(axis=1, keepdims=True)
        if self._sequence:
            found = self._sequence.probabilities(found, bounds)
        return found.argmax(axis=1), found.max(axis=1)

    def numbered(self, texts: Sequence[Sequence[str]]) -> tuple[np.ndarray, np.ndarray]:
        """As `predict`, for lists of sentences. The results run through all of them."""
        if any(isinstance(sentences, str) for sentences in texts):
            raise WenmaiError("A move tagger takes lists of sentences. For files, use label_moves.")
        bounds = bounds_of(map(len, texts))
        parts = [(np.empty(0, np.int64), np.empty(0))]
        for first, end in batches(bounds, _SENTENCES_AT_ONCE):
            if sentences := [sentence for text in texts[first:end] for sentence in text]:
                views = Views(analyze(sentences, split=False))
                parts.append(self.predict(views, bounds[first : end + 1] - bounds[first]))
        labels, probabilities = map(np.concatenate, zip(*parts, strict=True))
        return labels, probabilities

    def tag_many(self, texts: Sequence[Sequence[str]]) -> list[list[str]]:
        moves = [self.labels[label] for label in self.numbered(texts)[0].tolist()]
        return [moves[first:end] for first, end in pairwise(bounds_of(map(len, texts)).tolist())]

    def tag(self, sentences: Sequence[str]) -> list[str]:
        """The moves of one text's sentences, in order."""
        return self.tag_many([sentences])[0]
