"""Reading a document for a query: the passage that has most of it, and a snippet of that."""

from typing import NamedTuple

import numpy as np

from wenmai.compiled.kernel import inlined, kernel
from wenmai.compiled.simd import LINE, prefetch
from wenmai.corpus.hits import is_alphanumeric
from wenmai.mining.retrieval.collection import Collection
from wenmai.text import characters
from wenmai.text.characters import CLASS_SHIFT, CODE_MASK, SPACE
from wenmai.text.codes import to_text

PASSAGE, SNIPPET = 90, 120
_SLOTS, _RING, _AHEAD = 1 << 12, 1 << 10, 320
_ELLIPSIS, _BLANK, _LINE_FEED = map(ord, "… \n")


class Needles(NamedTuple):
    """Query `q` has needles `bounds[q]` up to `bounds[q + 1]`.

    Needle `n` is `codes[starts[n]:ends[n]]`. It adds `weights[n]` to a passage that has it.
    """

    bounds: np.ndarray
    codes: np.ndarray
    starts: np.ndarray
    ends: np.ndarray
    weights: np.ndarray


@inlined
def _slot(packed: int, following: int) -> int:
    """Hash a word's first two letters, or any other character alone."""
    second = (following & CODE_MASK) * (is_alphanumeric(packed) & is_alphanumeric(following))
    return 1 + ((packed + 67 * second) & (_SLOTS - 1))


@inlined
def _needle_slot(table: np.ndarray, needles: Needles, needle: int) -> int:
    start = needles.starts[needle]
    second = needles.codes[start + 1] if start + 1 < needles.ends[needle] else _BLANK
    return _slot(table[needles.codes[start]], table[second])


@inlined
def _stands(
    table: np.ndarray, codes: np.ndarray, place: int, needles: Needles, needle: int
) -> bool:
    """Match a needle. A stem may have an ending as long as itself. Line feeds end every text."""
    for at in range(needles.starts[needle], needles.ends[needle]):
        if table[codes[np.uint64(place)]] & CODE_MASK != needles.codes[np.uint64(at)]:
            return False
        place += 1
    if not is_alphanumeric(table[codes[place - 1]]):
        return True
    last = place + needles.ends[needle] - needles.starts[needle] - 1
    while place <= last and is_alphanumeric(table[codes[place]]):
        place += 1
    return not is_alphanumeric(table[codes[place]])


@kernel
def _read(
    table: np.ndarray,
    codes: np.ndarray,
    bounds: np.ndarray,
    rows: np.ndarray,
    queries: np.ndarray,
    needles: Needles,
    work: np.ndarray,
    results: np.ndarray,
) -> None:
    """Slide a window over each row. The rows of one query come together.

    `work` starts as zeros. By slot it has the first needle plus 1, and by needle the next.
    """
    first, following, inside, places, found = work[0], work[1], work[2], work[3], work[4]
    for pair in range(len(rows)):
        query, ahead = queries[pair], rows[min(pair + 1, len(rows) - 1)]
        for place in range(bounds[ahead], min(bounds[ahead + 1], bounds[ahead] + _AHEAD), LINE):
            prefetch(codes, place)
        low, high = needles.bounds[query], needles.bounds[query + 1]
        if pair == 0 or query != queries[pair - 1]:
            for needle in range(low, high):
                slot = _needle_slot(table, needles, needle)
                following[needle - low], first[slot] = first[slot], needle - low + 1
        origin, oldest, newest, weight, best, middle = bounds[rows[pair]], 0, 0, 0.0, 0.0, 0
        was_alphabetic, coming = False, table[codes[origin]]
        for place in range(origin, bounds[rows[pair] + 1] - 1):
            packed, coming = coming, table[codes[np.uint64(place + 1)]]
            is_alphabetic = is_alphanumeric(packed)
            slot = _slot(packed, coming) * (1 - (is_alphabetic & was_alphabetic))
            link, was_alphabetic = first[np.uint64(slot)], is_alphabetic
            while link:
                needle, link = link - 1, following[np.uint64(link - 1)]
                if not _stands(table, codes, place, needles, low + needle):
                    continue
                while oldest < newest and (
                    places[oldest & (_RING - 1)] <= place - origin - PASSAGE
                    or newest - oldest == _RING
                ):
                    gone = found[oldest & (_RING - 1)]
                    inside[gone] -= 1
                    weight -= needles.weights[low + gone] * (inside[gone] == 0)
                    oldest += 1
                places[newest & (_RING - 1)], found[newest & (_RING - 1)] = place - origin, needle
                newest += 1
                weight += needles.weights[low + needle] * (inside[needle] == 0)
                inside[needle] += 1
                if weight > best + 1e-6:
                    best, middle = weight, (places[oldest & (_RING - 1)] + place - origin) // 2
        for needle in range(high - low):
            inside[needle] = 0
        results[0, pair], results[1, pair] = best, middle
        if pair + 1 == len(rows) or query != queries[pair + 1]:
            for needle in range(low, high):
                first[_needle_slot(table, needles, needle)] = 0


