"""Trees of AND, OR and NOT, which searches, codebooks and CQL share."""

from collections.abc import Callable, Iterator, Sequence
from functools import reduce
from typing import Any, NamedTuple

import numpy as np


class Operation(NamedTuple):
    """`operator` is AND, OR, NOT, NEAR within `reach`, or ANY for parts that stand side by side."""

    operator: str
    parts: tuple[Any, ...]
    reach: int = 0


def grouped(operator: str, parts: Sequence[Any]) -> Any:
    return parts[0] if len(parts) == 1 else Operation(operator, tuple(parts))


def leaves(node: Any, ruled_out: bool = False) -> Iterator[Any]:
    """Yield all that a tree asks for, and with `ruled_out` also what stands under a NOT."""
    if not isinstance(node, Operation):
        yield node
    elif ruled_out or node.operator != "NOT":
        for part in node.parts:
            yield from leaves(part, ruled_out)


def mask_of(node: Any, leaf: Callable[[Any], np.ndarray]) -> np.ndarray:
    """Return where a tree holds. `leaf` gives the mask of any node but an AND, an OR or a NOT."""
    if not isinstance(node, Operation) or node.operator in ("NEAR", "ANY"):
        return leaf(node)
    combine = np.logical_or if node.operator == "OR" else np.logical_and
    mask = reduce(combine, (mask_of(part, leaf) for part in node.parts))
    return ~mask if node.operator == "NOT" else mask
