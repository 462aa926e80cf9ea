"""Scoring a parser by the spans of its fields."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from copy import copy

import numpy as np

from wenmai.crf.lattice import Weights
from wenmai.crf.model import TemplateCRF
from wenmai.crf.templates import TEMPLATE_BITS
from wenmai.metrics import precision_recall_f1
from wenmai.references.features import FIELD_GROUPS
from wenmai.references.labels import canonical
from wenmai.references.passage import Field, Passage
from wenmai.references.tagger import gold_runs
from wenmai.references.tokens import tokenize


class FieldCounts:
    """For each field, how many were right, how many were found, and how many there are."""

    def __init__(self) -> None:
        self.right, self.found, self.gold = (Counter[str]() for _ in range(3))

    def add(self, found: Iterable[tuple], gold: Iterable[tuple]) -> None:
        """Count one reference's items, each of which ends with its field's name."""
        ours, theirs = Counter(found), Counter(gold)
        for tally, items in ((self.right, ours & theirs), (self.found, ours), (self.gold, theirs)):
            tally.update(item[-1] for item in items.elements())

    def score(self, fields: Iterable[str] = ()) -> dict[str, float]:
        names = list(fields or self.gold | self.found)
        counts = [sum(each[name] for name in names) for each in (self.right, self.found, self.gold)]
        return precision_recall_f1(*counts) | {"count": counts[-1]}


def _canonical_fields(passage: Passage) -> Iterator[Field]:
    for start, end in passage.works or [(0, len(passage.text))]:
        yield from canonical(passage.text, [f for f in passage.fields if start <= f.start < end])


def span_tally(
    passages: Sequence[Passage], found: Sequence[Sequence[Field]], shipped_labels: bool = False
) -> FieldCounts:
    """Count a field as right if its label and both ends are, punctuation at its edges aside."""
    tokens, tally = tokenize(passages), FieldCounts()
    sides = found, [list(_canonical_fields(p) if shipped_labels else p.fields) for p in passages]
    names = sorted({field.label for side in sides for fields in side for field in fields})
    runs = [gold_runs(tokens, side, names).fields(tokens, names) for side in sides]
    for ours, theirs in zip(*runs, strict=True):
        tally.add((field[:3] for field in ours), (field[:3] for field in theirs))
    return tally


def without_each_group(crf: TemplateCRF) -> Iterator[tuple[str, TemplateCRF]]:
    """Yield the tagger with each group of features switched off, without training again."""
    numbers = crf.keys & (1 << TEMPLATE_BITS) - 1
    for name, group in FIELD_GROUPS.items():
        members = [number for number, cells in enumerate(crf.templates) if cells in group]
        emissions = crf.weights.emissions.copy()
        emissions[1:][np.isin(numbers, members)] = 0
        lesser = copy(crf)
        lesser.weights = Weights(emissions, crf.weights.transitions)
        yield name, lesser
