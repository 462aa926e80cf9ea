"""Relaxation labelling: linked items revise their class probabilities until they settle.

Nothing assumes that neighbours agree. Which classes link to which is learnt, for each direction.
"""

import numpy as np
from scipy.sparse import csr_array

from wenmai.learn.matrices import shares, softmax

_MOST_PASSES = 20
_SETTLED = 1e-3
# Links' worth of belief that classes link at random.
_PRIOR_LINKS = 10.0


def link_affinities(probabilities: np.ndarray, links: csr_array) -> np.ndarray:
    """Return how many times more often than chance class `i` links to class `j`."""
    counts = probabilities.T @ (links @ probabilities)
    sizes = probabilities.mean(axis=0) + 1e-9
    chance = np.outer(sizes, sizes)
    return (counts + _PRIOR_LINKS * chance) / ((counts.sum() + _PRIOR_LINKS) * chance)


def relax(
    content: np.ndarray, links: csr_array, known: np.ndarray, strength: float = 1.0
) -> np.ndarray:
    """Return probabilities from `content` (items × classes) and `links` (sources × targets).

    `known` is each item's class, or -1. An item's log-probability for a class is that of its
    content, plus `strength` × the log-affinity of the class to each neighbour's. The sum is
    divided by the root of the number of neighbours, since they are not independent witnesses.
    """
    labelled = np.flatnonzero(known >= 0)
    certain = np.eye(content.shape[1])[known[labelled]]
    logarithms = np.log(np.maximum(content, 1e-12))
    backlinks = csr_array(links.T)
    degrees = links.sum(axis=1) + backlinks.sum(axis=1)
    trust = strength / np.sqrt(np.maximum(degrees, 1))[:, None]
    current = content.copy()
    current[labelled] = certain
    for _ in range(_MOST_PASSES if strength else 0):
        affinities = link_affinities(current, links)
        support = links @ np.log(current @ affinities.T) + backlinks @ np.log(current @ affinities)
        revised = softmax(logarithms + trust * support)
        revised[labelled] = certain
        change = np.abs(revised - current).max()
        # Half steps keep two neighbours from swapping classes for ever.
        current = shares(current + revised)
        if change < _SETTLED:
            break
    return current
