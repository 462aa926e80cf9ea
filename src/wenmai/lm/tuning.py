"""Feature weights from lists with references."""

import numpy as np
from scipy.optimize import minimize

from wenmai.lm.features import Features
from wenmai.lm.hypotheses import Hypotheses

FOLDS = 4
_PENALTY = 1.0
_ERROR_COST = 2.0


def _fit(lists: Hypotheses, inputs: np.ndarray, used: np.ndarray, start: np.ndarray) -> np.ndarray:
    """Raise the probability that the softmax of each `used` list gives to its best hypotheses.

    The error count itself is a step function, and a few hundred lists would overfit it.
    """
    costs = _ERROR_COST * (lists.errors - lists.fewest_errors[lists.owners])
    counted = used[lists.owners]

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        scores = weights @ inputs
        shares, wanted = lists.softmax(scores), lists.softmax(scores - costs)
        merits = np.add.reduceat(shares * np.exp(-costs), lists.firsts)
        value = _PENALTY / 2 * weights @ weights - np.log(merits + 1e-300) @ used
        return value, inputs @ ((shares - wanted) * counted) + _PENALTY * weights

    return minimize(loss, start, jac=True, method="L-BFGS-B", options={"ftol": 1e-7}).x


def tune(lists: Hypotheses, features: Features) -> tuple[dict[str, float], int, int]:
    """Return weights, and the errors at first and with weights fitted on other documents.

    Where tuning does no better than the recogniser, there are no weights.
    """
    inputs = np.array(list(features.values()))
    inputs -= (np.add.reduceat(inputs, lists.firsts, 1) / np.diff(lists.bounds))[:, lists.owners]
    spreads = inputs.std(axis=1) + 1e-3
    inputs /= spreads[:, None]
    start = np.zeros(len(inputs))
    weights = _fit(lists, inputs, lists.referenced, start)
    groups = lists.documents
    if len(np.unique(groups[lists.referenced])) < FOLDS:
        groups = np.arange(len(groups))
    folds = np.full(len(groups), -1)
    folds[lists.referenced] = np.unique(groups[lists.referenced], return_inverse=True)[1] % FOLDS
    tuned = 0
    for fold in range(FOLDS):
        others = _fit(lists, inputs, lists.referenced & (folds != fold), start)
        tuned += int(lists.errors[lists.highest(others @ inputs)[folds == fold]].sum())
    first_pass = int(lists.errors[lists.firsts].sum())
    named = dict(zip(features, (weights / spreads).round(4).tolist(), strict=True))
    helps = max(tuned, lists.errors[lists.highest(weights @ inputs)].sum()) < first_pass
    return named if helps else {}, first_pass, tuned
