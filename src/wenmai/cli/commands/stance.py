"""Commands that track opinion."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from wenmai import progress
from wenmai.cli.command import command, group
from wenmai.cli.rows import gives_rows, output_options, show
from wenmai.cli.sources import on_corpus, reading_options
from wenmai.cli.stances import FILE, judging_options, list_options
from wenmai.files.options import DATE_ORDERS

if TYPE_CHECKING:
    from pandas import DataFrame


@command()
@click.argument("inputs", nargs=-1, required=True)
@judging_options
@reading_options
@gives_rows
def stance(inputs: tuple[str, ...], **options: Any) -> "DataFrame":
    """Tell whether each post is in favour, against, or neither.

    Give two keyword lists, or a model. The score runs from -1, against, to 1, in favour.
    """
    from wenmai.stance.documents import judge_documents

    return judge_documents(inputs, **options)


# Left out on a terminal, where they would squeeze the rest.
_DETAILS = "none support_raw design_effect threads top_thread authors top_authors".split()
_FOUND = "By default it is looked for; 'none' uses none."


@command()
@on_corpus
@judging_options
@click.option(
    "--coded",
    type=FILE,
    multiple=True,
    help="A sample from `coding sample`, filled in. It measures the error, and trains a model if "
    "none is given. May be repeated.",
)
@click.option(
    "--by",
    type=click.Choice(["minute", "hour", "day", "week", "month", "year"], case_sensitive=False),
    default="day",
    help="The length of a period.",
)
@click.option("--events", type=FILE, help="Events to mark: a date and a name on each row.")
@click.option(
    "--date-order",
    type=click.Choice(DATE_ORDERS, case_sensitive=False),
    help="How to read events' dates such as 03/04/05.",
)
@click.option(
    "--compare",
    multiple=True,
    metavar="NAME[=ALIAS,...]",
    help="A series for this target, from the posts about it. May be repeated.",
)
@click.option("--compare-by", metavar="COLUMN", help="A series for each value of this column.")
@click.option("--thread", metavar="COLUMN", help=f"The column of the threads. {_FOUND}")
@click.option("--author", metavar="COLUMN", help=f"The column of the authors. {_FOUND}")
@click.option("--target-column", metavar="COLUMN", help=f"The column of the targets. {_FOUND}")
@click.option("--keep-copies", is_flag=True, help="Count every copy and repeat.")
@click.option(
    "--smooth", is_flag=True, help="Also give support drawn towards that of neighbouring periods."
)
@click.option(
    "--show",
    "shown",
    type=click.Choice(["periods", "spikes", "keywords", "typical", "posts"], case_sensitive=False),
    default="periods",
    help="What the rows are.",
)
@click.option("--report", metavar="FILE", help="Also write an HTML report to this file.")
@output_options()
def trend(
    corpus: Any,
    thread: str | None,
    author: str | None,
    target_column: str | None,
    events: str | None,
    date_order: str | None,
    shown: str,
    form: str | None,
    output: Path | None,
    report: str | None,
    **options: Any,
) -> None:
    """Support and popularity over time, with 95% intervals.

    Give two keyword lists, a model, or a coded sample.
    """
    from wenmai.stance.debate import Debate

    if events:
        from wenmai.stance.events import read_events

        options["events"] = read_events(events, date_order)
    progress.stage("Judging posts")
    trend = Debate(corpus, thread, author, target_column).trend(**options)
    progress.note(" ".join(trend.method))
    for warning in trend.warnings:
        progress.note(warning)
    if report:
        from wenmai.report.stance import write_trend_report

        write_trend_report(trend, report)
        progress.note(f"Open {report} in a browser.")
    rows = getattr(trend, "rows" if shown == "periods" else shown)()
    if output is None and form in (None, "table"):
        rows = rows.drop(columns=_DETAILS, errors="ignore")
    show(rows, form, output)


@command()
@on_corpus
@list_options
@click.option("--top", type=click.IntRange(1), default=30, help="New words for each side, at most.")
@gives_rows
def seeds(corpus: Any, **options: Any) -> "DataFrame":
    """Grow a few stance keywords into longer lists.

    Save the table, delete the rows that you reject, and give it as both --pro and --con.
    """
    from wenmai.stance.growing import grow_keywords

    return grow_keywords(corpus, **options)


@group()
def coding() -> None:
    """Draw posts to code for stance, and check the coders' agreement."""


@coding.command("sample")
@on_corpus
@click.option("--size", type=click.IntRange(1), default=200, help="How many posts to draw.")
@click.option("--seed", type=click.IntRange(0), default=0, help="Another seed draws other posts.")
@gives_rows
def sample(corpus: Any, **options: Any) -> "DataFrame":
    """Draw posts at random. Write favor, against or none in the stance column."""
    from wenmai.stance.coding import coding_sample

    return coding_sample(corpus, **options)


@coding.command("agreement")
@on_corpus
@click.argument("sheets", nargs=-1, required=True, type=FILE)
@judging_options
@gives_rows
def agreement(corpus: Any, sheets: tuple[str, ...], **options: Any) -> "DataFrame":
    """How far coders agree with each other, and with a model or keyword lists.

    Each coder has a sheet, or a column whose name starts with stance.
    """
    from wenmai.stance.debate import Debate

    return Debate(corpus).agreement(sheets, **options)


@command("stance")
@click.argument("data", nargs=-1, required=True)
@click.option(
    "-o",
    "--output",
    required=True,
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write the model to this file.",
)
@click.option(
    "--method",
    type=click.Choice(["ngrams", "published"], case_sensitive=False),
    default="ngrams",
    help="published is an SVM on the TF-IDF of keywords alone.",
)
@list_options
@click.option(
    "--keywords",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write the given or proposed keywords, with their information gain, to this table.",
)
@click.option("--favor", multiple=True, metavar="LABEL", help="A label that means in favour.")
@click.option("--against", multiple=True, metavar="LABEL", help="A label that means against.")
@click.option("--target-column", metavar="COLUMN", help="The column of the targets, if not target.")
@click.option("--unlabelled", metavar="PATH", help="Also self-train on this corpus or file.")
@click.option("--folds", type=click.IntRange(2), default=10, help="Parts for cross-validation.")
@click.option("--seed", type=click.IntRange(0), default=0, help="For the folds and for training.")
@reading_options
def train_stance(
    data: tuple[str, ...], output: Path, keywords: Path | None, **options: Any
) -> None:
    """Learn to tell posts in favour from posts against, and show cross-validated scores.

    DATA is tables with a text and a stance or label column, and perhaps a target column.
    """
    from wenmai.stance.documents import model_keywords, train_stance

    show(train_stance(data, output, **options), None, None)
    if keywords:
        show(model_keywords(output), None, keywords)
