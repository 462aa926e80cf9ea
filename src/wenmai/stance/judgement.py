"""The stance of each post of a corpus, from whatever the user has: lists, labels or a model."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from wenmai.corpus.columns import Column
from wenmai.corpus.corpus import Corpus
from wenmai.errors import WenmaiError
from wenmai.stance.correction import FEWEST_PER_SIDE, Correction, Votes
from wenmai.stance.keywords import KeywordHits, KeywordLists, sides_by
from wenmai.stance.posts import Posts
from wenmai.stance.sides import AGAINST, FAVOR, NONE, SIDES, sides_of
from wenmai.stance.targets import places_among

if TYPE_CHECKING:
    from wenmai.stance.model import StanceModel

# A stance for each of some document numbers.
Labels = Mapping[int, object] | None
UNLABELLED = -1
_FEWEST_TO_TRAIN = 10
_FEWEST_FOR_OWN_ERROR = 10
_FOREIGN = "labelled posts, by cross-validation"
NOTHING_GIVEN = "Give keyword lists with --pro and --con, or a model with --model."


@dataclass
class Judgement:
    """By post in view. `known` are the sides that people gave, and these overrule `guesses`.

    `check` holds the guesses and true sides of the posts on which the error was measured. `method`
    tells how the figures came about, and `warnings` what a reader must know of them.
    """

    corpus: Corpus
    probabilities: np.ndarray
    guesses: np.ndarray
    known: np.ndarray
    lists: KeywordLists
    hits: KeywordHits
    names: tuple[str, ...] = SIDES
    gains: np.ndarray = field(default_factory=lambda: np.empty(0))
    correction: Correction | None = None
    check: tuple[np.ndarray, np.ndarray] | None = None
    model: "StanceModel | None" = None
    method: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    @cached_property
    def sides(self) -> np.ndarray:
        return np.where(self.known == UNLABELLED, self.guesses, self.known)

    @cached_property
    def scores(self) -> np.ndarray:
        return self.probabilities[:, FAVOR] - self.probabilities[:, AGAINST]

    @cached_property
    def certainties(self) -> np.ndarray:
        """The lead of the likeliest stance over the next. With lists alone, the keywords' lean."""
        lead = np.diff(np.sort(self.probabilities)[:, 1:])[:, 0]
        return np.where(self.known == UNLABELLED, lead if self.model else abs(self.scores), 1)

    def votes(self, rows: np.ndarray, periods: np.ndarray, count: int) -> Votes:
        """Of the posts at `rows`, which fall in `periods`."""
        whole = Votes.of(self.sides[rows])
        if self.correction is None:
            return whole
        given = self.probabilities[rows] if self.model else np.eye(3)[self.guesses[rows]]
        corrected, is_known = self.correction.votes(given, periods, count), self.known[rows] >= 0
        corrected.values[is_known] = whole.values[is_known]
        return corrected

    def table(self, rows: np.ndarray | None = None, text: bool = False) -> pd.DataFrame:
        """A row for each post, or for those at these places among the posts in view."""
        rows = np.arange(len(self.known)) if rows is None else rows
        numbers = self.corpus.numbers[rows]
        columns = {
            "document": numbers,
            "id": self.corpus.ids(numbers),
            "stance": np.array(self.names, object)[self.sides[rows]],
            "score": self.scores[rows],
            "certainty": self.certainties[rows],
            "labelled": self.known[rows] != UNLABELLED,
        }
        if text:
            columns["text"] = list(map(self.corpus.text, numbers.tolist()))
        return pd.DataFrame(columns)


def known_sides(corpus: Corpus, labels: Labels, model: "StanceModel | None") -> np.ndarray:
    """By post in view. Labels of documents out of view are left aside."""
    given = {n: label for n, label in (labels or {}).items() if label not in (None, "")}
    numbers = np.array(list(given), np.int64)
    if len(strays := numbers[(numbers < 0) | (numbers >= len(corpus.chosen))]):
        raise WenmaiError(f"{corpus.path} has no document number {strays[0]}.")
    sides = np.full(len(corpus.chosen), UNLABELLED)
    sides[numbers] = sides_of(given.values(), model.labels if model else None)
    return sides[corpus.numbers]


