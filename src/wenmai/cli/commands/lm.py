"""Commands that build and use language models."""

from pathlib import Path
from typing import Any

import click

import wenmai
from wenmai import progress
from wenmai.cli.command import group
from wenmai.cli.rows import gives_rows, seed_option, with_option
from wenmai.cli.saving import model_output
from wenmai.cli.sources import on_text
from wenmai.errors import WenmaiError
from wenmai.lm.names import BOUNDARIES, MIXINGS, MODELS

_UNITS = click.Choice(["word", "character"], case_sensitive=False)
_output = model_output("A name that ends in .arpa or .arpa.gz gives ARPA text.")
_text = on_text("TEXT...", without=("lines", "title"))
_boundaries = click.option(
    "--boundaries",
    type=click.Choice(BOUNDARIES, case_sensitive=False),
    default="auto",
    help="What marks a file's documents: an id that begins each line, or blank lines. "
    "By default, lines with one tab are taken to begin with an id.",
)


def _counts(value: str) -> list[int]:
    try:
        return [int(count) for count in value.replace(",", " ").split()]
    except ValueError:
        raise click.BadParameter("Write a count for each order, as in 0,0,1.") from None


def _weights(value: str) -> dict[str, float]:
    pairs = (pair.split("=") for pair in value.split(","))
    try:
        return {name.strip(): float(weight) for name, weight in pairs}
    except ValueError:
        raise click.BadParameter("Write it as in am=1,ngram=0.4,length=3.") from None


@group()
def lm() -> None:
    """Train language models, and rescore recognised speech."""


@lm.command()
@_text
@_output
@click.option("--order", default=3, help="The length of the longest n-grams.")
@click.option(
    "--unit", type=_UNITS, help="By default, characters for unsegmented Chinese, and else words."
)
@click.option(
    "--prune",
    type=_counts,
    metavar="COUNTS",
    help="Drop n-grams seen at most so often, by order: 0,0,1 drops single ones from trigrams up.",
)
@click.option(
    "--mix",
    metavar="MODELS",
    help=f"Models to mix in: `best`, `all`, or some of {', '.join(MODELS)}.",
)
@click.option(
    "--mixing",
    type=click.Choice(MIXINGS, case_sensitive=False),
    default="gated",
    help="Weights that depend on the context, with rescaling by topic; or constant weights.",
)
@click.option(
    "--held-out", metavar="TEXT", help="Text to fit the mixture on. By default, a part of TEXT."
)
@seed_option
@_boundaries
def train(source: Any, output: Path, held_out: str | None, boundaries: str, **options: Any) -> None:
    """Learn a Kneser-Ney model from TEXT.

    TEXT is a corpus, or files with one sentence a line.
    """
    from wenmai.lm.model import is_arpa_name

    if options["mix"] and is_arpa_name(output):
        raise WenmaiError("An ARPA file cannot hold a mixture. Give the model another name.")
    if held_out:
        held = wenmai.open_source(held_out)
        held = held if held.stored is not None else wenmai.open_source(held, source.reading)
        options["held_out"] = wenmai.lm.read_text(held, boundaries)
    given = {name: value for name, value in options.items() if value is not None}
    model = wenmai.lm.LanguageModel.train(wenmai.lm.read_text(source, boundaries), **given)
    model.save(output)
    progress.note(f"Wrote {output}, with {sum(model.ngrams.counts):,} n-grams.")


@lm.command()
@click.argument("model")
@_text
@_boundaries
@gives_rows
def perplexity(model: str, source: Any, boundaries: str) -> Any:
    """Measure how well MODEL predicts TEXT. Lower is better."""
    return wenmai.lm.LanguageModel.load(model).perplexity(wenmai.lm.read_text(source, boundaries))


@lm.command()
@click.argument("model")
@_text
@_boundaries
@with_option
@gives_rows
def score(model: str, source: Any, boundaries: str, with_columns: Any) -> Any:
    """Give the log10 probability of each sentence of TEXT."""
    text = wenmai.lm.read_text(source, boundaries)
    return wenmai.lm.LanguageModel.load(model).score(text, with_columns)


@lm.command()
@click.argument("model")
@_output
@click.option("--unit", type=_UNITS, help="What the words of an ARPA file are.")
def convert(model: str, output: Path, unit: str | None) -> None:
    """Turn an ARPA file into a model file, or the reverse. A model file opens at once."""
    wenmai.lm.LanguageModel.load(model, unit).save(output)


@lm.command()
@click.argument("model")
@click.argument("nbest")
@click.option("--tune", metavar="DEV", help="N-best lists with references, to tune the weights on.")
@click.option(
    "--weights", type=_weights, metavar="NAME=NUMBER,...", help="Weights, as --tune prints them."
)
@click.option(
    "--general/--no-general",
    default=True,
    help="Score Chinese with the shipped model of general text as well.",
)
@click.option("--summary", is_flag=True, help="Give one row of error rates, not the choices.")
@seed_option
@click.option("--encoding", metavar="NAME", help="The lists' encoding. By default it is detected.")
@gives_rows
def rescore(model: str, nbest: str, summary: bool, **options: Any) -> Any:
    """Choose the best of each utterance's hypotheses.

    NBEST is JSON Lines with the fields id and hyps, and perhaps am, lm, doc and ref; or Kaldi's
    text, with lines like `utterance-1 some words`.
    """
    result = wenmai.lm.rescore(model, nbest, **options)
    if summary and result.summary.empty:
        raise WenmaiError(f"{nbest} has no references, so there are no error rates to give.")
    return result.summary if summary else result.rows
