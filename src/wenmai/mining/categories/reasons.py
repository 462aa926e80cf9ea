"""The words behind a classifier's decisions."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from wenmai.compiled.keytable import KeyTable
from wenmai.language.encoders import NgramEncoder
from wenmai.language.features import Occurrences
from wenmai.learn.calibration import Scorer
from wenmai.learn.columns import count_ids, join_keys
from wenmai.text.codes import owners


def explained(
    encoder: NgramEncoder, model: Scorer, texts: Sequence[str], count: int
) -> tuple[np.ndarray, list[list[str]]]:
    """Return the texts' probabilities, and the `count` words that most decided each one's label."""
    parts, reasons = [], []
    for found in encoder.occurrences(texts):
        ids = encoder.table.find(found.bags.keys)
        counts = count_ids(ids, found.bags.bounds, len(encoder.table), found.bags.amounts)
        parts.append(model.probabilities(counts))
        reasons += _best_words(found, ids, model.evidence(counts, parts[-1].argmax(axis=1)), count)
    return np.vstack(parts), reasons


def _best_words(
    found: Occurrences, ids: np.ndarray, evidence: csr_array, count: int
) -> list[list[str]]:
    """Return each text's words with the most evidence, as it writes them.

    A column's evidence is shared among the places where it occurs, and a word collects that of
    every n-gram that starts in it, at every place where the text uses it.
    """
    tokens, cells = found.tokens, KeyTable(room=evidence.nnz)
    cell_ids = cells.add(join_keys(owners(evidence.indptr).astype(np.int64), evidence.indices + 1))
    met = cells.find(join_keys(owners(found.bags.bounds).astype(np.int64), ids))
    per_cell = np.bincount(cell_ids, evidence.data, len(cells) + 1)
    per_place = per_cell / np.maximum(np.bincount(met, minlength=len(cells) + 1), 1)
    texts = owners(tokens.bounds)
    words = KeyTable(room=len(texts) // 2).add(join_keys(tokens.keys(), texts)) - 1
    totals = np.bincount(words[found.starts], per_place[met], words.max(initial=-1) + 1)
    # Words are numbered as they first appear.
    firsts = np.flatnonzero(np.diff(np.maximum.accumulate(words), prepend=-1))
    useful = (totals > 0) & tokens.is_word()[firsts]
    firsts, totals = firsts[useful], totals[useful]
    firsts = firsts[np.lexsort((-totals, texts[firsts]))]
    ranks = np.arange(len(firsts)) - np.searchsorted(texts[firsts], texts[firsts])
    firsts = firsts[ranks < count]
    reasons: list[list[str]] = [[] for _ in range(len(tokens.bounds) - 1)]
    for text, word in zip(texts[firsts].tolist(), tokens.spell(firsts), strict=True):
        reasons[text].append(word)
    return reasons
