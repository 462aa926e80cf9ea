"""Commands that sort documents and word uses into categories."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from wenmai.cli.choices import FEATURE_SCORES
from wenmai.cli.command import command
from wenmai.cli.rows import gives_rows, show
from wenmai.cli.saving import model_output, summary_format
from wenmai.cli.sources import reading_options

if TYPE_CHECKING:
    from pandas import DataFrame


@command()
@click.argument("model")
@click.argument("inputs", metavar="INPUT...", nargs=-1, required=True)
@click.option(
    "--words", type=click.IntRange(0), default=5, help="How many of the deciding words to give."
)
@reading_options
@gives_rows
def classify(model: str, inputs: tuple[str, ...], **options: Any) -> "DataFrame":
    """Label each document with a model from `train classifier`."""
    from wenmai.mining.categories.documents import classify

    return classify(model, inputs, **options)


@command()
@click.argument("data", nargs=-1, required=True)
@click.option(
    "--score",
    type=click.Choice(FEATURE_SCORES, case_sensitive=False),
    default="chi-square",
    help="The score to rank by.",
)
@click.option("--top", type=click.IntRange(1), default=50, help="How many words to give.")
@reading_options
@gives_rows
def features(data: tuple[str, ...], **options: Any) -> "DataFrame":
    """Rank the words that tell labelled documents apart."""
    from wenmai.mining.categories.features import features

    return features(data, **options)


@command()
@click.argument("data", nargs=-1, required=True)
@click.option("--top", type=click.IntRange(1), default=20, help="How many rules for each label.")
@reading_options
@gives_rows
def rules(data: tuple[str, ...], **options: Any) -> "DataFrame":
    """Find association rules from words to the labels of documents."""
    from wenmai.mining.categories.features import rules

    return rules(data, **options)


@command()
@click.argument("inputs", metavar="INPUT...", nargs=-1, required=True)
@click.option(
    "--links",
    type=click.Path(exists=True, dir_okay=False),
    help="A table of source and target ids. By default, the links in the HTML files are used.",
)
@click.option("--affinities", is_flag=True, help="Give which labels link to which instead.")
@click.option("--seed", type=click.IntRange(0), default=0, help="For the choice of folds.")
@reading_options
@gives_rows
def propagate(inputs: tuple[str, ...], **options: Any) -> "DataFrame":
    """Label linked documents from those that have a label, by their words and their links."""
    from wenmai.mining.categories.links import propagate

    return propagate(inputs, **options)


@command()
@click.argument("model")
@click.argument("inputs", metavar="INPUT...", nargs=-1, required=True)
@reading_options
@gives_rows
def senses(model: str, inputs: tuple[str, ...], **options: Any) -> "DataFrame":
    """Give the sense of each marked word, with a model from `train senses`.

    A table marks words by the columns lemma, start and end. In other documents, every word that
    the model knows is tagged.
    """
    from wenmai.mining.senses.documents import tag_senses

    return tag_senses(model, inputs, **options)


@command("classifier")
@click.argument("data", nargs=-1, required=True)
@model_output()
@click.option(
    "--method",
    type=click.Choice(["blend", "svm", "bayes", "logistic", "knn", "rules"], case_sensitive=False),
    default="blend",
    help="blend is a linear SVM plus naive Bayes.",
)
@click.option("--folds", type=click.IntRange(2), help="Also cross-validate, in so many parts.")
@click.option("--select", type=click.IntRange(1), help="Keep only so many features.")
@click.option(
    "--score",
    type=click.Choice(FEATURE_SCORES, case_sensitive=False),
    default="chi-square",
    help="The score by which --select chooses.",
)
@click.option("--balanced", is_flag=True, help="Give rare labels the weight of common ones.")
@click.option("--seed", type=click.IntRange(0), default=0, help="For the order of training.")
@reading_options
@summary_format
def train_classifier(data: tuple[str, ...], output: Path, form: str | None, **options: Any) -> None:
    """Learn to sort documents into your categories.

    DATA is tables with a label column, or a folder with a folder of files for each label.
    """
    from wenmai.mining.categories.documents import train_classifier

    show(train_classifier(data, output, **options), form, None)


@command("senses")
@click.argument("data", nargs=-1)
@model_output()
@click.option(
    "--method",
    type=click.Choice(["trained", "frequent", "gloss"], case_sensitive=False),
    default="trained",
    help="Learn from contexts, take the most frequent sense, or count overlap with glosses.",
)
@click.option(
    "--glosses",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="A dictionary: a table of word, sense and gloss. It serves for words that DATA lacks.",
)
@reading_options
@summary_format
def train_senses(data: tuple[str, ...], output: Path, form: str | None, **options: Any) -> None:
    """Learn to tell the senses of words apart.

    DATA is tables of text, lemma and sense. Columns start and end may mark the word in the text.
    """
    from wenmai.mining.senses.documents import train_senses

    show(train_senses(data, output, **options), form, None)
