"""A tagger's answers for a column file: in CRF++'s own layout, or as a table."""

from collections.abc import Iterator
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import numpy as np

from wenmai.crf.columns import Columns
from wenmai.crf.forward_backward import marginals
from wenmai.crf.lattice import Lattice
from wenmai.crf.nbest import Paths, best_paths
from wenmai.crf.tagger import ColumnTagger
from wenmai.crf.viterbi import viterbi
from wenmai.text.codes import owners

if TYPE_CHECKING:
    from pandas import DataFrame


def _answers(
    tagger: ColumnTagger, columns: Columns, best: int | None, probabilities: bool
) -> Iterator[tuple[Columns, tuple[Paths, Any]]]:
    """Yield each part of `columns` with its best paths and, with `probabilities`, its marginals."""
    weights = tagger.model_.weights

    def answer(lattice: Lattice) -> tuple[Paths, Any]:
        if best is None and not probabilities:
            certain = np.ones((len(lattice.bounds) - 1, 1))
            return Paths(viterbi(lattice, weights)[None], certain), None
        paths = best_paths(lattice, weights, 1 if best is None else best)
        return paths, marginals(lattice, weights) if probabilities else None

    return zip(columns.parts(), tagger.each_batch(answer, columns, tagger.model_), strict=True)


def tagged_text(
    tagger: ColumnTagger, columns: Columns, best: int | None = None, probabilities: bool = False
) -> Iterator[str]:
    """Yield what `crf_test` would print, with `-n` for `best` and `-v1` for `probabilities`."""
    cells = np.array([f"{string}\t" for string in columns.strings], object)
    ending = "/" if probabilities else "\n"
    labels = np.array([label + ending for label in tagger.classes_], object)
    for part, (paths, table) in _answers(tagger, columns, best, probabilities):
        ranks = []
        for path in paths.labels:
            pieces = [cells[part.cells], labels[path]]
            if table is not None:
                chances = table[np.arange(len(path)), path].tolist()
                pieces.append(np.array([f"{chance:.6f}\n" for chance in chances], object))
            ranks.append(np.column_stack(pieces))
        text = []
        for span, found in zip(pairwise(part.bounds), paths.probabilities.tolist(), strict=True):
            for rank, chance in enumerate(chance for chance in found if chance >= 0):
                if best is not None or probabilities:
                    text.append(f"# {rank} {chance:.6f}\n" if best else f"# {chance:.6f}\n")
                text += [*ranks[rank][slice(*span)].ravel().tolist(), "\n"]
        yield "".join(text)


def tagged_rows(tagger: ColumnTagger, columns: Columns, best: int | None = None) -> "DataFrame":
    """Return `tagger`'s label for each token of `columns`, in each of the `best` labellings.

    Example:
        >>> _ = Path("data.txt").write_text("tea N\\ncools V\\n")
        >>> tagger = wenmai.crf.ColumnTagger.train(["U:%x[0,0]"], "data.txt")
        >>> list(wenmai.crf.tagged_rows(tagger, wenmai.crf.read_columns("data.txt"))["label"])
        ['N', 'V']
    """
    import pandas as pd

    names = ["token", *(f"column_{number}" for number in range(1, tagger.width_))][: tagger.width_]
    names += ["given"] * (columns.width > tagger.width_)
    fields = ["sequence", "rank", "position", *names, "label", "probability", "path_probability"]
    strings, labels = np.array(columns.strings, object), np.array(tagger.classes_, object)
    if not len(columns):
        return pd.DataFrame(columns=[field for field in fields if best or field != "rank"])
    frames, done = [], 0
    for part, (paths, table) in _answers(tagger, columns, best, probabilities=True):
        sequences, places = owners(part.bounds), np.arange(len(part.cells))
        positions = places - part.bounds[sequences] + 1
        for rank, path in enumerate(paths.labels):
            values = [done + sequences + 1, rank + 1, positions, *strings[part.cells.T]]
            values += [labels[path], table[places, path].astype(float)]
            values += [paths.probabilities[sequences, rank]]
            frames.append(pd.DataFrame(dict(zip(fields, values, strict=True))).dropna())
        done += len(part)
    rows = pd.concat(frames).sort_values(["sequence", "rank"], kind="stable", ignore_index=True)
    return rows if best else rows.drop(columns="rank")
