"""What long work says about itself. The library is silent until a face starts listening."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar


class Listener:
    """Hears progress. A listener may raise from any method to cancel the work."""

    def stage(self, description: str, total: int | None) -> None:
        """Hear that a new step begins, of `total` parts where that is known."""

    def advance(self, parts: int) -> None:
        """Hear that more parts of the current step are done."""

    def finish(self) -> None:
        """Hear that the current step is over, and results are about to be shown."""

    def note(self, message: str) -> None:
        """Hear something that the user should read."""


_SILENT = Listener()
_listener: ContextVar[Listener] = ContextVar("listener", default=_SILENT)


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


class _WithoutNotes(Listener):
    def __init__(self, heard: Listener) -> None:
        vars(self).update(stage=heard.stage, advance=heard.advance, finish=heard.finish)


def without_notes() -> AbstractContextManager[None]:
    """Return a context for work whose notes are about steps that the user did not ask for."""
    return listening(_WithoutNotes(_listener.get()))


def stage(description: str, total: int | None = None) -> None:
    _listener.get().stage(description, total)


def advance(parts: int = 1) -> None:
    _listener.get().advance(parts)


def finish() -> None:
    _listener.get().finish()


def note(message: str) -> None:
    _listener.get().note(message)
