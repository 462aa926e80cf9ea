"""Commands that train and score a model of any kind."""

from typing import Any

import click

import wenmai
from wenmai.cli.command import command
from wenmai.cli.groups import TrainGroup
from wenmai.cli.rows import gives_rows
from wenmai.cli.sources import on_text


@click.group(cls=TrainGroup)
def train() -> None:
    """Train a model on your own labelled files."""


@command()
@click.argument("model")
@on_text("DATA...")
@click.option("--details", is_flag=True, help="Break the score down, as far as the model allows.")
@gives_rows
def evaluate(model: str, source: Any, details: bool) -> Any:
    """Score a model on labelled data.

    MODEL is a file that `train` made, or the name of a shipped model, such as `segmenter`.
    """
    return wenmai.evaluate(model, source, details=details)
