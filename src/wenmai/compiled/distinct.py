"""Numbering the distinct keys of an array, without sorting it."""

import numpy as np

from wenmai.compiled.keytable import KeyTable


def distinct(keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return each key's number, from 0 by first appearance, and one place of each number."""
    table = KeyTable(room=len(keys) // 16)
    numbers = table.add(keys)
    numbers -= 1
    examples = np.empty(len(table), np.int64)
    examples[numbers] = np.arange(len(numbers))
    return numbers, examples
