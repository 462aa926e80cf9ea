"""A dictionary of word classes, which lets a model judge words that it has seldom or never seen."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from wenmai.compiled.keytable import KeyTable
from wenmai.compiled.threads import shared_property
from wenmai.crf.lattice import UNKNOWN
from wenmai.files.models import Stored
from wenmai.language.tagging import spelling
from wenmai.language.tagging.spelling import FIRST, LAST, SPELLING_COLUMNS, STEM, WORD
from wenmai.language.tagging.tokens import TaggerTokens
from wenmai.text.codes import pack

# MAJOR is a word's likeliest class and DETAIL a finer one. The rest are MAJOR for its parts.
MAJOR, DETAIL, FIRST_CLASS, LAST_CLASS, STEM_CLASS = range(SPELLING_COLUMNS, SPELLING_COLUMNS + 5)
CLASS_COLUMNS = 5

_TAGS_IN_DETAIL = 3
_NOTABLE_SHARE = 0.03


def _short(keys: np.ndarray) -> np.ndarray:
    # Half a key saves a third of the file; one unknown word in 10,000 gets another's class.
    return keys.astype(np.int32)


def folds(count: int, parts: int) -> Iterator[tuple[slice, np.ndarray]]:
    """Yield each run of neighbouring tokens, and a mask of all the others."""
    for part in range(parts):
        held = slice(count * part // parts, count * (part + 1) // parts)
        others = np.ones(count, np.bool_)
        others[held] = False
        yield held, others


@dataclass(eq=False)
class WordClasses:
    """A dictionary: `values[i]` is MAJOR and DETAIL for the word `keys[i]`. Others have zeros."""

    keys: np.ndarray
    values: np.ndarray

    @classmethod
    def of(cls, classes: Mapping[str, tuple[int, int]]) -> "WordClasses":
        """Return a dictionary of these words. Of those that fold alike, the first counts."""
        codes, bounds = pack(list(classes))
        keys = _short(spelling.word_keys(codes, bounds[:-1], bounds[1:]))
        keys, firsts = np.unique(keys, return_index=True)
        return cls(keys, _narrowed(np.array([*classes.values()], int).reshape(-1, 2)[firsts]))

    @classmethod
    def counted(cls, words: np.ndarray, tags: np.ndarray, labels: int) -> "WordClasses":
        """Count each word's commonest tag, and its three commonest as one number."""
        words, tags = words[tags != UNKNOWN], tags[tags != UNKNOWN]
        table = KeyTable()
        pairs, counts = np.unique(
            (table.add(_short(words)) - np.int64(1)) * labels + tags, return_counts=True
        )
        order = np.lexsort((-counts, pairs // labels))
        (word, tag), counts = np.divmod(pairs[order], labels), counts[order]
        rank = np.arange(len(word)) - np.searchsorted(word, word)
        kept = (rank < _TAGS_IN_DETAIL) & (
            counts > _NOTABLE_SHARE * np.bincount(word, counts)[word]
        )
        values = np.zeros((len(table), 2), np.int64)
        values[:, 0] = tag[rank == 0] + 1
        np.add.at(values[:, 1], word[kept], (tag[kept] + 1) * (labels + 1) ** rank[kept])
        return cls(_short(table.keys()), _narrowed(values))

    @shared_property
    def _lookup(self) -> tuple[KeyTable, np.ndarray]:
        return KeyTable(self.keys), np.pad(self.values.T, ((0, 0), (1, 0))).copy()

    def find(self, words: np.ndarray) -> np.ndarray:
        """Return rows of MAJOR and DETAIL for these words."""
        table, values = self._lookup
        return values.take(table.find(_short(words)), axis=1)

    def fill(self, columns: np.ndarray) -> None:
        """Write the class columns beside the spelling columns."""
        table, values = self._lookup
        rows = table.find(_short(columns[[WORD, FIRST, LAST, STEM]]).reshape(-1)).reshape(4, -1)
        columns[DETAIL] = values[1].take(rows[0])
        columns[[MAJOR, FIRST_CLASS, LAST_CLASS, STEM_CLASS]] = values[0].take(rows)

    def columns(self, tokens: TaggerTokens, spare: int = 0) -> np.ndarray:
        """Return the spelling and class columns, with `spare` more for the caller to fill."""
        columns = spelling.spelling_columns(tokens, CLASS_COLUMNS + spare)
        self.fill(columns)
        return columns

    def stored(self) -> Stored:
        return Stored({"keys": self.keys, "values": self.values}, {})

    @classmethod
    def restored(cls, stored: Stored) -> "WordClasses":
        return cls(**stored.arrays)


def held_out_columns(
    tokens: TaggerTokens, tags: np.ndarray, labels: int, parts: int = 10, spare: int = 0
) -> np.ndarray:
    """Return columns for training. Each part gets its classes from the others, as new text does."""
    columns = spelling.spelling_columns(tokens, CLASS_COLUMNS + spare)
    for held, others in folds(len(tags), parts):
        WordClasses.counted(columns[WORD, others], tags[others], labels).fill(columns[:, held])
    return columns


def _narrowed(values: np.ndarray) -> np.ndarray:
    return values.astype(np.min_scalar_type(values.max(initial=0)))
