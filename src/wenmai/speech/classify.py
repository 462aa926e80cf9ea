"""Telling a recording's group, by models that never heard its speaker."""

import warnings
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.exceptions import ConvergenceWarning
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.svm import SVC

from wenmai import progress
from wenmai.learn.matrices import group_sums
from wenmai.learn.validation import cross_validate
from wenmai.speech.prosody import MeasuredUtterance
from wenmai.speech.scaling import Scaler
from wenmai.speech.shapes import syllable_shapes

CONTROL = "noise control"
_NEIGHBOURS = 15
_NETWORK_UPDATES = 800
_BATCH = 200

Predict = Callable[[np.ndarray, np.ndarray], np.ndarray]


def _separation(rows: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """Return each standardised column's spread between groups against that within them."""
    sizes = np.bincount(groups)
    between = (group_sums(rows, groups, len(sizes)) ** 2).T @ (1 / np.maximum(sizes, 1))
    return np.sqrt(between / np.maximum((rows**2).sum(axis=0) - between, 0.01 * len(rows)))


def _on_features(
    model: Callable[[np.ndarray], Any], rows: np.ndarray, groups: np.ndarray, weigh: bool = True
) -> Predict:
    """Return a fold's work for the classifier that `model` makes for its training groups."""

    def predict(train: np.ndarray, test: np.ndarray) -> np.ndarray:
        scale = Scaler.fit(rows[train])
        if weigh:
            scale = scale.weighted(_separation(scale(rows[train]), groups[train]))
        fitted = model(groups[train]).fit(scale(rows[train]), groups[train])
        return fitted.predict(scale(rows[test]))

    return predict


def _knn(groups: np.ndarray) -> KNeighborsClassifier:
    """Use no more neighbours than the smallest group has, or it could never win."""
    smallest = np.unique(groups, return_counts=True)[1].min()
    return KNeighborsClassifier(min(_NEIGHBOURS, smallest))


def _on_syllables(
    utterances: Sequence[MeasuredUtterance], groups: np.ndarray, seed: int
) -> Predict:
    """Return a fold's work for a small network, whose views of each syllable are pooled."""
    shapes = [syllable_shapes(each.contours, each.syllables) for each in utterances]

    def predict(train: np.ndarray, test: np.ndarray) -> np.ndarray:
        rows = np.vstack([shapes[number] for number in train])
        sizes = np.array([len(shapes[number]) for number in train])
        weights = np.repeat(1 / sizes / np.bincount(groups[train])[groups[train]], sizes)
        scale, batch = Scaler.fit(rows), min(_BATCH, len(rows))
        passes = min(200, max(5, _NETWORK_UPDATES * batch // len(rows)))
        network = MLPClassifier(
            (96,),
            alpha=0.3,
            batch_size=batch,
            learning_rate_init=0.004,
            max_iter=passes,
            random_state=seed,
        )
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", ConvergenceWarning)  # Stopping early is meant.
            labels = np.repeat(groups[train], sizes)
            network.fit(scale(rows).astype(np.float32), labels, weights / weights.mean())
        tested = [shapes[number] for number in test]
        evidence = np.log(network.predict_proba(scale(np.vstack(tested))) + 1e-3)
        starts = np.cumsum([0, *map(len, tested[:-1])])
        return network.classes_[np.add.reduceat(evidence, starts).argmax(axis=1)]

    return predict


def predict_groups(
    utterances: Sequence[MeasuredUtterance],
    features: np.ndarray,
    groups: np.ndarray,
    folds: np.ndarray,
    seed: int,
) -> dict[str, np.ndarray]:
    """Return each classifier's answers, and the control's, which hears only background noise."""
    names, numbers = np.unique(groups, return_inverse=True)
    noise = np.array([utterance.noise for utterance in utterances])
    svm = SVC(C=3, gamma=0.3 / features.shape[1], class_weight="balanced")
    classifiers = {
        "svm": _on_features(lambda _: clone(svm), features, numbers),
        "knn": _on_features(_knn, features, numbers),
        "syllable network": _on_syllables(utterances, numbers, seed),
        CONTROL: _on_features(lambda _: SVC(class_weight="balanced"), noise, numbers, weigh=False),
    }
    progress.stage("Classifying", len(classifiers))
    answers = {}
    for name, predict in classifiers.items():
        answers[name] = names[cross_validate(predict, folds)]
        progress.advance()
    return answers
