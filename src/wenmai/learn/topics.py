"""Topic models on a matrix of word counts: PLSA by EM, and LDA by variational Bayes.

Both share out each count among the topics in proportion to (the document's weight for the topic)
× (the topic's weight for the word), and differ only in how tallies become weights. Starting from
clusters, not from noise, gives clearer topics in fewer passes.
"""

from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from wenmai.compiled.kernel import kernel
from wenmai.compiled.simd import LANES, lane_sum, load, splat, store
from wenmai.compiled.threads import map_threads
from wenmai.errors import WenmaiError, require_choice
from wenmai.files.models import Stored
from wenmai.learn.kmeans import spherical_kmeans
from wenmai.learn.lsi import LSI
from wenmai.learn.matrices import Matrix, as_sparse, group_sums, kernel_form, padded, shares
from wenmai.learn.weighting import tf_idf

METHODS = ("lda", "plsa")
_DOCUMENT_PRIOR = {"lda": 0.1, "plsa": 1e-3}
_WORD_PRIOR = {"lda": 0.05, "plsa": 0.01}
_START_ROWS = 10_000
_START_BLUR = 0.3
# Fixed, so that sums are added in the same order whatever the number of cores.
_PARTS = 2
_CELLS_WORTH_THREADS = 100_000


@kernel
def _share_out(
    bounds: np.ndarray,
    words: np.ndarray,
    counts: np.ndarray,
    document_weights: np.ndarray,
    word_weights: np.ndarray,
    document_sums: np.ndarray,
    word_sums: np.ndarray,
) -> None:
    """Adds up each side's tallies, less the factor of its own weight."""
    width = word_weights.shape[1]
    for document in range(len(bounds) - 1):
        row = document * width
        for cell in range(np.uint64(bounds[document]), np.uint64(bounds[document + 1])):
            word = words[cell] * width
            total = splat(np.float32(1e-30))
            for at in range(0, width, LANES):
                total += load(document_weights, row + at) * load(word_weights, word + at)
            ratio = splat(counts[cell] / lane_sum(total))
            for at in range(0, width, LANES):
                share = ratio * load(word_weights, word + at)
                store(document_sums, row + at, load(document_sums, row + at) + share)
                if len(word_sums):
                    share = ratio * load(document_weights, row + at)
                    store(word_sums, word + at, load(word_sums, word + at) + share)


def _widened(array: np.ndarray) -> np.ndarray:
    wide = np.zeros((len(array), padded(array.shape[1])), np.float32)
    wide[:, : array.shape[1]] = array
    return wide


def _exp_digamma(values: np.ndarray) -> np.ndarray:
    """Within 0.2%, and ten times as fast as SciPy's: two steps up, then the asymptotic series."""
    raised = values + 1.5
    return (raised + 1 / (24 * raised)) * np.exp(-1 / values - 1 / (values + 1))


def _weights(tallies: np.ndarray, prior: float, method: str) -> np.ndarray:
    return _exp_digamma(tallies + prior) if method == "lda" else tallies + prior


