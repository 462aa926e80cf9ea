"""Commands that find words, tags and names."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from wenmai.cli.command import command
from wenmai.cli.rows import gives_rows, output_options, show
from wenmai.cli.saving import model_output
from wenmai.cli.sources import reading_options
from wenmai.files.options import ReadOptions

if TYPE_CHECKING:
    from pandas import DataFrame


@command()
@click.argument("file", default="-")
@click.option("--model", metavar="FILE", help="A segmenter that you trained, or a corpus's own.")
@click.option("--words", multiple=True, metavar="FILE", help="Words to keep whole, one a line.")
@click.option("--adapt", multiple=True, metavar="RAW", help="First learn the words of this text.")
@click.option("--pos", is_flag=True, help="Tag each word with its part of speech.")
@click.option("--tagger", metavar="FILE", help="Tag with a tagger that you trained.")
@click.option(
    "--method",
    default="crf",
    help="Or, by dictionary: forward, backward, bidirectional, optimum, backtracking.",
)
@click.option("--fine", is_flag=True, help="For search engines: add the words inside long words.")
@click.option("--encoding", metavar="NAME", help="Such as cp950. By default it is detected.")
@output_options()
def segment(
    file: str,
    model: str | None,
    words: tuple[str, ...],
    adapt: tuple[str, ...],
    pos: bool,
    tagger: str | None,
    method: str,
    fine: bool,
    encoding: str | None,
    form: str | None,
    output: Path | None,
) -> None:
    """Cut text into words, a line out for each line in.

    FILE is a text file. Without it, standard input is read.
    """
    from wenmai.files.destination import format_for, text_output
    from wenmai.files.plain import read_text
    from wenmai.language.lines import segment_table, spaced_lines
    from wenmai.workflows.segmenters import open_segmenter

    form = format_for(output, form)
    if fine and (pos or tagger or form != "table"):
        raise click.UsageError("--fine gives overlapping words, which take no tags or offsets.")
    text = read_text(file, encoding)
    segmenter = open_segmenter(
        model, words, method, [raw for raw in adapt if raw != file], encoding
    )
    if file in adapt:
        segmenter = segmenter.adapt([text])
    tags = None
    if pos or tagger:
        from wenmai.language.tagging import Tagger

        tags = Tagger(tagger)
    if form != "table":
        show(segment_table(segmenter, text, tags), form, output)
        return
    with text_output(output) as stream:
        stream.writelines(spaced_lines(segmenter, text, tags, fine))


_KINDS = ("person", "place", "organization", "date", "time", "number")


@command()
@click.argument("inputs", metavar="INPUT...", nargs=-1, required=True)
@click.option(
    "--kind",
    "kinds",
    type=click.Choice(_KINDS, case_sensitive=False),
    multiple=True,
    help="Give only this kind. May be repeated.",
)
@click.option("--words", multiple=True, metavar="FILE", help="Words to keep whole, one a line.")
@reading_options
@gives_rows
def names(
    inputs: tuple[str, ...], kinds: tuple[str, ...], words: tuple[str, ...], reading: ReadOptions
) -> "DataFrame":
    """Find persons, places, organisations, dates and numbers in Chinese text.

    There is a row for each mention, with its document's id and its offsets in that document.
    """
    from wenmai.language.tagging import find_names

    return find_names(inputs, kinds=kinds or _KINDS, words=words, reading=reading)


@command("segmenter")
@click.argument("data", nargs=-1, required=True)
@model_output()
@click.option("--raw", multiple=True, metavar="FILE", help="Unsegmented text to learn words from.")
@click.option(
    "--features",
    metavar="NAMES",
    help="Use the published features of raw text: CNG, AVS, LRAVS, TCB, TCF or NONE, as AVS+TCF.",
)
@click.option("--no-overlap", is_flag=True, help="Of overlapping strings, only the best counts.")
@click.option("--epochs", type=click.IntRange(1), help="Passes over the data; by default 5 to 30.")
@click.option("--seed", type=click.IntRange(0), default=0, help="Fixes the order of training.")
@click.option("--encoding", metavar="NAME", help="Such as cp950. By default it is detected.")
def train_segmenter(
    data: tuple[str, ...],
    output: Path,
    raw: tuple[str, ...],
    features: str | None,
    no_overlap: bool,
    epochs: int | None,
    seed: int,
    encoding: str | None,
) -> None:
    """Train a segmenter on text that is cut into words.

    DATA is CoNLL-U, or has a sentence a line with spaces between words or between word/TAG pairs.
    """
    from wenmai import progress
    from wenmai.language import read_segmented, train_segmenter
    from wenmai.workflows.segmenters import raw_texts

    sentences = [words for path in data for words in read_segmented(path, encoding)]
    names = (features or "").replace("+", " ").replace(",", " ").split()
    texts = raw_texts(raw, encoding)
    train_segmenter(sentences, texts, names, not no_overlap, epochs, seed).save(output)
    progress.note(f"Learnt from {len(sentences):,} sentences. Wrote {output}.")


@command("tagger")
@click.argument("data", nargs=-1, required=True)
@model_output()
@click.option(
    "--method",
    type=click.Choice(["crf", "claws", "volsunga"], case_sensitive=False),
    default="crf",
    help="The CRF is the most accurate, and the default.",
)
@click.option(
    "--label",
    type=click.Choice(["upos", "xpos"], case_sensitive=False),
    default="upos",
    help="Which column of CoNLL-U to learn; by default upos.",
)
@click.option("--epochs", type=click.IntRange(1), help="The CRF's passes over the data.")
@click.option("--seed", type=click.IntRange(0), help="Fixes the CRF's order of training.")
@click.option("--no-rules", is_flag=True, help="Leave CLAWS or VOLSUNGA without correction rules.")
@click.option("--support", type=click.IntRange(1), help="The fewest errors that a rule must mend.")
@click.option(
    "--confidence",
    type=click.FloatRange(0, 1, min_open=True),
    help="The share of the places that it fits in which a rule must be right.",
)
@click.option(
    "--list-rules",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write the mined rules to this table.",
)
@click.option("--encoding", metavar="NAME", help="Such as cp950. By default it is detected.")
def train_tagger(
    data: tuple[str, ...],
    output: Path,
    method: str,
    label: str,
    no_rules: bool,
    list_rules: Path | None,
    encoding: str | None,
    **settings: Any,
) -> None:
    """Train a tagger for any language and tag set.

    DATA is CoNLL-U, lines of word/TAG, or a word and its tag on each line.
    """
    from wenmai import progress
    from wenmai.cli.rows import show
    from wenmai.language.tagging import Tagger, read_tagged

    given = {name: value for name, value in settings.items() if value is not None}
    if method == "crf" and (no_rules or list_rules or given.keys() & {"support", "confidence"}):
        raise click.UsageError("Only claws and volsunga have rules. Choose one with --method.")
    sentences = read_tagged(data, label, encoding)
    tagger = Tagger.train(sentences, method, rules=not no_rules, column=label, **given)
    tagger.save(output)
    if list_rules:
        show(tagger.rules(), None, list_rules)
    words = sum(map(len, sentences))
    progress.note(f"Learnt {len(tagger.labels)} tags from {words:,} words. Wrote {output}.")
