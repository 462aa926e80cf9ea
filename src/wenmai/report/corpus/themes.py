"""The report's sections on clusters and topics, from a sample small enough to take a second."""

import pandas as pd
from markupsafe import Markup

from wenmai.corpus.corpus import Corpus
from wenmai.mining.summaries.digest import Quoted
from wenmai.mining.themes.clusters import Clusters
from wenmai.mining.themes.topics import Topics, shown_themes
from wenmai.report.corpus.groups import telling_columns
from wenmai.report.figures import cluster_map, dendrogram, heat_map, numbered_labels
from wenmai.report.page import Section, note, shortened, side_by_side, table

_SUMMARY_SENTENCES, _LONGEST_SENTENCE, _LONGEST_LABEL = 2, 220, 30
_COLUMNS_TRIED = 12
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
    method = "Each document is in one cluster, by its words."
    return Section("Clusters", [*blocks, note(f"{method} {found.basis()} {found.notice}")])


def _shares(found: Topics) -> list[Markup]:
    names, charts = list(telling_columns(found.corpus))[:_COLUMNS_TRIED], []
    for name in None, *found.telling_columns(names):
        by, rows, drawn, _ = found.shares_to_draw(name)
        if rows is not None and len(drawn) > 1:
            rows = rows.assign(name=numbered_labels(rows, "topic"))[rows["group"].isin(drawn)]
            charts.append(heat_map(rows, "name", "group").html(f"The topics' shares by {by}."))
    return charts


def _topic_section(found: Topics) -> Section:
    overview = found.overview()
    rows = overview[["topic", "words"]].assign(typical=overview["typical"].str[0])
    rows.insert(1, "share", overview["share"].map(_PER_CENT))
    method = "A document may mix several topics."
    return Section(
        "Topics",
        [
            table(rows, "Each topic's mean share of a document, its words, and a document."),
            *_shares(found),
            note(f"{method} {found.basis()} {found.notice}"),
        ],
    )


def theme_sections(corpus: Corpus) -> list[Section]:
    """Nothing, for a corpus too small to have themes."""
    found = shown_themes(corpus)
    return [_cluster_section(found[0]), _topic_section(found[1])] if found else []
