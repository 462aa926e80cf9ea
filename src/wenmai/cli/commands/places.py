"""Commands that extract places and addresses."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from wenmai import progress
from wenmai.cli.command import command
from wenmai.cli.pages import page_options
from wenmai.cli.rows import gives_rows, output_options, show
from wenmai.cli.saving import model_output
from wenmai.cli.scheduler import scheduler_option
from wenmai.files.options import ReadOptions

if TYPE_CHECKING:
    from pandas import DataFrame

_DATABASE_SUFFIXES = (".sqlite", ".sqlite3", ".db")


@command()
@click.argument("inputs", metavar="INPUT...", nargs=-1, required=True)
@click.option("--merge", is_flag=True, help="Give a row for each place, with all its sources.")
@click.option("--model", metavar="FILE", help="A name model from `train places`.")
@click.option("--county", metavar="NAME", help="The county to assume where an address names none.")
@click.option(
    "--method",
    type=click.Choice(["evidence", "published"]),
    default="evidence",
    help="How to pair names with addresses. `published` follows Lin and Chang's rules.",
)
@page_options
@scheduler_option
@output_options("sqlite")
def places(
    inputs: tuple[str, ...],
    merge: bool,
    model: str | None,
    county: str | None,
    method: str,
    reading: ReadOptions,
    executor: Any,
    form: str | None,
    output: Path | None,
) -> None:
    """Find places, with their names, addresses, phones and hours, in saved pages.

    INPUT is files, folders, archives, WARC files or tables of search snippets. There is a row for
    each address of each page. An SQLite file gets both those rows and the merged places.
    """
    from wenmai.places import database, find_places, merge_places

    is_database = form == "sqlite" or (
        not form and Path(output or "").suffix.lower() in _DATABASE_SUFFIXES
    )
    file = database.require_replaceable(output) if is_database else None
    rows = find_places(
        inputs, model=model, county=county, method=method, reading=reading, executor=executor
    )
    if file:
        progress.finish()
        database.write_database(rows, file)
    else:
        show(merge_places(rows) if merge else rows, form, output)


@command()
@click.argument("file", default="-", type=click.Path(exists=True, dir_okay=False, allow_dash=True))
@click.option("--county", metavar="NAME", help="The county to assume where an address names none.")
@click.option("--text", metavar="COLUMN", help="In a table, the column of the addresses.")
@click.option(
    "--encoding", metavar="NAME", help="Such as cp950 or gb18030. By default it is detected."
)
@gives_rows
def addresses(file: str, county: str | None, text: str | None, encoding: str | None) -> "DataFrame":
    """Parse and normalise Taiwanese and mainland addresses, one a line.

    FILE may also be a table with a column of addresses. There is a row for each line or row.
    """
    from wenmai.places.addresses.table import parse_addresses, read_addresses

    return parse_addresses(read_addresses(file, text, encoding), county)


@command("places")
@click.argument("pages", nargs=-1, required=True)
@click.option(
    "--names",
    required=True,
    type=click.Path(exists=True, dir_okay=False),
    help="Known names of places: one a line, or a table with a column of names.",
)
@model_output()
@click.option("--extend", is_flag=True, help="Start from the shipped model, not from nothing.")
@click.option("--seed", type=click.IntRange(0), default=0, help="Decides the order of training.")
@page_options
@scheduler_option
def train_places(pages: tuple[str, ...], names: str, output: Path, **options: Any) -> None:
    """Learn what names of places look like, from saved pages and a list of known names."""
    from wenmai.places.training import train_places

    train_places(pages, names, **options).save(output)
