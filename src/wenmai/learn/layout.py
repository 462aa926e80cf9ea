"""How clusters stand to each other: as a tree, and as places on a map."""

import numpy as np

_MAP_PASSES = 100


def _distances(points: np.ndarray) -> np.ndarray:
    squares = np.square(points).sum(axis=1)
    return np.sqrt(np.maximum(squares[:, None] + squares - 2 * points @ points.T, 0))


def merge_tree(means: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Return Ward's merges, carried on from these clusters, as a SciPy linkage matrix.

    SciPy's own `linkage` cannot start from clusters of different sizes.
    """
    means, sizes = means.astype(np.float64), sizes.astype(np.float64)
    count = len(means)
    nodes, leaves, merges = np.arange(count), np.ones(count), []
    for node in range(count, 2 * count - 1):
        costs = _distances(means) * np.sqrt(2 * np.outer(sizes, sizes) / (sizes[:, None] + sizes))
        costs[np.tril_indices(len(costs))] = np.inf
        kept, gone = pair = list(divmod(costs.argmin(), len(costs)))
        merges.append([*sorted(nodes[pair]), costs[kept, gone], leaves[pair].sum()])
        means[kept] = np.average(means[pair], axis=0, weights=sizes[pair])
        nodes[kept], sizes[kept], leaves[kept] = node, sizes[pair].sum(), leaves[pair].sum()
        means, sizes, nodes, leaves = (np.delete(a, gone, 0) for a in (means, sizes, nodes, leaves))
    return np.array(merges).reshape(-1, 4)


def map_places(points: np.ndarray) -> np.ndarray:
    """Return two coordinates for each of a few points, which keep their distances best.

    Classical scaling gives the start, and stress majorisation (SMACOF) improves it.
    """
    centred = points.astype(np.float64) - points.mean(axis=0)
    wanted = _distances(centred)
    left, strengths, _ = np.linalg.svd(centred, full_matrices=False)
    places = np.zeros((len(points), 2))
    places[:, : len(strengths)] = (left * strengths)[:, :2]
    places += np.random.default_rng(0).normal(size=places.shape) * 1e-3 * wanted.max()
    for _ in range(_MAP_PASSES):
        actual = _distances(places)
        pulls = np.divide(wanted, actual, out=np.zeros_like(wanted), where=actual > 1e-6)
        places = (pulls.sum(axis=1)[:, None] * places - pulls @ places) / len(places)
    return places
