"""Keeping results in a corpus, as columns and named analyses, and finding them again."""

from collections.abc import Iterable, Mapping
from copy import deepcopy
from typing import Any

import numpy as np

from wenmai.corpus.annotations import ASSIGNED, SavedAnalysis, StoredColumn
from wenmai.corpus.catalogue import write_catalogue
from wenmai.corpus.columns import Column
from wenmai.corpus.corpus import Corpus
from wenmai.errors import WenmaiError
from wenmai.files.tables.frames import cell_text

RESERVED = ("document", "id", "source", "title", "date", "text")


def _spelt_as(name: str, names: Iterable[str]) -> str:
    return next((known for known in names if known.lower() == name.lower()), name)


def require_storable(corpus: Corpus | None, name: str, made_by: str) -> None:
    """Refuse a name whose use would hide or overwrite another's work. Ask before long work."""
    if corpus is None or corpus.snapshot.is_temporary:
        raise WenmaiError("Only a corpus can store a result. First make one with `mine()`.")
    snapshot = corpus.snapshot
    column = snapshot.stored_columns.get(_spelt_as(name, snapshot.stored_columns))
    analysis = snapshot.analyses.get(_spelt_as(name, snapshot.analyses))
    if made_by != ASSIGNED and not len(corpus):
        raise WenmaiError("No document is chosen, so nothing is stored. Check the filters.")
    if not name or name != name.strip() or {*name} & {*"=<>"}:
        raise WenmaiError(f"{name!r} cannot name a column, since no filter could then name it.")
    if name.lower() in RESERVED or (
        not column and name.lower() in map(str.lower, snapshot.file_columns)
    ):
        raise WenmaiError(f"{corpus.name} has its own column {name!r}. Choose another name.")
    makers = {column.made_by if column else made_by, analysis.kind if analysis else made_by}
    if made_by != ASSIGNED and makers != {made_by}:
        raise WenmaiError(
            f"{corpus.name} keeps another kind of work as {name!r}. Choose another name, or first "
            "remove that with `drop()`."
        )


def analysis_of(
    corpus: Corpus,
    kind: str,
    settings: dict[str, Any],
    arrays: dict[str, np.ndarray] | None = None,
    by_document: dict[str, np.ndarray] | None = None,
) -> SavedAnalysis:
    """Return an analysis of the documents in view, with the corpus's present state."""
    catalogue = corpus.snapshot.catalogue
    state = {"revision": catalogue.revision, "words": catalogue.words_checksum()}
    settings = settings | {"borrowed": corpus.borrowed}
    return SavedAnalysis(
        kind, settings, corpus.chosen, corpus.filters, state, arrays or {}, by_document or {}
    )


def store(
    corpus: Corpus,
    made_by: str,
    columns: Mapping[str, Iterable[Any]] | None = None,
    numbers: np.ndarray | None = None,
    analyses: Mapping[str, SavedAnalysis] | None = None,
    drop: Iterable[str] = (),
) -> None:
    """Commit columns and analyses together. Every view of `corpus` then shows them.

    A column has a value for each of the documents `numbers`, by default those in view. It replaces
    an earlier column of its name whole, unless `made_by` is ASSIGNED: then other documents keep
    their values, and only None leaves one of `numbers` as it is. `drop` names what is removed.
    """
    # The lock's library is slow to import, and most commands only read.
    from wenmai.corpus.folder import held
    from wenmai.corpus.writer import write_annotations

    snapshot, numbers = corpus.snapshot, corpus.numbers if numbers is None else numbers
    with held(corpus.path, create=False, may_unmake=False):
        if not snapshot.refresh():
            raise WenmaiError(f"{corpus.name} has changed since it was opened. Open it again.")
        kept_columns, kept_analyses = dict(snapshot.stored_columns), dict(snapshot.analyses)
        for name in drop:
            kept_columns.pop(name, None)
            kept_analyses.pop(name, None)
        for name, values in (columns or {}).items():
            require_storable(corpus, name, made_by)
            name = _spelt_as(name, snapshot.stored_columns)
            cells = np.full(len(corpus.chosen), None, object)
            if (earlier := kept_columns.get(name)) and made_by == ASSIGNED:
                cells[:] = earlier.column.cells()
            for number, value in zip(numbers.tolist(), values, strict=True):
                if value is not None:
                    cells[number] = cell_text(value) or None
            kept_columns[name] = StoredColumn(Column.of(cells), made_by)
        for name, analysis in (analyses or {}).items():
            if (earlier_one := kept_analyses.pop(_spelt_as(name, kept_analyses), None)) and (
                earlier_one.kind != analysis.kind
            ):
                require_storable(corpus, name, analysis.kind)
            kept_analyses[name] = analysis
        catalogue = deepcopy(snapshot.catalogue)
        write_annotations(snapshot, catalogue, (kept_columns, kept_analyses))
        write_catalogue(corpus.path, catalogue)
        snapshot.refresh()


def find_analysis(corpus: Corpus, kind: str, name: str | None = None) -> str | None:
    """Return the name of the analysis that every face shows: `name`, or the latest of its kind."""
    names = [known for known, analysis in corpus.analyses.items() if analysis.kind == kind]
    if name is None:
        return names[-1] if names else None
    if (name := _spelt_as(name, names)) not in names:
        known = ", ".join(names) or "none"
        raise WenmaiError(f"{corpus.name} keeps no {kind} named {name!r}. It keeps: {known}.")
    return name


def change_notice(corpus: Corpus, name: str) -> str:
    """Return a sentence on how the corpus has changed since an analysis was made, or nothing."""
    changes = corpus.analyses[name].changes(corpus.snapshot.catalogue)
    notice = f"The corpus has changed since {name!r} was stored: {'; '.join(changes)}."
    return notice if changes else ""
