"""The libraries of the `speech` extra, and what to say when they are missing."""

from importlib import import_module
from types import ModuleType

from wenmai.errors import WenmaiError


def require(module: str) -> ModuleType:
    try:
        return import_module(module)
    except ImportError as error:
        raise MissingExtraError(
            f"Speech analysis needs {module.partition('.')[0]}, which is not installed. "
            'Install the speech extra, in a clone of wenmai: pip install ".[speech]"'
        ) from error


class MissingExtraError(WenmaiError):
    """A library is missing. That is no fault of one recording, so it stops the whole job."""
