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
from wenmai.report.charts import COLOURS, axis, chart
from wenmai.report.corpus.groups import is_telling
from wenmai.report.corpus.sample import content_sample
from wenmai.report.page import Section, note, side_by_side, table

_SAMPLE_CELLS = 150_000
_FEWEST_DOCUMENTS = 10
_SUMMARY_SENTENCES, _LONGEST_SENTENCE, _LONGEST_LABEL = 2, 220, 30
_MOST_PERIODS, _COLUMNS_TRIED, _GROUP_CHARTS = 40, 12, 2
_FEWEST_IN_GROUP = 10
_UNGROUPED = ("id", "title", "date")
_PER_CENT = "{:.1%}".format


def _cut(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"


def _names(labels: list[str]) -> list[str]:
    return [f"{n} {_cut(label, _LONGEST_LABEL)}" for n, label in enumerate(labels, 1)]


def _map(overview: pd.DataFrame, height: int) -> Markup:
    marker = {
        "size": 16 + 60 * np.sqrt(overview["share"]),
        "color": [COLOURS[number % len(COLOURS)] for number in range(len(overview))],
        "opacity": 0.35,
    }
    trace = {
        "x": overview["x"],
        "y": overview["y"],
        "mode": "markers+text",
        "marker": marker,
        "text": [name.partition(", ")[0] for name in _names(overview["label"].tolist())],
        "hovertext": overview["label"],
        "hoverinfo": "text",
        "cliponaxis": False,
    }
    caption = "A map of the clusters. Like ones lie close, and larger circles hold more documents."
    hidden = {"visible": False}
    return chart([trace], caption, height, xaxis=hidden, yaxis=hidden | {"scaleanchor": "x"})


def _dendrogram(tree: pd.DataFrame, names: list[str], height: int) -> Markup:
    leaves = {number: [number] for number in range(1, len(names) + 1)}
    for node, left, right, _ in tree.itertuples(index=False):
        leaves[node] = leaves[left] + leaves[right]
    order = leaves[len(leaves)]
    places = {leaf: (0.0, float(row)) for row, leaf in enumerate(order)}
    line: list[tuple[float | None, float | None]] = []
    for node, left, right, level in tree.itertuples(index=False):
        top, bottom = places[left][1], places[right][1]
        line += [places[left], (level, top), (level, bottom), places[right], (None, None)]
        places[node] = level, (top + bottom) / 2
    x, y = zip(*line, strict=True)
    ticks = {"tickvals": range(len(order)), "ticktext": [f"{names[n - 1]} " for n in order]}
    return chart(
        [{"x": x, "y": y, "mode": "lines", "hoverinfo": "skip", "line": {"width": 1.5}}],
        "How the clusters would merge, the most alike first.",
        height,
        xaxis=axis("Ward distance", rangemode="tozero"),
        yaxis=ticks | {"autorange": "reversed", "showgrid": False},
    )


def _quotations(sentences: list[Quoted]) -> Markup:
    line = Markup('{} <span class="note">[{}]</span>')
    quoted = (line.format(_cut(each.summary, _LONGEST_SENTENCE), each.id) for each in sentences)
    return Markup("<br>").join(quoted)


def _word_lines(words: list[str]) -> Markup:
    """Two lines that never wrap, since a browser would break them inside a Chinese word."""
    lines = (_cut(", ".join(words[first : first + 3]), _LONGEST_LABEL) for first in (0, 3))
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
        tree = _dendrogram(found.tree(), _names(found.labels), height)
        blocks.insert(0, side_by_side(_map(overview, height), tree))
    method = "Each document is in one cluster, by its words. The number of clusters was chosen."
    return Section("Clusters", [*blocks, note(f"{method} {_basis(found.bags, 'clusters')}")])


def _grid(found: Topics, groups: pd.Series) -> pd.DataFrame:
    """Topics × groups, in per cent, without the groups that are too small to tell."""
    rows = found.within(groups.rename("group"))
    rows = rows[rows["documents"] >= _FEWEST_IN_GROUP]
    return 100 * rows.pivot(index="topic", columns="group", values="share")


def _heat_map(grid: pd.DataFrame, names: list[str], caption: str) -> Markup:
    trace = {
        "type": "heatmap",
        "z": grid.to_numpy(),
        "y": [f"{name} " for name in names],
        "x": grid.columns,
        "zmin": 0,
        "zmax": grid.to_numpy().max(),
        "xgap": 1,
        "ygap": 1,
        "colorscale": [[0, "#f7f9fb"], [1, COLOURS[0]]],
        "colorbar": {"ticksuffix": "%", "thickness": 12, "outlinewidth": 0},
        "hovertemplate": "%{y}<br>%{x}: %{z:.1f}%<extra></extra>",
    }
    plain = {"type": "category", "showgrid": False, "showline": False}
    rows = plain | {"autorange": "reversed", "dtick": 1}
    slanted_labels = 4 * min(max(map(len, grid.columns)), 40)
    return chart([trace], caption, 80 + slanted_labels + 22 * len(names), xaxis=plain, yaxis=rows)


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
    return [_heat_map(grid, _names(found.labels), caption)] if grid.shape[1] > 1 else []


def _by_groups(found: Topics) -> list[Markup]:
    """For the columns whose values differ most in their topics."""
    corpus, grids = found.bags.corpus, {}
    for name in [name for name in corpus.columns if name not in _UNGROUPED][:_COLUMNS_TRIED]:
        column = corpus.column(name)
        if is_telling(corpus, name):
            cells = column.cells(found.bags.numbers)
            grid = _grid(found, pd.Series([cell or None for cell in cells], dtype=object))
            if grid.shape[1] > 1:
                grids[name] = grid
    telling = sorted(grids, key=lambda name: -grids[name].std(axis=1).sum())[:_GROUP_CHARTS]
    names = _names(found.labels)
    return [_heat_map(grids[name], names, f"The topics' shares by {name}.") for name in telling]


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
