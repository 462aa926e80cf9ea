"""Triggers: each word of the history raises the words that were seen near it in training."""

from typing import ClassVar

import numpy as np

from wenmai.compiled.kernel import kernel
from wenmai.learn.matrices import kernel_form, presence
from wenmai.lm.components import base
from wenmai.lm.components.base import AdaptiveComponent, Arrays, Parameters, TrainingText
from wenmai.ngram.exchange import Rows
from wenmai.ngram.vocabulary import END, START

NEAR = 100  # Tokens.
MOST_PARTNERS = 300
MEMORY = 120.0
DISCOUNT = 0.8


@kernel
def _partners(
    by_word: Rows, passages: Rows, lengths: np.ndarray, background: np.ndarray
) -> tuple[np.ndarray, ...]:
    """List for each word those that its passages most clearly have more often than by chance."""
    size, most = len(background), min(MOST_PARTNERS, len(background))
    bounds, rests = np.zeros(size + 1, np.int64), np.ones(size, np.float32)
    words, values = np.empty(size * most, np.int32), np.empty(size * most, np.float32)
    counts, seen = np.zeros(size, np.float32), np.empty(size, np.int32)
    for word in range(size):
        found, total = 0, 0.0
        for passage in by_word[1][by_word[0][word] : by_word[0][word + 1]]:
            total += lengths[passage]
            for cell in range(passages[0][passage], passages[0][passage + 1]):
                partner = passages[1][cell]
                if not counts[partner]:
                    seen[found] = partner
                    found += 1
                counts[partner] += passages[2][cell]
        kept, excess, strength = 0, np.empty(found), np.empty(found)
        for partner in seen[:found]:
            chance = total * background[partner]
            above = counts[partner] - chance - DISCOUNT
            counts[partner] = 0
            if above > 0:
                seen[kept], excess[kept], strength[kept] = partner, above, above**2 / chance
                kept += 1
        at = bounds[word]
        for index in np.argsort(-strength[:kept])[:most]:
            words[at], values[at] = seen[index], excess[index] / total
            rests[word] -= values[at]
            at += 1
        bounds[word + 1] = at
    return bounds, words[: bounds[-1]].copy(), values[: bounds[-1]].copy(), rests


def learn_associations(text: TrainingText) -> Arrays:
    counts = text.counts_in(text.passages(NEAR))
    by_word = kernel_form(presence(counts).T.tocsr())
    arrays = _partners(by_word, kernel_form(counts), counts.sum(axis=1), text.background)
    return dict(zip(("bounds", "words", "values", "rests"), arrays, strict=True))


class Associations:
    """P(w | near h) is the row of h, which lists what exceeds chance, + rest(h) × background(w)."""

    def __init__(self, parameters: Parameters) -> None:
        arrays = parameters["Associations"]
        self.rows = arrays["bounds"], arrays["words"], arrays["values"]
        self.rests = arrays["rests"]

    def table(self, triggers: np.ndarray, words: np.ndarray, background: np.ndarray) -> np.ndarray:
        """Return P(word | trigger), as words × triggers. The words are distinct."""
        table = np.outer(background[words], self.rests[triggers])
        places = np.full(len(background), -1, np.int32)
        places[words] = np.arange(len(words))
        _fill(self.rows, triggers, places, table)
        return table


@kernel
def _fill(rows: Rows, triggers: np.ndarray, places: np.ndarray, table: np.ndarray) -> None:
    bounds, words, values = rows
    for column in range(len(triggers)):
        for cell in range(bounds[triggers[column]], bounds[triggers[column] + 1]):
            place = places[np.uint32(words[cell])]
            if place >= 0:
                table[place, column] += values[cell]


@kernel
def _within_sentence(
    tokens: np.ndarray, places: np.ndarray, table: np.ndarray, sums: np.ndarray, total: float
) -> np.ndarray:
    """Add the triggers of each version's own words to the history's `sums`, and take the mean."""
    result, first = np.ones(len(tokens)), 0
    for at in range(len(tokens)):
        if tokens[at] == START:
            first = at
        mass, count = np.float64(sums[at]), total
        for earlier in range(first, at):
            if tokens[earlier] > END:
                mass += table[places[at], places[earlier]]
                count += 1
        result[at] = mass / count
    return result


class Trigger(AdaptiveComponent):
    """The trigger model gives the history's mean of P(w | h), with older words fading."""

    learners: ClassVar = {"Associations": learn_associations}

    def __init__(self, parameters: Parameters) -> None:
        super().__init__(parameters)
        self.associations = Associations(parameters)
        self.sums = np.zeros_like(self.background)
        self.rest = self.total = 1.0

    def forecast(self) -> np.ndarray:
        return (self.sums + np.float32(self.rest) * self.background) / np.float32(self.total)

    def score(self, tokens: np.ndarray, ngram: np.ndarray) -> np.ndarray:
        words, places = np.unique(tokens, return_inverse=True)
        table = self.associations.table(words, words, self.background)
        sums = self.sums[tokens] + np.float32(self.rest) * self.background[tokens]
        return _within_sentence(tokens, places, table, sums, self.total)

    def read(self, sentence: np.ndarray) -> None:
        words = base.words_of(sentence)
        left, weights = base.fading(len(words), MEMORY)
        base.fade(self.sums, left)
        base.add_rows(self.associations.rows, words, weights, self.sums)
        self.rest = float(self.rest * left + weights @ self.associations.rests[words])
        self.total = float(self.total * left + weights.sum())
