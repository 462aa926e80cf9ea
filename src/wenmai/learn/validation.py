"""Cross-validation, and the scores of predicted labels against the right ones."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from wenmai.errors import WenmaiError
from wenmai.metrics import precision_recall_f1

if TYPE_CHECKING:
    from pandas import DataFrame

Labels = Sequence | np.ndarray
_MOST_LABELS = 10_000  # The confusion matrix has a cell for each pair.
_FOLDS = 5


def number_classes(labels: Labels, rows: int) -> tuple[np.ndarray, np.ndarray]:
    """Return the distinct labels in order, and each row's place among them."""
    if len(labels) != rows:
        raise WenmaiError(f"There are {rows:,} items but {len(labels):,} labels.")
    if not rows:
        raise WenmaiError("There are no labelled items. Give some.")
    return np.unique(np.asarray(labels), return_inverse=True)


def assign_folds(
    labels: Labels, count: int = 5, seed: int = 0, groups: Labels | None = None
) -> np.ndarray:
    """Return each row's fold, with each class spread evenly.

    Rows of one group, such as copies of a text or recordings of a speaker, share a fold.
    """
    labels = np.asarray(labels)
    if groups is not None:
        _, firsts, members = np.unique(np.asarray(groups), return_index=True, return_inverse=True)
        return assign_folds(labels[firsts], count, seed)[members]
    shuffled = np.random.default_rng(seed).permutation(len(labels))
    folds = np.empty(len(labels), np.int64)
    folds[shuffled[np.argsort(labels[shuffled], kind="stable")]] = np.arange(len(labels)) % count
    return folds


def held_out_folds(classes: np.ndarray, seed: int, rows_wanted: int = 250) -> np.ndarray:
    """Return as few folds as give enough rows, and -1 for the rest. None holds a class whole."""
    folds = assign_folds(classes, _FOLDS, seed)
    needed = -(-rows_wanted * _FOLDS // len(classes))
    return np.where((np.bincount(classes)[classes] < 2) | (folds >= needed), -1, folds)


def cross_validate(
    predict: Callable[[np.ndarray, np.ndarray], Any], folds: np.ndarray, mapping: Any = map
) -> np.ndarray:
    """Return each row's prediction from a model that never saw it. Rows of fold -1 get none.

    `predict(train, test)` gets two arrays of row numbers. It learns from the first, and gives
    labels or scores for the second. `mapping` runs the folds, and may be `map_threads`.
    """
    if len(np.unique(folds)) < 2:
        raise WenmaiError("Cross-validation needs at least 2 folds and 2 different items.")
    tests = [np.flatnonzero(folds == fold) for fold in np.unique(folds[folds >= 0])]
    parts = mapping(lambda test: predict(np.flatnonzero(folds != folds[test[0]]), test), tests)
    return np.concatenate(list(parts))[np.argsort(np.concatenate(tests))]


def _tally(right: Labels, predicted: Labels) -> tuple[np.ndarray, np.ndarray]:
    names, ids = np.unique(np.concatenate([right, predicted]), return_inverse=True)
    if len(names) > _MOST_LABELS:
        raise WenmaiError(
            f"There are {len(names):,} different labels, and at most {_MOST_LABELS:,} are scored. "
            "Check that `label=` names the right column."
        )
    cells = ids[: len(right)] * len(names) + ids[len(right) :]
    return names, np.bincount(cells, minlength=len(names) ** 2).reshape(len(names), len(names))


def confusion(right: Labels, predicted: Labels) -> "DataFrame":
    """Return counts, with a row for each right label and a column for each predicted one."""
    import pandas as pd

    names, counts = _tally(right, predicted)
    return pd.DataFrame(counts, pd.Index(names, name="label"), names)


def class_scores(right: Labels, predicted: Labels) -> "DataFrame":
    """Return a row for each label: `items`, `precision`, `recall` and `f1`."""
    import pandas as pd

    names, counts = _tally(right, predicted)
    scores = precision_recall_f1(counts.diagonal(), counts.sum(0), counts.sum(1))
    return pd.DataFrame({"label": names, "items": counts.sum(1), **scores})


def overall_scores(right: Labels, predicted: Labels) -> dict[str, float]:
    """Return `accuracy`, and the means over labels of `precision`, `recall` and `f1`."""
    _, counts = _tally(right, predicted)
    scores = precision_recall_f1(counts.diagonal(), counts.sum(0), counts.sum(1))
    means = {name: float(each.mean()) for name, each in scores.items()}
    return {"accuracy": float(counts.trace() / counts.sum()), **means}
