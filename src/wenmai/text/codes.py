"""Text as arrays of code points. Many texts are one flat array and their bounds."""

from codecs import utf_32_le_encode
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

import numpy as np

from wenmai.compiled.kernel import kernel

_HASH_START = np.uint64(0xCBF29CE484222325)
_HASH_FACTOR = np.uint64(0x9E3779B97F4A7C15)


def to_codes(text: str) -> np.ndarray:
    # A writable buffer, since Numba would compile each kernel again for a read-only one.
    return np.frombuffer(bytearray(utf_32_le_encode(text, "surrogatepass")[0]), np.uint32)


def to_text(codes: np.ndarray) -> str:
    return str(np.ascontiguousarray(codes, np.uint32).data, "utf-32-le", "surrogatepass")


def bounds_of(lengths: Iterable[int] | np.ndarray) -> np.ndarray:
    """Item `i` of a flat array runs from `bounds[i]` to `bounds[i + 1]`."""
    sizes = lengths if isinstance(lengths, np.ndarray) else np.fromiter(lengths, np.int64)
    bounds = np.zeros(len(sizes) + 1, np.int64)
    np.cumsum(sizes, out=bounds[1:])
    return bounds


def pack(texts: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
    return to_codes("".join(texts)), bounds_of(map(len, texts))


def unpack(codes: np.ndarray, bounds: np.ndarray) -> list[str]:
    text = to_text(codes)
    return [text[start:end] for start, end in pairwise(bounds.tolist())]


def owners(bounds: np.ndarray) -> np.ndarray:
    """Return the item that each place in a flat array belongs to."""
    return np.repeat(np.arange(len(bounds) - 1, dtype=np.int32), np.diff(bounds))


def ranges(starts: np.ndarray, ends: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return every place from each start up to its end, as a flat array and its bounds."""
    lengths = ends.astype(np.int64) - starts
    bounds = bounds_of(lengths)
    return np.repeat(starts - bounds[:-1], lengths) + np.arange(bounds[-1]), bounds


def batches(bounds: np.ndarray, size: int) -> list[tuple[int, int]]:
    """Return runs of whole items, (first, last + 1), of about `size` places each."""
    cuts = np.searchsorted(bounds, np.arange(bounds[0] + size, bounds[-1], size)).tolist()
    return list(pairwise(sorted({0, *cuts, len(bounds) - 1})))


def line_runs(text: str, size: int) -> Iterator[str]:
    """Yield runs of whole lines, of about `size` characters each."""
    start = 0
    while start < len(text):
        end = text.find("\n", start + size) + 1 or len(text)
        yield text[start:end]
        start = end


@kernel
def hash_spans(codes: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    """Return a 64-bit key for each span's content. Model files hold these keys: never change it."""
    keys = np.empty(len(starts), np.int64)
    for span in range(len(starts)):
        state = _HASH_START
        for place in range(starts[span], ends[span]):
            state = (state ^ np.uint64(codes[place])) * _HASH_FACTOR
            state ^= state >> np.uint64(32)
        keys[span] = np.int64(state)
    return keys


def hash_strings(strings: Sequence[str]) -> np.ndarray:
    codes, bounds = pack(strings)
    return hash_spans(codes, bounds[:-1], bounds[1:])


@kernel
def join_spans(
    codes: np.ndarray, starts: np.ndarray, ends: np.ndarray, separator: int
) -> np.ndarray:
    """Return the spans' code points, with `separator` after each."""
    size = len(starts)
    for span in range(len(starts)):
        size += ends[span] - starts[span]
    joined, size = np.empty(size, np.uint32), 0
    for span in range(len(starts)):
        for place in range(starts[span], ends[span]):
            joined[np.uint64(size)] = codes[np.uint64(place)]
            size += 1
        joined[np.uint64(size)] = separator
        size += 1
    return joined


def span_texts(codes: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> list[str]:
    """Return spans that hold no line feed as strings. One split is quicker than many slices."""
    return to_text(join_spans(codes, starts, ends, ord("\n"))).split("\n")[:-1]
