"""JSON and JSON Lines as records, and records as a table."""

import json
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from wenmai.files import refusals
from wenmai.files.plain import split_lines
from wenmai.files.refusals import UnreadableError
from wenmai.files.tables.table import Table

# Numbers stay as they are written, so that a long id keeps its digits.
_DECODER = json.JSONDecoder(
    parse_int=str, parse_float=str, parse_constant=lambda _: None, strict=False
)
_SPACE = re.compile(r"[\s,\ufeff]*")
_HALF_PAIR_ESCAPE = re.compile(r"\\u[dD][89a-fA-F]")
_HALF_PAIR = re.compile("[\ud800-\udfff]")
_USUAL_KEYS = ("data", "articles", "records", "items", "results", "posts", "documents", "rows")


class Records(NamedTuple):
    items: list[Any]
    numbers: Sequence[int]
    format: str
    broken_lines: list[int]


def read_records(text: str, name: str) -> Records:
    """Return the records of JSON or JSON Lines, whichever the text is, whatever its file's name."""
    try:
        records = _parse(text, name)
        if _HALF_PAIR_ESCAPE.search(text):
            return records._replace(items=_mended(records.items))
    except RecursionError:
        raise _too_deep(name) from None
    return records


def _too_deep(name: str) -> UnreadableError:
    return UnreadableError(name, f"the JSON is nested past the limit of {refusals.MAX_JSON_DEPTH}")


def _mended(value: Any) -> Any:
    """Return the value with U+FFFD for half an emoji, as in a cut post, which cannot be stored."""
    if isinstance(value, str):
        return _HALF_PAIR.sub("\ufffd", value)
    if isinstance(value, dict):
        return {_mended(key): _mended(inner) for key, inner in value.items()}
    return [_mended(inner) for inner in value] if isinstance(value, list) else value


def _parse(text: str, name: str) -> Records:
    try:
        items = _items_of(_DECODER.decode(text))
        return Records(items, range(1, len(items) + 1), "JSON", [])
    except json.JSONDecodeError as error:
        fault = f"line {error.lineno} is not valid JSON ({error.msg.lower()}, column {error.colno})"
    items, numbers, broken = [], [], []
    for number, line in enumerate(split_lines(text), 1):
        if line := line.strip(" \t,\ufeff"):
            try:
                item, end = _DECODER.raw_decode(line)
            except json.JSONDecodeError:
                end = 0
            if end == len(line):
                items.append(item)
                numbers.append(number)
            elif line not in "[]":
                broken.append(number)
    if len(broken) <= len(items) and all(isinstance(item, dict) for item in items):
        return Records(items, numbers, "JSON Lines", broken)
    # Indented values, one after another.
    items, position = [], 0
    while (space := _SPACE.match(text, position)) and space.end() < len(text):
        try:
            item, position = _DECODER.raw_decode(text, space.end())
        except json.JSONDecodeError as error:
            raise UnreadableError(name, fault) from error
        items += item if isinstance(item, list) else [item]
    return Records(items, range(1, len(items) + 1), "JSON", [])


def _items_of(value: Any) -> list[Any]:
    """Return a file's records: a list, a list under a key, records by id, or one record."""
    if not isinstance(value, dict):
        return value if isinstance(value, list) else [value]
    inner = list(value.values())
    lists = {
        key.lower(): items
        for key, items in value.items()
        if isinstance(items, list) and items and isinstance(items[0], dict)
    }
    is_record = any(
        key.lower() in ("text", "content", "body", "id", "_id") and isinstance(item, str)
        for key, item in value.items()
    )
    if lists and not is_record:
        usual = [lists[key] for key in _USUAL_KEYS if key in lists]
        return usual[0] if usual else [item for items in lists.values() for item in items]
    if inner and all(isinstance(item, dict) for item in inner):
        if all(key.isdigit() for key in inner[0]):  # By column, as pandas writes by default.
            return [{key: cells.get(row) for key, cells in value.items()} for row in inner[0]]
        if len(inner) == 1:
            return _items_of(inner[0])
        return [{"id": key} | item for key, item in value.items()]
    if inner and all(isinstance(item, list) and len(item) == len(inner[0]) for item in inner):
        return [dict(zip(value, cells, strict=True)) for cells in zip(*inner, strict=True)]
    return [value]


def table_of(records: Records, name: str) -> Table:
    """Return a table. Inner objects give columns such as `user.name`, and a list gives lines."""
    items, numbers, format, broken_lines = records
    size = len(items)
    columns: dict[str, list[str]] = {}
    by_spelling: dict[str, list[str]] = {}
    spellings: dict[str, str] = {}

    def add_column(key: str, row: int) -> list[str]:
        column = spellings.setdefault(key.strip().casefold(), key.strip())
        if column in columns and columns[column][row]:
            column = key
        if column not in columns:
            refusals.require_cells(name, size * (len(columns) + 1))
            columns[column] = [""] * size
        by_spelling[key] = columns[column]
        return columns[column]

    def fill(record: dict[str, Any], row: int, prefix: str, depth: int) -> None:
        if depth > refusals.MAX_JSON_DEPTH:
            raise _too_deep(name)
        for key, value in record.items():
            if type(value) is dict:
                fill(value, row, f"{prefix}{key}.", depth + 1)
            else:
                cells = by_spelling.get(prefix + key) or add_column(prefix + key, row)
                cells[row] = value if type(value) is str else _cell(value)

    for row, item in enumerate(items):
        fill(item if isinstance(item, dict) else {"text": item}, row, "", 1)
    return Table(name, dict(columns), numbers, format, broken_lines=broken_lines)


def _cell(value: Any) -> str:
    if value is None:
        return ""
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        return "\n".join(value)
    return json.dumps(value, ensure_ascii=False)
