"""The reference parser: its models, and what they do to many passages at once."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Self, TypeVar

import numpy as np

from wenmai.compiled.threads import map_threads
from wenmai.crf.model import TemplateCRF
from wenmai.errors import WenmaiError
from wenmai.files.models import SHIPPED, load_stored, nest, save_stored
from wenmai.references.context import columns_of
from wenmai.references.finder import ReferenceFinder
from wenmai.references.labels import FIELDS, NAME_PARTS, canonical
from wenmai.references.layout import line_column, settled
from wenmai.references.links import with_links
from wenmai.references.names import NameTagger, paired
from wenmai.references.passage import Field, Passage, Range, passages_of
from wenmai.references.records import Record, record_of
from wenmai.references.tagger import FieldTagger, token_ranges
from wenmai.references.tokens import ReferenceTokens, tokenize
from wenmai.references.wordlists import WordLists
from wenmai.text.codes import batches, bounds_of

if TYPE_CHECKING:
    from wenmai.references.notes import NoteClassifier

KIND, VERSION = "references", 1
NAME_FIELDS = FIELDS[:2]
MAX_PASSAGE = 5_000_000
_BATCH_CHARACTERS = 1 << 15
_CRFS = {
    "tagger": FieldTagger,
    "names": NameTagger,
    "notes": ReferenceFinder,
    "splitter": ReferenceFinder,
}

Result = TypeVar("Result")
Texts = Sequence[str | Passage]


class Note(NamedTuple):
    """`score` joins the classifier's and the finder's views. Above 0, the note has `works`."""

    score: float
    works: list[Field]


def _in_batches(work: Callable[[list[Passage]], list[Result]], texts: Texts) -> list[Result]:
    if isinstance(texts, str | Passage):
        raise WenmaiError("Give a list of texts, not one text.")
    passages = passages_of(texts)
    bounds = bounds_of(len(passage.text) for passage in passages)
    if np.diff(bounds).max(initial=0) > MAX_PASSAGE:
        raise WenmaiError(f"A list or a note is past the limit of {MAX_PASSAGE:,} characters.")
    parts = [passages[first:end] for first, end in batches(bounds, _BATCH_CHARACTERS)]
    results: Iterator = map_threads(work, parts) if len(parts) > 1 else map(work, parts)
    return [result for part in results for result in part]


def with_lines(
    passages: Sequence[Passage], tokens: ReferenceTokens, columns: np.ndarray
) -> np.ndarray:
    return np.vstack([columns, line_column(passages, tokens)])


def with_nothing(columns: np.ndarray) -> np.ndarray:
    """Notes have no column of their own."""
    return np.vstack([columns, np.zeros(columns.shape[1], np.int64)])


@dataclass(eq=False, repr=False)
class ReferenceParser:
    """Get one from `load` or `train`. A part that training had no data for is the shipped one.

    Threads may share a parser, and it pickles.
    """

    lists: WordLists
    tagger: FieldTagger
    names: NameTagger | None = None
    notes: ReferenceFinder | None = None
    splitter: ReferenceFinder | None = None
    classifier: "NoteClassifier | None" = None

    @classmethod
    def load(cls, path: str | Path | None = None) -> "ReferenceParser":
        """A model file, or the shipped model."""
        from wenmai.references.notes import NoteClassifier

        if path is None:
            return _shipped()
        stored = load_stored(path, KIND, VERSION)
        parts: dict[str, Any] = {
            name: kind(TemplateCRF.restored(stored.part(name)))
            for name, kind in _CRFS.items()
            if name in stored.settings
        }
        if "classifier" in stored.settings:
            parts["classifier"] = NoteClassifier.restored(stored.part("classifier"))
        return cls(WordLists.restored(stored.part("lists")), **parts)

    def save(self, path: str | Path, integers: type[np.signedinteger] = np.int16) -> Self:
        crfs = {name: getattr(self, name) for name in _CRFS}
        parts = {name: part.crf.stored(integers) for name, part in crfs.items() if part}
        if self.classifier:
            parts["classifier"] = self.classifier.stored()
        save_stored(path, KIND, VERSION, nest(parts | {"lists": self.lists.stored()}))
        return self

    def _part(self, name: str, tokens: ReferenceTokens, columns: np.ndarray | None = None) -> Any:
        """A part, and the columns that it reads. `columns` are this parser's, if at hand."""
        owner = self if getattr(self, name) else _shipped()
        if columns is None or owner is not self:
            columns = columns_of(tokens, owner.lists)
        return getattr(owner, name), columns

    def label(self, references: Texts) -> list[list[Field]]:
        """Each reference's fields, under the labels that the model was trained on."""

        def work(passages: list[Passage]) -> list[list[Field]]:
            tokens = tokenize(passages)
            runs = self.tagger.tag(tokens, columns_of(tokens, self.lists))
            return runs.fields(tokens, self.tagger.fields)

        return _in_batches(work, references)

    def parse(self, references: Texts) -> list[Record]:
        """Each reference as a CSL-JSON item, with its fields' offsets and confidences."""
        return _in_batches(self._parse, references)

    def _parse(self, passages: list[Passage]) -> list[Record]:
        tokens = tokenize(passages)
        columns = columns_of(tokens, self.lists)
        runs = self.tagger.tag(tokens, columns)
        tagged = zip(passages, runs.fields(tokens, self.tagger.fields), strict=True)
        fields = [with_links(passage.text, found) for passage, found in tagged]
        if tuple(self.tagger.fields) != FIELDS:
            return self.records(passages, fields)
        named = runs.labels < len(NAME_FIELDS)
        tagger, columns = self._part("names", tokens, columns)
        names = tagger.tag(tokens, columns, runs.firsts[named], runs.ends[named])
        places = bounds_of(named)[runs.bounds].tolist()
        return [
            record_of(passage.text, found, names[first:end])
            for passage, found, first, end in zip(
                passages, fields, places, places[1:], strict=False
            )
        ]

    def records(self, passages: list[Passage], marked: Sequence[Sequence[Field]]) -> list[Record]:
        """Records from fields that are already marked, under any corpus's labels."""
        fields = [canonical(p.text, own) for p, own in zip(passages, marked, strict=True)]
        lists = [[field for field in found if field.label in NAME_FIELDS] for found in fields]
        tokens = tokenize(passages)
        tagger, columns = self._part("names", tokens)
        firsts, ends = token_ranges(tokens, lists)
        guesses = iter(tagger.tag(tokens, columns, np.minimum(firsts, ends - 1), ends))
        records = []
        for passage, own, found, spans in zip(passages, marked, fields, lists, strict=True):
            parts = [field for field in own if field.label.lower() in NAME_PARTS]
            names = [
                paired(passage.text, [p for p in parts if p.start < end and p.end > start]) or guess
                for (start, end, *_), guess in zip(spans, guesses, strict=False)
            ]
            records.append(record_of(passage.text, found, names))
        return records

    def find(self, notes: Texts) -> list[Note]:
        """Whether each note cites anything, and where each work stands in it."""
        return _in_batches(self._find, notes)

    def _find(self, passages: list[Passage]) -> list[Note]:
        tokens = tokenize(passages)
        finder, columns = self._part("notes", tokens)
        runs, inside = finder.find(tokens, with_nothing(columns))
        shared = columns if self.notes else None
        classifier, columns = self._part("classifier", tokens, shared)
        votes = classifier.margins(tokens, columns)
        notes = []
        for index, works in enumerate(runs.fields(tokens, ["work"])):
            first, end = tokens.bounds[index : index + 2]
            peak = inside[first:end].max(initial=0)
            score = float(votes[index] + peak - 0.5) if first < end else -1.0
            if score > 0 and not works:
                likely = first + np.flatnonzero(inside[first:end] >= peak / 2)
                span = int(tokens.starts[likely[0]]), int(tokens.ends[likely[-1]])
                works = [Field(*span, "work", round(float(peak), 3))]
            notes.append(Note(score, works if score > 0 else []))
        return notes

    def split(self, lists: Texts) -> list[list[Range]]:
        """Where each reference stands in each list, however its lines are wrapped or joined."""
        return _in_batches(self._split, lists)

    def _split(self, passages: list[Passage]) -> list[list[Range]]:
        tokens = tokenize(passages)
        finder, columns = self._part("splitter", tokens)
        runs, _ = finder.find(tokens, with_lines(passages, tokens, columns))
        return [
            settled(passage.text, [work[:2] for work in works])
            for passage, works in zip(passages, runs.fields(tokens, ["work"]), strict=True)
        ]


@cache
def _shipped() -> ReferenceParser:
    return ReferenceParser.load(SHIPPED / f"{KIND}.safetensors")
