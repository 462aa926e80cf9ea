"""From labelled posts to a stance model, with its error measured by cross-validation."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from wenmai import progress
from wenmai.corpus.columns import Column
from wenmai.errors import WenmaiError, require_choice
from wenmai.learn.counted import Recipe
from wenmai.learn.validation import assign_folds
from wenmai.stance.calibration import Calibration
from wenmai.stance.copies import fingerprints
from wenmai.stance.features import KeyBags
from wenmai.stance.growing import PUBLISHED_LENGTH, propose_keywords
from wenmai.stance.keywords import KeywordLists, Words
from wenmai.stance.model import (
    METHODS,
    HeldOut,
    StanceFeatures,
    StanceModel,
    WeightedKeywords,
    calibrated,
)
from wenmai.stance.posts import Posts
from wenmai.stance.scorer import BagScorer
from wenmai.stance.sides import NONE, label_sides, sides_of
from wenmai.stance.targets import Targets, places_among, target_column, target_key

_NGRAMS = Recipe(rarity=0.25, leaning=0.5, balanced=True)
_PUBLISHED = Recipe(method="svm", rarity=1, leaning=0, score="information-gain")
# A target with fewer posts is left to the shared classifier, which then reads the target's name.
_FEWEST_POSTS = 20
_MOST_UNLABELLED = 5000


def _own_targets(column: Column) -> tuple[list[str], bool]:
    """The targets that get a classifier, and whether many posts are left without one."""
    names: dict[str, str] = {}
    merged = Column.of(names.setdefault(target_key(name), name) for name in column.values)
    sizes = np.bincount(merged.codes[column.codes])
    if len(sizes) < 2:
        return [], False
    own = [n for n, size in zip(merged.values, sizes, strict=True) if n and size >= _FEWEST_POSTS]
    return sorted(own), bool(sizes[sizes < _FEWEST_POSTS].sum() * 10 > sizes.sum())


def _checked(sides: np.ndarray, size: int) -> np.ndarray:
    if len(sides) != size:
        raise WenmaiError(f"There are {size:,} posts but {len(sides):,} labels.")
    in_favor, against = np.bincount(sides, minlength=3)[:NONE]
    if not (in_favor and against):
        raise WenmaiError(
            f"Both sides need labelled posts, but {in_favor:,} are in favour and {against:,} "
            "against. Label more, or name your labels with --favor and --against."
        )
    return sides


@dataclass(frozen=True)
class StanceTraining:
    """`favor` and `against` name unusual labels. `unlabelled` posts are for self-training."""

    method: str = "ngrams"
    pro: Words = None
    con: Words = None
    favor: Sequence[str] = ()
    against: Sequence[str] = ()
    unlabelled: Posts | Sequence[str] | None = None
    unlabelled_targets: Targets = None
    folds: int = 10
    seed: int = 0

    def fit(self, posts: Posts, labels: Sequence[object], targets: Targets = None) -> StanceModel:
        require_choice("method", self.method, METHODS)
        names = label_sides(labels, self.favor, self.against)
        sides, column = (
            _checked(sides_of(labels, names), posts.size),
            target_column(targets, posts.size),
        )
        if posts.are_blank().all():
            raise WenmaiError("The labelled posts are all blank. Name their column with --text.")
        own_targets, reads_targets = _own_targets(column)
        lists, is_published = KeywordLists(self.pro, self.con), self.method == "published"
        reading = StanceFeatures(self.method, lists, reads_targets and not is_published)
        recipe = replace(_PUBLISHED if is_published else _NGRAMS, seed=self.seed)
        if is_published and not lists:
            recipe = replace(recipe, select=2 * PUBLISHED_LENGTH)
        bags, votes = reading.bags(posts, column)
        places, keys = places_among(own_targets, column), fingerprints(posts)[0]
        # Copies share a fold, or the measured error would be too low.
        folds = assign_folds(sides + 3 * places, self.folds, self.seed, keys)
        raw, raw_places = self._unlabelled(reading, own_targets)
        scores = np.stack([np.zeros_like(votes), votes, np.zeros_like(votes)])
        scorers, keywords = [], []
        progress.stage("Training and cross-validating", len(own_targets) + 1)
        for place in [*range(len(own_targets)), -1]:
            rows, more = (np.flatnonzero((p == place) | (place < 0)) for p in (places, raw_places))
            scorer, scores[0 if place < 0 else 2, rows] = BagScorer.fit(
                bags.take(rows), sides[rows], folds[rows], recipe, raw and raw.take(more)
            )
            scorers.append(scorer)
            own = posts.take(rows)
            used = lists or propose_keywords(own, sides[rows])
            keywords.append(WeightedKeywords(used, used.gains(used.find(own), sides[rows])))
            progress.advance()
        calibrate, has_own = Calibration.sharpen if is_published else Calibration.fit, places >= 0
        shared = targeted = calibrate(scores[:2], sides, np.zeros_like(sides))
        if own_targets:
            targeted = calibrate(scores[:, has_own], sides[has_own], places[has_own])
        found = calibrated(shared, targeted, posts, scores, places)
        by_shared = calibrated(shared, targeted, posts, scores, np.full(len(places), -1))
        held_out = HeldOut(found, by_shared, sides, places, folds, keys)
        return StanceModel(
            reading, names, own_targets, scorers, keywords, shared, targeted, held_out
        )

    def _unlabelled(
        self, reading: StanceFeatures, targets: list[str]
    ) -> tuple[KeyBags | None, np.ndarray]:
        """A bounded sample of distinct posts, chosen by content and not by order."""
        posts = self.unlabelled
        if posts is None:
            return None, np.empty(0, int)
        posts = posts if isinstance(posts, Posts) else Posts.of(posts)
        rows = np.unique(fingerprints(posts)[0], return_index=True)[1][:_MOST_UNLABELLED]
        column = target_column(self.unlabelled_targets, posts.size)
        column = Column(column.values, column.codes[rows])
        return reading.bags(posts.take(rows), column)[0], places_among(targets, column)
