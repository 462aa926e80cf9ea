"""A CRF that reads CRF++ templates and column files."""

from collections.abc import Callable, Iterator, Sequence
from copy import copy
from dataclasses import KW_ONLY, dataclass, field
from functools import reduce
from operator import add
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from wenmai.compiled.keytable import KeyTable
from wenmai.compiled.threads import map_threads
from wenmai.crf.base import BaseCRF, Result
from wenmai.crf.columns import Columns, read_columns
from wenmai.crf.crfpp import TemplateFile
from wenmai.crf.fitting import TrainingSet
from wenmai.crf.keyed import KeyedWeights
from wenmai.crf.labels import number_labels
from wenmai.crf.lattice import Lattice, Targets
from wenmai.crf.memory import return_freed_memory
from wenmai.errors import WenmaiError
from wenmai.files.models import Stored
from wenmai.files.options import ReadOptions
from wenmai.files.plain import read_lines

if TYPE_CHECKING:
    from pandas import DataFrame

_MOST_PLAUSIBLE_LABELS = 5000
_USES_OF_A_FEATURE = 16  # A typical mean, which spares the key table most of its growing.


def _answer(cell: str, partial: bool) -> Any:
    if not cell or (partial and cell == "?"):
        return None
    return frozenset(cell.split("|")) if partial and "|" in cell.strip("|") else cell


@dataclass(eq=False, repr=False)
class ColumnTagger(BaseCRF):
    """A CRF over column files, whose last column is the label. Threads may share a fitted one.

    Args:
        template: A CRF++ template file, or its lines. `encoding` is that of any file named here.
        dev: A column file by which to stop early. `start` is a model file to go on from.
        partial: Read the label `?` as unknown, and `A|B` as either of the two.
        algorithm, c1, c2, max_iterations, min_freq, delta, all_possible_states,
            all_possible_transitions, num_memories, epsilon, period, max_linesearch, rate, dropout,
            margin, early_stopping, validation_fraction, n_iter_no_change, warm_start,
            random_state, max_memory, verbose: As for `CRF`.

    Example:
        >>> _ = Path("data.txt").write_text("tea N\\ncools V\\n")
        >>> tagger = wenmai.crf.ColumnTagger(["U:%x[0,0]"]).fit("data.txt")
        >>> tagger.predict(wenmai.crf.read_columns("data.txt"))
        [['N', 'V']]
    """

    template: str | Path | Sequence[str] = ()
    _: KW_ONLY
    dev: str | Path | None = None
    start: str | Path | None = None
    partial: bool = False
    encoding: str | None = None
    all_possible_transitions: bool = True  # As in CRF++.
    input = "columns"
    template_: TemplateFile = field(init=False)
    width_: int = field(init=False)

    @classmethod
    def train(cls, template: Any, data: Any, **hyperparameters: Any) -> Self:  # type: ignore[override]
        """Return a tagger with this `template` and `hyperparameters`, fitted on the file `data`."""
        return cls(template, **hyperparameters).fit(data)

    def fit(self, X: Columns | str | Path, y: None = None) -> Self:
        """Learn from the column file `X`, which holds its labels. `width_` counts the others."""
        if isinstance(self.template, str | Path):
            parsed = TemplateFile.parse(read_lines(self.template, self.encoding), self.template)
        else:
            parsed = TemplateFile.parse(list(self.template))
        options = self.checked()
        options.transitions = parsed.transitions
        options.early_stopping |= bool(self.dev)
        columns = X if isinstance(X, Columns) else read_columns(X, self.encoding)
        if not len(columns):
            raise WenmaiError(f"{columns.name} holds no tokens to train on.")
        parsed.require_columns(columns.width - 1, columns.name)
        start, width = KeyedWeights([]), columns.width - 1
        if self.start or (self.warm_start and hasattr(self, "model_")):
            old = self.load(self.start) if self.start else self
            if [p[1:] for p in old.template_.patterns] != [p[1:] for p in parsed.patterns]:
                raise WenmaiError(f"The starting model has other templates than {parsed.name}.")
            start, width = old.model_, old.width_
        fitted = copy(self)  # If training fails, this tagger stays as it was.
        fitted.template_, fitted.width_ = parsed, width
        labels, targets = fitted._targets(columns, None, columns.bounds, start.labels)
        if len(labels) > _MOST_PLAUSIBLE_LABELS:
            raise WenmaiError(
                f"The last column of {columns.name} has {len(labels):,} different values, "
                f"and the limit is {_MOST_PLAUSIBLE_LABELS:,} labels. Is the label column the last?"
            )
        return_freed_memory()
        room = len(columns.cells) * len(parsed.patterns) // _USES_OF_A_FEATURE
        table = KeyTable(start.keys, room)
        examples = TrainingSet(parsed.lattice(columns, table.add), targets)
        del columns  # Each large thing goes before the next is made.
        keys = table.keys()
        del table
        return_freed_memory()
        dev = (read_columns(self.dev, self.encoding), None) if self.dev else None
        fitted._learn(start, labels, keys, examples, options, dev)
        vars(self).update(vars(fitted))
        return self

    def read_examples(self, data: Any, reading: ReadOptions) -> tuple[Columns, None]:
        files = [data] if isinstance(data, str | Path) else data
        return reduce(add, (read_columns(file, reading.encoding) for file in files)), None

    def _targets(
        self, X: Columns, y: None, bounds: np.ndarray, known: Sequence[str]
    ) -> tuple[list[str], Targets]:
        if X.width != self.width_ + 1:
            raise WenmaiError(
                f"{X.name} has {X.width} columns, but needs {self.width_ + 1}: "
                f"the {self.width_} that the model was trained on, and then the label."
            )
        used = np.zeros(len(X.strings), np.bool_)
        used[X.cells[:, -1]] = True
        answers = [_answer(X.strings[index], self.partial) for index in np.flatnonzero(used)]
        return number_labels(answers, (np.cumsum(used, dtype=np.int32) - 1)[X.cells[:, -1]], known)

    def each_batch(
        self, function: Callable[[Lattice], Result], X: Columns, model: KeyedWeights
    ) -> Iterator[Result]:
        if len(X) and X.width not in (self.width_, self.width_ + 1):
            raise WenmaiError(
                f"{X.name} has {X.width} columns, but the model was trained on "
                f"{self.width_}, which a label may follow."
            )
        lattice_of, number = self.template_.lattice, model.table.find
        return map_threads(lambda part: function(lattice_of(part, number)), X.parts())

    def top_features(self, columns: Columns, top: int = 10, label: Any = None) -> "DataFrame":
        """Return the `top` weights of each label, or one `label`, among `columns`' features."""
        parts = self.each_batch(lambda lattice: lattice.features, columns, self.model_)
        features, patterns = np.concatenate(list(parts)), self.template_.patterns
        entries = np.full(len(self.model_.keys) + 1, -1)
        entries[features] = np.arange(len(features))

        def name(feature: int) -> str:
            position, pattern = divmod(int(entries[feature]), len(patterns))
            return patterns[pattern].spelled(columns, position)

        return self._strongest(np.flatnonzero(entries >= 0), name, top, label)

    def stored(self) -> Stored:
        arrays, settings = super().stored()
        return Stored(arrays, settings | {"template": self.template_.lines, "width": self.width_})

    @classmethod
    def restored(cls, stored: Stored) -> Self:
        tagger = super().restored(stored)
        tagger.template, tagger.width_ = stored.settings["template"], stored.settings["width"]
        tagger.template_ = TemplateFile.parse(stored.settings["template"])
        return tagger
