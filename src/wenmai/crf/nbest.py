"""The most probable labellings of each sequence, by list Viterbi."""

from typing import NamedTuple

import numpy as np

from wenmai.compiled.kernel import inlined, kernel
from wenmai.crf.forward_backward import marginals_and_log_sums
from wenmai.crf.lattice import FORBIDDEN, Lattice, Weights
from wenmai.crf.scores import fill_scores
from wenmai.errors import WenmaiError

MOST_PATHS = 1000
_MOST_LINKS = 1 << 29


class Paths(NamedTuple):
    """The `labels[rank, position]` and `probabilities[sequence, rank]`, NaN where paths run out."""

    labels: np.ndarray
    probabilities: np.ndarray


@inlined
def _merge(
    before: np.ndarray, moves: np.ndarray, taken: np.ndarray, best: np.ndarray, links: np.ndarray
) -> None:
    """Find the best of before[label, rank] + moves[label]. A link is label * ranks + rank."""
    labels, ranks = before.shape
    for label in range(labels):
        taken[label] = 0
    for rank in range(ranks):
        best[rank], choice = -np.inf, 0
        for label in range(labels):
            score = before[label, taken[label]] + moves[label]
            if score > best[rank] and moves[label] > FORBIDDEN:
                best[rank], choice = score, label
        links[rank] = choice * ranks + taken[choice]
        taken[choice] += 1


@kernel
def _best_paths(
    lattice: Lattice, emissions: np.ndarray, into: np.ndarray, links: np.ndarray, paths: Paths
) -> None:
    """Fill `paths`, with scores for probabilities. `into[after, before]` is the transitions."""
    labels, ranks = links.shape[1:]
    before, after = np.empty((labels, ranks)), np.empty((labels, ranks))
    scores = np.empty((len(links), emissions.shape[1]), np.float32)
    taken = np.empty(labels, np.int64)
    for sequence in range(len(lattice.bounds) - 1):
        first = lattice.bounds[sequence]
        length = lattice.bounds[sequence + 1] - first
        totals = paths.probabilities[sequence]
        if length == 0:
            totals[0] = 0
            continue
        fill_scores(lattice, first, length, emissions, 0.0, 0, scores)
        for label in range(labels):
            for rank in range(ranks):
                before[label, rank] = -np.inf
            before[label, 0] = into[label, labels] + scores[0, label]
        for step in range(1, length):
            for label in range(labels):
                _merge(before, into[label], taken, after[label], links[step, label])
                for rank in range(ranks):
                    after[label, rank] += scores[step, label]
            before, after = after, before
        _merge(before, into[labels], taken, totals, links[0, 0])
        for rank in range(ranks):
            link = links[0, 0, rank]
            for step in range(length - 1, -1, -1):
                paths.labels[rank, first + step] = link // ranks
                link = links[step, link // ranks, link % ranks]


def best_paths(lattice: Lattice, weights: Weights, count: int) -> Paths:
    labels, longest = weights.label_count, lattice.longest
    if not isinstance(count, int | np.integer) or not 1 <= count <= MOST_PATHS:
        raise WenmaiError(f"Ask for 1 to {MOST_PATHS} labellings, not {count!r}.")
    if longest * labels * count > _MOST_LINKS:
        raise WenmaiError(
            f"{count} labellings of {longest:,} tokens take too much memory. "
            "Ask for fewer, or split the sequence."
        )
    paths = Paths(
        np.zeros((count, len(lattice.starts) - 1), np.int32),
        np.full((len(lattice.bounds) - 1, count), -np.inf),
    )
    links = np.zeros((longest, labels, count), np.int32)
    _best_paths(lattice, weights.emissions, weights.transitions.T.copy(), links, paths)
    logarithms = paths.probabilities - marginals_and_log_sums(lattice, weights)[1][:, None]
    chances = np.where(logarithms > -np.inf, np.exp(np.minimum(logarithms, 0)), np.nan)
    return Paths(paths.labels, chances)
