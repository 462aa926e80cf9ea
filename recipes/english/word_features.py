"""The features of the English tagger. Its file keeps them."""

from wenmai.language.english.tagging import CLUSTER, HABIT
from wenmai.language.tagging.classes import DETAIL, MAJOR, STEM_CLASS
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

TEMPLATES = [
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
