"""A back-off model over word ids, and its searches."""

from typing import NamedTuple

import numpy as np

from wenmai.compiled.kernel import kernel
from wenmai.files.models import Stored
from wenmai.ngram.vocabulary import START
from wenmai.text.codes import owners

ABSENT = -1
NEVER = -99.0  # The log probability that ARPA files give to what cannot occur.


class Trie(NamedTuple):
    """N-grams are nodes, numbered order by order, in sorted order. A unigram's node is its word.

    Logarithms are to base 10. The highest order has neither `backoffs` nor `children`.
    """

    orders: np.ndarray  # Bounds of each order's nodes.
    words: np.ndarray  # The last word.
    scores: np.ndarray
    backoffs: np.ndarray
    children: np.ndarray  # Bounds of the nodes that extend each node by a word.

    @classmethod
    def restored(cls, stored: Stored) -> "Trie":
        return cls._make(stored.arrays[name] for name in cls._fields)

    @property
    def order(self) -> int:
        return len(self.orders) - 1

    def parents(self) -> np.ndarray:
        return np.concatenate([np.full(self.orders[1], ABSENT, np.int32), owners(self.children)])

    def match(self, tokens: np.ndarray) -> np.ndarray:
        """Return in row `k` the node of the (k+1)-gram that ends at each token, or ABSENT."""
        nodes = np.empty((self.order, len(tokens)), np.int32)
        nodes[0] = tokens
        nodes[1:, :1] = ABSENT
        for row in range(1, self.order):
            parents = nodes[row - 1, :-1]
            find_children(self.words, self.children, parents, tokens[1:], nodes[row, 1:])
        return nodes

    def token_scores(self, nodes: np.ndarray) -> np.ndarray:
        """Return each matched token's log probability. START is given, so it has 0."""
        return _back_off(self.scores, self.backoffs, nodes)

    def distribution(self, context: np.ndarray) -> np.ndarray:
        """Return the log probability of every word after these tokens."""
        scores = self.scores[: self.orders[1]].copy()
        for node in self.match(context)[:-1, -1] if len(context) else ():
            if node != ABSENT:
                family = slice(*self.children[node : node + 2])
                scores += self.backoffs[node]
                scores[self.words[family]] = self.scores[family]
        return scores


@kernel
def find_children(
    words: np.ndarray,
    children: np.ndarray,
    parents: np.ndarray,
    wanted: np.ndarray,
    nodes: np.ndarray,
) -> None:
    """Fill `nodes` with each parent's child by the wanted word, or ABSENT.

    The binary searches advance side by side, a step each in turn and without a branch. The
    processor then waits for many reads at once, and never guesses wrong.
    """
    block = min(len(parents), 2048) + 1
    begun, going = np.empty(block, np.uint64), np.empty(block, np.uint64)
    sizes = np.empty(block, np.int64)
    for first in range(0, len(parents), block):
        count = np.uint64(0)
        for query in range(np.uint64(first), np.uint64(min(first + block, len(parents)))):
            nodes[query] = ABSENT
            begun[count] = query
            count += np.uint64((parents[query] != ABSENT) & (wanted[query] != START))
        searches = np.uint64(0)
        for index in range(count):
            query = begun[index]
            low = children[np.uint32(parents[query])]
            size = children[np.uint32(parents[query] + 1)] - low
            nodes[query] = low | (size - 1) >> 63  # ABSENT if the parent is childless.
            begun[searches], going[searches], sizes[searches] = query, query, size
            searches += np.uint64(size > 0)
        left = searches
        while left:
            count, left = left, np.uint64(0)
            for index in range(count):
                query, size = going[index], sizes[index]
                half = size >> 1
                low = nodes[query]
                beyond = (np.int64(wanted[query]) - words[np.uint32(low + half)]) >> 63
                nodes[query] = low + half + half * beyond
                going[left], sizes[left] = query, size - half
                left += np.uint64(size - half > 1)
        for index in range(searches):
            query = begun[index]
            nodes[query] |= -np.int32(words[np.uint32(nodes[query])] != wanted[query])


@kernel
def _back_off(scores: np.ndarray, backoffs: np.ndarray, nodes: np.ndarray) -> np.ndarray:
    order, length = nodes.shape
    result = np.empty(length, np.float32)
    for place in range(length):
        word = np.uint32(nodes[0, place])
        result[place] = scores[word] if word != START else 0
    places = np.empty(length, np.uint32)
    for row in range(1, order):
        count = np.uint64(0)
        for place in range(1, length):
            places[count] = place
            count += np.uint64((nodes[row - 1, place - 1] != ABSENT) & (nodes[0, place] != START))
        matched = np.uint64(0)
        for index in range(count):
            at = places[index]
            result[at] += backoffs[np.uint32(nodes[row - 1, np.uint32(at - 1)])]
            places[matched] = at
            matched += np.uint64(nodes[row, at] != ABSENT)
        for index in range(matched):
            result[places[index]] = scores[np.uint32(nodes[row, places[index]])]
    return result
