"""Commands that say what a corpus is about."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from wenmai.cli.choices import CLUSTER_METHODS
from wenmai.cli.command import command
from wenmai.cli.rows import gives_rows
from wenmai.cli.sources import filter_options, on_corpus, reading_options

if TYPE_CHECKING:
    from pandas import DataFrame


@command()
@on_corpus
@click.option(
    "--topics", "count", type=click.IntRange(1, 500), help="How many. By default it is chosen."
)
@click.option(
    "--method",
    type=click.Choice(["lda", "plsa"], case_sensitive=False),
    default="lda",
    help="The topic model.",
)
@click.option(
    "--show",
    type=click.Choice(["overview", "words", "documents"], case_sensitive=False),
    default="overview",
    help="A row for each topic, each of its words, or each document.",
)
@click.option("--by", help="Give shares by this column, or by year, month, week, day or hour.")
@click.option(
    "--infer", multiple=True, metavar="INPUT", help="Give the shares in these new documents."
)
@click.option("--top", type=click.IntRange(1), default=10, help="How many words for each topic.")
@click.option("--sample", type=click.IntRange(1), help="Use only so many different documents.")
@click.option("--seed", type=click.IntRange(0), default=0, help="Another gives another start.")
@gives_rows
def topics(**options: Any) -> "DataFrame":
    """Find the topics that the documents mix, and follow them over groups and time."""
    from wenmai.mining.themes.topics import topics

    return topics(**options)


@command()
@on_corpus
@click.option(
    "--clusters", "count", type=click.IntRange(1), help="How many. By default it is chosen."
)
@click.option(
    "--method",
    type=click.Choice(CLUSTER_METHODS, case_sensitive=False),
    default="mixture",
    help="mixture is a naive Bayes mixture, and neighbours is shared nearest neighbours.",
)
@click.option(
    "--show",
    type=click.Choice(["documents", "overview", "summaries", "tree"], case_sensitive=False),
    default="documents",
    help="A row for each document, cluster, sentence of a summary, or merge of the dendrogram.",
)
@click.option("--sentences", type=click.IntRange(1), default=3, help="The length of a summary.")
@click.option("--sample", type=click.IntRange(1), help="Use only so many different documents.")
@click.option("--seed", type=click.IntRange(0), default=0, help="Another gives another start.")
@gives_rows
def clusters(**options: Any) -> "DataFrame":
    """Put like documents in groups."""
    from wenmai.mining.themes.clusters import clusters

    return clusters(**options)


@command()
@on_corpus
@click.argument("codebook")
@click.option(
    "--by",
    metavar="COLUMN",
    help="Compare the values of a column, or each year, month, week, day or hour.",
)
@click.option("--documents", is_flag=True, help="List the coded documents.")
@gives_rows
def codes(**options: Any) -> "DataFrame":
    """Code documents by rules, and count the codes.

    CODEBOOK has lines such as: safety: (核電 OR 核能) NEAR/5 安全 NOT 笑話
    """
    from wenmai.mining.counts.codes import codes

    return codes(**options)


@command()
@click.argument("inputs", metavar="INPUT...", nargs=-1, required=True)
@click.option("--sentences", type=click.IntRange(1), default=3, help="The length of a summary.")
@click.option("--together", is_flag=True, help="Give one summary of all the documents.")
@click.option("--query", help="Give one summary of what this search finds in a corpus.")
@click.option("--top", type=click.IntRange(1), default=20, help="How many hits of --query to read.")
@click.option("--by", metavar="COLUMN", help="Give one summary for each value, in a corpus.")
@filter_options
@reading_options
@gives_rows
def summarize(
    inputs: tuple[str, ...],
    where: tuple[str, ...],
    since: str | None,
    until: str | None,
    **options: Any,
) -> "DataFrame":
    """Summarise documents in their own sentences. INPUT is files, or one corpus."""
    from wenmai.corpus.corpus import Corpus
    from wenmai.files.corpus_folder import CATALOGUE
    from wenmai.mining.summaries.summarize import summarize

    if len(inputs) == 1 and Path(inputs[0], CATALOGUE).is_file():
        return summarize(Corpus(inputs[0]).select(where, since, until), **options)
    if where or since or until:
        raise click.UsageError("--where, --since and --until need a corpus as the INPUT.")
    return summarize(inputs, **options)
