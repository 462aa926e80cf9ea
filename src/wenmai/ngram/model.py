"""An n-gram model of text."""

from collections.abc import Sequence
from itertools import compress

import numpy as np

from wenmai.compiled.threads import map_threads
from wenmai.errors import WenmaiError
from wenmai.files.models import Stored
from wenmai.ngram.counting import tally
from wenmai.ngram.kneser_ney import estimate, thresholds_for
from wenmai.ngram.trie import Trie
from wenmai.ngram.vocabulary import END, MARKERS, UNKNOWN, NgramVocabulary, in_batches
from wenmai.text.codes import to_codes, to_text


class NgramModel:
    """A `vocabulary` and a `trie` of n-grams. Scores are log10 probabilities.

    Sentences are strings, with white space between words.

    Example:
        >>> wenmai.ngram.NgramModel.train(["the ship left"]).next_words("the", top=1)[0][0]
        'ship'
    """

    def __init__(self, vocabulary: NgramVocabulary, trie: Trie) -> None:
        self.vocabulary = vocabulary
        self.trie = trie

    def __repr__(self) -> str:
        return f"NgramModel(unit={self.vocabulary.unit!r}, counts={self.counts})"

    @classmethod
    def train(
        cls, sentences: Sequence[str], order: int = 3, unit: str = "word", prune: Sequence[int] = ()
    ) -> "NgramModel":
        """Learn a model. `prune` drops what is seen at most so often, with a count by order."""
        rare = thresholds_for(prune, order)[0]
        if isinstance(sentences, str):
            raise WenmaiError("Give a list of sentences, or use lm.LanguageModel.train for a file.")
        vocabulary = NgramVocabulary(unit=unit)
        tokens = vocabulary.learn(sentences)
        if len(vocabulary) == len(MARKERS):
            raise WenmaiError("There are no words to learn from. Give text, one sentence a line.")
        if rare:
            kept = tally(tokens, len(vocabulary)) > rare
            kept[: len(MARKERS)] = True
            tokens = np.where(kept, np.cumsum(kept) - 1, UNKNOWN).astype(np.int32)[tokens]
            vocabulary = NgramVocabulary(list(compress(vocabulary.words, kept)), unit)
        return cls(vocabulary, estimate(tokens, len(vocabulary), order, prune))

    @property
    def counts(self) -> list[int]:
        """The number of n-grams of each order."""
        return np.diff(self.trie.orders).tolist()

    def _score_batch(self, sentences: Sequence[str]) -> np.ndarray:
        tokens, bounds = self.vocabulary.encode(sentences)
        scores = self.trie.token_scores(self.trie.match(tokens))
        return np.add.reduceat(scores, bounds[:-1], dtype=np.float64)

    def score_many(self, sentences: Sequence[str]) -> np.ndarray:
        """Return the score of each whole sentence, its end included."""
        batches = in_batches([sentences] if isinstance(sentences, str) else sentences)
        return np.concatenate([np.empty(0), *map_threads(self._score_batch, batches)])

    def next_words(self, context: str, top: int = 10) -> list[tuple[str, float]]:
        """Return the likeliest words after a sentence's opening, with scores. `</s>` ends it."""
        tokens, _ = self.vocabulary.encode([context])
        scores = self.trie.distribution(tokens[:-1])[END:]
        least = np.partition(scores, -top)[-top] if 0 < top < len(scores) else -np.inf
        best = np.flatnonzero(scores >= least)
        best = best[np.argsort(-scores[best], kind="stable")][:top]
        return [(self.vocabulary.words[END + word], float(scores[word])) for word in best]

    def stored(self) -> Stored:
        arrays = self.trie._asdict() | {"vocabulary": to_codes("\n".join(self.vocabulary.words))}
        return Stored(arrays, {"unit": self.vocabulary.unit})

    @classmethod
    def restored(cls, stored: Stored) -> "NgramModel":
        words = to_text(stored.arrays["vocabulary"]).split("\n")
        return cls(NgramVocabulary(words, stored.settings["unit"]), Trie.restored(stored))
