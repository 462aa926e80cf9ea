"""The CRF as a scikit-learn estimator that takes sklearn-crfsuite's input."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NoReturn, Self

import numpy as np
from sklearn import exceptions
from sklearn.base import BaseEstimator

from wenmai.compiled.keytable import KeyTable
from wenmai.compiled.threads import map_threads
from wenmai.crf.attributes import read_attributes
from wenmai.crf.base import BaseCRF, Result, split_at
from wenmai.crf.fitting import TrainingSet
from wenmai.crf.forward_backward import marginals
from wenmai.crf.keyed import KeyedWeights
from wenmai.crf.labels import read_labels
from wenmai.crf.lattice import Lattice, Targets
from wenmai.crf.nbest import best_paths
from wenmai.errors import WenmaiError
from wenmai.estimator import NotFittedError
from wenmai.files.models import Stored
from wenmai.text.codes import bounds_of, to_codes, to_text, unpack

if TYPE_CHECKING:
    from pandas import DataFrame

# A sequence of tokens, each a dict or a list of features; or a sequence of their labels.
Items = Iterable[Any]
_NO_NAMES = np.empty(0, np.uint32), np.empty(0, np.int64)


class CRFNotFittedError(NotFittedError, exceptions.NotFittedError):
    """The error of an unfitted CRF, which scikit-learn's users catch by its name there."""


