"""A bigram tagger, followed by the rules mined from its errors."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from wenmai import progress
from wenmai.files.models import Stored, nest
from wenmai.language.tagging.bigrams import Bigrams
from wenmai.language.tagging.classes import folds
from wenmai.language.tagging.rules import Rules, Thresholds
from wenmai.language.tagging.spelling import WORD, spelling_columns
from wenmai.language.tagging.tokens import TaggerTokens

_FOLDS = 5
_ROUNDS = 2


class ClassicTagging(NamedTuple):
    """A bigram tagger and its `rounds` of rules, each correcting what the one before left."""

    bigrams: Bigrams
    rounds: list[Rules]

    @classmethod
    def trained(
        cls,
        tokens: TaggerTokens,
        tags: np.ndarray,
        labels: Sequence[str],
        lexical: bool,
        least: Thresholds | None,
    ) -> "ClassicTagging":
        columns = spelling_columns(tokens)
        begins = np.zeros(len(tags), np.bool_)
        begins[tokens.bounds[:-1]] = True

        def counted(chosen: np.ndarray | slice) -> Bigrams:
            return Bigrams.counted(
                columns[:, chosen], begins[chosen], tags[chosen], len(labels), lexical
            )

        rounds = []
        if least and len(tags) >= _FOLDS:
            progress.stage("Mining rules", _FOLDS + _ROUNDS)
            # A tagger makes too few errors on its own training text, so the others tag each part.
            guesses = np.empty_like(tags)
            for held, others in folds(len(tags), _FOLDS):
                bounds = np.unique(tokens.bounds.clip(held.start, held.stop)) - held.start
                guesses[held] = counted(others).predict(columns[:, held], bounds)
                progress.advance()
            for _ in range(_ROUNDS):
                rounds.append(Rules.mined(tokens, columns[WORD], guesses, tags, labels, least))
                guesses = rounds[-1].corrected(columns[WORD], guesses, tokens.bounds)
                progress.advance()
        return cls(counted(slice(None)), rounds)

    def label(self, tokens: TaggerTokens) -> np.ndarray:
        return tokens.labelled_by(self.predict)

    def predict(self, tokens: TaggerTokens) -> np.ndarray:
        columns = spelling_columns(tokens)
        tags = self.bigrams.predict(columns, tokens.bounds)
        for rules in self.rounds:
            tags = rules.corrected(columns[WORD], tags, tokens.bounds)
        return tags

    def stored(self) -> Stored:
        parts = {f"round{number}": rules.stored() for number, rules in enumerate(self.rounds)}
        return nest({"bigrams": self.bigrams.stored(), **parts}, rounds=len(self.rounds))

    @classmethod
    def restored(cls, stored: Stored) -> "ClassicTagging":
        rounds = (stored.part(f"round{number}") for number in range(stored.settings["rounds"]))
        return cls(Bigrams.restored(stored.part("bigrams")), list(map(Rules.restored, rounds)))
