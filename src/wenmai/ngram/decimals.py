"""Decimal numbers in and out of byte arrays, since an ARPA file holds many millions of them."""

import numpy as np

from wenmai.compiled.kernel import inlined, kernel

PLACES = 7
WIDTH = PLACES + 4  # A sign, two digits and a point.
_LARGEST = 99.0
_ZERO, _MINUS, _PLUS, _POINT, _E, _I = b"0-+.ei"
_LOWER_CASE = 0x20
_POWERS = 10.0 ** np.arange(-300, 301)


@inlined
def put_decimal(output: np.ndarray, at: int, value: float) -> int:
    """Write a value between -99 and 99, and return where it ends."""
    output[at] = _MINUS
    at += value < 0
    rest = np.uint64(min(abs(np.float64(value)), _LARGEST) * 10**PLACES + 0.5)
    point = at + 1 + (rest >= np.uint64(10 ** (PLACES + 1)))
    ten = np.uint64(10)
    for place in range(PLACES, 0, -1):
        output[np.uint64(point + place)] = _ZERO + rest % ten
        rest //= ten
    output[at] = _ZERO + rest // ten
    output[point - 1], output[point] = _ZERO + rest % ten, _POINT
    return int(point) + PLACES + 1


@inlined
def _unsigned(data: np.ndarray, start: int, end: int) -> float:
    """Read digits with at most one point, or return NaN."""
    value, point = 0.0, -1
    for place in range(start, end):
        digit = np.int64(data[place]) - _ZERO
        if 0 <= digit <= 9:
            value = value * 10 + digit
        elif data[place] == _POINT and point < 0:
            point = place
        else:
            return np.nan
    if end - start == (point >= 0) or end - start > 300:
        return np.nan
    return value if point < 0 else value * _POWERS[300 - (end - point - 1)]


@inlined
def _signed(data: np.ndarray, start: int, end: int) -> float:
    if start == end:
        return np.nan
    sign = -1 if data[start] == _MINUS else 1
    return sign * _unsigned(data, start + ((sign < 0) | (data[start] == _PLUS)), end)


@kernel
def parse_decimals(data: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    """Return each span's number, or NaN if it holds none. `-inf` is read as -99."""
    values = np.empty(len(starts), np.float32)
    for span in range(len(starts)):
        start, end = starts[span], ends[span]
        value = _signed(data, start, end)
        if np.isnan(value):
            for place in range(start, end):
                if data[place] | _LOWER_CASE == _E:
                    value = _signed(data, start, place) * 10.0 ** _signed(data, place + 1, end)
                    break
            if end - start >= 4 and data[start] == _MINUS and data[start + 1] | _LOWER_CASE == _I:
                value = -_LARGEST
        values[span] = value
    return values
