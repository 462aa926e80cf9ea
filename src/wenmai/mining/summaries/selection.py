"""Choosing the sentences that cover most of what a text is about, in the fewest words.

Each word gets a chance of being in an ideal summary, from how often and how early the text uses
it. Sentences are added one at a time so as to raise the expected F1 against that summary. A word
that is already covered is worth less, and a sentence that repeats a chosen one is never taken.
All the texts of a batch advance together, a sentence each, in a few operations on arrays.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from wenmai.compiled.distinct import distinct
from wenmai.language.segmenter import Segmenter
from wenmai.language.tokens import Tokens
from wenmai.learn.columns import count_ids, join_keys
from wenmai.learn.matrices import presence, row_sums, rows_with, with_values
from wenmai.text import characters
from wenmai.text.codes import hash_strings, owners

# Words with which writers announce their point.
_CUES = "本文 本研究 目的 探讨 研究 提出 分析 总之 综上 结论 paper propose conclude conclusion"
# Lengths are in Han characters, and a word in an alphabet is worth about so many.
_WORD_SIZE = 1.6
_REPEATED_SHARE = 0.85
# These were tuned on the dev parts of the four benchmark sets together.
_CUE_BONUS = 0.2
_OPENING_WORD_BONUS = 2.0
_OPENING_SENTENCE_BONUS = 1.5
_WITHIN_SENTENCE_POWER = 0.6
_FREQUENCY_POWER = 1.35
_SECOND_USE = 0.7
_ASIDE_FACTOR = 0.1
STOP_WORD_WEIGHT = 0.12
# An ideal summary has a headline, and then whole sentences. Most of its words are the text's.
_HEADLINE_SIZE, _SENTENCE_SIZE, _EXTRACTED_SHARE = 10.0, 45.0, 0.7


@dataclass
class Sentences:
    """`counts` is sentences × words, where each text has columns of its own.

    `bounds` marks the texts. The other fields describe the columns.
    """

    counts: csr_array
    bounds: np.ndarray
    texts: np.ndarray
    keys: np.ndarray
    stems: np.ndarray
    sizes: np.ndarray
    is_content: np.ndarray

    @classmethod
    def of(
        cls, sentences: Sequence[str], bounds: np.ndarray, segmenter: Segmenter | None = None
    ) -> "Sentences":
        tokens = Tokens.of(sentences, segmenter)
        texts, keys = owners(bounds)[owners(tokens.bounds)], tokens.keys()
        stems = tokens.stem_keys(keys)
        words, examples = distinct(join_keys(stems, texts))
        is_han = tokens.classes() == characters.HAN
        return cls(
            count_ids((words + 1) * tokens.is_word(), tokens.bounds, len(examples)),
            bounds,
            texts[examples],
            keys[examples],
            stems[examples],
            np.where(is_han, tokens.ends - tokens.starts, _WORD_SIZE)[examples],
            tokens.is_content()[examples],
        )

    def per_text(self, column_values: np.ndarray) -> np.ndarray:
        return np.bincount(self.texts, column_values, len(self.bounds) - 1)

    def earliness(self) -> np.ndarray:
        """Return 1 down to 0, by how early a sentence is and how far its opening is trusted.

        Trust is the share of what the text repeats that its first two sentences hold. So the
        opening of a news item is trusted, and that of a meeting is not.
        """
        text_of = owners(self.bounds)
        places = np.arange(len(text_of)) - self.bounds[text_of]
        themes = np.log(np.maximum(rows_with(self.counts), 1)) * self.is_content
        opening = self.per_text(themes * ((places < 2) @ self.counts > 0))
        return ((opening + 0.1) / (self.per_text(themes) + 0.1))[text_of] / np.sqrt(1 + places)


def _weights_and_factors(sentences: Sentences) -> tuple[np.ndarray, np.ndarray]:
    """Return each word's weight in its own text, and each sentence's own merit."""
    counts, earliness = sentences.counts, sentences.earliness()
    dampened = with_values(counts, counts.data**_WITHIN_SENTENCE_POWER)
    uses = (1 + _OPENING_WORD_BONUS * earliness) @ dampened
    has_cue = counts @ np.isin(sentences.keys, hash_strings(_CUES.split())) > 0
    # A sentence that shares no content word with another is an aside, however short.
    is_tied = counts @ (sentences.is_content & (rows_with(counts) > 1)) > 0
    merits = 1 + _OPENING_SENTENCE_BONUS * earliness + _CUE_BONUS * has_cue
    return (
        uses**_FREQUENCY_POWER * np.where(sentences.is_content, 1, STOP_WORD_WEIGHT),
        merits * np.where(is_tied, 1, _ASIDE_FACTOR),
    )


def select(
    sentences: Sentences, weights: np.ndarray, factors: np.ndarray, count: int
) -> list[list[int]]:
    """Return the numbers of at most `count` sentences of each text. `weights` are the columns'."""
    counts, sizes, text_of = sentences.counts, sentences.sizes, owners(sentences.bounds)
    lengths, present = counts @ sizes, presence(counts)
    distinct_lengths = present @ sizes
    text_lengths = np.bincount(text_of, lengths, len(sentences.bounds) - 1)
    ideal = (_HEADLINE_SIZE + _SENTENCE_SIZE * (count - 1)) * (text_lengths / 500) ** 0.1
    scale = _EXTRACTED_SHARE * ideal / (sentences.per_text(weights * sizes) + 1e-9)
    chances = -np.expm1(-weights * scale[sentences.texts])
    # Each further use of a word is worth `fading` times the one before.
    fading = chances * _SECOND_USE
    cell_uses = (1 - fading[counts.indices] ** counts.data) / (1 - fading[counts.indices])
    worth = chances * sizes
    chosen, open_ = [list[int]() for _ in ideal], lengths > 0
    gained, spent = np.zeros(len(ideal)), np.zeros(len(ideal))
    for step in range(1, count + 1):
        if not open_.any():
            break
        gains = row_sums(counts, worth[counts.indices] * cell_uses) * factors
        both_lengths = (spent + ideal * step / count)[text_of] + lengths
        scores = (gained[text_of] + gains) / (both_lengths + 1e-9)
        winners = _first_best(np.where(open_, scores, -1), text_of, len(ideal))
        texts = text_of[winners]
        gained[texts] += gains[winners]
        spent[texts] += lengths[winners]
        numbers = winners - sentences.bounds[texts]
        for text, number in zip(texts.tolist(), numbers.tolist(), strict=True):
            chosen[text].append(number)
        used = counts[winners].sum(axis=0)
        worth *= fading**used
        shared = present @ (sizes * (used > 0))
        winner_lengths = np.full(len(ideal), np.inf)
        winner_lengths[texts] = distinct_lengths[winners]
        # A sentence that holds a chosen one repeats it too, unless that is a mere word or two.
        held = np.maximum(winner_lengths, _HEADLINE_SIZE)[text_of]
        open_ &= shared < _REPEATED_SHARE * np.minimum(distinct_lengths, held)
    return list(map(sorted, chosen))


def _first_best(scores: np.ndarray, text_of: np.ndarray, texts: int) -> np.ndarray:
    """Return each text's best sentence, among those that do not score below 0."""
    highest = np.zeros(texts)
    np.maximum.at(highest, text_of, scores)
    tied = np.flatnonzero(scores >= highest[text_of])
    return tied[np.diff(text_of[tied], prepend=-1) > 0]


def choose_sentences(
    texts: Sequence[Sequence[str]], count: int = 3, segmenter: Segmenter | None = None
) -> list[list[int]]:
    """Return the numbers of the chosen sentences of texts that are already cut into sentences."""
    bounds = np.cumsum([0, *map(len, texts)])
    sentences = Sentences.of([each for text in texts for each in text], bounds, segmenter)
    return select(sentences, *_weights_and_factors(sentences), count)
