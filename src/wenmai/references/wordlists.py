"""What a model knows of words and phrases besides its training: cue words, names and places."""

import tomllib
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import Self

import numpy as np

from wenmai.compiled.keytable import KeyTable
from wenmai.files.models import Stored
from wenmai.references.passage import passages_of
from wenmai.references.tokens import MARKS, tokenize

# An entry is a cue class in its low bits, and above them a bit for each list that holds it.
CUE_BITS = 5
CUE_MASK = (1 << CUE_BITS) - 1
LISTS = ("given", "family", "common", "place", "journal", "publisher")
PHRASE_FACTOR = 0x2545F4914F6CDD1D


@cache
def cue_words() -> dict[str, list[str]]:
    table = tomllib.loads(Path(__file__).with_name("cues.toml").read_text("utf-8"))
    return {name: words.split() for name, words in table.items()}


def cue(name: str) -> int:
    return list(cue_words()).index(name) + 1


def _keys(phrases: Iterable[str]) -> np.ndarray:
    """Return the key that a segment of each phrase's words has."""
    tokens = tokenize(passages_of(list(phrases)))
    keys = np.zeros(len(tokens.bounds) - 1, np.int64)
    for step in range(np.diff(tokens.bounds).max(initial=0)):
        open_ = np.flatnonzero(tokens.bounds[:-1] + step < tokens.bounds[1:])
        open_ = open_[tokens.kinds[tokens.bounds[open_] + step] < MARKS]
        keys[open_] = keys[open_] * PHRASE_FACTOR + tokens.words[tokens.bounds[open_] + step]
    return keys


class WordLists:
    """A model's own word lists, so that a later change of the cue words leaves it as it was."""

    def __init__(self, keys: np.ndarray, entries: np.ndarray) -> None:
        self.keys, self.entries = keys, entries
        self.table = KeyTable(keys)

    @classmethod
    def of(cls, lists: Mapping[str, Iterable[str]]) -> Self:
        table = KeyTable()
        cues = {cue(name): table.add(_keys(words)) for name, words in cue_words().items()}
        members = {LISTS.index(name): table.add(_keys(words)) for name, words in lists.items()}
        entries = np.zeros(len(table) + 1, np.int16)
        for number in sorted(cues, reverse=True):
            entries[cues[number]] = number
        for bit, ids in members.items():
            entries[ids] |= 1 << CUE_BITS + bit
        return cls(table.keys(), entries)

    def stored(self) -> Stored:
        return Stored({"keys": self.keys, "entries": self.entries}, {})
