"""Each period's share in favour, with a 95% interval, and how far a few voices fill it.

Support is a ratio of summed votes. Its interval is Fieller's, which for whole votes is Wilson's.
"""

from collections.abc import Callable, Sequence
from statistics import NormalDist

import numpy as np

from wenmai.compiled.distinct import distinct
from wenmai.stance.correction import Votes

_NORMAL = NormalDist()
_Z = _NORMAL.inv_cdf(0.975)
_HALVINGS = 30
_TINY = 1e-12


def design_effects(
    residuals: np.ndarray, periods: np.ndarray, count: int, clusters: np.ndarray
) -> np.ndarray:
    """Return by how much each period's variance grows because posts of one cluster are alike.

    It is the larger of the period's own figure and Kish's 1 + (size - 1) × correlation. The
    correlation is pooled over all periods, since one with few clusters cannot show it.
    """
    members, examples = distinct(clusters * count + periods)
    if len(examples) == len(periods):
        return np.ones(count)
    sizes, homes = np.bincount(members), periods[examples]
    sums, posts = np.bincount(members, residuals), np.bincount(periods, minlength=count)
    groups = np.bincount(homes, minlength=count)
    mean_sizes = np.bincount(homes, sizes**2, count) / np.maximum(posts, 1)
    squares = np.bincount(periods, residuals**2, count)
    own = np.bincount(homes, sums**2, count) / (squares + _TINY) * groups / (groups - 1).clip(1)
    freedom, correlation = (groups - 1).clip(0).sum(), 1.0
    if freedom and squares.sum() > _TINY:
        between = (sums**2 / sizes).sum()
        within = (squares.sum() - between) / (len(periods) - len(sizes))
        excess = max(between - freedom * within, 0) / (posts - mean_sizes).sum()
        correlation = excess / (excess + within + _TINY)
    return np.maximum(1 + (mean_sizes - 1).clip(0) * correlation, own)


def concentration(
    owners: np.ndarray, periods: np.ndarray, count: int, top: int
) -> tuple[np.ndarray, np.ndarray]:
    """Return each period's number of owners, and the `top` ones' share of its posts."""
    is_known = owners >= 0
    members, examples = distinct(owners[is_known] * count + periods[is_known])
    sizes, homes = np.bincount(members), periods[is_known][examples]
    order = np.argsort(homes * (len(owners) + 1) - sizes)
    sizes, homes = sizes[order], homes[order]
    leads = np.arange(len(homes)) - np.searchsorted(homes, homes) < top
    posts = np.bincount(periods, minlength=count)
    shares = np.bincount(homes, sizes * leads, count) / np.where(posts, posts, np.nan)
    return np.bincount(homes, minlength=count), shares


def _solve(falling: Callable[[np.ndarray], np.ndarray], goals: np.ndarray) -> np.ndarray:
    low, high = np.zeros_like(goals), np.ones_like(goals)
    for _ in range(_HALVINGS):
        middle = (low + high) / 2
        is_above = falling(middle) > goals
        low, high = np.where(is_above, middle, low), np.where(is_above, high, middle)
    return ((low + high) / 2).round(8)


def estimate_support(
    votes: Votes, periods: np.ndarray, count: int, clusterings: Sequence[np.ndarray] = ()
) -> dict[str, np.ndarray]:
    """Return `support`, `low`, `high` and `design_effect` by period, or NaN where no one votes.

    A clustering numbers each post's thread, or its author. A number below 0 stands alone.
    """
    posts = np.bincount(periods, minlength=count)
    totals = votes.totals(periods, count)
    pro, con = totals.clip(0)
    has_votes = pro + con > _TINY
    share, sided = pro / (pro + con + _TINY), np.minimum(totals.sum(axis=0).clip(1), posts)
    residuals = votes.values[:, 0] - share[periods] * np.add(*votes.values.T)
    residuals -= (np.bincount(periods, residuals, count) / posts.clip(1))[periods]
    effects = np.ones(count)
    for clusters in clusterings:
        apart = np.where(clusters < 0, -1 - np.arange(len(clusters)), clusters)
        effects = np.maximum(effects, design_effects(residuals, periods, count, apart))

    def misreading(s: np.ndarray) -> np.ndarray:
        """Return the variance that the classifier adds, if support is `s`."""
        if votes.noise is None:
            return np.zeros(count)
        contrast = np.array([1 - s, -s])
        sizes = np.array([s * sided, (1 - s) * sided, posts - sided])
        each = np.einsum("ip,pcij,jp->cp", contrast, votes.noise, contrast)
        return (each * sizes * (effects + sizes * votes.doubts[:, None])).sum(axis=0)

    def distance(s: np.ndarray) -> np.ndarray:
        variance = effects * sided * s * (1 - s) + misreading(s)
        return ((1 - s) * pro - s * con) / np.sqrt(variance + _TINY)

    low, high = (_solve(distance, np.full(count, goal)) for goal in (_Z, -_Z))
    if votes.noise is not None:
        share = _median(lambda s: ((1 - s) * pro - s * con) / np.sqrt(misreading(s) + _TINY), count)
    found = {"support": share.round(8).clip(low, high), "low": low, "high": high}
    found["design_effect"] = effects
    return {name: np.where(has_votes, values, np.nan) for name, values in found.items()}


def _median(distance: Callable[[np.ndarray], np.ndarray], count: int) -> np.ndarray:
    """Return the middle of what is plausible from 0 to 1, so noise is not shown as 0% or 100%."""
    ends = zip(distance(np.zeros(count)).tolist(), distance(np.ones(count)).tolist(), strict=True)
    goals = [_NORMAL.inv_cdf((_NORMAL.cdf(a) + _NORMAL.cdf(b)) / 2) for a, b in ends]
    return _solve(distance, np.array(goals))
