"""Context rules that correct a tagger, mined from its errors by support and confidence."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from wenmai.compiled.keytable import KeyTable
from wenmai.compiled.threads import shared_property
from wenmai.crf.templates import Template, feature_matrix
from wenmai.files.models import Stored
from wenmai.language.tagging.tokens import TaggerTokens
from wenmai.text.codes import to_text

_WORD, _TAG = range(2)
_AROUND: list[Template] = [
    [],
    [(-1, _TAG)],
    [(1, _TAG)],
    [(-1, _WORD)],
    [(1, _WORD)],
    [(-1, _TAG), (1, _TAG)],
    [(-2, _TAG), (-1, _TAG)],
    [(1, _TAG), (2, _TAG)],
]
# Each context holds the tag that the word has now, with or without the word.
_CONTEXTS: list[Template] = [
    [(0, _TAG), *word, *around] for word in ([], [(0, _WORD)]) for around in _AROUND
]


class Thresholds(NamedTuple):
    """A rule must mend `support` errors, and be right in `confidence` of the places it fits."""

    support: int = 3
    confidence: float = 0.6


class Rules:
    """A list of rules, of which the first to fit wins. `figures` is (new tag, support, places)."""

    def __init__(self, keys: np.ndarray, figures: np.ndarray, conditions: list[str]) -> None:
        self.keys, self.figures, self.conditions = keys, figures, conditions

    @classmethod
    def mined(
        cls,
        tokens: TaggerTokens,
        words: np.ndarray,
        guesses: np.ndarray,
        tags: np.ndarray,
        labels: Sequence[str],
        least: Thresholds,
    ) -> "Rules":
        columns = np.stack([words, guesses])
        wrong = np.flatnonzero(guesses != tags)
        found = []
        for number, context in enumerate(_CONTEXTS):
            table = KeyTable()
            places = feature_matrix(columns, tokens.bounds, [context], table.add)[:, 0]
            _, firsts, support = np.unique(
                places[wrong] * np.int64(len(labels)) + tags[wrong],
                return_index=True,
                return_counts=True,
            )
            example = wrong[firsts]
            fitting = np.bincount(places)[places[example]]
            harmed = np.bincount(places, guesses == tags)[places[example]]
            kept = (support >= least.support) & (support >= least.confidence * fitting)
            # A key's low bits number its template, and here it was the only one.
            keys = table.keys()[places[example] - 1] | number
            rows = [keys, tags[example], support, fitting, example, np.full(len(keys), number)]
            found.append(np.stack(rows, axis=1)[kept & (support > harmed)])
        rules = np.concatenate(found)
        # Of two equally confident rules, the one with more evidence goes first.
        rules = rules[np.argsort(-rules[:, 2] / (rules[:, 3] + 2), kind="stable")]
        rules = rules[np.sort(np.unique(rules[:, 0], return_index=True)[1])]
        conditions = [
            _condition(tokens, guesses, labels, example, _CONTEXTS[number])
            for example, number in rules[:, 4:].tolist()
        ]
        return cls(rules[:, 0].copy(), rules[:, 1:4].astype(np.int32), conditions)

    @shared_property
    def _table(self) -> KeyTable:
        return KeyTable(self.keys)

    def corrected(self, words: np.ndarray, guesses: np.ndarray, bounds: np.ndarray) -> np.ndarray:
        fitting = feature_matrix(np.stack([words, guesses]), bounds, _CONTEXTS, self._table.find)
        # Where no rule fits, 0 - 1 wraps round to the largest number.
        first = (fitting.view(np.uint32) - np.uint32(1)).min(axis=1)
        changed = first < len(self.keys)
        tags = guesses.copy()
        tags[changed] = self.figures[first[changed], 0]
        return tags

    def stored(self) -> Stored:
        return Stored({"keys": self.keys, "figures": self.figures}, {"conditions": self.conditions})

    @classmethod
    def restored(cls, stored: Stored) -> "Rules":
        return cls(**stored.arrays, conditions=stored.settings["conditions"])


def _condition(
    tokens: TaggerTokens, tags: np.ndarray, labels: Sequence[str], token: int, context: Template
) -> str:
    """Spell a rule's condition, as `tag[0]=v word[-1]=的`. An empty value is the edge."""
    sentence = np.searchsorted(tokens.bounds, token, "right")
    parts = []
    for offset, column in context:
        at, value = token + offset, ""
        if tokens.bounds[sentence - 1] <= at < tokens.bounds[sentence]:
            word = tokens.codes[tokens.starts[at] : tokens.ends[at]]
            value = labels[tags[at]] if column == _TAG else to_text(word)
        parts.append(f"{'tag' if column == _TAG else 'word'}[{offset}]={value}")
    return " ".join(parts)
