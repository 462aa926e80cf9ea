"""Counting the words of a matrix by their stems."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from wenmai.compiled.keytable import KeyTable
from wenmai.language.tokens import Tokens
from wenmai.learn.columns import count_ids


def stem_merging(
    words: Sequence[str], bounds: np.ndarray | None = None
) -> tuple[KeyTable, csr_array]:
    """Return the stems' keys, and a words × stems matrix. A Chinese word is its own stem.

    With `bounds`, row `i` stands for the words from `bounds[i]`, so that rows may be empty.
    """
    tokens, stems = Tokens.whole(words), KeyTable(room=len(words))
    numbers = stems.add(tokens.stem_keys(tokens.keys()))
    return stems, count_ids(numbers, tokens.bounds if bounds is None else bounds, len(stems))
