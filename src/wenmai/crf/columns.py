"""Column files: a token a line, its cells side by side, and an empty line after each sequence."""

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from wenmai.compiled.kernel import kernel
from wenmai.compiled.keytable import KeyTable
from wenmai.errors import WenmaiError
from wenmai.files.plain import read_text, with_line_feeds
from wenmai.text.codes import batches, hash_spans, line_runs, to_codes

_TAB, _LINE_END, _SPACE = map(ord, "\t\n ")
_CHARACTERS_AT_ONCE = 1 << 17
_POSITIONS_AT_ONCE = 1 << 14
_SAMPLE = 1 << 13
_MOST_TITLE_LINES = 8
_HEADER = re.compile(
    rf"\A\s*+(?:.*\n){{0,{_MOST_TITLE_LINES}}}?[ \t]*"
    r"(?:id|word|token|char|character|form|text|[詞词][語语]?)s?[ \t](?:.*[ \t])?"
    r"(?:label|tag|chunk|ner|class|[ux]?pos|[詞词]性|標籤|标签)s?[ \t]*$",
    re.IGNORECASE | re.MULTILINE,
)
_QUOTED_ROW = re.compile(r'"(?:[^"]|"")*"(?:([ \t])"(?:[^"]|"")*")+')
# CoNLL-U's. A row whose token is # has no = in that place.
_COMMENT = re.compile(r"^# (?:[\w. ]+ = [^\t\n]*|new(?:doc|par))$", re.MULTILINE)


@dataclass(frozen=True, eq=False)
class Columns:
    """A file's sequences. `cells` are places in `strings`, and in their hashes, `keys`."""

    name: str
    cells: np.ndarray
    bounds: np.ndarray
    strings: list[str]
    keys: np.ndarray

    def __len__(self) -> int:
        return len(self.bounds) - 1

    def __add__(self, other: "Columns") -> "Columns":
        if other.width != self.width:
            raise WenmaiError(f"{other.name} has {other.width} columns; {self.name}, {self.width}.")
        cells = np.concatenate((self.cells, other.cells + len(self.strings)))
        bounds = np.append(self.bounds, other.bounds[1:] + len(self.cells))
        keys = np.append(self.keys, other.keys)
        return Columns(self.name, cells, bounds, self.strings + other.strings, keys)

    @property
    def width(self) -> int:
        return self.cells.shape[1]

    def parts(self) -> Iterator["Columns"]:
        """Yield runs of whole sequences, and at least one run."""
        for first, end in batches(self.bounds, _POSITIONS_AT_ONCE) or [(0, 0)]:
            bounds = self.bounds[first : end + 1]
            yield replace(self, cells=self.cells[bounds[0] : bounds[-1]], bounds=bounds - bounds[0])


@kernel
def _cut(
    codes: np.ndarray, by_tabs: bool, starts: np.ndarray, ends: np.ndarray, counts: np.ndarray
) -> tuple[int, int]:
    """Find the cells, and count them by line. Return the numbers of cells and of lines.

    `by_tabs` keeps empty cells and inner spaces. Otherwise any run of spaces and tabs is a gap.
    """
    cell = line = line_first = start = 0
    filled = False
    for place in range(len(codes)):
        code = codes[place]
        if code != _TAB and code != _LINE_END and (code != _SPACE or by_tabs):
            filled |= code != _SPACE
            continue
        if place > start or by_tabs:
            starts[cell], ends[cell] = start, place
            cell += 1
        start = place + 1
        if code == _LINE_END:
            cell = cell if filled else line_first
            counts[line] = cell - line_first
            line, line_first, filled = line + 1, cell, False
    return cell, line


