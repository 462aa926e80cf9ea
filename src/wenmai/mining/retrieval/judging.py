"""Scoring a run against relevance judgements, as trec_eval does."""

import re
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path

import numpy as np
import pandas as pd

from wenmai import progress
from wenmai.errors import WenmaiError
from wenmai.files.queries import read_judgements, read_run

_MEASURES = ("precision", "recall", "map", "ndcg", "mrr")
_WHOLE_NUMBER = re.compile(r"(\d+)\.0")


def _key(name: object) -> str:
    """Return an id as a string. A spreadsheet or pandas may have written 12 as 12.0."""
    return whole[1] if (whole := _WHOLE_NUMBER.fullmatch(str(name))) else str(name)


def _measures(ranked: list[str], grades: Mapping[str, float], at: int) -> list[float]:
    gains = np.array([max(grades.get(name, 0), 0) for name in ranked], float)
    ideal = np.array(sorted((grade for grade in grades.values() if grade > 0), reverse=True))
    ranks = np.flatnonzero(gains) + 1
    found = int(np.count_nonzero(ranks <= at))

    def discounted(values: np.ndarray) -> float:
        return float((values[:at] / np.log2(np.arange(len(values[:at])) + 2)).sum())

    return [
        found / at,
        found / len(ideal),
        float((np.arange(1, len(ranks) + 1) / ranks).sum()) / len(ideal),
        discounted(gains) / discounted(ideal),
        1 / ranks[0] if len(ranks) else 0.0,
    ]


def judge(
    run: pd.DataFrame | str | Path,
    judgements: Mapping[str, Mapping[str, float]] | str | Path,
    at: int = 10,
    details: bool = False,
) -> pd.DataFrame:
    """Return precision, recall and nDCG of the first `at` documents, and MAP and MRR of all.

    `run` has the columns `query`, `id` and `score`, and `judgements` grades each query's documents.
    The mean is over all queries with a relevant document: one that the run lacks scores 0. With
    `details`, each query has a row.

    Example:
        >>> run = pd.DataFrame({"query": "q", "id": ["a", "b"], "score": [2, 1]})
        >>> float(wenmai.judge(run, {"q": {"b": 1}})["mrr"][0])
        0.5
    """
    if at < 1:
        raise WenmaiError(f"The cut-off starts at 1, not {at}.")
    run = run if isinstance(run, pd.DataFrame) else pd.DataFrame(read_run(run))
    grades = judgements if isinstance(judgements, Mapping) else read_judgements(judgements)
    judged = {
        _key(query): {_key(name): grade for name, grade in some.items()}
        for query, some in grades.items()
        if max(some.values(), default=0) > 0
    }
    ranked: dict[str, dict[str, None]] = defaultdict(dict)
    run = run.sort_values("score", ascending=False, kind="stable")
    for query, name in zip(run["query"].tolist(), run["id"].tolist(), strict=True):
        ranked[_key(query)][_key(name)] = None
    missing = len(judged.keys() - ranked.keys())
    if not judged or (ranked and missing == len(judged)):
        raise WenmaiError(
            "No query of the run has a relevant document in the judgements. "
            "Check that both name the queries by the same ids."
        )
    if missing:
        progress.note(f"Judged queries with no results, which score 0: {missing:,}.")
    if ranked and not any(ranked[query].keys() & some.keys() for query, some in judged.items()):
        progress.note("No document of the run was judged. Check that both use the same ids.")
    values = [_measures(list(ranked[query]), some, at) for query, some in judged.items()]
    table = pd.DataFrame(values, columns=_MEASURES)
    if details:
        table.insert(0, "query", list(judged))
        return table.round(6)
    return pd.DataFrame([{"queries": len(judged), "at": at} | table.mean().round(6).to_dict()])
