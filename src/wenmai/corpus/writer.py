"""Changing a corpus. New files are written beside the old ones, and one commit switches over."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import ExitStack
from copy import copy, deepcopy
from dataclasses import replace
from functools import cached_property, partial
from itertools import compress, groupby
from pathlib import Path
from typing import Any, Self

import numpy as np

from wenmai import progress
from wenmai.compiled.threads import core_count, map_on, map_threads
from wenmai.corpus.annotations import Annotations, followed
from wenmai.corpus.catalogue import Catalogue, ShardFiles, write_catalogue
from wenmai.corpus.columns import Column
from wenmai.corpus.corpus import Corpus
from wenmai.corpus.folder import held
from wenmai.corpus.identity import entries_of, reading_of
from wenmai.corpus.packing import Packer, new_name, write_there
from wenmai.corpus.provenance import Occurrence, load_occurrences, renumbered, save_occurrences
from wenmai.corpus.register import Register, Tally
from wenmai.corpus.shard import Entry, Shard
from wenmai.corpus.snapshot import Snapshot
from wenmai.corpus.words import write_layer
from wenmai.files.corpus_folder import DATA
from wenmai.files.document import Document
from wenmai.language.chinese.sample import ClauseSample
from wenmai.language.segmenter import Segmenter
from wenmai.strings.lexicon import Lexicon
from wenmai.text.characters import fold, fold_codes

SHARD_SIZE = 2_000_000
# A corpus adapts again when it has grown this many times over.
_OUTGROWN = 4


def _cut(data: Path, segmenter: Segmenter | Path, lemmas: bool, files: ShardFiles) -> None:
    write_there(write_layer, data / files.words, data / files.text, segmenter, lemmas)


def write_annotations(before: Snapshot, catalogue: Catalogue, annotations: Annotations) -> None:
    """Write the columns and analyses that `before` has no file of, and name all in `catalogue`."""

    def files(new: Mapping[str, Any], old: Mapping[str, Any], known: dict, suffix: str) -> dict:
        names = {n: known[n] if n in known and old[n] is new[n] else new_name(suffix) for n in new}
        for name in new:
            if names[name] != known.get(name):
                new[name].save(before.folder / DATA / names[name])
        return names

    (columns, analyses), earlier = annotations, before.catalogue
    catalogue.columns = files(columns, before.stored_columns, earlier.columns, "column")
    catalogue.analyses = files(analyses, before.analyses, earlier.analyses, "analysis")


class Writer:
    """One transaction on a corpus, as a `with` block. All its changes show at the end, or none.

    Shards are indexed and cut on `executor`, whose workers must see the corpus at the same path.
    """

    def __init__(
        self, path: str | Path, create: bool = False, executor: Executor | None = None
    ) -> None:
        self.folder, self._create, self._executor = Path(path), create, executor
        self._data = self.folder.resolve() / DATA
        self.tally = Tally()
        self._relearn = False
        self._gone: list[int] = []
        self._changed: dict[int, Entry] = {}
        self._register: Register | None = None

    def __enter__(self) -> Self:
        with ExitStack() as stack:
            # Jobs on another executor may outlive a failure, and would make the folder again.
            stack.enter_context(held(self.folder, self._create, self._executor is None))
            self.before = Snapshot(self.folder)
            self.catalogue = deepcopy(self.before.catalogue)
            self.segmenter = copy(self.before.segmenter)
            self._workers = self._executor or ThreadPoolExecutor(core_count())
            if self._executor is None:
                stack.callback(self._workers.shutdown, cancel_futures=True)
            self._packer = Packer(self._data, self._workers, SHARD_SIZE)
            self._held = stack.pop_all()
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        with self._held:
            if failure is None:
                self._commit()

    def add(
        self,
        documents: Iterable[Document],
        choices: Sequence[object] = (),
        segmented: bool = False,
        sheet: str | None = None,
    ) -> None:
        """Add what is new or changed. `choices` are the options that the files were read with."""
        self._register = self._register or Register(self.before, self.tally)
        for (origin, _), group in groupby(documents, lambda d: (d.origin, d.is_row)):
            entries = entries_of(group, reading_of(origin, [*choices, segmented], sheet))
            fresh = self._register.admit(entries)
            progress.advance(len(entries) - len(fresh))
            self._packer.add(fresh, segmented)

    def copy_from(self, corpus: Corpus) -> None:
        """Add the documents in view of another corpus, with its stored columns as metadata."""
        self._register = self._register or Register(self.before, self.tally)
        snapshot, numbers = corpus.snapshot, corpus.numbers
        are_segmented = [snapshot.locate(number)[0].is_segmented for number in numbers.tolist()]
        fields = (snapshot.cells(name, numbers) for name in ("reading", "origin", "is_row"))
        documents = iter(corpus)
        for (segmented, reading, *_), run in groupby(zip(are_segmented, *fields, strict=True)):
            entries = entries_of((next(documents) for _ in run), reading)
            self._packer.add(self._register.admit(entries), segmented)

    @cached_property
    def occurrences(self) -> list[Occurrence]:
        """The further files that gave the documents of `before`."""
        name = self.catalogue.provenance
        return load_occurrences(self._data / name) if name else []

    def withdraw(self, numbers: Iterable[int], is_withdrawn: Callable[[Occurrence], bool]) -> int:
        """Take back what some files gave, and return how many of their documents that erases.

        A document that another file gave too becomes that file's.
        """
        self.occurrences = [each for each in self.occurrences if not is_withdrawn(each)]
        heirs = {each.document: each for each in reversed(self.occurrences)}
        before = len(self._gone)
        for number in numbers:
            if (heir := heirs.get(number)) is None:
                self._gone.append(number)
                continue
            shard, row = self.before.locate(number)
            entry = shard.entry(row, number)
            document = replace(entry.document, origin=heir.origin, source=heir.source, id=heir.id)
            self._changed[number] = entry._replace(document=document, reading=heir.reading)
        return len(self._gone) - before

    def use(self, segmenter: Segmenter) -> None:
        """Cut the whole corpus with another segmenter. The user's words stay."""
        mine, self.segmenter = self.segmenter, copy(segmenter)
        self.segmenter.add_word(*mine.words)
        self.segmenter.remove_word(*mine.split_words)
        self.catalogue.learnt_from = 0

    def relearn(self) -> None:
        """Forget the words that adaptation found, and adapt again. The user's words stay."""
        self._relearn = True

    def _shard(self, files: ShardFiles) -> Shard:
        """Open a shard for one use, so that its pages leave this process's memory afterwards."""
        return Shard(self._data / files.text)

    def _adapt(self, shards: Sequence[ShardFiles]) -> None:
        if not self.catalogue.adapts:
            return
        han = {f: s.han for f in shards if not (s := self._shard(f)).is_segmented}
        size = sum(han.values())
        if not (self._relearn or size > _OUTGROWN * self.catalogue.learnt_from):
            return
        progress.stage("Learning the corpus's own words")
        sample = ClauseSample()
        for text in map_threads(lambda files: self._shard(files).own_text(), filter(han.get, han)):
            sample.add(text)
            progress.advance(0)
        self.segmenter = self.segmenter.adapt(
            sample, afresh=self._relearn or bool(self.catalogue.learnt_from)
        )
        self.catalogue.learnt_from = size

    def _stale(self, shards: Sequence[ShardFiles], edited: set[str]) -> list[int]:
        """Return the shards whose words are missing, or would now be cut otherwise."""
        is_all = (
            self.segmenter.model is not self.before.segmenter.model
            or self.catalogue.lemmas != self.before.catalogue.lemmas
        )
        touched = Lexicon.of([fold(word) for word in edited])

        def is_stale(files: ShardFiles) -> bool:
            if is_all or not files.words or not edited:
                return is_all or not files.words
            return len(touched.find(fold_codes(self._shard(files).clean()[0])).starts) > 0

        return list(compress(range(len(shards)), map_threads(is_stale, shards)))

    def _write_provenance(self, previous: np.ndarray, added: list[Occurrence]) -> None:
        occurrences, self.catalogue.provenance = [*self.occurrences, *added], ""
        if not occurrences:
            return
        # This run's documents are the last ones, and were numbered on from those of `before`.
        new = np.arange(len(previous) - self.tally.stored, len(previous))
        numbers = np.append(np.full(self.before.firsts[-1], -1), new)
        numbers[previous[previous >= 0]] = np.flatnonzero(previous >= 0)
        origins = Column.joined([self._shard(f).field("origin") for f in self.catalogue.shards])
        if kept := renumbered(occurrences, numbers.tolist(), origins.cells()):
            self.catalogue.provenance = new_name("provenance")
            save_occurrences(self._data / self.catalogue.provenance, kept)

    def _commit(self) -> None:
        register, self._register = self._register, None
        gone = self._gone + (register.outdated if register else [])
        shards, previous = self._packer.finish(self.before, gone, self._changed)
        self.catalogue.shards = shards
        annotations = self.before.stored_columns, self.before.analyses
        if shards != self.before.catalogue.shards:
            annotations = followed(annotations, previous, register.rewritten if register else [])
        self._write_provenance(previous, register.occurrences if register else [])
        del register  # Its tables are large, and the cutting below needs the room.
        write_annotations(self.before, self.catalogue, annotations)
        self._adapt(shards)
        old, new = self.before.segmenter, self.segmenter
        edited = {*old.words} ^ {*new.words} | {*old.split_words} ^ {*new.split_words}
        if old.model is not new.model or edited or not self.catalogue.segmenter:
            self.catalogue.segmenter = new_name("segmenter")
            new.save(self._data / self.catalogue.segmenter)
        if stale := self._stale(shards, edited):
            progress.stage("Cutting the text into words", len(stale))
            for number in stale:
                shards[number] = shards[number]._replace(words=new_name("words"))
            # A file does not record a dictionary method.
            by_file = self._executor is not None and new.model.method == "crf"
            segmenter = self._data / self.catalogue.segmenter if by_file else new
            cut = partial(_cut, self._data, segmenter, self.catalogue.lemmas)
            for _ in map_on(self._workers, cut, [shards[number] for number in stale]):
                progress.advance()
        earlier = self.before.catalogue
        if (shards, self.catalogue.words_checksum()) != (earlier.shards, earlier.words_checksum()):
            self.catalogue.revision += 1
        write_catalogue(self.folder, self.catalogue)
