"""Commands that help with academic English."""

from pathlib import Path
from typing import Any

import click

import wenmai
from wenmai.cli.command import Command, command
from wenmai.cli.rows import (
    gives_rows,
    output_options,
    report_option,
    report_page,
    seed_option,
    show,
    with_option,
)
from wenmai.cli.saving import model_output
from wenmai.cli.sources import PATH, on_text

_field = click.option(
    "--field",
    default="computer-science",
    metavar="NAME|FILE",
    help="computer-science, life-science, or a file that `train suggestions` made.",
)
_tagger = click.option("--model", metavar="FILE", help="A move tagger that `train moves` made.")
_whole = click.option(
    "--whole", is_flag=True, help="Read every section, not only the introduction."
)


@command()
@on_text()
@_tagger
@_whole
@click.option("--alone", is_flag=True, help="Judge each sentence without its neighbours.")
@click.option(
    "--show",
    "table",
    type=click.Choice(["sentences", "patterns"], case_sensitive=False),
    default="sentences",
    help="Each sentence's move, or the papers' shared patterns, for labelling.",
)
@click.option("--top", default=500, type=click.IntRange(1), help="How many patterns.")
@with_option
@gives_rows
def moves(table: str, top: int, alone: bool, with_columns: tuple, **options: Any) -> Any:
    """Label each sentence of an introduction with its move.

    The moves are BKG (field, gap, earlier work), OWN (this paper's aim, method, results), DIS
    (comparison, discussion, future work) and TEX (how the text is organised). With --lines, each
    line is a sentence and each file a text.
    """
    if table == "sentences":
        return wenmai.academic.label_moves(alone=alone, with_columns=with_columns, **options)
    if with_columns:
        raise click.UsageError("--with adds to rows about documents, and patterns are not.")
    return wenmai.academic.mine_patterns(top=top, **options)


@command()
@on_text("DRAFT...")
@_field
@_tagger
@click.option(
    "--show",
    "table",
    type=click.Choice(["balance", "sentences"], case_sensitive=False),
    help="A row for each move, or for each sentence. By default, a table shows both.",
)
@with_option
@report_option
@output_options()
def review(
    table: str | None, report: Path | None, form: str | None, output: Path | None, **options: Any
) -> None:
    """Review the moves of a draft introduction, and their balance."""
    from wenmai.report.review import advice, balance_table, write_review

    review = wenmai.academic.review_draft(**options)
    if report:
        write_review(review, report_page(report, "review"))
    if table or output or options["with_columns"] or form not in (None, "table"):
        show(getattr(review, table or "balance"), form, output)
        return
    for sentences, balance in review.drafts():
        show(sentences[["source", "sentence", "move", "text"]], form, None)
        click.echo()
        show(balance_table(balance), form, None)
        click.echo("\n".join(["", *(advice(balance, review.field) or ["No move is missing."])]))


@command()
@click.argument("prefix")
@click.option("--move", metavar="MOVE", help="BKG, OWN, DIS or TEX. By default, any move.")
@click.option("--top", default=10, type=click.IntRange(1), help="How many suggestions.")
@_field
@click.option("--next-words", is_flag=True, help="Offer single next words, not phrases.")
@click.option("--check", is_flag=True, help="Count PREFIX, of 2 to 5 words, and offer likelier.")
@gives_rows
def suggest(prefix: str, field: str, next_words: bool, check: bool, **options: Any) -> Any:
    """Suggest how a sentence of a paper may go on.

    PREFIX may be empty, or end in a half-typed word. It may also be a query, such as
    "play a * role": * is any word, a|b either word, and ?a a word that may be left out.
    """
    from wenmai.academic.suggestions.suggester import Suggester, as_table

    if next_words and check:
        raise click.UsageError("Choose either --next-words or --check.")
    suggester = Suggester(field)
    ask = suggester.check if check else suggester.next_words if next_words else suggester.ask
    return as_table(ask(prefix, **options))


_ROLES = ("subject", "predicate", "object", "frame", "term", "any")


class _ExpressionsCommand(Command):
    """A command whose `--against` takes every name up to the next option, as from `general/*`."""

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
@on_text("TARGET...")
@click.option(
    "--against",
    multiple=True,
    type=PATH,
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
@gives_rows
def expressions(top: int, handout: Path | None, **options: Any) -> Any:
    """Find a field's own expressions by role, and its terms.

    TARGET is the field's papers, or CoNLL-U from any parser. Chinese text gives terms only.
    """
    if not handout:
        return wenmai.academic.find_expressions(top=top or None, **options)
    from wenmai.report.handout import check_handout_name, write_handout

    check_handout_name(handout)
    rows = wenmai.academic.find_expressions(top=top or None, **options)
    write_handout(rows, handout)
    return rows


@command("moves")
@on_text("DATA...")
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
@seed_option
def train_moves(source: Any, **options: Any) -> None:
    """Train a move tagger on sentences, papers or patterns.

    It takes any labels. Papers with no labels or patterns are labelled by the shipped patterns.
    """
    wenmai.train("moves", source, **options)


@command("suggestions")
@on_text("PAPERS...")
@model_output("It is for --field.")
@_tagger
@_whole
@click.option(
    "--fewest-papers",
    default=1,
    type=click.IntRange(1),
    help="Keep only phrases that this many papers share. Over 1, no sentence is stored.",
)
def train_suggestions(source: Any, **options: Any) -> None:
    """Count your own field's phrases, for `suggest` and `review`."""
    wenmai.train("suggestions", source, **options)
