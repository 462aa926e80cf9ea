"""The reference parser: its models, and what they do to many passages at once."""

from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Self, TypeVar

import numpy as np

from wenmai.compiled.threads import map_threads
from wenmai.errors import WenmaiError
from wenmai.estimator import Estimator
from wenmai.files.models import Stored
from wenmai.files.options import ReadOptions
from wenmai.references.context import columns_of
from wenmai.references.finder import find_works
from wenmai.references.labelled import examples_of, read_labelled
from wenmai.references.labels import FIELDS, NAME_PARTS, canonical
from wenmai.references.layout import corrected_spans, line_column
from wenmai.references.links import with_links
from wenmai.references.names import paired, tag_names
from wenmai.references.parts import KIND, VERSION, ParserParts, shipped_parts
from wenmai.references.passage import Field, Passage, Range, passages_of
from wenmai.references.records import Record, record_of
from wenmai.references.scoring import FieldCounts, span_tally, without_each_group
from wenmai.references.tagger import Runs, field_labels, tag_fields, token_ranges
from wenmai.references.tokens import ReferenceTokens, tokenize
from wenmai.references.training import train_parts
from wenmai.text.codes import batches, bounds_of

if TYPE_CHECKING:
    from pandas import DataFrame

NAME_FIELDS = FIELDS[:2]
MAX_PASSAGE = 5_000_000
_BATCH_CHARACTERS = 1 << 15

Result = TypeVar("Result")
Texts = Sequence[str | Passage]


class Note(NamedTuple):
    """The works in a note. It has some if `score`, the two models' joint vote, is above 0."""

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
    return [result for part in map_threads(work, parts) for result in part]


