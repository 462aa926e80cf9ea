"""Part of a corpus, for sections that would cost too much time or memory on the whole."""

import numpy as np

from wenmai.corpus.corpus import Corpus
from wenmai.mining.retrieval.collection import Collection

# Sections that hold all their tokens at once take about a gigabyte for so many.
MOST_TOKENS = 40_000_000


def content_sample(corpus: Corpus, tokens: int = MOST_TOKENS) -> Corpus:
    """Return a view of documents that are chosen by content, up to a number of `tokens`."""
    layers = corpus.snapshot.word_layers
    sizes = np.concatenate([np.empty(0, np.int64), *(np.diff(layer.bounds) for layer in layers)])
    if sizes[corpus.chosen].sum() <= tokens:
        return corpus
    order = Collection.of(corpus.snapshot).by_precedence
    order = order[corpus.chosen[order]]
    return corpus.only(order[: np.cumsum(sizes[order]).searchsorted(tokens) + 1])
