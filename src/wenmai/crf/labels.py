"""Labels as users give them, turned into numbers."""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Any

import numpy as np

from wenmai.crf.lattice import UNKNOWN, Targets
from wenmai.errors import WenmaiError

_CHOICES = (set, frozenset, list, tuple)


def _plain(label: Any) -> Any:
    label = label.item() if isinstance(label, np.generic) else label
    if not isinstance(label, str | int):
        raise WenmaiError(
            f"The label {label!r:.60} is not a string or a whole number. "
            "An unknown label is None, and a choice of labels is a set."
        )
    return label


def _choices(answer: Any) -> list[Any]:
    if isinstance(answer, frozenset):
        return sorted(answer, key=str)
    return [] if answer is None else [answer]


def number_labels(
    answers: Sequence[Any], given: np.ndarray, known: Sequence[Any]
) -> tuple[list[Any], Targets]:
    """Return the `known` labels followed by the new ones, and the targets.

    Position `p` has `answers[given[p]]`: a label, a frozenset of acceptable ones, or None.
    """
    choices = list(map(_choices, answers))
    labels = list(dict.fromkeys(chain(known, *choices)))
    numbers = {label: number for number, label in enumerate(labels)}
    single = np.array([numbers[c[0]] if len(c) == 1 else UNKNOWN for c in choices], np.int32)
    if all(len(choice) <= 1 for choice in choices):
        return labels, Targets(single[given])
    allowed = np.zeros((len(answers), len(labels)), np.bool_)
    for row, choice in zip(allowed, choices, strict=True):
        row[[numbers[label] for label in choice] or slice(None)] = True
    return labels, Targets(single[given], allowed[given])


def read_labels(
    sequences: Iterable[Any], bounds: np.ndarray, known: Sequence[Any]
) -> tuple[list[Any], Targets]:
    """Number the labels in a list of answers for each sequence that `bounds` marks."""
    try:
        rows = [row if isinstance(row, list) else list(row) for row in sequences]
    except TypeError:
        raise WenmaiError("y must hold a list of labels for each sequence of X.") from None
    if len(rows) != len(bounds) - 1:
        raise WenmaiError(f"X has {len(bounds) - 1} sequences, but y has {len(rows)}.")
    lengths = np.diff(bounds)
    for number in np.flatnonzero(lengths != np.fromiter(map(len, rows), np.int64))[:1]:
        raise WenmaiError(
            f"X[{number}] has {lengths[number]} items, but y[{number}] has {len(rows[number])}."
        )
    flat = list(chain.from_iterable(rows))
    if not {str}.issuperset(map(type, flat)):
        flat = [
            frozenset(map(_plain, answer))
            if isinstance(answer, _CHOICES)
            else (None if answer is None else _plain(answer))
            for answer in flat
        ]
    answers = {answer: number for number, answer in enumerate(dict.fromkeys(flat))}
    given = np.fromiter(map(answers.__getitem__, flat), np.int32, len(flat))
    return number_labels(list(answers), given, known)
