"""A bounded sample of a text's distinct clauses, chosen by their content and not their order.

A clause that is repeated word for word counts once, so boilerplate is no evidence of a word.
"""

import os
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from wenmai.errors import WenmaiError
from wenmai.files.corpus_folder import CATALOGUE
from wenmai.text import characters
from wenmai.text.codes import bounds_of, hash_spans, ranges, to_codes
from wenmai.text.given import listed_texts

# Strings, or a corpus, which this package knows only by its `own_texts`.
RawText = Iterable[Any]
SAMPLE_SIZE = 3_000_000
_LONGEST_CLAUSE = 1000
_CHARACTERS_AT_ONCE = 1 << 21
_ENDS_CLAUSE = np.isin(np.arange(256), (characters.SPACE, characters.SYMBOL, characters.EMOJI))


def raw_strings(raw: RawText) -> Iterable[str]:
    """Return the texts of `raw`. Of a corpus, those are what the authors in view wrote."""
    if hasattr(raw, "own_texts"):
        return raw.own_texts()
    is_corpus = isinstance(raw, str) and os.path.lexists(f"{raw}/{CATALOGUE}")
    if isinstance(raw, os.PathLike) or is_corpus:
        raise WenmaiError(f"{raw} is a path. Give texts, or a corpus opened by wenmai.Corpus.")
    return raw if isinstance(raw, Iterator) else listed_texts(raw)


class ClauseSample:
    """The clauses with the lowest hashes, up to `size` characters."""

    def __init__(self, size: int = SAMPLE_SIZE) -> None:
        self.size = size
        self.codes = np.empty(0, np.uint32)
        self._bounds = np.zeros(1, np.int64)
        self._hashes = np.empty(0, np.int64)
        self._highest = np.iinfo(np.int64).max

    @classmethod
    def of(cls, texts: RawText) -> "ClauseSample":
        sample = cls()
        batch: list[str] = []
        waiting = 0
        for text in raw_strings(texts):
            batch.append(text)
            waiting += len(text)
            if waiting > _CHARACTERS_AT_ONCE:
                sample.add(to_codes("\n".join([*batch, ""])))
                batch, waiting = [], 0
        sample.add(to_codes("\n".join([*batch, ""])))
        return sample

    def add(self, codes: np.ndarray) -> None:
        """Take in the clauses of `codes`, in which each text must end with white space."""
        classes = characters.tables().classes.take(codes)
        ends = np.flatnonzero(_ENDS_CLAUSE.take(classes)) + 1
        if not len(ends):
            return
        starts = np.concatenate(([0], ends[:-1]))
        han = np.add.reduceat((classes == characters.HAN)[: ends[-1]], starts, dtype=np.int32)
        starts, ends = starts[han > 1], ends[han > 1]
        starts = np.maximum(starts, ends - _LONGEST_CLAUSE)
        folded = characters.fold_codes(codes)
        hashes = hash_spans(folded, starts, ends)
        wanted = hashes <= self._highest
        starts = np.concatenate((self._bounds[:-1], starts[wanted] + len(self.codes)))
        ends = np.concatenate((self._bounds[1:], ends[wanted] + len(self.codes)))
        hashes, firsts = np.unique(
            np.concatenate((self._hashes, hashes[wanted])), return_index=True
        )
        count = np.searchsorted(bounds_of((ends - starts)[firsts]), self.size, "right") - 1
        if count < len(hashes):
            self._highest = int(hashes[count]) - 1
        places, self._bounds = ranges(starts[firsts[:count]], ends[firsts[:count]])
        self.codes, self._hashes = np.concatenate((self.codes, folded))[places], hashes[:count]
