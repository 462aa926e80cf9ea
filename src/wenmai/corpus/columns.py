"""Columns of strings inside an array file. Each distinct value is stored once."""

import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import count
from typing import Any, NamedTuple

import numpy as np

from wenmai.files.document import Document
from wenmai.files.models import Stored

# The fields of a document that serve as columns, beside its metadata.
OWN_COLUMNS = ("id", "source", "title", "date", "label")


def document_cell(document: Document, name: str) -> Any:
    """Return a document's value in a column, or its `text`."""
    key = name.lower()
    own = getattr(document, key) if key in (*OWN_COLUMNS, "text") else None
    return own or next((v for n, v in document.metadata.items() if n.lower() == key), None)


def to_bytes(value: Any) -> np.ndarray:
    text = json.dumps(value, ensure_ascii=False)
    return np.frombuffer(text.encode("utf-8", "surrogatepass"), np.uint8)


def from_bytes(array: np.ndarray) -> Any:
    return json.loads(array.tobytes())


class Column(NamedTuple):
    """Row `r` holds `values[codes[r]]`. None is a missing value."""

    values: list[Any]
    codes: np.ndarray

    @classmethod
    def of(cls, cells: Iterable[Any]) -> "Column":
        numbers: dict[Any, int] = defaultdict(count().__next__)
        codes = np.fromiter(map(numbers.__getitem__, cells), np.int32)
        return cls(list(numbers), codes)

    @classmethod
    def joined(cls, parts: Sequence["Column"]) -> "Column":
        values, numbers = cls.of(value for part in parts for value in part.values)
        firsts = np.cumsum([0, *(len(part.values) for part in parts)])
        codes = [numbers[part.codes + first] for part, first in zip(parts, firsts, strict=False)]
        return cls(values, np.concatenate([numbers[:0], *codes]))

    def cells(self, rows: np.ndarray | slice = slice(None)) -> list[Any]:
        return [self.values[code] for code in self.codes[rows].tolist()]

    def take(self, rows: np.ndarray | slice = slice(None)) -> "Column":
        """Return these rows, without the values that no row has."""
        used, codes = np.unique(self.codes[rows], return_inverse=True)
        return Column([self.values[code] for code in used.tolist()], codes.astype(np.int32))

    def stored(self) -> Stored:
        return Stored({"values": to_bytes(self.values), "codes": self.codes}, {})

    @classmethod
    def restored(cls, stored: Stored) -> "Column":
        return cls(from_bytes(stored.arrays["values"]), stored.arrays["codes"])
