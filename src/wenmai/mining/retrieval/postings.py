"""The documents that hold each of some terms, across a corpus's shards and the terms' spellings."""

from collections import defaultdict
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from wenmai.compiled.kernel import kernel
from wenmai.corpus.index import Index, folded_keys
from wenmai.corpus.spelling import leaders, wanted_spellings
from wenmai.mining.retrieval.collection import Collection
from wenmai.text.codes import bounds_of


class Postings(NamedTuple):
    """Term `t` is in `documents[starts[t]:ends[t]]`, which are in order, so often."""

    starts: np.ndarray
    ends: np.ndarray
    documents: np.ndarray
    frequencies: np.ndarray

    def of(self, term: int) -> np.ndarray:
        return self.documents[self.starts[term] : self.ends[term]]


@kernel
def _look_up(index: Index, folded: np.ndarray, order: np.ndarray, lists: np.ndarray) -> int:
    """Fill `lists` with (term, start, end, spelling) as far as it goes, and count them all."""
    size = low = 0
    for term in order:
        # The terms come in order, so each search gallops on from the last.
        step = 1
        while low + step < len(index.folded) and index.folded[low + step] < folded[term]:
            low, step = low + step, 2 * step
        while step > 1:
            step //= 2
            ahead = min(low + step, len(index.folded) - 1)
            low = ahead if index.folded[ahead] < folded[term] else low
        entry = low
        while entry < len(index.folded) and index.folded[entry] <= folded[term]:
            if index.folded[entry] == folded[term]:
                if size < len(lists):
                    lists[size, 0], lists[size, 3] = term, index.keys[entry]
                    lists[size, 1], lists[size, 2] = index.bounds[entry], index.bounds[entry + 1]
                size += 1
            entry += 1
    return size


def filled(fill: Callable[..., int], shape: tuple[int, int], *arguments: object) -> np.ndarray:
    """Return the rows that a kernel fills. It counts them all, so it runs again if more are due."""
    rows = np.empty(shape, np.int64)
    while (size := fill(*arguments, rows)) > len(rows):
        rows = np.empty((size, shape[1]), np.int64)
    return rows[:size]


@kernel
def _append(
    rows: np.ndarray, counts: np.ndarray, first: int, lists: np.ndarray, into: Postings
) -> None:
    """Add a shard's lists to the postings. A second spelling merges with the first."""
    documents, frequencies = into.documents, into.frequencies
    for number in range(len(lists)):
        term, start, end = lists[number, 0], lists[number, 1], lists[number, 2]
        old = into.ends[term] - 1
        if old < into.starts[term] or documents[old] < first:
            for cell in range(start, end):
                at = np.uint64(old + 1 + cell - start)
                documents[at] = rows[np.uint64(cell)] + first
                frequencies[at] = counts[np.uint64(cell)]
            into.ends[term] += end - start
            continue
        free = last = old + end - start
        for cell in range(end - 1, start - 1, -1):
            document, count = rows[np.uint64(cell)] + first, int(counts[np.uint64(cell)])
            while old >= into.starts[term] and documents[np.uint64(old)] >= document:
                if documents[old] == document:
                    count = min(count + frequencies[old], 0xFFFF)
                else:
                    documents[free], frequencies[free] = documents[old], frequencies[old]
                    free -= 1
                old -= 1
            documents[np.uint64(free)], frequencies[np.uint64(free)] = document, count
            free -= 1
        shared = free - old
        if shared:
            for cell in range(free + 1, last + 1):
                documents[cell - shared] = documents[cell]
                frequencies[cell - shared] = frequencies[cell]
        into.ends[term] = last + 1 - shared


@kernel
def _totals(counts: np.ndarray, lists: np.ndarray) -> np.ndarray:
    totals = np.empty(len(lists), np.int64)
    for number in range(len(lists)):
        total = 0
        for cell in range(lists[number, 1], lists[number, 2]):
            total += counts[np.uint64(cell)]
        totals[number] = total
    return totals


def answering(
    asked: tuple[np.ndarray, np.ndarray],
    askers: np.ndarray,
    spellings: np.ndarray,
    counts: np.ndarray,
    merge: bool,
) -> np.ndarray:
    """Return which finds have a spelling that answers, as `wanted_spellings` does for one query.

    `asked` has the queries' spelt and folded keys. Find `f` is of query `askers[f]`.
    """
    spelt, folded = asked
    keys, firsts, numbers = np.unique(spellings, return_index=True, return_inverse=True)
    # Queries that fold alike have the same finds, which must count once.
    totals = np.bincount(numbers, counts * (askers == askers[firsts][numbers]))
    leading = leaders(keys, folded[askers[firsts]], totals, merge)[numbers]
    own, is_own = np.full(len(spelt), -1), spellings == spelt[askers]
    own[askers[is_own]] = leading[is_own]
    wanted = leading == own[askers]
    unseen = np.flatnonzero(own[askers] < 0)
    finds = list(zip(askers[unseen].tolist(), spellings[unseen].tolist(), strict=True))
    found: dict[int, dict[int, int]] = defaultdict(dict)
    for asker, key in finds:
        found[asker][key] = 1
    taken = {a: wanted_spellings(spelt[a], folded[a], some, merge) for a, some in found.items()}
    wanted[unseen] = [key in taken[asker] for asker, key in finds]
    return wanted


def postings(collection: Collection, terms: np.ndarray, any_spelling: bool = False) -> Postings:
    """Return the postings of distinct terms. The corpus must have documents, in view or not."""
    folded, indexes = folded_keys(terms), [shard.index for shard in collection.shards]
    order = np.argsort(folded)
    by_shard = [filled(_look_up, (2 * len(terms), 4), index, folded, order) for index in indexes]
    lists, cuts = np.concatenate(by_shard), bounds_of(map(len, by_shard)).tolist()
    askers, spellings, parts = lists[:, 0], lists[:, 3], list(map(slice, cuts, cuts[1:]))
    in_doubt = np.bincount(askers, spellings != terms[askers], len(terms))[askers] > 0
    if not any_spelling and in_doubt.any():
        counts = [
            _totals(index.frequencies, lists[part][in_doubt[part]])
            for index, part in zip(indexes, parts, strict=True)
        ]
        doubted = np.flatnonzero(in_doubt)
        finds = askers[doubted], spellings[doubted], np.concatenate(counts)
        lists[doubted[~answering((terms, folded), *finds, collection.may_be_simplified)], 1:3] = 0
    room = bounds_of(np.bincount(askers, lists[:, 2] - lists[:, 1], len(terms)).astype(np.int64))
    found = Postings(
        room[:-1], room[:-1].copy(), np.empty(room[-1], np.int32), np.empty(room[-1], np.uint16)
    )
    for index, part, first in zip(indexes, parts, collection.firsts.tolist(), strict=False):
        _append(index.rows, index.frequencies, first, lists[part], found)
    return found
