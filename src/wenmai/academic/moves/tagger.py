"""The move tagger that users hold."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import chain, pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from wenmai.academic.moves.labelled import (
    paired,
    read_labelled,
    respelled,
    split_patterns,
    teaching_set,
)
from wenmai.academic.moves.model import MoveModel
from wenmai.academic.moves.patterns import SHIPPED_PATTERNS, Patterns
from wenmai.academic.moves.training import METHODS, fit_moves
from wenmai.academic.views import Views
from wenmai.corpus.source import open_source
from wenmai.errors import WenmaiError, require_choice
from wenmai.files.models import SHIPPED, Stored
from wenmai.files.options import ReadOptions
from wenmai.language.english.analysis import analyze
from wenmai.learn.validation import class_scores, overall_scores
from wenmai.mining.text_model import TextModel
from wenmai.text.codes import batches, bounds_of

if TYPE_CHECKING:
    import pandas as pd

PATH = SHIPPED / "moves.safetensors"
_SENTENCES_AT_ONCE = 10_000
Texts = Sequence[Sequence[str]]


@cache
def _shipped() -> MoveModel:
    return MoveTagger.load(PATH).model


@dataclass(eq=False, repr=False)
class MoveTagger(TextModel):
    """A tagger of the moves in lists of sentences. Until it is fitted, it is the shipped one.

    Args:
        method: "sequence", or "maxent" for the published tagger. `seed` orders the training.
        patterns: A table of patterns, or "shipped", to label the sentences that have no label.
        encoder: Adds its rows to the features. `tokenizer` holds a corpus's words for it.

    Example:
        >>> wenmai.academic.MoveTagger().tag(["Tides matter.", "In this paper, we measure them."])
        ['BKG', 'OWN']
    """

    kind = "moves"
    method: str = "sequence"
    patterns: str | Path | None = None
    seed: int = 0
    _own: MoveModel = field(init=False)

    @property
    def model(self) -> MoveModel:
        return _shipped() if self.encoder is None and "_own" not in vars(self) else self._own

    @property
    def labels(self) -> list[str]:
        return self.model.labels

    def _rules(self, tables: list[Any], encoding: str | None = None) -> Patterns | None:
        if self.patterns:
            tables = [SHIPPED_PATTERNS if self.patterns == "shipped" else self.patterns, *tables]
        return Patterns.read(*tables, encoding=encoding) if tables else None

    def fit(self, X: Texts, y: Texts | None = None, rules: Patterns | None = None) -> Self:
        """Learn from lists of sentences and of their labels. `rules` replace `patterns`."""
        require_choice("method", self.method, METHODS)
        texts, rules = teaching_set(paired(X, y), rules or self._rules([]))
        vectors = self._vectors([each for text in texts for each in text.sentences], learn=True)
        self._own = fit_moves(texts, vectors, rules, self.method == "maxent", self.seed)
        return self

    def fit_data(self, data: Any, reading: ReadOptions | None = None) -> None:
        """Fit on labelled sentences, papers and tables of patterns, in any mix."""
        source, tables = split_patterns(open_source(data, reading))
        rules, column = self._rules(tables, source.reading.encoding), source.reading.label
        X, y = self.read_examples(source, source.reading)
        if column and not rules and not any(map(any, y)):
            raise WenmaiError(f"No sentence has a label in the column {column!r}.")
        self.fit(X, y, rules)

    def read_examples(self, data: Any, reading: ReadOptions) -> tuple[Texts, Texts]:
        texts = list(read_labelled(open_source(data, reading)))
        return [text.sentences for text in texts], [text.labels for text in texts]

    def probabilities(self, sentences: list[str], bounds: np.ndarray, views: Views) -> np.ndarray:
        """Return sentences × labels, for analysed sentences. `bounds` marks the texts."""
        return self.model.probabilities(views, bounds, self._vectors(sentences))

    def numbered(self, texts: Texts) -> tuple[np.ndarray, np.ndarray]:
        """Return each sentence's place in `labels`, and its probability, through all the texts."""
        bounds = bounds_of(len(text.sentences) for text in paired(texts))
        parts = [np.empty((0, len(self.labels)))]
        for first, end in batches(bounds, _SENTENCES_AT_ONCE):
            if sentences := list(chain(*texts[first:end])):
                views = Views(analyze(sentences, split=False))
                own = bounds[first : end + 1] - bounds[first]
                parts.append(self.probabilities(sentences, own, views))
        found = np.vstack(parts)
        return found.argmax(axis=1), found.max(axis=1)

    def predict(self, X: Texts) -> list[list[str]]:
        moves = np.array(self.labels, object)[self.numbered(X)[0]].tolist()
        return [moves[first:end] for first, end in pairwise(bounds_of(map(len, X)).tolist())]

    def tag(self, sentences: Sequence[str]) -> list[str]:
        """Return the moves of one text's sentences, in order."""
        return self.predict([sentences])[0]

    def evaluate(self, X: Texts, y: Any = None, *, details: bool = False) -> "pd.DataFrame":
        """Return one row of overall scores, or with `details` a row for each label."""
        import pandas as pd

        texts = respelled(paired(X, y), self.labels)
        right = np.array([label for text in texts for label in text.labels], str)
        if not set(self.labels) & set(right):
            raise WenmaiError(
                f"No sentence has one of the model's labels ({', '.join(self.labels)}). "
                "Name the column of the moves with `label=`."
            )
        right, found = right[right != ""], np.array(self.labels)[self.numbered(X)[0]][right != ""]
        if details:
            return class_scores(right, found)
        return pd.DataFrame([{"sentences": len(right), **overall_scores(right, found)}])

    def _own_parts(self) -> Stored:
        return self.model.stored()

    def _restore_own(self, stored: Stored) -> None:
        self._own = MoveModel.restored(stored)
