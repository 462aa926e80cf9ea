"""Choosing among a recogniser's hypotheses, and the error rates before and after."""

import math
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from wenmai import progress
from wenmai.errors import WenmaiError, require_choice
from wenmai.lm.features import Weights, default_weights, features_of, is_chinese, weigh
from wenmai.lm.hypotheses import Hypotheses
from wenmai.lm.model import LanguageModel
from wenmai.lm.nbest import Lists, read_nbest

_RESAMPLES = 10_000
_REPORT = (
    "{measure} is {first_pass:.2f}% at first, {rescored:.2f}% rescored and {oracle:.2f}% at "
    "best. The change is {change_low:+.2f} to {change_high:+.2f} points (95% paired bootstrap "
    "interval, p = {p_value:.2g})."
)


class Rescored(NamedTuple):
    """`rows` has each utterance's choice. `summary` has one row, or none without references."""

    rows: pd.DataFrame
    summary: pd.DataFrame
    weights: Weights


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


def _error_rates(lists: Hypotheses, chosen: np.ndarray, seed: int) -> dict:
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


def _tuned_weights(model: LanguageModel, dev: Hypotheses, general: bool) -> Weights:
    from wenmai.lm.tuning import tune

    if not dev.referenced.any():
        raise WenmaiError("Tuning needs references: a field `ref`, or for Kaldi a file `ref`.")
    features = features_of(model, dev, general)
    progress.stage(f"Tuning on {dev.referenced.sum():,} utterances")
    weights, before, after = tune(dev, features)
    listed = ",".join(f"{name}={weight:g}" for name, weight in weights.items())
    verdict = f"Weights: {listed}" if weights else "So the recogniser's choices are kept."
    progress.note(
        f"Dev {dev.measure} is {dev.percent(before):.2f}% at first, and "
        f"{dev.percent(after):.2f}% tuned (cross-validated). {verdict}"
    )
    return weights


def rescore(
    model: LanguageModel | str | Path,
    nbest: Lists,
    tune: Lists | None = None,
    *,
    weights: Weights | None = None,
    general: bool = True,
    encoding: str | None = None,
    seed: int = 0,
) -> Rescored:
    """Return the best of each utterance's hypotheses, with error rates and the weights used.

    Args:
        model: A model or its file. With `general`, the shipped model also scores Chinese.
        nbest: A file or folder of N-best lists in this `encoding`, or dictionaries.
        tune: Lists with references to fit the `weights` on. With neither, those are cautious.
        seed: Seeds the bootstrap test.

    Example:
        >>> model = wenmai.lm.LanguageModel.train(["the ship left"])
        >>> wenmai.lm.rescore(model, [{"id": 1, "hyps": ["the ship left"]}]).rows["best"][0]
        'the ship left'
    """
    if tune is not None and weights is not None:
        raise WenmaiError("Give either lists to tune on or weights, not both.")
    model = LanguageModel.resolve(model)
    unit = model.ngrams.vocabulary.unit
    lists = Hypotheses(read_nbest(nbest, encoding), unit)
    general = general and is_chinese(lists)
    if tune is not None:
        dev = Hypotheses(read_nbest(tune, encoding), unit)
        weights = _tuned_weights(model, dev, general)
        if dev.texts == lists.texts:
            progress.note("These lists were also tuned on, so their error rate is too hopeful.")
    features = features_of(model, lists, general)
    if weights is None:
        weights = default_weights(lists, features)
        progress.note("The weights are defaults. For fewer errors, give dev lists with `tune=`.")
    for name, weight in weights.items():
        if tune is not None and name not in features:
            raise WenmaiError(f"The dev lists have `{name}` scores, so these lists need them too.")
        require_choice("feature", name, features)
        if not math.isfinite(weight):
            raise WenmaiError(f"The weight of {name} must be a finite number.")
    chosen = lists.highest(weigh(features, weights))
    ids, best = [utterance.id for utterance in lists.utterances], [lists.texts[n] for n in chosen]
    rows = pd.DataFrame({"id": ids, "best": best, "rank": chosen - lists.firsts + 1})
    if not lists.referenced.any():
        return Rescored(rows, pd.DataFrame(), weights)
    errors = np.where(lists.referenced, lists.errors[chosen], np.nan)
    rows["errors"] = pd.array(errors, "Int64")
    summary = _error_rates(lists, chosen, seed)
    progress.note(_REPORT.format(**summary))
    return Rescored(rows, pd.DataFrame([summary]), weights)
