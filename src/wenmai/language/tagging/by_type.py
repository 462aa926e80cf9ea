"""Tagging much text quickly, by scoring each distinct word once.

Most templates read one word only. What such templates give to a word's own place and to each
neighbour's is summed into one row per word and offset, which then stands for all of them.
"""

from collections.abc import Callable

import numpy as np

from wenmai.compiled.distinct import distinct
from wenmai.compiled.kernel import kernel
from wenmai.compiled.keytable import KeyTable
from wenmai.compiled.simd import LANES, aligned_zeros, load, store
from wenmai.crf.lattice import Lattice, Weights
from wenmai.crf.model import TemplateCRF
from wenmai.crf.templates import OUTSIDE, TEMPLATE_MASK, feature_matrix
from wenmai.crf.viterbi import viterbi
from wenmai.language.tagging.tokens import TaggerTokens
from wenmai.text.codes import batches, hash_spans

_TOKENS_IN_CACHE = 1 << 14


@kernel
def _add_rows(
    features: np.ndarray, groups: np.ndarray, count: int, emissions: np.ndarray, sums: np.ndarray
) -> None:
    width = emissions.shape[1]
    for word in range(len(features)):
        for template in range(len(groups)):
            if groups[template] >= 0 and features[word, template]:
                source, target = features[word, template], word * count + groups[template]
                for block in range(0, width, LANES):
                    at = target * width + block
                    store(sums, at, load(sums, at) + load(emissions, source * width + block))


@kernel
def _with_word_rows(
    joint: np.ndarray, types: np.ndarray, bounds: np.ndarray, offsets: np.ndarray, first_row: int
) -> np.ndarray:
    """Return each token's word rows, then its joint features. Type 0 is outside a sentence."""
    count = len(offsets)
    features = np.empty((len(types), count + joint.shape[1]), np.int32)
    for sentence in range(len(bounds) - 1):
        first, end = bounds[sentence], bounds[sentence + 1]
        for token in range(first, end):
            for group in range(count):
                at = token + offsets[group]
                word = types[np.uint64(at)] if first <= at < end else 0
                features[token, group] = first_row + word * count + group
            for template in range(joint.shape[1]):
                features[token, count + template] = joint[token, template]
    return features


class TypeScorer:
    """A quicker `crf.predict` for much text. `columns_of` may look at each word only alone."""

    def __init__(self, crf: TemplateCRF, columns_of: Callable[[TaggerTokens], np.ndarray]) -> None:
        self.crf, self.columns_of = crf, columns_of
        places = [{offset for offset, _ in cells} or {0} for cells in crf.templates]
        offsets = sorted({min(each) for each in places if len(each) == 1})
        self.offsets = np.array(offsets)
        self.groups = np.array([offsets.index(min(p)) if len(p) == 1 else -1 for p in places])
        self.alone = [[(0, column) for _, column in cells] for cells in crf.templates]
        # The templates that join several words get a table and columns of their own.
        is_joint = self.groups < 0
        joint = [crf.templates[number] for number in np.flatnonzero(is_joint)]
        self.needed = sorted({column for cells in joint for _, column in cells})
        self.joint = [[(at, self.needed.index(column)) for at, column in cells] for cells in joint]
        numbers = crf.keys & TEMPLATE_MASK
        kept = is_joint[numbers]
        keys = crf.keys[kept] & ~TEMPLATE_MASK | (np.cumsum(is_joint) - 1)[numbers[kept]]
        self.joint_table = KeyTable(keys)
        self.joint_rows = crf.weights.emissions[np.append(True, kept)]

    def predict(self, tokens: TaggerTokens) -> np.ndarray:
        types, examples = distinct(hash_spans(*tokens[:3]))
        types, examples = types + 1, np.append(0, examples)
        bounds = np.array([0, len(examples)])
        words = TaggerTokens(tokens.codes, tokens.starts[examples], tokens.ends[examples], bounds)
        columns = self.columns_of(words)
        columns[:, 0] = OUTSIDE
        first_row, count = len(self.joint_rows), len(self.offsets)
        rows = aligned_zeros(first_row + len(examples) * count, self.joint_rows.shape[1])
        rows[:first_row] = self.joint_rows
        features = feature_matrix(columns, bounds, self.alone, self.crf.table.find)
        _add_rows(features, self.groups, count, self.crf.weights.emissions, rows[first_row:])
        needed, weights = columns[self.needed], Weights(rows, self.crf.weights.transitions)
        labels = []
        for first, end in batches(tokens.bounds, _TOKENS_IN_CACHE):
            part = types[tokens.bounds[first] : tokens.bounds[end]]
            bounds = tokens.bounds[first : end + 1] - tokens.bounds[first]
            columns = needed.take(part, axis=1)
            joint = feature_matrix(columns, bounds, self.joint, self.joint_table.find)
            features = _with_word_rows(joint, part, bounds, self.offsets, first_row)
            labels.append(viterbi(Lattice.from_matrix(features, bounds), weights))
        return np.concatenate(labels)
