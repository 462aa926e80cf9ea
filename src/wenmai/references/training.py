"""Training a parser on the user's own labelled references and notes."""

from collections.abc import Sequence
from dataclasses import replace

from wenmai import progress
from wenmai.crf.online import Training
from wenmai.errors import WenmaiError
from wenmai.references.context import columns_of
from wenmai.references.finder import train_finder, untrained_finder
from wenmai.references.labelled import LabelledPassages
from wenmai.references.labels import canonical
from wenmai.references.notes import NoteClassifier
from wenmai.references.parts import ParserParts, shipped_parts
from wenmai.references.passage import Passage
from wenmai.references.tagger import train_tagger, untrained_tagger
from wenmai.references.tokens import tokenize
from wenmai.references.wordlists import WordLists

MAX_LABELS = 100
_FRESH = Training(epochs=12, rate=0.06, dropout=0.5, margin=4.0)
_FINDING = Training(epochs=12, rate=0.06, dropout=0.5, margin=1.0)
_GENTLE = Training(epochs=8, rate=0.08, dropout=0.2, damping=0.3)
_FEWEST_NOTES_OF_A_KIND = 5


def _also_plain(passages: Sequence[Passage]) -> list[Passage]:
    """Add a copy without italics, since a model that always saw them would fail on plain text."""
    return [*passages, *(passage._replace(italics=()) for passage in passages if passage.italics)]


def _untrained(references: Sequence[Passage], lists: bool) -> ParserParts:
    labels = sorted({field.label for reference in references for field in reference.fields})
    if not labels:
        raise WenmaiError("No reference has marked fields. Mark some, or use `extend=True`.")
    if len(labels) > MAX_LABELS:
        raise WenmaiError(f"The data has {len(labels)} labels, past the limit of {MAX_LABELS}.")
    words = shipped_parts().lists if lists else WordLists.of({})
    return ParserParts(words, untrained_tagger(labels))


def train_parts(data: LabelledPassages, extend: bool, lists: bool, seed: int) -> ParserParts:
    works = [note.cut(*work) for note in data.notes for work in note.works]
    references = _also_plain([work for work in data.references + works if work.fields])
    parts = shipped_parts() if extend else _untrained(references, lists)
    training = replace(_GENTLE if extend else _FRESH, seed=seed)
    if references:
        progress.stage("Learning fields", training.epochs)
        tokens = tokenize(references)
        fields = [canonical(r.text, r.fields) if extend else r.fields for r in references]
        columns = columns_of(tokens, parts.lists)
        parts = parts._replace(tagger=train_tagger(parts.tagger, tokens, columns, fields, training))
    citing = sum(bool(note.works) for note in data.notes)
    if min(citing, len(data.notes) - citing) >= _FEWEST_NOTES_OF_A_KIND:
        progress.stage("Learning notes", training.epochs)
        notes = _also_plain(data.notes)
        training = training if extend else replace(_FINDING, seed=seed)
        tokens, cites = tokenize(notes), [bool(note.works) for note in notes]
        columns = columns_of(tokens, parts.lists)
        return parts._replace(
            notes=train_finder(parts.notes or untrained_finder(), tokens, columns, notes, training),
            classifier=parts.classifier or NoteClassifier.trained(tokens, columns, cites),
        )
    if data.notes:
        progress.note(
            f"Learning to find works in notes takes {_FEWEST_NOTES_OF_A_KIND} notes that cite and "
            f"{_FEWEST_NOTES_OF_A_KIND} that don't. The shipped model will find them."
        )
    return parts
