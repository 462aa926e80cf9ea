"""Commands that extract references."""

from pathlib import Path
from typing import Any

import click

import wenmai
from wenmai import progress
from wenmai.cli.command import command
from wenmai.cli.rows import output_options, seed_option, with_option
from wenmai.cli.saving import model_output
from wenmai.cli.scheduler import scheduler_option
from wenmai.cli.sources import PATH, on_text


@command()
@on_text()
@click.option("--bibliography", is_flag=True, help="Look in reference lists.")
@click.option("--notes", is_flag=True, help="Look in footnotes and endnotes.")
@click.option("--prose", is_flag=True, help="Look in running text.")
@click.option("--lines", is_flag=True, help="Take each line as one reference, or one note.")
@click.option("--model", metavar="FILE", help="A model that `train references` made.")
@click.option("--annotate", is_flag=True, help="Write one TEI file again, with references marked.")
@click.option("--doi", is_flag=True, help="Send authors and titles to Crossref, to find DOIs.")
@click.option("--mailto", metavar="EMAIL", help="With --doi: your address, for a higher rate.")
@click.option("--crossref-url", metavar="URL", help="With --doi: a mirror of Crossref's API.")
@scheduler_option
@with_option
@output_options("csl", "bibtex", "ris", "tei")
def references(
    source: Any, annotate: bool, form: str | None, output: Path | None, **options: Any
) -> None:
    """Turn bibliographies, footnotes and prose into records.

    Unless told where to look, it reads the reference lists and the notes that each file has.
    """
    doi, mailto, url = (options.pop(name) for name in ("doi", "mailto", "crossref_url"))
    if annotate:
        from wenmai.references.tei import write_annotated

        files, *others = source.parts
        is_one_file = isinstance(files, list) and len(files) == 1 and not others
        if not is_one_file or doi or options["lines"] or form not in (None, "tei"):
            raise click.UsageError(
                "--annotate takes one TEI file, and no filter, --doi, --lines or --format."
            )
        write_annotated(files[0], output, prose=options["prose"], model=options["model"])
        return
    crossref = wenmai.references.Crossref(mailto, url) if doi else None
    rows = wenmai.references.extract(source, crossref=crossref, **options)
    progress.finish()
    wenmai.references.write(rows, output, form)


@command("references")
@click.argument("data", nargs=-1, required=True, metavar="DATA...", type=PATH)
@model_output()
@click.option("--extend", is_flag=True, help="Go on from the shipped model, under its labels.")
@click.option("--lists", is_flag=True, help="Add the shipped lists of names, places and journals.")
@seed_option
def train_references(**options: Any) -> None:
    """Train a reference parser on TEI or AnyStyle XML."""
    wenmai.train("references", **options)
