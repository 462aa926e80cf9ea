"""Ranked search: from queries to a table of documents."""

import re
from collections.abc import Iterable, Iterator, Mapping

import numpy as np
import pandas as pd

from wenmai import progress
from wenmai.compiled.threads import core_count, map_threads
from wenmai.corpus.corpus import Corpus
from wenmai.corpus.results import ColumnNames
from wenmai.corpus.source import SourceLike, as_corpus
from wenmai.errors import WenmaiError, require_choice
from wenmai.mining.retrieval.admission import plans
from wenmai.mining.retrieval.collection import Collection
from wenmai.mining.retrieval.indexed import IndexRanker
from wenmai.mining.retrieval.passages import snippets
from wenmai.mining.retrieval.results import Ranking, depth_of, numbers_of, result_table
from wenmai.text.given import listed_texts

INDEXED, SPATIAL = ("blend", "bm25", "characters", "bigrams"), ("words", "cosine", "lsi")
_QUERIES_AT_ONCE, _FEWEST_FOR_A_THREAD = 4000, 64
_WILDCARD = re.compile(r"[^\W\d][*＊]|[*＊][^\W\d]")
# The most scores that a block of queries may hold.
_BLOCK_CELLS = 1 << 22
# The most documents that the queries of a batch could admit between them.
_BATCH_CELLS = 1 << 28


def _found(
    corpus: Corpus, queries: list[str], top: int, method: str, like: np.ndarray | None
) -> Iterator[Ranking]:
    """Yield the results of batches of queries, a block of each batch at a time."""
    collection, is_indexed = Collection.of(corpus.snapshot), method in INDEXED
    is_shared = is_indexed and len(queries) >= 2 * _FEWEST_FOR_A_THREAD
    share = max(_FEWEST_FOR_A_THREAD, -(-len(queries) // core_count()))
    room = min(_QUERIES_AT_ONCE, 1 + _BATCH_CELLS // collection.size)
    batch_size = min(room, share) if is_shared else room
    block_size = max(1, _BLOCK_CELLS // (top if is_indexed else collection.size))

    def batch(first: int) -> list[Ranking]:
        planned = plans(corpus, queries[first : first + batch_size], method == "blend")
        ranker, parts = IndexRanker(corpus, planned, method), []
        for start in range(0, len(planned), block_size):
            block = slice(start, start + block_size)
            if is_indexed:
                best, middles = ranker.best(block, top)
            else:
                from wenmai.mining.retrieval.spaces import rank

                best = rank(corpus, planned[block], method, top, like)
                middles = np.full(best.documents.shape, -1)
            cells = np.nonzero(best.documents >= 0)
            askers, documents, middles = cells[0] + start, best.documents[cells], middles[cells]
            if len(unread := np.flatnonzero(middles < 0)):
                middles[unread] = ranker.passages(askers[unread], documents[unread])[1]
            shown = snippets(collection, documents, middles)
            parts.append(Ranking(askers + first, cells[1], documents, best.scores[cells], *shown))
        return parts

    for parts in (map_threads if is_shared else map)(batch, range(0, len(queries), batch_size)):
        yield from parts


def search(
    corpus: SourceLike,
    queries: str | Iterable[str] | Mapping[str, str],
    top: int | None = 10,
    method: str | None = None,
    relevant: str | int | Iterable[str | int] = (),
    with_columns: ColumnNames = (),
) -> pd.DataFrame:
    """Return the `top` documents of `corpus` for each of the `queries`, with snippets.

    Args:
        queries: One query, several, or a mapping of ids to queries.
        method: "blend" (the default), "bm25", "characters", "bigrams", "words", "cosine" or "lsi".
        relevant: Documents that are known to be good. They draw the query towards them, by
            "cosine" unless the method is "lsi".
        with_columns: Columns of the documents to add, or "date" or "text".

    Example:
        >>> list(wenmai.search(["我愛喝茶", "他喝咖啡"], "咖啡")["document"])
        [1]
    """
    corpus = as_corpus(corpus)
    marked = numbers_of(corpus, relevant)
    method = method or ("cosine" if marked else "blend")
    require_choice("search method", method, (*INDEXED, *SPATIAL))
    if marked and method not in ("cosine", "lsi"):
        raise WenmaiError("Relevant documents work with the methods cosine and lsi.")
    if isinstance(queries, str):
        if _WILDCARD.search(queries):
            progress.note("A search ignores *. For wildcards, use a concordance or a codebook.")
        queries = {queries: queries}
    elif not isinstance(queries, Mapping):
        queries = {query: query for query in listed_texts(queries) if query.strip()}
    depth, like = depth_of(corpus, top), np.array(marked) if marked else None
    found = _found(corpus, list(queries.values()), depth, method, like) if depth else []
    return result_table(corpus, list(queries), found, with_columns)
