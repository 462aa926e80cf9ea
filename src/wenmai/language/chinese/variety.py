"""What the labeller knows beyond the plain model: how varied each string's neighbours are."""

import numpy as np

from wenmai.crf.templates import Template
from wenmai.language.chinese.columns import BEGINS, COLUMNS, ENDS, PAIR, TEMPLATES
from wenmai.strings.statistics import StringStatistics

LENGTHS = (2, 3, 4)

# A string's left variety speaks of the gap before it, and its right variety of the gap after it.
LABELLER_TEMPLATES: list[Template] = [
    *TEMPLATES,
    *(
        [(offset, COLUMNS + 2 * number + side)]
        for number, length in enumerate(LENGTHS)
        for side, offsets in enumerate([(0, 1), (1 - length, -length)])
        for offset in offsets
    ),
]
# The templates through which a model remembers particular words.
KNOWS_WORDS = np.array([cells[0][1] in (PAIR, BEGINS, ENDS) for cells in LABELLER_TEMPLATES])


def rank(counts: np.ndarray) -> np.ndarray:
    """Return floor(log2 count), and -1 for 0."""
    return np.frexp(counts)[1] - 1


def variety_columns(statistics: StringStatistics) -> np.ndarray:
    """Return, by length, the left and the right rank of the string that starts at each unit."""
    levels = [statistics.level(length) for length in LENGTHS]
    return np.array(
        [
            rank(side).astype(np.int8)[level.ids]
            for level in levels
            for side in (level.left, level.right)
        ]
    )
