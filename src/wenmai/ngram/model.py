"""An n-gram model of text."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from wenmai.compiled.threads import map_threads
from wenmai.errors import WenmaiError
from wenmai.files.models import Stored, load_stored, save_stored
from wenmai.ngram.counting import tally
from wenmai.ngram.kneser_ney import estimate, thresholds_for
from wenmai.ngram.trie import Trie
from wenmai.ngram.vocabulary import END, MARKERS, UNKNOWN, NgramVocabulary, in_batches

KIND, VERSION = "n-gram", 1


def learn_vocabulary(
    sentences: Sequence[str], unit: str, rare: int = 0
) -> tuple[NgramVocabulary, np.ndarray]:
    """The vocabulary and the tokens. Words seen at most `rare` times become UNKNOWN."""
    if isinstance(sentences, str):
        raise WenmaiError("Give a list of sentences, or use lm.LanguageModel.train for a file.")
    vocabulary = NgramVocabulary(unit=unit)
    tokens = vocabulary.learn(sentences)
    if len(vocabulary) == len(MARKERS):
        raise WenmaiError("There are no words to learn from. Give text with one sentence a line.")
    if not rare:
        return vocabulary, tokens
    kept = tally(tokens, len(vocabulary)) > rare
    kept[: len(MARKERS)] = True
    ids = np.where(kept, np.cumsum(kept) - 1, UNKNOWN).astype(np.int32)
    return NgramVocabulary([vocabulary.words[word] for word in np.flatnonzero(kept)], unit), ids[
        tokens
    ]


class NgramModel:
    """Sentences are strings, with white space between words. Scores are log10 probabilities."""

    def __init__(self, vocabulary: NgramVocabulary, trie: Trie) -> None:
        self.vocabulary = vocabulary
        self.trie = trie

    def __repr__(self) -> str:
        return f"NgramModel(unit={self.vocabulary.unit!r}, counts={self.counts})"

    @classmethod
    def train(
        cls, sentences: Sequence[str], order: int = 3, unit: str = "word", prune: Sequence[int] = ()
    ) -> "NgramModel":
        """`prune` drops what is seen at most so often, by order: (0, 0, 1) from trigrams up."""
        vocabulary, tokens = learn_vocabulary(sentences, unit, thresholds_for(prune, order)[0])
        return cls(vocabulary, estimate(tokens, len(vocabulary), order, prune))

    @property
    def order(self) -> int:
        return self.trie.order

    @property
    def counts(self) -> list[int]:
        """The number of n-grams of each order."""
        return np.diff(self.trie.orders).tolist()

    def _score_batch(self, sentences: Sequence[str]) -> np.ndarray:
        tokens, bounds = self.vocabulary.encode(sentences)
        scores = self.trie.token_scores(self.trie.match(tokens))
        return np.add.reduceat(scores, bounds[:-1], dtype=np.float64)

    def score(self, sentence: str) -> float:
        """Of the whole sentence, its end included."""
        return float(self._score_batch([sentence])[0])

    def score_many(self, sentences: Sequence[str]) -> np.ndarray:
        batches = list(in_batches([sentences] if isinstance(sentences, str) else sentences))
        spread = map_threads if len(batches) > 1 else map
        return np.concatenate([np.empty(0), *spread(self._score_batch, batches)])

    def distribution(self, context: str, opens_sentence: bool = True) -> np.ndarray:
        """The score of each of `vocabulary.words` after `context`."""
        tokens, _ = self.vocabulary.encode([context])
        return self.trie.distribution(tokens[0 if opens_sentence else 1 : -1])

    def next_words(
        self, context: str, top: int = 10, opens_sentence: bool = True
    ) -> list[tuple[str, float]]:
        """The likeliest words after `context`, with their scores. `</s>` ends the sentence."""
        scores = self.distribution(context, opens_sentence)[END:]
        least = np.partition(scores, -top)[-top] if 0 < top < len(scores) else -np.inf
        best = np.flatnonzero(scores >= least)
        best = best[np.argsort(-scores[best], kind="stable")][:top]
        return [(self.vocabulary.words[END + word], float(scores[word])) for word in best]

    def stored(self) -> Stored:
        arrays = self.trie._asdict() | {"vocabulary": self.vocabulary.to_array()}
        return Stored(arrays, {"unit": self.vocabulary.unit})

    @classmethod
    def restore(cls, stored: Stored) -> "NgramModel":
        vocabulary = NgramVocabulary.from_array(
            stored.arrays["vocabulary"], stored.settings["unit"]
        )
        return cls(vocabulary, Trie(*(stored.arrays[name] for name in Trie._fields)))

    def save(self, path: str | Path) -> None:
        save_stored(path, KIND, VERSION, self.stored())

    @classmethod
    def load(cls, path: str | Path) -> "NgramModel":
        """The n-grams are memory-mapped."""
        return cls.restore(load_stored(path, KIND, VERSION))
