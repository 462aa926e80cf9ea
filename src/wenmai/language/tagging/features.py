"""The CRF tagger: a word's spelling and class, and its neighbours'."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any, Self

import numpy as np

from wenmai import progress
from wenmai.compiled.threads import shared_property
from wenmai.crf.model import TemplateCRF
from wenmai.crf.online import Training
from wenmai.crf.templates import Template
from wenmai.files.models import Stored, nest
from wenmai.language.tagging.by_type import TypeScorer
from wenmai.language.tagging.classes import (
    DETAIL,
    FIRST_CLASS,
    LAST_CLASS,
    MAJOR,
    STEM_CLASS,
    WordClasses,
    held_out_columns,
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
_NEGLIGIBLE = 0.05
_WORTH_SCORING_BY_TYPE = 1 << 16
_SCORES_AT_ONCE = 1 << 22


def fit_crf(
    blank: TemplateCRF, columns: np.ndarray, bounds: np.ndarray, tags: np.ndarray, how: Training
) -> TemplateCRF:
    """Return `blank` trained, without the features seen once, which are most, or the weakest."""
    progress.stage("Training", how.epochs)
    return blank.trained(columns, bounds, tags, how, min_freq=2).pruned(_NEGLIGIBLE)


@dataclass(eq=False)
class WordCRF:
    """A CRF over words, with the dictionary of classes that it reads. A subclass may add more."""

    classes: WordClasses
    crf: TemplateCRF

    def columns(self, tokens: TaggerTokens) -> np.ndarray:
        return self.classes.columns(tokens)

    def predict(self, tokens: TaggerTokens) -> np.ndarray:
        return self.crf.predict(self.columns(tokens), tokens.bounds)

    def stored(self) -> Stored:
        lists = {f.name: getattr(self, f.name).stored() for f in fields(self) if f.name != "crf"}
        return nest(lists | {"crf": self.crf.stored(np.int8)})

    @classmethod
    def restored(cls, stored: Stored) -> Self:
        types: list[tuple[str, Any]] = [(field.name, field.type) for field in fields(cls)]
        return cls(*(part.restored(stored.part(name)) for name, part in types))


class CrfTagging(WordCRF):
    @classmethod
    def trained(
        cls, tokens: TaggerTokens, tags: np.ndarray, labels: Sequence[str], training: Training
    ) -> Self:
        columns = held_out_columns(tokens, tags, len(labels))
        crf = fit_crf(TemplateCRF(labels, TEMPLATES), columns, tokens.bounds, tags, training)
        return cls(WordClasses.counted(columns[WORD], tags, len(labels)), crf)

    @shared_property
    def _by_type(self) -> TypeScorer:
        return TypeScorer(self.crf, self.classes.columns)

    def label(self, tokens: TaggerTokens) -> np.ndarray:
        if len(tokens.starts) < _WORTH_SCORING_BY_TYPE:
            return tokens.labelled_by(self.predict)
        # Each distinct word takes a row of scores for each offset, so memory sets the batch.
        size = max(_WORTH_SCORING_BY_TYPE, _SCORES_AT_ONCE // len(self.crf.labels))
        return tokens.labelled_by(self._by_type.predict, size)
