"""Every hypothesis of a set of N-best lists, in flat arrays, and its errors."""

from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise

import numpy as np
from rapidfuzz.distance import Levenshtein

from wenmai.lm.nbest import Utterance
from wenmai.ngram.vocabulary import NgramVocabulary, sentence_bounds
from wenmai.text.codes import bounds_of, owners, to_text


def _spelt(tokens: np.ndarray) -> list[str]:
    """Spell each sentence with one character a token, which edit distances are fastest on."""
    text, bounds = to_text(tokens), sentence_bounds(tokens).tolist()
    return [text[start + 1 : end - 1] for start, end in pairwise(bounds)]


class Hypotheses:
    """Utterance `i` has the hypotheses from `bounds[i]` to `bounds[i + 1]`."""

    def __init__(self, utterances: Sequence[Utterance], unit: str) -> None:
        self.utterances = utterances
        self.texts = [text for utterance in utterances for text in utterance.hyps]
        self.bounds = bounds_of(len(utterance.hyps) for utterance in utterances)
        self.firsts, self.owners = self.bounds[:-1], owners(self.bounds)
        # The lists' own words, since those that a model does not know must stay distinct.
        self.vocabulary = NgramVocabulary(unit=unit)
        self.tokens = self.vocabulary.learn(self.texts)
        self.token_bounds = sentence_bounds(self.tokens)
        numbers: dict[str | int, int] = {}
        names = [place if u.doc is None else u.doc for place, u in enumerate(utterances)]
        self.documents = np.array([numbers.setdefault(name, len(numbers)) for name in names])
        self.referenced = np.array([utterance.ref is not None for utterance in utterances])
        self.measure = "CER" if unit == "character" else "WER"

    def total(self, values: np.ndarray) -> np.ndarray:
        """Return each hypothesis's sum of a value for each token."""
        return np.add.reduceat(values, self.token_bounds[:-1], dtype=np.float64)

    def softmax(self, scores: np.ndarray) -> np.ndarray:
        """Return shares that sum to 1 in each list."""
        odds = np.exp(scores - np.maximum.reduceat(scores, self.firsts)[self.owners])
        return odds / np.add.reduceat(odds, self.firsts)[self.owners]

    def highest(self, scores: np.ndarray) -> np.ndarray:
        """Return each list's best hypothesis. Ties go to the recogniser's order."""
        tops = np.flatnonzero(scores == np.maximum.reduceat(scores, self.firsts)[self.owners])
        return tops[np.searchsorted(tops, self.firsts)]

    @cached_property
    def _references(self) -> list[str]:
        return _spelt(self.vocabulary.learn([u.ref or "" for u in self.utterances]))

    @cached_property
    def reference_lengths(self) -> np.ndarray:
        return np.array(list(map(len, self._references)))

    @cached_property
    def errors(self) -> np.ndarray:
        """Each hypothesis's edit distance from the reference, or 0 where there is none."""
        references = map(self._references.__getitem__, self.owners.tolist())
        distances = map(Levenshtein.distance, _spelt(self.tokens), references)
        return np.fromiter(distances, np.int64) * self.referenced[self.owners]

    @cached_property
    def fewest_errors(self) -> np.ndarray:
        return np.minimum.reduceat(self.errors, self.firsts)

    def percent(self, errors: float) -> float:
        """Return the error rate that so many errors make."""
        return float(100 * errors / max(self.reference_lengths.sum(), 1))
