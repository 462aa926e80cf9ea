"""Labelled patterns, and the sentences that they label."""

import re
from collections.abc import Iterable
from itertools import chain, product
from math import prod
from pathlib import Path

import numpy as np

from wenmai.academic.views import CITATION, NAME, NUMBER, View, Views, plain
from wenmai.errors import WenmaiError
from wenmai.files.tables import read_table
from wenmai.strings.lexicon import Lexicon
from wenmai.text.codes import bounds_of

SHIPPED_PATTERNS = Path(__file__).with_name("patterns.csv")
OPENING = "^"
UNLABELLED = -1
_SLOT = re.compile(r"(?:\w[\w'’-]*|[^\w\s|])(?:\s*\|\s*(?:\w[\w'’-]*|[^\w\s|]))*")
_MOST_READINGS = 5000
PATTERN_COLUMNS, MOVE_COLUMNS = ("pattern", "patterns"), ("move", "moves", "label")
_GAP = re.compile(r"\*|\.{3}|…|_{2}")
_OPEN_ENDS = re.compile(r"^(?:[*…_\s]|\.{3})+|(?:[*…_\s]|\.{3})+$")
_CONTRACTION = re.compile(r"(\w+?)(n['’]t|['’](?:s|re|ve|ll|d|m))", re.IGNORECASE)


def _slots(pattern: str) -> list[list[str]]:
    """Return the words of each slot: `we propose|present` has two, and the second two words."""
    slots: list[list[str]] = []
    for slot in _SLOT.findall(pattern):
        # The analysis takes `don't` as two words.
        parts = _CONTRACTION.fullmatch(slot)
        slots += [[parts[1]], [parts[2]]] if parts else [list(map(str.strip, slot.split("|")))]
    return [[w if w in (NAME, NUMBER, CITATION) else plain(w) for w in slot] for slot in slots]


def _read_pairs(path: str | Path, encoding: str | None) -> list[tuple[str, str]]:
    table = read_table(path, [*PATTERN_COLUMNS, *MOVE_COLUMNS], encoding=encoding)
    columns = table[table.require(*PATTERN_COLUMNS)], table[table.require(*MOVE_COLUMNS)]
    moves: dict[str, str] = {}
    for row, (written, move) in enumerate(zip(*columns, strict=True)):
        pattern, move = _OPEN_ENDS.sub("", written), move.strip()
        if not pattern or not move:
            continue
        if _GAP.search(pattern):
            raise WenmaiError(
                f"{table.place(row)}: {pattern[:60]!r} has a gap, which would match nothing. "
                "List the words that may fill it, as in: we show|argue that."
            )
        if moves.setdefault(pattern, move).casefold() != move.casefold():
            raise WenmaiError(
                f"{table.place(row)}: {pattern[:60]!r} is both {moves[pattern]} and {move}. "
                "Keep one."
            )
    if not moves:
        raise WenmaiError(f"{path} gives no pattern a move. Fill in its `move` column.")
    return list(moves.items())


class Patterns:
    """Pairs of a pattern and its move. A pattern may match words, lemmas or chunk heads."""

    def __init__(self, pairs: Iterable[tuple[str, str]]) -> None:
        self.pairs = list(pairs)
        self.moves = sorted({move for _, move in self.pairs})
        self.readings: dict[tuple[str, ...], str] = {}
        for pattern, move in self.pairs:
            slots = _slots(pattern)
            if not slots or prod(map(len, slots)) > _MOST_READINGS:
                raise WenmaiError(
                    f"The pattern {pattern[:60]!r} must have 1 to {_MOST_READINGS:,} readings. "
                    "Write it as several patterns."
                )
            self.readings.update(dict.fromkeys(product(*slots), move))
        words = dict.fromkeys(chain([OPENING], *self.readings))
        self._numbers = {word: number for number, word in enumerate(words, 1)}
        symbols = np.array([self._numbers[word] for each in self.readings for word in each])
        self._lexicon = Lexicon(symbols, bounds_of(map(len, self.readings)))
        self._moves = np.array([self.moves.index(move) for move in self.readings.values()])

    @classmethod
    def read(cls, *paths: str | Path, encoding: str | None = None) -> "Patterns":
        """Read tables with the columns `pattern` and `move`. By default, the shipped one.

        Rows without a move are passed over, so a mined list may be labelled in part. A later
        table overrules an earlier one.
        """
        pairs = [p for path in paths or [SHIPPED_PATTERNS] for p in _read_pairs(path, encoding)]
        spellings: dict[str, str] = {}
        return cls((p, spellings.setdefault(move.casefold(), move)) for p, move in pairs)

    def _matches(self, view: View) -> np.ndarray:
        """Return rows of sentence, length, reading, first token and last token."""
        numbers = np.array([self._numbers.get(text, 0) for text in view.strings.texts], np.uint32)
        opened = np.insert(numbers.take(view.strings.ids), view.bounds[:-1], 1)
        bounds = view.bounds + np.arange(len(view.bounds))
        starts, ends, readings = self._lexicon.find(opened, bounds)
        sentences = np.searchsorted(bounds, starts, "right") - 1
        places = np.insert(view.places, view.bounds[:-1], -1)
        firsts = places[np.minimum(starts + (opened[starts] == 1), ends - 1)]
        return np.array([sentences, ends - starts, readings, firsts, places[ends - 1]], np.int64)

    def label(self, views: Views, moves: list[str]) -> tuple[np.ndarray, np.ndarray]:
        """Return each sentence's place in `moves` by its longest pattern, and where that lies."""
        found = np.hstack([self._matches(v) for v in (views.words, views.lemmas, views.heads)])
        found = found[:, np.lexsort((found[3], -found[1], found[0]))]
        sentences, _, readings, firsts, lasts = found[:, np.unique(found[0], return_index=True)[1]]
        labels = np.full(len(views.analysis), UNLABELLED)
        labels[sentences] = np.array(list(map(moves.index, self.moves)))[self._moves[readings]]
        spans = np.zeros((len(labels), 2), np.int64)
        spans[sentences] = np.column_stack([firsts, lasts + 1]).clip(0)
        return labels, spans
