"""Frequency lists, and the words that a corpus taught its segmenter."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from wenmai.compiled.keytable import KeyTable
from wenmai.corpus.corpus import Corpus
from wenmai.corpus.hits import Hits
from wenmai.mining.kwic import contexts
from wenmai.text.codes import bounds_of, hash_strings

_EXAMPLE_WIDTH = 14


class Frequencies(NamedTuple):
    """By word of the vocabulary."""

    counts: np.ndarray
    documents: np.ndarray
    dispersion: np.ndarray


def counts_of(corpus: Corpus) -> np.ndarray:
    """How often each word of the vocabulary is used in the documents in view."""
    counts = np.zeros(len(corpus.vocabulary) + 1, np.int64)
    for tokens in corpus.tokens():
        counts += np.bincount(tokens.words + 1, minlength=len(counts))
    return counts[1:] * corpus.vocabulary.is_word


def frequencies(corpus: Corpus) -> Frequencies:
    """Dispersion is 1 - DP: over documents, Σ min(share of the word, share of all words)."""
    size = len(corpus.vocabulary)
    counts, documents, dispersion = counts_of(corpus), np.zeros(size, np.int64), np.zeros(size)
    total = max(1, counts.sum())
    for cells, words, bounds in corpus.word_counts():
        shares = np.diff(bounds_of(cells)[bounds]) / total
        even = np.minimum(cells / counts.take(words), shares.repeat(np.diff(bounds)))
        dispersion += np.bincount(words, even, size)
        documents += np.bincount(words, minlength=size)
    return Frequencies(counts, documents, dispersion)


def ranked(words: np.ndarray, scores: np.ndarray, top: int | None) -> np.ndarray:
    """The words with the highest scores. Ties keep the vocabulary's fixed order."""
    if top is not None and top < len(words):
        words = words[scores[words] >= np.partition(scores[words], -top)[-top]]
    return words[np.argsort(-scores[words], kind="stable")][:top]


def _examples(corpus: Corpus, words: np.ndarray) -> Hits:
    """The last place where each of these words is counted."""
    places = np.zeros((3, len(corpus.vocabulary) + 1), np.int64)
    is_wanted = np.zeros(places.shape[1], bool)
    is_wanted[words] = True
    for tokens in corpus.tokens():
        shard, layer = (
            corpus.snapshot.shards[tokens.shard],
            corpus.snapshot.word_layers[tokens.shard],
        )
        found = np.flatnonzero(is_wanted.take(tokens.words))
        documents = tokens.documents[np.searchsorted(tokens.bounds, found, "right") - 1]
        origins = shard.bounds[documents - corpus.snapshot.firsts[tokens.shard]]
        starts, ends = (at[tokens.places][found] - origins for at in (layer.starts, layer.ends))
        places[:, tokens.words[found]] = documents, starts, ends
    return Hits(*places[:, words])


def words(
    corpus: Corpus,
    new: bool = False,
    content: bool = False,
    least: int = 1,
    top: int | None = None,
) -> pd.DataFrame:
    """The frequency list. `range` is the share of documents that use a word.

    `new` lists only discovered words, with their evidence and an example. `content` leaves out
    function words and numbers. `least` is the lowest count to list.
    """
    vocabulary, found = corpus.vocabulary, frequencies(corpus)
    is_listed = (found.counts >= max(1, least)) & (vocabulary.is_content if content else True)
    discovered = corpus.snapshot.segmenter.new_words if new else []
    evidence = KeyTable(hash_strings([entry.word for entry in discovered])).find(vocabulary.keys)
    listed = ranked(np.flatnonzero(is_listed & (evidence > 0 if new else True)), found.counts, top)
    table = {
        "word": vocabulary.texts(listed),
        "count": found.counts[listed],
        "per_million": (found.counts[listed] * 1e6 / max(1, found.counts.sum())).round(2),
        "documents": found.documents[listed],
        "range": (found.documents[listed] / max(1, len(corpus))).round(6),
        "dispersion": found.dispersion[listed].round(6),
    }
    if new:
        for name in ("left_variety", "right_variety", "cohesion"):
            table[name] = [getattr(discovered[number - 1], name) for number in evidence[listed]]
        hits = _examples(corpus, listed)
        pieces = zip(*contexts(corpus, hits, _EXAMPLE_WIDTH), strict=True)
        table["example"] = [" ".join("".join(piece).split()) for piece in pieces]
        table["example_id"] = corpus.ids(hits.documents)
    return pd.DataFrame(table)