def _tally(
    counts: csr_array, document_weights: np.ndarray, word_weights: np.ndarray, learn: bool
) -> tuple[np.ndarray, np.ndarray]:
    """Expected counts: documents × topics and, when learning, words × topics."""
    bounds, words, values = kernel_form(counts)
    topics = document_weights.shape[1]
    documents = _widened(document_weights)
    document_sums = np.zeros_like(documents)

    def share_out(part: tuple[int, int]) -> np.ndarray:
        first, end = part
        sums = np.zeros_like(word_weights if learn else word_weights[:0])
        cells = bounds[first : end + 1], words, values
        _share_out(*cells, documents[first:end], word_weights, document_sums[first:end], sums)
        return sums

    if len(values) < _CELLS_WORTH_THREADS:
        word_sums = share_out((0, len(documents)))
    else:
        cuts = np.searchsorted(bounds, np.arange(1, _PARTS) * len(values) // _PARTS).tolist()
        word_sums = np.add.reduce(
            list(map_threads(share_out, pairwise([0, *cuts, len(documents)])))
        )
    word_sums *= word_weights[: len(word_sums)]
    return (document_sums * documents)[:, :topics], word_sums[:, :topics]


@dataclass
class TopicModel:
    """`tallies` is words × topics: how often each topic is expected to have given each word."""

    method: str
    tallies: np.ndarray
    document_prior: float
    word_prior: float

    @property
    def word_probabilities(self) -> np.ndarray:
        """P(word | topic), as words × topics. None is 0."""
        return shares(self.tallies + np.float32(self.word_prior), 0)

    def word_weights(self) -> np.ndarray:
        totals = self.tallies.sum(0) + len(self.tallies) * self.word_prior
        weights = _weights(self.tallies, self.word_prior, self.method)
        return _widened(weights / _weights(totals, 0, self.method))

    def infer(self, counts: Matrix, passes: int = 20) -> np.ndarray:
        """P(topic | document) for any documents, seen or not. An empty one gets equal shares."""
        counts, word_weights = as_sparse(counts), self.word_weights()
        if counts.shape[1] != len(self.tallies):
            raise ValueError(f"Expected {len(self.tallies)} columns, not {counts.shape[1]}.")
        tallies = np.ones((counts.shape[0], self.tallies.shape[1]), np.float32)
        for _ in range(passes):
            weights = _weights(tallies, self.document_prior, self.method)
            tallies, _ = _tally(counts, weights, word_weights, learn=False)
        return shares(tallies + np.float32(self.document_prior))

    def stored(self) -> Stored:
        priors = {"document_prior": self.document_prior, "word_prior": self.word_prior}
        return Stored({"tallies": self.tallies}, {"method": self.method, **priors})

    @classmethod
    def restored(cls, stored: Stored) -> Self:
        return cls(tallies=stored.arrays["tallies"], **stored.settings)


def _tallies_of_clusters(
    counts: csr_array, count: int, clusters: np.ndarray | None, seed: int
) -> np.ndarray:
    random = np.random.default_rng(seed)
    totals = counts.sum(axis=0)
    if clusters is None:
        if counts.shape[0] > _START_ROWS:
            counts = counts[np.sort(random.choice(counts.shape[0], _START_ROWS, replace=False))]
        weighted = tf_idf(counts)
        space = LSI.fit(weighted, max(count + count // 2, 10), passes=2, seed=seed)
        clusters = spherical_kmeans(space(weighted), count, restarts=2, seed=seed).labels
    tallies = group_sums(counts, clusters, count).T
    tallies *= totals.sum() / max(tallies.sum(), 1)
    # Every word keeps a way into every topic; the noise parts topics that start alike.
    blur = totals[:, None] / count * random.uniform(0.8, 1.2, tallies.shape)
    return ((1 - _START_BLUR) * tallies + _START_BLUR * blur).astype(np.float32)


def train_topics(
    counts: Matrix,
    count: int,
    method: str = "lda",
    *,
    passes: int = 40,
    clusters: np.ndarray | None = None,
    seed: int = 0,
) -> TopicModel:
    """Learn `count` topics. `clusters`, a number below `count` for each row, is the start."""
    require_choice("topic method", method, METHODS)
    counts = as_sparse(counts)
    if count < 1 or not counts.nnz:
        raise WenmaiError("Topics need some words to learn from, and a number of at least 1.")
    start = _tallies_of_clusters(counts, count, clusters, seed)
    model = TopicModel(method, start, _DOCUMENT_PRIOR[method], _WORD_PRIOR[method])
    documents = np.ones((counts.shape[0], count), np.float32)
    for done in range(passes):
        weights = _weights(documents, model.document_prior, method)
        # The first passes only fit the documents to the starting topics.
        learn = done >= min(3, passes - 1)
        documents, words = _tally(counts, weights, model.word_weights(), learn)
        if learn:
            model.tallies = words
    model.tallies = np.ascontiguousarray(model.tallies)
    return model
