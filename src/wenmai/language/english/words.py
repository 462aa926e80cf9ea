"""From the segmenter's tokens to the words that English treebanks have."""

import numpy as np

from wenmai.language.tagging.tokens import TaggerTokens
from wenmai.text.characters import LETTER, tables
from wenmai.text.codes import bounds_of

# Longer ones come later, and so win.
CLITICS = ("'s", "'d", "'m", "'ll", "'re", "'ve", "n't")
_APOSTROPHE, _CURLY, _DOT = map(ord, "'’.")
_LONGEST_ABBREVIATION = 6


def split_clitics(tokens: TaggerTokens) -> tuple[TaggerTokens, np.ndarray]:
    """Return the tokens with `don't` as `do` and `n't`, and the place of each one's first part."""
    codes, starts, ends, bounds = tokens
    marks = np.flatnonzero((codes == _APOSTROPHE) | (codes == _CURLY))
    holders = np.unique(np.searchsorted(ends, marks, "right"))
    holders = holders[holders < len(ends)]
    sizes = np.zeros(len(holders), np.int64)
    for clitic in CLITICS if len(holders) else ():
        places = ends[holders, None] + np.arange(-len(clitic), 0)
        tails = tables().folds.take(codes.take(places, mode="clip"))
        tails[tails == _CURLY] = _APOSTROPHE
        fits = (tails == list(map(ord, clitic))).all(axis=1) & (places[:, 0] > starts[holders])
        sizes[fits] = len(clitic)
    holders, sizes = holders[sizes > 0], sizes[sizes > 0]
    parts = np.ones(len(starts), np.int64)
    parts[holders] = 2
    firsts, cuts = bounds_of(parts), ends[holders] - sizes
    starts, ends = np.insert(starts, holders + 1, cuts), np.insert(ends, holders, cuts)
    return TaggerTokens(codes, starts, ends, firsts[bounds]), firsts[:-1]


def join_abbreviations(sentences: TaggerTokens) -> TaggerTokens:
    """Join a full stop inside a sentence to the short word before it, as in `Fig.` or `al.`"""
    codes, starts, ends, bounds = sentences
    stops = np.flatnonzero((codes[starts] == _DOT) & (ends - starts == 1))
    next_bound = np.searchsorted(bounds, stops, "right")
    stops = stops[(bounds[next_bound - 1] < stops) & (stops + 1 < bounds[next_bound])]
    classes = tables().classes
    # Before a closing quotation mark, the stop still ends the sentence.
    is_quoted = np.isin(codes[starts[stops + 1]], list(map(ord, "\"'”’")))
    stops = stops[
        (ends[stops - 1] == starts[stops])
        & (classes[codes[starts[stops] - 1]] == LETTER)
        & (ends[stops - 1] - starts[stops - 1] <= _LONGEST_ABBREVIATION)
        & ~is_quoted
    ]
    bounds = bounds - np.searchsorted(stops, bounds)
    return TaggerTokens(codes, np.delete(starts, stops), np.delete(ends, stops - 1), bounds)
