"""Rules that hold for the whole source."""

import ast
import doctest
import inspect
import re
import shutil
from collections import defaultdict
from graphlib import TopologicalSorter
from importlib import import_module
from pathlib import Path

import pandas as pd
import pytest

import wenmai

SOURCE = Path(wenmai.__file__).parent
TREES = {path: ast.parse(path.read_text("utf-8")) for path in sorted(SOURCE.rglob("*.py"))}


def module_of(path):
    return ".".join(path.relative_to(SOURCE.parent).with_suffix("").parts).removesuffix(".__init__")


def exports():
    """Each exported function and class, under its own module's name."""
    packages = [import_module(module_of(stub)) for stub in SOURCE.rglob("__init__.pyi")]
    values = [getattr(package, name) for package in packages for name in package.__all__]
    return {f"{v.__module__}.{v.__name__}": v for v in values if callable(v)}


EXPORTS = exports()


def test_no_class_name_is_used_twice():
    homes = defaultdict(list)
    for path, tree in TREES.items():
        for node in ast.walk(tree):
            if isinstance(node, ast.ClassDef):
                homes[node.name].append(module_of(path))
    assert {name: modules for name, modules in homes.items() if modules[1:]} == {}


def test_no_import_makes_a_cycle():
    """Imports inside functions, for types alone, and through a package's stub all count."""
    stubs = {
        (module_of(stub), name.name): f"{module_of(stub)}.{node.module or name.name}"
        for stub in SOURCE.rglob("__init__.pyi")
        for node in ast.parse(stub.read_text("utf-8")).body
        if isinstance(node, ast.ImportFrom)
        for name in node.names
    }
    graph = {module_of(path): set() for path in TREES}
    for path, tree in TREES.items():
        for node in ast.walk(tree):
            for name in node.names if isinstance(node, ast.ImportFrom) else ():
                home = node.module
                while (home, name.name) in stubs:
                    home = stubs[home, name.name]
                submodule = f"{home}.{name.name}"
                graph[module_of(path)].add(submodule if submodule in graph else home)
    TopologicalSorter(graph).prepare()


def test_the_library_names_no_flag():
    flagged = [
        f"{module_of(path)}:{node.lineno}"
        for path, tree in TREES.items()
        if "cli" not in path.relative_to(SOURCE).parts
        for node in ast.walk(tree)
        if isinstance(node, ast.Constant) and isinstance(node.value, str)
        if re.search(r"(?<![\w!<(|-])--[a-z]{2}| --$| -o |`train \w+`", node.value)
    ]
    assert flagged == []


@pytest.mark.parametrize("name", sorted(EXPORTS))
def test_an_export_explains_its_parameters(name):
    value = EXPORTS[name]
    text = inspect.getdoc(value) or ""
    assert re.match(r"[A-Z].*?\.(\s|$)", text, re.DOTALL)
    if not (inspect.isclass(value) and issubclass(value, Exception)):
        prose, _, example = text.partition(">>>")
        assert example
        parameters = inspect.signature(value).parameters
        assert [p for p in parameters if not re.search(rf"\b{p}\b", prose)] == []


@pytest.mark.parametrize("name", sorted(EXPORTS))
def test_the_example_of_an_export_runs(name, example, tmp_path, monkeypatch):
    """An example has `wenmai`, `pd`, `Path`, the bundled files, and their mined `corpus`."""
    monkeypatch.chdir(tmp_path)
    shutil.copytree(SOURCE.parents[1] / "examples", "examples")
    shutil.copytree(example.path, "example.wenmai", ignore=shutil.ignore_patterns("report.html"))
    names = {"wenmai": wenmai, "pd": pd, "Path": Path, "corpus": wenmai.Corpus("example.wenmai")}
    runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE)
    for test in doctest.DocTestFinder().find(EXPORTS[name], name, globs=names):
        assert runner.run(test).failed == 0
