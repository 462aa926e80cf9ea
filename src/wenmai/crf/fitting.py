"""From numbered features to trained weights: the choice of trainer, and when to stop."""

import math
import sys
import time
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from wenmai import progress
from wenmai.crf.lattice import UNKNOWN, Lattice, Targets, Weights
from wenmai.crf.memory import require_memory, table_bytes
from wenmai.crf.online import Training, train_epochs
from wenmai.crf.options import Options
from wenmai.crf.viterbi import viterbi
from wenmai.errors import WenmaiError

# On less data than this, one epoch's loss is too noisy to show that training has settled.
_LEAST_POSITIONS_SEEN = 100_000
_TOLERANCE = 0.01
_TRELLIS_TABLES = 9


class TrainingSet(NamedTuple):
    lattice: Lattice
    targets: Targets

    def select(self, chosen: np.ndarray) -> "TrainingSet":
        (lattice, kept), (labels, allowed) = self.lattice.select(chosen), self.targets
        targets = Targets(labels[kept], allowed[kept] if len(allowed) else allowed)
        return TrainingSet(lattice, targets)

    def accuracy(self, weights: Weights) -> float:
        """Return the share of right labels, among the positions where some label is wrong."""
        (labels, allowed), path = self.targets, viterbi(self.lattice, weights)
        if len(allowed):
            right = allowed[np.arange(len(path)), path][~allowed.all(axis=1)]
        else:
            right = (path == labels)[labels != UNKNOWN]
        return float(right.sum() / max(1, len(right)))


class Iteration(NamedTuple):
    number: int
    loss: float
    seconds: float
    dev_accuracy: float | None

    def __str__(self) -> str:
        checked = "" if self.dev_accuracy is None else f", dev accuracy {self.dev_accuracy:.4f}"
        return f"Iteration {self.number}: loss {self.loss:.2f}, {self.seconds:.2f} s{checked}"


def _train_online(
    lattice: Lattice, targets: Targets, weights: Weights, options: Options
) -> Iterator[float]:
    """Yield each epoch's loss, until one gains less than `delta` of the first one's."""
    training = Training(
        epochs=options.max_iterations,
        rate=options.rate,
        dropout=options.dropout,
        margin=options.margin,
        tolerance=_TOLERANCE,
        seed=options.random_state,
        c1=options.c1,
        c2=options.c2,
        transitions=options.transitions,
    )
    losses = [math.inf]
    for loss in train_epochs(lattice, targets, weights, training):
        yield loss
        losses.append(loss)
        seen = (len(losses) - 1) * len(targets.labels)
        settled = seen >= _LEAST_POSITIONS_SEEN and losses[-2] - loss < options.delta * losses[1]
        if settled and options.delta and not options.early_stopping:
            return


def _held_out(examples: TrainingSet, options: Options) -> tuple[TrainingSet, TrainingSet]:
    filled = np.flatnonzero(np.diff(examples.lattice.bounds))
    if len(filled) < 2:
        raise WenmaiError("Early stopping needs two sequences or more, or development data.")
    count = min(max(1, round(options.validation_fraction * len(filled))), len(filled) - 1)
    held = np.zeros(len(examples.lattice.bounds) - 1, np.bool_)
    held[np.random.default_rng(options.random_state).permutation(filled)[:count]] = True
    return examples.select(~held), examples.select(held)


def _require_room(lattice: Lattice, features: int, labels: int, options: Options) -> None:
    more = _TRELLIS_TABLES * table_bytes(lattice.longest, labels)
    more += options.early_stopping * table_bytes(features, labels)
    advice = "Drop rare features with `min_freq=2` or more, or merge labels"
    if options.algorithm == "lbfgs":
        from wenmai.crf.batch import batch_bytes

        more += batch_bytes(lattice, features, labels, options)
        advice += ", or use the online algorithm"
    require_memory(features, labels, f"{advice}.", more, options.max_memory)


def fit_weights(
    examples: TrainingSet,
    start: Weights,
    features: int,
    labels: int,
    options: Options,
    dev: TrainingSet | None,
) -> tuple[Weights, list[Iteration]]:
    """Return trained weights and their history. `start` has the first features and labels."""
    if not labels or not len(examples.targets.labels):
        raise WenmaiError("There is no labelled token to train on.")
    _require_room(examples.lattice, features, labels, options)
    if options.early_stopping and dev is None:
        examples, dev = _held_out(examples, options)
    weights = start.grown(features, labels)
    if options.algorithm == "lbfgs":
        from wenmai.crf.batch import train_batch

        losses = train_batch(*examples, weights, options)
    else:
        losses = _train_online(*examples, weights, options)
    if not options.verbose:
        progress.stage(f"Training {features:,} features × {labels:,} labels")
    began, history = time.perf_counter(), []
    best, best_accuracy, best_number = None, -1.0, 0
    for number, loss in enumerate(islice(losses, options.max_iterations), 1):
        if not math.isfinite(loss):
            raise WenmaiError("Training overflowed. Lower the rate, or scale the features' values.")
        accuracy = dev.accuracy(weights) if dev else None
        history.append(Iteration(number, loss, time.perf_counter() - began, accuracy))
        if options.verbose:
            print(history[-1], file=sys.stderr)
        progress.advance()
        if options.early_stopping and accuracy is not None:
            if accuracy > best_accuracy:
                best = None  # Freed before its successor is made.
                best, best_accuracy, best_number = weights.grown(features), accuracy, number
            elif number - best_number >= options.n_iter_no_change:
                break
    return best or weights, history
