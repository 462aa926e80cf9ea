"""Undoing a classifier's measured error.

Posts of known stance show what the classifier gives each stance on average. Inverting that turns
a post's probabilities into two votes, for and against, whose sums are right on average. This is
the adjusted count, on probabilities in place of decisions.
"""

from typing import NamedTuple

import numpy as np

from wenmai.stance.sides import AGAINST, FAVOR, NONE

FEWEST_PER_SIDE = 5
_LEAST_Z = 1.96
# Periods whose mixes of stances round alike, to tenths, share one inversion.
_STEPS = 10
_RAREST = 0.05
# Error changes as topics do, and no number of labels from elsewhere can show by how much. This
# variance gave 95% coverage on training posts held out by topic and by position. Within one corpus,
# the chance variance is doubled instead.
_DRIFT = 1 / 30


class Votes(NamedTuple):
    """`values` is posts × (for, against).

    By period and true stance, `noise` is their covariance. By stance, `doubts` is the variance of
    their measured mean, as a multiple of that.
    """

    values: np.ndarray
    noise: np.ndarray | None = None
    doubts: np.ndarray = np.zeros(3)

    @classmethod
    def of(cls, sides: np.ndarray) -> "Votes":
        """Return one whole vote for each post that takes a side."""
        return cls(np.eye(3)[:, :NONE].take(sides, axis=0))

    def undoubted(self) -> "Votes":
        """Return the votes without the doubt in the measured error, which all periods share."""
        return self._replace(doubts=np.zeros(3))

    def totals(self, periods: np.ndarray, count: int) -> np.ndarray:
        return np.array([np.bincount(periods, each, count) for each in self.values.T])


def _tilted(probabilities: np.ndarray, weights: np.ndarray) -> np.ndarray:
    tilted = probabilities * weights
    return tilted / (tilted @ np.ones(3))[:, None]


class Correction(NamedTuple):
    """It holds what the classifier gave posts that it had not seen, and their true sides.

    They are foreign unless they are a random sample of the very posts that are to be counted.
    """

    probabilities: np.ndarray
    sides: np.ndarray
    is_foreign: bool

    @classmethod
    def measure(
        cls, probabilities: np.ndarray, sides: np.ndarray, is_foreign: bool = False
    ) -> "Correction | None":
        """Return a correction, or None unless these posts show that the sides are told apart."""
        if np.bincount(sides, minlength=3)[:NONE].min() < FEWEST_PER_SIDE:
            return None
        correction = cls(probabilities, sides, is_foreign)
        leanings = _tilted(probabilities, correction._balancing) @ np.array([1, -1, 0])
        pro, con = (leanings[sides == side] for side in (FAVOR, AGAINST))
        doubt = np.sqrt(pro.var(ddof=1) / len(pro) + con.var(ddof=1) / len(con))
        return correction if pro.mean() - con.mean() > _LEAST_Z * doubt else None

    @property
    def _balancing(self) -> np.ndarray:
        """The tilt that makes all stances equally common."""
        return 1 / (self.probabilities.mean(axis=0) + 0.01)

    def _inverted(self, probabilities: np.ndarray, mix: np.ndarray) -> tuple[np.ndarray, ...]:
        """Return votes and their noise. They are unbiased for any `mix`, and best for the true."""
        weights = mix * self._balancing
        known, noise = _tilted(self.probabilities, weights), np.zeros((3, 2, 2))
        seen = np.flatnonzero(np.bincount(self.sides) > 1)
        groups = [known[self.sides == side] for side in seen]
        unmixing = np.linalg.pinv(np.array([group.mean(axis=0) for group in groups]))[:, :NONE]
        noise[seen] = [np.cov(group @ unmixing, rowvar=False) for group in groups]
        return _tilted(probabilities, weights) @ unmixing, noise

    def fits(self, probabilities: np.ndarray) -> bool:
        """Return False if only clearly fewer than none on a side could explain these posts."""
        values = self._inverted(probabilities[:: len(probabilities) // 5000 + 1], np.ones(3))[0]
        chance = _LEAST_Z * values.std(axis=0) / np.sqrt(len(values))
        return bool((values.mean(axis=0) + chance > -_RAREST).all())

    def votes(self, probabilities: np.ndarray, periods: np.ndarray, count: int) -> Votes:
        """Return votes that are tuned to each period's mix of stances, as a first pass finds it."""
        values, noise = self._inverted(probabilities, np.ones(3))[0], np.zeros((count, 3, 2, 2))
        sided, posts = Votes(values).totals(periods, count), np.bincount(periods, minlength=count)
        rough = np.vstack([sided, posts - sided.sum(axis=0)]).clip(0).T + 1
        steps = (_STEPS * rough / rough.sum(axis=1, keepdims=True)).round()
        mixes, kinds = np.unique(steps, axis=0, return_inverse=True)
        of_post = kinds.ravel().astype(np.uint8)[periods]
        groups = np.split(np.argsort(of_post, kind="stable"), np.cumsum(np.bincount(of_post)))
        for kind, (mix, rows) in enumerate(zip(mixes, groups, strict=False)):
            tuned = self._inverted(probabilities[rows], (mix / _STEPS).clip(_RAREST))
            values[rows], noise[kinds.ravel() == kind] = tuned
        sizes = np.bincount(self.sides, minlength=3).clip(1)
        return Votes(values, noise, 1 / sizes + (_DRIFT if self.is_foreign else 1 / sizes))
