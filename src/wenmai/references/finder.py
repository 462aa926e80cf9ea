"""The CRF that finds where references start and end, in a note, in prose or in a list."""

from collections.abc import Sequence

import numpy as np

from wenmai.crf.forward_backward import marginals
from wenmai.crf.model import TemplateCRF
from wenmai.crf.online import Training
from wenmai.crf.viterbi import viterbi
from wenmai.references.features import FINDER_TEMPLATES
from wenmai.references.labels import NAME_PARTS, meaning
from wenmai.references.passage import Field, Passage
from wenmai.references.tagger import Runs, token_ranges
from wenmai.references.tokens import ReferenceTokens
from wenmai.text.codes import ranges

# The states inside a work follow its usual order, so that two titles suggest two works.
STATES = ("outside", "first", "head", "title", "tail", "last")
_OUTSIDE, _FIRST, _HEAD, _TITLE, _TAIL, _LAST = range(len(STATES))


def untrained_finder() -> TemplateCRF:
    """Return a CRF over the shared columns and, for lists, one of the `layout` of their lines."""
    legal = np.zeros((len(STATES) + 1, len(STATES) + 1), np.bool_)
    for state in (_FIRST, _HEAD, _TITLE, _TAIL):
        legal[state, max(state, _HEAD) : _LAST + 1] = True
    for state in (_OUTSIDE, _FIRST, _LAST, -1):
        legal[state, [_OUTSIDE, _FIRST, -1]] = True
    return TemplateCRF(STATES, FINDER_TEMPLATES, legal)


def _title(fields: Sequence[Field], start: int, end: int) -> tuple[int, int]:
    """Return where a work's first title stands, or else an empty span after its authors."""
    inside = [field for field in fields if start <= field.start < end]
    for field in inside:
        if meaning(field.label) in ("title", "book"):
            return field.start, min(field.end, end)
    names = [f.end for f in inside if f.label == "author" or f.label.lower() in NAME_PARTS]
    return (min(max(names, default=start), end),) * 2


def _with(columns: np.ndarray, layout: np.ndarray | None) -> np.ndarray:
    return np.vstack([columns, np.zeros(columns.shape[1], np.int64) if layout is None else layout])


def train_finder(
    crf: TemplateCRF,
    tokens: ReferenceTokens,
    columns: np.ndarray,
    passages: Sequence[Passage],
    training: Training,
    layout: np.ndarray | None = None,
) -> TemplateCRF:
    firsts, ends = token_ranges(tokens, [passage.works for passage in passages])
    titles = [[_title(p.fields, *work) for work in p.works] for p in passages]
    title_firsts, title_ends = token_ranges(tokens, titles)
    states = np.zeros(len(tokens.kinds), np.int32)
    for state, first in ((_HEAD, firsts), (_TITLE, title_firsts), (_TAIL, title_ends)):
        states[ranges(first, ends)[0]] = state
    filled = firsts < ends
    states[ends[filled] - 1] = _LAST
    states[firsts[filled]] = _FIRST
    return crf.trained(_with(columns, layout), tokens.bounds, states, training)


def find_works(
    crf: TemplateCRF, tokens: ReferenceTokens, columns: np.ndarray, layout: np.ndarray | None = None
) -> tuple[Runs, np.ndarray]:
    """Return the works, and each token's probability of lying in one."""
    lattice = crf.lattice(_with(columns, layout), tokens.bounds)
    path = viterbi(lattice, crf.weights)
    inside = 1 - marginals(lattice, crf.weights)[:, _OUTSIDE].astype(np.float64)
    firsts = np.flatnonzero(path == _FIRST)
    stops = np.append(np.flatnonzero(path <= _FIRST), len(path))
    ends = stops[np.searchsorted(stops, firsts, "right")]
    sums = np.append(0, inside.cumsum())
    confidences = (sums[ends] - sums[firsts]) / (ends - firsts)
    bounds = np.searchsorted(firsts, tokens.bounds)
    return Runs(bounds, firsts, ends, np.zeros(len(firsts), np.int32), confidences), inside
