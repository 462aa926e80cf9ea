"""Commands that build and use language models."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from wenmai import progress
from wenmai.cli.command import group
from wenmai.cli.rows import gives_rows
from wenmai.cli.saving import model_output
from wenmai.errors import WenmaiError
from wenmai.lm.names import DOCUMENT_MARKS, MIXINGS, MODELS

if TYPE_CHECKING:
    from pandas import DataFrame

_UNITS = click.Choice(["word", "character"], case_sensitive=False)
_encoding = click.option("--encoding", help="The files' encoding, if it is not found rightly.")
_output = model_output("A name that ends in .arpa or .arpa.gz gives ARPA text.")


def _text_options(function: Callable[..., Any]) -> Callable[..., Any]:
    documents = click.option(
        "--documents",
        type=click.Choice(DOCUMENT_MARKS, case_sensitive=False),
        default="auto",
        help="What marks documents: an id that begins each line, or blank lines. "
        "By default, lines with one tab are taken to begin with an id.",
    )
    return documents(_encoding(function))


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
    """Train language models, and rescore a speech recogniser's hypotheses."""


@lm.command()
@click.argument("text")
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
@click.option("--seed", type=click.IntRange(0), default=0, help="Seeds clusters and topics.")
@_text_options
def train(
    text: str,
    output: Path,
    held_out: str | None,
    documents: str,
    encoding: str | None,
    **options: Any,
) -> None:
    """Learn a Kneser-Ney model from TEXT, which has one sentence a line."""
    from wenmai.lm import LanguageModel, read_text
    from wenmai.lm.model import is_arpa_name

    if options["mix"] and is_arpa_name(output):
        raise WenmaiError("An ARPA file cannot hold a mixture. Give the model another name.")
    model = LanguageModel.train(
        read_text(text, documents, encoding),
        held_out=read_text(held_out, documents, encoding) if held_out else None,
        **{name: value for name, value in options.items() if value is not None},
    )
    model.save(output)
    progress.note(f"Wrote {output}, with {sum(model.ngrams.counts):,} n-grams.")


@lm.command()
@click.argument("model")
@click.argument("text")
@_text_options
@gives_rows
def perplexity(model: str, text: str, **options: Any) -> "DataFrame":
    """How well MODEL predicts TEXT. Lower is better."""
    from wenmai.lm import LanguageModel, read_text

    return LanguageModel.load(model).perplexity(read_text(text, **options))


@lm.command()
@click.argument("model")
@click.argument("text")
@_text_options
@gives_rows
def score(model: str, text: str, **options: Any) -> "DataFrame":
    """The log10 probability of each sentence of TEXT."""
    from wenmai.lm import LanguageModel, read_text

    return LanguageModel.load(model).score(read_text(text, **options))


@lm.command()
@click.argument("model")
@_output
@click.option("--unit", type=_UNITS, help="What the words of an ARPA file are.")
def convert(model: str, output: Path, unit: str | None) -> None:
    """Turn an ARPA file into a model file, which opens at once, or the reverse."""
    from wenmai.lm import LanguageModel

    LanguageModel.load(model, unit).save(output)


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
@click.option("--seed", type=click.IntRange(0), default=0, help="Seeds the bootstrap test.")
@_encoding
@gives_rows
def rescore(model: str, nbest: str, summary: bool, **options: Any) -> "DataFrame":
    """Choose the best of each utterance's hypotheses.

    NBEST is JSON Lines with the fields id and hyps, and perhaps am, lm, doc and ref; or Kaldi's
    text, with lines like `utterance-1 some words`.
    """
    from wenmai import lm

    result = lm.rescore(model, nbest, **options)
    if summary and result.summary.empty:
        raise WenmaiError(f"{nbest} has no references, so there are no error rates to give.")
    return result.summary if summary else result.rows
