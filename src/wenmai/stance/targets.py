"""What each post is about: a policy, a party, a candidate."""

from collections.abc import Iterable, Sequence

import numpy as np

from wenmai.corpus.columns import Column
from wenmai.errors import WenmaiError
from wenmai.text.characters import fold

# One target for all posts, or one for each.
Targets = str | Iterable[str] | Column | None
TARGET_COLUMNS = ("target", "對象", "对象", "目標", "目标", "議題", "议题")


def target_key(name: str | None) -> str:
    return "".join(fold(name or "").split())


def target_column(targets: Targets, size: int) -> Column:
    if targets is None or isinstance(targets, str):
        return Column([targets or ""], np.zeros(size, np.int32))
    column = targets if isinstance(targets, Column) else Column.of(targets)
    if len(column.codes) != size:
        raise WenmaiError(f"There are {size:,} posts but {len(column.codes):,} targets.")
    return Column([name or "" for name in column.values], column.codes)


def places_among(known: Sequence[str], targets: Column) -> np.ndarray:
    """Return each post's place in `known`, or -1. Script, case and spaces are ignored."""
    places = {target_key(name): place for place, name in enumerate(known)}
    return np.array([places.get(target_key(n), -1) for n in targets.values], int)[targets.codes]
