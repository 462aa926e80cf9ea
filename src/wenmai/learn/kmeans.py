"""k-means by cosine."""

from typing import NamedTuple

import numpy as np

from wenmai.learn.matrices import Matrix, group_sums, unit_rows

_MOST_PASSES = 50
_SETTLED_SHARE = 0.002
_SEED_CANDIDATES = 5


class Centres(NamedTuple):
    """Each row's cluster, the clusters' unit centres, and the mean cosine between the two."""

    labels: np.ndarray
    centres: np.ndarray
    cohesion: float


def _spread_seeds(rows: np.ndarray, count: int, random: np.random.Generator) -> np.ndarray:
    """Return seeds by greedy k-means++, which stops once every row coincides with a seed."""
    seeds: list[np.ndarray] = []
    distances = np.asarray((rows * rows).sum(axis=1), np.float64)
    while len(seeds) < count and distances.max() > 1e-5:
        candidates = random.choice(len(distances), _SEED_CANDIDATES, p=distances / distances.sum())
        vectors = rows[candidates]
        outcomes = np.minimum(distances[:, None], np.maximum(1 - rows @ vectors.T, 0))
        winner = outcomes.sum(axis=0).argmin()
        seeds.append(vectors[winner])
        distances = outcomes[:, winner]
    return np.array(seeds) if seeds else np.zeros((1, rows.shape[1]), np.float32)


def settle(rows: Matrix, centres: np.ndarray) -> Centres:
    """Run Lloyd's passes over unit rows, dense or sparse. An emptied cluster starts afresh."""
    labels = np.full(rows.shape[0], -1)
    for _ in range(_MOST_PASSES):
        cosines = rows @ np.ascontiguousarray(centres.T)
        previous, labels = labels, cosines.argmax(axis=1)
        empty = np.flatnonzero(np.bincount(labels, minlength=len(centres)) == 0)
        if len(empty):
            nearest = cosines.max(axis=1)
            labels[np.argsort(np.where(nearest == 0, 2, nearest))[: len(empty)]] = empty
        sums = group_sums(rows, labels, len(centres))
        centres = unit_rows(sums)
        if np.mean(previous != labels) <= _SETTLED_SHARE:
            break
    return Centres(labels, centres, float((sums * centres).sum() / len(labels)))


def spherical_kmeans(points: np.ndarray, count: int, *, restarts: int, seed: int = 0) -> Centres:
    """Return the most cohesive of several runs. There are fewer clusters if fewer rows differ."""
    rows, random = unit_rows(np.asarray(points, np.float32)), np.random.default_rng(seed)
    runs = (settle(rows, _spread_seeds(rows, count, random)) for _ in range(restarts))
    return max(runs, key=lambda run: run.cohesion)
