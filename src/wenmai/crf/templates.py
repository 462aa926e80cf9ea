"""Feature templates over integer columns."""

from collections.abc import Callable, Sequence

import numpy as np

from wenmai.compiled.kernel import kernel
from wenmai.errors import WenmaiError
from wenmai.text.codes import batches, bounds_of

# The cells that one feature joins, as (offset from the position, column). No cell is a bias.
Template = Sequence[tuple[int, int]]

# A key's low bits number its template. For a template of one cell, the rest is that cell's value.
TEMPLATE_BITS = 10
TEMPLATE_MASK = (1 << TEMPLATE_BITS) - 1
OUTSIDE = -1
_JOIN = 0x2545F4914F6CDD1D
_KEYS_AT_ONCE = 1 << 17


@kernel
def _keys(
    columns: np.ndarray, bounds: np.ndarray, cells: np.ndarray, cell_bounds: np.ndarray
) -> np.ndarray:
    count = len(cell_bounds) - 1
    keys = np.zeros((bounds[-1] - bounds[0], count), np.int64)
    for sequence in range(len(bounds) - 1):
        first, end = bounds[sequence], bounds[sequence + 1]
        for template in range(count):
            for cell in range(cell_bounds[template], cell_bounds[template + 1]):
                offset, column = cells[cell, 0], columns[cells[cell, 1]]
                for position in range(first, end):
                    at, row = position + offset, np.uint64(position - bounds[0])
                    value = column[np.uint64(at)] if first <= at < end else OUTSIDE
                    key = keys[row, template]
                    keys[row, template] = (key ^ (key >> 31)) * _JOIN + value
    for position in range(len(keys)):
        for template in range(count):
            keys[position, template] = (keys[position, template] << TEMPLATE_BITS) | template
    return keys


def feature_matrix(
    columns: np.ndarray,
    bounds: np.ndarray,
    templates: Sequence[Template],
    number: Callable[[np.ndarray], np.ndarray],
) -> np.ndarray:
    """Return positions × templates feature ids. `number` turns the features' keys into ids."""
    cells = np.array([cell for template in templates for cell in template], np.int64).reshape(-1, 2)
    if not 0 < len(templates) <= 1 << TEMPLATE_BITS:
        raise WenmaiError(f"A model takes 1 to {1 << TEMPLATE_BITS} templates: {len(templates)}.")
    if len(cells) and not 0 <= cells[:, 1].min() <= cells[:, 1].max() < len(columns):
        raise WenmaiError(f"A template reads a column that is not among the {len(columns)} given.")
    columns = np.ascontiguousarray(columns, np.int64)
    bounds = np.ascontiguousarray(bounds, np.int64)
    if bounds[-1] != columns.shape[1]:
        raise WenmaiError(f"The sequences hold {bounds[-1]} positions, not {columns.shape[1]}.")
    cell_bounds = bounds_of(map(len, templates))
    features = np.empty((bounds[-1], len(templates)), np.int32)
    for first, end in batches(bounds, _KEYS_AT_ONCE // len(templates)):
        keys = _keys(columns, bounds[first : end + 1], cells, cell_bounds)
        features[bounds[first] : bounds[end]] = number(keys.reshape(-1)).reshape(keys.shape)
    return features
