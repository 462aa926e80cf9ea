"""PLSA and LDA: Σk P(w|Tk) P(Tk|H), with the topics' weights updated after every word."""

from functools import partial
from typing import ClassVar

import numpy as np

from wenmai.compiled.kernel import kernel
from wenmai.learn.matrices import shares
from wenmai.learn.topics import train_topics
from wenmai.lm.components.base import AdaptiveComponent, Arrays, Parameters, TrainingText
from wenmai.ngram.vocabulary import START, UNKNOWN

MEMORY = 150.0
PRIOR = 2.0  # In words, spread evenly over the topics.
SMOOTHING = 0.03  # The background's share of each topic.
PASSES = 12


def _learn(method: str, text: TrainingText) -> Arrays:
    """Return probabilities as words × topics."""
    count = text.clusters.max() + 1
    model = train_topics(
        text.counts, count, method, passes=PASSES, clusters=text.clusters, seed=text.seed
    )
    own = shares(model.tallies, 0)
    mixed = shares((1 - SMOOTHING) * own + SMOOTHING * text.background[:, None], 0)
    return {"probabilities": np.ascontiguousarray(mixed, np.float32)}


@kernel
def _follow(
    tokens: np.ndarray, topics: np.ndarray, history: np.ndarray, prior: float, left: float
) -> tuple[np.ndarray, np.ndarray]:
    """Return each token's probability, and the topics' tallies after the last version."""
    result, tallies = np.ones(len(tokens)), history.copy()
    for place in range(len(tokens)):
        word = tokens[place]
        mixed, total = 0.0, 0.0
        for topic in range(len(tallies)):
            if word == START:
                tallies[topic] = history[topic]
            mixed += (tallies[topic] + prior) * topics[word, topic]
            total += tallies[topic] + prior
        result[place] = mixed / total
        if word != START and word != UNKNOWN:
            for topic in range(len(tallies)):
                share = (tallies[topic] + prior) * topics[word, topic] * (1 / mixed)
                tallies[topic] = tallies[topic] * left + share
    return result, tallies


class Plsa(AdaptiveComponent):
    learners: ClassVar = {"PlsaTopics": partial(_learn, "plsa")}

    def __init__(self, parameters: Parameters) -> None:
        super().__init__(parameters)
        self.topics = parameters[next(iter(self.learners))]["probabilities"]
        self.tallies = np.zeros(self.topics.shape[1])
        self.settings = PRIOR / len(self.tallies), 1 - 1 / MEMORY

    def forecast(self) -> np.ndarray:
        weights = self.tallies + self.settings[0]
        return self.topics @ (weights / weights.sum()).astype(np.float32)

    def score(self, tokens: np.ndarray, ngram: np.ndarray) -> np.ndarray:
        return _follow(tokens, self.topics, self.tallies, *self.settings)[0]

    def read(self, sentence: np.ndarray) -> None:
        self.tallies = _follow(sentence, self.topics, self.tallies, *self.settings)[1]


class Lda(Plsa):
    learners: ClassVar = {"LdaTopics": partial(_learn, "lda")}
