"""Train the shipped reference parser on the allowed corpora and on rendered references."""

import argparse
from dataclasses import replace
from pathlib import Path
from random import Random

import numpy as np

from recipes.references import compose, corpora
from recipes.references.material import Material
from recipes.references.render import Style
from wenmai.crf.model import TemplateCRF
from wenmai.crf.online import Training
from wenmai.files.models import SHIPPED, save_stored
from wenmai.references.context import columns_of
from wenmai.references.features import NAME_TEMPLATES
from wenmai.references.finder import train_finder, untrained_finder
from wenmai.references.labels import FIELDS
from wenmai.references.layout import line_column
from wenmai.references.names import STATES, gather_lists
from wenmai.references.notes import NoteClassifier
from wenmai.references.parser import NAME_FIELDS
from wenmai.references.parts import KIND, VERSION, ParserParts
from wenmai.references.tagger import gold_runs, token_labels, train_tagger, untrained_tagger
from wenmai.references.tokens import tokenize
from wenmai.references.wordlists import WordLists

TRAINING = Training(epochs=5, rate=0.05, dropout=0.35, margin=1.0)


def rendered(material, count):
    random = material.random
    numbers = (random.choice(compose.NUMBERS + ("",) * 40) for _ in range(count))
    return [Style(material).reference(form.format(random.randint(1, 120))) for form in numbers]


def field_tagger(lists, references, training=TRAINING):
    """The mean of three trainings, which depends less on the order of the data than one does."""
    tokens = tokenize(references)
    columns, fields = columns_of(tokens, lists), [reference.fields for reference in references]
    trainings = (replace(training, seed=seed) for seed in range(3))
    crf, *others = (
        train_tagger(untrained_tagger(FIELDS), tokens, columns, fields, each) for each in trainings
    )
    for ours, *theirs in zip(crf.weights, *(other.weights for other in others), strict=True):
        ours[:] = (ours + sum(theirs)) / 3
    return crf.pruned(most=120_000)


def name_tagger(lists, references, training=TRAINING):
    tokens = tokenize(references)
    runs = gold_runs(tokens, [reference.fields for reference in references], FIELDS)
    named = runs.labels < len(NAME_FIELDS)
    parts = [reference.names for reference in references]
    spans = runs.firsts[named], runs.ends[named]
    places, bounds, columns = gather_lists(tokens, columns_of(tokens, lists), *spans)
    states = token_labels(tokens, parts, STATES).clip(0)[places]
    tagger = TemplateCRF(STATES, NAME_TEMPLATES).trained(columns, bounds, states, training)
    return tagger.pruned(most=25_000)


def note_models(lists, notes, training=TRAINING):
    tokens = tokenize(notes)
    columns = columns_of(tokens, lists)
    finder = train_finder(untrained_finder(), tokens, columns, notes, training)
    classifier = NoteClassifier.trained(tokens, columns, [bool(note.works) for note in notes], 5)
    return finder.pruned(most=45_000), classifier


def splitter(lists, bibliographies, training=TRAINING):
    tokens = tokenize(bibliographies)
    columns, layout = columns_of(tokens, lists), line_column(bibliographies, tokens)
    finder = train_finder(untrained_finder(), tokens, columns, bibliographies, training, layout)
    return finder.pruned(most=35_000)


def all_notes(material, real, linked):
    notes = [compose.note(material, real) for _ in range(11_000)]
    notes += [compose.prose(material, real) for _ in range(1_200)]
    return notes + material.random.sample(linked, 3_000)


def build(data):
    random = Random(0)
    blocks = [block for corpus in corpora.labelled_references(data).values() for block in corpus]
    real = [reference for block in blocks for reference in block]
    linked = corpora.linked_notes(data)
    books = list(corpora.linked_books(linked))
    material = Material(data, real + books, random)
    lists = WordLists.of(material.word_lists())
    made = rendered(material, 40_000)
    notes, classifier = note_models(lists, all_notes(material, real, linked))
    return ParserParts(
        lists,
        field_tagger(lists, real * 2 + random.sample(books, 600) + made),
        name_tagger(lists, made),
        notes,
        splitter(lists, [compose.bibliography(material, blocks) for _ in range(4_500)]),
        classifier,
    )


if __name__ == "__main__":
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("--data", type=Path, required=True, help="the folder of data sets")
    arguments.add_argument("--output", type=Path, default=SHIPPED / "references.safetensors")
    options = arguments.parse_args()
    save_stored(options.output, KIND, VERSION, build(options.data).stored(np.int8))
