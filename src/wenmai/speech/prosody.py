"""`speech prosody`: each recording's features, all over one kind of unit."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from wenmai.errors import WenmaiError, require_choice
from wenmai.files.walk import Inputs
from wenmai.speech.contours import Contours, band_powers, measure_contours
from wenmai.speech.delivery import delivery_features
from wenmai.speech.layers import LAYER_FEATURES, layer_features, usual_lengths
from wenmai.speech.recordings import (
    LoadedRecording,
    Outcome,
    Recording,
    Recordings,
    as_recordings,
    note_files,
)
from wenmai.speech.shapes import shape_features
from wenmai.speech.sound import Sound, decibels
from wenmai.speech.units import SpeechUnits, find_syllables
from wenmai.speech.words import is_english, words_and_phones

FEATURE_SETS = ("published", "delivery", "shapes", "all")
NO_SPEECH = "no syllables found"
_NOISE_EDGES = np.linspace(0, 8000, 17)
_QUIET_SHARE = 0.1


class MeasuredUtterance(NamedTuple):
    contours: Contours
    syllables: SpeechUnits
    words: SpeechUnits | None
    noise: np.ndarray


@dataclass(frozen=True)
class Prosody:
    """The features of each outcome that was measured, in a row under that outcome's number."""

    outcomes: list[Outcome[MeasuredUtterance]]
    units: str
    features: pd.DataFrame

    def table(self) -> pd.DataFrame:
        labels = pd.DataFrame(
            {**each.recording.labels(), "units": self.units, "problem": each.problem}
            for each in self.outcomes
        )
        return labels.join(self.features)


def _background(sound: Sound, contours: Contours) -> np.ndarray:
    """Return the spectrum of the quietest frames, which tells of the room and microphone alone."""
    powers = band_powers(sound, _NOISE_EDGES, len(contours.f0))
    quietest = np.argsort(powers.sum(axis=1))[: max(1, round(_QUIET_SHARE * len(powers)))]
    return np.maximum(decibels(powers[quietest].mean(axis=0, dtype=float)), -40)


def _may_have_words(recording: Recording) -> bool:
    try:
        return bool(recording.textgrid_file()) or is_english(recording, recording.transcript())
    except (WenmaiError, OSError):
        return True  # The fault is reported when the recording is measured.


def _note_syllables(wordless: list[str], total: int) -> None:
    if len(wordless) < total:
        note_files(
            "All recordings are measured over syllables, so that they can be compared. With "
            '`units="words"`, these, which have no words and phones, would be left out',
            wordless,
        )


def _choose_units(outcomes: list[Outcome[MeasuredUtterance]], asked: str) -> str:
    measured = [each for each in outcomes if each.value]
    wordless = [each for each in measured if each.value and not each.value.words]
    names = [each.recording.name for each in wordless]
    if asked == "auto":
        _note_syllables(names, len(measured))
        return "syllables" if wordless or not measured else "words"
    if asked == "words":
        if len(wordless) == len(measured):
            raise WenmaiError(
                "No recording has words and phones. Give TextGrids with the tiers `words` and "
                '`phones`, or English transcripts, or use `units="syllables"`.'
            )
        note_files("Left out, for want of words and phones", names)
        for each in wordless:
            each.value = None
            each.problems.append("no words and phones")
    return asked


def measure_prosody(study: Recordings, units: str, features: str) -> Prosody:
    require_choice("kind of unit", units, ("auto", "words", "syllables"))
    require_choice("set of features", features, FEATURE_SETS)
    published = features in ("published", "all")
    if not published:
        units = "syllables"
    if units == "auto" and (bare := [r.name for r in study.items if not _may_have_words(r)]):
        _note_syllables(bare, len(study.items))
        units = "syllables"

    def measure(take: LoadedRecording) -> MeasuredUtterance | None:
        contours = measure_contours(take.sound, study.voice)
        syllables = find_syllables(take.sound, contours)
        if not syllables.words:
            take.problems.append(NO_SPEECH)
            return None
        words = None if units == "syllables" else words_and_phones(take)
        return MeasuredUtterance(contours, syllables, words, _background(take.sound, contours))

    outcomes = study.measure("Measuring prosody", measure)
    kind = _choose_units(outcomes, units)
    measured = {number: each.value for number, each in enumerate(outcomes) if each.value}
    tables = []
    if published:
        chosen = [
            each.words if kind == "words" and each.words else each.syllables
            for each in measured.values()
        ]
        usual = usual_lengths(chosen)
        pairs = zip(measured.values(), chosen, strict=True)
        rows = [layer_features(each.contours, its, usual) for each, its in pairs]
        tables.append(pd.DataFrame(rows, list(measured), LAYER_FEATURES, float))
    for name, compute in (("delivery", delivery_features), ("shapes", shape_features)):
        if features in (name, "all"):
            named = [compute(each.contours, each.syllables) for each in measured.values()]
            tables.append(pd.DataFrame(named, list(measured)))
    return Prosody(outcomes, kind, pd.concat(tables, axis=1))


def prosody_features(
    recordings: Recordings | Inputs, *, units: str = "auto", features: str = "published"
) -> pd.DataFrame:
    """Return a row of prosodic features for each of the `recordings`.

    Args:
        units: "words", "syllables", or "auto" for words where every recording has them.
        features: "published" (the 200), "delivery", "shapes" or "all".

    Example:
        >>> import numpy as np, soundfile
        >>> soundfile.write("a.wav", np.sin(np.arange(16_000) * np.pi / 40) / 2, 16_000)
        >>> rows = wenmai.speech.prosody_features("a.wav", features="delivery")
    """
    return measure_prosody(as_recordings(recordings), units, features).table()
