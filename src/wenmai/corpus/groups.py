"""Grouping documents by a column or a period, wherever a job takes `by`."""

import numpy as np
import pandas as pd

from wenmai import progress
from wenmai.corpus.corpus import Corpus
from wenmai.corpus.periods import period_starts
from wenmai.errors import WenmaiError

# How many characters of a date name each period.
PERIODS = {"year": 4, "month": 7, "week": 10, "day": 10, "hour": 16, "minute": 16}


def is_period(corpus: Corpus, by: str) -> bool:
    """Return whether `by` means a period. A column of the same name comes first."""
    return by.lower() in PERIODS and by.lower() not in map(str.lower, corpus.columns)


def date_lengths(corpus: Corpus, numbers: np.ndarray) -> np.ndarray:
    """Return how exact each date is, as its length: 0 for none, 4 for a year, and so on."""
    dates = corpus.column("date")
    return np.fromiter((len(date or "") for date in dates.values), np.int64)[dates.codes[numbers]]


def period_names(starts: np.ndarray, period: str) -> list[str]:
    return [start[: PERIODS[period]].replace("T", " ") for start in starts.astype(str).tolist()]


def periods_of(corpus: Corpus, numbers: np.ndarray, period: str) -> pd.Series:
    """Return each document's period. A week is named by its Monday; too rough a date has none."""
    starts = period_starts(corpus.snapshot.require_dates()[numbers], period)
    distinct, places = np.unique(starts, return_inverse=True)
    names = np.array(period_names(distinct, period), object)
    return pd.Series(names[places]).where(date_lengths(corpus, numbers) >= PERIODS[period])


def groups_of(corpus: Corpus, numbers: np.ndarray, by: str) -> pd.Series:
    """Return each document's group, or a missing value, in a series named `period` or `group`."""
    if is_period(corpus, by):
        groups = periods_of(corpus, numbers, by.lower()).rename("period")
    else:
        cells = corpus.column(by).cells(numbers)
        groups = pd.Series([cell or None for cell in cells], dtype=object, name="group")
    if missing := int(groups.isna().sum()):
        progress.note(f"Documents with no {by}, left out: {missing:,}.")
    return groups


def number_groups(groups: pd.Series) -> tuple[np.ndarray, pd.Index]:
    """Return each group's place, or -1, and their names in order. Numbers go by size: 2, 10."""
    names = pd.Index(groups.dropna().unique()).sort_values()
    sizes = pd.to_numeric(names, errors="coerce")
    names = names if sizes.hasnans else names[sizes.argsort(kind="stable")]
    return names.get_indexer(groups), names


def group_views(corpus: Corpus, by: str, most: int) -> dict[str, Corpus]:
    """Return a view for each of at most `most` groups: periods in order, others largest first."""
    groups = groups_of(corpus, corpus.numbers, by)
    if not 0 < (count := groups.nunique()) <= most:
        raise WenmaiError(
            f"{by} has {count:,} values, and 1 to {most:,} can be compared. "
            "Choose some documents with `where=`."
        )
    members = sorted(groups.groupby(groups).indices.items())
    if groups.name == "group":
        members.sort(key=lambda member: -len(member[1]))
    views = {name: corpus.only(corpus.numbers[rows]) for name, rows in members}
    for name, view in views.items():
        view.filters = (*corpus.filters, f"{by}={name}")
    return views
