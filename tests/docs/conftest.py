"""A user who types a page's examples, in order, in a folder of their own."""

import ast
import io
import json
import re
import shlex
import shutil
import socket
import tokenize
from pathlib import Path

import pandas as pd
import pytest
from markdown_it import MarkdownIt

from wenmai.files.tables import read_table

ROOT = Path(__file__).parents[2]
PASSED_OVER = re.compile(
    r"python3 -m venv |pip install |npm |python -m (benchmarks|recipes)\.|wenmai serve\b"
)


def blocks_of(page):
    """The language, first line number and text of each fenced block."""
    tokens = MarkdownIt().parse((ROOT / page).read_text("utf-8"))
    return [(t.info, t.map[0] + 2, t.content) for t in tokens if t.type == "fence"]


def commands_of(language, text):
    lines = text.replace("\\\n", " ").splitlines()
    if language == "console":
        lines = [line[2:] for line in lines if line.startswith("$ ")]
    for line in lines:
        for command in shlex.join(shlex.split(line, comments=True)).split(" '&&' "):
            command = command.removeprefix(".venv/bin/")
            if PASSED_OVER.match(command) or not command:
                continue
            if not command.startswith("pytest"):  # That is what is running now.
                yield shlex.split(command)


def shown_results(source):
    """By line, the repr that a comment opens with: `# [(1, 3)], in code points`, `# Row(n=1)`."""
    shown = {}
    for token in tokenize.generate_tokens(io.StringIO(source).readline):
        if token.type != tokenize.COMMENT:
            continue
        comment = token.string.lstrip("# ")
        if re.fullmatch(r"[A-Z]\w*\(\w+=.*\)", comment):
            shown[token.start[0]] = comment
        for end in re.finditer(r"[,;:] |$", comment):
            try:
                shown[token.start[0]] = repr(ast.literal_eval(comment[: end.start()]))
            except (SyntaxError, ValueError):
                continue
    return shown


class User:
    def __init__(self, folder, run):
        self.folder, self._run = folder, run
        self._forms = {}

    def save(self, name, content):
        """Save a text, lines, or a table as its suffix says."""
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, str):
            path.write_text(content, "utf-8")
        elif path.suffix == ".jsonl":
            self.save(name, "".join(json.dumps(record) + "\n" for record in content))
        elif path.suffix == ".xlsx":
            pd.DataFrame(content).to_excel(path, index=False, engine="xlsxwriter")
        elif path.suffix == ".csv":
            pd.DataFrame(content).to_csv(path, index=False)
        else:
            self.save(name, "".join(f"{line}\n" for line in content))
        return path

    def fills_in(self, name, **columns):
        """Once a command has written this workbook, fill each column from the row's other cells."""
        self._forms[name] = columns

    def shown(self, page, language):
        """The first file that the page prints in this language."""
        return next(text for kind, _, text in blocks_of(page) if kind == language)

    def follow(self, page, **names):
        """`names` are the variables that the page leaves to its reader."""
        for language, line, text in blocks_of(page):
            if language == "python":
                self._python("\n" * (line - 1) + text, page, names)
            elif language in ("sh", "console"):
                for words in commands_of(language, text):
                    self._type(words)

    def _type(self, words):
        typed, stdin, target = " ".join(words), None, None
        if words[0] == "echo":
            pipe = words.index("|")
            stdin, words = " ".join(words[1:pipe]) + "\n", words[pipe + 1 :]
        if words[-2:-1] == [">"]:
            words, target = words[:-2], words[-1]
        assert words[0] == "wenmai", f"Not a command that these tests can run: {typed}"
        before = self._files()
        result = self._run(*words[1:], stdin=stdin)
        print(f"$ {typed}\n{result.output}")
        assert result.exit_code == 0, f"{typed}\n{result.stderr}"
        assert result.stdout.strip() or self._files() != before, f"Nothing came of: {typed}"
        if target:
            self.save(target, result.stdout)
        for name in self._forms.keys() & set(words):
            sheet = pd.DataFrame(list(read_table(name)))
            answers = {key: sheet.apply(how, axis=1) for key, how in self._forms.pop(name).items()}
            self.save(name, sheet.assign(**answers))

    def _files(self):
        return {path: path.stat().st_mtime_ns for path in self.folder.rglob("*")}

    def _python(self, source, page, names):
        shown, file = shown_results(source), str(ROOT / page)
        for statement in ast.parse(source).body:
            if not isinstance(statement, ast.Expr):
                exec(compile(ast.Module([statement], []), file, "exec"), names)
                continue
            value = eval(compile(ast.Expression(statement.value), file, "eval"), names)
            place = f"{page}:{statement.lineno}"
            if statement.end_lineno in shown:
                assert repr(value) == shown[statement.end_lineno], place
            elif isinstance(value, pd.DataFrame | list | str):
                assert len(value), f"{place} gives nothing"


@pytest.fixture
def user(tmp_path, run, monkeypatch):
    def refuse(*arguments, **options):
        pytest.fail(f"An example reached for the network: {arguments}")

    monkeypatch.setattr(socket.socket, "connect", refuse)
    monkeypatch.setattr(socket, "getaddrinfo", refuse)
    monkeypatch.chdir(tmp_path)
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    return User(tmp_path, run)


@pytest.fixture(scope="session")
def examples_of():
    """What a page asks its reader to run."""

    def examples(page):
        blocks = blocks_of(page)
        typed = [b for b in blocks if b[0] in ("sh", "console") and any(commands_of(b[0], b[2]))]
        return typed + [block for block in blocks if block[0] == "python"]

    return examples


@pytest.fixture
def posts(example_rows):
    return pd.DataFrame(example_rows)