class ReferenceParser(Estimator):
    """A parser of references, notes and lists. It starts as the shipped model.

    Threads may share one. Its methods take lists of texts, and are fastest on many at once.

    Args:
        extend: Have `fit` go on from the shipped model, under its labels.
        lists: Give a new model the shipped lists of names, places and journals.
        seed: Decides the order of training.

    Example:
        >>> parser = wenmai.references.ReferenceParser.load()
        >>> parser.parse(["Marchetti, G. (2004). Salt roads. London: Routledge."])[0].csl["title"]
        'Salt roads'
    """

    kind, format_version = KIND, VERSION

    def __init__(self, *, extend: bool = False, lists: bool = False, seed: int = 0) -> None:
        self.extend, self.lists, self.seed = extend, lists, seed

    @cached_property
    def parts(self) -> ParserParts:
        return shipped_parts()

    @classmethod
    def load(cls, path: str | Path | None = None) -> Self:
        """Return the model in the file `path`, or else the shipped model."""
        return cls() if path is None else super().load(path)

    def stored(self) -> Stored:
        return self.parts.stored()

    @classmethod
    def restored(cls, stored: Stored) -> Self:
        parser = cls()
        parser.parts = ParserParts.restored(stored)
        return parser

    def read_examples(self, data: Any, reading: ReadOptions) -> tuple[Any, Any]:
        return read_labelled([data] if isinstance(data, str | Path) else data), None

    def fit(self, X: Any, y: Any = None) -> Self:
        """Learn from the references `X`. `y` has each one's fields, as (start, end, label)."""
        parts = train_parts(examples_of(X, y), self.extend, self.lists, self.seed)
        self.parts = ParserParts.restored(parts.stored())  # Rounds the weights as a file does.
        return self

    def evaluate(self, X: Any, y: Any = None, *, details: bool = False) -> "DataFrame":
        """Return scores over all fields and for each. `details` shows what each feature adds."""
        from pandas import DataFrame

        references, notes = examples_of(X, y)
        tally = self._tally(references, notes)
        overall = tally.score()
        rows: list[dict] = [{"field": "all", **overall}]
        names = sorted(tally.gold | tally.found, key=lambda name: (-tally.gold[name], name))
        rows += [{"field": name, **tally.score([name])} for name in names]
        if notes:
            pairs = zip(self.find(notes), notes, strict=True)
            accuracy = np.mean([bool(found.works) == bool(note.works) for found, note in pairs])
            rows.append({"field": "notes that cite", "count": len(notes), "accuracy": accuracy})
        for group, tagger in without_each_group(self.parts.tagger) if details else ():
            lesser = ReferenceParser()
            lesser.parts = self.parts._replace(tagger=tagger)
            score = lesser._tally(references, notes).score()
            score["adds"] = overall["f1"] - score["f1"]
            rows.append({"field": f"all, without {group}", **score})
        return DataFrame(rows)

    def _tally(self, references: list[Passage], notes: list[Passage]) -> FieldCounts:
        """Count the right fields. In a note, the parser must find the works by itself."""
        found, notes = self.label(references), [note for note in notes if note.works]
        works = [note.works for note in self.find(notes)]
        cuts = [note.cut(*work[:2]) for note, own in zip(notes, works, strict=True) for work in own]
        fields = iter(self.label(cuts))
        found += [[f.moved(work.start) for work in own for f in next(fields)] for own in works]
        return span_tally(references + notes, found, field_labels(self.parts.tagger) == FIELDS)

    def _part(self, name: str, tokens: ReferenceTokens, columns: np.ndarray | None = None) -> Any:
        """Return a part, and the columns that it reads. `columns` are this parser's, if at hand."""
        owner = self.parts if getattr(self.parts, name) else shipped_parts()
        if columns is None or owner is not self.parts:
            columns = columns_of(tokens, owner.lists)
        return getattr(owner, name), columns

    def label(self, references: Texts) -> list[list[Field]]:
        """Return each reference's fields, under the labels that the model was trained on."""
        return _in_batches(lambda passages: self._tag(passages)[0], references)

    def _tag(self, passages: list[Passage]) -> tuple[list, Runs, ReferenceTokens, np.ndarray]:
        """Return each passage's fields, their runs of tokens, and those tokens and columns."""
        tokens = tokenize(passages)
        columns = columns_of(tokens, self.parts.lists)
        runs = tag_fields(self.parts.tagger, tokens, columns)
        return runs.fields(tokens, field_labels(self.parts.tagger)), runs, tokens, columns

    def parse(self, references: Texts) -> list[Record]:
        """Return each reference as a CSL-JSON item, with its fields' offsets and confidences."""
        return _in_batches(self._parse, references)

    predict = parse  # type: ignore[assignment]

    def _parse(self, passages: list[Passage]) -> list[Record]:
        tagged, runs, tokens, columns = self._tag(passages)
        texts = [passage.text for passage in passages]
        fields = list(map(with_links, texts, tagged))
        if field_labels(self.parts.tagger) != FIELDS:
            return self.records(passages, fields)
        named = runs.labels < len(NAME_FIELDS)
        tagger, columns = self._part("names", tokens, columns)
        names = tag_names(tagger, tokens, columns, runs.firsts[named], runs.ends[named])
        own = (names[first:end] for first, end in pairwise(bounds_of(named)[runs.bounds].tolist()))
        return list(map(record_of, texts, fields, own))

    def records(self, passages: list[Passage], marked: Sequence[Sequence[Field]]) -> list[Record]:
        """Return records from fields that are already marked, under any corpus's labels."""
        fields = [canonical(p.text, own) for p, own in zip(passages, marked, strict=True)]
        lists = [[field for field in found if field.label in NAME_FIELDS] for found in fields]
        tokens = tokenize(passages)
        tagger, columns = self._part("names", tokens)
        firsts, ends = token_ranges(tokens, lists)
        guesses = iter(tag_names(tagger, tokens, columns, np.minimum(firsts, ends - 1), ends))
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
        """Return whether each note cites anything, and where each work stands in it."""
        return _in_batches(self._find, notes)

    def _find(self, passages: list[Passage]) -> list[Note]:
        tokens = tokenize(passages)
        finder, columns = self._part("notes", tokens)
        runs, inside = find_works(finder, tokens, columns)
        shared = columns if self.parts.notes else None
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
        """Return where each reference stands in each list, however its lines are broken."""
        return _in_batches(self._split, lists)

    def _split(self, passages: list[Passage]) -> list[list[Range]]:
        tokens = tokenize(passages)
        finder, columns = self._part("splitter", tokens)
        runs, _ = find_works(finder, tokens, columns, line_column(passages, tokens))
        return [
            corrected_spans(passage.text, [work[:2] for work in works])
            for passage, works in zip(passages, runs.fields(tokens, ["work"]), strict=True)
        ]
