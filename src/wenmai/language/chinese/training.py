"""Training the plain segmenter, and the labeller that finds new words for it."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate, cycle, pairwise, takewhile

import numpy as np

from wenmai.crf.model import TemplateCRF
from wenmai.crf.online import Training
from wenmai.files.models import Stored, nest
from wenmai.language.chinese import tags
from wenmai.language.chinese.columns import TEMPLATES, plain_columns
from wenmai.language.chinese.labelled import LabelledSymbols
from wenmai.language.chinese.lexicon import Entries
from wenmai.language.chinese.variety import (
    KNOWS_WORDS,
    LABELLER_TEMPLATES,
    LENGTHS,
    variety_columns,
)
from wenmai.strings.statistics import StringStatistics
from wenmai.text.codes import bounds_of, hash_spans

TRAINING = Training(epochs=5, rate=0.1, dropout=0.2, margin=2.0)
# The labeller meets samples of several sizes, as it will in use.
_BLOCK_SIZES = (30_000, 100_000, 400_000, 30_000, 60_000)
_LEAST_BLOCKS = 10
_HIDDEN_SHARE = 0.5
_NEGLIGIBLE = 0.05
_LONGEST_PHRASE = 4


def _blocks(text: LabelledSymbols) -> Iterator[tuple[int, int]]:
    """Runs of chunks. In a small text they shrink, so that there are still several."""
    bounds = text.units.bounds
    scale = min(1.0, bounds[-1] / (_LEAST_BLOCKS * np.mean(_BLOCK_SIZES)))
    ends = takewhile(
        lambda end: end < bounds[-1], accumulate(s * scale for s in cycle(_BLOCK_SIZES))
    )
    return pairwise(sorted({0, *np.searchsorted(bounds, list(ends)).tolist(), len(bounds) - 1}))


def held_out_columns(text: LabelledSymbols) -> np.ndarray:
    """Each block sees only the words of the others, so that the model meets unknown words."""
    parts = []
    for first, end in _blocks(text):
        begins = text.begins.copy()
        begins[text.units.bounds[first] : text.units.bounds[end]] = True
        lexicon = Entries.used_in(text.units, begins).lexicon()
        parts.append(plain_columns(text.units.part(first, end), lexicon))
    return np.hstack(parts)


def phrases_in(text: LabelledSymbols) -> np.ndarray:
    """The hashes of short pairs of words. What training keeps apart, adaptation must not join."""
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
    """In half of the sentences it may not remember words, so it learns to trust statistics."""
    units = text.units
    variety = [
        variety_columns(StringStatistics(units.part(*block).han, max(LENGTHS)))
        for block in _blocks(text)
    ]
    forgets = np.random.default_rng(training.seed).random(len(units.texts)) < _HIDDEN_SHARE
    hidden = np.outer(forgets.repeat(np.diff(units.bounds)), KNOWS_WORDS)
    blank = TemplateCRF(tags.NAMES, LABELLER_TEMPLATES, tags.legal_transitions())
    columns = np.vstack((columns, np.hstack(variety)))
    shorter = replace(training, epochs=(training.epochs + 1) // 2)
    return blank.trained(columns, units.bounds, text.tags, shorter, hidden)


def bundle(
    plain: TemplateCRF,
    labeller: TemplateCRF,
    entries: Entries,
    phrases: np.ndarray,
    most: int | None = None,
) -> Stored:
    """A segmenter's file, with each CRF cut down to its `most` strongest features.

    Adaptation will never take a string for a word if its hash is in `phrases`.
    """
    arrays, settings = nest(
        {
            "plain": plain.pruned(_NEGLIGIBLE, most).stored(np.int8),
            "labeller": labeller.pruned(_NEGLIGIBLE, most).stored(np.int8),
            "lexicon": entries.stored(),
        }
    )
    return Stored(arrays | {"phrases": phrases}, settings)
