"""A corpus as bags of content words, in an order that comes from their content alone.

So the same documents, added in another order, give the same clusters and topics. Documents with
the same bag count once, which keeps a thousand reposts from becoming a theme.
"""

from functools import cached_property

import numpy as np
from scipy.sparse import csr_array, hstack

from wenmai.compiled.distinct import distinct
from wenmai.corpus.corpus import Corpus
from wenmai.errors import WenmaiError
from wenmai.learn.columns import count_ids, join_keys
from wenmai.learn.matrices import best, rows_with, unit_rows, with_values
from wenmai.learn.weighting import TfIdf, inverse_frequency
from wenmai.mining.sample import content_order, content_sample
from wenmai.mining.stems import stem_merging
from wenmai.text import characters
from wenmai.text.codes import pack

_CHARACTER_WEIGHT = 0.7
_MOST_COLUMNS = 50_000
_COMMONEST_SHARE = 0.9
# With fewer rows, a column that one alone has, or that all have, may be all that a row has.
_FEWEST_ROWS_TO_PRUNE = 50
# Up to so many bags and cells of their matrix, even a bounded fit reads all: it takes a second.
_WHOLE_ROWS, _WHOLE_CELLS = 10_000, 750_000
# Beyond that it starts from so many cells, within so many rows, and learns from twice those rows.
_START_CELLS, _START_ROWS = 150_000, (100, 6000)
_FULL_BAG = 10


def informative_columns(counts: csr_array) -> np.ndarray:
    """Return the columns that some rows share, but not nearly all."""
    having, rows = rows_with(counts), counts.shape[0]
    is_kept = (having > 1) & (having <= _COMMONEST_SHARE * rows)
    if rows < _FEWEST_ROWS_TO_PRUNE or not is_kept.any():
        is_kept = having > 0
    return np.sort(best(having * is_kept, min(_MOST_COLUMNS, int(is_kept.sum()))))


def _content_keys(counts: csr_array, word_keys: np.ndarray, filled: np.ndarray) -> np.ndarray:
    cells = join_keys(word_keys, 0).take(counts.indices)
    cells *= 2 * counts.data - 1
    return np.add.reduceat(cells, counts.indptr[filled])


class Bags:
    """The distinct bags of a view. Document `corpus.numbers[i]` has bag `rows[i]`, or -1 for none.

    A model learns from the first bags: all, or `sample`, or few enough to be quick if `bounded`.
    They are `counts`, with a column for each of `words`. `others` has the vocabulary's columns.
    Bounded bags that are more than a fit would start from are `is_large`, and get fewer passes.
    """

    def __init__(self, corpus: Corpus, sample: int | None = None, bounded: bool = False) -> None:
        self.corpus, self.sample, bounded = corpus, sample, bounded and not sample
        matrix = corpus.matrix(content=True)
        filled = np.flatnonzero(np.diff(matrix.indptr))
        if not len(filled):
            raise WenmaiError(f"{corpus.name}: no chosen document has a content word.")
        keys = _content_keys(matrix, corpus.vocabulary.keys, filled)
        # Which document stands for a bag decides the order of its words, and so the rounding.
        order = content_order(corpus, corpus.numbers[filled])
        filled = filled[order]
        _, firsts, bags = np.unique(keys[order], return_index=True, return_inverse=True)
        # The report reads only the content sample of a huge corpus, and must find the same themes.
        pool = content_sample(corpus) if bounded else corpus
        copies = np.bincount(bags, pool.chosen[corpus.numbers[filled]])
        order, size = np.argsort(copies == 0, kind="stable"), np.count_nonzero(copies)
        self.rows = np.full(len(corpus), -1)
        self.rows[filled] = np.argsort(order)[bags]
        documents, self.copies = filled[firsts[order]], copies[order]
        self._sizes, self.start_rows = np.diff(matrix.indptr)[documents], None
        totals = np.cumsum(self._sizes[:size])
        self.is_large = bounded and (size > _START_ROWS[1] or totals[-1] > _START_CELLS)
        if bounded and (size > _WHOLE_ROWS or totals[-1] > _WHOLE_CELLS):
            self.start_rows = int(np.clip(totals.searchsorted(_START_CELLS), *_START_ROWS))
            sample = 2 * self.start_rows
        parts = np.split(documents, [min(sample or size, size)])
        matrix = with_values(matrix, matrix.data.astype(np.float32))  # SciPy's astype would sort.
        counts, self.others = (matrix[part] for part in parts)
        self.words = np.flatnonzero(rows_with(counts))
        self.counts = counts[:, self.words]
        self.counts.sort_indices()

    def __len__(self) -> int:
        return self.counts.shape[0]

    @cached_property
    def _features(self) -> list[tuple[csr_array, TfIdf, csr_array]]:
        """For stems and for Han characters: words × those, their weighting, and their counts."""
        words = self.corpus.vocabulary.texts(self.words)
        codes, bounds = pack(words)
        codes = characters.fold_codes(codes)
        is_han = characters.tables().classes.take(codes) == characters.HAN
        numbers, examples = distinct(codes[is_han])
        han = count_ids(numbers + 1, np.append(0, np.cumsum(is_han))[bounds], len(examples))
        features = []
        for merging in stem_merging(words)[1], han:
            kept = informative_columns(counts := self.counts @ merging)
            features.append((merging[:, kept], TfIdf.fit(counts := counts[:, kept]), counts))
        return features

    @staticmethod
    def _joined(stems: csr_array, han: csr_array) -> csr_array:
        return unit_rows(hstack([stems, _CHARACTER_WEIGHT * han], format="csr"))

    @cached_property
    def weighted(self) -> csr_array:
        """TF-IDF of stems and of Han characters. Characters tie short texts that share no word."""
        return self._joined(*(weigh(counts) for _, weigh, counts in self._features))

    def cosines(self, centres: np.ndarray) -> np.ndarray:
        """Return about how near the bags outside the sample are to centres of `weighted` rows.

        A bag is taken as the sum of its words' rows, which is far quicker than weighing it whole.
        """
        if not self.others.shape[0]:
            return np.empty((0, len(centres)))
        words = self._joined(*(weigh(merging) for merging, weigh, _ in self._features))
        of_word = np.zeros((self.others.shape[1], len(centres)), np.float32)
        having = np.zeros(len(of_word))
        of_word[self.words], having[self.words] = words @ centres.T, rows_with(self.counts)
        return TfIdf(inverse_frequency(having, len(self)))(self.others) @ of_word

    def by_document(self, **by_bag: np.ndarray) -> dict[str, np.ndarray]:
        """Return the arrays with a row for each document, and its `bag` and that bag's `fullness`.

        Fullness is below 1 for a bag so small that it makes a poor example, however well it fits.
        """
        by_bag["fullness"] = np.minimum(self._sizes / _FULL_BAG, 1)
        values = {name: array[self.rows] for name, array in by_bag.items()}
        for array in values.values():
            array[self.rows < 0] = 0
        return values | {"bag": self.rows}
