"""The recordings of a study: their files, speakers, groups, transcripts and TextGrids."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Generic, NamedTuple, TypeVar

from wenmai import progress
from wenmai.compiled.threads import map_threads
from wenmai.errors import WenmaiError
from wenmai.files.log import ReadLog, some_of
from wenmai.files.plain import read_text
from wenmai.files.walk import InputFile, Inputs, list_files
from wenmai.speech.contours import Voice
from wenmai.speech.sheet import SheetRow, match_rows, read_rows
from wenmai.speech.sound import SUFFIXES, MissingExtraError, Sound, read_sound, require
from wenmai.speech.textgrid import TextGrid, read_textgrid

Value = TypeVar("Value")

_OTHER_AUDIO = (".m4a", ".aac", ".wma", ".amr", ".caf", ".webm", ".mp4", ".3gp", ".mov", ".sph")
_GRID_SLACK_SECONDS = 0.1


@dataclass(frozen=True)
class Recording:
    """An audio file, `named` by the user or found in a folder, and its TextGrid's usual path."""

    name: str
    path: Path
    grid_path: Path
    row: SheetRow
    named: bool = False

    def labels(self) -> dict[str, str | None]:
        speaker, group = self.row.speaker or None, self.row.group or None
        return {"file": self.name, "speaker": speaker, "group": group}

    def transcript(self) -> str:
        files = (self.path.with_suffix(suffix) for suffix in (".txt", ".lab", ".TXT", ".LAB"))
        return self.row.text or next((read_text(file) for file in files if file.is_file()), "")

    def textgrid_file(self) -> Path | None:
        suffixes = ".TextGrid", ".textgrid", ".TEXTGRID", ".Textgrid"
        files = map(self.grid_path.with_suffix, suffixes)
        return next((file for file in files if file.is_file()), None)

    def textgrid(self, sound: Sound) -> TextGrid | None:
        if not (file := self.textgrid_file()):
            return None
        grid = read_textgrid(file)
        end = max([grid.end, *(item.end for tier in grid.tiers for item in tier.items)])
        if end > sound.seconds + _GRID_SLACK_SECONDS:
            raise WenmaiError(
                f"{file} ends at {end:g} s, but its recording at {sound.seconds:g} s. "
                "Check that they belong together."
            )
        return grid


@dataclass
class Outcome(Generic[Value]):
    """A recording's measured `value`, which is None where its `problems` prevented that."""

    recording: Recording
    value: Value | None = None
    problems: list[str] = field(default_factory=list)

    @property
    def problem(self) -> str | None:
        return "; ".join(self.problems) or None


class LoadedRecording(NamedTuple):
    """A recording with its sound. Whoever measures it may add to `problems`."""

    recording: Recording
    sound: Sound
    problems: list[str]


def note_files(what: str, names: list[str]) -> None:
    if names:
        progress.note(f"{what}: {some_of(names, 10)}")


def _audio_files(inputs: Inputs) -> list[InputFile]:
    log = ReadLog()
    files = list_files(inputs, log)
    if any(file.origin == "-" for file in files):
        raise WenmaiError("Recordings are not read from standard input. Name a file or a folder.")
    for line in log.warnings():
        progress.note(line)
    others = [file.name for file in files if file.suffix in _OTHER_AUDIO and not file.named]
    note_files("Not read, until they are converted to WAV", others)
    audio = [file for file in files if file.named or file.suffix in SUFFIXES]
    if not audio:
        raise WenmaiError("No recording was found. Name WAV, FLAC, Ogg, MP3 or AIFF files.")
    return audio


def _grid_paths(files: list[InputFile], folder: Path) -> list[Path]:
    """Place the TextGrids in a folder that mirrors the recordings', or is flat if names differ."""
    counts = Counter(Path(file.name).stem for file in files)
    flat = {path.stem for path in folder.glob("*") if path.suffix.lower() == ".textgrid"}
    names = (Path(file.name) for file in files)
    return [folder / (n.name if n.stem in flat and counts[n.stem] == 1 else n) for n in names]


