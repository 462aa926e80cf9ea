"""A CRF that reads CRF++ templates and column files."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypeVar

import numpy as np

from wenmai import progress
from wenmai.compiled.keytable import KeyTable
from wenmai.compiled.threads import map_threads
from wenmai.crf import files
from wenmai.crf.columns import Columns, read_columns
from wenmai.crf.crfpp import TemplateFile
from wenmai.crf.fitting import Iteration, TrainingSet, drop_rare, fit_weights
from wenmai.crf.keyed import KeyedWeights
from wenmai.crf.labels import number_labels
from wenmai.crf.lattice import Lattice, Targets
from wenmai.crf.memory import return_freed_memory
from wenmai.crf.options import Options
from wenmai.crf.strongest import strongest_features
from wenmai.crf.templates import TEMPLATE_BITS, feature_matrix
from wenmai.crf.viterbi import viterbi
from wenmai.errors import WenmaiError
from wenmai.files.plain import read_lines
from wenmai.text.codes import batches

if TYPE_CHECKING:
    from pandas import DataFrame

Result = TypeVar("Result")
_POSITIONS_AT_ONCE = 1 << 14
_MOST_PLAUSIBLE_LABELS = 5000
_USES_OF_A_FEATURE = 16  # A typical mean, which spares the key table most of its growing.


def _answer(cell: str, partial: bool) -> Any:
    if not cell or (partial and cell == "?"):
        return None
    return frozenset(cell.split("|")) if partial and "|" in cell.strip("|") else cell


class ColumnTagger(KeyedWeights):
    """`width` counts the columns before the label. Threads may share a tagger."""

    def __init__(self, template: Sequence[str], width: int, labels: Sequence[str] = ()) -> None:
        super().__init__(labels)
        self.template, self.width = list(template), width

    @cached_property
    def _parsed(self) -> TemplateFile:
        return TemplateFile.parse(self.template, "the template")

    @classmethod
    def train(
        cls,
        template: str | Path,
        data: str | Path,
        *,
        dev: str | Path | None = None,
        start: str | Path | None = None,
        partial: bool = False,
        encoding: str | None = None,
        report: Callable[[Iteration], object] = lambda _: None,
        **options: Any,
    ) -> Self:
        """`options` are those of `CRF`. `dev` turns early stopping on; `start` is a model file.

        With `partial`, the label `?` is unknown, and `A|B` is either of the two.
        """
        lines = read_lines(template, encoding)
        parsed = TemplateFile.parse(lines, str(template))
        options |= {"early_stopping": True} if dev else {}
        options.setdefault("all_possible_transitions", True)  # As in CRF++.
        settings = Options.of(**options, transitions=parsed.transitions)
        columns = read_columns(data, encoding)
        if not len(columns.cells):
            raise WenmaiError(f"{columns.name} holds no tokens to train on.")
        parsed.require_columns(columns.width - 1, str(template), columns.name)
        old = cls.load(start) if start else cls(lines, columns.width - 1)
        if [p[1:] for p in old._parsed.patterns] != [p[1:] for p in parsed.patterns]:
            raise WenmaiError(f"{start} was trained with other templates than those of {template}.")
        model = cls(lines, old.width)
        model.labels, targets = old._targets(columns, partial)
        if len(model.labels) > _MOST_PLAUSIBLE_LABELS:
            raise WenmaiError(
                f"The last column of {columns.name} has {len(model.labels):,} different values, "
                f"and the limit is {_MOST_PLAUSIBLE_LABELS:,} labels. Is the label column the last?"
            )
        return_freed_memory()
        table = KeyTable(old.keys, len(columns.cells) * len(parsed.patterns) // _USES_OF_A_FEATURE)
        features, bounds = model._matrix(columns, table.add), columns.bounds
        del columns  # Each large thing goes before the next is made.
        model.keys = table.keys()
        del table
        lattice = Lattice.from_matrix(features, bounds)
        if settings.min_freq > 1:
            kept = drop_rare(lattice, len(model.keys), len(old.keys), settings.min_freq)
            model.keys = model.keys[kept]
        return_freed_memory()
        checks = None
        if dev:
            held = read_columns(dev, encoding)
            checks = TrainingSet(model.lattice(held), model._targets(held, partial)[1])
        shape = len(model.keys), len(model.labels)
        examples = TrainingSet(lattice, targets)
        model.weights = fit_weights(examples, old.weights, *shape, settings, checks, report)
        del examples, lattice, features
        progress.finish()
        return model.pruned()

    def require_labels(self, columns: Columns) -> None:
        if columns.width != self.width + 1:
            raise WenmaiError(
                f"{columns.name} has {columns.width} columns, but needs {self.width + 1}: "
                f"the {self.width} that the model was trained on, and then the label."
            )

    def _targets(self, columns: Columns, partial: bool) -> tuple[list[str], Targets]:
        self.require_labels(columns)
        used = np.zeros(len(columns.strings), np.bool_)
        used[columns.cells[:, -1]] = True
        answers = [_answer(columns.strings[index], partial) for index in np.flatnonzero(used)]
        given = (np.cumsum(used, dtype=np.int32) - 1)[columns.cells[:, -1]]
        return number_labels(answers, given, self.labels)

    def _parts(self, columns: Columns) -> Iterator[Columns]:
        if len(columns.cells) and columns.width not in (self.width, self.width + 1):
            raise WenmaiError(
                f"{columns.name} has {columns.width} columns, but the model was trained on "
                f"{self.width}, which a label may follow."
            )
        for first, end in batches(columns.bounds, _POSITIONS_AT_ONCE):
            bounds = columns.bounds[first : end + 1]
            cells = columns.cells[bounds[0] : bounds[-1]]
            yield columns._replace(cells=cells, bounds=bounds - bounds[0])

    def _features(self, part: Columns, number: Callable[[np.ndarray], np.ndarray]) -> np.ndarray:
        families = np.array(self._parsed.families())
        shifts = families - np.arange(len(families))

        def number_shared(keys: np.ndarray) -> np.ndarray:
            return number(
                keys + shifts[keys & ((1 << TEMPLATE_BITS) - 1)] if shifts.any() else keys
            )

        templates = [pattern.cells for pattern in self._parsed.patterns]
        values = part.keys.take(part.cells[:, : self.width].T)
        return feature_matrix(values, part.bounds, templates, number_shared)

    def _matrix(self, columns: Columns, number: Callable[[np.ndarray], np.ndarray]) -> np.ndarray:
        features = np.empty((len(columns.cells), len(self._parsed.patterns)), np.int32)
        done = 0
        for part in self._parts(columns):
            features[done : done + len(part.cells)] = self._features(part, number)
            done += len(part.cells)
        return features

    def lattice(self, columns: Columns) -> Lattice:
        return Lattice.from_matrix(self._matrix(columns, self._table.find), columns.bounds)

    def each_batch(
        self, function: Callable[[Columns, Lattice], Result], columns: Columns
    ) -> Iterator[Result]:
        """Call `function` on runs of whole sequences, on every core."""
        self._table  # noqa: B018 (built once, before the threads need it)
        return map_threads(lambda part: function(part, self.lattice(part)), self._parts(columns))

    def predict(self, columns: Columns) -> np.ndarray:
        """A place in `labels` for each token."""
        paths = self.each_batch(lambda _, lattice: viterbi(lattice, self.weights), columns)
        return np.concatenate([np.empty(0, np.int32), *paths])

    def top_features(self, columns: Columns, top: int = 10, label: Any = None) -> "DataFrame":
        """The highest weights among the features of `columns`, which supplies their names."""
        patterns, features = self._parsed.patterns, self.lattice(columns).features
        entries = np.full(len(self.keys) + 1, -1)
        entries[features] = np.arange(len(features))

        def name(entry: int) -> str:
            position, pattern = entry // len(patterns), patterns[entry % len(patterns)]
            sequence = np.searchsorted(columns.bounds, position, "right") - 1
            inside = range(*columns.bounds[sequence : sequence + 2])
            values = [
                columns.strings[columns.cells[position + row, column]]
                if position + row in inside
                else "_B"
                for row, column in pattern.cells
            ]
            return pattern.spelled(values)

        present = np.flatnonzero(entries >= 0)
        return strongest_features(
            self, present, lambda ids: list(map(name, entries[ids].tolist())), top, label
        )

    def save(self, path: str | Path) -> None:
        stored = self.stored()
        stored.settings.update(template=self.template, width=self.width)
        files.save(path, files.COLUMNS, stored)

    @classmethod
    def load(cls, path: str | Path) -> Self:
        stored = files.load(path, files.COLUMNS)
        settings = stored.settings
        return cls(settings["template"], settings["width"], settings["labels"])._filled(stored)
