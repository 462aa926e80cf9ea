"""The concordance: every hit in its context."""

import re
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from wenmai import progress
from wenmai.corpus.corpus import Corpus
from wenmai.corpus.hits import MATCHES, Hits, by_shard, find
from wenmai.corpus.shard import Shard
from wenmai.corpus.source import as_corpus
from wenmai.errors import WenmaiError, require_choice
from wenmai.mining.sorting import sorted_hits
from wenmai.text.codes import ranges, unpack
from wenmai.text.spans import BORROWED, Kind

_KIND_NAMES = ("", *map(str, BORROWED))
_SURELY_CQL = re.compile(r"""\[[\s!(]*(?:word|lemma|tag|u?pos)\s*!?=\s*["“']""", re.IGNORECASE)


def _piece(side: int, width: int, shard: Shard, hits: Hits) -> list[str]:
    before = np.maximum(hits.starts - width, shard.bounds[hits.documents])
    after = np.minimum(hits.ends + width, shard.ends[hits.documents])
    places, bounds = ranges(*(before, hits.starts, hits.ends, after)[side : side + 2])
    return unpack(shard.codes.take(places), bounds)


def contexts(corpus: Corpus, hits: Hits, width: int) -> list[list[str]]:
    """The source text to the left of each hit, in it, and to its right."""
    return [by_shard(corpus, hits, partial(_piece, side, width)) for side in range(3)]


def _kinds(shard: Shard, hits: Hits) -> list[str]:
    return [_KIND_NAMES[number] for number in shard.borrowed_at(hits.starts).tolist()]


def _pages(shard: Shard, hits: Hits) -> list[str | None]:
    starts, ends, numbers = shard.spans(Kind.PAGE)
    latest = np.searchsorted(starts, hits.starts, "right") - 1
    is_inside = hits.starts < np.append(ends, 0)[latest]
    return np.array([*numbers, None], object)[np.where(is_inside, latest, -1)].tolist()


def hit_table(corpus: Corpus, hits: Hits, width: int = 40) -> pd.DataFrame:
    """`kind` names what a hit stands in, where that is not the author's own text."""
    table = {"id": corpus.ids(hits.documents), "start": hits.starts, "end": hits.ends}
    table |= dict(zip(("left", "match", "right"), contexts(corpus, hits, width), strict=True))
    table["kind"] = by_shard(corpus, hits, _kinds)
    if any(pages := by_shard(corpus, hits, _pages)):
        table["page"] = pages
    if not np.isnat(corpus.snapshot.dates).all():
        table["date"] = corpus.snapshot.cells("date", hits.documents)
    return pd.DataFrame(table | {"document": hits.documents})


def find_hits(corpus: Corpus, query: str, match: str | None = None) -> Hits:
    """As `corpus.hits.find`, and by `wildcard` or `cql`. A query with [tag="…"] in it is CQL."""
    require_choice("way to match", match or MATCHES[0], (*MATCHES, "wildcard", "cql"))
    if match in (None, "word", "lemma") and _SURELY_CQL.search(query):
        match = "cql"
    if match not in ("wildcard", "cql"):
        return find(corpus, query, match)
    from wenmai.mining.cql.matching import find_cql, find_wildcards

    return (find_cql if match == "cql" else find_wildcards)(corpus, query)


def _advise(corpus: Corpus, query: str, found: int) -> None:
    """Where the query was perhaps meant in another way than the default takes it."""
    if query.isascii() and query.isalpha():
        if (forms := len(find(corpus, query, "lemma").starts)) > found:
            progress.note(f"With its other forms, {query} has {forms:,} hits: add --match lemma.")
    elif not found and {*query} & {*'"“[*?|'}:
        progress.note(
            f"No text has the very string {query}. For a phrase, leave out the quotes. "
            "For a pattern, add --match wildcard, regex or cql."
        )


def concordance(
    corpus: Corpus | str | Path,
    query: str,
    match: str | None = None,
    sort: str = "position",
    width: int = 40,
    top: int | None = None,
) -> pd.DataFrame:
    """A row for each hit of `find_hits`, with `width` characters on either side."""
    if width < 0 or (top is not None and top < 0):
        raise WenmaiError("The width and the number of lines cannot be below 0.")
    corpus = as_corpus(corpus)
    hits = sorted_hits(corpus, find_hits(corpus, query, match), sort)
    if match is None and not _SURELY_CQL.search(query):
        _advise(corpus, query, len(hits.starts))
    return hit_table(corpus, hits.take(slice(top)), width)
