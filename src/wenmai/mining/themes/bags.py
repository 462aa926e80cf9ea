"""A corpus as bags of content words, in an order that comes from their content alone.

So the same documents, added in another order, give the same clusters and topics. Documents with
the same bag count once, which keeps a thousand reposts from becoming a theme.
"""

from functools import cached_property
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array, hstack

from wenmai.compiled.keytable import KeyTable
from wenmai.corpus.corpus import Corpus
from wenmai.corpus.source import as_corpus
from wenmai.errors import WenmaiError
from wenmai.language.tokens import Tokens
from wenmai.learn.columns import count_ids, join_keys
from wenmai.learn.matrices import as_sparse, best, rows_with, unit_rows
from wenmai.learn.weighting import tf_idf
from wenmai.text import characters

LISTED_WORDS, TYPICAL_DOCUMENTS = 10, 3
_LABEL_WORDS = 3
_CHARACTER_WEIGHT = 0.7
_MOST_COLUMNS = 50_000
_COMMONEST_SHARE = 0.9
# With fewer rows, a column that one alone has, or that all have, may be all that a row has.
_FEWEST_ROWS_TO_PRUNE = 50
_FEWEST_SAMPLED, _MOST_SAMPLED = 100, 6000


def telling_columns(counts: csr_array) -> np.ndarray:
    """Those that some rows share, but not nearly all."""
    having, rows = rows_with(counts), counts.shape[0]
    telling = (having > 1) & (having <= _COMMONEST_SHARE * rows)
    if rows < _FEWEST_ROWS_TO_PRUNE or not telling.any():
        telling = having > 0
    return np.sort(best(having * telling, min(_MOST_COLUMNS, int(telling.sum()))))


def _content_keys(counts: csr_array, word_keys: np.ndarray) -> np.ndarray:
    cells = join_keys(word_keys, 0).take(counts.indices) * (2 * counts.data.astype(np.int64) - 1)
    return np.add.reduceat(cells, counts.indptr[:-1])


def _merging(keys: np.ndarray, bounds: np.ndarray) -> csr_array:
    """Words × distinct keys, where word `i` has the keys from `bounds[i]`."""
    table = KeyTable(room=len(keys))
    return count_ids(table.add(keys), bounds, len(table))


class Bags:
    """`counts` is distinct bags × `words` of the vocabulary.

    Document `numbers[i]` has the bag `rows[i]`, or -1 if it has no content word. With `sample`,
    only the documents of so many bags are kept. With `cells`, the sample is sized to about so many
    counts.
    """

    def __init__(
        self, corpus: Corpus | str | Path, sample: int | None = None, cells: int | None = None
    ) -> None:
        self.corpus = corpus = as_corpus(corpus)
        counts = corpus.matrix(content=True)
        filled = np.flatnonzero(np.diff(counts.indptr))
        if not len(filled):
            raise WenmaiError(f"{corpus.path}: no chosen document has a content word.")
        bounds = np.append(counts.indptr[filled], counts.nnz)
        counts = csr_array((counts.data, counts.indices, bounds), (len(filled), counts.shape[1]))
        keys = _content_keys(counts, corpus.vocabulary.keys)
        _, firsts, bags = np.unique(keys, return_index=True, return_inverse=True)
        if cells:
            affordable = np.searchsorted(np.cumsum(np.diff(bounds)[firsts]), cells)
            sample = int(np.clip(affordable, _FEWEST_SAMPLED, _MOST_SAMPLED))
        self.is_sample = sample is not None and sample < len(firsts)
        self.numbers, self.rows = corpus.numbers, np.full(len(corpus), -1)
        self.rows[filled] = bags
        if self.is_sample:
            kept = (self.rows >= 0) & (self.rows < sample)
            self.numbers, self.rows = self.numbers[kept], self.rows[kept]
        counts = as_sparse(counts[firsts[:sample]])
        self.words = np.flatnonzero(rows_with(counts))
        self.counts = counts[:, self.words]
        self.counts.sort_indices()

    def __len__(self) -> int:
        return self.counts.shape[0]

    @cached_property
    def copies(self) -> np.ndarray:
        """How many documents have each bag."""
        return np.bincount(self.rows[self.rows >= 0], minlength=len(self))

    @cached_property
    def _tokens(self) -> Tokens:
        return Tokens.whole(self.corpus.vocabulary.texts(self.words))

    @cached_property
    def _stems(self) -> np.ndarray:
        return self._tokens.stem_keys(self._tokens.keys())

    @cached_property
    def weighted(self) -> csr_array:
        """TF-IDF of stems and of Han characters. Characters tie short texts that share no word."""
        words = self._tokens
        is_han = characters.tables().classes.take(words.codes) == characters.HAN
        han_bounds = np.append(0, np.cumsum(is_han))[words.text_bounds]
        stems = self.counts @ _merging(self._stems, words.bounds)
        parts = self.counts @ _merging(words.codes[is_han], han_bounds)
        blocks = [tf_idf(each[:, telling_columns(each)]) for each in (stems, parts)]
        return unit_rows(hstack([blocks[0], _CHARACTER_WEIGHT * blocks[1]], format="csr"))

    def spell(self, columns: np.ndarray) -> list[str]:
        return self.corpus.vocabulary.texts(self.words[columns])

    def label(self, columns: np.ndarray) -> str:
        """A few of these words, with no stem twice. A lone character is too vague to come first."""
        columns = columns[np.sort(np.unique(self._stems[columns], return_index=True)[1])]
        return ", ".join(
            sorted(self.spell(columns), key=lambda word: len(word) == 1)[:_LABEL_WORDS]
        )

    def examples(self, rows: np.ndarray) -> np.ndarray:
        """The number of one document for each of these bags: that with the lowest id."""
        places = np.flatnonzero(np.isin(self.rows, rows))
        numbers = self.numbers[places]
        found = zip(self.corpus.ids(numbers), self.rows[places], numbers, strict=True)
        lowest = {row: number for _, row, number in sorted(found, reverse=True)}
        return np.array([lowest[row] for row in rows], np.int64)

    def fullness(self) -> np.ndarray:
        """Below 1 for a bag so small that it would make a poor example, however well it fits."""
        return np.minimum(np.diff(self.counts.indptr) / 10, 1)
