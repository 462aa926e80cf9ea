"""An n-gram model mixed with models that follow the document.

`linear` mixing is the published one: a sum with constant weights. `gated` mixing adds two steps.
The topical models' forecasts rescale the n-gram model, so that the topic raises a word only where
it fits the context. And the weights depend on how much each model has to go on.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from wenmai import progress
from wenmai.errors import WenmaiError
from wenmai.files.models import Stored, nest
from wenmai.lm.components.base import LONG_HISTORY, AdaptiveComponent, Parameters, TrainingText
from wenmai.lm.components.caches import BigramCache, Cache, RecentCache, TrigramCache
from wenmai.lm.components.classes import ClassGrams, learn_classes
from wenmai.lm.components.cluster_concepts import ClusterConcepts, ProximityConcepts
from wenmai.lm.components.topics import Lda, Plsa
from wenmai.lm.components.triggers import Trigger
from wenmai.lm.components.word_concepts import WordConcepts
from wenmai.lm.weights import Gate, constant_weights
from wenmai.ngram.rescaling import Rescaler
from wenmai.ngram.trie import ABSENT, Trie
from wenmai.ngram.vocabulary import START, UNKNOWN, sentence_bounds

COMPONENTS: dict[str, type[AdaptiveComponent]] = {
    "cache": Cache,
    "recent-cache": RecentCache,
    "bigram-cache": BigramCache,
    "trigram-cache": TrigramCache,
    "trigger": Trigger,
    "plsa": Plsa,
    "lda": Lda,
    "wclm": WordConcepts,
    "cclm": ClusterConcepts,
    "cclm-proximity": ProximityConcepts,
}
MAX_SENTENCE_TOKENS = 10_000
_NO_TOKENS = np.empty(0, np.int32)


def require_sentences(bounds: np.ndarray) -> None:
    if (longest := np.diff(bounds).max(initial=0)) > MAX_SENTENCE_TOKENS:
        raise WenmaiError(
            f"A line has {longest:,} tokens, and a mixture reads up to {MAX_SENTENCE_TOKENS:,}. "
            "Put one sentence on each line."
        )


def _learners(names: Sequence[str]) -> dict:
    """Return the function that learns each of these models' parameters, by its key."""
    learners: dict = {"Background": lambda text: {"probabilities": text.background}}
    for name in filter(COMPONENTS.get, names):
        learners |= COMPONENTS[name].learners
    return learners


@dataclass(frozen=True)
class Mixture:
    names: tuple[str, ...]
    mixing: str
    grams: Rescaler
    parameters: Parameters
    class_grams: list[ClassGrams]
    # The weights of the background and of each topical model in the forecast.
    blend: np.ndarray | None = None
    gate: Gate | None = None

    @classmethod
    def learn(cls, names: Sequence[str], mixing: str, trie: Trie, text: TrainingText) -> "Mixture":
        """Return the models, still without weights."""
        parameters = {key: learn(text) for key, learn in _learners(names).items()}
        class_grams = learn_classes(text) if "classes" in names else []
        return cls(tuple(names), mixing, Rescaler(trie), parameters, class_grams)

    def walk(self, tokens: np.ndarray, documents: np.ndarray) -> Iterator[tuple]:
        """Yield each sentence after its history. `documents` are bounds of sentences."""
        bounds = sentence_bounds(tokens)
        require_sentences(bounds)
        for first, last in pairwise(documents):
            history = History(self)
            for start, end in pairwise(bounds[first : last + 1]):
                history.prepare()
                yield history, tokens[start:end]
                history.read(tokens[start:end])

    def fitted(self, tokens: np.ndarray, documents: np.ndarray) -> "Mixture":
        """Return it with the weights that suit this text, which the models must not have seen."""
        scored = (tokens != START) & (tokens != UNKNOWN)
        mixture = replace(self, blend=None)
        if self.mixing == "gated" and any(each.topical for each in History(self).components):
            forecasts = [
                np.column_stack([forecast[sentence] for forecast in history.forecasts()])
                for history, sentence in self.walk(tokens, documents)
            ]
            blend = constant_weights(np.concatenate(forecasts)[scored])
            mixture = replace(self, blend=blend.astype(np.float32))
        parts = []
        for history, sentence in mixture.walk(tokens, documents):
            parts.append(history.columns(sentence))
            progress.advance()
        columns, features = map(np.concatenate, zip(*parts, strict=True))
        return replace(mixture, gate=Gate.fit(columns[scored], features[scored]))

    def probabilities(self, tokens: np.ndarray, documents: np.ndarray) -> np.ndarray:
        """Return each token's probability, given all that comes before it in its document."""
        parts = []
        for history, sentence in self.walk(tokens, documents):
            parts.append(history.score(sentence))
            progress.advance()
        return np.concatenate(parts)

    def stored(self) -> Stored:
        assert self.gate is not None
        parts = {key: Stored(arrays, {}) for key, arrays in self.parameters.items()}
        parts |= {f"classes{n}": grams.stored() for n, grams in enumerate(self.class_grams)}
        parts["gate"] = Stored(self.gate._asdict(), {})
        blend = None if self.blend is None else self.blend.tolist()
        counts = len(self.class_grams)
        return nest(parts, names=self.names, mixing=self.mixing, blend=blend, clusterings=counts)

    @classmethod
    def restored(cls, stored: Stored, trie: Trie) -> "Mixture":
        names, blend = tuple(stored.settings["names"]), stored.settings["blend"]
        clusterings = range(stored.settings["clusterings"])
        return cls(
            names,
            stored.settings["mixing"],
            Rescaler(trie),
            {key: stored.part(key).arrays for key in _learners(names)},
            [ClassGrams.restored(stored.part(f"classes{n}")) for n in clusterings],
            None if blend is None else np.array(blend, np.float32),
            Gate(**stored.part("gate").arrays),
        )


