"""Sentences to tokens: one flat array of word ids, with each sentence between START and END."""

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from wenmai.compiled.kernel import kernel
from wenmai.compiled.keytable import KeyTable
from wenmai.compiled.threads import map_threads
from wenmai.errors import require_choice
from wenmai.text.codes import hash_spans, hash_strings, pack, span_texts

UNITS = ("word", "character")
UNKNOWN, START, END = range(3)
# UNKNOWN is not spelt `<unk>`, which is an ordinary word in many published corpora.
MARKERS = ("<unseen-word>", "<s>", "</s>")
BATCH_CHARACTERS = 1 << 18
# White space by code point. The last entry stands for all higher ones.
_SPACES = np.array([chr(code).isspace() for code in range(0x3002)], np.uint8)


@kernel
def split(
    codes: np.ndarray, bounds: np.ndarray, spaces: np.ndarray, by_character: bool
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return where each word starts and ends, and the bounds of each line's words."""
    starts = np.empty(len(codes) + 1, np.int64)
    ends = np.empty(len(codes) + 1, np.int64)
    word_bounds = np.zeros(len(bounds), np.int64)
    highest, one = np.uint64(len(spaces) - 1), np.uint64(1)
    joins = np.uint64(not by_character)
    count = np.uint64(0)
    for line in range(len(bounds) - 1):
        inside = np.uint64(0)
        # Word lengths cannot be predicted, so every step writes and none branches.
        for place in range(np.uint64(bounds[line]), np.uint64(bounds[line + 1])):
            solid = np.uint64(spaces[min(np.uint64(codes[place]), highest)]) ^ one
            starts[count] = place
            ends[count - inside] = place + solid
            count += solid & (inside ^ one)
            inside = solid & joins
        word_bounds[line + 1] = count
    return starts[:count], ends[:count], word_bounds


@kernel
def _wrap(numbers: np.ndarray, bounds: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return tokens and their bounds from a key table's numbers, without the text's markers."""
    tokens = np.empty(len(numbers) + 2 * len(bounds), np.int32)
    token_bounds = np.zeros(len(bounds), np.int64)
    count = np.uint64(0)
    for line in range(len(bounds) - 1):
        tokens[count] = START
        count += np.uint64(1)
        for place in range(np.uint64(bounds[line]), np.uint64(bounds[line + 1])):
            word = max(numbers[place] - 1, UNKNOWN)
            tokens[count] = word
            count += np.uint64((word != START) & (word != END))
        tokens[count] = END
        count += np.uint64(1)
        token_bounds[line + 1] = count
    return tokens[:count], token_bounds


def in_batches(sentences: Sequence[str]) -> Iterator[Sequence[str]]:
    """Yield runs of sentences whose arrays fit in the processor's cache, judged from a sample."""
    sample = sentences[:: len(sentences) // 64 + 1]
    size = 1 + BATCH_CHARACTERS * len(sample) // (sum(map(len, sample)) + len(sample) + 1)
    return (sentences[first : first + size] for first in range(0, len(sentences), size))


class NgramVocabulary:
    """A vocabulary lists words by id, and begins with the markers."""

    def __init__(self, words: Sequence[str] = MARKERS, unit: str = "word") -> None:
        require_choice("unit", unit, UNITS)
        self.words = list(words)
        self.unit = unit

    def __len__(self) -> int:
        return len(self.words)

    @cached_property
    def _table(self) -> KeyTable:
        return KeyTable(hash_strings(self.words))

    def _split(self, sentences: Sequence[str]) -> tuple[np.ndarray, ...]:
        codes, bounds = pack(sentences)
        starts, ends, bounds = split(codes, bounds, _SPACES, self.unit == "character")
        return hash_spans(codes, starts, ends), bounds, codes, starts, ends

    def find(self, words: Sequence[str]) -> np.ndarray:
        """Return each word's id, or UNKNOWN."""
        return np.maximum(self._table.find(hash_strings(words)) - 1, UNKNOWN)

    def encode(self, sentences: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
        """Return tokens and the sentences' bounds. A word that is not listed is UNKNOWN."""
        keys, bounds, *_ = self._split(sentences)
        return _wrap(self._table.find(keys), bounds)

    def learn(self, sentences: Sequence[str]) -> np.ndarray:
        """Return the tokens. A word that is not listed is added."""
        parts = [np.empty(0, np.int32)]
        for keys, bounds, codes, starts, ends in map_threads(self._split, in_batches(sentences)):
            numbers = self._table.add(keys)
            fresh = np.flatnonzero(numbers > len(self))
            firsts = fresh[np.unique(numbers[fresh], return_index=True)[1]]
            self.words += span_texts(codes, starts[firsts], ends[firsts])
            parts.append(_wrap(numbers, bounds)[0])
        return np.concatenate(parts)


def sentence_bounds(tokens: np.ndarray) -> np.ndarray:
    return np.append(np.flatnonzero(tokens == START), len(tokens))
