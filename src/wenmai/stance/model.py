"""A stance classifier: one for each target that has enough posts, and one that all share."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from wenmai.compiled.keytable import KeyTable
from wenmai.corpus.columns import Column
from wenmai.errors import WenmaiError
from wenmai.files.models import Stored, load_stored, nest, save_stored
from wenmai.stance.calibration import Calibration
from wenmai.stance.decision import Decision
from wenmai.stance.features import KeyBags, keyword_bags, ngram_bags, target_bags, word_bags
from wenmai.stance.keywords import KeywordLists
from wenmai.stance.posts import Posts
from wenmai.stance.scorer import BagScorer
from wenmai.stance.sides import AGAINST, FAVOR, NONE, SIDES
from wenmai.stance.targets import Targets, places_among, target_column

if TYPE_CHECKING:
    from pandas import DataFrame

KIND, FORMAT = "stance", 1
METHODS = ("ngrams", "published")


class HeldOut(NamedTuple):
    """The labelled posts, as judged by classifiers that never saw them.

    `by_shared` is without the targets' own classifiers. `targets` are places in the model's list,
    or -1. `keys` are the posts' fingerprints.
    """

    probabilities: np.ndarray
    by_shared: np.ndarray
    sides: np.ndarray
    targets: np.ndarray
    folds: np.ndarray
    keys: np.ndarray


class WeightedKeywords(NamedTuple):
    lists: KeywordLists
    gains: np.ndarray


@dataclass(frozen=True)
class StanceFeatures:
    """How posts become features. `lists` are the user's own, and may be empty."""

    method: str
    lists: KeywordLists
    reads_targets: bool

    def bags(self, posts: Posts, targets: Column) -> tuple[KeyBags, np.ndarray]:
        """Also the lists' vote, as a source of scores for the calibration."""
        votes = np.zeros((posts.size, 3))
        if self.method == "published" and self.lists:
            return keyword_bags(posts, self.lists, signed=False)[0], votes
        if self.method == "published":
            return word_bags(posts), votes
        bags = ngram_bags(posts)
        if self.lists:
            keywords, leanings = keyword_bags(posts, self.lists, signed=True)
            bags, votes = bags.plus(keywords), np.outer(leanings, [1, -1, 0])
        if self.reads_targets:
            bags = bags.plus(target_bags(bags, Posts.of(targets.cells())))
        return bags, votes


def calibrated(
    shared: Calibration, targeted: Calibration, posts: Posts, scores: np.ndarray, places: np.ndarray
) -> np.ndarray:
    """`scores` are the shared classifier's, the lists' and the target's own classifier's."""
    found, has_own = shared(scores[:2], np.zeros_like(places)), places >= 0
    if has_own.any():
        found[has_own] = targeted(scores[:, has_own], places[has_own])
    found[posts.are_blank()] = np.eye(3)[NONE]
    return found


