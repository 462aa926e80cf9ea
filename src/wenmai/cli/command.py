"""What every command does: sort its help, spare its inputs, and word errors in its own terms."""

from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import Any

import click

from wenmai.cli.wording import worded
from wenmai.errors import WenmaiError
from wenmai.files.corpus_folder import CATALOGUE, DATA

_OUTPUTS = ("output", "report", "handout", "chart", "list_rules")


def _is_same(value: object, output: Path) -> bool:
    try:
        return isinstance(value, str | Path) and output.samefile(value)
    except (OSError, ValueError):  # Most values are not paths at all.
        return False


def _require_spare(output: Path, given: Iterable[Any]) -> None:
    folder = output.resolve().parent
    if output.name == CATALOGUE or (folder.name == DATA and (folder.parent / CATALOGUE).exists()):
        raise click.UsageError(f"{output} is part of a corpus. Write to another file.")
    for values in given:
        if any(_is_same(v, output) for v in (values if isinstance(values, tuple) else [values])):
            raise click.UsageError(f"{output} is also an input. Write to another file.")


class SharedOption(click.Option):
    """An option that many commands have. The help lists it under its `section`."""

    def __init__(self, *arguments: Any, section: str, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.section = section


class Command(click.Command):
    def invoke(self, ctx: click.Context) -> Any:
        # A file may be annotated in place, and a model replaced by the one that started from it.
        choices = [option.name for option in self.params if isinstance(option.type, click.Choice)]
        inputs = [v for name, v in ctx.params.items() if name not in (*_OUTPUTS, *choices, "start")]
        for output in (ctx.params.get(name) for name in _OUTPUTS if not ctx.params.get("annotate")):
            if isinstance(output, str | Path) and Path(output).is_file():
                _require_spare(Path(output), inputs)
        try:
            return super().invoke(ctx)
        except WenmaiError as error:
            raise click.ClickException(worded(str(error))) from error

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        sections: dict[str, list[tuple[str, str]]] = {"Options": []}
        for option in self.get_params(ctx):
            if isinstance(option, click.Option) and (row := option.get_help_record(ctx)):
                sections.setdefault(getattr(option, "section", "Options"), []).append(row)
        for heading, rows in sections.items():
            with formatter.section(heading):
                formatter.write_dl(rows)


class Group(click.Group):
    command_class = Command


command = partial(click.command, cls=Command)
group = partial(click.group, cls=Group)
