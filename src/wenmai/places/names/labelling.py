"""Training labels from a list of names.

Every listed name is labelled at once. No list is whole, so whatever could be an unlisted name is
left open: any labelling of it counts as right, and it teaches nothing.
"""

from collections import Counter
from collections.abc import Iterable

import numpy as np

from wenmai.compiled.kernel import kernel
from wenmai.places.names import features
from wenmai.places.names.features import FROM_PHRASE_START, ROLE, SHAPE, TO_LANDMARK, PageTokens
from wenmai.places.names.tagger import FIRST, INSIDE, LABELS, LAST, OUTSIDE, SINGLE
from wenmai.strings.lexicon import Lexicon, Matches
from wenmai.text.characters import fold, fold_codes
from wenmai.text.codes import ranges, to_codes

# Shorter entries, such as 全家, are as often ordinary words.
_SHORTEST_SURE = 3
_LONGEST_NAME = 20
_LEAST_ENDINGS = 20


class NameList:
    """Names match in either script, width and case."""

    def __init__(self, names: Iterable[str]) -> None:
        spaced = (" ".join(name.split()) for name in names)
        self.names = [name for name in fold("\n".join(spaced)).split("\n") if len(name) > 1]
        self.lexicon = Lexicon.of(self.names)

    def find(self, text: str) -> Matches:
        """Return the longest name at each place, from left to right."""
        return self.lexicon.find(fold_codes(to_codes(text))).longest()

    def endings(self) -> list[str]:
        """Return the last two characters of many names: the list's own landmark words."""
        counts = Counter(name[-2:] for name in set(self.names) if len(name) > 3)
        least = max(_LEAST_ENDINGS, len(self.names) // 2000)
        common = (ending for ending, count in counts.items() if count >= least)
        return sorted(ending for ending in common if ending.isalpha() and not ending.isascii())


@kernel
def _open_phrases(bounds: np.ndarray, columns: np.ndarray, unsure: np.ndarray) -> None:
    """Leave open quotations, what leads up to a product word, and words beside an address."""
    shapes = columns[SHAPE]
    for line in range(len(bounds) - 1):
        first, end = bounds[line], bounds[line + 1]
        opening = clause = first
        for token in range(first, end):
            if shapes[token] == features.OPENING:
                opening = token
            elif shapes[token] == features.CLOSING and token - opening <= _LONGEST_NAME:
                unsure[opening + 1 : token] = True
            elif shapes[token] == features.STOP:
                clause = token + 1
            elif shapes[token] == features.ADDRESS:
                unsure[max(clause, token - _LONGEST_NAME) : token] = True
            elif columns[ROLE, token] & features.PRODUCT:
                unsure[token + 1 - min(columns[FROM_PHRASE_START, token], 6) : token + 1] = True


def doubtful_tokens(tokens: PageTokens) -> np.ndarray:
    """Return where the text itself suggests a name."""
    shapes = tokens.columns[SHAPE]
    is_capitalised = np.isin(shapes, (features.CAPITALISED, features.UPPER))
    unsure = is_capitalised | (tokens.columns[TO_LANDMARK] != 0)
    _open_phrases(tokens.bounds, tokens.columns, unsure)
    # The spaces and signs within a name, as in Mr. Bean & Co.
    for _ in range(2):
        joins = np.isin(shapes[1:-1], (features.SPACE, features.JOINER))
        unsure[1:-1] |= joins & (unsure[:-2] | unsure[2:])
    return unsure


def allowed_labels(
    tokens: PageTokens, starts: np.ndarray, ends: np.ndarray, unsure: np.ndarray
) -> np.ndarray:
    """Return a tokens × labels mask, from names' spans and the tokens that may be in others."""
    allowed = np.zeros((len(tokens.starts), len(LABELS)), np.bool_)
    allowed[:, OUTSIDE] = True
    allowed[unsure & (tokens.columns[SHAPE] < features.ADDRESS)] = True
    if not len(allowed):
        return allowed
    first = np.searchsorted(tokens.starts, starts).clip(max=len(allowed) - 1)
    last = np.searchsorted(tokens.ends, ends).clip(max=len(allowed) - 1)
    # Not the bar in barber, nor a name within an address.
    placeholders = np.append(0, np.cumsum(tokens.columns[SHAPE] >= features.ADDRESS))
    whole = (tokens.starts[first] == starts) & (tokens.ends[last] == ends)
    whole &= placeholders[last + 1] == placeholders[first]
    is_sure = ends - starts >= _SHORTEST_SURE
    allowed[ranges(first[whole & ~is_sure], last[whole & ~is_sure] + 1)[0]] = True
    first, last = first[whole & is_sure], last[whole & is_sure]
    inner = ranges(first, last + 1)[0]
    labels = np.full(len(allowed), INSIDE)
    labels[first], labels[last] = FIRST, LAST
    labels[first[first == last]] = SINGLE
    allowed[inner] = labels[inner, None] == np.arange(len(LABELS))
    return allowed
