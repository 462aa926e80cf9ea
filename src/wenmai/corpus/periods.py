"""Dates by hour, day, week, month or year. Times are local, and a week starts on Monday."""

import numpy as np

from wenmai.errors import require_choice

_CODES = {"minute": "m", "hour": "h", "day": "D", "week": "W", "month": "M", "year": "Y"}
UNITS = tuple(_CODES)
# NumPy's weeks start on Thursday.
_TO_THURSDAY = np.timedelta64(3, "D")


def _rounded(dates: np.ndarray, unit: str) -> tuple[np.ndarray, np.timedelta64]:
    require_choice("period", unit, UNITS)
    shift = _TO_THURSDAY * (unit == "week")
    return (dates + shift).astype(f"M8[{_CODES[unit]}]"), shift


def period_starts(dates: np.ndarray, unit: str) -> np.ndarray:
    rounded, shift = _rounded(dates, unit)
    return rounded.astype("M8[s]") - shift


def period_count(first: np.datetime64, last: np.datetime64, unit: str) -> int:
    return int(np.diff(_rounded(np.array([first, last]), unit)[0].view(np.int64))[0]) + 1


def periods_between(first: np.datetime64, last: np.datetime64, unit: str) -> np.ndarray:
    """Return the start of every period, from that of `first` to that of `last`."""
    start, shift = _rounded(np.array([first]), unit)
    return (start + np.arange(period_count(first, last, unit))).astype("M8[s]") - shift
