"""Clusters and topics."""

from typing import Any

import numpy as np

from wenmai import progress
from wenmai.corpus.corpus import Corpus
from wenmai.corpus.groups import PERIODS, groups_of, is_period, periods_of
from wenmai.learn.clustering import MOST_CLUSTERS
from wenmai.mining.distribution import timeline
from wenmai.mining.themes.clusters import Clusters
from wenmai.mining.themes.topics import Topics
from wenmai.web.asking import Ask, answers
from wenmai.web.pages.documents import SETS

_SENTENCES, _MOST_GROUPS = 2, 150


def _find(corpus: Corpus, kind: Any, count: int | None, seed: int) -> Any:
    progress.stage("Clustering" if kind is Clusters else "Finding topics")
    return kind(corpus, count, seed=seed)


def _found(ask: Ask, kind: type) -> Any:
    count = ask.number("count", 0, 2, MOST_CLUSTERS) or None
    return ask.result(_find, kind, count, ask.number("seed"))


def _cluster_members(ask: Ask) -> np.ndarray:
    found: Clusters = _found(ask, Clusters)
    rows, bags = found.documents(), found.bags
    merit = rows["typicality"] * np.append(bags.fullness(), 0)[bags.rows]
    members = merit[rows["cluster"] == ask.number("number")]
    return bags.numbers[members.sort_values(ascending=False, kind="stable").index]


def _topic_members(ask: Ask) -> np.ndarray:
    """Those whose main topic it is. With `by`, only those of one `group`."""
    found: Topics = _found(ask, Topics)
    number, rows, bags = ask.number("number", 1, 1, found.count), found.documents(), found.bags
    merit = rows[f"topic_{number}"] * np.append(bags.fullness(), 0)[bags.rows]
    is_member = rows["topic"] == number
    if by := ask.text("by"):
        is_member &= groups_of(bags.corpus, bags.numbers, by) == ask.values.get("group")
    return bags.numbers[merit[is_member].sort_values(ascending=False, kind="stable").index]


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
    periods = ask.result(timeline)
    by = ask.text("by") or (periods and (periods.unit if periods.unit in PERIODS else "hour"))
    shares = ask.remember(lambda: found.by(by), found, by) if by else None
    drawn, strays = [], 0
    if shares is not None:
        shares = shares.rename(columns={"period": "group"})
        drawn = list(shares["group"].unique())
        if by and periods and not ask.text("by") and is_period(found.bags.corpus, by):
            # A stray date has a period to itself, whose one document would outshine the rest.
            placed = np.flatnonzero(periods.places >= 0)
            usual = set(periods_of(found.bags.corpus, placed, by))
            drawn = [group for group in drawn if group in usual]
            strays = len(found.bags.corpus) - len(placed)
        if len(drawn) > _MOST_GROUPS:
            progress.note(f"{by} has over {_MOST_GROUPS} values: too many to draw.")
            shares, drawn = None, []
    overview = ask.remember(found.overview, found)
    return {"overview": overview, "by": by, "shares": shares, "drawn": drawn, "strays": strays}
