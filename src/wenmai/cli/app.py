"""The `wenmai` command."""

import sys
from typing import Any

import click

from wenmai import __version__, progress
from wenmai.cli.groups import JobGroup
from wenmai.cli.terminal import Terminal

_INTERRUPTED = 130


def _was_interrupted(error: BaseException | None) -> bool:
    """Ctrl-C inside compiled code comes out wrapped in another error."""
    while error is not None and not isinstance(error, KeyboardInterrupt):
        error = error.__cause__ or error.__context__
    return error is not None


def _explanation(error: BaseException) -> str | None:
    """Return a short message, or None for a fault of ours, and for a closed pipe."""
    if isinstance(error, MemoryError):
        return "There is not enough memory. Split the largest input, or close other programs."
    if isinstance(error, OSError) and not isinstance(error, BrokenPipeError):
        place = f"{error.filename}: " if error.filename else ""
        return f"{place}{error.strerror or error}."
    return None


class _App(JobGroup):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            with Terminal() as terminal, progress.listening(terminal):
                result = super().invoke(ctx)
            sys.stdout.flush()  # A full disk or a closed pipe shows now, and not at exit.
            return result
        except (KeyboardInterrupt, Exception) as error:
            if _was_interrupted(error):
                click.echo("Stopped.", err=True)
                ctx.exit(_INTERRUPTED)
            if (message := _explanation(error)) is None:
                raise
            raise click.ClickException(message) from error


@click.group(
    cls=_App,
    context_settings={"help_option_names": ["-h", "--help"], "show_default": True},
)
@click.version_option(__version__)
def app() -> None:
    """Mine Chinese and English text and speech, on your own machine.

    Start with: wenmai mine FILES -o CORPUS
    """
