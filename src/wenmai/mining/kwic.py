"""The concordance: every hit in its context."""

import re
from itertools import pairwise

import numpy as np
import pandas as pd

from wenmai import progress
from wenmai.corpus.corpus import Corpus
from wenmai.corpus.hits import MATCHES, Hits, borrowed_kinds, find, in_shards
from wenmai.corpus.results import ColumnNames, document_rows
from wenmai.corpus.source import SourceLike, as_corpus
from wenmai.errors import WenmaiError, require_choice
from wenmai.mining.sorting import sorted_hits
from wenmai.text.codes import ranges, unpack
from wenmai.text.spans import BORROWED, Kind

KIND_NAMES = np.array(["", *map(str, BORROWED)], object)
_SURELY_CQL = re.compile(r"""\[[\s!(]*(?:word|lemma|tag|u?pos)\s*!?=\s*["“']""", re.IGNORECASE)


def contexts(corpus: Corpus, hits: Hits, width: int) -> list[list[str]]:
    """Return the source text to the left of each hit, in it, and to its right."""
    pieces = np.empty((3, len(hits.starts)), object)
    for number, here, (rows, starts, ends) in in_shards(corpus, hits):
        shard = corpus.snapshot.shards[number]
        before = np.maximum(starts - width, shard.bounds[rows])
        after = np.minimum(ends + width, shard.ends[rows])
        for piece, span in zip(pieces, pairwise((before, starts, ends, after)), strict=True):
            places, bounds = ranges(*span)
            piece[here] = unpack(shard.codes.take(places), bounds)
    return pieces.tolist()


def _pages(corpus: Corpus, hits: Hits) -> list[str | None]:
    pages = np.empty(len(hits.starts), object)
    for number, here, local in in_shards(corpus, hits):
        starts, ends, names = corpus.snapshot.shards[number].spans(Kind.PAGE)
        latest = np.searchsorted(starts, local.starts, "right") - 1
        is_inside = local.starts < np.append(ends, 0)[latest]
        pages[here] = np.array([*names, None], object)[np.where(is_inside, latest, -1)]
    return pages.tolist()


def hit_table(
    corpus: Corpus, hits: Hits, width: int = 40, with_columns: ColumnNames = ()
) -> pd.DataFrame:
    """Return the concordance's rows. `kind` names the borrowed text that a hit stands in."""
    left, match, right = contexts(corpus, hits, width)
    table = {"start": hits.starts, "end": hits.ends, "left": left, "match": match, "right": right}
    table["kind"] = KIND_NAMES[borrowed_kinds(corpus, hits)]
    if any(pages := _pages(corpus, hits)):
        table["page"] = pages
    if not np.isnat(corpus.snapshot.dates).all():
        table["date"] = corpus.snapshot.cells("date", hits.documents)
    return document_rows(corpus, hits.documents, table, with_columns)


def find_hits(corpus: Corpus, query: str, match: str | None = None) -> Hits:
    """Find as `hits.find` does, or by `wildcard` or `cql`. A query with [tag="…"] is CQL."""
    require_choice("way to match", match or MATCHES[0], (*MATCHES, "wildcard", "cql"))
    if match in (None, "word", "lemma") and _SURELY_CQL.search(query):
        match = "cql"
    if match not in ("wildcard", "cql"):
        return find(corpus, query, match)
    from wenmai.mining.cql.matching import find_tokens

    return find_tokens(corpus, query, match)


def _advise(corpus: Corpus, query: str, found: int) -> None:
    """Say so if the query was perhaps meant in another way than the default takes it."""
    if query.isascii() and query.isalpha():
        if (forms := len(find(corpus, query, "lemma").starts)) > found:
            progress.note(f'With its other forms, {query} has {forms:,} hits: add `match="lemma"`.')
    elif not found and {*query} & {*'"“[*?|'}:
        progress.note(
            f"No text has the very string {query}. For a phrase, leave out the quotes. "
            'For a pattern, add `match="wildcard"`, regex or cql.'
        )


def concordance(
    corpus: SourceLike,
    query: str,
    match: str | None = None,
    sort: str = "position",
    width: int = 40,
    top: int | None = None,
    with_columns: ColumnNames = (),
) -> pd.DataFrame:
    """Return a row for each hit of `query` in `corpus`, with `width` characters on either side.

    Args:
        match: "word", "lemma", "substring", "regex", "wildcard" or "cql". By default Chinese
            matches anywhere, and English as whole words.
        sort: "position", "left", "right" or "match". `top` keeps so many lines.
        with_columns: Columns of the documents to add, or "date" or "text".

    Example:
        >>> wenmai.concordance(["我愛喝茶"], "喝")[["left", "right"]].to_numpy().tolist()
        [['我愛', '茶']]
    """
    if width < 0 or (top is not None and top < 0):
        raise WenmaiError("The width and the number of lines cannot be below 0.")
    corpus = as_corpus(corpus)
    hits = sorted_hits(corpus, find_hits(corpus, query, match), sort)
    if match is None and not _SURELY_CQL.search(query):
        _advise(corpus, query, len(hits.starts))
    return hit_table(corpus, hits.take(slice(top)), width, with_columns)
