"""Dense ids for 64-bit keys, from an open-addressing hash table."""

import numpy as np

from wenmai.compiled.kernel import inlined, kernel
from wenmai.compiled.simd import prefetch

_GOLDEN_RATIO = np.uint64(0x9E3779B97F4A7C15)
_SMALLEST = 1 << 6
_KEYS_AHEAD = 32


@inlined
def scatter(key: int, size: int) -> np.uint64:
    """Return where a key's search starts in a table whose size is a power of two, up to 2^32."""
    mixed = np.uint64(key) * _GOLDEN_RATIO
    mixed = (mixed ^ (mixed >> np.uint64(29))) * _GOLDEN_RATIO
    return (mixed >> np.uint64(32)) & np.uint64(size - 1)


@inlined
def slot_of(slots: np.ndarray, key: int) -> np.uint64:
    """Return the slot that holds `key`, or the empty one where it belongs. A slot is (key, id)."""
    slot = scatter(key, len(slots))
    # One combined test, so that the processor need not guess between a hit and a miss.
    while min(np.uint64(slots[slot, 0] ^ key), np.uint64(slots[slot, 1])):
        slot = (slot + np.uint64(1)) & np.uint64(len(slots) - 1)
    return slot


@inlined
def _look_ahead(slots: np.ndarray, keys: np.ndarray, index: int) -> None:
    if index + _KEYS_AHEAD < len(keys):
        prefetch(slots, 2 * np.int64(scatter(keys[index + _KEYS_AHEAD], len(slots))))


@kernel
def _find(slots: np.ndarray, keys: np.ndarray, ids: np.ndarray) -> None:
    for index in range(len(keys)):
        _look_ahead(slots, keys, index)
        ids[index] = slots[slot_of(slots, keys[index]), 1]


@kernel
def _add(slots: np.ndarray, count: int, keys: np.ndarray, ids: np.ndarray) -> tuple[int, int]:
    """Add keys until the table is half full. Return how many are done, and the new count."""
    for index in range(len(keys)):
        _look_ahead(slots, keys, index)
        slot = slot_of(slots, keys[index])
        if slots[slot, 1] == 0:
            if 2 * count >= len(slots):
                return index, count
            count += 1
            slots[slot, 0] = keys[index]
            slots[slot, 1] = count
        ids[index] = slots[slot, 1]
    return len(keys), count


class KeyTable:
    """Numbers keys from 1 in the order of their first appearance. 0 stands for an absent key."""

    def __init__(self, keys: np.ndarray | None = None, room: int = 0) -> None:
        self._fill(np.empty(0, np.int64) if keys is None else keys, room)

    def __len__(self) -> int:
        return self._count

    def _fill(self, keys: np.ndarray, room: int) -> None:
        size = max(_SMALLEST, 1 << (2 * max(room, len(keys))).bit_length())
        self.slots = np.zeros((size, 2), np.int64)
        self._count = 0
        self.add(keys)

    def add(self, keys: np.ndarray) -> np.ndarray:
        keys = np.ascontiguousarray(keys, np.int64)
        ids = np.empty(len(keys), np.int32)
        done = 0
        while done < len(keys):
            more, self._count = _add(self.slots, self._count, keys[done:], ids[done:])
            done += more
            if done < len(keys):
                self._fill(self.keys(), self._count)
        return ids

    def find(self, keys: np.ndarray) -> np.ndarray:
        ids = np.empty(len(keys), np.int32)
        _find(self.slots, np.ascontiguousarray(keys, np.int64), ids)
        return ids

    def keys(self) -> np.ndarray:
        """Return all keys. The one with id `i` stands at `i - 1`."""
        keys = np.empty(self._count + 1, np.int64)
        keys[self.slots[:, 1]] = self.slots[:, 0]
        return keys[1:]
