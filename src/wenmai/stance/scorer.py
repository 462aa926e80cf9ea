"""One classifier over bags of keys: its training, self-training and cross-validation."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, vstack

from wenmai.compiled.keytable import KeyTable
from wenmai.compiled.threads import map_threads
from wenmai.files.models import Stored, nest
from wenmai.learn.columns import count_ids
from wenmai.learn.counted import CountClassifier, Recipe
from wenmai.learn.matrices import best
from wenmai.stance.features import KeyBags, emphasis

# What an SVM aims to give the classes that a row is not of.
_UNSEEN_SCORE = -1.0
# Self-training adds the surest of the unlabelled posts, but never more than there are labels.
_SURE_SHARE = 0.2


def _scores(classifier: CountClassifier, counts: csr_array) -> np.ndarray:
    scores = np.full((counts.shape[0], 3), _UNSEEN_SCORE)
    scores[:, classifier.classes] = classifier.scores(counts)
    return scores - scores.mean(axis=1, keepdims=True)


def _surest(scores: np.ndarray, sides: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Rows and their sides, in the labels' proportions, so that the larger side cannot run away."""
    wanted = np.bincount(sides, minlength=3) * min(1, _SURE_SHARE * len(scores) / len(sides))
    guesses, margins = scores.argmax(axis=1), np.diff(np.sort(scores)[:, 1:])[:, 0]
    members = [np.flatnonzero(guesses == side) for side in range(3)]
    rows = np.concatenate(
        [own[best(margins[own], int(n))] for own, n in zip(members, wanted, strict=True)]
    )
    return rows, guesses[rows]


class BagScorer(NamedTuple):
    table: KeyTable
    classifier: CountClassifier

    @classmethod
    def fit(
        cls,
        bags: KeyBags,
        sides: np.ndarray,
        folds: np.ndarray,
        recipe: Recipe,
        raw: KeyBags | None,
    ) -> tuple["BagScorer", np.ndarray]:
        """Also each post's scores from a classifier blind to its fold. `raw` is unlabelled."""
        table = KeyTable()
        ids = table.add(bags.keys)
        raw_ids = table.add(raw.keys) if raw is not None else ids[:0]
        # A column at least, for posts that hold no keyword at all.
        table.add(np.zeros(1, np.int64))
        counts = count_ids(ids, bags.bounds, len(table))
        unlabelled = count_ids(raw_ids, raw.bounds, len(table)) if len(raw_ids) and raw else None
        weights = emphasis(table.keys())

        def fit_without(fold: int) -> CountClassifier:
            kept = folds != fold
            rows, known = counts[kept], sides[kept]
            classifier = CountClassifier.fit(rows, known, recipe, weights, calibrate=False)
            if unlabelled is None:
                return classifier
            sure, guesses = _surest(_scores(classifier, unlabelled), known)
            rows, known = vstack([rows, unlabelled[sure]], "csr"), np.append(known, guesses)
            return CountClassifier.fit(rows, known, recipe, weights, calibrate=False)

        held_out = np.zeros((len(sides), 3))
        hidden = np.unique(folds).tolist() if folds.min() < folds.max() else []
        for fold, classifier in zip(hidden, map_threads(fit_without, hidden), strict=True):
            held_out[folds == fold] = _scores(classifier, counts[folds == fold])
        return cls(table, fit_without(-1))._pruned(), held_out

    def _pruned(self) -> "BagScorer":
        stored = self.classifier.stored()
        used = stored.arrays["weighting.weights"] > 0
        used[0] = True
        for name in ("weighting.weights", "model.weights"):
            stored.arrays[name] = stored.arrays[name][used]
        return BagScorer(KeyTable(self.table.keys()[used]), CountClassifier.restored(stored))

    def scores(self, bags: KeyBags) -> np.ndarray:
        """Posts × sides, with each row summing to 0."""
        counts = count_ids(self.table.find(bags.keys), bags.bounds, len(self.table))
        return _scores(self.classifier, counts)

    def stored(self) -> Stored:
        keys = Stored({"keys": self.table.keys()}, {})
        return nest({"table": keys, "classifier": self.classifier.stored()})

    @classmethod
    def restored(cls, stored: Stored) -> "BagScorer":
        table = KeyTable(stored.arrays["table.keys"])
        return cls(table, CountClassifier.restored(stored.part("classifier")))
