"""Precision, recall and F1, for labels, words, spans and fields alike."""

from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike


def precision_recall_f1(
    correct: ArrayLike, predicted: ArrayLike, gold: ArrayLike
) -> dict[str, Any]:
    """Return the three scores from counts, or from arrays of counts. A share of nothing is 0."""
    return {
        "precision": np.divide(correct, np.maximum(predicted, 1)),
        "recall": np.divide(correct, np.maximum(gold, 1)),
        "f1": 2 * np.divide(correct, np.maximum(np.add(predicted, gold), 1)),
    }


def set_scores(predicted: Iterable[Hashable], gold: Iterable[Hashable]) -> dict[str, Any]:
    """Return precision, recall and F1 of items, such as spans, that must match exactly."""
    found, right = set(predicted), set(gold)
    return precision_recall_f1(len(found & right), len(found), len(right))
