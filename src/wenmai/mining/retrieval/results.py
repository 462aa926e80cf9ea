"""Ranked documents as a table."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import pandas as pd

from wenmai.corpus.corpus import Corpus
from wenmai.errors import WenmaiError
from wenmai.mining.retrieval.collection import Collection
from wenmai.text.spans import BORROWED


class Ranking(NamedTuple):
    """A row for each document found. `queries` numbers the queries, and ranks start at 0.

    `kinds` is what `Shard.borrowed_at` says of the best passage.
    """

    queries: np.ndarray
    ranks: np.ndarray
    documents: np.ndarray
    scores: np.ndarray
    snippets: np.ndarray
    kinds: np.ndarray


def result_table(corpus: Corpus, names: list[str], parts: Iterable[Ranking]) -> pd.DataFrame:
    nothing = np.empty(0, np.int64)
    empty = Ranking(nothing, nothing, nothing, np.empty(0), np.empty(0, object), nothing)
    found = Ranking._make(map(np.concatenate, zip(empty, *parts, strict=True)))
    collection = Collection.of(corpus.snapshot)
    table = {
        "query": np.array(names, object)[found.queries],
        "rank": found.ranks + 1,
        "id": collection.cells("id", found.documents),
        "score": found.scores.round(4),
        "snippet": found.snippets,
    }
    if found.kinds.any():
        table["kind"] = np.array(["", *map(str, BORROWED)], object)[found.kinds]
    for field in ("title", "date"):
        if field in corpus.snapshot.column_names:
            table[field] = collection.cells(field, found.documents)
    if "title" in table and (blank := np.flatnonzero(found.snippets == "")).size:
        found.snippets[blank] = table["title"][blank]
    return pd.DataFrame(table | {"document": found.documents}, copy=False)


def numbers_of(corpus: Corpus, documents: str | int | Iterable[str | int]) -> list[int]:
    """A string is an id, and names the first document that has it. A number is itself."""
    numbers: list[int] = []
    firsts: dict[str, int] = {}
    for document in [documents] if isinstance(documents, str | int | np.integer) else documents:
        if isinstance(document, str):
            if not firsts:
                ids = corpus.ids(np.arange(len(corpus.chosen)))
                firsts = dict(zip(reversed(ids), reversed(range(len(ids))), strict=True))
            if document not in firsts:
                raise WenmaiError(
                    f"{corpus.path} has no document with the id {document!r}. "
                    "Ids are in the id column of a search or a concordance."
                )
        elif not 0 <= document < len(corpus.chosen):
            raise WenmaiError(f"{corpus.path} has no document number {document}.")
        numbers.append(firsts[document] if isinstance(document, str) else int(document))
    return numbers


def depth_of(corpus: Corpus, top: int | None) -> int:
    if top is not None and top < 1:
        raise WenmaiError(f"The number of documents to list starts at 1, not {top}.")
    return min(top or len(corpus), len(corpus))
