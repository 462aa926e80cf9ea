"""The questions of Clusters and Topics: the corpus's own, or a fit with other settings."""

from typing import Any

from wenmai import progress
from wenmai.corpus.corpus import Corpus
from wenmai.learn.clustering import MOST_CLUSTERS
from wenmai.mining.stored import shown_name
from wenmai.mining.themes.clusters import Clusters
from wenmai.mining.themes.topics import Topics
from wenmai.report.corpus.themes import SUMMARY_SENTENCES, topic_shares
from wenmai.report.figures import cluster_map
from wenmai.web.asking import Ask, answers
from wenmai.web.pages.documents import SETS


def _found(ask: Ask, kind: type[Clusters | Topics]) -> Any:
    """Return a fit with the count or seed that was typed, or else what every face shows."""
    count = ask.number("count", 0, 2, MOST_CLUSTERS) or None
    seed = ask.number("seed") if ask.text("seed") else None
    name = ask.text("analysis") or shown_name(ask.corpus(), f"{kind.unit}s")
    is_new = count is not None or seed is not None
    return ask.result(kind.shown, None if is_new else name, count=count, seed=seed)


def _members(ask: Ask) -> Any:
    found = _found(ask, Topics if ask.text("set") == Topics.unit else Clusters)
    return found.members(ask.number("number"), ask.text("by"), ask.values.get("group"))


SETS.update(cluster=_members, topic=_members)


def _described(corpus: Corpus, found: Clusters | Topics) -> dict[str, Any]:
    progress.note(found.notice)
    filters = corpus.analyses[found.name].filters if found.name else corpus.filters
    analysis = found.settings | {"name": found.name, "filters": filters}
    answer = {"analysis": analysis, "overview": found.overview()}
    if isinstance(found, Clusters):
        answer["summaries"] = found.summaries(SUMMARY_SENTENCES)
        answer["figure"] = cluster_map(answer["overview"]) if found.count > 2 else None
    return answer


@answers("clusters")
def clusters(ask: Ask) -> dict[str, Any]:
    """Return the overview, or for a download a row for each document."""
    found = _found(ask, Clusters)
    return {"table": found.documents()} if ask.text("download") else ask.result(_described, found)


@answers("topics")
def topics(ask: Ask) -> dict[str, Any]:
    """Return the overview and the shares `by` groups, or for a download each document's row."""
    found, by = _found(ask, Topics), ask.text("by")
    if ask.text("download"):
        return {"table": found.documents()}
    shares = ask.remember(lambda: topic_shares(found, by), found, by, version=ask.version(by))
    return ask.result(_described, found) | shares._asdict()


@answers("keep", "POST")
def keep(ask: Ask) -> dict[str, Any]:
    """Store the very fit that the page shows, under the `name` that was sent."""
    found = _found(ask, Topics if ask.text("kind") == "topics" else Clusters)
    with ask.bench.changing():
        found.store(ask.sent("name", str))
    return {}
