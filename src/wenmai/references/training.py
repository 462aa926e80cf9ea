"""Training a parser on the user's own labelled references and notes."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from wenmai import progress
from wenmai.crf.online import Training
from wenmai.errors import WenmaiError
from wenmai.references.context import columns_of
from wenmai.references.finder import ReferenceFinder
from wenmai.references.labelled import LabelledReference, read_labelled
from wenmai.references.labels import canonical
from wenmai.references.notes import NoteClassifier
from wenmai.references.parser import ReferenceParser, with_nothing
from wenmai.references.passage import Passage
from wenmai.references.tagger import FieldTagger
from wenmai.references.tokens import tokenize
from wenmai.references.wordlists import WordLists

MAX_LABELS = 100
_FRESH = Training(epochs=12, rate=0.06, dropout=0.5, margin=4.0)
_FINDING = Training(epochs=12, rate=0.06, dropout=0.5, margin=1.0)
_GENTLE = Training(epochs=8, rate=0.08, dropout=0.2, damping=0.3)
_FEWEST_NOTES_OF_A_KIND = 5


def works_of(notes: Iterable[Passage]) -> list[Passage]:
    """Each work that the notes cite, as a reference of its own."""
    return [note.cut(*work) for note in notes for work in note.works]


def _also_plain(passages: Sequence[Passage]) -> list[Passage]:
    """A model that had always seen italics would lean on them, and fail on plain text."""
    return [*passages, *(passage._replace(italics=()) for passage in passages if passage.italics)]


def _fresh_tagger(references: Sequence[Passage]) -> FieldTagger:
    labels = sorted({field.label for reference in references for field in reference.fields})
    if len(labels) > MAX_LABELS:
        raise WenmaiError(f"The data has {len(labels)} labels, past the limit of {MAX_LABELS}.")
    return FieldTagger.untrained(labels)


def train_on(
    data: LabelledReference, extend: bool = False, lists: bool = False, seed: int = 0
) -> ReferenceParser:
    references = [work for work in data.references + works_of(data.notes) if work.fields]
    if extend:
        parser = replace(ReferenceParser.load())
        references = [r._replace(fields=canonical(r.text, r.fields)) for r in references]
    elif references:
        words = ReferenceParser.load().lists if lists else WordLists.of({})
        parser = ReferenceParser(words, _fresh_tagger(references))
    else:
        raise WenmaiError("No <bibl> has marked fields. Mark some, or train with --extend.")
    training = replace(_GENTLE if extend else _FRESH, seed=seed)
    if references:
        progress.stage("Learning fields", training.epochs)
        references = _also_plain(references)
        tokens = tokenize(references)
        fields = [reference.fields for reference in references]
        columns = columns_of(tokens, parser.lists)
        parser.tagger = parser.tagger.trained(tokens, columns, fields, training)
    cites = [bool(note.works) for note in data.notes]
    notes = _also_plain(data.notes)
    if min(sum(cites), len(cites) - sum(cites)) >= _FEWEST_NOTES_OF_A_KIND:
        progress.stage("Learning notes", training.epochs)
        tokens = tokenize(notes)
        columns = columns_of(tokens, parser.lists)
        finder = parser.notes or ReferenceFinder()
        parser.notes = finder.trained(
            tokens,
            with_nothing(columns),
            notes,
            training if extend else replace(_FINDING, seed=seed),
        )
        if not extend:
            parser.classifier = NoteClassifier.trained(
                tokens, columns, [bool(n.works) for n in notes]
            )
    elif cites:
        progress.note(
            f"Learning to find works in notes takes {_FEWEST_NOTES_OF_A_KIND} notes that cite and "
            f"{_FEWEST_NOTES_OF_A_KIND} that don't. The shipped model will find them."
        )
    return parser


def train(
    data: str | Path | Iterable[str | Path],
    *,
    extend: bool = False,
    lists: bool = False,
    seed: int = 0,
) -> ReferenceParser:
    """Learn from TEI or AnyStyle XML files, and keep their labels.

    `lists` adds the shipped lists of names, places and journals. `extend` goes on from the
    whole shipped model, under its labels.
    """
    return train_on(read_labelled(data), extend, lists, seed)
