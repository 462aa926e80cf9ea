"""Choosing documents by their metadata and dates."""

import operator
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np

from wenmai import progress
from wenmai.corpus.columns import Column
from wenmai.errors import WenmaiError
from wenmai.text.characters import fold

# As {"board": "Gossiping"} or {"tag": ["推", "噓"]}, or as typed: "board=Gossiping", "likes>=10".
Where = Mapping[str, Any] | Iterable[str] | str | None
_CONDITION = re.compile(r"(.+?)(!=|>=|<=|=|>|<)(.*)", re.DOTALL)
_COMPARISONS = {">": operator.gt, ">=": operator.ge, "<": operator.lt, "<=": operator.le}


def _date(written: object) -> str | None:
    from wenmai.text.dates import parse_date

    return parse_date(str(written))


def _typed_wide(condition: str) -> re.Match[str] | None:
    """Match a condition whose sign a Chinese input method typed."""
    signs = str.maketrans("＝！＜＞", "=!<>")
    return _CONDITION.fullmatch(
        re.sub("[！＜＞]?＝|[＜＞]", lambda s: s[0].translate(signs), condition, count=1)
    )


def conditions(where: Where) -> list[tuple[str, str, str]]:
    if isinstance(where, Mapping):
        return [
            (name, "=", str(value))
            for name, values in where.items()
            for value in (values if isinstance(values, list | tuple | set) else [values])
        ]
    parsed = []
    for condition in [where] if isinstance(where, str) else where or ():
        if not (found := (_CONDITION.fullmatch(condition) or _typed_wide(condition))):
            raise WenmaiError(f"A filter is COLUMN=VALUE, or uses != < <= > >=. Not: {condition}")
        parsed.append((found[1].strip(), found[2], found[3].strip()))
    return parsed


def _equal(column: Column, name: str, wanted: list[str]) -> np.ndarray:
    """Mark the values that match as typed or, failing that, in another case or script."""
    values = np.array([value or "" for value in column.values], object)
    matches = np.zeros(len(values), bool)
    for value in wanted:
        exact = values == value
        if name.lower() == "date" and (date := _date(value)):
            exact |= np.array([v.startswith(date) for v in values], bool)
        matches |= (
            exact if exact.any() else np.array([fold(v) == fold(value) for v in values], bool)
        )
    if not matches.any():
        known = ", ".join(map(repr, values[:8])) + (" and more" if len(values) > 8 else "")
        progress.note(f"No document has {name}={' or '.join(wanted)}. Its values are {known}.")
    return matches


def _compared(column: Column, name: str, sign: str, limit: str) -> np.ndarray:
    from pandas import Series, to_numeric

    cells = Series([*column.values, limit], dtype=str).str.replace(",", "")
    numbers = to_numeric(cells, errors="coerce").to_numpy(float)
    if np.isnan(numbers[-1]):
        raise WenmaiError(
            f"{name}{sign}{limit} needs a number. For dates, use `since=` and `until=`."
        )
    if any(column.values) and np.isnan(numbers[:-1]).all():
        raise WenmaiError(f"{name} holds no numbers, so {name}{sign}{limit} can choose nothing.")
    return _COMPARISONS[sign](numbers[:-1], numbers[-1])


def matching(where: Where, column_named: Callable[[str], Column]) -> list[np.ndarray]:
    """Return masks that must all hold. Several values for one column are alternatives."""
    groups = defaultdict(list)
    for name, sign, value in conditions(where):
        groups[name.lower(), sign].append((name, value))
    masks = []
    for (_, sign), pairs in groups.items():
        name, values = pairs[0][0], [value for _, value in pairs]
        column = column_named(name)
        if sign in _COMPARISONS:
            masks += [_compared(column, name, sign, limit)[column.codes] for limit in values]
        else:
            masks.append((_equal(column, name, values) == (sign == "="))[column.codes])
    return masks


def period(written: object) -> tuple[np.datetime64, np.datetime64]:
    """Return the first instant of a year, month, day or second, and the first instant after it."""
    date = _date(written)
    if date is None:
        raise WenmaiError(f"{written!r} is not a date. Write it as 2024, 2024-05 or 2024-05-20.")
    start = np.datetime64(date)
    first, after = (start + np.arange(2)).astype("M8[s]")
    return first, after
