"""Leaning a model toward some words: P'(w|h) = P(w|h) r(w) / Z(h).

Z needs no sum over the vocabulary. With h' for h less its first word,
Z(h) = backoff(h) Z(h') + Σ r(w) (P(w|h) - backoff(h) P(w|h')), over the words listed after h.
"""

from functools import cached_property

import numpy as np

from wenmai.compiled.kernel import kernel
from wenmai.ngram.trie import ABSENT, Trie, find_children


def _own_shares(trie: Trie) -> np.ndarray:
    """Return each n-gram's probability less what backing off gives. Suffixes must be listed."""
    probabilities = 10 ** trie.scores.astype(np.float64)
    shares = probabilities.astype(np.float32)
    parents, suffixes = trie.parents(), trie.words.copy()
    for order in range(2, trie.order + 1):
        nodes = slice(*trie.orders[order - 1 : order + 1])
        if order > 2:
            shorter = suffixes[parents[nodes]]
            find_children(trie.words, trie.children, shorter, trie.words[nodes], suffixes[nodes])
        inherited = 10 ** trie.backoffs[parents[nodes]] * probabilities[suffixes[nodes]]
        shares[nodes] = np.maximum(probabilities[nodes] - inherited, 0)
    return shares


@kernel
def _normalisers(
    trie: Trie, shares: np.ndarray, nodes: np.ndarray, ratios: np.ndarray, root: float
) -> np.ndarray:
    totals = np.full(nodes.shape[1], root)
    for row in range(len(nodes) - 1):
        # In the order of their contexts, since a recogniser's hypotheses share most of them.
        previous, own = ABSENT, 0.0
        for place in np.argsort(nodes[row, :-1]):
            context = nodes[row, place]
            if context == ABSENT:
                continue
            if context != previous:
                previous, own = context, 0.0
                first, end = trie.children[context], trie.children[context + 1]
                for child in range(np.uint64(first), np.uint64(end)):
                    own += shares[child] * ratios[np.uint32(trie.words[child])]
            totals[place + 1] = own + 10.0 ** trie.backoffs[context] * totals[place + 1]
    return totals


class Rescaler:
    """A rescaler gives a trie's probabilities, and their normalisers under some ratios."""

    def __init__(self, trie: Trie) -> None:
        self.trie = trie

    @cached_property
    def _shares(self) -> np.ndarray:
        return _own_shares(self.trie)

    def probabilities(self, nodes: np.ndarray) -> np.ndarray:
        return 10 ** self.trie.token_scores(nodes).astype(np.float64)

    def normalisers(self, nodes: np.ndarray, ratios: np.ndarray) -> np.ndarray:
        """Return Z before each matched token."""
        root = float(self._shares[: len(ratios)] @ ratios)
        return _normalisers(self.trie, self._shares, nodes, ratios, root)
