"""Commands that count words and phrases."""

from typing import TYPE_CHECKING, Any

import click

from wenmai import progress
from wenmai.cli.command import command
from wenmai.cli.rows import gives_rows
from wenmai.cli.sources import on_corpus

if TYPE_CHECKING:
    from pandas import DataFrame


@command()
@on_corpus
@click.option("--new", is_flag=True, help="Only the words discovered here, with their evidence.")
@click.option("--content", is_flag=True, help="Leave out function words and numbers.")
@click.option("--least", type=click.IntRange(1), default=1, help="The lowest count to list.")
@click.option("--top", type=click.IntRange(1), help="List only so many words.")
@gives_rows
def words(**options: Any) -> "DataFrame":
    """List a corpus's words by frequency."""
    from wenmai.mining.frequency import words

    return words(**options)


@command()
@on_corpus
@click.option("--by", metavar="COLUMN", help="Hold each value of this column against the others.")
@click.option(
    "--against",
    metavar="REFERENCE",
    help="A corpus, a table of words and counts, 'general' language, or the 'rest' of this corpus.",
)
@click.option(
    "--versus",
    multiple=True,
    metavar="COLUMN=VALUE",
    help="Hold against these documents of CORPUS.",
)
@click.option("--content", is_flag=True, help="Leave out function words.")
@click.option("--top", type=click.IntRange(1), help="List only so many words for each group.")
@click.option(
    "--least-documents", type=click.IntRange(1), default=1, help="List only words this widely used."
)
@gives_rows
def keywords(corpus: Any, versus: tuple[str, ...], against: Any, **options: Any) -> "DataFrame":
    """Find the words that mark a corpus or a part of it.

    By default a filter's documents are held against the rest, and a whole corpus against general
    Chinese and English.
    """
    from wenmai.mining.keyness import keywords

    if versus and against:
        raise click.UsageError("Give --versus or --against, not both.")
    return keywords(corpus, against=corpus.whole().select(versus) if versus else against, **options)


@command()
@on_corpus
@click.option("-n", "--size", type=click.IntRange(1), default=2, help="Units in an n-gram.")
@click.option("--longest", type=click.IntRange(1), help="Also list longer ones, up to this size.")
@click.option(
    "--unit",
    type=click.Choice(["word", "character"]),
    default="word",
    help="Count runs of words, or of Chinese characters.",
)
@click.option("--least", type=click.IntRange(1), default=2, help="The lowest count to list.")
@click.option("--content", is_flag=True, help="None that starts or ends with a function word.")
@click.option("--containing", metavar="WORD", help="Only those with this word or character.")
@click.option("--top", type=click.IntRange(1), help="List only so many.")
@gives_rows
def ngrams(**options: Any) -> "DataFrame":
    """Count runs of words or characters."""
    from wenmai.mining.counts.ngrams import ngrams

    return ngrams(**options)


@command()
@on_corpus
@click.argument("word", required=False)
@click.option("--window", type=click.IntRange(1), default=5, help="Words on each side of WORD.")
@click.option("--left", type=click.IntRange(0), help="Words before WORD, if not as --window.")
@click.option("--right", type=click.IntRange(0), help="Words after WORD, if not as --window.")
@click.option(
    "--measure",
    type=click.Choice(["logdice", "mi", "t-score", "log-likelihood", "count"], False),
    help="What to sort by: logdice for a WORD, and otherwise log-likelihood.",
)
@click.option("--least", type=click.IntRange(1), default=3, help="The lowest count to list.")
@click.option("--content", is_flag=True, help="Leave out function words and numbers.")
@click.option(
    "--match",
    type=click.Choice(["lemma", "word", "substring", "regex", "wildcard", "cql"]),
    default="lemma",
    help="How WORD matches, as in a concordance.",
)
@click.option("--top", type=click.IntRange(1), help="List only so many.")
@gives_rows
def collocations(**options: Any) -> "DataFrame":
    """Find the words that go with WORD, or without one, the strongest adjacent pairs."""
    from wenmai.mining.counts.collocations import collocations

    return collocations(**options)


@command()
@on_corpus
@click.option("--words", type=click.IntRange(2), default=100, help="How many words to consider.")
@click.option(
    "--unit",
    type=click.Choice(["clause", "sentence", "document"]),
    default="clause",
    help="What two words must share.",
)
@click.option("--least", type=click.IntRange(1), default=2, help="The fewest units for a link.")
@click.option("--top", type=click.IntRange(1), default=80, help="How many links to keep.")
@click.option("--chart", metavar="FILE", help="Also draw the network, in this HTML page.")
@gives_rows
def network(chart: str | None, **options: Any) -> "DataFrame":
    """List the links of a co-occurrence network of frequent content words."""
    from wenmai.mining.counts.network import network

    edges = network(**options)
    if chart and edges.empty:
        progress.note("There are no links to draw. Try --least 1 or --unit document.")
    elif chart:
        from wenmai.report.corpus.network import write_network

        write_network(edges, chart)
    return edges


@command()
@on_corpus
@click.option("-o", "--output", "path", metavar="FILE", help="Write to this file.")
@click.option(
    "--format",
    "form",
    type=click.Choice(["conllu", "vertical", "mtx", "csv", "xlsx", "jsonl"], case_sensitive=False),
    help="The last four are a document-term matrix. By default, as the file's name suggests.",
)
@click.option("--tags/--no-tags", default=True, help="Give each token a tag and a lemma.")
@click.option("--content", is_flag=True, help="Leave function words and numbers out of a matrix.")
@click.option("--least", type=click.IntRange(1), default=1, help="A matrix's lowest word count.")
@click.option("--top", type=click.IntRange(1), help="Keep so many words in a matrix.")
def export(**options: Any) -> None:
    """Write a corpus as CoNLL-U, vertical text or a document-term matrix."""
    from wenmai.mining.exporting import export

    export(**options)
