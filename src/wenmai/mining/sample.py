"""Part of a corpus, for work that would cost too much time or memory on the whole."""

import numpy as np

from wenmai.corpus.corpus import Corpus

# Work that holds all its tokens at once takes about a gigabyte for so many.
MOST_TOKENS = 40_000_000


def content_order(corpus: Corpus, numbers: np.ndarray) -> np.ndarray:
    """Return the places of `numbers` in an order that does not depend on when documents came."""
    return np.argsort(np.concatenate([shard.keys for shard in corpus.snapshot.shards])[numbers])


def content_sample(corpus: Corpus, tokens: int | None = None) -> Corpus:
    """Return documents chosen by content, up to a number of tokens."""
    tokens = tokens or MOST_TOKENS
    lengths = (np.diff(layer.bounds) for layer in corpus.snapshot.word_layers)
    sizes = np.concatenate([np.empty(0, np.int64), *lengths])
    if sizes[corpus.chosen].sum() <= tokens:
        return corpus
    order = corpus.numbers[content_order(corpus, corpus.numbers)]
    return corpus.only(order[: np.cumsum(sizes[order]).searchsorted(tokens) + 1])
