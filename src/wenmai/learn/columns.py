"""From 64-bit keys to the columns of a matrix of counts."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, vstack

from wenmai.compiled.kernel import inlined, kernel
from wenmai.compiled.keytable import KeyTable
from wenmai.learn.matrices import rows_with
from wenmai.text.codes import bounds_of, owners, ranges

_ODD = np.int64(0x9E3779B97F4A7C15 - 2**64)
_PAIR_FACTOR = 0x5851F42D4C957F2D


def join_keys(first: np.ndarray, second: np.ndarray | int) -> np.ndarray:
    """Return a key for each ordered pair. Model files hold these keys: never change it."""
    mixed = first * _ODD
    mixed ^= mixed >> 32
    return (mixed + second) * _ODD


@inlined
def extended_key(key: np.int64, more: np.int64) -> np.int64:
    """Return the key of an n-gram that is one item longer. Model files hold these keys too."""
    return (key ^ (key >> 32)) * _PAIR_FACTOR + more


class KeyBags(NamedTuple):
    """Row `i` has `keys[bounds[i]:bounds[i + 1]]`. Each counts 1, or as `amounts` says."""

    keys: np.ndarray
    bounds: np.ndarray
    amounts: np.ndarray | None = None

    @classmethod
    def of(
        cls, size: int, rows: np.ndarray, keys: np.ndarray, amounts: np.ndarray | None = None
    ) -> "KeyBags":
        """Return `size` bags, from keys in any order and the row of each."""
        # NumPy sorts 16-bit numbers in linear time.
        order = np.argsort(rows.astype(np.min_scalar_type(size)), kind="stable")
        bounds = bounds_of(np.bincount(rows, minlength=size))
        return cls(keys[order], bounds, None if amounts is None else amounts[order])

    def take(self, rows: np.ndarray) -> "KeyBags":
        if len(rows) == len(self.bounds) - 1 and (np.diff(rows) == 1).all():
            return self
        places, bounds = ranges(self.bounds[rows], self.bounds[rows + 1])
        return KeyBags(self.keys[places], bounds)

    def plus(self, other: "KeyBags") -> "KeyBags":
        """Return each row's keys from both. Like `take`, it is for bags without amounts."""
        places = self.bounds[1:][owners(other.bounds)]
        return KeyBags(np.insert(self.keys, places, other.keys), self.bounds + other.bounds)


@kernel
def _add_up(
    ids: np.ndarray,
    amounts: np.ndarray,
    bounds: np.ndarray,
    cell_of: np.ndarray,
    row_bounds: np.ndarray,
    columns: np.ndarray,
    values: np.ndarray,
) -> None:
    """Sum each row's amounts by id. `cell_of` is an id's latest cell, maybe of an earlier row."""
    cells = 0
    for row in range(len(bounds) - 1):
        first = cells
        for place in range(np.uint64(bounds[row]), np.uint64(bounds[row + 1])):
            own = np.uint64(ids[place])
            if own:
                is_new = cell_of[own] < first
                cell = cells if is_new else cell_of[own]
                cell_of[own] = cell
                columns[np.uint64(cell)] = ids[place] - 1
                values[np.uint64(cell)] += amounts[place]
                cells += is_new
        row_bounds[row + 1] = cells


def count_ids(
    ids: np.ndarray, bounds: np.ndarray, width: int, amounts: np.ndarray | None = None
) -> csr_array:
    """Return a row for each run of a `KeyTable`'s `ids`: `i` is column `i - 1`, and 0 is none."""
    row_bounds = np.zeros(len(bounds), np.int32)
    columns, values = np.empty(len(ids), np.int32), np.zeros(len(ids), np.float32)
    amounts = np.ones(len(ids), "f4") if amounts is None else amounts.astype("f4", copy=False)
    cell_of = np.full(width + 1, -1, np.int32)
    ids, bounds = ids.astype(np.int32, copy=False), bounds.astype(np.int64, copy=False)
    _add_up(ids, amounts, bounds, cell_of, row_bounds, columns, values)
    cells = row_bounds[-1]
    return csr_array((values[:cells], columns[:cells], row_bounds), (len(bounds) - 1, width))


def count_keys(table: KeyTable, batches: Iterable[KeyBags], learn: bool = False) -> csr_array:
    """Return a row of counts for each bag. With `learn`, new keys get columns in the `table`."""
    number = table.add if learn else table.find
    parts = [count_ids(number(keys), bounds, len(table), more) for keys, bounds, more in batches]
    for part in parts:
        part.resize(part.shape[0], len(table))
    return vstack(parts, format="csr") if len(parts) > 1 else parts[0]


def commonest_columns(counts: csr_array, most: int) -> np.ndarray:
    """Return up to `most` columns that the most rows have. Equally rare ones go together."""
    rows = rows_with(counts)
    too_few = np.partition(rows, -most - 1)[-most - 1] if len(rows) > most else 0
    kept = np.flatnonzero(rows > too_few)
    return kept if len(kept) else np.flatnonzero(rows)[:most]


def used_columns(matrix: csr_array) -> tuple[csr_array, np.ndarray]:
    """Return the matrix without empty columns, and which the others were. Width costs no time."""
    used, columns = np.unique(matrix.indices, return_inverse=True)
    cells = matrix.data, columns.astype(np.int32), matrix.indptr
    return csr_array(cells, (matrix.shape[0], len(used))), used
