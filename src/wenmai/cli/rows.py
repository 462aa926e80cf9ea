"""The options and output that every command with rows shares."""

from collections.abc import Callable
from functools import partial, wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from wenmai import progress
from wenmai.cli.command import SharedOption

if TYPE_CHECKING:
    from pandas import DataFrame

FORMATS = ("table", "jsonl", "csv", "xlsx")
_output_option = partial(click.option, cls=SharedOption, section="Output")
with_option = _output_option(
    "--with",
    "with_columns",
    multiple=True,
    metavar="COLUMN",
    help="Add this column, or date or text, to rows about documents. May be repeated.",
)
store_option = _output_option(
    "--store",
    metavar="NAME",
    help="Keep the result in the corpus under this name, to filter, group and export by.",
)
by_option = click.option(
    "--by", metavar="COLUMN|PERIOD", help="Group by a column, or by year, month, week, day or hour."
)
analysis_option = click.option(
    "--analysis",
    metavar="NAME",
    help="Use what was stored under this name. By default, the latest.",
)
report_option = _output_option(
    "--report",
    type=click.Path(path_type=Path),
    metavar="FILE.html|FOLDER",
    help="Also write a report, as this page or into this folder.",
)
seed_option = click.option(
    "--seed", type=click.IntRange(0), default=0, help="Decides every random choice."
)


def report_page(report: Path, name: str) -> Path:
    """Return the page that `--report` names: that file, or `NAME.html` in that folder."""
    return report if report.suffix.lower() in (".html", ".htm") else report / f"{name}.html"


def show(rows: "DataFrame", form: str | None, output: Path | None) -> None:
    from wenmai.files.output import write_table

    progress.finish()
    write_table(rows, output, form)


def output_options(*more_formats: str) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Add `--format` and `-o`, which arrive as `form` and `output`."""
    form = _output_option(
        "--format",
        "form",
        type=click.Choice([*FORMATS, *more_formats], case_sensitive=False),
        help="How to write the rows. By default, as the name of the output file suggests.",
    )
    output = _output_option(
        "-o",
        "--output",
        type=click.Path(dir_okay=False, path_type=Path),
        help="Write to this file.",
    )
    return lambda function: form(output(function))


def gives_rows(function: Callable[..., "DataFrame"]) -> Callable[..., None]:
    """Show the table that a command returns. Put it next to the `def`."""

    @output_options()
    @wraps(function)
    def command(form: str | None, output: Path | None, **options: Any) -> None:
        show(function(**options), form, output)

    return command
