"""Clusters and topics."""

from typing import Any

import numpy as np

from wenmai import progress
from wenmai.corpus.corpus import Corpus
from wenmai.learn.clustering import MOST_CLUSTERS
from wenmai.mining.themes.clusters import Clusters
from wenmai.mining.themes.topics import Topics
from wenmai.web.asking import Ask, answers
from wenmai.web.pages.documents import SETS

_SENTENCES = 2


def _find(corpus: Corpus, kind: Any, count: int | None, seed: int) -> Any:
    progress.stage("Clustering" if kind is Clusters else "Finding topics")
    return kind(corpus, count, seed=seed)


def _found(ask: Ask, kind: type) -> Any:
    count = ask.number("count", 0, 2, MOST_CLUSTERS) or None
    return ask.result(_find, kind, count, ask.number("seed"))


def _cluster_members(ask: Ask) -> np.ndarray:
    return _found(ask, Clusters).members(ask.number("number"))


def _topic_members(ask: Ask) -> np.ndarray:
    """Those whose main topic it is. With `by`, only those of one `group`."""
    found: Topics = _found(ask, Topics)
    number = ask.number("number", 1, 1, found.count)
    return found.members(number, ask.text("by"), ask.values.get("group"))


SETS.update(cluster=_cluster_members, topic=_topic_members)


@answers("clusters")
def clusters(ask: Ask) -> dict[str, Any]:
    """A download has a row for each document."""
    found: Clusters = _found(ask, Clusters)
    if ask.text("download"):
        return {"table": found.documents()}
    return ask.remember(
        lambda: {"overview": found.overview(), "summaries": found.summaries(_SENTENCES)}, found
    )


@answers("topics")
def topics(ask: Ask) -> dict[str, Any]:
    """A download has a row for each document. `by` is a column or a period."""
    found: Topics = _found(ask, Topics)
    if ask.text("download"):
        return {"table": found.documents()}
    by, shares, drawn, strays = found.shares_to_draw(ask.text("by"))
    overview = ask.remember(found.overview, found)
    return {"overview": overview, "by": by, "shares": shares, "drawn": drawn, "strays": strays}
