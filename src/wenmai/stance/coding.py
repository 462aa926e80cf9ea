"""A random sample for people to code, read back, and their agreement."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from itertools import combinations
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from wenmai.corpus.corpus import Corpus
from wenmai.corpus.joining import documents_in
from wenmai.corpus.results import ColumnNames, document_rows
from wenmai.corpus.source import SourceLike
from wenmai.errors import WenmaiError
from wenmai.files.tables import column_key, read_table
from wenmai.stance.discussion import Discussion
from wenmai.stance.judgement import Judgement
from wenmai.stance.judging import Labels
from wenmai.stance.sides import SIDES, sides_of

if TYPE_CHECKING:
    from wenmai.stance.model import StanceModel

# Each coder's stance for each document number.
Codings = Mapping[str, Mapping[int, str]]
Sheets = str | Path | Iterable[str | Path]
_CODER = re.compile(r"stance|label|coder|rater|立場|立场|編碼|编码")
_LONGEST_TEXT = 30_000


def coding_sample(
    corpus: SourceLike, size: int = 200, seed: int = 0, with_columns: ColumnNames = ()
) -> pd.DataFrame:
    """Return `size` posts of a `corpus` or other source, with a blank `stance` for coders to fill.

    The `seed` decides the posts and their order. Copies are left out, and no guess is shown that
    could sway a coder. `with_columns` adds metadata or `date`.

    Example:
        >>> list(wenmai.stance.coding_sample(corpus, 5))
        ['document', 'id', 'text', 'stance']
    """
    debate = Discussion(corpus)
    rows = np.random.default_rng(seed).permutation(np.flatnonzero(debate.is_original))[:size]
    numbers = debate.corpus.numbers[rows]
    texts = [debate.corpus.text(number)[:_LONGEST_TEXT] for number in numbers.tolist()]
    columns = {"target": debate.targets.cells(rows)} if debate.targets else {}
    columns |= {"text": texts, "stance": [""] * len(rows)}
    sheet = document_rows(debate.corpus, numbers, columns, with_columns)
    # An added column such as `label` would be read back as a coder's.
    added = [name for name in sheet if name != "stance" and _CODER.match(column_key(name))]
    return sheet.rename(columns={name: f"document_{name}" for name in added})


def read_codings(corpus: Corpus, paths: Sheets, model: "StanceModel | None" = None) -> Codings:
    """Return each coder's stances by document number, from sheets about a `corpus`.

    A coder is one of the files `paths`, or a column such as `stance 2`. The labels that a `model`
    was trained with are understood too.
    """
    codings, own = dict[str, dict[int, str]](), model.labels if model else None
    files = [paths] if isinstance(paths, str | Path) else list(paths)
    for path in files:
        table = read_table(path, ["document", "id", "text", "stance"])
        coders = [name for name in table.columns if _CODER.match(column_key(name))]
        filled = {
            name: [n for n, cell in enumerate(table[name]) if cell.strip()] for name in coders
        }
        if not any(filled.values()):
            raise WenmaiError(f"{path}: no post is coded. Fill in its stance column, and save it.")
        rows = sorted({row for own_rows in filled.values() for row in own_rows})
        documents = dict(zip(rows, documents_in(corpus, table, rows), strict=True))
        for name, rows in filled.items():
            sides = sides_of([table[name][row] for row in rows], where=f"{path}: ", own=own)
            coder = name if len(files) == 1 else f"{path}: {name}" if coders[1:] else str(path)
            if rows:
                codings[coder] = {documents[r]: SIDES[s] for r, s in zip(rows, sides, strict=True)}
    return codings


def _by_document(codings: Codings) -> dict[int, Counter[str]]:
    given: dict[int, Counter[str]] = defaultdict(Counter)
    for coding in codings.values():
        for number, side in coding.items():
            given[number][side] += 1
    return given


def consensus(codings: Codings) -> dict[int, str]:
    """Return each post's stance by most of the coders in `codings`. A tie leaves it out."""
    ranked = {number: counts.most_common(2) for number, counts in _by_document(codings).items()}
    return {n: top[0][0] for n, top in ranked.items() if len(top) < 2 or top[0][1] > top[1][1]}


def coded_labels(corpus: Corpus, coded: Labels | Sheets, model: "StanceModel | None") -> Labels:
    """Return a sample's labels as they are given, or as the consensus of its coders' sheets."""
    if coded is None or isinstance(coded, Mapping):
        return coded
    return consensus(read_codings(corpus, coded, model))


def _agreement(codings: Codings) -> dict[str, float]:
    """Measure over the posts with two codes or more. Cohen's kappa is for a pair of coders."""
    shared = {n: c for n, c in _by_document(codings).items() if c.total() > 1}
    if not shared:
        return {"posts": 0}
    counts = np.array([[given[side] for side in SIDES] for given in shared.values()])
    codes, totals = counts.sum(axis=1), counts.sum(axis=0)
    alike = ((counts * (counts - 1)).sum(axis=1) / (codes - 1)).sum() / codes.sum()

    def beyond(chance: float) -> float:
        return (alike - chance) / (1 - chance) if chance < 1 else np.nan

    found = {"posts": len(shared), "agreement": alike, "kappa": np.nan}
    if len(codings) == 2:
        uses = (np.bincount(sides_of(c[n] for n in shared), None, 3) for c in codings.values())
        found["kappa"] = beyond(float(np.dot(*uses)) / len(shared) ** 2)
    chance = float(totals @ (totals - 1) / (codes.sum() * (codes.sum() - 1)))
    return found | {"alpha": beyond(chance)}


def agreement(codings: Codings, judgement: Judgement | None = None) -> pd.DataFrame:
    """Return the share of equal codes, Cohen's kappa and Krippendorff's alpha of pairs of coders.

    `codings` are as `read_codings` gives them. A `judgement` takes part as the coder "wenmai".
    """
    coders = dict(codings)
    if judgement is not None:
        coded = np.isin(judgement.corpus.numbers, list(_by_document(codings)))
        guesses = [SIDES[side] for side in judgement.guesses[coded]]
        coders["wenmai"] = dict(zip(judgement.corpus.numbers[coded].tolist(), guesses, strict=True))
    if len(coders) < 2:
        raise WenmaiError("Agreement needs a second coder, or `model=`, or `pro=` and `con=`.")
    rows = [
        {"coder": first, "other": second} | _agreement({n: coders[n] for n in (first, second)})
        for first, second in combinations(coders, 2)
    ]
    if len(codings) > 2:
        rows.append({"coder": "all coders", "other": ""} | _agreement(codings))
    return pd.DataFrame(rows, columns=["coder", "other", "posts", "agreement", "kappa", "alpha"])
