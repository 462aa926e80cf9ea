"""Regular expressions over a corpus, whose Chinese characters match in either script."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import numpy as np
import regex

from wenmai.corpus.corpus import Corpus
from wenmai.errors import WenmaiError
from wenmai.text import characters
from wenmai.text.codes import to_text

SECONDS = 60
_LARGEST_REPEAT = 10_000
# An escape, a set, or a Han character.
_PIECE = regex.compile(r"\\[pPN]\{[^}]*\}|\\.|\[\^?\]?(?:\\.|[^\]\\])*\]|\p{Han}", regex.DOTALL)
_HAN_IN_SET = regex.compile(r"(?<![-\\])\p{Han}(?!-[^\]])")


def _forms(character: str, may_be_simplified: bool) -> str:
    folds, spellings = characters.tables().folds, characters.spellings()
    code = ord(character)
    family = np.flatnonzero(folds == folds[code])
    alike = spellings[family] == spellings[code]
    if spellings[code] != folds[code]:
        alike |= may_be_simplified & (spellings[family] == family) & (family == folds[code])
    elif character not in characters.shared_characters():
        alike[:] = True
    return to_text(family[alike])


def compiled_pattern(pattern: str, may_be_simplified: bool) -> "regex.Pattern[str]":
    def widened(piece: "regex.Match[str]") -> str:
        if piece[0].startswith("["):
            return _HAN_IN_SET.sub(lambda han: _forms(han[0], may_be_simplified), piece[0])
        return piece[0] if piece[0].startswith("\\") else f"[{_forms(piece[0], may_be_simplified)}]"

    # The compiler writes out the least number of each repeat.
    if np.prod([float(n) or 1 for n in regex.findall(r"\{(\d+)", pattern)]) > _LARGEST_REPEAT:
        raise WenmaiError(f"A pattern's repeats may multiply to {_LARGEST_REPEAT:,} at the most.")
    try:
        regex.compile(pattern)
        return regex.compile(_PIECE.sub(widened, pattern), regex.MULTILINE)
    except (regex.error, RecursionError, ValueError) as error:
        raise WenmaiError(f"{pattern!r} is not a regular expression: {error}.") from error


@contextmanager
def time_limit(query: str) -> Iterator[Callable[[], float]]:
    """Yield a function that gives the seconds left, to pass to each match as its `timeout`."""
    deadline = time.monotonic() + SECONDS
    try:
        yield lambda: max(1e-3, deadline - time.monotonic())
    except TimeoutError:
        raise WenmaiError(
            f"{query[:80]!r} took over {SECONDS} seconds. Simplify it, or filter the documents."
        ) from None


def pattern_spans(corpus: Corpus, pattern: str) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Yield each shard's starts and ends of the matches that are not empty."""
    snapshot = corpus.snapshot
    find = compiled_pattern(pattern, snapshot.may_be_simplified).finditer
    with time_limit(pattern) as time_left:
        for shard, first in zip(snapshot.shards, snapshot.firsts, strict=False):
            rows = np.flatnonzero(corpus.chosen[first : first + len(shard)])
            text, found = to_text(shard.clean()[0]), []
            edges = (shard.debris.to_clean(at[rows]).tolist() for at in (shard.bounds, shard.ends))
            for start, end in zip(*edges, strict=True):
                matches = find(text[start:end], timeout=time_left())
                found += [(start + m.start(), start + m.end()) for m in matches if m[0]]
            yield shard.debris.to_source(*np.array(found, np.int64).reshape(-1, 2).T)
