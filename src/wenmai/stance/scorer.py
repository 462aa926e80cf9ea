"""One classifier over bags of keys: its training, self-training and cross-validation."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, vstack

from wenmai.compiled.keytable import KeyTable
from wenmai.compiled.threads import map_threads
from wenmai.files.models import Stored, nest
from wenmai.learn.columns import KeyBags, count_keys
from wenmai.learn.counted import CountClassifier, Hyperparameters
from wenmai.learn.matrices import beside, best
from wenmai.learn.validation import cross_validate
from wenmai.stance.features import emphasis

# What an SVM aims to give the classes that a row is not of.
_UNSEEN_SCORE = -1.0
# Self-training adds the surest of the unlabelled posts, but never more than there are labels.
_SURE_SHARE = 0.2


class PostFeatures(NamedTuple):
    """Some posts' keys, and their vectors if there is an encoder."""

    bags: KeyBags
    vectors: csr_array | None

    def take(self, rows: np.ndarray) -> "PostFeatures":
        vectors = None if self.vectors is None else self.vectors[rows]
        return PostFeatures(self.bags.take(rows), vectors)


def _scores(classifier: CountClassifier, matrix: csr_array) -> np.ndarray:
    scores = np.full((matrix.shape[0], 3), _UNSEEN_SCORE)
    scores[:, classifier.classes] = classifier.scores(matrix)
    return scores - scores.mean(axis=1, keepdims=True)


def _surest(scores: np.ndarray, sides: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return rows and their sides, in the labels' proportions, so that no side can run away."""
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
        cls, posts: PostFeatures, sides: np.ndarray, folds: np.ndarray, plan: Hyperparameters
    ) -> tuple["BagScorer", np.ndarray]:
        """Return a scorer, and each post's scores from one that was blind to its fold.

        Any posts after the last of the `sides` are unlabelled.
        """
        table = KeyTable()
        counts = count_keys(table, [posts.bags], learn=True)
        table.add(np.zeros(1, np.int64))  # A column at least, for posts that hold no keyword.
        counts.resize(counts.shape[0], len(table))
        matrix, keys = beside(counts, posts.vectors), table.keys()
        unlabelled, weights = matrix[len(sides) :], emphasis(keys)

        def fit(train: np.ndarray) -> CountClassifier:
            rows, known = matrix[train], sides[train]
            if unlabelled.nnz:
                first = CountClassifier.fit(rows, known, plan, weights, calibrate=False)
                sure, guesses = _surest(_scores(first, unlabelled), known)
                rows, known = vstack([rows, unlabelled[sure]], "csr"), np.append(known, guesses)
            return CountClassifier.fit(rows, known, plan, weights, calibrate=False)

        held_out = np.zeros((len(sides), 3))
        if folds.min() < folds.max():
            held_out = cross_validate(lambda a, b: _scores(fit(a), matrix[b]), folds, map_threads)
        stored = fit(np.arange(len(sides))).stored()
        unused = 1 + np.flatnonzero(stored.arrays["weighting.weights"][1:] <= 0)
        for name in ("weighting.weights", "model.weights"):
            stored.arrays[name] = np.delete(stored.arrays[name], unused, axis=0)
        return cls(KeyTable(np.delete(keys, unused)), CountClassifier.restored(stored)), held_out

    def scores(self, posts: PostFeatures) -> np.ndarray:
        """Return posts × sides, with each row summing to 0."""
        return _scores(self.classifier, beside(count_keys(self.table, [posts.bags]), posts.vectors))

    def stored(self) -> Stored:
        keys = Stored({"keys": self.table.keys()}, {})
        return nest({"table": keys, "classifier": self.classifier.stored()})

    @classmethod
    def restored(cls, stored: Stored) -> "BagScorer":
        table = KeyTable(stored.arrays["table.keys"])
        return cls(table, CountClassifier.restored(stored.part("classifier")))
