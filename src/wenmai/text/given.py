"""Texts as Python callers give them: one string, a list, or a column with empty cells."""

from collections.abc import Iterable
from typing import Any

from wenmai.errors import WenmaiError


def is_missing(value: Any) -> bool:
    """Return whether a value is None, NaN, or one of pandas' own marks of an empty cell."""
    if isinstance(value, float):
        return value != value
    return value is None or type(value).__name__ in ("NAType", "NaTType")


def listed_texts(texts: Iterable[Any]) -> list[str]:
    """Return texts as a list. A lone string is one text, and a missing value an empty one."""
    if isinstance(texts, str):
        return [texts]
    if hasattr(texts, "columns"):
        raise WenmaiError("Texts are needed, not a whole table. Give one of its columns.")
    return [text if isinstance(text, str) else _empty(text, n) for n, text in enumerate(texts)]


def _empty(value: Any, place: int) -> str:
    if not is_missing(value):
        raise WenmaiError(f"Text {place} must be a string, not {type(value).__name__}.")
    return ""