def best_passages(
    collection: Collection, needles: Needles, queries: np.ndarray, documents: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Return the weight and middle of the best passage of `documents[i]` for `queries[i]`."""
    results, table = np.zeros((2, len(documents))), characters.tables().packed
    work = np.zeros((5, max(_SLOTS + 1, np.diff(needles.bounds).max())), np.int32)
    for shard, here, rows in collection.by_shard(documents):
        part = np.empty((2, len(here)))
        _read(table, shard.codes, shard.bounds, rows, queries[here], needles, work, part)
        results[:, here] = part
    return results[0], results[1].astype(np.int64)


@kernel
def _cut(
    table: np.ndarray, codes: np.ndarray, origins: np.ndarray, ends: np.ndarray, middles: np.ndarray
) -> np.ndarray:
    """Return a line for each text, with single spaces and, if it can be helped, whole words."""
    lines, size = np.empty(len(origins) * (SNIPPET + 3), np.uint32), 0
    for text in range(len(origins)):
        origin, last, ahead = origins[text], ends[text], min(text + 2, len(origins) - 1)
        for place in range(-SNIPPET // 2, SNIPPET // 2 + LINE, LINE):
            prefetch(codes, origins[ahead] + max(middles[ahead], SNIPPET // 2) + place)
        start = max(origin, min(origin + middles[text] - SNIPPET // 2, last - SNIPPET))
        end = min(start + SNIPPET, last)
        for _ in range(8):
            start += start > origin and is_alphanumeric(table[codes[start - 1]])
            end -= end < last and is_alphanumeric(table[codes[end]])
        lines[size] = _ELLIPSIS
        size += start > origin
        opening, was_space = size, True
        for place in range(start, end):
            code = codes[np.uint64(place)]
            is_space = table[code] >> CLASS_SHIFT == SPACE
            lines[np.uint64(size)] = _BLANK if is_space else code
            size += 1 - (is_space & was_space)
            was_space = is_space
        size -= was_space and size > opening
        lines[size] = _ELLIPSIS
        size += end < last
        lines[size] = _LINE_FEED
        size += 1
    return lines[:size]


def snippets(
    collection: Collection, documents: np.ndarray, middles: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Return SNIPPET characters around each middle, and the kind of borrowed text there, or 0."""
    shown, kinds = np.empty(len(documents), object), np.empty(len(documents), np.uint8)
    table = characters.tables().packed
    for shard, here, rows in collection.by_shard(documents):
        origins, offsets = shard.bounds[rows], middles[here]
        lines = _cut(table, shard.codes, origins, shard.ends[rows], offsets)
        shown[here] = to_text(lines).split("\n")[:-1]
        kinds[here] = shard.borrowed_at(origins + offsets)
    return shown, kinds
