"""A classifier from text to label."""

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from wenmai import progress
from wenmai.corpus.source import open_source
from wenmai.errors import WenmaiError
from wenmai.files.log import some_of
from wenmai.files.models import Stored, nest
from wenmai.files.options import ReadOptions
from wenmai.language.encoders import WORDS_ONLY, NgramEncoder
from wenmai.learn.counted import CountClassifier, Hyperparameters
from wenmai.learn.matrices import Matrix
from wenmai.learn.validation import (
    assign_folds,
    class_scores,
    confusion,
    cross_validate,
    number_classes,
    overall_scores,
)
from wenmai.mining.categories.reasons import explained
from wenmai.mining.labelled import column_budget, labels_of, only_labelled, titled_text
from wenmai.mining.text_model import TextModel
from wenmai.text.codes import batches, bounds_of, hash_strings
from wenmai.text.given import is_missing, listed_texts

_BATCH_CHARACTERS = 8_000_000


def _score_table(right: Sequence[str], predicted: Any, details: bool) -> pd.DataFrame:
    if not details:
        return pd.DataFrame([{"items": len(right), **overall_scores(right, predicted)}])
    counts = confusion(right, predicted).add_prefix("as ").reset_index(drop=True)
    return pd.concat([class_scores(right, predicted), counts], axis=1)


@dataclass(eq=False, repr=False)
class Classifier(TextModel):
    """A classifier of texts, which `fit` or `train` teaches from texts and their labels.

    Args:
        method: "blend", "svm", "bayes", "logistic", "knn" or "rules".
        cost: How closely to fit. `balanced` gives rare labels the weight of common ones.
        select: Keep only so many features, the best by the feature `score`.
        folds: Have `fit_data` also cross-validate. `seed` decides the folds and the training order.
        encoder: What makes the rows, in place of n-grams. `tokenizer` holds a corpus's words.

    Example:
        >>> model = wenmai.mining.Classifier.train(["球隊贏了", "利率漲了"], ["sport", "money"])
        >>> model.classify(["利率"])["label"].tolist()
        ['money']
    """

    kind = "classifier"
    method: str = "blend"
    cost: float = 1.0
    balanced: bool = False
    select: int | None = None
    score: str = "chi-square"
    seed: int = 0
    folds: int | None = None
    model: CountClassifier = field(init=False)

    @property
    def labels(self) -> list[str]:
        return self.model.classes.tolist()

    def _matrix(self, texts: list[str], learn: bool = False) -> Matrix:
        counts = self.encoder is not None and self.encoder.gives_counts
        return (self._encoded if counts else self._vectors)(texts, learn)

    def _prepare(self, texts: list[str], labels: list[str]) -> tuple[Matrix, Hyperparameters, Any]:
        """Fit the encoder. Return its rows, the settings, and the emphasis of each count."""
        plan = Hyperparameters(
            self.method, self.cost, self.balanced, self.select, self.score, self.seed
        )
        if missing := [place for place, label in enumerate(labels) if is_missing(label)]:
            raise WenmaiError(f"Text {missing[0]} has no label. Leave out those that have none.")
        number_classes(labels, len(texts))
        most = column_budget(labels)
        # Rules are for people to read, and a word's own characters would only repeat it.
        default = WORDS_ONLY if self.method == "rules" else NgramEncoder()
        encoder = default if self.encoder is None else self.encoder
        if type(encoder) is NgramEncoder:
            encoder = replace(encoder, most_columns=min(encoder.most_columns, most))
        self.encoder = encoder
        matrix = self._matrix(texts, learn=True)
        if not matrix.nnz:
            raise WenmaiError("The texts have no words. Check that `text=` names the right column.")
        ones = np.ones(matrix.shape[1] * encoder.gives_counts, np.float32)
        return matrix, plan, getattr(self.encoder, "emphasis", ones)

    def fit(self, X: Sequence[str], y: Any = None) -> Self:
        progress.stage("Training the classifier")
        labels = [] if y is None else list(y)
        matrix, plan, emphasis = self._prepare(listed_texts(X), labels)
        self.model = CountClassifier.fit(matrix, labels, plan, emphasis)
        return self

    def cross_validate(self, texts: Sequence[str], labels: Sequence[str]) -> np.ndarray:
        """Return each text's label from a model that saw neither it nor a copy of it."""
        progress.stage("Cross-validating", folds := self.folds or 5)
        texts, known = listed_texts(texts), np.asarray(labels)
        matrix, plan, emphasis = copy(self)._prepare(texts, list(labels))

        def predict(train: np.ndarray, test: np.ndarray) -> np.ndarray:
            model = CountClassifier.fit(matrix[train], known[train], plan, emphasis, False)
            progress.advance()
            return model.predict(matrix[test])

        copies = hash_strings(["".join(text.split()) for text in texts])
        return cross_validate(predict, assign_folds(known, folds, self.seed, copies))

    def _probabilities(self, texts: list[str]) -> np.ndarray:
        model, work = self.model, batches(bounds_of(len(t) + 1 for t in texts), _BATCH_CHARACTERS)
        parts = [model.probabilities(self._matrix(texts[first:end])) for first, end in work]
        return np.vstack([np.empty((0, len(model.classes))), *parts])

    def probabilities(self, texts: Sequence[str]) -> pd.DataFrame:
        """Return a row for each text and a column for each label."""
        return pd.DataFrame(self._probabilities(listed_texts(texts)), columns=self.labels)

    def classify(self, texts: Sequence[str], words: int = 0) -> pd.DataFrame:
        """Return each text's `label` and `probability`, and so many `words` that most decided it.

        Only n-grams lead back to words: with another encoder, the lists are empty.
        """
        texts, model = listed_texts(texts), self.model
        if words and type(self.encoder) is NgramEncoder:
            found, reasons = explained(self.encoder, model, self.tokenizer.unaliased(texts), words)
        else:
            found, reasons = self._probabilities(texts), [[] for _ in texts]
        rows = {"label": model.classes[found.argmax(1)], "probability": found.max(1)}
        return pd.DataFrame(rows | ({"words": reasons} if words else {}))

    def predict(self, X: Sequence[str]) -> np.ndarray:
        return self.classify(X)["label"].to_numpy()

    def evaluate(self, X: Sequence[str], y: Any = None, *, details: bool = False) -> pd.DataFrame:
        """Return one row of scores, or with `details` each label's scores and confusions."""
        texts, labels = listed_texts(X), list(y)
        names, learnt = number_classes(labels, len(texts))[0].tolist(), set(self.labels)
        if unknown := [str(name) for name in names if name not in learnt]:
            progress.note(f"The model never learnt these labels: {some_of(unknown)}.")
        return _score_table(labels, self.predict(texts).tolist(), details)

    def read_examples(self, data: Any, reading: ReadOptions) -> tuple[list[str], list[str]]:
        documents = list(open_source(data, reading).documents())
        return only_labelled(list(map(titled_text, documents)), labels_of(documents, reading))

    def _training_rows(self, X: list[str], y: list[str]) -> pd.DataFrame:
        if not self.folds:
            return pd.Series(y, name="label").value_counts().sort_index().reset_index(name="items")
        scores = overall_scores(y, predicted := self.cross_validate(X, y))
        progress.note("Cross-validated accuracy {accuracy:.3f}, mean F1 {f1:.3f}.".format(**scores))
        return _score_table(y, predicted, details=True)

    def _own_parts(self) -> Stored:
        return nest({"model": self.model.stored()})

    def _restore_own(self, stored: Stored) -> None:
        self.model = CountClassifier.restored(stored.part("model"))
        self.method = self.model.method
