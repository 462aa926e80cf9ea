"""Commands that use the CRF as a tool of its own."""

from pathlib import Path
from typing import Any

import click

import wenmai
from wenmai import progress
from wenmai.cli.command import group
from wenmai.cli.rows import gives_rows, output_options, show
from wenmai.cli.saving import model_output
from wenmai.cli.sources import encoding_option


@group()
def crf() -> None:
    """Label sequences, with CRF++ templates and column files."""


@crf.command()
@click.argument("template")
@click.argument("data")
@model_output()
@click.option(
    "--algorithm",
    type=click.Choice(["online", "lbfgs"], case_sensitive=False),
    default="online",
    help="Online training is much quicker. L-BFGS finds the exact optimum.",
)
@click.option("--c1", type=float, help="The L1 penalty, which makes a model smaller.  [default: 0]")
@click.option("--c2", type=float, help="The L2 penalty.  [default: 0 online, 1 with L-BFGS]")
@click.option("--max-iterations", type=int, help="The most passes over the data.")
@click.option("--min-freq", type=int, help="Drop the features that occur fewer times than this.")
@click.option("--delta", type=float, help="Stop when the loss falls by less than this share.")
@click.option("--rate", type=float, help="Online: the size of a weight's first step.")
@click.option("--dropout", type=float, help="Online: the share of features hidden at each step.")
@click.option("--margin", type=float, help="Online: the head start that wrong labels get.")
@click.option(
    "--all-states",
    "all_possible_states",
    is_flag=True,
    help="L-BFGS: give each feature a weight for every label, as CRF++ does.",
)
@click.option("--dev", metavar="FILE", help="Stop early, at the best accuracy on this file.")
@click.option("--early-stopping", is_flag=True, help="Stop early, by a tenth of DATA held out.")
@click.option("--start", metavar="MODEL", help="Go on from this model's weights.")
@click.option("--partial", is_flag=True, help="Read the label ? as unknown, and A|B as either.")
@click.option("--max-memory", type=float, metavar="GB", help="The limit.  [default: what is free]")
@click.option("--seed", "random_state", type=int, default=0, help="Fixes every random choice.")
@click.option("-v", "--verbose", is_flag=True, help="Show each iteration's loss.")
@encoding_option
def train(template: str, data: str, output: Path, **options: Any) -> None:
    """Train a model.

    DATA has a token a line with its label last, and an empty line after each sequence.
    """
    tagger = wenmai.crf.ColumnTagger.train(template, data, **options)
    tagger.save(output)
    progress.finish()
    progress.note(f"Wrote {output}, with {len(tagger.model_.keys):,} features.")


@crf.command()
@click.argument("model")
@click.argument("data", default="-")
@click.option("-n", "--best", type=int, metavar="N", help="Give the N most probable labellings.")
@click.option("--probabilities", is_flag=True, help="Add each label's and labelling's probability.")
@encoding_option
@output_options()
def tag(
    model: str,
    data: str,
    best: int | None,
    probabilities: bool,
    encoding: str | None,
    form: str | None,
    output: Path | None,
) -> None:
    """Add a label to each line of a column file.

    The result is a column file, as from crf_test. With --format, it is a row for each token.
    """
    from wenmai.crf.tagging import tagged_rows, tagged_text
    from wenmai.files.destination import format_for, text_output

    tagger, columns = wenmai.crf.ColumnTagger.load(model), wenmai.crf.read_columns(data, encoding)
    if form or format_for(output, None) != "table":
        show(tagged_rows(tagger, columns, best), form, output)
        return
    with text_output(output) as stream:
        stream.writelines(tagged_text(tagger, columns, best, probabilities))


@crf.command()
@click.argument("model")
@click.argument("data")
@click.option("--top", type=int, default=10, help="How many to list for each label.")
@click.option("--only", metavar="LABEL", help="List the features of this label alone.")
@encoding_option
@gives_rows
def features(model: str, data: str, top: int, only: str | None, encoding: str | None) -> Any:
    """List the features that speak most strongly for each label.

    A model keeps no words, so the features are those found in DATA, such as the training file.
    """
    tagger = wenmai.crf.ColumnTagger.load(model)
    return tagger.top_features(wenmai.crf.read_columns(data, encoding), top, only)