def _parse(text: str, name: str, by_tabs: bool) -> Columns:
    table, strings = KeyTable(), [""]
    cells, line_counts = [np.empty(0, np.int32)], [np.empty(0, np.int32)]
    for piece in line_runs(text, _CHARACTERS_AT_ONCE):
        codes = to_codes(piece if piece[-1] == "\n" else piece + "\n")
        starts, ends = np.empty((2, len(codes)), np.int64)
        counts = np.empty(len(codes), np.int32)
        found, lines = _cut(codes, by_tabs, starts, ends, counts)
        cells.append(table.add(hash_spans(codes, starts[:found], ends[:found])))
        line_counts.append(counts[:lines].copy())
        fresh = np.flatnonzero(cells[-1] >= len(strings))
        fresh = fresh[np.unique(cells[-1][fresh], return_index=True)[1]]
        spans = zip(starts[fresh].tolist(), ends[fresh].tolist(), strict=True)
        strings += [piece[start:end] for start, end in spans]
    counts = np.concatenate(line_counts)
    filled = counts > 0
    width = int(np.bincount(counts[filled][:_SAMPLE], minlength=1).argmax())
    for line in np.flatnonzero(filled & (counts != width))[:1]:
        shown = text.split("\n", line + 1)[line].strip()
        raise WenmaiError(
            f"{name}, line {line + 1} has {counts[line]} columns, but most lines have {width}: "
            f"{shown[:60]!r}. Mend or remove it. Tokens may hold spaces if tabs part the columns."
        )
    gaps = np.flatnonzero(~filled)
    bounds = np.unique(np.concatenate(([0], gaps - np.arange(len(gaps)), [filled.sum()])))
    matrix = np.concatenate(cells).reshape(bounds[-1], width)
    return Columns(name, matrix, bounds, strings, np.concatenate(([0], table.keys())))


def _spreadsheet_separator(text: str) -> str | None:
    """Return the comma or semicolon that parts the first lines into equally many one-word cells.

    It is a tab or space where every cell is in quotation marks, as R writes them.
    """
    lines = [line for line in text[:_SAMPLE].split("\n")[:100] if line.strip()]
    lines = lines[:-1] or lines
    quoted = [found[1] for line in lines if (found := _QUOTED_ROW.fullmatch(line))]
    if 2 * len(quoted) > len(lines):
        return quoted[0]
    for separator in ",;":
        rows = list(csv.reader(lines, delimiter=separator, skipinitialspace=True))
        tidy = [len(row) for row in rows if not re.search("[ \t]", "".join(map(str.strip, row)))]
        if tidy and 2 * tidy.count(max(*tidy, 2)) > len(rows) and any(map(all, rows)):
            return separator
    return None


def _tabbed(text: str, separator: str, name: str) -> str:
    reader = csv.reader(text.split("\n"), delimiter=separator, skipinitialspace=True)
    try:
        return "\n".join("\t".join(cell.strip(" \t") for cell in row) for row in reader)
    except csv.Error as error:
        raise WenmaiError(f"{name}, line {reader.line_num}: {error}. Is a quote open?") from error


def _is_header(head: str, rest: str) -> bool:
    """Tell a header from a token: `text pos` is a token where others have the label `pos` too."""
    cells = head.rpartition("\n")[2].split()
    rows = map(str.split, rest.split("\n"))
    return not any(row != cells and row[-1:] == cells[-1:] for row in rows)


def tidied(text: str, name: str) -> tuple[str, bool]:
    """Return the text with its title, header and comments blank, so that line numbers stay.

    Also return whether it was a spreadsheet, whose cells are now parted by tabs.
    """
    text = with_line_feeds(text.removeprefix("\ufeff"))
    if separator := _spreadsheet_separator(text):
        text = _tabbed(text, separator, name)
    header = _HEADER.match(text[:_SAMPLE])
    if header and _is_header(header[0], text[header.end() : _SAMPLE]):
        text = "\n" * header[0].count("\n") + text[header.end() :]
    if _COMMENT.search(text[:_SAMPLE]):
        text = _COMMENT.sub("", text)
    return text, separator is not None


def parse_columns(text: str, name: str = "the text") -> Columns:
    """Return the sequences of `text`. Spaces or tabs part the cells; failing that, tabs alone."""
    text, is_spreadsheet = tidied(text, name)
    try:
        return _parse(text, name, by_tabs=is_spreadsheet)
    except WenmaiError:
        if is_spreadsheet or "\t" not in text[:_SAMPLE]:
            raise
    return _parse(text, name, by_tabs=True)


def read_columns(path: str | Path, encoding: str | None = None) -> Columns:
    """Return the sequences in the column file `path`, whose `encoding` is detected by default.

    Example:
        >>> _ = Path("data.txt").write_text("tea N\\ncools V\\n\\nit N\\n")
        >>> len(wenmai.crf.read_columns("data.txt"))
        2
    """
    name = "standard input" if str(path) == "-" else str(path)
    return parse_columns(read_text(path, encoding), name)