class History:
    """A mixture's place in one document. Each sentence is prepared for, scored, and then read."""

    def __init__(self, mixture: Mixture) -> None:
        self.mixture = mixture
        kinds = (COMPONENTS[name] for name in mixture.names if name in COMPONENTS)
        self.components = [kind(mixture.parameters) for kind in kinds]
        self.background = mixture.parameters["Background"]["probabilities"]
        self.length = 0

    def prepare(self, first_pass: np.ndarray = _NO_TOKENS) -> None:
        for component in self.components:
            component.prepare(first_pass)

    def read(self, sentence: np.ndarray) -> None:
        self.length = min(self.length + len(sentence), LONG_HISTORY)
        for component in self.components:
            component.read(sentence)

    def forecasts(self) -> list[np.ndarray]:
        return [self.background, *(each.forecast() for each in self.components if each.topical)]

    def _gate_features(self, nodes: np.ndarray, ratios: np.ndarray | None) -> list[np.ndarray]:
        contexts = np.roll(nodes, 1, axis=1)
        previous = contexts[0]
        features = [np.full(len(previous), np.log1p(self.length))]
        features += [np.log(self.background[previous]), previous == START, previous == UNKNOWN]
        if ratios is not None:
            features.append(np.log(ratios[previous]))
        for row in contexts[:-1]:
            listed = row != ABSENT
            features += [listed, self.mixture.grams.trie.backoffs[row * listed] * listed]
        return features + [row for each in self.components for row in each.gate_features()]

    def columns(self, tokens: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return each token's probability under each model, and its features for the gate."""
        mixture, ratios = self.mixture, None
        nodes = mixture.grams.trie.match(tokens)
        ngram = mixture.grams.probabilities(nodes)
        columns = [ngram, *(component.score(tokens, ngram) for component in self.components)]
        if mixture.blend is not None:
            ratios = mixture.blend @ np.array(self.forecasts()) / self.background
            columns.append(ngram * (ratios[tokens] / mixture.grams.normalisers(nodes, ratios)))
        columns += [grams.probabilities(tokens, ratios) for grams in mixture.class_grams]
        features = self._gate_features(nodes, ratios) if mixture.mixing == "gated" else []
        return np.array(columns).T, np.array(features, np.float32).reshape(-1, len(tokens)).T

    def score(self, tokens: np.ndarray) -> np.ndarray:
        """Return each token's probability. `tokens` may be rival versions of the sentence."""
        assert self.mixture.gate is not None
        return self.mixture.gate.mix(*self.columns(tokens))
