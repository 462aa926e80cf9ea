"""Scoring a parser: by each field's span, by the values of its records, and on notes."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from copy import copy
from dataclasses import replace
from typing import Any

import numpy as np

from wenmai.crf.lattice import Weights
from wenmai.crf.templates import TEMPLATE_BITS
from wenmai.references.features import FIELD_GROUPS
from wenmai.references.labelled import LabelledReference
from wenmai.references.labels import FIELDS, canonical
from wenmai.references.parser import ReferenceParser
from wenmai.references.passage import Field, Passage
from wenmai.references.records import Item, family_names, year_of
from wenmai.references.tagger import FieldTagger, gold_runs
from wenmai.references.tokens import tokenize
from wenmai.references.values import comparable

_CSL_NAMES = {
    "title": "title",
    "container": "container-title",
    "pages": "page",
    "volume": "volume",
    "publisher": "publisher",
}
VALUES = (*_CSL_NAMES, "year")


class FieldCounts:
    """For each field, how many were right, how many were found, and how many there are."""

    def __init__(self) -> None:
        self.right: Counter[str] = Counter()
        self.found: Counter[str] = Counter()
        self.gold: Counter[str] = Counter()

    def add(self, found: Iterable[tuple], gold: Iterable[tuple]) -> None:
        """Each item ends with its field's name."""
        ours, theirs = Counter(found), Counter(gold)
        for counter, items in (
            (self.right, ours & theirs),
            (self.found, ours),
            (self.gold, theirs),
        ):
            counter.update(item[-1] for item in items.elements())

    def score(self, fields: Iterable[str] | None = None) -> dict[str, float]:
        names = list(self.gold | self.found if fields is None else fields)
        right, found, gold = (
            sum(c[name] for name in names) for c in (self.right, self.found, self.gold)
        )
        return {
            "precision": right / max(found, 1),
            "recall": right / max(gold, 1),
            "f1": 2 * right / max(found + gold, 1),
            "count": gold,
        }


def span_tally(passages: Sequence[Passage], found: Sequence[Sequence[Field]]) -> FieldCounts:
    """A field is right if its label and both ends are, punctuation at its edges aside."""
    tokens, tally = tokenize(passages), FieldCounts()
    sides = found, [passage.fields for passage in passages]
    names = sorted({field.label for side in sides for fields in side for field in fields})
    runs = [gold_runs(tokens, side, names).fields(tokens, names) for side in sides]
    for ours, theirs in zip(*runs, strict=True):
        tally.add((field[:3] for field in ours), (field[:3] for field in theirs))
    return tally


def _note_fields(parser: ReferenceParser, notes: Sequence[Passage]) -> list[list[Field]]:
    """The fields of the works that the parser finds by itself in each whole note."""
    works = [note.works for note in parser.find(notes)]
    cuts = [note.cut(*work[:2]) for note, own in zip(notes, works, strict=True) for work in own]
    labelled = iter(parser.label(cuts))
    return [
        [
            Field(f.start + work.start, f.end + work.start, f.label)
            for work in own
            for f in next(labelled)
        ]
        for own in works
    ]


def field_tally(parser: ReferenceParser, data: LabelledReference) -> FieldCounts:
    references, notes = data.references, [note for note in data.notes if note.works]
    found = parser.label(references) + _note_fields(parser, notes)
    passages = references + notes
    if tuple(parser.tagger.fields) == FIELDS:
        passages = [p._replace(fields=list(_shipped_fields(p))) for p in passages]
    return span_tally(passages, found)


def _shipped_fields(passage: Passage) -> Iterator[Field]:
    for start, end in passage.works or [(0, len(passage.text))]:
        yield from canonical(passage.text, [f for f in passage.fields if start <= f.start < end])


def note_accuracy(
    parser: ReferenceParser, notes: Sequence[Passage], cites: Sequence[bool]
) -> float:
    return float(np.mean([bool(note.works) for note in parser.find(notes)] == np.array(cites)))


def values_of(item: Item) -> dict[str, Any]:
    values = {name: item[key] for name, key in _CSL_NAMES.items() if key in item}
    return values | {"year": year_of(item), "authors": family_names(item)}


def value_tally(found: Iterable[Mapping], gold: Iterable[Mapping]) -> FieldCounts:
    """A value that the labels lack counts as wrong. Authors count only where they are labelled."""
    tally = FieldCounts()
    for pair in zip(found, gold, strict=True):
        tally.add(*([(comparable(v[name]), name) for name in VALUES if v.get(name)] for v in pair))
        if pair[1].get("authors"):
            tally.add(*([(comparable(name), "authors") for name in v["authors"]] for v in pair))
    return tally


def without_each_group(parser: ReferenceParser) -> Iterator[tuple[str, ReferenceParser]]:
    """The parser with one group of its field features switched off, without training again."""
    crf = parser.tagger.crf
    numbers = crf.keys & (1 << TEMPLATE_BITS) - 1
    for name, group in FIELD_GROUPS.items():
        members = [number for number, cells in enumerate(crf.templates) if cells in group]
        emissions = crf.weights.emissions.copy()
        emissions[1:][np.isin(numbers, members)] = 0
        lesser = copy(crf)
        lesser.weights = Weights(emissions, crf.weights.transitions)
        yield name, replace(parser, tagger=FieldTagger(lesser))
