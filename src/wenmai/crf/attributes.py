"""sklearn-crfsuite's input as flat arrays: each attribute's name, as code points, and its value.

A Python loop over the dicts would cost several times as much as training on them. So a kernel
takes the GIL and reads flat dicts and lists through CPython's stable C interface. It borrows
references and runs no Python code. Whatever else it meets is first flattened in Python.
"""

from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from numba.types import ExternalFunction, float64, int64, intc, intp, uintp, void, voidptr

from wenmai.compiled.kernel import inlined, kernel
from wenmai.crf.lattice import Lattice
from wenmai.errors import WenmaiError
from wenmai.text.codes import bounds_of, hash_spans, ranges

_take_gil = ExternalFunction("PyGILState_Ensure", intc())
_give_gil = ExternalFunction("PyGILState_Release", void(intc))
_new_type_reference = ExternalFunction("PyObject_Type", uintp(voidptr))
_release = ExternalFunction("Py_DecRef", void(voidptr))
_list_size = ExternalFunction("PyList_Size", intp(voidptr))
_list_item = ExternalFunction("PyList_GetItem", uintp(voidptr, intp))
_dict_next = ExternalFunction("PyDict_Next", intc(voidptr, voidptr, voidptr, voidptr))
_text_length = ExternalFunction("PyUnicode_GetLength", intp(voidptr))
_copy_text = ExternalFunction("PyUnicode_AsUCS4", uintp(voidptr, voidptr, intp, intc))
_as_float = ExternalFunction("PyFloat_AsDouble", float64(voidptr))
_as_integer = ExternalFunction("PyLong_AsLongLongAndOverflow", int64(voidptr, voidptr))

_TYPES = (dict, list, str, bool, int, float, np.float64, np.float32, np.int64, np.int32, np.bool_)
_TYPE_ADDRESSES = np.array([id(kind) for kind in _TYPES], np.uintp)
_DICT, _LIST, _TEXT, _BOOL, _INT, _FLOAT = range(6)
_NO_ROOM, _NOT_FLAT = -1, -2
_COLON = ord(":")
_LARGEST_VALUE = 1e12
_ITEMS_AT_ONCE = 1 << 11


class Attributes(NamedTuple):
    """A lattice's `bounds`, `starts` and `values`. Entry `e`'s name begins at `names[e]`."""

    bounds: np.ndarray
    starts: np.ndarray
    values: np.ndarray
    codes: np.ndarray
    names: np.ndarray

    def keys(self) -> np.ndarray:
        return hash_spans(self.codes, self.names[:-1], self.names[1:])

    def lattice(self, features: np.ndarray) -> Lattice:
        return Lattice(self.bounds, self.starts, features, self.values)

    def new_names(self, features: np.ndarray, known: int) -> tuple[np.ndarray, np.ndarray]:
        """Return the code points and lengths of the names whose ids are above `known`, by id."""
        fresh = np.flatnonzero(features > known)
        firsts = fresh[np.diff(np.maximum.accumulate(features[fresh]), prepend=known) > 0]
        places, bounds = ranges(self.names[firsts], self.names[firsts + 1])
        return self.codes[places], np.diff(bounds)


@inlined
def _type_of(address: int) -> int:
    kind = _new_type_reference(address)
    _release(kind)
    return kind


@inlined
def _append(text: int, codes: np.ndarray, end: int) -> int:
    """Copy a string in. Return the new end, which has a free place after it, or _NO_ROOM."""
    length = _text_length(text)
    if end + length >= len(codes):
        return _NO_ROOM
    _copy_text(text, codes[end:].ctypes.data, length, 0)
    return end + length


@inlined
def _number(address: int, kind: int, types: np.ndarray, overflow: np.ndarray) -> float:
    """Return a plain number's value, or else NaN. Neither call can raise on these types."""
    if kind == types[_BOOL] or kind == types[_INT]:
        whole = _as_integer(address, overflow.ctypes.data)
        return np.nan if overflow[0] else np.float64(whole)
    for index in range(_FLOAT, len(types)):
        if kind == types[index]:
            return _as_float(address)
    return np.nan


@inlined
def _read_items(items: int, types: np.ndarray, slots: np.ndarray, out: Attributes) -> int:
    """Fill `out` from the items. Return the number of entries, or the reason for giving up.

    `slots` is where CPython writes: a dict's cursor, its key, its value, and an overflow flag.
    """
    cursor_at, key_at = slots.ctypes.data, slots[1:].ctypes.data
    value_at = slots[2:].ctypes.data
    count = end = 0
    for position in range(len(out.starts) - 1):
        item = _list_item(items, position)
        is_dict = _type_of(item) == types[_DICT]
        if not is_dict and _type_of(item) != types[_LIST]:
            return _NOT_FLAT
        slots[0] = index = 0
        while True:
            if is_dict:
                if not _dict_next(item, cursor_at, key_at, value_at):
                    break
                name, kind = slots[1], _type_of(slots[2])
            elif index < _list_size(item):
                name, kind = _list_item(item, index), types[_LIST]
                index += 1
            else:
                break
            has_text = kind == types[_TEXT]
            value = _number(slots[2], kind, types, slots[3:]) if is_dict and not has_text else 1.0
            if value == 0:
                continue
            if not abs(value) <= _LARGEST_VALUE or _type_of(name) != types[_TEXT]:
                return _NOT_FLAT
            end = _append(name, out.codes, end)
            if has_text and end != _NO_ROOM:
                out.codes[end] = _COLON
                end = _append(slots[2], out.codes, end + 1)
            if end == _NO_ROOM or count == len(out.values):
                return _NO_ROOM
            out.values[count] = value
            count += 1
            out.names[count] = end
        out.starts[position + 1] = count
    return count


