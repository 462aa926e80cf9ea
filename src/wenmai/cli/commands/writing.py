"""Commands that help with academic English."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from wenmai import progress
from wenmai.cli.command import Command, command
from wenmai.cli.rows import gives_rows, output_options, show
from wenmai.cli.saving import model_output
from wenmai.cli.sources import reading_options
from wenmai.files.options import ReadOptions

if TYPE_CHECKING:
    from pandas import DataFrame


@command()
@click.argument("inputs", nargs=-1, required=True, metavar="INPUT...")
@click.option("--model", metavar="FILE", help="A model that `train moves` made.")
@click.option("--whole", is_flag=True, help="Read every section, not only the introduction.")
@click.option("--alone", is_flag=True, help="Judge each sentence without its neighbours.")
@click.option("--patterns", is_flag=True, help="List the papers' shared patterns, for labelling.")
@click.option("--top", default=500, type=click.IntRange(1), help="With --patterns: how many.")
@reading_options
@gives_rows
def moves(
    inputs: tuple[str, ...],
    reading: ReadOptions,
    model: str | None,
    whole: bool,
    alone: bool,
    patterns: bool,
    top: int,
) -> "DataFrame":
    """Label each sentence of an introduction with its move.

    The moves are BKG (field, gap, earlier work), OWN (this paper's aim, method, results), DIS
    (comparison, discussion, future work) and TEX (how the text is organised). With --lines, each
    line is a sentence and each file a text.
    """
    from wenmai import academic

    if patterns:
        return academic.mine_patterns(inputs, reading, model=model, whole=whole, top=top)
    return academic.label_moves(inputs, reading, model=model, whole=whole, alone=alone)


@command()
@click.argument("drafts", nargs=-1, required=True, metavar="DRAFT...")
@click.option(
    "--field",
    default="computer-science",
    metavar="NAME|FILE",
    help="computer-science, life-science, or a file that `train suggestions` made.",
)
@click.option("--model", metavar="FILE", help="The move tagger that the field was built with.")
@click.option("--sentences", is_flag=True, help="Give a row for each sentence, not for each move.")
@click.option(
    "--report", type=click.Path(dir_okay=False, path_type=Path), help="Also write this HTML page."
)
@reading_options
@output_options()
def review(
    drafts: tuple[str, ...],
    reading: ReadOptions,
    field: str,
    model: str | None,
    sentences: bool,
    report: Path | None,
    form: str | None,
    output: Path | None,
) -> None:
    """Review a draft introduction: its moves, the missing ones, and their balance."""
    from wenmai.academic import review_draft
    from wenmai.report.review import advice, balance_table, write_review

    review = review_draft(drafts, reading, field=field, model=model)
    if report:
        write_review(review, report)
    if sentences or output or form not in (None, "table"):
        show(review.sentences if sentences else review.balance, form, output)
        return
    progress.finish()
    for source, balance in review.balance.groupby("source", sort=False):
        own = review.sentences[review.sentences["source"] == source]
        show(own[["source", "sentence", "move", "text"]], form, None)
        click.echo()
        show(balance_table(balance), form, None)
        click.echo("\n".join(["", *(advice(balance, review.field) or ["No move is missing."])]))


@command()
@click.argument("prefix")
@click.option("--move", metavar="MOVE", help="BKG, OWN, DIS or TEX. By default, any move.")
@click.option("--top", default=10, type=click.IntRange(1), help="How many suggestions.")
@click.option(
    "--field",
    default="computer-science",
    metavar="NAME|FILE",
    help="computer-science, life-science, or a file that `train suggestions` made.",
)
@click.option("--words", is_flag=True, help="Offer single next words, not phrases.")
@click.option(
    "--check", is_flag=True, help="Count PREFIX, of 2 to 5 words, and offer likelier ones."
)
@gives_rows
def suggest(
    prefix: str, move: str | None, top: int, field: str, words: bool, check: bool
) -> "DataFrame":
    """Suggest how a sentence of a paper may go on.

    PREFIX may be empty, or end in a half-typed word. It may also be a query, such as
    "play a * role": * is any word, a|b either word, and ?a a word that may be left out.
    """
    from wenmai.academic.suggestions.suggester import Suggester, as_table

    if words and check:
        raise click.UsageError("Choose either --words or --check.")
    suggester = Suggester(field)
    ask = suggester.check if check else suggester.next_words if words else suggester.ask
    return as_table(ask(prefix, move, top))


_ROLES = ("subject", "predicate", "object", "frame", "term", "any")


class _ExpressionsCommand(Command):
    """`--against` takes every name up to the next option, as a shell's `general/*` gives them."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        spread: list[str] = []
        is_listing = False
        for word in args:
            if word.startswith("-") and word != "-":
                is_listing = word.partition("=")[0] == "--against"
            elif is_listing and spread[-1] != "--against":
                spread.append("--against")
            spread.append(word)
        return super().parse_args(ctx, spread)


@command("expressions", cls=_ExpressionsCommand)
@click.argument("inputs", nargs=-1, required=True, metavar="TARGET...")
@click.option(
    "--against",
    multiple=True,
    metavar="REFERENCE...",
    help="Texts to hold the target against. By default, general English.",
)
@click.option(
    "--role",
    "roles",
    multiple=True,
    type=click.Choice(_ROLES, case_sensitive=False),
    help="May be repeated. By default all but `any`, which ignores roles.",
)
@click.option("--top", default=50, type=click.IntRange(0), help="How many of each role; 0 is all.")
@click.option("--multi-word", is_flag=True, help="Leave out terms of one word.")
@click.option("--rounds", default=2000, help="Rounds of boosting in each pass.")
@click.option("--accuracy", default=0.99, help="Drop units and train again until this is met.")
@click.option(
    "--handout",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Also write a handout with examples, as .html or .docx.",
)
@reading_options
@gives_rows
def expressions(
    inputs: tuple[str, ...],
    against: tuple[str, ...],
    reading: ReadOptions,
    top: int,
    handout: Path | None,
    **options: Any,
) -> "DataFrame":
    """Find a field's own expressions by grammatical role, and its terms.

    TARGET is the field's papers, or CoNLL-U from any parser. Chinese text gives terms only.
    """
    from wenmai.academic import find_expressions

    if not handout:
        return find_expressions(inputs, against, reading, top=top or None, **options)
    from wenmai.report.handout import check_handout_name, write_handout

    check_handout_name(handout)
    rows = find_expressions(inputs, against, reading, top=top or None, **options)
    write_handout(rows, handout)
    return rows


@command("moves")
@click.argument("data", nargs=-1, required=True, metavar="DATA...")
@model_output()
@click.option(
    "--patterns",
    metavar="FILE|shipped",
    help="A table of patterns and moves, which label the sentences that have no label.",
)
@click.option(
    "--method",
    default="sequence",
    type=click.Choice(["sequence", "maxent"], case_sensitive=False),
    help="maxent is the published tagger, which judges each sentence alone.",
)
@click.option("--seed", default=0, type=click.IntRange(0), help="Decides the order of training.")
@reading_options
def train_moves(data: tuple[str, ...], output: Path, reading: ReadOptions, **options: Any) -> None:
    """Train a move tagger on labelled sentences, papers or patterns, with any labels.

    Papers that come without labels or patterns are labelled by the shipped patterns.
    """
    from wenmai import train

    train("moves", list(map(Path, data)), output, reading, **options)


@command("suggestions")
@click.argument("papers", nargs=-1, required=True, metavar="PAPERS...")
@click.option(
    "-o",
    "--output",
    required=True,
    type=click.Path(dir_okay=False, path_type=Path),
    help="The file to write, for --field.",
)
@click.option("--model", metavar="FILE", help="A move tagger that `train moves` made.")
@click.option("--whole", is_flag=True, help="Read every section, not only the introductions.")
@click.option(
    "--fewest-papers",
    default=1,
    type=click.IntRange(1),
    help="Keep only phrases that this many papers share. Over 1, no sentence is stored.",
)
@reading_options
def train_suggestions(
    papers: tuple[str, ...], output: Path, reading: ReadOptions, **options: Any
) -> None:
    """Count your own field's phrases, for `suggest` and `review`, with example sentences."""
    from wenmai.academic import Suggester

    Suggester.from_papers(papers, reading, **options).save(output)
