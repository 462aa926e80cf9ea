"""Progress on standard error: a line for each step, and a bar only on a terminal."""

import sys
from typing import Any, Self

import click

from wenmai.cli.wording import worded
from wenmai.progress import Listener


class Terminal(Listener):
    def __init__(self) -> None:
        self._bar: Any = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.finish()

    def finish(self) -> None:
        if self._bar is not None:
            self._bar.stop()
            self._bar = None

    def stage(self, description: str, total: int | None) -> None:
        self.note(f"{description}…")
        if sys.stderr.isatty():
            from rich.console import Console
            from rich.progress import BarColumn, Progress, TaskProgressColumn, TimeElapsedColumn

            columns = BarColumn(), TaskProgressColumn(), TimeElapsedColumn()
            self._bar = Progress(
                *columns, console=Console(stderr=True), transient=True, redirect_stdout=False
            )
            self._bar.add_task("", total=total)
            self._bar.start()

    def advance(self, parts: int) -> None:
        if self._bar is not None:
            self._bar.advance(self._bar.task_ids[0], parts)

    def note(self, message: str) -> None:
        self.finish()
        click.echo(worded(message), err=True)
