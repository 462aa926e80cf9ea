"""What the CRF over feature dicts and the CRF over column files share, as estimators."""

from abc import abstractmethod
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import chain, pairwise
from typing import TYPE_CHECKING, Any, ClassVar, Self, TypeVar

import numpy as np

from wenmai.crf.chunks import sequence_scores
from wenmai.crf.fitting import TrainingSet, fit_weights
from wenmai.crf.keyed import KeyedWeights
from wenmai.crf.lattice import UNKNOWN, Lattice, Targets
from wenmai.crf.options import Options
from wenmai.crf.viterbi import viterbi
from wenmai.errors import WenmaiError, require_choice
from wenmai.estimator import Estimator, NotFittedError
from wenmai.files.models import Stored
from wenmai.text.codes import bounds_of

if TYPE_CHECKING:
    from pandas import DataFrame

Result = TypeVar("Result")
_CLASS_OF_INPUT = {"dicts": "CRF", "columns": "ColumnTagger"}


def split_at(flat: list[Any], bounds: np.ndarray) -> list[list[Any]]:
    return [flat[first:end] for first, end in pairwise(bounds.tolist())]


class BaseCRF(Options, Estimator):
    """A linear-chain CRF. One kind of file serves both subclasses, and names its `input`."""

    kind = "crf"
    input: ClassVar[str]
    _not_fitted: ClassVar[type[NotFittedError]] = NotFittedError

    @cached_property
    def model_(self) -> KeyedWeights:
        """The labels, features and weights, which `fit` sets."""
        raise self._not_fitted(f"This {type(self).__name__} is not trained. Fit or load one.")

    @property
    def classes_(self) -> list[Any]:
        return list(self.model_.labels)

    @abstractmethod
    def each_batch(
        self, function: Callable[[Lattice], Result], X: Any, model: KeyedWeights
    ) -> Iterator[Result]:
        """Yield `function` of runs of whole sequences, whose features `model` numbers."""

    @abstractmethod
    def _targets(
        self, X: Any, y: Any, bounds: np.ndarray, known: Sequence[Any]
    ) -> tuple[list[Any], Targets]:
        """Return the `known` labels followed by the new ones, and the right answers."""

    def _examples(self, model: KeyedWeights, X: Any, y: Any) -> TrainingSet:
        """Return examples to score. A label that the model lacks gets a number beyond its own."""
        lattice = Lattice.joined(list(self.each_batch(lambda part: part, X, model)))
        return TrainingSet(lattice, self._targets(X, y, lattice.bounds, model.labels)[1])

    def _learn(
        self,
        start: KeyedWeights,
        labels: list[Any],
        keys: np.ndarray,
        examples: TrainingSet,
        options: Options,
        dev: tuple[Any, Any] | None,
    ) -> None:
        """Set `model_`. The `labels` and the features' `keys` begin with those of `start`."""
        if options.min_freq > 1:
            keys = examples.lattice.drop_rare(keys, len(start.keys), options.min_freq)
        model = KeyedWeights(labels)
        model.keys = keys
        checks = self._examples(model, *dev) if dev else None
        shape = len(keys), len(labels)
        model.weights, self.history_ = fit_weights(examples, start.weights, *shape, options, checks)
        self.model_, self.n_iter_ = model.pruned(), len(self.history_)

    def _by_sequence(self, function: Callable[[Lattice], list[Result]], X: Any) -> list[Result]:
        return list(chain.from_iterable(self.each_batch(function, X, self.model_)))

    def predict(self, X: Any) -> list[list[Any]]:
        """Return the most probable labels of each sequence in `X`."""
        labels, weights = np.array(self.classes_, object), self.model_.weights
        return self._by_sequence(
            lambda lattice: split_at(labels[viterbi(lattice, weights)].tolist(), lattice.bounds), X
        )

    def evaluate(self, X: Any, y: Any = None, *, details: bool = False) -> "DataFrame":
        """Return accuracy and chunk F1. `details` gives a row for each kind of chunk, or label."""
        model = self.model_
        parts = self.each_batch(lambda p: (viterbi(p, model.weights), np.diff(p.bounds)), X, model)
        found, lengths = map(np.concatenate, zip(*parts, strict=True))
        labels, targets = self._targets(X, y, bounds := bounds_of(lengths), model.labels)
        if not len(found) or UNKNOWN in targets.labels:
            raise WenmaiError("Scoring needs tokens, each with one label. Some data has none.")
        return sequence_scores(list(map(str, labels)), targets.labels, found, bounds, details)

    def _strongest(
        self, features: np.ndarray, name_of: Callable[[int], str], top: int, label: Any
    ) -> "DataFrame":
        """Return each label's `top` highest positive weights among `features`, which are ids."""
        from pandas import DataFrame

        if top < 1:
            raise WenmaiError(f"Ask for 1 feature or more, not {top}.")
        if label is not None:
            require_choice("label", label, self.classes_)
        rows = []
        for number, name in enumerate(self.classes_):
            if label is None or name == label:
                weights = self.model_.weights.emissions[features, number]
                floor = np.partition(weights, -top)[-top] if top < len(weights) else 0
                best = np.flatnonzero((weights >= floor) & (weights > 0))
                best = best[np.argsort(-weights[best], kind="stable")[:top]]
                rows += [(name, name_of(features[at]), float(weights[at])) for at in best]
        return DataFrame(rows, columns=["label", "feature", "weight"])

    def stored(self) -> Stored:
        arrays, settings = self.model_.stored()
        return Stored(arrays, settings | {"input": self.input})

    @classmethod
    def restored(cls, stored: Stored) -> Self:
        if (found := stored.settings["input"]) != cls.input:
            raise WenmaiError(
                f"That CRF was trained on {found}, not {cls.input}. "
                f"In Python, wenmai.crf.{_CLASS_OF_INPUT[found]}.load opens it."
            )
        crf = cls(**stored.settings.get("options", {}))
        crf.model_ = KeyedWeights.restored(stored)
        return crf
