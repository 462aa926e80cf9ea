"""The CRF tagger: a word's spelling and class, and its neighbours'."""

from collections.abc import Sequence
from functools import cached_property, partial

import numpy as np

from wenmai import progress
from wenmai.compiled.keytable import KeyTable
from wenmai.crf.lattice import Lattice, Targets
from wenmai.crf.model import TemplateCRF
from wenmai.crf.online import Training, train_epochs
from wenmai.crf.templates import Template, feature_matrix
from wenmai.files.models import Stored, nest
from wenmai.language.tagging.by_type import TypeScorer
from wenmai.language.tagging.classes import (
    CLASS_COLUMNS,
    DETAIL,
    FIRST_CLASS,
    LAST_CLASS,
    MAJOR,
    STEM_CLASS,
    WordClasses,
    folds,
)
from wenmai.language.tagging.spelling import (
    FIRST,
    FIRST_2,
    FIRST_3,
    KINDS,
    LAST,
    LAST_2,
    LAST_3,
    LAST_4,
    LENGTH,
    SHAPE,
    WORD,
    spelling_columns,
)
from wenmai.language.tagging.tokens import TaggerTokens

_OWN = (WORD, FIRST, LAST, FIRST_2, LAST_2, FIRST_3, LAST_3, LAST_4, SHAPE, KINDS, DETAIL)
TEMPLATES: list[Template] = [
    *([(0, column)] for column in _OWN),
    [(0, MAJOR), (0, LENGTH)],
    [(0, FIRST_CLASS), (0, LAST_CLASS), (0, LENGTH)],
    [(0, STEM_CLASS), (0, LAST)],
    *([(offset, WORD)] for offset in (-2, -1, 1, 2)),
    [(-1, LAST)],
    [(1, FIRST)],
    [(1, LAST)],
    [(-1, DETAIL)],
    [(1, DETAIL)],
    [(-1, WORD), (0, WORD)],
    [(0, WORD), (1, WORD)],
    [(-1, MAJOR), (0, WORD)],
    [(0, WORD), (1, MAJOR)],
    [(-1, WORD), (0, MAJOR)],
    [(0, MAJOR), (1, WORD)],
    [(-2, MAJOR), (-1, MAJOR), (0, MAJOR)],
    [(-1, MAJOR), (0, MAJOR), (1, MAJOR)],
    [(0, MAJOR), (1, MAJOR), (2, MAJOR)],
]
TRAINING = Training(epochs=6, rate=0.1, dropout=0.2, margin=1.0)

# Training holds two 4-byte numbers for each of these: 2 GB.
_MOST_WEIGHTS = 1 << 28
_FEATURES_ALWAYS_KEPT = 50_000
_NEGLIGIBLE = 0.05
_WORTH_SCORING_BY_TYPE = 1 << 16
_SCORES_AT_ONCE = 1 << 22


def word_columns(tokens: TaggerTokens, classes: WordClasses, spare: int = 0) -> np.ndarray:
    columns = spelling_columns(tokens, CLASS_COLUMNS + spare)
    classes.fill(columns)
    return columns


def fit_crf(
    blank: TemplateCRF,
    columns: np.ndarray,
    bounds: np.ndarray,
    tags: np.ndarray,
    training: Training,
    fewest: int = 2,
) -> TemplateCRF:
    """As `blank.trained`, without the features seen under `fewest` times, which are most."""
    table = KeyTable()
    features = feature_matrix(columns, bounds, blank.templates, table.add)
    counts = np.zeros(len(table) + 1, np.int32)
    np.add.at(counts, features.reshape(-1), np.int32(1))
    kept = counts >= (fewest if len(table) > _FEATURES_ALWAYS_KEPT else 1)
    while kept.sum() * len(blank.labels) > _MOST_WEIGHTS:
        fewest += 1
        kept = counts >= fewest
    model = TemplateCRF(blank.labels, blank.templates)
    model.keys = table.keys()[kept[1:]]
    model.weights = blank.weights.grown(len(model.keys))
    lattice = Lattice.from_matrix((np.cumsum(kept, dtype=np.int32) * kept)[features], bounds)
    del table, features
    progress.stage("Training", training.epochs)
    for _ in train_epochs(lattice, Targets.of(tags), model.weights, training):
        progress.advance()
    return model


class CrfTagging:
    def __init__(self, classes: WordClasses, crf: TemplateCRF) -> None:
        self.classes, self.crf = classes, crf

    @classmethod
    def trained(
        cls,
        tokens: TaggerTokens,
        tags: np.ndarray,
        labels: Sequence[str],
        training: Training = TRAINING,
    ) -> "CrfTagging":
        columns = spelling_columns(tokens, CLASS_COLUMNS)
        words = columns[WORD]
        # Each part gets its classes from the others, so that they are as fallible as on new text.
        for held, others in folds(len(tags)):
            WordClasses.counted(words[others], tags[others], len(labels)).fill(columns[:, held])
        crf = fit_crf(TemplateCRF(labels, TEMPLATES), columns, tokens.bounds, tags, training)
        return cls(WordClasses.counted(words, tags, len(labels)), crf.pruned(_NEGLIGIBLE))

    def predict(self, tokens: TaggerTokens) -> np.ndarray:
        return self.crf.predict(word_columns(tokens, self.classes), tokens.bounds)

    @cached_property
    def _by_type(self) -> TypeScorer:
        return TypeScorer(self.crf, partial(word_columns, classes=self.classes))

    def label(self, tokens: TaggerTokens) -> np.ndarray:
        if len(tokens.starts) < _WORTH_SCORING_BY_TYPE:
            return tokens.labelled_by(self.predict)
        # Each distinct word takes a row of scores for each offset, so memory sets the batch.
        size = max(_WORTH_SCORING_BY_TYPE, _SCORES_AT_ONCE // len(self.crf.labels))
        return tokens.labelled_by(self._by_type.predict, size)

    def stored(self) -> Stored:
        return nest({"classes": self.classes.stored(), "crf": self.crf.stored(np.int8)})

    @classmethod
    def restored(cls, stored: Stored) -> "CrfTagging":
        return cls(
            WordClasses.restored(stored.part("classes")), TemplateCRF.restored(stored.part("crf"))
        )
