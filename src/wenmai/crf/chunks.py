"""Scores of labelled sequences. Chunks, such as B-NP I-NP, count as in CoNLL's scorer."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from wenmai.metrics import precision_recall_f1
from wenmai.text.codes import owners

if TYPE_CHECKING:
    from pandas import DataFrame

# BIO, BIOES, BILOU and BMES. Six-tag segmentation adds B2 and B3, or 2 and 3, inside a word.
_LABEL = re.compile(r"([BIMESLUO]|[BM]?\d)(?:[-_](.+))?", re.IGNORECASE)


class ChunkCounts(NamedTuple):
    """The numbers of chunks of each kind that are given, that are found, and that are both."""

    kinds: list[str]
    given: np.ndarray
    found: np.ndarray
    right: np.ndarray


def count_chunks(
    labels: Sequence[str], given: np.ndarray, found: np.ndarray, bounds: np.ndarray
) -> ChunkCounts | None:
    """Count the chunks of two paths through `labels`. Return None if those follow no scheme."""
    parts = [match.groups("") for match in map(_LABEL.fullmatch, labels) if match]
    roles = np.char.upper(np.array([role for role, _ in parts], str))
    if len(parts) < len(labels) or not np.isin(roles, ["B", "I"]).any():
        return None
    names, kinds = np.unique([kind for _, kind in parts], return_inverse=True)
    opens, closes = np.isin(roles, list("BSUO")), np.isin(roles, list("ESLUO"))

    def lengths(path: np.ndarray) -> np.ndarray:
        """Return the length of the chunk that starts at each position, or 0."""
        starts = opens[path]
        starts[1:] |= closes[path[:-1]] | (kinds[path[1:]] != kinds[path[:-1]])
        starts[bounds[bounds < len(path)]] = True
        sizes = np.zeros(len(path), np.int64)
        sizes[starts] = np.diff(np.flatnonzero(starts), append=len(path))
        return sizes * (roles != "O")[path]

    wanted, made = lengths(given), lengths(found)
    both = (wanted > 0) & (wanted == made) & (kinds[given] == kinds[found])
    chosen = given[wanted > 0], found[made > 0], given[both]
    return ChunkCounts(names.tolist(), *(np.bincount(kinds[c], None, len(names)) for c in chosen))


def sequence_scores(
    labels: list[str], given: np.ndarray, found: np.ndarray, bounds: np.ndarray, details: bool
) -> "DataFrame":
    """Return one row of scores or, with `details`, a row for each kind of chunk, or else label."""
    from pandas import DataFrame

    chunks, is_right = count_chunks(labels, given, found, bounds), given == found
    if details:
        by_label = (np.bincount(c, None, len(labels)) for c in (given, found, given[is_right]))
        kinds, due, made, right = chunks or ChunkCounts(labels, *by_label)
        rows = DataFrame({"label": kinds, "given": due, "found": made})
        rows = rows.assign(**precision_recall_f1(right, made, due))[due + made > 0]
        return rows.sort_values("given", ascending=False, kind="stable", ignore_index=True)
    row = {"sequences": len(bounds) - 1, "tokens": len(given), "accuracy": is_right.mean()}
    row["sequence_accuracy"] = 1 - len(np.unique(owners(bounds)[~is_right])) / row["sequences"]
    if chunks:
        row |= precision_recall_f1(chunks.right.sum(), chunks.found.sum(), chunks.given.sum())
    return DataFrame([row])