class Recordings:
    """The audio files and folders `inputs`, and how to read them.

    Args:
        sheet: One table or several. `speaker` and `group` name its columns.
        textgrids: The folder of TextGrids, if they do not lie beside their recordings.
        channel: The one channel to use, from 1. By default they are mixed.
        voice: "auto", "adult", "child" or "infant". `floor` and `ceiling` override its range.

    Example:
        >>> import numpy as np, soundfile
        >>> soundfile.write("a.wav", np.sin(np.arange(16_000) * np.pi / 40) / 2, 16_000)
        >>> rows = wenmai.speech.pitch_frames(wenmai.speech.Recordings("a.wav", voice="child"))
    """

    def __init__(
        self,
        inputs: Inputs,
        sheet: Inputs = (),
        *,
        speaker: str | None = None,
        group: str | None = None,
        textgrids: str | Path | None = None,
        channel: int | None = None,
        voice: str = "auto",
        floor: float | None = None,
        ceiling: float | None = None,
    ) -> None:
        require("soundfile")
        self.voice, self.channel = Voice(voice, floor, ceiling), channel
        self.textgrids = textgrids
        files = _audio_files(inputs)
        paths = [Path(file.origin) for file in files]
        sheets = [sheet] if isinstance(sheet, str | Path) else list(sheet)
        listed = read_rows(sheets, speaker, group)
        rows = match_rows(paths, listed)
        if sheets:
            _report_mismatches(files, rows, listed)
        grid_paths = _grid_paths(files, Path(textgrids)) if textgrids else paths
        self.items = [
            Recording(file.name, path, grid.with_suffix(".TextGrid"), row or SheetRow(), file.named)
            for file, path, grid, row in zip(files, paths, grid_paths, rows, strict=True)
        ]

    def require_groups(self) -> None:
        for column in ("group", "speaker"):
            if not any(getattr(item.row, column) for item in self.items):
                raise WenmaiError(
                    f"Groups are compared by speaker, and no recording has a {column}. Give "
                    f"`sheet=` a table with a column {column!r}, or name that with `{column}=`."
                )
        loose = [item.name for item in self.items if not (item.row.group and item.row.speaker)]
        note_files("Left out of the comparison, for want of a speaker or group", loose)

    def measure(
        self,
        task: str,
        function: Callable[[LoadedRecording], Value | None],
        *,
        skip_empty: bool = True,
        writes: bool = False,
    ) -> list[Outcome[Value]]:
        """Apply `function` to each recording, and name those with problems.

        A bad file in a folder is passed over. So is a silent or very short one, with `skip_empty`.
        `writes` says that TextGrids are to be made, so there need be none yet.
        """
        if self.textgrids and not writes and not any(item.textgrid_file() for item in self.items):
            example = self.items[0].grid_path
            raise WenmaiError(f"{self.textgrids} has no TextGrid that fits, such as {example}.")

        def attempt(recording: Recording) -> Outcome[Value] | Exception:
            try:
                sound = read_sound(recording.path, self.channel)
                problems = sound.problems()
                empty = skip_empty and not set(problems) <= {"clipped"}
                value = None if empty else function(LoadedRecording(recording, sound, problems))
            except (WenmaiError, OSError) as error:
                if recording.named or isinstance(error, MissingExtraError):
                    raise
                return error
            return Outcome(recording, value, problems)

        progress.stage(task, len(self.items))
        outcomes, errors = [], []
        for recording, result in zip(self.items, map_threads(attempt, self.items), strict=True):
            if isinstance(result, Exception):
                errors.append(result)
                result = Outcome(recording, None, [str(result)])
            outcomes.append(result)
            progress.advance()
        if len(errors) == len(outcomes):
            raise errors[0]
        _report_problems(outcomes)
        return outcomes


def as_recordings(given: "Recordings | Inputs") -> Recordings:
    return given if isinstance(given, Recordings) else Recordings(given)


def _report_mismatches(
    files: list[InputFile], rows: list[SheetRow | None], listed: list[SheetRow]
) -> None:
    unlisted = [file.name for file, row in zip(files, rows, strict=True) if row is None]
    if len(unlisted) == len(files):
        raise WenmaiError(
            f"No row of the sheet fits a recording such as {unlisted[0]}. Add a column `file`, or "
            "start each file's name with its speaker, or keep a folder for each speaker."
        )
    note_files("Not in the sheet", unlisted)
    used = {(row.file, row.speaker) for row in rows if row}
    absent = [row.file or row.speaker for row in listed if (row.file, row.speaker) not in used]
    note_files("In the sheet, but with no recording", absent)


def _report_problems(outcomes: Iterable[Outcome[Value]]) -> None:
    names = defaultdict(list)
    for outcome in outcomes:
        for problem in outcome.problems:
            names[problem].append(outcome.recording.name)
    for problem, files in names.items():
        if problem.endswith("."):  # An error, which names its own file.
            progress.note(f"Skipped: {problem}")
        else:
            note_files(problem[0].upper() + problem[1:], files)
