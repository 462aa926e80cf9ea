"""The options that the commands that write a model share."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

summary_format = click.option(
    "--format",
    "form",
    type=click.Choice(["table", "jsonl", "csv"], case_sensitive=False),
    help="How to print the rows that describe the model.",
)


def model_output(more_help: str = "") -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Add `-o`, which arrives as `output`."""
    return click.option(
        "-o",
        "--output",
        required=True,
        metavar="MODEL",
        type=click.Path(dir_okay=False, path_type=Path),
        help=f"The model file to write. {more_help}".strip(),
    )
