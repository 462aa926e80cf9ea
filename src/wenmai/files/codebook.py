"""Codebooks: each code's name, and the rule that gives it to a document."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from itertools import starmap
from pathlib import Path

from wenmai.errors import WenmaiError
from wenmai.files.plain import read_text, split_lines
from wenmai.files.tables import is_table, read_table

_CODE = ("code", "name", "category", "label", "編碼", "编码", "類別", "类别")
_RULE = ("rule", "query", "expression", "words", "keywords", "規則", "规则", "關鍵詞", "关键词")
_NAMED = re.compile(r"""([^:：=\t"“]+?)\s*[:：=\t]\s*(.*)""")
_STARS = ("*", "＊")


def _from_table(path: str | Path) -> Iterator[tuple[str, str]]:
    table = read_table(path, (*_CODE, *_RULE))
    names, rules = (table[table.require(*names)] for names in (_CODE, _RULE))
    code = ""
    for row, (name, rule) in enumerate(zip(names, rules, strict=True)):
        if not (code := name.strip() or code):
            raise WenmaiError(f"{table.place(row)}: the rule has no code.")
        yield from ((code, line) for line in rule.splitlines() or [""])


def _from_lines(text: str, name: str) -> Iterator[tuple[str, str]]:
    lines = [(n, line.strip()) for n, line in enumerate(split_lines(text), 1)]
    lines = [(n, line) for n, line in lines if line and not line.startswith("#")]
    is_starred, code = bool(lines) and lines[0][1].startswith(_STARS), ""
    for number, line in lines:
        rule = line
        if is_starred and line.startswith(_STARS):
            code, rule = line[1:].strip(), ""
        elif not is_starred and (named := _NAMED.fullmatch(line)):
            code, rule = named.groups()
        elif not code:
            raise WenmaiError(
                f"{name}, line {number}: start with a code, as in 'energy: 核電 OR 風電', "
                "or with a line such as '*energy'."
            )
        yield code, rule


def _joined(lines: Iterable[tuple[str, str]], name: str) -> dict[str, str]:
    """Return each code's rule. Its further lines are alternatives, unless an operator joins on."""
    rules: dict[str, list[str]] = {}
    for code, rule in lines:
        parts, rule = rules.setdefault(code, []), rule.strip()
        if parts and rule and _runs_on(parts[-1], rule):
            parts[-1] += f" {rule}"
        elif rule:
            parts.append(rule)
    for code in (code for code, parts in rules.items() if not parts):
        raise WenmaiError(f"{name}: the code {code!r} has no rule.")
    return {code: " OR ".join(parts) for code, parts in rules.items()}


def parse_codebook(text: str, name: str = "The codebook") -> dict[str, str]:
    """Return each code's rule, from `code: rule` lines or from `*code` lines with rules below."""
    return _joined(_from_lines(text, name), name)


def read_codebook(path: str | Path) -> tuple[dict[str, str], str | None]:
    """Return each code's rule, and the file's text unless it is a table."""
    if is_table(path):
        return _joined(_from_table(path), str(path)), None
    return parse_codebook(text := read_text(path), str(path)), text


def codebook_text(rules: Mapping[str, str]) -> str:
    """Return a text from which `parse_codebook` gives these rules."""
    flat = {code: " ".join(split_lines(rule)).strip() for code, rule in rules.items()}
    for form in "{}: {}\n", "*{}\n{}\n":
        with suppress(WenmaiError):
            if parse_codebook(text := "".join(starmap(form.format, flat.items()))) == flat:
                return text
    raise WenmaiError("The codebook cannot be kept as text. Give its codes plain names.")


def _runs_on(before: str, line: str) -> bool:
    operator = r"(?:\b(?:and|or|not|near(?:/\d+)?)\b|[&|])"
    return bool(
        re.search(rf"(?:{operator}|[(（,，、])$", before[-20:], re.IGNORECASE)
        or re.match(rf"{operator}|[)）]", line, re.IGNORECASE)
    )
