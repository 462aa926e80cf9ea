"""Finding every occurrence of many strings at once, with a trie kept in a hash table.

A node is a slot of the table. The slot holds the edge that leads to it (parent and symbol) and
the node's flags, so one step reads one 64-bit word. Nodes for first symbols are not stored: the
node of symbol `s` is `len(slots) + s`.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from wenmai.compiled.kernel import inlined, kernel
from wenmai.compiled.keytable import scatter
from wenmai.compiled.simd import prefetch
from wenmai.compiled.threads import shared_property
from wenmai.errors import WenmaiError
from wenmai.text.codes import pack

SYMBOL_BITS = 21
TAG_MASK = 0xFF
_HAS_CHILDREN = 1 << 8
_FLAG_BITS = 9
_BATCH = 1 << 11
_PAIR_FACTOR = np.uint64(0x9E3779B97F4A7C15)
# The filter of openings has up to 2^16 words, or 512 KB.
_MOST_FILTER_BITS = 16


class Matches(NamedTuple):
    """The matches by start, then by end. `entries` are places in the list that made the lexicon."""

    starts: np.ndarray
    ends: np.ndarray
    entries: np.ndarray

    def longest(self) -> "Matches":
        """Return, from the left, the longest match at each start that overlaps no earlier one."""
        chosen = _leftmost_longest(self.starts, self.ends)
        return Matches(self.starts[chosen], self.ends[chosen], self.entries[chosen])


@inlined
def child(slots: np.ndarray, node: int, symbol: int) -> np.int64:
    """Return the slot of a node's child. It holds 0 if there is none."""
    edge = (np.int64(node) << SYMBOL_BITS) | np.int64(symbol)
    slot = scatter(edge, len(slots))
    while min(np.uint64((slots[slot] >> _FLAG_BITS) ^ edge), np.uint64(slots[slot])):
        slot = (slot + np.uint64(1)) & np.uint64(len(slots) - 1)
    return np.int64(slot)


@inlined
def expect_child(slots: np.ndarray, node: int, symbol: int) -> None:
    """Start to fetch what `child` will read."""
    edge = (np.int64(node) << SYMBOL_BITS) | np.int64(symbol)
    prefetch(slots, np.int64(scatter(edge, len(slots))))


@inlined
def extend(
    slots: np.ndarray, symbols: np.ndarray, end: int, length: int, count: int, walk: np.ndarray
) -> tuple[int, int]:
    """Grow `count` walks to `length` symbols. Return how many go on and how many match.

    Rows 0 and 1 of `walk` are the walks' starts and nodes; rows 2 and 3 receive the matches'.
    Taking all starts a step at a time, without branches, lets their cache misses overlap.
    """
    going = found = 0
    for index in range(count):
        start = walk[0, index]
        if start + length > end:
            break
        node = child(slots, walk[1, index], symbols[np.uint64(start + length - 1)])
        flags = slots[np.uint64(node)]
        walk[0, np.uint64(going)], walk[1, np.uint64(going)] = start, node
        walk[2, np.uint64(found)], walk[3, np.uint64(found)] = start, node
        going += (flags & _HAS_CHILDREN) != 0
        found += (flags & TAG_MASK) != 0
    return going, found


@kernel
def _insert(
    slots: np.ndarray, symbols: np.ndarray, bounds: np.ndarray, tags: np.ndarray, ends: np.ndarray
) -> None:
    """Add each entry of two or more symbols, and note its last node in `ends`."""
    for entry in range(len(bounds) - 1):
        first, end = bounds[entry], bounds[entry + 1]
        if end - first < 2:
            continue
        node = len(slots) + np.int64(symbols[first])
        for place in range(first + 1, end):
            edge = (node << SYMBOL_BITS) | np.int64(symbols[place])
            node = child(slots, node, symbols[place])
            slots[node] |= (edge << _FLAG_BITS) | (_HAS_CHILDREN if place < end - 1 else 0)
        if slots[node] & TAG_MASK == 0:
            slots[node] |= tags[entry]
            ends[entry] = node


