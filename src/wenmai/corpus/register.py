"""Telling which documents of a file a corpus already has. In doubt, both are kept."""

import re
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from itertools import compress
from operator import attrgetter
from pathlib import Path, PurePath

import numpy as np

from wenmai.corpus import identity
from wenmai.corpus.known import NONE, Known
from wenmai.corpus.pairing import pair_rows
from wenmai.corpus.provenance import Occurrence
from wenmai.corpus.shard import Entry
from wenmai.corpus.snapshot import Snapshot
from wenmai.files.document import Document

# Metadata that says where or how a file was read, and so is not handed on.
_OF_THE_READING = re.compile(r"folder\d*|sheet|date_as_written")


@dataclass
class Tally:
    """`stored` counts new and changed documents, and `replaced` the old ones that those oust.

    `absent` counts by file the rows that are kept though it no longer has them. `namesakes` are
    the files that are kept beside a vanished one of their name.
    """

    stored: int = 0
    replaced: int = 0
    unchanged: int = 0
    absent: Counter[str] = field(default_factory=Counter)
    namesakes: list[str] = field(default_factory=list)


class Register:
    """Compares each file of one run with the corpus, and with the run's earlier files."""

    def __init__(self, snapshot: Snapshot, tally: Tally) -> None:
        self._known, self._tally = Known(snapshot), tally
        self._is_gone = cache(identity.is_gone)
        # Stored documents whose new version has another text.
        self.rewritten: list[int] = []
        # Rows that another file gave too. A row that this run stores is numbered on from the last.
        self.occurrences: list[Occurrence] = []
        self._numbers_of_added = array("q")
        self._files_met: set[tuple[str, str, int]] = set()
        self._copies: dict[int, dict[str | None, list[int]]] = {}

    @property
    def outdated(self) -> list[int]:
        return np.flatnonzero(self._known.is_retired).tolist()

    def admit(self, entries: list[Entry]) -> list[Entry]:
        """Return the entries to store, of all that one file gave."""
        known, first = self._known, entries[0].document
        origin = known.origin_number(first.origin)
        is_anew = identity.is_read_anew(entries[0].reading, known.readings.pop(first.origin, ()))
        earlier = self._retire(known.stored_from([origin] if is_anew else []))
        gone = list(map(known.origin_number, filter(self._is_gone, known.namesakes(first.source))))
        if first.is_row:
            fresh = self._admit_rows(entries, origin, gone)
        else:
            fresh = [new for entry in entries for new in self._admit_file(entry, origin, gone)]
        self._tally.stored += len(fresh)
        self._tally.unchanged += len(entries) - len(fresh)
        return self._linked(fresh, earlier.tolist()) if len(earlier) else fresh

    def _linked(self, entries: list[Entry], earlier: list[int]) -> list[Entry]:
        """Return a file's entries, each linked to what the file's earlier reading made of it."""
        documents = {number: self._known.document(number) for number in earlier}
        for key in (attrgetter("id", "text"), attrgetter("text"), attrgetter("id")):
            waiting = defaultdict(list)
            for number in reversed(documents):
                waiting[key(documents[number])].append(number)
            for place, entry in enumerate(entries):
                if entry.previous == NONE and (numbers := waiting.get(key(entry.document))):
                    entries[place] = self._succeeding(
                        entry, numbers[-1], documents.pop(numbers.pop())
                    )
        return entries

    def _succeeding(self, entry: Entry, number: int, old: Document) -> Entry:
        if old.text != entry.document.text:
            self.rewritten.append(number)
        return entry._replace(previous=number)

    def _retire(self, numbers: np.ndarray) -> np.ndarray:
        """Mark documents as replaced, and return them, but for those that this run has met."""
        known = self._known
        numbers = numbers[known.is_open[numbers]]
        known.is_open[numbers], known.is_retired[numbers] = False, True
        self._tally.replaced += len(numbers)
        return numbers

    def _succeed(self, number: int, entry: Entry, columns: set[str]) -> Entry | None:
        """Return the entry to store in place of a document, or None if it says nothing new.

        It inherits what its file is silent on, such as metadata from a sheet that is not named.
        """
        earlier = self._known.entry(number)
        old, new = earlier.document, entry.document
        inherited = {
            name: value
            for name, value in old.metadata.items()
            if name not in columns and not _OF_THE_READING.fullmatch(name)
        }
        new.metadata = inherited | new.metadata
        if "label" not in columns:
            new.label = new.label or old.label
        if not new.is_row:
            new.date, new.title = new.date or old.date, new.title or old.title
        if new.date == f"{identity.minute_of(old)}:00":
            new.date = old.date
        entry = entry._replace(state=identity.state_of(new))
        if (entry.key, entry.state) == (self._known.keys[number], self._known.states[number]):
            self._known.is_open[number] = False
            return None
        self._retire(np.array([number]))
        if new.is_row and old.origin != new.origin:
            self.occurrences.append(Occurrence.of(number, earlier))
        return self._succeeding(entry, number, old)

    def _admit_rows(self, entries: list[Entry], origin: int, gone: list[int]) -> list[Entry]:
        known = self._known
        keys = np.array([entry.key for entry in entries], np.int64)
        states = np.array([entry.state for entry in entries], np.int64)
        partners = pair_rows(known, entries, keys, states, origin, gone)
        is_fresh = partners == NONE
        for row in np.flatnonzero(~is_fresh)[known.origins[partners[~is_fresh]] != origin].tolist():
            number = int(partners[row])
            number = (
                number if number < known.stored else self._numbers_of_added[number - known.stored]
            )
            self.occurrences.append(Occurrence.of(number, entries[row]))
        rows = np.flatnonzero(~is_fresh & (partners < known.stored))
        rows = rows[known.is_open[partners[rows]]]
        numbers = partners[rows]
        differs = (known.keys[numbers] != keys[rows]) | (known.states[numbers] != states[rows])
        known.is_open[numbers[~differs]] = False
        if differs.any():
            columns = {name for entry in entries for name in entry.document.metadata}
            columns |= {"label" for entry in entries if entry.document.label}
            for row in rows[differs].tolist():
                if successor := self._succeed(int(partners[row]), entries[row], columns):
                    entries[row], states[row], is_fresh[row] = successor, successor.state, True
        fresh = list(compress(entries, is_fresh.tolist()))
        first = known.stored + self._tally.stored
        self._numbers_of_added.extend(range(first, first + len(fresh)))
        known.add(keys[is_fresh], states[is_fresh], np.full(len(fresh), origin))
        absent = int(known.is_open[known.stored_from([origin])].sum())
        if absent and fresh and Path(entries[0].document.origin).is_absolute():
            self._tally.absent[entries[0].document.source] += absent
        return fresh

    def _copies_of(self, entry: Entry) -> Iterator[int]:
        """Open documents with this text, and with its name or from a file that is gone."""
        known = self._known
        if entry.key not in self._copies:
            numbers = known.with_keys(np.array([entry.key]))
            if not len(numbers):
                return
            copies = self._copies[entry.key] = defaultdict(list)
            for number, name in zip(numbers.tolist(), known.own_ids(numbers), strict=True):
                copies[name].append(number)
                if self._is_gone(known.origin_names[known.origins[number]]):
                    copies[None].append(number)
        for wanted in (entry.document.id, None):
            waiting = self._copies[entry.key].get(wanted)
            while waiting:
                if known.is_open[number := waiting.pop()]:
                    yield number

    def _versions(self, entry: Entry, origin: int, gone: list[int]) -> Iterator[int]:
        """Yield the documents that a file may be, the likeliest first."""
        known, document = self._known, entry.document
        here, away = (known.stored_from(origins) for origins in ([origin], gone))
        here, away = here[known.is_open[here]], away[known.is_open[away]]
        for numbers in (here, away):
            yield from numbers[known.keys[numbers] == entry.key].tolist()
        if Path(document.origin).is_absolute():  # Standard input has no earlier version.
            yield from here.tolist()
        yield from self._copies_of(entry)
        for number in away.tolist():
            if identity.is_revision(known.document(number).text, document.text):
                yield number
        if len(away):
            self._tally.namesakes.append(document.source)

    def _admit_file(self, entry: Entry, origin: int, gone: list[int]) -> list[Entry]:
        known, document = self._known, entry.document
        if (met := (document.origin, document.id, entry.key)) in self._files_met:
            return []
        self._files_met.add(met)
        others = known.by_source.get(document.id, set()) - {document.origin}
        if (number := next(self._versions(entry, origin, gone), None)) is not None:
            if (entry.key, entry.state) == (known.keys[number], known.states[number]):
                known.is_open[number] = False
                return []
            if not (successor := self._succeed(number, entry, set())):
                return []
            entry = successor
            others.discard(known.origin_names[known.origins[number]])
        if others:
            folder = PurePath(document.origin.removesuffix(document.source)).name
            document.id = f"{folder}/{document.id}"
        return [entry]
