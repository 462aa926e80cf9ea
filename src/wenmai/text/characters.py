"""Each character's class, and its one-to-one folds. Folding never moves an offset.

`fold` joins widths, cases and scripts: models and indexes read it. `spell` does the same, but
keeps apart the Traditional characters that share a Simplified form, such as 髮 and 發.
"""

import json
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from wenmai.text.codes import to_codes, to_text

TABLE_FILE = Path(__file__).with_name("characters.json")
CODE_POINTS = 0x110000
# PHONETIC is kana and bopomofo. MARK is whatever clings to the character before it.
SPACE, HAN, LETTER, DIGIT, PHONETIC, MARK, EMOJI, FLAG, SYMBOL = range(9)
CLASS_SHIFT = 24
CODE_MASK = (1 << CLASS_SHIFT) - 1


class Tables(NamedTuple):
    """Indexed by code point. `packed` is the class and the fold in one number, for kernels."""

    classes: np.ndarray
    folds: np.ndarray
    packed: np.ndarray


@cache
def _data() -> dict:
    return json.loads(TABLE_FILE.read_text("utf-8"))


@cache
def tables() -> Tables:
    classes = np.repeat(np.array(_data()["classes"], np.uint8), _data()["run_lengths"])
    folds = np.arange(CODE_POINTS, dtype=np.uint32)
    folds[to_codes(_data()["fold_from"])] = to_codes(_data()["fold_to"])
    packed = classes.astype(np.uint32)
    packed <<= CLASS_SHIFT
    packed |= folds
    return Tables(classes, folds, packed)


@cache
def spellings() -> np.ndarray:
    table = tables().folds.copy()
    table[to_codes(_data()["spell_from"])] = to_codes(_data()["spell_to"])
    return table


def shared_characters() -> str:
    """Simplified forms of other characters that Traditional text also uses, such as 干 and 后."""
    return _data()["shared"]


@cache
def scripts() -> np.ndarray:
    """Return 1 for each character of Simplified text alone, -1 for Traditional, and else 0."""
    table = np.zeros(CODE_POINTS, np.int8)
    changed = to_codes(_data()["fold_from"])
    table[changed[tables().classes[changed] == HAN]] = -1
    table[to_codes(_data()["simplified"])] = 1
    return table


def fold_codes(codes: np.ndarray) -> np.ndarray:
    return tables().folds.take(codes)


def fold(text: str) -> str:
    return to_text(fold_codes(to_codes(text)))


def spell(text: str) -> str:
    return to_text(spellings().take(to_codes(text)))
