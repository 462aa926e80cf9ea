"""Commands that extract references."""

from pathlib import Path
from typing import Any

import click

from wenmai import progress
from wenmai.cli.command import command
from wenmai.cli.rows import output_options
from wenmai.cli.saving import model_output
from wenmai.cli.scheduler import scheduler_option


@command()
@click.argument("inputs", nargs=-1, required=True, metavar="INPUT...")
@click.option("--bibliography", is_flag=True, help="Look in reference lists.")
@click.option("--notes", is_flag=True, help="Look in footnotes and endnotes.")
@click.option("--prose", is_flag=True, help="Look in running text.")
@click.option("--lines", is_flag=True, help="Take each line as one reference, or one note.")
@click.option("--text", metavar="COLUMN", help="The column of a table that holds the references.")
@click.option("--encoding", metavar="NAME", help="Such as cp950. By default it is detected.")
@click.option("--model", metavar="FILE", help="A model that `train references` made.")
@click.option("--annotate", is_flag=True, help="Write one TEI file again, with references marked.")
@click.option("--doi", is_flag=True, help="Send authors and titles to Crossref, to find DOIs.")
@click.option("--mailto", metavar="EMAIL", help="With --doi: your address, for a higher rate.")
@click.option("--crossref-url", metavar="URL", help="With --doi: a mirror of Crossref's API.")
@scheduler_option
@output_options("csl", "bibtex", "ris", "tei")
def references(
    inputs: tuple[str, ...], annotate: bool, form: str | None, output: Path | None, **options: Any
) -> None:
    """Turn bibliographies, footnotes and prose into structured records.

    Unless told where to look, it reads the reference lists and the notes that each file has.
    """
    from wenmai import references

    doi, mailto, url = (options.pop(name) for name in ("doi", "mailto", "crossref_url"))
    if annotate:
        if len(inputs) > 1 or doi or options["lines"] or form not in (None, "tei"):
            raise click.UsageError(
                "--annotate takes one TEI file, and no --doi, --lines or --format."
            )
        references.write_annotated(
            inputs[0], output, prose=options["prose"], model=options["model"]
        )
        return
    crossref = references.Crossref(mailto, url) if doi else None
    rows = references.extract(inputs, crossref=crossref, **options)
    progress.finish()
    references.write(rows, output, form)


@command("references")
@click.argument("data", nargs=-1, required=True, metavar="DATA...")
@model_output()
@click.option("--extend", is_flag=True, help="Go on from the shipped model, under its labels.")
@click.option("--lists", is_flag=True, help="Add the shipped lists of names, places and journals.")
@click.option("--seed", type=click.IntRange(0), default=0, help="Decides the order of training.")
def train_references(
    data: tuple[str, ...], output: Path, extend: bool, lists: bool, seed: int
) -> None:
    """Train a reference parser on TEI or AnyStyle XML."""
    from wenmai.references import train

    train(data, extend=extend, lists=lists, seed=seed).save(output)
