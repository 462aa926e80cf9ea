"""Pseudo-relevance feedback: a query's best documents vote for those that resemble them."""

import numpy as np

from wenmai.compiled.kernel import kernel
from wenmai.compiled.simd import LINE, prefetch
from wenmai.mining.retrieval.collection import Collection, Stems
from wenmai.mining.retrieval.scoring import Best

POOL, VOTERS = 50, 5
# A voter's vote is its score to this power. The most that feedback adds is this share of the top.
EXPONENT, STRENGTH = 3, 0.9
# What a voter's cosine with itself counts as: about that of a close neighbour.
OWN = 0.3


@kernel
def _similarity(
    stems: Stems, damping: np.ndarray, pools: np.ndarray, votes: np.ndarray, centre: np.ndarray
) -> np.ndarray:
    """Return each document's cosines with the first of its pool, summed by their `votes`."""
    similarity = np.empty(pools.shape, np.float32)
    numbers, bounds = stems.numbers, stems.bounds
    for query in range(len(pools)):
        for document in pools[query]:
            first = bounds[max(document, 0)]
            prefetch(damping, document)
            prefetch(stems.frequencies, first)
            prefetch(stems.frequencies, first + 2 * LINE)
            for cell in range(first, first + 3 * LINE, LINE):
                prefetch(numbers, cell)
        for step in range(votes.shape[1] + pools.shape[1]):
            is_voter = step < votes.shape[1]
            rank = step if is_voter else step - votes.shape[1]
            document, squares, product = pools[query, rank], np.float32(1e-12), np.float32(0)
            cells, length = range(bounds[max(document, 0)], bounds[document + 1]), damping[document]
            for cell in cells:
                count = np.float32(stems.frequencies[np.uint64(cell)])
                stem = numbers[np.uint64(cell)]
                value = stems.weights[np.uint64(stem)] * count / (count + length)
                squares += value * value
                product += value * centre[np.uint64(stem)]
            similarity[query, rank] = product / np.sqrt(squares)
            if is_voter:
                scale = votes[query, rank] / np.sqrt(squares)
                for cell in cells:
                    count, stem = np.float32(stems.frequencies[cell]), numbers[cell]
                    centre[stem] += scale * stems.weights[stem] * count / (count + length)
        for document in pools[query, : votes.shape[1]]:
            for cell in range(bounds[max(document, 0)], bounds[document + 1]):
                centre[numbers[cell]] = 0
    return similarity


def with_feedback(collection: Collection, best: Best, chosen: np.ndarray) -> Best:
    """Raise the first documents of the `chosen` queries by their similarity to the very first."""
    chosen = np.flatnonzero(chosen & (best.scores[:, 0] > 0))
    if not len(chosen):
        return best
    pools, scores = best.documents[chosen, :POOL], best.scores[chosen, :POOL]
    votes = (np.maximum(scores[:, :VOTERS], 0) / scores[:, :1]) ** np.float32(EXPONENT)
    votes /= votes.sum(axis=1, keepdims=True)
    stems = collection.stems
    centre = np.zeros(len(stems.weights), np.float32)
    pools, votes = np.ascontiguousarray(pools), np.ascontiguousarray(votes)
    similarity = _similarity(stems, collection.damping, pools, votes, centre)
    similarity[:, : votes.shape[1]] -= (1 - OWN) * votes
    similarity /= np.maximum(similarity.max(axis=1, keepdims=True), 1e-6)
    gains = np.zeros((len(best.scores), pools.shape[1]), np.float32)
    gains[chosen] = STRENGTH * scores[:, :1] * np.maximum(similarity, 0)
    return best.raised(gains)
