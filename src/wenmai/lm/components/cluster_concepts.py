"""The cluster concept model (CCLM): clusters of training passages serve as concepts."""

from typing import ClassVar

import numpy as np
from scipy.sparse import coo_array

from wenmai.compiled.kernel import kernel
from wenmai.learn.matrices import group_sums, kernel_form, per_cell, shares, unit_rows
from wenmai.learn.weighting import TfIdf
from wenmai.lm.components import base
from wenmai.lm.components.base import AdaptiveComponent, Arrays, Parameters, TrainingText
from wenmai.ngram.exchange import Rows
from wenmai.ngram.vocabulary import START

MEMORY = 150.0
HISTORY = 15.0  # However long the history, it counts as at most so many independent words.
SMOOTHING = 0.1  # The background's share of each cluster.
DISCOUNT = 0.8
_BIGRAMS = ("pairs", "bounds", "clusters", "values", "backoffs")


def _learn_unigrams(text: TrainingText) -> Arrays:
    """Return words × clusters: P(w | C), and what a word adds to a cosine with the centre."""
    count, weigh = text.clusters.max() + 1, TfIdf.fit(text.counts)
    own = shares(group_sums(text.counts, text.clusters, count)).T
    probabilities = (1 - SMOOTHING) * own + SMOOTHING * text.background[:, None]
    centres = unit_rows(group_sums(weigh(text.counts), text.clusters, count))
    arrays = {"probabilities": probabilities, "likeness": (centres * weigh.weights).T}
    return {name: np.ascontiguousarray(array, np.float32) for name, array in arrays.items()}


def _pair_keys(tokens: np.ndarray) -> np.ndarray:
    return tokens[:-1].astype(np.int64) << 32 | tokens[1:]


def _learn_bigrams(text: TrainingText) -> Arrays:
    """Return P(w | h, C) as the row of the pair, among sorted keys, + backoff(h, C) × P(w | C)."""
    used = text.tokens[1:] != START
    clusters = text.clusters[text.passages(base.PASSAGE_TOKENS)][1:][used]
    pairs, rows = np.unique(_pair_keys(text.tokens)[used], return_inverse=True)
    shape, contexts = (len(pairs), text.clusters.max() + 1), pairs >> 32
    counts = coo_array((np.ones(len(rows), np.float32), (rows, clusters)), shape).tocsr()
    totals = group_sums(counts, contexts, text.size)
    counts.data -= DISCOUNT
    counts.data /= totals[per_cell(counts, contexts), counts.indices]
    arrays = pairs, *kernel_form(counts), 1 - group_sums(counts, contexts, text.size)
    return dict(zip(_BIGRAMS, arrays, strict=True))


@kernel
def _add_listed(matrix: Rows, rows: np.ndarray, listed: np.ndarray, table: np.ndarray) -> None:
    bounds, columns, values = matrix
    for place in range(len(rows)):
        if listed[place]:
            for cell in range(bounds[rows[place]], bounds[rows[place] + 1]):
                table[place, columns[cell]] += values[cell]


class ClusterConcepts(AdaptiveComponent):
    learners: ClassVar = {"Clusters": _learn_unigrams}

    def __init__(self, parameters: Parameters) -> None:
        super().__init__(parameters)
        self.unigrams = parameters["Clusters"]["probabilities"]
        self.centres = parameters["Clusters"]["likeness"]
        count = self.unigrams.shape[1]
        self.cosines = np.zeros(count, np.float32)
        self.fits = np.zeros(count, np.float32)  # Σ ln P(h|C) over the history.
        self.length = 0.0

    def prepare(self, first_pass: np.ndarray) -> None:
        cosines = self.cosines + 1e-6
        if len(first_pass):
            heard = self.centres[base.words_of(first_pass)].sum(axis=0)
            cosines += heard / np.count_nonzero(first_pass == START)
        fits = (self.fits - self.fits.max()) * (HISTORY / (self.length + HISTORY / base.TEMPERING))
        self.prior = shares(cosines * np.exp(fits), 0).astype(np.float32)

    def forecast(self) -> np.ndarray:
        return self.unigrams @ self.prior

    def likelihoods(self, tokens: np.ndarray) -> np.ndarray:
        return self.unigrams[tokens]

    def score(self, tokens: np.ndarray, ngram: np.ndarray) -> np.ndarray:
        table = self.likelihoods(tokens)
        return base.mix_concepts(tokens, table, table**base.TEMPERING, self.prior)

    def read(self, sentence: np.ndarray) -> None:
        words = base.words_of(sentence)
        left, weights = base.fading(len(words), MEMORY)
        self.cosines = left * self.cosines + weights @ self.centres[words]
        self.fits = left * self.fits + weights @ np.log(self.unigrams[words])
        self.length = float(left * self.length + weights.sum())


class ProximityConcepts(ClusterConcepts):
    """Within a sentence, each cluster is a bigram model."""

    learners: ClassVar = {"Clusters": _learn_unigrams, "ClusterBigrams": _learn_bigrams}

    def __init__(self, parameters: Parameters) -> None:
        super().__init__(parameters)
        self.bigrams = [parameters["ClusterBigrams"][name] for name in _BIGRAMS]

    def likelihoods(self, tokens: np.ndarray) -> np.ndarray:
        pairs, bounds, clusters, values, backoffs = self.bigrams
        keys = _pair_keys(tokens)
        rows = np.minimum(np.searchsorted(pairs, keys), len(pairs) - 1)
        table = super().likelihoods(tokens)
        table[1:] *= backoffs[tokens[:-1]]
        _add_listed((bounds, clusters, values), rows, pairs[rows] == keys, table[1:])
        return table
