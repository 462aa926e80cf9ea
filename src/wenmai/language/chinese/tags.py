"""The six tags that say where in its word a unit stands."""

import numpy as np

from wenmai.language.units import CUT, JOIN

NAMES = ("B1", "B2", "B3", "M", "E", "S")
B1, B2, B3, M, E, S = range(6)
STARTS_WORD = np.isin(range(6), (B1, S))


def legal_transitions() -> np.ndarray:
    edge = len(NAMES)
    legal = np.zeros((edge + 1, edge + 1), bool)
    legal[[B1, B2, B3, M], [B2, B3, M, M]] = True
    legal[[B1, B2, B3, M], E] = True
    legal[np.ix_([E, S, edge], [B1, S, edge])] = True
    return legal


def tag_in_word(offsets: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    last = np.where(lengths == 1, S, E)
    return np.where(offsets == lengths - 1, last, np.minimum(offsets, M)).astype(np.int32)


def tags_of(begins: np.ndarray) -> np.ndarray:
    """Return the tags that a mask of the units that begin a word implies."""
    firsts = np.flatnonzero(begins)
    lengths = np.diff(firsts, append=len(begins))
    return tag_in_word(np.arange(len(begins)) - firsts.repeat(lengths), lengths.repeat(lengths))


def allowed_tags(rules: np.ndarray) -> np.ndarray:
    """Return the units × tags mask that obeys each unit's rule."""
    allowed = np.ones((len(rules), len(NAMES)), bool)
    allowed[rules == CUT] = STARTS_WORD
    allowed[rules == JOIN] = ~STARTS_WORD
    return allowed
