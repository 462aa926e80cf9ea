"""The stance of each post in view, and the facts of how it was found."""

from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from wenmai.corpus.corpus import Corpus
from wenmai.corpus.results import document_rows
from wenmai.stance.correction import Correction, Votes
from wenmai.stance.keywords import KeywordHits, KeywordLists
from wenmai.stance.sides import AGAINST, FAVOR, SIDES

if TYPE_CHECKING:
    from wenmai.stance.model import StanceModel

UNLABELLED = -1


class GainSource(Enum):
    """The sides on which keywords' information gain is measured. With none, each weighs 1."""

    LABELS = auto()
    PREDICTIONS = auto()
    NOTHING = auto()


class ErrorSource(Enum):
    """The posts on which the error is measured. The last two are cross-validated."""

    SAMPLE = auto()
    TRAINING_SAMPLE = auto()
    TRAINING_ELSEWHERE = auto()


@dataclass
class Judgement:
    """Arrays with a row for each post in view. The sides that people gave overrule `guesses`.

    A model is too sure of the posts that it learnt from, so `guesses` and `held_out` have their
    cross-validated values. `check` is the guesses and true sides on which the error was measured.
    """

    corpus: Corpus
    probabilities: np.ndarray
    held_out: np.ndarray
    guesses: np.ndarray
    known: np.ndarray
    lists: KeywordLists
    hits: KeywordHits
    model: "StanceModel | None" = None
    gains: np.ndarray = field(default_factory=lambda: np.empty(0))
    gain_source: GainSource = GainSource.LABELS
    check: tuple[np.ndarray, np.ndarray] | None = None
    correction: Correction | None = None
    error_source: ErrorSource = ErrorSource.SAMPLE
    lacks_targets: bool = False
    has_unused_sample: bool = False

    @property
    def names(self) -> tuple[str, ...]:
        return self.model.names if self.model else SIDES

    @cached_property
    def sides(self) -> np.ndarray:
        return np.where(self.known == UNLABELLED, self.guesses, self.known)

    @cached_property
    def stances(self) -> np.ndarray:
        """The name of each post's side, as the labels wrote it."""
        return np.array(self.names, object)[self.sides]

    @cached_property
    def scores(self) -> np.ndarray:
        return self.probabilities[:, FAVOR] - self.probabilities[:, AGAINST]

    @cached_property
    def certainties(self) -> np.ndarray:
        """The likeliest stance's lead over the next or, with lists alone, the size of the score."""
        lead = np.diff(np.sort(self.probabilities)[:, 1:])[:, 0]
        return np.where(self.known == UNLABELLED, lead if self.model else abs(self.scores), 1)

    def given(self, rows: np.ndarray) -> np.ndarray:
        """Return what the error is measured on: held-out probabilities, or the lists' decisions."""
        return self.held_out[rows] if self.model else np.eye(3)[self.guesses[rows]]

    def measure(self, given: np.ndarray, sides: np.ndarray, source: ErrorSource) -> None:
        """Record the error, from what posts of these true `sides` were `given`."""
        self.error_source = source
        self.correction = Correction.measure(given, sides, source is ErrorSource.TRAINING_ELSEWHERE)
        if len(sides):
            self.check = self.model.decide(given) if self.model else given.argmax(axis=1), sides

    def votes(self, rows: np.ndarray, periods: np.ndarray, count: int) -> Votes:
        """Return the corrected votes of the posts at `rows`, which fall in `count` `periods`."""
        whole = Votes.of(self.sides[rows])
        if self.correction is None:
            return whole
        corrected = self.correction.votes(self.given(rows), periods, count)
        is_known = self.known[rows] != UNLABELLED
        corrected.values[is_known] = whole.values[is_known]
        return corrected

    def table(self, rows: np.ndarray | slice = slice(None)) -> pd.DataFrame:
        """Return a row for each post, or for those at these places among the posts in view."""
        columns = {
            "stance": self.stances[rows],
            "score": self.scores[rows],
            "certainty": self.certainties[rows],
            "labelled": self.known[rows] != UNLABELLED,
        }
        return document_rows(self.corpus, self.corpus.numbers[rows], columns)
