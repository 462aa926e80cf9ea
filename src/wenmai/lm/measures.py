"""Error rates before and after rescoring, and whether they differ by more than chance."""

import numpy as np

from wenmai.lm.hypotheses import Hypotheses

_RESAMPLES = 10_000


def paired_bootstrap(changes: np.ndarray, lengths: np.ndarray, seed: int) -> dict[str, float]:
    """Resample utterances, for a 95% interval of the change in points and a two-sided p."""
    # Utterances that are alike are drawn together, so the time does not grow with their number.
    kinds, counts = np.unique(np.column_stack([changes, lengths]), axis=0, return_counts=True)
    draws = np.random.default_rng(seed).multinomial(len(changes), counts / len(changes), _RESAMPLES)
    change, length = (draws @ kinds).T
    low, high = np.percentile(100 * change / np.maximum(length, 1), [2.5, 97.5])
    rarer = min(np.count_nonzero(change >= 0), np.count_nonzero(change <= 0))
    p_value = min(1.0, 2 * (rarer + 1) / (_RESAMPLES + 1))
    return {"change_low": float(low), "change_high": float(high), "p_value": p_value}


def summarise(lists: Hypotheses, chosen: np.ndarray, seed: int) -> dict:
    """Return the error rates of the utterances that have a reference."""
    before, after, used = lists.errors[lists.firsts], lists.errors[chosen], lists.referenced
    return {
        "measure": lists.measure,
        "utterances": int(used.sum()),
        "tokens": int(lists.reference_lengths.sum()),
        "first_pass": lists.percent(before.sum()),
        "rescored": lists.percent(after.sum()),
        "oracle": lists.percent(lists.fewest_errors.sum()),
        **paired_bootstrap((after - before)[used], lists.reference_lengths[used], seed),
    }
