"""Lists of aliases: other names that count as one word."""

import re
from pathlib import Path

from wenmai.errors import WenmaiError
from wenmai.files.lists import COMMENT
from wenmai.files.plain import read_lines
from wenmai.files.tables import is_table, read_table

_ALIAS_HEADERS = (
    "alias aliases variant variants synonym synonyms from 別名 别名 別稱 别称 "
    "同義詞 同义词 綽號 绰号"
).split()
_WORD_HEADERS = "word target canonical name term to 詞 词 本名 名稱 名称".split()
_ARROW = re.compile(r"\s*(?:=>|-+>|→|[=＝]+|[:：](?!\d))\s*")
_TAB = re.compile(r"\s*\t\s*")
_COMMA = re.compile(r"\s*[\t,，;；、|]\s*")


def _cells(line: str) -> list[str]:
    if COMMENT.match(line):
        return []
    for separator in (_ARROW, _TAB, _COMMA):
        if len(cells := separator.split(line)) > 1:
            return cells
    return line.split()


def _rows(path: str | Path) -> list[list[str]]:
    if is_table(path):
        table = read_table(path, header=False)
        return [[c.strip() for c in cells] for cells in zip(*table.columns.values(), strict=True)]
    return [_cells(line.replace("\ufeff", "").strip()) for line in read_lines(path)]


def _names(cell: str) -> list[str]:
    return [name for name in _COMMA.split(cell) if name]


def read_aliases(path: str | Path) -> dict[str, str]:
    """Return the word that each alias counts as, from rows such as `韓導, 韓總 = 韓國瑜`.

    A file with a row such as `韓國瑜 = 韓導, 韓總` has the word first throughout. A table with a
    header, such as `word,alias`, may have its columns in any order.
    """
    rows = [(number, row) for number, row in enumerate(_rows(path), 1) if any(row)]
    for place, (_, row) in enumerate(rows[:5]):
        if len(row) > 1 and any(map(_is_alias_header, row)):
            rows = _named_columns(row, rows[place + 1 :], path)
            break
    sides = [(number, [_names(cell) for cell in row if _names(cell)]) for number, row in rows]
    is_word_first = any(len(row) > 1 and len(row[-1]) > 1 for _, row in sides)
    aliases: dict[str, str] = {}
    for number, cells in sides:
        if len(cells) < 2 or len(cells[0 if is_word_first else -1]) > 1:
            raise WenmaiError(
                f"{path}, row {number}: give aliases, then the one word that they count as, "
                "in the same order in every row: 韓導, 韓總 = 韓國瑜"
            )
        [word] = cells.pop(0 if is_word_first else -1)
        for alias in (name for names in cells for name in names if name != word):
            if aliases.setdefault(alias, word) != word:
                raise WenmaiError(
                    f"{path}, row {number}: {alias} counts as both {aliases[alias]} and {word}. "
                    "Put the alias first, or add a header such as word,alias."
                )
    return aliases


def _is_alias_header(cell: str) -> bool:
    return cell.lower().rstrip("0123456789 _") in _ALIAS_HEADERS


def _named_columns(
    header: list[str], rows: list[tuple[int, list[str]]], path: str | Path
) -> list[tuple[int, list[str]]]:
    """Return each row as its aliases and its word, without other named columns, such as notes."""
    others = [n for n, name in enumerate(header) if name and not _is_alias_header(name)]
    if not others:
        return rows
    named = [n for n in others if header[n].lower() in _WORD_HEADERS]
    if not named and len(others) > 1:
        columns = " or ".join(header[n] for n in others)
        raise WenmaiError(f"{path}: the word could be in {columns}. Call that column 'word'.")
    column = (named or others)[0]
    ordered = []
    for number, row in rows:
        aliases = [cell for n, cell in enumerate(row) if cell and n not in others]
        if aliases and row != header:
            ordered.append((number, ["、".join(aliases), *row[column : column + 1]]))
    return ordered
