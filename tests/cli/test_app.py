import re
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

import click
import pytest

from wenmai.cli.app import app

DOCS = "\n".join(
    path.read_text("utf-8") for path in (Path(__file__).parents[2] / "docs").glob("*.md")
)


def commands(command=app, name=()):
    if not isinstance(command, click.Group):
        yield " ".join(name), command
        return
    context = click.Context(command)
    for child in command.list_commands(context):
        yield from commands(command.get_command(context, child), (*name, child))


@pytest.mark.parametrize(
    ("name", "command"), list(commands()), ids=[name for name, _ in commands()]
)
def test_every_command_and_option_is_explained(name, command):
    assert command.help
    assert all(option.help for option in command.params if isinstance(option, click.Option))
    assert re.search(rf"(wenmai |`){name}\b", DOCS)


def test_help_imports_nothing_heavy():
    code = "import sys, wenmai.cli as c; c.app(['-h'], standalone_mode=False); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], encoding="utf-8").split()
    assert not {"numpy", "numba", "pandas"} & set(loaded)


def test_an_option_takes_the_same_kind_of_value_everywhere():
    kinds = defaultdict(lambda: defaultdict(list))
    for name, command in commands():
        for option in (p for p in command.params if isinstance(p, click.Option)):
            is_number = isinstance(
                option.type, click.types.IntParamType | click.types.FloatParamType
            )
            kind = "switch" if option.is_flag else "number" if is_number else "text"
            kinds[option.opts[-1], "COLUMN" in (option.metavar or "")][kind].append(name)
    assert {key: dict(uses) for key, uses in kinds.items() if len(uses) > 1} == {}
    # --text is what recordings say, and the --label of CoNLL-U is one of two columns.
    assert {flag for flag, is_column in kinds if is_column and (flag, False) in kinds} == {
        "--text",
        "--label",
    }


def test_help_lists_every_command_under_its_job(run):
    text = run("--help").stdout
    assert re.search(r"\nSearch:\n  search .*\n  concordance ", text)
    assert all(f"\n  {name.split()[0]} " in text for name, _ in commands())