@inlined
def _pair_bit(first: int, second: int, words: int) -> np.uint64:
    """Return where a pair of symbols stands in a filter of `words` 64-bit words."""
    pair = (np.uint64(first) << np.uint64(SYMBOL_BITS)) | np.uint64(second)
    return ((pair * _PAIR_FACTOR) >> np.uint64(32)) & np.uint64(64 * words - 1)


@kernel
def _mark_openings(symbols: np.ndarray, bounds: np.ndarray, openings: np.ndarray) -> None:
    for entry in range(len(bounds) - 1):
        first = bounds[entry]
        if bounds[entry + 1] - first > 1:
            bit = _pair_bit(symbols[first], symbols[first + 1], len(openings))
            openings[bit >> np.uint64(6)] |= np.uint64(1) << (bit & np.uint64(63))


@inlined
def _start_likely_walks(
    roots: int, openings: np.ndarray, symbols: np.ndarray, first: int, end: int, walk: np.ndarray
) -> int:
    """Start walks where two symbols may open an entry. The filter is small enough to cache."""
    count = 0
    for start in range(first, end):
        symbol = symbols[np.uint64(start)]
        bit = _pair_bit(symbol, symbols[np.uint64(start + 1)], len(openings))
        walk[0, np.uint64(count)], walk[1, np.uint64(count)] = start, roots + symbol
        count += (openings[bit >> np.uint64(6)] >> (bit & np.uint64(63))) & np.uint64(1) != 0
    return count


@inlined
def _prefetch_steps(
    slots: np.ndarray, symbols: np.ndarray, end: int, length: int, count: int, walk: np.ndarray
) -> None:
    for index in range(count):
        symbol = symbols[np.uint64(min(walk[0, index] + length, end) - 1)]
        expect_child(slots, walk[1, index], symbol)


@inlined
def _sort_by_start(
    found: np.ndarray, count: int, first: int, places: np.ndarray, out: np.ndarray, size: int
) -> None:
    """Put one batch's matches into `out` from `size` on, by a stable counting sort."""
    for index in range(count):
        places[found[0, index] - first] += 1
    for start in range(len(places)):
        places[start], size = size, size + places[start]
    for index in range(count):
        place = places[found[0, index] - first]
        places[found[0, index] - first] += 1
        for row in range(3):
            out[row, place] = found[row, index]
    for start in range(len(places)):
        places[start] = 0


@kernel
def _with_room(matches: np.ndarray, size: int, more: int) -> np.ndarray:
    if size + more <= matches.shape[1]:
        return matches
    larger = np.empty((3, 2 * (size + more)), np.int64)
    for row in range(3):
        for index in range(size):
            larger[row, index] = matches[row, index]
    return larger


@kernel
def _find(tables: tuple, symbols: np.ndarray, bounds: np.ndarray) -> tuple[np.ndarray, int]:
    """Return rows of starts, ends and entries, and how many columns of them are filled."""
    slots, openings, entry_of_node, entry_of_symbol = tables
    walk = np.empty((4, _BATCH), np.int64)
    places = np.zeros(_BATCH, np.int64)
    found, matches = np.empty((3, _BATCH), np.int64), np.empty((3, _BATCH), np.int64)
    size, roots = 0, len(slots)
    for text in range(len(bounds) - 1):
        end = bounds[text + 1]
        for first in range(bounds[text], end, _BATCH):
            last, total = min(end, first + _BATCH), 0
            for start in range(first, last if len(entry_of_symbol) else first):
                symbol = np.minimum(np.int64(symbols[start]), len(entry_of_symbol) - 1)
                entry = entry_of_symbol[symbol]
                found[0, total], found[1, total], found[2, total] = start, start + 1, entry
                total += entry >= 0
            singles, length = total, 1
            count = _start_likely_walks(roots, openings, symbols, first, min(last, end - 1), walk)
            while count:
                length += 1
                _prefetch_steps(slots, symbols, end, length, count, walk)
                count, more = extend(slots, symbols, end, length, count, walk)
                if total + more > found.shape[1]:
                    found = _with_room(found, total, more)
                for index in range(more):
                    start, node = walk[2, index], walk[3, index]
                    found[0, total], found[1, total], found[2, total] = start, start + length, node
                    prefetch(entry_of_node, node)
                    total += 1
            for index in range(singles, total):
                found[2, index] = entry_of_node[found[2, index]]
            if total:
                matches = _with_room(matches, size, total)
                _sort_by_start(found, total, first, places[: last - first], matches, size)
                size += total
    return matches, size


