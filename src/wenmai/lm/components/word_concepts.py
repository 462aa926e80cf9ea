"""The word concept model (WCLM): keywords of the passages that the document so far retrieves."""

from typing import ClassVar

import numpy as np

from wenmai.learn.matrices import best, kernel_form, per_cell, rows_with, shares, with_values
from wenmai.lm.components import base
from wenmai.lm.components.base import AdaptiveComponent, Arrays, Parameters, TrainingText
from wenmai.lm.components.triggers import Associations, learn_associations
from wenmai.ngram.vocabulary import END, START

RETRIEVED = 10
CONCEPTS = 256
MEMORY = 600.0
DIRICHLET = 1000.0  # Smooths each passage's word counts, in tokens.
FEEDBACK = 0.3  # The weight of the retrieved keywords, against 1 for the query's own.
SELF = 0.3
_POSTINGS = ("posting_bounds", "posting_passages", "posting_gains")
_KEYWORDS = ("keyword_bounds", "keywords", "keyword_weights")


def _learn_passages(text: TrainingText) -> Arrays:
    """Return an index for ranking by KL divergence, and each passage's words by TF-IDF."""
    counts = text.counts
    gains = np.log1p(counts.data / (DIRICHLET * text.background[counts.indices]))
    idf = np.log((counts.shape[0] + 1) / (rows_with(counts) + 0.5)).astype(np.float32)
    idf[: END + 1] = 0
    weights = counts.data * idf[counts.indices]
    weights /= per_cell(counts, with_values(counts, weights).sum(axis=1) + 1e-9)
    arrays = {"rarities": idf, "length_costs": np.log1p(counts.sum(axis=1) / np.float32(DIRICHLET))}
    arrays.update(zip(_POSTINGS, kernel_form(with_values(counts, gains).T.tocsr()), strict=True))
    arrays.update(zip(_KEYWORDS, kernel_form(with_values(counts, weights)), strict=True))
    return arrays


class WordConcepts(AdaptiveComponent):
    """P(·|c) is c itself with weight SELF, and otherwise the words near it in training."""

    learners: ClassVar = {"Associations": learn_associations, "Passages": _learn_passages}

    def __init__(self, parameters: Parameters) -> None:
        super().__init__(parameters)
        self.associations, passages = Associations(parameters), parameters["Passages"]
        self.idf, self.length_costs = passages["rarities"], passages["length_costs"]
        self.postings = tuple(passages[name] for name in _POSTINGS)
        self.keywords = tuple(passages[name] for name in _KEYWORDS)
        self.query = np.zeros_like(self.background)
        self.relevance = np.zeros_like(self.length_costs)

    def _add(
        self, words: np.ndarray, weights: np.ndarray, query: np.ndarray, relevance: np.ndarray
    ) -> None:
        np.add.at(query, words, weights * self.idf[words])
        base.add_rows(self.postings, words, weights, relevance)
        relevance -= weights.sum() * self.length_costs

    def prepare(self, first_pass: np.ndarray) -> None:
        query, relevance = self.query.copy(), self.relevance.copy()
        if len(words := base.words_of(first_pass)):
            weights = np.full(len(words), 1 / np.count_nonzero(first_pass == START), np.float32)
            self._add(words, weights, query, relevance)
        # Pseudo-relevance feedback: the retrieved passages' keywords join the query's own.
        retrieved = best(relevance, RETRIEVED).astype(np.int32)
        weights = np.full(len(retrieved), FEEDBACK * (query.sum() + 1) / len(retrieved), np.float32)
        base.add_rows(self.keywords, retrieved, weights, query)
        held = np.flatnonzero(query > 1e-3 * query.max())
        self.concepts = held[best(query[held], CONCEPTS)].astype(np.int32)
        self.prior = shares(query[self.concepts], 0)

    def forecast(self) -> np.ndarray:
        near = self.prior * np.float32(1 - SELF)
        words = self.background * (near @ self.associations.rests[self.concepts])
        base.add_rows(self.associations.rows, self.concepts, near, words)
        words[self.concepts] += self.prior - near
        return words

    def score(self, tokens: np.ndarray, ngram: np.ndarray) -> np.ndarray:
        words, places = np.unique(tokens, return_inverse=True)
        table = self.associations.table(self.concepts, words, self.background)
        table += np.float32(SELF) * ((words[:, None] == self.concepts) - table)
        table = table[places]
        return base.mix_concepts(tokens, table, table**base.TEMPERING, self.prior)

    def read(self, sentence: np.ndarray) -> None:
        words = base.words_of(sentence)
        left, weights = base.fading(len(words), MEMORY)
        base.fade(self.query, left)
        self.relevance *= left
        self._add(words, weights, self.query, self.relevance)