@dataclass(repr=False)
class StanceModel:
    """`scorers`, and `keywords`, have an item for each of `targets` and a last one for any other.

    With a single target there is the last one alone. `labels` gives the side of each label that
    the user wrote, and `target_column` is the column that held the targets, if it was named.
    """

    reading: StanceFeatures
    labels: dict[str, int]
    targets: list[str]
    scorers: list[BagScorer]
    keywords: list[WeightedKeywords]
    shared: Calibration
    targeted: Calibration
    held_out: HeldOut
    target_column: str | None = None

    def __repr__(self) -> str:
        posts = len(self.held_out.sides)
        return f"<StanceModel: {self.reading.method}, from {posts:,} labelled posts>"

    @staticmethod
    def train(
        texts: Sequence[str], labels: Sequence[object], targets: Targets = None, **options: Any
    ) -> "StanceModel":
        """The options are those of `training.Training`."""
        from wenmai.stance.training import StanceTraining

        return StanceTraining(**options).fit(Posts.of(texts), labels, targets)

    @property
    def names(self) -> tuple[str, ...]:
        """Each side's commonest label."""
        names = {side: label for label, side in reversed(self.labels.items())}
        return tuple(names.get(side, usual) for side, usual in enumerate(SIDES))

    @property
    def needs_target(self) -> bool:
        return bool(self.targets) and not self.reading.reads_targets

    @property
    def target_advice(self) -> str:
        return (
            f"The model's targets are {', '.join(self.targets)}. Posts with none of them got its "
            "shared classifier, which is weaker: name their target with --target."
        )

    def learnt_from(self, keys: np.ndarray, targets: Column) -> tuple[np.ndarray, np.ndarray]:
        """Which posts, by their fingerprints, were labelled alike in training; and as which."""
        held, table = self.held_out, KeyTable()
        ids = table.add(held.keys + held.targets)
        learnt = np.full(len(table) + 1, -1)
        if not self.reading.reads_targets:
            learnt[ids] = np.arange(len(ids))
            learnt[ids[held.sides != held.sides[learnt[ids]]]] = -1
        found = learnt[table.find(keys + places_among(self.targets, targets))]
        return np.flatnonzero(found >= 0), found[found >= 0]

    def require_target(self, name: str) -> None:
        """A misspelt target must not quietly get the weaker, shared classifier."""
        is_unknown = places_among(self.targets, Column.of([name]))[0] < 0
        if self.needs_target and is_unknown:
            raise WenmaiError(
                f"The model has no target {name!r}. It has: {', '.join(self.targets)}."
            )

    def probabilities(self, posts: Posts, targets: Targets = None) -> np.ndarray:
        """Posts × (favor, against, none). A post with no words of its own takes no side."""
        column = target_column(targets, posts.size)
        places = places_among(self.targets, column)

        def of_batch(batch: Posts, rows: slice) -> np.ndarray:
            bags, votes = self.reading.bags(batch, Column(column.values, column.codes[rows]))
            shared = self.scorers[-1].scores(bags)
            own, here = np.zeros_like(shared), places[rows]
            for place in np.unique(here[here >= 0]).tolist():
                members = np.flatnonzero(here == place)
                own[members] = self.scorers[place].scores(bags.take(members))
            return calibrated(
                self.shared, self.targeted, batch, np.stack([shared, votes, own]), here
            )

        return np.concatenate(list(posts.map(of_batch)))

    @cached_property
    def _decision(self) -> Decision:
        return Decision.fit(self.held_out.probabilities)

    def decide(self, probabilities: np.ndarray) -> np.ndarray:
        if self.reading.method == "published":
            return probabilities.argmax(axis=1)
        return self._decision(probabilities)

    def judge(self, texts: Sequence[str] | Posts, targets: Targets = None) -> "DataFrame":
        """A row for each text. `score` is the probability of favor less that of against."""
        from pandas import DataFrame

        found = self.probabilities(texts if isinstance(texts, Posts) else Posts.of(texts), targets)
        sides = self.decide(found)
        return DataFrame(
            {
                "stance": np.array(self.names, object)[sides],
                "score": found[:, FAVOR] - found[:, AGAINST],
                "probability": found[np.arange(len(sides)), sides],
            }
        )

    def save(self, path: str | Path) -> None:
        parts = {f"scorer{n}": scorer.stored() for n, scorer in enumerate(self.scorers)}
        for name in ("shared", "targeted", "held_out"):
            parts[name] = Stored(getattr(self, name)._asdict(), {})
        stored = nest(
            parts,
            method=self.reading.method,
            lists=[self.reading.lists.pro, self.reading.lists.con],
            reads_targets=self.reading.reads_targets,
            labels=self.labels,
            target_column=self.target_column,
            targets=self.targets,
            keywords=[[lists.pro, lists.con, gains.tolist()] for lists, gains in self.keywords],
        )
        save_stored(path, KIND, FORMAT, stored)

    @classmethod
    def load(cls, path: str | Path) -> "StanceModel":
        stored = load_stored(path, KIND, FORMAT)
        settings = stored.settings
        return cls(
            StanceFeatures(
                settings["method"], KeywordLists(*settings["lists"]), settings["reads_targets"]
            ),
            settings["labels"],
            settings["targets"],
            [
                BagScorer.restored(stored.part(f"scorer{n}"))
                for n in range(len(settings["targets"]) + 1)
            ],
            [
                WeightedKeywords(KeywordLists(p, c), np.array(gains))
                for p, c, gains in settings["keywords"]
            ],
            Calibration(**stored.part("shared").arrays),
            Calibration(**stored.part("targeted").arrays),
            HeldOut(**stored.part("held_out").arrays),
            settings["target_column"],
        )
