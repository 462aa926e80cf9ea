"""A classifier from text to label."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd

from wenmai import progress
from wenmai.errors import WenmaiError, require_choice
from wenmai.files.models import load_stored, nest, save_stored
from wenmai.language.features import Ngrams, Vectorizer
from wenmai.learn.counted import METHODS, CountClassifier, Recipe
from wenmai.learn.feature_scores import SCORES
from wenmai.learn.validation import assign_folds, cross_validate
from wenmai.mining.categories.reasons import deciding_words
from wenmai.text.codes import hash_strings
from wenmai.text.given import is_missing, listed_texts

KIND, VERSION = "classifier", 1
MOST_LABELS = 1000
# Weights are columns × labels, so many labels leave room for fewer columns.
_MOST_COLUMNS, _MOST_WEIGHTS = 300_000, 30_000_000
WORDS_ONLY = Ngrams(stems=0, characters=0, character_pairs=0, signs=0)


def column_budget(labels: Sequence[str]) -> int:
    """How many columns to keep for these labels. Too few labels, or too many, are refused."""
    count = len(set(labels))
    if count < 2:
        found = f"all have the label {labels[0]!r}" if count else "there are none"
        raise WenmaiError(f"Examples of at least two labels are needed, but {found}.")
    if count > MOST_LABELS:
        raise WenmaiError(
            f"There are {count:,} different labels, and the limit is {MOST_LABELS:,}. "
            "Check that --label names the right column."
        )
    return min(_MOST_COLUMNS, _MOST_WEIGHTS // count)


def _prepare(texts: Sequence[str], labels: Sequence[str], recipe: Recipe) -> tuple[Vectorizer, Any]:
    require_choice("method", recipe.method, METHODS)
    require_choice("feature score", recipe.score, SCORES)
    if len(texts) != len(labels):
        raise WenmaiError(f"There are {len(texts):,} texts but {len(labels):,} labels.")
    for place, label in enumerate(labels):
        if is_missing(label):
            raise WenmaiError(f"Text {place} has no label. Leave out the texts that have none.")
    # Rules are for people to read, and a word's own characters would only repeat it.
    vectorizer = Vectorizer(WORDS_ONLY if recipe.method == "rules" else Ngrams(opening=True))
    counts = vectorizer.fit_transform(texts, column_budget(labels))
    if not counts.nnz:
        raise WenmaiError("The texts have no words. Check that --text names the right column.")
    return vectorizer, counts


@dataclass
class Classifier:
    """Options of `train` and `cross_validate` are the fields of `learn.counted.Recipe`."""

    vectorizer: Vectorizer
    model: CountClassifier

    @classmethod
    def train(cls, texts: Sequence[str], labels: Sequence[str], **options: Any) -> Self:
        progress.stage("Training the classifier")
        texts, labels, recipe = listed_texts(texts), list(labels), Recipe(**options)
        vectorizer, counts = _prepare(texts, labels, recipe)
        return cls(vectorizer, CountClassifier.fit(counts, labels, recipe, vectorizer.emphasis))

    @staticmethod
    def cross_validate(
        texts: Sequence[str], labels: Sequence[str], folds: int = 5, **options: Any
    ) -> np.ndarray:
        """Each text's label from a model that saw neither it nor a copy of it."""
        progress.stage("Cross-validating", folds)
        texts, known, recipe = listed_texts(texts), np.asarray(labels), Recipe(**options)
        vectorizer, counts = _prepare(texts, list(labels), recipe)
        emphasis = vectorizer.emphasis

        def predict(train: np.ndarray, test: np.ndarray) -> np.ndarray:
            model = CountClassifier.fit(counts[train], known[train], recipe, emphasis, False)
            progress.advance()
            return model.predict(counts[test])

        copies = hash_strings(["".join(text.split()) for text in texts])
        return cross_validate(predict, assign_folds(known, folds, recipe.seed, copies))

    @property
    def labels(self) -> list[str]:
        return self.model.classes.tolist()

    def probabilities(self, texts: Sequence[str]) -> pd.DataFrame:
        """A row for each text and a column for each label."""
        counts = self.vectorizer.transform(listed_texts(texts))
        return pd.DataFrame(self.model.probabilities(counts), columns=self.labels)

    def classify(self, texts: Sequence[str], words: int = 0) -> pd.DataFrame:
        """`label` and `probability`; and if `words` is above 0, so many that most decided it."""
        parts, reasons = [], []
        for tokens, found in self.vectorizer.occurrences(listed_texts(texts)):
            ids = self.vectorizer.table.find(found.keys)
            counts = self.vectorizer.count(tokens, found, ids)
            parts.append(self.model.probabilities(counts))
            if words:
                evidence = self.model.evidence(counts, parts[-1].argmax(axis=1))
                reasons += deciding_words(tokens, found, ids, evidence, words)
        chances = np.vstack(parts)
        rows = {"label": self.model.classes[chances.argmax(1)], "probability": chances.max(1)}
        return pd.DataFrame(rows | ({"words": reasons} if words else {}))

    def save(self, path: str | Path) -> None:
        parts = {"vectorizer": self.vectorizer.stored(), "model": self.model.stored()}
        save_stored(path, KIND, VERSION, nest(parts))

    @classmethod
    def load(cls, path: str | Path) -> Self:
        stored = load_stored(path, KIND, VERSION)
        return cls(
            Vectorizer.restored(stored.part("vectorizer")),
            CountClassifier.restored(stored.part("model")),
        )
