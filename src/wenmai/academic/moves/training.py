"""Training a move tagger from labelled sentences, or from papers that patterns label."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array, vstack

from wenmai import progress
from wenmai.academic.moves.features import Features, count_features, sentence_features
from wenmai.academic.moves.labelled import LabelledText
from wenmai.academic.moves.model import MoveModel
from wenmai.academic.moves.patterns import UNLABELLED, Patterns
from wenmai.academic.moves.sequence import SequenceModel
from wenmai.academic.views import Views
from wenmai.compiled.keytable import KeyTable
from wenmai.crf.lattice import Lattice, Targets, Weights
from wenmai.crf.online import Training, train_epochs
from wenmai.errors import WenmaiError
from wenmai.language.english.analysis import analyze
from wenmai.learn.linear import LinearModel
from wenmai.learn.matrices import beside, kernel_form
from wenmai.learn.validation import cross_validate
from wenmai.learn.weighting import TfIdf
from wenmai.text.codes import bounds_of, owners, ranges

METHODS = ("sequence", "maxent")
MOST_LABELS = 200
_NAME_THE_COLUMN = "Name the column of the moves with `label=`."
_FOLDS = 5
_FEWEST_TEXTS = 5
_FEW_SENTENCES, _MOST_FEATURES = 500, 120_000
_LEAST_STEPS, _MOST_EPOCHS = 20_000, 100
_TRAINING = Training(epochs=5, rate=0.1, dropout=0.3)
# Labels from patterns hardly contradict each other, so they bear a closer fit than people's do.
_PATTERN_TRAINING = replace(_TRAINING, epochs=3, rate=0.3, damping=0.1)


def fill_between(labels: np.ndarray, bounds: np.ndarray) -> np.ndarray:
    """Give the sentences between two of one move that move. A text opens as most texts open."""
    places, text, known = np.arange(len(labels)), owners(bounds), labels != UNLABELLED
    before = np.maximum.accumulate(np.where(known, places, -1))
    after = np.minimum.accumulate(np.where(known, places, len(labels))[::-1])[::-1]
    openings = labels[known & (places == bounds[text])]
    usual = np.bincount(openings).argmax() if len(openings) else UNLABELLED
    left = np.where(before >= bounds[text], labels[before], usual)
    right = np.where(after < bounds[text + 1], labels.take(after, mode="clip"), UNLABELLED)
    return np.where(~known & (left == right), left, labels)


def _label_names(texts: Sequence[LabelledText], patterns: Patterns | None) -> list[str]:
    given = {label for text in texts for label in text.labels} - {""}
    names = sorted(given.union(patterns.moves if patterns else ()))
    if not 1 < len(names) <= MOST_LABELS:
        raise WenmaiError(
            f"A move tagger takes 2 to {MOST_LABELS} labels, and the data has {len(names):,}. "
            + ("Give patterns for more moves." if patterns and not given else _NAME_THE_COLUMN)
        )
    return names


def _commonest(features: Features, sentences: int) -> KeyTable:
    """Return the commonest keys. Only from a few sentences are those seen once worth keeping."""
    table = KeyTable()
    counts = np.bincount(table.add(features[1]), minlength=1)[1:]
    commonest = np.argsort(-counts, kind="stable")[:_MOST_FEATURES]
    return KeyTable(table.keys()[commonest[counts[commonest] > (sentences > _FEW_SENTENCES)]])


def _fit_maxent(matrix: csr_array, labels: np.ndarray, count: int, plan: Training) -> LinearModel:
    """Fit a CRF over sequences of one sentence, which trains many times faster than L-BFGS."""
    bounds, columns, values = kernel_form(matrix)
    lattice = Lattice(np.arange(len(labels) + 1), bounds, columns + 1, values)
    weights = Weights.zeros(matrix.shape[1], count)
    epochs = max(plan.epochs, min(_LEAST_STEPS // max(len(labels), 1), _MOST_EPOCHS))
    for _ in train_epochs(lattice, Targets.of(labels), weights, replace(plan, epochs=epochs)):
        pass
    biases = weights.transitions[-1, :count] + weights.transitions[:count, -1]
    return LinearModel(np.arange(count), weights.emissions[1:, :count].copy(), biases)


def fit_moves(
    texts: Sequence[LabelledText],
    vectors: csr_array | None,
    patterns: Patterns | None,
    is_published: bool,
    seed: int,
) -> MoveModel:
    """Fit on sentences and any `vectors` of theirs. `patterns` label those that have no label."""
    names = _label_names(texts, patterns)
    numbers = {name: number for number, name in enumerate(names)} | {"": UNLABELLED}
    labels = np.array([numbers[label] for text in texts for label in text.labels], np.int64)
    bounds, count = bounds_of(len(text.sentences) for text in texts), len(labels)
    progress.stage("Analysing the sentences")
    views = Views(analyze([sentence for text in texts for sentence in text.sentences], split=False))
    features = sentence_features(views, not is_published)
    table = _commonest(features, count)
    # Dropout goes by a feature's place in its row, so rows have one fixed order.
    weighting = TfIdf.fit(counts := count_features(features, table, count).sorted_indices())
    matrix = bare = beside(weighting(counts), vectors)
    matched = np.zeros(count, np.bool_)
    if patterns:
        moves, spans = patterns.label(views, names)
        matched = (labels == UNLABELLED) & (moves != UNLABELLED)
        labels[matched] = moves[matched]
        if wanting := matched.sum() + (labels == UNLABELLED).sum():
            progress.note(f"Patterns label {matched.sum():,} of {wanting:,} unlabelled sentences.")
        if not is_published:
            # Seen again without its pattern, a sentence teaches what else marks its move.
            hidden = np.zeros(len(views.analysis.tags), np.bool_)
            hidden[ranges(*spans[matched].T)[0]] = True
            counts = count_features(sentence_features(views, True, hidden), table, count)
            bare = beside(weighting(counts.sorted_indices()), vectors)
            labels = fill_between(labels, bounds)
    known = labels != UNLABELLED
    if not known.any():
        raise WenmaiError("No sentence has a label or holds a pattern. Give more English papers.")
    training = replace(_PATTERN_TRAINING if matched.any() else _TRAINING, seed=seed)

    def fit(train: np.ndarray) -> LinearModel:
        rows = train[known[train]]
        again = rows[matched[rows] & (not is_published)]
        both = csr_array(vstack([matrix[rows], bare[again]]))
        return _fit_maxent(both, labels[np.append(rows, again)], len(names), training)

    progress.stage("Training")
    linear, sequence = fit(np.arange(count)), None
    linear.weights[:] = linear.weights.astype(np.float16)  # As a saved model has them.
    if not is_published and np.count_nonzero(np.diff(bounds) > 1) >= _FEWEST_TEXTS:
        folds = owners(bounds) % _FOLDS
        held_out = cross_validate(lambda train, test: fit(train).probabilities(bare[test]), folds)
        sequence = SequenceModel.trained(held_out, bounds, labels, seed)
    kept = None if is_published else patterns
    return MoveModel(names, not is_published, table, weighting, linear, kept, sequence)
