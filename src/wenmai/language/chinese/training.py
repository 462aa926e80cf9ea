"""Training a segmenter: the plain CRF, and the labeller that finds new words for it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, cycle, pairwise, takewhile

import numpy as np

from wenmai import progress
from wenmai.crf.model import TemplateCRF
from wenmai.crf.online import Training
from wenmai.errors import WenmaiError
from wenmai.files.models import Stored, nest
from wenmai.language.chinese import tags
from wenmai.language.chinese.columns import BEGINS, ENDS, PAIR, TEMPLATES, plain_columns
from wenmai.language.chinese.discovery import LABELLER_TEMPLATES, VARIETY_LENGTHS, variety_columns
from wenmai.language.chinese.lexicon import Entries
from wenmai.language.chinese.published import PublishedModel
from wenmai.language.chinese.tags import LabelledSymbols
from wenmai.language.units import Units
from wenmai.strings.statistics import StringStatistics
from wenmai.text.codes import bounds_of, hash_spans, pack

TRAINING = Training(epochs=5, rate=0.1, dropout=0.2, margin=2.0)
# The labeller meets samples of several sizes, as it will in use.
_BLOCK_SIZES = (30_000, 100_000, 400_000, 30_000, 60_000)
_LEAST_BLOCKS = 10
_HIDDEN_SHARE = 0.5
_NEGLIGIBLE = 0.05
_LONGEST_PHRASE = 4
# A small text needs more passes than a large one: this many units are read at the least.
_LEAST_WORK = 2_000_000
_MOST_EPOCHS = 30


def _blocks(text: LabelledSymbols) -> Iterator[tuple[int, int]]:
    """Yield runs of chunks. In a small text they shrink, so that there are still several."""
    bounds = text.units.bounds
    scale = min(1.0, bounds[-1] / (_LEAST_BLOCKS * np.mean(_BLOCK_SIZES)))
    ends = takewhile(
        lambda end: end < bounds[-1], accumulate(s * scale for s in cycle(_BLOCK_SIZES))
    )
    return pairwise(sorted({0, *np.searchsorted(bounds, list(ends)).tolist(), len(bounds) - 1}))


def held_out_columns(text: LabelledSymbols) -> np.ndarray:
    """Return columns in which each block sees only the others' words, so some words are unknown."""
    parts = []
    for first, end in _blocks(text):
        begins = text.begins.copy()
        begins[text.units.bounds[first] : text.units.bounds[end]] = True
        lexicon = Entries.used_in(text.units, begins).lexicon()
        parts.append(plain_columns(text.units.part(first, end), lexicon))
    return np.hstack(parts)


def phrases_in(text: LabelledSymbols) -> np.ndarray:
    """Return the hashes of short pairs of words, which adaptation must not join."""
    firsts = np.flatnonzero(text.begins)
    short = np.flatnonzero(firsts[2:] - firsts[:-2] <= _LONGEST_PHRASE)
    others = bounds_of(text.units.han == 0)
    short = short[others[firsts[short]] == others[firsts[short + 2]]]
    return np.unique(hash_spans(text.units.symbols, firsts[short], firsts[short + 2]))


def train_plain(
    columns: np.ndarray, bounds: np.ndarray, labels: np.ndarray, training: Training
) -> TemplateCRF:
    blank = TemplateCRF(tags.NAMES, TEMPLATES, tags.legal_transitions())
    return blank.trained(columns, bounds, labels, training)


def train_labeller(text: LabelledSymbols, columns: np.ndarray, training: Training) -> TemplateCRF:
    """Train the labeller. It may not remember words in half the text, so it trusts statistics."""
    units = text.units
    ranks = [
        variety_columns(StringStatistics(units.part(*block).han, max(VARIETY_LENGTHS)))
        for block in _blocks(text)
    ]
    forgets = np.random.default_rng(training.seed).random(len(units.texts)) < _HIDDEN_SHARE
    knows_words = [cells[0][1] in (PAIR, BEGINS, ENDS) for cells in LABELLER_TEMPLATES]
    hidden = np.outer(forgets.repeat(np.diff(units.bounds)), knows_words)
    blank = TemplateCRF(tags.NAMES, LABELLER_TEMPLATES, tags.legal_transitions())
    columns = np.vstack((columns, np.hstack(ranks)))
    shorter = replace(training, epochs=(training.epochs + 1) // 2)
    return blank.trained(columns, units.bounds, text.tags, shorter, hidden)


def bundle(
    plain: TemplateCRF,
    labeller: TemplateCRF,
    entries: Entries,
    phrases: np.ndarray,
    most: int | None = None,
) -> Stored:
    """Return a segmenter's file, with each CRF cut down to its `most` strongest features.

    Adaptation will never take a string for a word if its hash is in `phrases`.
    """
    crfs = {"plain": plain, "labeller": labeller}
    parts = {name: crf.pruned(_NEGLIGIBLE, most).stored(np.int8) for name, crf in crfs.items()}
    arrays, settings = nest(parts | {"lexicon": entries.stored()})
    return Stored(arrays | {"phrases": phrases}, settings)


def train_model(
    sentences: Sequence[Sequence[str]],
    raw: Sequence[str],
    features: Sequence[str],
    overlap: bool,
    epochs: int | None,
    seed: int,
) -> Stored:
    """Return a segmenter's file. `features` chooses the published method, which reads `raw`."""
    if not overlap and not features:
        raise WenmaiError("Only the published features can do without overlaps: add `features=`.")
    gold = LabelledSymbols.of(sentences)
    enough = min(_MOST_EPOCHS, max(TRAINING.epochs, _LEAST_WORK // max(1, len(gold.begins))))
    training = replace(TRAINING, epochs=epochs or enough, seed=seed)
    entries = Entries.used_in(gold.units, gold.begins)
    progress.note(f"Learning from {len(sentences):,} sentences.")
    progress.stage("Training the segmenter", training.epochs)
    if features:
        model = PublishedModel.train(gold, Units.of(*pack(raw)), features, overlap, training)
        return nest({"published": model.stored(), "lexicon": entries.stored()})
    columns = held_out_columns(gold)
    plain = train_plain(columns, gold.units.bounds, gold.tags, training)
    progress.stage("Training it to find new words")
    return bundle(plain, train_labeller(gold, columns, training), entries, phrases_in(gold))
