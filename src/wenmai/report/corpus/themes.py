"""The report's sections on clusters and topics, from a sample small enough to take a second."""

import numpy as np
import pandas as pd
from markupsafe import Markup

from wenmai.corpus.corpus import Corpus
from wenmai.corpus.groups import PERIODS, date_lengths, periods_of
from wenmai.errors import WenmaiError
from wenmai.mining.summaries.digest import Quoted
from wenmai.mining.themes.bags import Bags
from wenmai.mining.themes.clusters import Clusters
from wenmai.mining.themes.topics import Topics
from wenmai.report.corpus.groups import telling_columns
from wenmai.report.corpus.sample import content_sample
from wenmai.report.figures import cluster_map, dendrogram, heat_map, numbered_labels
from wenmai.report.page import Section, note, shortened, side_by_side, table

_SAMPLE_CELLS = 150_000
_FEWEST_DOCUMENTS = 10
_SUMMARY_SENTENCES, _LONGEST_SENTENCE, _LONGEST_LABEL = 2, 220, 30
_MOST_PERIODS, _COLUMNS_TRIED, _GROUP_CHARTS = 40, 12, 2
_FEWEST_IN_GROUP = 10
_PER_CENT = "{:.1%}".format


def _quotations(sentences: list[Quoted]) -> Markup:
    line = Markup('{} <span class="note">[{}]</span>')
    quoted = (
        line.format(shortened(each.summary, _LONGEST_SENTENCE), each.id) for each in sentences
    )
    return Markup("<br>").join(quoted)


def _word_lines(words: list[str]) -> Markup:
    """Two lines that never wrap, since a browser would break them inside a Chinese word."""
    lines = (shortened(", ".join(words[first : first + 3]), _LONGEST_LABEL) for first in (0, 3))
    return Markup('<span style="white-space:nowrap">{}</span>').format(Markup("<br>").join(lines))


def _basis(bags: Bags, command: str) -> str:
    if not bags.is_sample:
        return f"“wenmai {command}” gives the same for each document."
    return (
        f"This rests on {len(bags.numbers):,} documents, sampled by content. “wenmai {command} "
        f"--sample {len(bags)}” gives the same for each of them; without --sample it reads all."
    )


def _cluster_section(found: Clusters) -> Section:
    overview = found.overview()
    rows = pd.DataFrame(
        {
            "cluster": overview["cluster"],
            "share": overview["share"].map(_PER_CENT),
            "words": pd.Series(map(_word_lines, found.words), dtype=object),
            "summary": pd.Series(
                map(_quotations, found.quotations(_SUMMARY_SENTENCES)), dtype=object
            ),
        }
    )
    blocks = [table(rows, "Each cluster's own words, and sentences from its typical documents.")]
    if found.count > 2:
        height = max(380, 80 + 22 * found.count)
        places = cluster_map(overview, height).html(
            "A map of the clusters. Like ones lie close, and larger circles hold more documents."
        )
        tree = dendrogram(found.tree(), overview, height)
        merges = tree.html("How the clusters would merge, the most alike first.")
        blocks.insert(0, side_by_side(places, merges))
    method = "Each document is in one cluster, by its words. The number of clusters was chosen."
    return Section("Clusters", [*blocks, note(f"{method} {_basis(found.bags, 'clusters')}")])


def _grid(found: Topics, groups: pd.Series) -> pd.DataFrame:
    rows = found.within(groups.rename("group"))
    rows = rows[rows["documents"] >= _FEWEST_IN_GROUP]
    return rows.assign(name=numbered_labels(rows, "topic"))


def _over_time(found: Topics) -> list[Markup]:
    """By the shortest period that the dates allow and the chart has room for."""
    corpus, numbers = found.bags.corpus, found.bags.numbers
    if "date" not in corpus.columns or np.isnat(corpus.snapshot.dates[numbers]).all():
        return []
    lengths = date_lengths(corpus, numbers)
    for period, length in reversed(PERIODS.items()):
        if length <= np.median(lengths[lengths > 0]):
            periods = periods_of(corpus, numbers, period)
            room = min(_MOST_PERIODS, len(numbers) / (3 * _FEWEST_IN_GROUP))
            if periods.nunique() <= room or period == "year":
                break
    grid = _grid(found, periods)
    caption = f"The topics' shares by {period}, where it has {_FEWEST_IN_GROUP} documents or more."
    return [heat_map(grid, "name", "group").html(caption)] if grid["group"].nunique() > 1 else []


def _by_groups(found: Topics) -> list[Markup]:
    corpus, grids = found.bags.corpus, {}
    for name in list(telling_columns(corpus))[:_COLUMNS_TRIED]:
        cells = corpus.column(name).cells(found.bags.numbers)
        grid = _grid(found, pd.Series([cell or None for cell in cells], dtype=object))
        if grid["group"].nunique() > 1:
            grids[name] = grid
    telling = sorted(grids, key=lambda name: -grids[name].groupby("topic")["share"].std().sum())
    return [
        heat_map(grids[name], "name", "group").html(f"The topics' shares by {name}.")
        for name in telling[:_GROUP_CHARTS]
    ]


def _topic_section(found: Topics) -> Section:
    overview = found.overview()
    rows = overview[["topic", "words"]].assign(typical=overview["typical"].str[0])
    rows.insert(1, "share", overview["share"].map(_PER_CENT))
    method = "A document may mix several topics. They are from LDA, started from the clusters."
    return Section(
        "Topics",
        [
            table(rows, "Each topic's mean share of a document, its words, and a document."),
            *_over_time(found),
            *_by_groups(found),
            note(f"{method} {_basis(found.bags, 'topics')}"),
        ],
    )


def theme_sections(corpus: Corpus) -> list[Section]:
    """Nothing, for a corpus too small to have themes."""
    try:
        bags = Bags(content_sample(corpus), cells=_SAMPLE_CELLS)
    except WenmaiError:
        return []
    if len(bags) < _FEWEST_DOCUMENTS:
        return []
    clusters = Clusters(bags)
    return [_cluster_section(clusters), _topic_section(Topics(clusters))]
