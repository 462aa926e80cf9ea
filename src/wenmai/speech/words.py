"""A recording's words: from its TextGrid, which the user may have corrected, or by alignment."""

import pandas as pd

from wenmai.files.walk import Inputs
from wenmai.speech.align import align
from wenmai.speech.contours import measure_contours
from wenmai.speech.pronounce import is_latin, spoken_words
from wenmai.speech.recordings import (
    LoadedRecording,
    Recording,
    Recordings,
    as_recordings,
    note_files,
)
from wenmai.speech.textgrid import TextGrid, Tier, write_textgrid
from wenmai.speech.units import SpeechUnits, find_syllables, units_in

UNALIGNED = "could not be aligned to its transcript"


def in_other_language(recording: Recording, text: str) -> bool:
    language = recording.row.language.casefold() or "en"
    return not (is_latin(text) and language.startswith(("en", "英")))


def is_english(recording: Recording, text: str) -> bool:
    return not in_other_language(recording, text) and bool(spoken_words(text))


def marked_units(take: LoadedRecording) -> SpeechUnits:
    grid = take.recording.textgrid(take.sound)
    return units_in(grid) if grid else SpeechUnits([], [])


def aligned_units(take: LoadedRecording, text: str) -> SpeechUnits | None:
    if not is_english(take.recording, text):
        return None
    alignment = align(take.sound, text)
    if alignment is None:
        take.problems.append(UNALIGNED)
    return alignment.units if alignment else None


def words_and_phones(take: LoadedRecording) -> SpeechUnits | None:
    marked = marked_units(take)
    if marked.words and marked.phones:
        return marked
    text = take.recording.transcript() or " ".join(word.label for word in marked.words)
    return aligned_units(take, text)


def write_alignments(recordings: Recordings | Inputs, text: str | None = None) -> pd.DataFrame:
    """Write a TextGrid for each of the `recordings` that has none, and return a row for each.

    It has words and phones, or else syllables. `text` is what every recording says.

    Example:
        >>> import numpy as np, soundfile
        >>> soundfile.write("a.wav", np.sin(np.arange(16_000) * np.pi / 40) / 2, 16_000)
        >>> wenmai.speech.write_alignments("a.wav")["units"][0]
        'syllables'
    """
    study = as_recordings(recordings)

    def write(take: LoadedRecording) -> dict[str, object]:
        if existing := take.recording.textgrid_file():
            return {"textgrid": str(existing), "units": "kept"}
        names, units = ("words", "phones"), aligned_units(take, text or take.recording.transcript())
        if units is None:
            contours = measure_contours(take.sound, study.voice)
            names, units = ("syllables", "parts"), find_syllables(take.sound, contours)
        path, tiers = take.recording.grid_path, list(map(Tier, names, units))
        write_textgrid(TextGrid(0.0, take.sound.seconds, tiers), path)
        return {"textgrid": str(path), "units": names[0], "count": len(units.words)}

    rows = pd.DataFrame(
        [
            {"file": each.recording.name, **(each.value or {}), "problem": each.problem}
            for each in study.measure("Aligning", write, writes=True)
        ],
        columns=["file", "textgrid", "units", "count", "problem"],
    )
    note_files("Left alone, since they have a TextGrid", list(rows.file[rows.units == "kept"]))
    return rows.astype({"count": "Int64"})
