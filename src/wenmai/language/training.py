"""Training a segmenter on the user's segmented text."""

from collections.abc import Sequence
from dataclasses import replace

from wenmai import progress
from wenmai.errors import WenmaiError
from wenmai.files.models import nest
from wenmai.language.chinese.labelled import LabelledSymbols
from wenmai.language.chinese.lexicon import Entries
from wenmai.language.chinese.model import WordModel
from wenmai.language.chinese.published import PublishedModel
from wenmai.language.chinese.training import (
    TRAINING,
    bundle,
    held_out_columns,
    phrases_in,
    train_labeller,
    train_plain,
)
from wenmai.language.segmenter import Segmenter
from wenmai.language.units import Units
from wenmai.text.codes import pack

# A small text needs more passes than a large one: this many units are read at the least.
_LEAST_WORK = 2_000_000
_MOST_EPOCHS = 30


def train_segmenter(
    sentences: Sequence[Sequence[str]],
    raw: Sequence[str] = (),
    features: Sequence[str] = (),
    overlap: bool = True,
    epochs: int | None = None,
    seed: int = 0,
) -> Segmenter:
    """Learn from `sentences`, each a list of words, and from `raw` texts alone.

    By default the model adapts to the raw texts. `features` chooses the published method instead.
    """
    if not sentences or isinstance(sentences[0], str):
        raise WenmaiError("Training needs sentences, each of them a list of words.")
    if not overlap and not features:
        raise WenmaiError("Only named features can do without overlaps: add --features.")
    gold = LabelledSymbols.of(sentences)
    enough = min(_MOST_EPOCHS, max(TRAINING.epochs, _LEAST_WORK // max(1, len(gold.begins))))
    training = replace(TRAINING, epochs=epochs or enough, seed=seed)
    entries = Entries.used_in(gold.units, gold.begins)
    progress.stage("Training the segmenter", training.epochs)
    if features:
        model = PublishedModel.train(gold, Units.of(*pack(raw)), features, overlap, training)
        return Segmenter(
            WordModel(nest({"published": model.stored(), "lexicon": entries.stored()}))
        )
    columns = held_out_columns(gold)
    plain = train_plain(columns, gold.units.bounds, gold.tags, training)
    progress.stage("Training it to find new words")
    labeller = train_labeller(gold, columns, training)
    segmenter = Segmenter(WordModel(bundle(plain, labeller, entries, phrases_in(gold))))
    return segmenter.adapt(raw) if raw else segmenter