@kernel
def _read(items: int, types: np.ndarray, slots: np.ndarray, out: Attributes) -> int:
    state = _take_gil()
    count = _read_items(items, types, slots, out)
    _give_gil(state)
    return count


def _pairs(item: Any, prefix: str = "") -> Iterator[tuple[str, float]]:
    """Yield names and values as python-crfsuite makes them. None is an absent attribute."""
    if isinstance(item, str | bytes):
        yield prefix + _text(item), 1.0
    elif isinstance(item, Mapping):
        for key, value in item.items():
            name = prefix + _text(key)
            if isinstance(value, str | bytes | Mapping | list | tuple | set | frozenset):
                yield from _pairs(value, f"{name}:")
            elif value is not None:
                yield name, _value(name, value)
    else:
        names = [prefix + _text(name) for name in item]
        # A set's order changes from one process to the next, and training would too.
        yield from (
            (n, 1.0) for n in (sorted(names) if isinstance(item, set | frozenset) else names)
        )


def _text(name: Any) -> str:
    if not isinstance(name, str | bytes):
        raise WenmaiError(
            f"{name!r} is no feature name, which must be a string. "
            "Give numbers as a dict, such as {'x0': 0.5, 'x1': 0.2}."
        )
    return name.decode(errors="backslashreplace") if isinstance(name, bytes) else name


def _value(name: str, value: Any) -> float:
    try:
        if np.ndim(value) == 0 and abs(float(value)) <= _LARGEST_VALUE:
            return float(value)
    except (TypeError, ValueError, OverflowError):
        pass
    raise WenmaiError(
        f"the feature {name!r} is {value!r:.60}. "
        f"It must be a string, a bool, a number within ±{_LARGEST_VALUE:g}, a list or a dict."
    )


def _flattened(sequences: list[Any], first: int) -> list[dict[str, float]]:
    items: list[dict[str, float]] = []
    for number, sequence in enumerate(sequences, first):
        for place, item in enumerate(sequence):
            items.append({})
            try:
                if isinstance(item, str | bytes) or not isinstance(item, Iterable):
                    raise WenmaiError(
                        f"{item!r:.60} is not a dict or a list of features. "
                        "X is a list of sequences, and each of those has one for each token."
                    )
                for name, value in _pairs(item):
                    items[-1][name] = _value(name, items[-1].get(name, 0.0) + value)
            except WenmaiError as error:
                raise WenmaiError(f"X[{number}][{place}]: {error}") from None
    return items


def _attributes(sequences: list[Any], first: int) -> Attributes:
    bounds, items = bounds_of(map(len, sequences)), list(chain.from_iterable(sequences))
    room = 32 * min(len(items), 4 * _ITEMS_AT_ONCE) + 1
    while True:
        out = Attributes(
            bounds,
            np.zeros(len(items) + 1, np.int64),
            np.empty(room, np.float32),
            np.empty(32 * room, np.uint32),
            np.empty(room + 1, np.int64),
        )
        out.names[0] = 0
        count = _read(np.uintp(id(items)), _TYPE_ADDRESSES, np.zeros(4, np.uintp), out)
        if count == _NOT_FLAT:
            items = _flattened(sequences, first)
        elif count == _NO_ROOM:
            room *= 4
        else:
            return out._replace(values=out.values[:count], names=out.names[: count + 1])


def read_attributes(sequences: Iterable[Any]) -> Iterator[Attributes]:
    """Yield batches of whole sequences. The last one may be empty."""
    batch: list[Any] = []
    first = size = 0
    for number, sequence in enumerate(sequences):
        if type(sequence) is not list:
            if isinstance(sequence, str | bytes | Mapping) or not isinstance(sequence, Iterable):
                raise WenmaiError(
                    f"X[{number}] is a {type(sequence).__name__}, but must be a sequence: "
                    "a list with a dict or a list of features for each token."
                )
            sequence = list(sequence)
        if size >= _ITEMS_AT_ONCE:
            yield _attributes(batch, first)
            batch, first, size = [], number, 0
        batch.append(sequence)
        size += len(sequence)
    yield _attributes(batch, first)
