"""The interface of a mixture's adaptive components, and what they all learn from."""

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import ClassVar

import numpy as np
from scipy.sparse import coo_array, csr_array

from wenmai.compiled.kernel import kernel
from wenmai.learn.kmeans import spherical_kmeans
from wenmai.learn.lsi import LSI
from wenmai.learn.weighting import tf_idf
from wenmai.ngram.exchange import Rows
from wenmai.ngram.vocabulary import END, START, UNKNOWN, sentence_bounds
from wenmai.text.codes import owners

PASSAGE_TOKENS = 400
CLUSTERS = 64
# A gate's features stop growing here, so that it is not led far beyond what it was fitted on.
LONG_HISTORY = 2000
# The inverse temperature of a word's likelihood, since words are not independent evidence.
TEMPERING = 0.1

Arrays = dict[str, np.ndarray]
# What was learnt from the training text. Model files hold the keys of both levels.
Parameters = Mapping[str, Arrays]


class TrainingText:
    """The training text has tokens, and the views of them that several components share.

    `documents` are bounds of sentences, and `size` is that of the vocabulary.
    """

    def __init__(self, tokens: np.ndarray, documents: np.ndarray, size: int, seed: int) -> None:
        self.tokens, self.size, self.seed = tokens, size, seed
        self.documents = sentence_bounds(tokens)[documents]

    def passages(self, length: int) -> np.ndarray:
        """Return each token's passage. Documents are cut evenly, at about `length` tokens."""
        sizes, document = np.diff(self.documents), owners(self.documents)
        parts = np.maximum(np.round(sizes / length), 1).astype(np.int64)
        offsets = np.arange(len(self.tokens)) - self.documents[document]
        firsts = np.cumsum(parts) - parts
        return (firsts[document] + offsets * parts[document] // sizes[document]).astype(np.int32)

    def counts_in(self, passages: np.ndarray) -> csr_array:
        """Return counts as passages × words."""
        used = self.tokens != START
        cells = passages[used], self.tokens[used]
        shape = passages[-1] + 1, self.size
        return coo_array((np.ones(len(cells[0]), np.float32), cells), shape).tocsr()

    @cached_property
    def counts(self) -> csr_array:
        return self.counts_in(self.passages(PASSAGE_TOKENS))

    @cached_property
    def background(self) -> np.ndarray:
        counts = np.bincount(self.tokens, minlength=self.size) + 0.1
        counts[START] = 1e-9  # Not 0, so that ratios to it are defined.
        return (counts / counts.sum()).astype(np.float32)

    @cached_property
    def clusters(self) -> np.ndarray:
        """The cluster of each row of `counts`."""
        weighted = tf_idf(self.counts)
        places = LSI.fit(weighted, 2 * CLUSTERS, passes=2, seed=self.seed)(weighted)
        count = min(CLUSTERS, len(places))
        labels = spherical_kmeans(places, count, restarts=2, seed=self.seed).labels
        return np.unique(labels, return_inverse=True)[1]


class AdaptiveComponent:
    """A model that follows one document. Each sentence is prepared for, scored, and then read."""

    # The keys of the parameters that it needs, with the function that learns each.
    learners: ClassVar[Mapping[str, Callable[[TrainingText], Arrays]]] = {}
    # Whether it has a `forecast`.
    topical: ClassVar[bool] = True

    def __init__(self, parameters: Parameters) -> None:
        self.background = parameters["Background"]["probabilities"]

    def prepare(self, first_pass: np.ndarray) -> None:
        """Take in the recogniser's hypotheses for the coming sentence. Perplexity has none."""

    def forecast(self) -> np.ndarray:
        """Return each word's probability in the coming sentence, wherever it stands."""
        raise NotImplementedError

    def score(self, tokens: np.ndarray, ngram: np.ndarray) -> np.ndarray:
        """Return each token's probability, given the history and the tokens before it.

        `tokens` are rival versions of the sentence, and `ngram` their n-gram probabilities.
        """
        raise NotImplementedError

    def gate_features(self) -> list[np.ndarray]:
        """Return how much it had to go on for the tokens just scored, blind to each token."""
        return []

    def read(self, sentence: np.ndarray) -> None:
        """Add a sentence to the history."""
        raise NotImplementedError


def words_of(tokens: np.ndarray) -> np.ndarray:
    """Return the tokens that say something about the topic."""
    return tokens[tokens > max(UNKNOWN, START, END)]


@kernel
def add_rows(matrix: Rows, rows: np.ndarray, weights: np.ndarray, sums: np.ndarray) -> None:
    bounds, columns, values = matrix
    for index in range(len(rows)):
        weight = weights[index]
        for cell in range(np.uint64(bounds[rows[index]]), np.uint64(bounds[rows[index] + 1])):
            sums[np.uint32(columns[cell])] += weight * values[cell]


def fading(count: int, memory: float) -> tuple[np.float32, np.ndarray]:
    """Return what is left of the older history after `count` more words, and of each of those."""
    weights = np.exp(np.arange(-count, 1, dtype=np.float32) / np.float32(memory))
    return weights[0], weights[1:]


def fade(sums: np.ndarray, left: np.float32) -> None:
    # The tiny addend keeps values out of the subnormal range, where arithmetic is slow.
    sums *= left
    sums += np.float32(1e-20)


@kernel
def mix_concepts(
    tokens: np.ndarray, likelihoods: np.ndarray, updates: np.ndarray, prior: np.ndarray
) -> np.ndarray:
    """Return Σc P(w|c) a(c) / Σc a(c), where a(c) is prior(c) times the version's updates so far.

    `likelihoods` is tokens × concepts, and `updates` is that to the power of TEMPERING.
    """
    result = np.ones(len(tokens))
    weights = np.empty(len(prior))
    for place in range(len(tokens)):
        mixed, total, updated = 0.0, 0.0, 0.0
        for concept in range(len(prior)):
            if tokens[place] == START:
                weights[concept] = prior[concept]
            else:
                mixed += weights[concept] * likelihoods[place, concept]
                total += weights[concept]
                weights[concept] *= updates[place, concept]
            updated += weights[concept]
        for concept in range(len(prior)):
            weights[concept] = weights[concept] * (1 / updated) + 1e-30
        if total:
            result[place] = mixed / total
    return result