@kernel
def _leftmost_longest(starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    chosen = np.zeros(len(starts), np.bool_)
    free = 0
    for index in range(len(starts)):
        is_longest = index + 1 == len(starts) or starts[index + 1] != starts[index]
        if is_longest and starts[index] >= free:
            chosen[index] = True
            free = ends[index]
    return chosen


class Lexicon:
    """A trie of strings of symbols below 2^21, such as folded code points or word ids.

    Each may carry a tag from 1 to 255. Of equal entries the first counts. Put frequent ones
    first: they get the slots that are found in one probe.
    """

    def __init__(
        self, symbols: np.ndarray, bounds: np.ndarray, tags: np.ndarray | None = None
    ) -> None:
        self.symbols = np.ascontiguousarray(symbols, np.uint32)
        self.bounds = np.ascontiguousarray(bounds, np.int64)
        self.tags = np.ones(len(bounds) - 1, np.uint8) if tags is None else tags.astype(np.uint8)
        if self.symbols.max(initial=0) >> SYMBOL_BITS:
            raise WenmaiError(f"A lexicon takes up to {1 << SYMBOL_BITS:,} different symbols.")
        edges = len(self.symbols) - np.count_nonzero(np.diff(self.bounds))
        self.slots = np.zeros(1 << int(2 * edges + 1).bit_length(), np.int64)
        self._last_nodes = np.full(len(self), -1, np.int64)
        _insert(self.slots, self.symbols, self.bounds, self.tags, self._last_nodes)

    @classmethod
    def of(cls, words: Sequence[str], tags: np.ndarray | None = None) -> "Lexicon":
        return cls(*pack(words), tags)

    def __len__(self) -> int:
        return len(self.bounds) - 1

    @shared_property
    def _tables(self) -> tuple[np.ndarray, ...]:
        """The tables that `_find` reads."""
        # A bit for the hash of each entry's first two symbols.
        openings = np.zeros(1 << min(_MOST_FILTER_BITS, (len(self) // 4).bit_length()), np.uint64)
        _mark_openings(self.symbols, self.bounds, openings)
        entry_of_node = np.full(len(self.slots) + 1, -1, np.int32)
        entry_of_node[self._last_nodes] = np.arange(len(self))
        singles = np.flatnonzero(np.diff(self.bounds) == 1)[::-1]
        symbols = self.symbols[self.bounds[singles]]
        # This is empty if no entry is a single symbol. Its last item stands for all higher ones.
        entry_of_symbol = np.full(int(symbols.max()) + 2 if len(symbols) else 0, -1, np.int32)
        entry_of_symbol[symbols] = singles
        return self.slots, openings, entry_of_node, entry_of_symbol

    def find(self, symbols: np.ndarray, bounds: np.ndarray | None = None) -> Matches:
        """Return all matches, overlapping ones too. None crosses one of `bounds`."""
        symbols = np.ascontiguousarray(symbols, np.uint32)
        bounds = np.array([0, len(symbols)]) if bounds is None else bounds
        matches, size = _find(self._tables, symbols, np.ascontiguousarray(bounds, np.int64))
        return Matches(matches[0, :size], matches[1, :size], matches[2, :size].astype(np.int32))
