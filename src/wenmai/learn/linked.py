"""Labelling the rest of a linked collection from its labelled part.

Three classifiers give first probabilities. One reads an item's own words; one also reads those of
the items that it links to and from; one reads words blended over several links, which wins where
like links to like. Then, in relaxation labelling, linked items revise their probabilities until
they settle. That does not assume that neighbours agree: it learns which classes link to which, in
each direction. Cross-validation decides which classifiers to believe, and how far to trust links.
"""

from collections.abc import Iterator
from itertools import product

import numpy as np
from scipy.sparse import csr_array, eye_array

from wenmai.learn.counted import CountClassifier, Hyperparameters
from wenmai.learn.linear import train_linear
from wenmai.learn.lsi import LSI
from wenmai.learn.matrices import as_sparse, beside, best, presence, shares, softmax, unit_rows
from wenmai.learn.validation import cross_validate, held_out_folds
from wenmai.learn.weighting import TfIdf, tf_idf

_DIMENSIONS = 200
_MAIN_DIMENSIONS = 30
_HOPS = 4
_OWN_WORDS = Hyperparameters("svm", cost=10, idf_exponent=0, entropy_exponent=0.5)
_COSTS = (3.0, 0.3)
_MIXES = ((1, 0, 0), (0, 1, 0), (0, 0, 1), (0.5, 0.5, 0), (0.3, 0, 0.7), (0.3, 0.3, 0.4))
_STRENGTHS = (0.0, 0.3, 0.6, 1.0)
# With few labels the very best setting is partly luck, so the best few are averaged.
_SETTINGS_KEPT = 3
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


def _relax(content: np.ndarray, links: csr_array, known: np.ndarray, strength: float) -> np.ndarray:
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


def _blended(coordinates: np.ndarray, links: csr_array) -> np.ndarray:
    near = presence(links + links.T + eye_array(links.shape[0]))
    scale = 1 / np.sqrt(near.sum(axis=1))[:, None]
    total = coordinates.copy()
    for _ in range(_HOPS):
        coordinates = scale * (near @ (scale * coordinates))
        total += coordinates
    return unit_rows(total)


def _views(counts: csr_array, links: csr_array, seed: int) -> list[csr_array]:
    """Return the two matrices that read links. LSI coordinates keep them from filling up."""
    weighted = tf_idf(counts)
    coordinates = LSI.fit(weighted, _DIMENSIONS, seed=seed)(weighted)
    blended = _blended(coordinates, links)
    directed = [
        TfIdf(np.sqrt(TfIdf.fit(counts).weights))(counts),
        0.7 * unit_rows(coordinates[:, :_MAIN_DIMENSIONS]),
        *(0.7 * unit_rows(side @ coordinates[:, : _DIMENSIONS // 2]) for side in (links, links.T)),
    ]
    main = unit_rows(LSI.fit(blended, _MAIN_DIMENSIONS, seed=seed)(blended))
    views = directed, [0.5 * weighted, blended, main]
    return [beside(*view) for view in views]


def label_linked(
    counts: csr_array, links: csr_array, known: np.ndarray, seed: int = 0
) -> np.ndarray:
    """Return probabilities, as items × classes.

    `links` is sources × targets. `known` numbers the classes from 0, and is -1 for the rest.
    """
    counts, links, labelled = as_sparse(counts), presence(links), np.flatnonzero(known >= 0)
    views = _views(counts, links, seed)

    def outcomes(seen: np.ndarray, settings: list[tuple]) -> Iterator[np.ndarray]:
        rows = np.flatnonzero(seen >= 0)
        first = [CountClassifier.fit(counts[rows], seen[rows], _OWN_WORDS).probabilities(counts)]
        for view, cost in zip(views, _COSTS, strict=True):
            model = train_linear(view[rows], seen[rows], cost=cost, seed=seed)
            first.append(model.probabilities(view))
        logarithms = np.log(np.array(first) + 1e-12)
        for mix, strength in settings:
            yield _relax(softmax(np.tensordot(mix, logarithms, 1)), links, seen, strength)

    def squared_errors(_: np.ndarray, test: np.ndarray) -> np.ndarray:
        hidden, seen = labelled[test], known.copy()
        seen[hidden] = -1
        right = np.eye(known.max() + 1)[known[hidden]]
        return np.transpose([np.square(p[hidden] - right).sum(1) for p in outcomes(seen, settings)])

    settings = list(product(_MIXES, _STRENGTHS))
    errors = np.zeros(len(settings))
    if (folds := held_out_folds(known[labelled], seed, rows_wanted=1000)).max() >= 0:
        errors = cross_validate(squared_errors, folds).sum(axis=0)
    kept = [settings[number] for number in best(-errors, _SETTINGS_KEPT)]
    return np.mean(list(outcomes(known, kept)), axis=0)
