"""The CRF that labels fields, under any set of labels.

Each field has two states: one for its tokens, and one for the punctuation and cue words that
follow it. The second lets the chain remember which field came last.
"""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from wenmai.crf.forward_backward import marginals
from wenmai.crf.model import TemplateCRF
from wenmai.crf.online import Training
from wenmai.crf.viterbi import viterbi
from wenmai.references.features import FIELD_TEMPLATES
from wenmai.references.passage import Field
from wenmai.references.tokens import MARKS, ReferenceTokens
from wenmai.text.codes import bounds_of, owners, ranges


class Runs(NamedTuple):
    """Runs of tokens with one label, from `firsts` up to `ends`. `bounds` groups them."""

    bounds: np.ndarray
    firsts: np.ndarray
    ends: np.ndarray
    labels: np.ndarray
    confidences: np.ndarray

    def fields(self, tokens: ReferenceTokens, names: Sequence[str]) -> list[list[Field]]:
        columns = (
            tokens.starts[self.firsts].tolist(),
            tokens.ends[self.ends - 1].tolist(),
            np.array(names, object)[self.labels].tolist(),
            self.confidences.astype(np.float64).round(3).tolist(),
        )
        # Field's own constructor is Python code, and would cost more than the decoding.
        flat = [tuple.__new__(Field, row) for row in zip(*columns, strict=True)]
        return [flat[first:end] for first, end in pairwise(self.bounds.tolist())]


def decode(
    crf: TemplateCRF, columns: np.ndarray, bounds: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Return the best path, and the probability of each of its steps."""
    lattice = crf.lattice(columns, bounds)
    chances = marginals(lattice, crf.weights)
    path = chances.argmax(axis=1)
    steps = np.arange(len(path))
    # Where all the doubts add up to less than a half, no other path can be likelier.
    doubts = np.bincount(owners(bounds), 1 - chances[steps, path], len(bounds) - 1)
    if len(doubtful := np.flatnonzero(doubts >= 0.5)):
        rest, places = lattice.select(doubtful)
        path[places] = viterbi(rest, crf.weights)
    # On unseen references the model is too sure of itself. Halving the log odds mends that.
    sure = chances[steps, path].clip(max=1)
    return path, np.sqrt(sure) / (np.sqrt(sure) + np.sqrt(1 - sure))


def runs_of(labels: np.ndarray, chances: np.ndarray, bounds: np.ndarray) -> Runs:
    """Group labels from 0 up into runs, each as sure as its least sure token or neighbour."""
    opens = np.ones(len(labels) + 1, np.bool_)
    opens[1:-1] = labels[1:] != labels[:-1]
    edge = np.zeros(len(labels) + 1, np.bool_)
    edge[bounds] = True
    cuts = np.flatnonzero(opens | edge)
    firsts, ends = cuts[:-1], cuts[1:]
    sure = np.minimum.reduceat(chances, firsts) if len(firsts) else chances
    sure = np.minimum(sure, np.where(edge[ends], 1, chances.take(ends, mode="clip")))
    sure = np.minimum(sure, np.where(edge[firsts], 1, chances[firsts - 1]))
    kept = labels[firsts] >= 0
    firsts = firsts[kept]
    return Runs(np.searchsorted(firsts, bounds), firsts, ends[kept], labels[firsts], sure[kept])


def token_ranges(
    tokens: ReferenceTokens, spans: Iterable[Sequence[Sequence]]
) -> tuple[np.ndarray, ...]:
    """Return the first token in, and the one after, each passage's (start, end, ...) spans."""
    rows = [(owner, span[0], span[1]) for owner, group in enumerate(spans) for span in group]
    table = np.array(rows, np.int64).reshape(-1, 3)
    places = owners(tokens.bounds).astype(np.int64) << 32 | tokens.starts
    return tuple(np.searchsorted(places, table[:, 0] << 32 | table[:, side]) for side in (1, 2))


def token_labels(
    tokens: ReferenceTokens, spans: Sequence[Sequence[Field]], names: Sequence[str]
) -> np.ndarray:
    """Return the place of each token's label in `names`, or -1 outside every span."""
    firsts, ends = token_ranges(tokens, spans)
    numbers = np.array([names.index(span.label) for group in spans for span in group], np.int32)
    labels = np.full(len(tokens.kinds), -1, np.int32)
    labels[ranges(firsts, ends)[0]] = np.repeat(numbers, ends - firsts)
    return labels


def _without_edge_marks(runs: Runs, tokens: ReferenceTokens) -> Runs:
    words = np.flatnonzero(tokens.kinds < MARKS)
    first, end = np.searchsorted(words, runs.firsts), np.searchsorted(words, runs.ends)
    kept = first < end
    firsts, ends = words[first[kept]], words[end[kept] - 1] + 1
    bounds = bounds_of(kept)[runs.bounds]
    return Runs(bounds, firsts, ends, runs.labels[kept], runs.confidences[kept])


def gold_runs(
    tokens: ReferenceTokens, fields: Sequence[Sequence[Field]], names: Sequence[str]
) -> Runs:
    labels = token_labels(tokens, fields, names)
    return _without_edge_marks(runs_of(labels, np.ones(len(labels)), tokens.bounds), tokens)


def _log_transitions(states: np.ndarray, bounds: np.ndarray, edge: int) -> np.ndarray:
    """Count the transitions. Started from zero, they stay too weak to keep a title whole."""
    bounds = np.unique(bounds)
    before = np.roll(states, 1)
    before[bounds[:-1]] = edge
    counts = np.full((edge + 1, edge + 1), 0.05)
    np.add.at(counts, (before, states), 1)
    np.add.at(counts, (states[bounds[1:] - 1], edge), 1)
    return np.log(counts / counts.sum(axis=1, keepdims=True))


def untrained_tagger(fields: Sequence[str]) -> TemplateCRF:
    """Return a CRF whose state 0 is before any field, and `2f + 1` and `2f + 2` are field `f`'s."""
    states = ["", *(state for field in fields for state in (field, f"after {field}"))]
    legal = np.ones((len(states) + 1, len(states) + 1), np.bool_)
    for filler in range(0, len(states), 2):
        legal[:, filler] = False
        legal[[filler, filler - 1], filler] = True
    return TemplateCRF(states, FIELD_TEMPLATES, legal)


def field_labels(crf: TemplateCRF) -> tuple[str, ...]:
    return tuple(crf.labels[1::2])


def train_tagger(
    crf: TemplateCRF,
    tokens: ReferenceTokens,
    columns: np.ndarray,
    fields: Sequence[Sequence[Field]],
    training: Training,
) -> TemplateCRF:
    runs = gold_runs(tokens, fields, field_labels(crf))
    states = np.zeros(len(tokens.kinds), np.int32)
    passage_ends = tokens.bounds[owners(runs.bounds) + 1]
    nexts = np.minimum(np.append(runs.firsts[1:], len(states)), passage_ends)
    for firsts, ends, state in ((runs.firsts, runs.ends, 1), (runs.ends, nexts, 2)):
        states[ranges(firsts, ends)[0]] = np.repeat(2 * runs.labels + state, ends - firsts)
    if not len(crf.keys):
        crf.weights.transitions[:] += _log_transitions(states, tokens.bounds, len(crf.labels))
    return crf.trained(columns, tokens.bounds, states, training)


def tag_fields(crf: TemplateCRF, tokens: ReferenceTokens, columns: np.ndarray) -> Runs:
    path, chances = decode(crf, columns, tokens.bounds)
    labels = np.where(path & 1, path >> 1, -1)
    return _without_edge_marks(runs_of(labels, chances, tokens.bounds), tokens)
