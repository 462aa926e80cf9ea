"""`speech score`: a learner's prosody, and where it departs from a model reading."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

import numpy as np
import pandas as pd

from wenmai.errors import WenmaiError
from wenmai.files.walk import Inputs
from wenmai.speech.align import align
from wenmai.speech.contours import Voice, measure_contours
from wenmai.speech.delivery import delivery_features
from wenmai.speech.differences import COLUMNS, AlignedReading, Differences, compare_readings
from wenmai.speech.pronounce import spoken_words
from wenmai.speech.recordings import LoadedRecording, Outcome, Recordings, as_recordings
from wenmai.speech.scorer import Features, ProsodyScorer, reading_features
from wenmai.speech.sound import Sound
from wenmai.speech.textgrid import Interval
from wenmai.speech.units import find_syllables
from wenmai.speech.words import UNALIGNED, aligned_units, in_other_language, marked_units

_LEAST_SYLLABLES = 2
_SCORER = ProsodyScorer()


class ScoredReading(NamedTuple):
    score: float
    basis: str | None
    reading: AlignedReading
    differences: Differences | None


def measure_reading(sound: Sound, text: str, voice: Voice) -> tuple[AlignedReading, Features]:
    """Return the reading, with words if aligned, and its features if it has syllables enough."""
    contours = measure_contours(sound, voice)
    syllables = find_syllables(sound, contours)
    if len(syllables.words) < _LEAST_SYLLABLES:
        return AlignedReading(contours, []), {}
    features, alignment = delivery_features(contours, syllables), align(sound, text)
    if alignment:
        features |= reading_features(alignment, syllables)
    return AlignedReading(contours, alignment.units.words if alignment else []), features


def _said(words: list[Interval]) -> list[list[str]]:
    return [spoken_words(word.label) for word in words]


def _score(
    take: LoadedRecording, text: str | None, model: AlignedReading | None, voice: Voice
) -> ScoredReading:
    marked = marked_units(take).words
    text = text or take.recording.transcript()
    text = text or " ".join(word.label for word in marked or (model.words if model else []))
    foreign = in_other_language(take.recording, text)
    reading, features = measure_reading(take.sound, "" if foreign else text, voice)
    score, basis = np.nan, None
    if foreign:
        take.problems.append("not scored, since the model knows only English")
    elif not features:
        take.problems.append("too few syllables to score")
    else:
        score = float(_SCORER.predict([features])[0])
        basis = "text" if reading.words else "sound"
        if text.strip() and not reading.words:
            take.problems.append(UNALIGNED)
    reading = reading._replace(words=marked or reading.words)
    if model and _said(reading.words) == _said(model.words):
        return ScoredReading(score, basis, reading, compare_readings(reading, model))
    if model:
        take.problems.append("not compared, since the model reading's words were not found in it")
    return ScoredReading(score, basis, reading, None)


def _model_reading(path: str | Path, text: str | None, study: Recordings) -> AlignedReading:
    """Read the model. It is another voice and device, so the learners' settings do not apply."""

    def read(take: LoadedRecording) -> AlignedReading | None:
        said = text or take.recording.transcript() or study.items[0].transcript()
        units = marked if (marked := marked_units(take)).words else aligned_units(take, said)
        return AlignedReading(measure_contours(take.sound), units.words) if units else None

    if Path(path).is_dir():
        raise WenmaiError(f"{path} is a folder. The model reading is one recording.")
    if reading := Recordings(path).measure("Reading the model", read)[0].value:
        return reading
    raise WenmaiError(
        f"The words of the model reading {path} were not found. Give what it says, in English, "
        "with `text=`, or put a TextGrid with a tier `words` beside it."
    )


@dataclass(frozen=True)
class Scores:
    """The scores of readings. Each of `TABLES` is a DataFrame."""

    TABLES: ClassVar = ("scores", "words")

    outcomes: list[Outcome[ScoredReading]]
    model: AlignedReading | None

    @cached_property
    def scores(self) -> pd.DataFrame:
        rows = []
        for each in self.outcomes:
            row: dict[str, Any] = {"file": each.recording.name, "problem": each.problem}
            if each.value:
                row |= {"score": round(each.value.score, 2), "basis": each.value.basis}
                if differences := each.value.differences:
                    row["length_ratio"] = differences.length_ratio
                    row |= {f"{kind}_words": words for kind, words in differences.named.items()}
            rows.append(row)
        compared = ["pitch_words", "length_words", "loudness_words", "pause_words", "length_ratio"]
        columns = ["file", "score", "basis", *(compared if self.model else []), "problem"]
        return pd.DataFrame(rows, columns=columns)

    @cached_property
    def words(self) -> pd.DataFrame:
        if not self.model:
            raise WenmaiError(
                "Words are compared with a model reading. Name one with `reference=`."
            )
        tables = [
            each.value.differences.table.assign(file=each.recording.name)
            for each in self.outcomes
            if each.value and each.value.differences
        ]
        rows = pd.concat(tables, ignore_index=True) if tables else pd.DataFrame()
        return rows.reindex(columns=["file", *COLUMNS])

    def available(self) -> list[str]:
        return list(self.TABLES) if self.model else ["scores"]


def score_readings(
    recordings: Recordings | Inputs, text: str | None = None, reference: str | Path | None = None
) -> Scores:
    """Return the `scores` of `recordings`, and the `words` that differ from a model reading.

    `text` is what every recording says, and `reference` is the audio file of a model reading.

    Example:
        >>> import numpy as np, soundfile
        >>> soundfile.write("a.wav", np.sin(np.arange(16_000) * np.pi / 40) / 2, 16_000)
        >>> wenmai.speech.score_readings("a.wav").scores["problem"][0]
        'too few syllables to score'
    """
    study = as_recordings(recordings)
    model = _model_reading(reference, text, study) if reference else None
    outcomes = study.measure("Scoring", lambda take: _score(take, text, model, study.voice))
    return Scores(outcomes, model)
