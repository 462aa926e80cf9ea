"""Segmentation with ranked strings from raw text as features (Yang and colleagues, 2011)."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from wenmai.compiled.kernel import kernel
from wenmai.compiled.threads import shared_property
from wenmai.crf.model import TemplateCRF
from wenmai.crf.online import Training
from wenmai.errors import require_choice
from wenmai.files.models import Stored, nest
from wenmai.language.chinese import tags
from wenmai.language.chinese.lexicon import Entries
from wenmai.language.chinese.tags import LabelledSymbols
from wenmai.language.units import Units
from wenmai.strings.lexicon import Lexicon
from wenmai.strings.statistics import StringStatistics, log_rank
from wenmai.text.codes import ranges

LONGEST = 5
UNCOVERED = -1
# Net frequency looks for longer repeats than those that become features.
_LONGEST_REPEAT = LONGEST + 1
# The offsets of the characters that each of the six basic templates joins.
_BASE = ((-1,), (0,), (1,), (-1, 0), (0, 1), (-1, 1))
_COUNTS: dict[str, Callable[[StringStatistics, int], np.ndarray]] = {
    "count": lambda statistics, length: statistics.level(length).counts,
    "net": StringStatistics.net_frequency,
    "variety": lambda statistics, length: statistics.level(length).variety,
    "left": lambda statistics, length: statistics.level(length).left,
    "right": lambda statistics, length: statistics.level(length).right,
}
FEATURES = {
    "NONE": (),
    "CNG": ("count",),
    "AVS": ("variety",),
    "LRAVS": ("left", "right"),
    "TCF": ("net",),
    "TCB": ("net",),
}


def ranked_strings(statistics: StringStatistics, symbols: np.ndarray, count: str) -> Entries:
    """Return the repeated strings, best first. Each one's `trust` is its rank plus 1."""
    lengths = range(1, LONGEST + 1)
    ranks = [log_rank(_COUNTS[count](statistics, length)[1:]) for length in lengths]
    starts = np.concatenate([statistics.level(length).places[1:] for length in lengths])
    ends, trust = starts + np.repeat(lengths, list(map(len, ranks))), np.concatenate(ranks) + 1
    order = np.argsort(-trust, kind="stable")[: np.count_nonzero(trust)]
    places, bounds = ranges(starts[order], ends[order])
    return Entries(symbols[places], bounds, trust[order].astype(np.uint8))


@kernel
def _without_overlaps(starts: np.ndarray, ends: np.ndarray, size: int) -> np.ndarray:
    taken, kept = np.zeros(size, np.bool_), np.zeros(len(starts), np.bool_)
    for match in range(len(starts)):
        kept[match] = not taken[starts[match] : ends[match]].any()
        if kept[match]:
            taken[starts[match] : ends[match]] = True
    return kept


def string_columns(strings: Lexicon, symbols: np.ndarray, overlap: bool) -> np.ndarray:
    """Return, with `overlap`, a column for each length: rank × 6 + tag of the best string there.

    Without, one column of tags: higher ranks win, then longer strings. Single characters would
    always win there, and so are left out.
    """
    starts, ends, entries = strings.find(symbols)
    ranks = strings.tags[entries].astype(np.int32) - 1
    if not overlap:
        order = np.lexsort((starts - ends, -ranks))
        order = order[(ends - starts)[order] > 1]
        kept = order[_without_overlaps(starts[order], ends[order], len(symbols))]
        starts, ends, ranks = starts[kept], ends[kept], np.zeros(len(kept), np.int32)
    columns = np.full((LONGEST if overlap else 1, len(symbols)), UNCOVERED, np.int32)
    for length in range(1, LONGEST + 1):
        column, chosen = columns[length - 1 if overlap else 0], ends - starts == length
        for offset, tag in enumerate(tags.tag_in_word(np.arange(length), np.array(length))):
            places = starts[chosen] + offset
            column[places] = np.maximum(column[places], ranks[chosen] * len(tags.NAMES) + tag)
    return columns


@dataclass(frozen=True)
class PublishedModel:
    """The published CRF. `features` pairs a kind of count with whether its strings may overlap."""

    crf: TemplateCRF
    features: list[tuple[str, bool]]
    strings: dict[str, Entries]

    @classmethod
    def train(
        cls,
        gold: LabelledSymbols,
        raw: Units,
        names: Sequence[str],
        overlap: bool,
        training: Training,
    ) -> "PublishedModel":
        """Return a model whose strings are counted in the training and the raw text together."""
        features = []
        for name in map(str.upper, names):
            require_choice("feature", name, FEATURES)
            features += [(count, overlap and name != "TCB") for count in FEATURES[name]]
        width = sum(LONGEST if overlaps else 1 for _, overlaps in features)
        templates = [[(offset, 0) for offset in offsets] for offsets in _BASE]
        templates += [[(0, column + 1)] for column in range(width)]
        blank = cls(TemplateCRF(tags.NAMES, templates, tags.legal_transitions()), features, {})
        model = blank.counting(np.concatenate((gold.units.han, raw.han)))
        columns = model._columns(gold.units)
        crf = model.crf.trained(columns, gold.units.bounds, gold.tags, training).pruned()
        return replace(model, crf=crf)

    def counting(self, symbols: np.ndarray) -> "PublishedModel":
        """Return a model with the strings of more text. Those that it has keep their ranks."""
        statistics = StringStatistics(symbols, _LONGEST_REPEAT)
        strings = {count: ranked_strings(statistics, symbols, count) for count, _ in self.features}
        merged = {count: old + strings[count] for count, old in self.strings.items()}
        return replace(self, strings=strings | merged)

    @shared_property
    def _lexicons(self) -> dict[str, Lexicon]:
        return {count: entries.lexicon() for count, entries in self.strings.items()}

    def _columns(self, units: Units) -> np.ndarray:
        columns = [
            string_columns(self._lexicons[count], units.symbols, overlap)
            for count, overlap in self.features
        ]
        return np.vstack([units.symbols, *columns])

    def begins(self, units: Units) -> np.ndarray:
        allowed = tags.allowed_tags(units.rules)
        return tags.STARTS_WORD[self.crf.predict(self._columns(units), units.bounds, allowed)]

    def stored(self) -> Stored:
        strings = {count: entries.stored() for count, entries in self.strings.items()}
        return nest({"crf": self.crf.stored(np.int16), **strings}, features=self.features)

    @classmethod
    def restored(cls, stored: Stored) -> "PublishedModel":
        features = [(count, overlap) for count, overlap in stored.settings["features"]]
        strings = {count: Entries.restored(stored.part(count)) for count, _ in features}
        return cls(TemplateCRF.restored(stored.part("crf")), features, strings)
