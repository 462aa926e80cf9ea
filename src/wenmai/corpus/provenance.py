"""The further files that gave a row. A shard names one file for each document; these are the rest.

A row stays in the corpus, in its latest version, for as long as any file that gave it does.
"""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import numpy as np

from wenmai.corpus.catalogue import ARRAYS_FORMAT
from wenmai.corpus.columns import Column
from wenmai.corpus.mapped import CorpusFile
from wenmai.corpus.shard import Entry
from wenmai.files.models import Stored, nest, save_stored


class Occurrence(NamedTuple):
    """A document as one file gave it. The `id` differs between files where it is a row's place."""

    document: int
    origin: str
    source: str
    reading: str
    id: str

    @classmethod
    def of(cls, number: int, entry: Entry) -> "Occurrence":
        document = entry.document
        return cls(number, document.origin, document.source, entry.reading, document.id)


def renumbered(
    occurrences: Iterable[Occurrence], numbers: list[int], origins: list[str]
) -> list[Occurrence]:
    """Return one occurrence for each remaining document and further file, by the new `numbers`."""
    moved = (each._replace(document=numbers[each.document]) for each in occurrences)
    further = (
        each for each in moved if each.document >= 0 and origins[each.document] != each.origin
    )
    return list({(each.document, each.origin): each for each in further}.values())


def save_occurrences(path: Path, occurrences: Iterable[Occurrence]) -> None:
    numbers, *fields = zip(*occurrences, strict=True)
    names = Occurrence._fields[1:]
    parts = {name: Column.of(cells).stored() for name, cells in zip(names, fields, strict=True)}
    parts["document"] = Stored({"numbers": np.array(numbers, np.int64)}, {})
    save_stored(path, "provenance", ARRAYS_FORMAT, nest(parts))


def load_occurrences(path: Path) -> list[Occurrence]:
    file = CorpusFile(path, "provenance")
    fields = [Column.restored(file.part(name)).cells() for name in Occurrence._fields[1:]]
    return list(map(Occurrence, file["document.numbers"].tolist(), *fields))
