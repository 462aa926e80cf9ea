"""Training a move tagger from labelled sentences, or from papers that patterns label."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array, vstack

from wenmai import progress
from wenmai.academic.moves.features import sentence_features
from wenmai.academic.moves.labelled import LabelledText, holds_patterns, read_labelled, respelled
from wenmai.academic.moves.patterns import SHIPPED_PATTERNS, UNLABELLED, Patterns
from wenmai.academic.moves.sentences import TRAINING, SentenceModel, SentenceVocabulary, fit_maxent
from wenmai.academic.moves.sequence import SequenceModel
from wenmai.academic.moves.tagger import MoveTagger
from wenmai.academic.papers import listed_inputs
from wenmai.academic.views import Views
from wenmai.errors import WenmaiError, require_choice
from wenmai.files.models import nest
from wenmai.files.options import ReadOptions
from wenmai.files.walk import Inputs
from wenmai.language.english.analysis import analyze
from wenmai.learn.linear import LinearModel
from wenmai.text.codes import bounds_of, owners, ranges

METHODS = ("sequence", "maxent")
MOST_LABELS = 200
_NAME_THE_COLUMN = "Name the column of the moves with --label."
_FOLDS = 5
_FEWEST_TEXTS = 5
# Labels from patterns hardly contradict each other, so they bear a closer fit than people's do.
_PATTERN_TRAINING = replace(TRAINING, epochs=3, rate=0.3, damping=0.1)


def fill_between(labels: np.ndarray, bounds: np.ndarray) -> np.ndarray:
    """Sentences between two of one move take that move. A text opens as most texts open."""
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


def fit_tagger(
    texts: Sequence[LabelledText],
    patterns: Patterns | None = None,
    method: str = "sequence",
    seed: int = 0,
) -> MoveTagger:
    """`patterns` label the sentences that have no label. `maxent` is the published tagger."""
    require_choice("method", method, METHODS)
    names, is_published = _label_names(texts, patterns), method == "maxent"
    numbers = {name: number for number, name in enumerate(names)} | {"": UNLABELLED}
    labels = np.array([numbers[label] for text in texts for label in text.labels], np.int64)
    bounds, count = bounds_of(len(text.sentences) for text in texts), len(labels)
    progress.stage("Analysing the sentences")
    views = Views(analyze([sentence for text in texts for sentence in text.sentences], split=False))
    features = sentence_features(views, not is_published)
    vocabulary = SentenceVocabulary.of(features, count)
    matrix = bare = vocabulary.matrix(features, count)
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
            bare = vocabulary.matrix(sentence_features(views, True, hidden), count)
            labels = fill_between(labels, bounds)
    known = labels != UNLABELLED
    if not known.any():
        raise WenmaiError("No sentence has a label or holds a pattern. Give more English papers.")
    training = replace(_PATTERN_TRAINING if matched.any() else TRAINING, seed=seed)

    def fit(chosen: np.ndarray) -> LinearModel:
        rows, again = np.flatnonzero(chosen), np.flatnonzero(chosen & matched & (not is_published))
        both = csr_array(vstack([matrix[rows], bare[again]]))
        return fit_maxent(both, labels[np.append(rows, again)], len(names), training)

    progress.stage("Training")
    parts = {"sentences": SentenceModel(vocabulary, fit(known)).stored()}
    if not is_published and np.count_nonzero(np.diff(bounds) > 1) >= _FEWEST_TEXTS:
        folds, doubted = owners(bounds) % _FOLDS, np.empty((count, len(names)))
        for fold in range(_FOLDS):
            rows = np.flatnonzero(folds == fold)
            doubted[rows] = fit(known & (folds != fold)).probabilities(bare[rows])
        parts["sequence"] = SequenceModel.trained(doubted, bounds, labels, seed).stored()
    pairs = patterns.pairs if patterns and not is_published else []
    return MoveTagger(nest(parts, labels=names, grammar=not is_published, patterns=pairs))


def train_moves(
    inputs: Inputs,
    reading: ReadOptions | None = None,
    *,
    patterns: str | Path | None = None,
    method: str = "sequence",
    seed: int = 0,
) -> MoveTagger:
    """The inputs may be labelled sentences, papers and tables of patterns, in any mix.

    `patterns` is one more such table, or `shipped`. Papers alone get the shipped patterns.
    """
    paths, encoding = listed_inputs(inputs), reading.encoding if reading else None
    tables = [path for path in paths if holds_patterns(path, encoding)]
    others = [path for path in paths if path not in tables]
    if patterns:
        tables.insert(0, SHIPPED_PATTERNS if patterns == "shipped" else patterns)
    rules = Patterns.read(*tables, encoding=encoding) if tables else None
    texts = [text for text in read_labelled(others, reading) if text.sentences] if others else []
    texts = respelled(texts, rules.moves if rules else ())
    unlabelled = sum(not any(text.labels) for text in texts)
    if rules and not texts:
        texts = [
            LabelledText([" ".join(w).strip("^ ")], [move]) for w, move in rules.readings.items()
        ]
    elif not rules and unlabelled == len(texts):
        if reading and reading.label:
            raise WenmaiError(f"No sentence has a label in the column {reading.label!r}.")
        if sum(len(text.sentences) == 1 for text in texts) > max(len(texts) / 2, 1):
            raise WenmaiError(
                "The data is single sentences, but no column is called `label` or `move`. Name "
                "the column of the moves with --label, or add --patterns shipped."
            )
        progress.note("No sentence has a label, so the shipped patterns give them theirs.")
        rules = Patterns.read()
    elif not rules and unlabelled:
        progress.note(f"Texts without labels teach nothing without --patterns: {unlabelled:,}.")
    return fit_tagger(texts, rules, method, seed)
