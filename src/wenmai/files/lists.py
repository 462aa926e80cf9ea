"""Lists of words, names and keywords."""

import re
from collections.abc import Iterable
from pathlib import Path

from wenmai import progress
from wenmai.errors import WenmaiError
from wenmai.files.plain import decode, read_bytes, split_lines
from wenmai.files.tables import column_key, is_table, read_tables

_HEADERS = (
    "word words term terms keyword keywords name names entry stopword stopwords phrase query text "
    "address 詞 词 詞彙 词汇 詞語 词语 詞條 词条 關鍵字 关键字 關鍵詞 关键词 名稱 名称 店名 地址 "
    "停用詞 停用词"
)
_JIEBA_TAGS = (
    "a ad ag an b c d df dg e eng f g h i j k l m mg mq n ng nr nrfg nrt ns nt nw nz o p q r rg rr "
    "rz s t tg u ud ug uj ul uv uz v vd vg vi vn vq w x xc y z zg"
)
_JIEBA_ENTRY = re.compile(r"(.*?\S)(?: ([0-9]+))?(?: ([a-zA-Z]+))?")
_JIEBA_ROW = re.compile(r"([^,]+),([0-9]{1,12}),([a-z]{1,4})")
COMMENT = re.compile(r"(?:#+|//)\s+\S")
_BULLET = re.compile(r"(?:\d{1,5}(?:[.)]\s+|[、．）]\s*|\.(?=[^\0-\x7f]))|[-*•]\s+)(?=\S)")
_SEPARATOR = re.compile(r"[、;；]|(?<!\d)[,，]|[,，](?!\d)")
_QUOTED = re.compile(r"""["'“‘「]([^"'“”‘’「」]+)["'”’」]""")
_CHINESE_WORDS = re.compile(r"[\u3400-\u9fff]+(?: [\u3400-\u9fff]+){2,}")


def read_list(
    path: str | Path, encoding: str | None = None, columns: Iterable[str] = ()
) -> list[str]:
    """Return the entries in order, repeats included, without blanks or spaces at their ends.

    A text file has one a line. Of a table it is the column that `columns` or a usual header
    (word, name, 詞彙...) names, or else the first column, from its first row on.
    """
    data, name = read_bytes(path), str(path)
    if is_table(path):
        return _trimmed(_column(data, name, encoding, [*columns, *_HEADERS.split()]))
    return _trimmed(split_lines(decode(data, name, encoding)))


def _trimmed(entries: list[str]) -> list[str]:
    return [entry for written in entries if (entry := written.replace("\ufeff", "").strip())]


def _column(data: bytes, name: str, encoding: str | None, headers: list[str]) -> list[str]:
    table = read_tables(data, name, headers, encoding)[0]
    if table.broken_lines:
        raise WenmaiError(f"{name}, line {table.broken_lines[0]}: it is not valid JSON.")
    if column := table.find(*headers):
        return list(table.columns[column])
    if not table.format.startswith("JSON"):
        table = read_tables(data, name, (), encoding, header=False)[0]
    worded = [
        cells
        for cells in table.columns.values()
        if not all(column_key(cell).replace(".", "").isdigit() for cell in cells[1:] or cells)
    ] or list(table.columns.values())
    if len(table) == 1:  # Typed across, not down.
        return [cells[0] for cells in worded]
    return list(worded[0]) if worded else []


def read_words(path: str | Path, encoding: str | None = None) -> list[str]:
    """Return the distinct words of a plain list or a jieba dictionary (`word [frequency] [tag]`).

    `小確幸 5 n` is the word 小確幸, but `Switch 2` is a word as it stands, and so is `台北 101` in
    a file that is not plainly a dictionary. Whatever follows a tab is dropped.
    """
    return _words(read_list(path, encoding), path, is_column=is_table(path))


def words_in(text: str, name: str) -> list[str]:
    """Return what `read_words` gives for a text file with this text. Notes call it `name`."""
    return _words(_trimmed(split_lines(text)), name, is_column=False)


def _words(entries: list[str], path: str | Path, is_column: bool) -> list[str]:
    lines = [" ".join(entry.partition("\t")[0].split()) for entry in entries]
    lines = [line for line in lines if not COMMENT.match(line)]
    if len(lines) > 1 and all(map(_BULLET.match, lines)):
        lines = [_BULLET.sub("", line, count=1) for line in lines]
    if not is_column:
        lines = [entry for line in lines for entry in _across(line, is_alone=len(lines) == 1)]
    return list(dict.fromkeys(_without_frequencies(lines, path)))


def _across(line: str, is_alone: bool) -> list[str]:
    """Return a line's words. One comma among other lines is a phrase's own: `Smith, John`."""
    if row := _JIEBA_ROW.fullmatch(line):
        return [" ".join(row.groups())]
    if _CHINESE_WORDS.fullmatch(line):
        return line.split()
    pieces = [entry for piece in _SEPARATOR.split(line) if (entry := piece.strip())]
    if not pieces or (len(pieces) == 2 and not is_alone and "、" not in line):
        return [line]
    return [quoted[1] if (quoted := _QUOTED.fullmatch(piece)) else piece for piece in pieces]


def _without_frequencies(entries: list[str], path: str | Path) -> list[str]:
    """Return the bare words. `雲端 30` and `台北 101` look alike, so the other lines decide."""
    tags = set(_JIEBA_TAGS.split())
    parsed = [_jieba_parts(entry, tags) for entry in entries]
    chinese = [parts for parts in parsed if not parts[0][-1].isascii()]
    numbered = [f"{word} {number}" for word, number, tag in chinese if number and not tag]
    # A lone letter may be part of the word: 維生素 c.
    has_tags = any(number and tag for _, number, tag in parsed) or any(
        len(tag) > 1 or tag in ("n", "v") for _, _, tag in chinese
    )
    is_dictionary = has_tags or len(numbered) >= max(2, len(entries) / 4)
    if numbered and not is_dictionary:
        progress.note(
            f"{path}: {numbered[0]!r} is taken as one word. "
            "If the number is a frequency, put a tab before it."
        )
    elif numbered and not has_tags and len(numbered) < len(chinese):
        progress.note(
            f"{path}: the number in {numbered[0]!r} is taken as a frequency. "
            f"If it is part of the word, write '{numbered[0]} 1 n'."
        )
    if not is_dictionary:
        return entries
    all_numbered = all(number for _, number, _ in parsed)
    return [
        word if all_numbered or (number and tag) or not word[-1].isascii() else entry
        for entry, (word, number, tag) in zip(entries, parsed, strict=True)
    ]


def _jieba_parts(entry: str, tags: set[str]) -> tuple[str, str, str]:
    found = _JIEBA_ENTRY.fullmatch(entry) if " " in entry else None
    if not found:
        return entry, "", ""
    word, frequency, tag = found.groups("")
    # After a Chinese word and a frequency, any tag set will do; `iPhone 15 Pro` has no tag.
    if tag and tag not in tags and not (frequency and not word[-1].isascii() and len(tag) < 3):
        return entry, "", ""
    return word, frequency, tag
