"""A CRF whose features are strings that the caller makes."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any, Self, TypeVar

import numpy as np

from wenmai.compiled.keytable import KeyTable
from wenmai.compiled.threads import map_threads
from wenmai.crf.attributes import Attributes, read_attributes
from wenmai.crf.fitting import Iteration, TrainingSet, drop_rare, fit_weights
from wenmai.crf.keyed import KeyedWeights
from wenmai.crf.labels import read_labels
from wenmai.crf.lattice import NO_VALUES, Lattice
from wenmai.crf.options import Options
from wenmai.files.models import Stored
from wenmai.text.codes import bounds_of, ranges, to_codes, to_text, unpack

Result = TypeVar("Result")


def _lattice(batch: Attributes, features: np.ndarray) -> Lattice:
    return Lattice(batch.bounds, batch.starts, features, batch.values)


def _joined(parts: Sequence[Lattice]) -> Lattice:
    bounds, starts = (
        bounds_of(np.concatenate([np.diff(part[field]) for part in parts])) for field in (0, 1)
    )
    values = NO_VALUES
    if any((part.values != 1).any() for part in parts):
        values = np.concatenate([part.values for part in parts])
    return Lattice(bounds, starts, np.concatenate([part.features for part in parts]), values)


def _new_names(batch: Attributes, features: np.ndarray, known: int) -> tuple[np.ndarray, ...]:
    """The code points and lengths of the names that got ids above `known`, in the ids' order."""
    fresh = np.flatnonzero(features > known)
    firsts = fresh[np.diff(np.maximum.accumulate(features[fresh]), prepend=known) > 0]
    places, bounds = ranges(batch.names[firsts], batch.names[firsts + 1])
    return batch.codes[places], np.diff(bounds)


class NamedCRF(KeyedWeights):
    """Input is sklearn-crfsuite's. Feature names are kept packed, as few callers read them."""

    def __init__(self, labels: Sequence[Any] = ()) -> None:
        super().__init__(labels)
        self._codes, self._lengths = np.empty(0, np.uint32), np.empty(0, np.int64)

    def names(self) -> list[str]:
        return unpack(self._codes, bounds_of(self._lengths))

    def _keep_names(self, kept: np.ndarray) -> None:
        self._codes = self._codes[np.repeat(kept, self._lengths)]
        self._lengths = self._lengths[kept]

    def _keeping(self, kept: np.ndarray) -> Self:
        model = super()._keeping(kept)
        model._keep_names(kept)
        return model

    def each_batch(
        self, function: Callable[[Lattice], Result], sequences: Iterable[Any]
    ) -> Iterator[Result]:
        """This thread reads the dicts while the others look them up and call `function`."""
        table = self._table

        def run(batch: Attributes) -> Result:
            return function(_lattice(batch, table.find(batch.keys())))

        batches = read_attributes(sequences)
        head = list(islice(batches, 2))
        return map(run, head) if len(head) == 1 else map_threads(run, chain(head, batches))

    def _numbered(self, sequences: Iterable[Any]) -> tuple[Self, Lattice]:
        """A model that also knows the new features, though it has no weights for them yet."""
        table = KeyTable(self.keys)
        parts, names = [], [(self._codes, self._lengths)]
        for batch, keys in map_threads(lambda b: (b, b.keys()), read_attributes(sequences)):
            known, features = len(table), table.add(keys)
            parts.append(_lattice(batch, features)._replace(values=batch.values.copy()))
            codes, lengths = _new_names(batch, features, known)
            names.append((codes, lengths))
        model = self._with(table.keys(), self.weights)
        model._codes, model._lengths = map(np.concatenate, zip(*names, strict=True))
        return model, _joined(parts)

    def trained(
        self,
        data: tuple[Iterable[Any], Iterable[Any]],
        options: Options,
        dev: tuple[Iterable[Any], Iterable[Any]] | None,
        report: Callable[[Iteration], object],
    ) -> Self:
        """A new model, which starts from this one's weights. `data` and `dev` are (X, y)."""
        model, lattice = self._numbered(data[0])
        model.labels, targets = read_labels(data[1], lattice.bounds, self.labels)
        if options.min_freq > 1:
            kept = drop_rare(lattice, len(model.keys), len(self.keys), options.min_freq)
            model.keys = model.keys[kept]
            model._keep_names(kept)
        checks = None
        if dev is not None:
            checks = model.examples(*dev)
        shape = len(model.keys), len(model.labels)
        examples = TrainingSet(lattice, targets)
        model.weights = fit_weights(examples, self.weights, *shape, options, checks, report)
        return model.pruned()

    def examples(self, sequences: Iterable[Any], answers: Iterable[Any]) -> TrainingSet:
        """For scoring only: a label that the model lacks gets a number beyond its own."""
        lattice = _joined(list(self.each_batch(lambda part: part, sequences)))
        return TrainingSet(lattice, read_labels(answers, lattice.bounds, self.labels)[1])

    def stored(self, integers: type[np.signedinteger] | None = None) -> Stored:
        arrays, settings = super().stored(integers)
        names = np.frombuffer(to_text(self._codes).encode(errors="surrogatepass"), np.uint8)
        return Stored(
            arrays | {"names": names, "name_lengths": self._lengths.astype(np.uint32)}, settings
        )

    @classmethod
    def restored(cls, stored: Stored) -> Self:
        model = cls(stored.settings["labels"])._filled(stored)
        model._codes = to_codes(stored.arrays["names"].tobytes().decode(errors="surrogatepass"))
        model._lengths = stored.arrays["name_lengths"].astype(np.int64)
        return model
