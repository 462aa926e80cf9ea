import click
import pytest
from click.testing import CliRunner

from wenmai.cli.sources import reading_options
from wenmai.files.read import read_documents


@click.command()
@click.argument("inputs", nargs=-1)
@reading_options
def show(inputs, reading):
    for document in read_documents(inputs, reading):
        click.echo(f"{document.text}|{document.date}")


@pytest.mark.parametrize(
    ("stdin", "options", "expected"),
    [
        ("A;B\n你好;01/02/2024\n", "--text a --date b --date-order DMY", "你好|2024-02-01\n"),
        ("id,text\n1,你好\n", "", "你好|None\n"),
        ('{"text": "你好"}\n', "", "你好|None\n"),
        ("Hello, you\nthere", "", "Hello, you\nthere|None\n"),
        ("一\n二\n", "--lines", "一|None\n二|None\n"),
    ],
)
def test_options_and_standard_input(stdin, options, expected):
    result = CliRunner().invoke(show, ["-", *options.split()], input=stdin, catch_exceptions=False)
    assert result.stdout == expected
