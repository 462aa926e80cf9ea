"""Words as offsets into code points: what every tagger reads."""

from collections.abc import Callable, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from wenmai.compiled.kernel import kernel
from wenmai.compiled.threads import map_threads
from wenmai.errors import WenmaiError
from wenmai.text.codes import batches, bounds_of, pack, to_codes

_STOPS = to_codes("。！？.!?")
_LONGEST_SENTENCE = 4096
_TOKENS_AT_ONCE = 1 << 14


@kernel
def _sentence_bounds(
    codes: np.ndarray, starts: np.ndarray, ends: np.ndarray, bounds: np.ndarray
) -> np.ndarray:
    found = np.zeros(len(starts) + 1, np.int64)
    count = 0
    for text in range(len(bounds) - 1):
        for token in range(bounds[text], bounds[text + 1]):
            is_last = token + 1 == bounds[text + 1] or token + 1 - found[count] == _LONGEST_SENTENCE
            if ends[token] - starts[token] == 1:
                for stop in _STOPS:
                    is_last |= codes[starts[token]] == stop
            if is_last:
                count += 1
                found[count] = token + 1
    return found[: count + 1].copy()


class TaggerTokens(NamedTuple):
    """The tokens of texts, which `bounds` marks. Token `t` is `codes[starts[t]:ends[t]]`."""

    codes: np.ndarray
    starts: np.ndarray
    ends: np.ndarray
    bounds: np.ndarray

    @classmethod
    def of(cls, texts: Sequence[Sequence[str]]) -> "TaggerTokens":
        codes, edges = pack(list(chain.from_iterable(texts)))
        return cls(codes, edges[:-1], edges[1:], bounds_of(map(len, texts)))

    @classmethod
    def checked(
        cls, codes: np.ndarray, starts: np.ndarray, ends: np.ndarray, bounds: np.ndarray
    ) -> "TaggerTokens":
        """Return a caller's arrays as tokens, checked once, since kernels trust them."""
        codes = np.ascontiguousarray(codes, np.uint32)
        starts, ends, bounds = (np.ascontiguousarray(a, np.int64) for a in (starts, ends, bounds))
        if len(starts) != len(ends) or ((starts < 0) | (starts > ends) | (ends > len(codes))).any():
            raise WenmaiError("Each token needs a start and an end, in order and inside the text.")
        if not len(bounds) or bounds[0] or bounds[-1] != len(starts) or (np.diff(bounds) < 0).any():
            raise WenmaiError(f"The bounds must rise from 0 to {len(starts)}, the token count.")
        return cls(codes, starts, ends, bounds)

    def in_sentences(self) -> "TaggerTokens":
        """Cut after each stop, so that a model trained on sentences reads paragraphs as well."""
        return self._replace(bounds=_sentence_bounds(*self))

    def part(self, first: int, end: int) -> "TaggerTokens":
        """Return texts `first` up to `end`."""
        tokens = slice(self.bounds[first], self.bounds[end])
        bounds = self.bounds[first : end + 1] - self.bounds[first]
        return TaggerTokens(self.codes, self.starts[tokens], self.ends[tokens], bounds)

    def only(self, kept: np.ndarray) -> "TaggerTokens":
        """Return the tokens in a mask. Texts are cut where one is left out, and none is empty."""
        cuts = np.union1d(self.bounds, np.flatnonzero(~kept))
        bounds = np.unique(bounds_of(kept)[cuts])
        return TaggerTokens(self.codes, self.starts[kept], self.ends[kept], bounds)

    def labelled_by(
        self, predict: Callable[["TaggerTokens"], np.ndarray], size: int = _TOKENS_AT_ONCE
    ) -> np.ndarray:
        """Return each token's label, found for about `size` tokens at a time, on all cores."""
        tokens = self.in_sentences()
        if len(tokens.starts) <= size:
            return predict(tokens)
        parts = (tokens.part(*texts) for texts in batches(tokens.bounds, size))
        return np.concatenate(list(map_threads(predict, parts)))
