"""The documents that are most like given ones."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from wenmai.corpus.results import ColumnNames
from wenmai.corpus.source import SourceLike, as_corpus
from wenmai.errors import require_choice
from wenmai.mining.retrieval.collection import Collection
from wenmai.mining.retrieval.passages import snippets
from wenmai.mining.retrieval.results import Ranking, depth_of, numbers_of, result_table
from wenmai.mining.retrieval.spaces import Space, best_of


def similar(
    corpus: SourceLike,
    documents: str | int | Iterable[str | int] = (),
    top: int | None = 10,
    method: str = "cosine",
    like: str | None = None,
    with_columns: ColumnNames = (),
) -> pd.DataFrame:
    """Return the `top` documents of `corpus` that are most like each of the given ones.

    Args:
        documents: Ids or numbers. `like` is a text from outside the corpus.
        method: "cosine" compares TF-IDF vectors, and "lsi" their projections.
        with_columns: Columns of the documents to add, or "date" or "text".

    Example:
        >>> list(wenmai.similar(["green tea", "coffee", "black tea"], 0)["document"])
        [2]
    """
    corpus = as_corpus(corpus)
    require_choice("method", method, ("cosine", "lsi"))
    numbers, depth = numbers_of(corpus, documents), depth_of(corpus, top)
    names, parts = corpus.ids(np.array(numbers, np.int64)) + [like or ""] * (like is not None), []
    for query, name in enumerate(names if depth else []):
        space, itself = Space.of(corpus), numbers[query : query + 1]
        scores = space.scores(space.counts[itself] if itself else space.count([name]), method)
        scores[:, itself] = 0
        best = best_of(corpus, scores, scores > 0, depth)
        ranks = np.flatnonzero(best.documents[0] >= 0)
        found = best.documents[0, ranks]
        shown, _ = snippets(Collection.of(corpus.snapshot), found, np.zeros_like(found))
        queries, scores = np.full(len(found), query), best.scores[0, ranks]
        parts.append(Ranking(queries, ranks, found, scores, shown, np.zeros_like(found)))
    return result_table(corpus, names, parts, with_columns)