@dataclass(eq=False, repr=False)
class CRF(BaseEstimator, BaseCRF):
    """A linear-chain CRF over feature dicts. Threads may share a fitted one.

    Args:
        algorithm: "online" (AdaGrad, the default), which has `rate`, `dropout` and `margin`; or
            "lbfgs" (CRFsuite's model), which has `all_possible_states`, `all_possible_transitions`,
            `num_memories`, `epsilon`, `period` and `max_linesearch`.
        c1, c2: The L1 and L2 penalties. Features seen under `min_freq` times are dropped.
        max_iterations, delta: Stop after this many passes, or when the loss gains this little.
        early_stopping: Stop after `n_iter_no_change` passes gain nothing on development data, or
            else on a held-out `validation_fraction`.
        warm_start: Go on from the fitted weights. `random_state` is the seed.
        max_memory: The limit in GB. `verbose` prints each iteration.

    Example:
        >>> X = [[{"word": "台中"}, {"word": "下雨"}]]
        >>> wenmai.crf.CRF().fit(X, [["PLACE", "O"]]).predict(X)
        [['PLACE', 'O']]
    """

    algorithm: str | None = None
    input, _not_fitted = "dicts", CRFNotFittedError
    # The features' names are kept packed, as code points and lengths, since few callers read them.
    _names = _NO_NAMES

    def fit(self, X: Iterable[Items], y: Any = None, X_dev: Any = None, y_dev: Any = None) -> Self:
        """Learn from `X`, which is read once. In `y`, None is unknown and a set is a choice.

        The development data `X_dev` and `y_dev` is scored after each iteration.
        """
        if (X_dev is None) != (y_dev is None):
            raise WenmaiError("Pass both X_dev and y_dev, or neither.")
        options, is_warm = self.checked(), self.warm_start and hasattr(self, "model_")
        start, names = (self.model_, [self._names]) if is_warm else (KeyedWeights([]), [_NO_NAMES])
        table, parts = KeyTable(start.keys), []
        for batch, hashes in map_threads(lambda b: (b, b.keys()), read_attributes(X)):
            known, features = len(table), table.add(hashes)
            parts.append(batch.lattice(features)._replace(values=batch.values.copy()))
            names.append(batch.new_names(features, known))
        lattice, keys = Lattice.joined(parts), table.keys()
        del table, parts
        labels, targets = read_labels(y, lattice.bounds, start.labels)
        dev = None if X_dev is None else (X_dev, y_dev)
        self._learn(start, labels, keys, TrainingSet(lattice, targets), options, dev)
        codes, lengths = map(np.concatenate, zip(*names, strict=True))
        kept = self.model_.table.find(keys) > 0
        self._names = codes[kept.repeat(lengths)], lengths[kept]
        return self

    def each_batch(
        self, function: Callable[[Lattice], Result], X: Iterable[Items], model: KeyedWeights
    ) -> Iterator[Result]:
        # This thread reads the dicts, while the others look them up.
        batches = read_attributes(X)
        return map_threads(lambda b: function(b.lattice(model.table.find(b.keys()))), batches)

    def _targets(
        self, X: Any, y: Iterable[Items], bounds: np.ndarray, known: Sequence[Any]
    ) -> tuple[list[Any], Targets]:
        return read_labels(y, bounds, known)

    def read_examples(self, data: Any, reading: Any) -> NoReturn:
        raise WenmaiError(
            "That CRF takes feature dicts, which no file holds. In Python, call its evaluate(X, y)."
        )

    def predict_marginals(self, X: Iterable[Items]) -> list[list[dict[Any, float]]]:
        """Return each label's probability for each token of `X`."""
        model = self.model_

        def weigh(lattice: Lattice) -> list[list[dict[Any, float]]]:
            table = marginals(lattice, model.weights).astype(float)
            table /= table.sum(axis=1, keepdims=True)
            rows = [dict(zip(model.labels, row, strict=True)) for row in table.tolist()]
            return split_at(rows, lattice.bounds)

        return self._by_sequence(weigh, X)

    def predict_nbest(self, X: Iterable[Items], n: int = 3) -> list[list[tuple[list[Any], float]]]:
        """Return up to `n` distinct (labels, probability) for each sequence, the best first."""
        labels = np.array(self.classes_, object)

        def rank(lattice: Lattice) -> list[list[tuple[list[Any], float]]]:
            paths = best_paths(lattice, self.model_.weights, n)
            ranks = [split_at(row, lattice.bounds) for row in labels[paths.labels].tolist()]
            return [
                [(path, chance) for path, chance in zip(found, chances, strict=True) if chance >= 0]
                for *found, chances in zip(*ranks, paths.probabilities.tolist(), strict=True)
            ]

        return self._by_sequence(rank, X)

    def predict_single(self, xseq: Items) -> list[Any]:
        return self.predict([xseq])[0]

    def predict_marginals_single(self, xseq: Items) -> list[dict[Any, float]]:
        return self.predict_marginals([xseq])[0]

    def predict_nbest_single(self, xseq: Items, n: int = 3) -> list[tuple[list[Any], float]]:
        return self.predict_nbest([xseq], n)[0]

    def score(self, X: Iterable[Items], y: Iterable[Items]) -> float:
        """Return the share of labelled tokens that get a right label."""
        return self._examples(self.model_, X, y).accuracy(self.model_.weights)

    def top_features(self, top: int = 10, label: Any = None) -> "DataFrame":
        """Return the `top` highest weights of each label, or of one `label`."""
        names = ["", *self.attributes_]
        return self._strongest(np.arange(1, len(names)), names.__getitem__, top, label)

    @property
    def attributes_(self) -> list[str]:
        return unpack(self._names[0], bounds_of(self._names[1])) if self.num_attributes_ else []

    @property
    def num_attributes_(self) -> int:
        return len(self.model_.keys)

    @property
    def size_(self) -> int:
        """The bytes of the arrays that `save` writes."""
        return sum(array.nbytes for array in self.stored().arrays.values())

    @property
    def state_features_(self) -> dict[tuple[str, Any], float]:
        return self._weights_by_name(self.attributes_, self.model_.weights.emissions[1:])

    @property
    def transition_features_(self) -> dict[tuple[Any, Any], float]:
        return self._weights_by_name(self.classes_, self.model_.weights.transitions[:-1, :-1])

    def _weights_by_name(self, names: Sequence[Any], table: np.ndarray) -> dict[Any, float]:
        labels, (rows, columns) = self.classes_, np.nonzero(table)
        cells = zip(rows.tolist(), columns.tolist(), table[rows, columns].tolist(), strict=True)
        return {(names[row], labels[column]): weight for row, column, weight in cells}

    def stored(self) -> Stored:
        (arrays, settings), (codes, lengths) = super().stored(), self._names
        arrays["names"] = np.frombuffer(to_text(codes).encode(errors="surrogatepass"), np.uint8)
        arrays["name_lengths"] = lengths.astype(np.uint32)
        options = {name: np.asarray(value).item() for name, value in self.get_params().items()}
        return Stored(arrays, settings | {"options": options})

    @classmethod
    def restored(cls, stored: Stored) -> Self:
        crf = super().restored(stored)
        codes = to_codes(stored.arrays["names"].tobytes().decode(errors="surrogatepass"))
        crf._names = codes, stored.arrays["name_lengths"].astype(np.int64)
        return crf