@dataclass(frozen=True)
class Judge:
    """`keys` are the posts' fingerprints, and `is_original` masks those that are not copies."""

    corpus: Corpus
    posts: Posts
    keys: np.ndarray
    is_original: np.ndarray

    def __call__(
        self,
        model: "StanceModel | None",
        lists: KeywordLists,
        labels: Labels,
        coded: Labels,
        targets: Column,
    ) -> Judgement:
        """Only `coded` posts, a random sample, can measure error: `labels` may be any posts."""
        sample, chosen = (known_sides(self.corpus, each, model) for each in (coded, labels))
        known, is_coded = np.where(sample == UNLABELLED, chosen, sample), sample != UNLABELLED
        fewest = np.bincount(known + 1, minlength=4)[1:][:NONE].min()
        if model is None and fewest >= (_FEWEST_TO_TRAIN if lists else 1):
            found = self._by_labels(lists, known, is_coded, targets)
        elif model is not None:
            found = self._by_model(model, lists, known, is_coded, targets)
        elif lists:
            found = self._by_lists(lists, known, is_coded)
        else:
            raise WenmaiError(
                "Both sides need labelled posts, or keywords." if labels or coded else NOTHING_GIVEN
            )
        if not len(found.gains) or not found.gains.any():
            self._weigh_by_own_sides(found)
        return found

    def _by_lists(self, lists: KeywordLists, known: np.ndarray, is_coded: np.ndarray) -> Judgement:
        hits = lists.find(self.posts)
        leanings = lists.leanings(hits, self.posts.size)
        shares = np.column_stack([leanings.clip(0), (-leanings).clip(0), 1 - abs(leanings)])
        found = Judgement(self.corpus, shares, sides_by(leanings), known, lists, hits)
        found.method.append(
            f"A post takes the side of which it has more keywords ({len(lists.pro):,} for, "
            f"{len(lists.con):,} against). A denied keyword counts for the other side."
        )
        if not len(hits.posts):
            found.warnings.append("No post holds any of the keywords.")
        elif len(used := np.flatnonzero(np.bincount(lists.sides[hits.words]))) == 1:
            found.warnings.append(
                f"No post holds a keyword of {('--con', '--pro')[used[0]]}, so only denials count "
                "for that side, and support is one-sided. Add keywords that these posts use."
            )
        guesses = found.guesses[is_coded]
        _correct(found, np.eye(3)[guesses], guesses, known[is_coded], "coded posts")
        return found

    def _classified(
        self, model: "StanceModel", lists: KeywordLists, known: np.ndarray, targets: Column
    ) -> tuple[Judgement, np.ndarray]:
        """Also the model's own targets that the posts have."""
        places = np.unique(places_among(model.targets, targets))
        own, gains = model.keywords[places[0] if len(places) == 1 else -1]
        used, probabilities = lists or own, model.probabilities(self.posts, targets)
        guesses, hits = model.decide(probabilities), used.find(self.posts)
        found = Judgement(self.corpus, probabilities, guesses, known, used, hits, model=model)
        found.names = model.names
        kind = "keywords" if model.reading.method == "published" else "word and character n-grams"
        found.method.append(
            f"A linear classifier on {kind}, trained on {len(model.held_out.sides):,} labelled "
            "posts, gives each post's stance."
        )
        if {*used.words} <= {*own.words} and gains.any():
            found.gains = np.array([*map(dict(zip(own.words, gains, strict=True)).get, used.words)])
            found.method.append("Keywords weigh their information gain on the labelled posts.")
        if NONE not in model.held_out.sides:
            found.warnings.append("No labelled post is neutral, so every post is given a side.")
        if model.needs_target and -1 in places:
            found.warnings.append(model.target_advice)
        return found, places

    def _by_labels(
        self, lists: KeywordLists, known: np.ndarray, is_coded: np.ndarray, targets: Column
    ) -> Judgement:
        from wenmai.stance.training import StanceTraining

        rows = np.flatnonzero(known != UNLABELLED)
        model = StanceTraining(pro=lists.pro, con=lists.con).fit(
            self.posts.take(rows),
            [SIDES[side] for side in known[rows]],
            Column(targets.values, targets.codes[rows]),
        )
        found, _ = self._classified(model, lists, known, targets)
        tested = found.probabilities[rows] = model.held_out.probabilities
        found.guesses[rows], tested = model.decide(tested), tested[is_coded[rows]]
        what = "coded posts, by cross-validation"
        _correct(found, tested, found.guesses[is_coded], known[is_coded], what)
        return found

    def _by_model(
        self,
        model: "StanceModel",
        lists: KeywordLists,
        known: np.ndarray,
        is_coded: np.ndarray,
        targets: Column,
    ) -> Judgement:
        found, places = self._classified(model, lists, known, targets)
        # The model is too sure of the posts that it learnt from, so they get their held-out scores.
        rows, learnt = model.learnt_from(self.keys, targets)
        found.probabilities[rows] = model.held_out.probabilities[learnt]
        found.guesses[rows] = model.decide(found.probabilities[rows])
        tested, sides, what = found.probabilities[is_coded], known[is_coded], "coded posts"
        known[rows] = np.where(known[rows] == UNLABELLED, model.held_out.sides[learnt], known[rows])
        if np.bincount(sides, minlength=3)[:NONE].min() < _FEWEST_FOR_OWN_ERROR:
            if len(sides):
                found.warnings.append("The coded posts are too few to measure the model's error.")
            held = model.held_out
            fits = np.isin(held.targets, places)
            fits |= np.bincount(held.sides[fits], minlength=3)[:NONE].min() < _FEWEST_FOR_OWN_ERROR
            tested, sides = held.probabilities[fits], held.sides[fits]
            what = _FOREIGN
            if model.targets and (places < 0).all():
                tested, sides = held.by_shared, held.sides
        _correct(found, tested, model.decide(tested), sides, what)
        return found

    def _weigh_by_own_sides(self, found: Judgement) -> None:
        found.gains = found.lists.gains(found.hits, np.where(self.is_original, found.sides, NONE))
        if found.gains.any():
            source = "the classifier gives" if found.model else "the lists themselves give"
            found.method.append(
                f"Keywords weigh their information gain on the sides that {source} the posts, "
                "not on labelled posts."
            )
        else:
            found.gains = np.ones(len(found.lists))
            found.method.append("Each keyword weighs 1: the posts show no information gain.")


def _correct(
    found: Judgement, probabilities: np.ndarray, guesses: np.ndarray, sides: np.ndarray, what: str
) -> None:
    is_foreign = what == _FOREIGN
    found.correction = Correction.measure(probabilities, sides, is_foreign)
    found.check = (guesses, sides) if len(sides) else None
    if found.correction:
        found.method.append(f"Support is corrected for the error on {len(sides):,} {what}.")
        if is_foreign:
            found.method.append(
                "Intervals are widened, since the error on this corpus may differ; a coded sample "
                "of it would show."
            )
        if is_foreign and not found.correction.fits(found.probabilities):
            found.warnings.append(
                "These posts are unlike those that the model learnt from, so its measured error "
                "does not hold here. Code a sample of them, and give it with --coded."
            )
    elif len(sides):
        found.warnings.append(
            f"Support is not corrected for error: the {len(sides):,} {what.split(',')[0]} do not "
            f"show that the sides are told apart. Code more, with {FEWEST_PER_SIDE} on each side "
            "at the very least."
        )
    else:
        found.warnings.append(
            "Support is not corrected for misread posts, and its intervals do not allow for them. "
            "To measure that, code a random sample: wenmai coding sample CORPUS -o sample.xlsx"
        )
