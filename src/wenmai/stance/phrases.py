"""Finding words and phrases in posts, whole, in either script and any case."""

from collections.abc import Sequence

import numpy as np

from wenmai.compiled.kernel import inlined, kernel
from wenmai.stance.posts import plain
from wenmai.strings.lexicon import Lexicon, Matches
from wenmai.text import characters
from wenmai.text.codes import pack


@inlined
def is_spelt(kind: int) -> bool:
    """Return whether characters of this class run together into words."""
    return kind == characters.LETTER or kind == characters.DIGIT


@kernel
def _stand_alone(
    classes: np.ndarray, codes: np.ndarray, found: Matches, is_stem: np.ndarray
) -> np.ndarray:
    alone = np.empty(len(found.starts), np.bool_)
    for match in range(len(alone)):
        start, end = found.starts[match], found.ends[match]
        runs_in = start > 0 and is_spelt(classes[codes[start]])
        runs_in = runs_in and is_spelt(classes[codes[start - 1]])
        runs_on = end < len(codes) and is_spelt(classes[codes[end - 1]])
        runs_on = runs_on and is_spelt(classes[codes[end]]) and not is_stem[found.entries[match]]
        alone[match] = not (runs_in or runs_on)
    return alone


class Phrases:
    """A phrase never matches inside a Latin word or a number, but `vaccin*` has any ending."""

    def __init__(self, phrases: Sequence[str]) -> None:
        self._is_stem = np.array([len(each) > 1 and each[-1] == "*" for each in phrases], bool)
        codes, bounds = pack([each.removesuffix("*") or each for each in phrases])
        self._lexicon = Lexicon(plain(codes), bounds)

    def find(self, codes: np.ndarray, bounds: np.ndarray) -> Matches:
        """Return the matches in `plain` text. Of overlapping ones the first wins, then longest."""
        found = self._lexicon.find(codes, bounds)
        alone = _stand_alone(characters.tables().classes, codes, found, self._is_stem)
        return Matches(*(each[alone] for each in found)).longest()
