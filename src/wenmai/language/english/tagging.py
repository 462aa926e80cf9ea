"""Parts of speech."""

from functools import cache
from typing import NamedTuple

import numpy as np

from wenmai.crf.model import TemplateCRF
from wenmai.crf.templates import Template
from wenmai.files.models import SHIPPED, Stored, load_stored, nest
from wenmai.language.english.tags import TO_UPOS
from wenmai.language.english.words import split_clitics
from wenmai.language.tagging.classes import DETAIL, MAJOR, STEM_CLASS, WordClasses
from wenmai.language.tagging.features import word_columns
from wenmai.language.tagging.spelling import (
    FIRST_3,
    KINDS,
    LAST,
    LAST_2,
    LAST_3,
    LAST_4,
    SHAPE,
    WORD,
)
from wenmai.language.tagging.tokens import TaggerTokens

KIND, VERSION = "English words", 1
PATH = SHIPPED / "english-words.safetensors"

# From untagged text: the word's cluster among words of like neighbours, and how it is written.
CLUSTER, HABIT = STEM_CLASS + 1, STEM_CLASS + 2
TEMPLATES: list[Template] = [
    *([(0, column)] for column in (WORD, FIRST_3, LAST_2, LAST_3, LAST_4, DETAIL, CLUSTER)),
    [(0, KINDS), (0, LAST)],
    [(0, STEM_CLASS), (0, LAST)],
    [(0, SHAPE), (0, MAJOR)],
    [(0, SHAPE), (0, HABIT)],
    [(-1, SHAPE), (0, SHAPE), (1, SHAPE)],
    *([(offset, WORD)] for offset in (-2, -1, 1, 2)),
    *([(offset, column)] for offset in (-1, 1) for column in (DETAIL, CLUSTER)),
    [(1, LAST_2)],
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


class WordTagger(NamedTuple):
    """`classes` come from tagged text, and `clusters` from plain text."""

    classes: WordClasses
    clusters: WordClasses
    crf: TemplateCRF

    def columns(self, tokens: TaggerTokens) -> np.ndarray:
        columns = word_columns(tokens, self.classes, spare=2)
        columns[CLUSTER:] = self.clusters.find(columns[WORD])
        return columns

    def predict(self, tokens: TaggerTokens) -> np.ndarray:
        """Places in TAGS."""
        return self.crf.predict(self.columns(tokens), tokens.bounds)

    def stored(self) -> Stored:
        lists = {"classes": self.classes.stored(), "clusters": self.clusters.stored()}
        return nest(lists | {"crf": self.crf.stored(np.int8)})

    @classmethod
    def restored(cls, stored: Stored) -> "WordTagger":
        classes, clusters = (WordClasses.restored(stored.part(n)) for n in ("classes", "clusters"))
        return cls(classes, clusters, TemplateCRF.restored(stored.part("crf")))


@cache
def shipped_tagger() -> WordTagger:
    return WordTagger.restored(load_stored(PATH, KIND, VERSION).part("tagger"))


def tag_tokens(
    codes: np.ndarray, starts: np.ndarray, ends: np.ndarray, bounds: np.ndarray
) -> np.ndarray:
    """Each token's place in UPOS. A contraction, such as `don't`, has the tag of its first part.

    Token `t` is `codes[starts[t]:ends[t]]`, and tokens are in the order of the text.
    Text `i` has tokens `bounds[i]` to `bounds[i + 1]`.
    """
    words, firsts = split_clitics(TaggerTokens.checked(codes, starts, ends, bounds))
    return TO_UPOS.take(words.labelled_by(shipped_tagger().predict).take(firsts))
