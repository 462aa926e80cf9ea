"""Finding each recording's row in a sheet that lists files, or only speakers."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from wenmai.errors import WenmaiError
from wenmai.files.tables import read_table
from wenmai.speech.sound import SUFFIXES

_NAMES = {
    "file": ("file", "file name", "path", "audio", "recording", "wav", "檔名", "檔案", "文件名"),
    "speaker": ("speaker", "speaker id", "subject", "participant", "infant", "說話者", "说话人"),
    "group": ("group", "組別", "组别"),
    "text": ("transcript", "text", "sentence", "文本"),
    "language": ("language", "語言", "语言"),
}


class SheetRow(NamedTuple):
    file: str = ""
    speaker: str = ""
    group: str = ""
    text: str = ""
    language: str = ""
    place: str = ""
    folder: Path = Path()


def _key(name: str) -> str:
    """Normalise a name. Spreadsheets drop the leading zeros of one that is a number."""
    name = unicodedata.normalize("NFKC", name).casefold().strip()
    return name.lstrip("0") or "0" if name.isdecimal() else name


def _tokens(name: str) -> tuple[str, ...]:
    return tuple(map(_key, re.findall(r"[^\W\d_]+|\d+", _key(name))))


def _steps(path: str) -> tuple[str, ...]:
    """Return a path's folders and its name, without the suffix of an audio file."""
    if (suffix := Path(path).suffix).lower() in SUFFIXES:
        path = path.removesuffix(suffix)
    return tuple(_key(step) for step in re.split(r"[/\\]", path) if step not in ("", ".", ".."))


def _rows_of(path: str | Path, chosen: dict[str, str | None]) -> Iterator[SheetRow]:
    hints = [name for names in _NAMES.values() for name in names]
    table = read_table(path, [*filter(None, chosen.values()), *hints])
    columns = {
        field: table.require(name) if (name := chosen.get(field)) else table.find(*names)
        for field, names in _NAMES.items()
    }
    if not columns["file"]:
        columns["speaker"] = columns["speaker"] or table.require("speaker", option="speaker")
    for number, cells in enumerate(table):
        values = {field: " ".join(cells[name].split()) for field, name in columns.items() if name}
        if values.get("file") or (values.get("speaker") and not columns["file"]):
            yield SheetRow(**values, place=table.place(number), folder=Path(path).absolute().parent)


def read_rows(
    sheets: Iterable[str | Path], speaker: str | None, group: str | None
) -> list[SheetRow]:
    """Read the sheets, in which `speaker` and `group` name columns. Letter case is ignored."""
    rows = [row for path in sheets for row in _rows_of(path, {"speaker": speaker, "group": group})]
    speakers: dict[str, str] = {}
    groups: dict[str, str] = {}
    return [
        row._replace(
            speaker=speakers.setdefault(_key(row.speaker), row.speaker),
            group=groups.setdefault(_key(row.group.rstrip(".")), row.group),
        )
        for row in rows
    ]


def _only(rows: Sequence[SheetRow], path: Path) -> SheetRow | None:
    for row in rows:
        if row[1:5] != rows[0][1:5]:
            raise WenmaiError(
                f"{path} fits both {rows[0].place} and {row.place}, which differ. "
                "Give each recording one row, with its folder, in a column `file`."
            )
    return rows[0] if rows else None


def _by_file(path: Path, rows: list[SheetRow], unique: bool) -> list[SheetRow]:
    """Choose among the `rows` with the file's name, by folders and by speakers' names."""
    steps = _steps(str(path))
    fitting = [row for row in rows if steps[-len(_steps(row.file)) :] == _steps(row.file)]
    beside = [row for row in fitting if _steps(str(row.folder / row.file)) == steps]
    named = [row for row in fitting if _key(row.speaker) in steps[:-1]]
    if unique:  # The sheet may give the folders of another machine.
        return beside or named or fitting or rows
    placed = [row for row in fitting if len(_steps(row.file)) > 1 or not row.speaker]
    grouped = [row for row in named or fitting if _key(row.group) in steps[:-1]]
    return beside or placed or grouped or named


def _by_speaker(path: Path, speakers: dict[tuple[str, ...], list[SheetRow]]) -> list[SheetRow]:
    """Return the rows of the speaker whose name starts the file's, or is that of its folder."""
    name = _tokens(path.stem)
    starts = [name[:length] for length in range(len(name), 0, -1)]
    folders = [_tokens(folder) for folder in reversed(path.parent.parts)]
    # In 2/1.wav the folder is the speaker, and the file's number is the sentence's.
    rows = next((speakers[key] for key in [*folders[:1], *starts, *folders] if key in speakers), [])
    return [row for row in rows if _tokens(row.group) in folders] or rows


def match_rows(paths: Sequence[Path], rows: Iterable[SheetRow]) -> list[SheetRow | None]:
    """Return the row of each absolute path."""
    files, speakers, folders = defaultdict(list), defaultdict(list), defaultdict(set)
    for row in rows:
        if steps := _steps(row.file):
            files[steps[-1]].append(row)
        elif tokens := _tokens(row.speaker):
            speakers[tokens].append(row)
    for path in paths:
        folders[_key(path.stem)].add(path.parent)
    matched = []
    for path in paths:
        name = _key(path.stem)
        named = _by_file(path, files[name], unique=len(folders[name]) == 1)
        matched.append(_only(named or _by_speaker(path, speakers), path))
    return matched
