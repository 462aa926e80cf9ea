"""What is kept about a corpus's documents beside its shards: stored columns and analyses.

Each is one immutable file with a row for every document, and is written anew, in the same commit,
when documents come or go.
"""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from wenmai.corpus.catalogue import ARRAYS_FORMAT, Catalogue
from wenmai.corpus.columns import Column
from wenmai.corpus.mapped import CorpusFile
from wenmai.files.models import Stored, nest, save_stored

# The maker of a column that a person gave. No result overwrites such a column.
ASSIGNED = "assign"
_ABOUT = ("kind", "settings", "filters", "state")


def _followed(rows: np.ndarray, previous: np.ndarray, blank: Any) -> np.ndarray:
    """Return the rows of the documents that were numbered `previous`, where -1 is a new one."""
    return np.concatenate([rows, np.full((1, *rows.shape[1:]), blank, rows.dtype)])[previous]


@dataclass(frozen=True, eq=False)
class StoredColumn:
    """A value for each document, and the job that made them."""

    column: Column
    made_by: str

    def follow(self, previous: np.ndarray) -> "StoredColumn":
        values, codes = self.column
        values = values if None in values else [*values, None]
        column = Column(values, _followed(codes, previous, values.index(None)))
        return StoredColumn(column.take(), self.made_by)

    def save(self, path: Path) -> None:
        stored = nest({"column": self.column.stored()}, made_by=self.made_by)
        save_stored(path, "column", ARRAYS_FORMAT, stored)

    @classmethod
    def load(cls, path: Path) -> "StoredColumn":
        file = CorpusFile(path, "column")
        return cls(Column.restored(file.part("column")), file.settings["made_by"])


@dataclass(frozen=True, eq=False)
class SavedAnalysis:
    """Topics, clusters, a codebook or a debate's lists, as a corpus keeps them by name.

    `filters` chose the documents that `covers` marks. `by_document` are arrays with a row for each
    document of the corpus; one that came later has -1 or NaN. `arrays` are about no one document.
    `state` describes the corpus when the analysis was made.
    """

    kind: str
    settings: dict[str, Any]
    covers: np.ndarray
    filters: tuple[str, ...] = ()
    state: dict[str, Any] = field(default_factory=dict)
    arrays: dict[str, np.ndarray] = field(default_factory=dict)
    by_document: dict[str, np.ndarray] = field(default_factory=dict)

    def follow(self, previous: np.ndarray) -> "SavedAnalysis":
        rows = {
            name: _followed(array, previous, np.nan if array.dtype.kind == "f" else -1)
            for name, array in self.by_document.items()
        }
        added = self.state.get("added", 0) + int((previous < 0).sum())
        removed = self.state.get("removed", 0) + len(self.covers) - int((previous >= 0).sum())
        state = self.state | {"added": added, "removed": removed}
        covers = _followed(self.covers, previous, False)
        return replace(self, covers=covers, state=state, by_document=rows)

    def changes(self, catalogue: Catalogue) -> list[str]:
        """Return what has changed in the corpus since the analysis was made."""
        if self.state.get("revision", catalogue.revision) == catalogue.revision:
            return []
        changes = [
            f"{count:,} document{'s' * (count != 1)} {what}"
            for what in ("added", "removed")
            if (count := self.state.get(what))
        ]
        if self.state["words"] != catalogue.words_checksum():
            changes.append("words corrected or learnt anew")
        return changes or ["documents revised"]

    def save(self, path: Path) -> None:
        about = {name: getattr(self, name) for name in _ABOUT}
        parts = {
            "own": Stored(self.arrays, {}),
            "rows": Stored(self.by_document, {}),
            "about": Stored({"covers": self.covers}, about),
        }
        save_stored(path, "analysis", ARRAYS_FORMAT, nest(parts))

    @classmethod
    def load(cls, path: Path) -> "SavedAnalysis":
        file = CorpusFile(path, "analysis")
        arrays, about = file.part("about")
        kind, settings, filters, state = (about[name] for name in _ABOUT)
        own, rows = (file.part(name).arrays for name in ("own", "rows"))
        return cls(kind, settings, arrays["covers"], tuple(filters), state, own, rows)


Annotations = tuple[dict[str, StoredColumn], dict[str, SavedAnalysis]]


def followed(annotations: Annotations, previous: np.ndarray, rewritten: list[int]) -> Annotations:
    """Return the columns and analyses in the documents' new order. A result ends with its text."""
    columns, analyses = annotations
    unchanged = np.where(np.isin(previous, rewritten), -1, previous)
    return (
        {n: c.follow(previous if c.made_by == ASSIGNED else unchanged) for n, c in columns.items()},
        {name: analysis.follow(unchanged) for name, analysis in analyses.items()},
    )


def open_annotations(data: Path, catalogue: Catalogue) -> Annotations:
    return (
        {name: StoredColumn.load(data / file) for name, file in catalogue.columns.items()},
        {name: SavedAnalysis.load(data / file) for name, file in catalogue.analyses.items()},
    )
