"""The model of experts' prosody scores: support vector regression, with and without the text."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Self

import numpy as np

from wenmai.files.models import SHIPPED, Stored, load_stored, nest, save_stored
from wenmai.speech.align import Alignment
from wenmai.speech.delivery import PAUSE_SECONDS
from wenmai.speech.scaling import Scaler
from wenmai.speech.summaries import gaps, lengths, mean
from wenmai.speech.units import SpeechUnits

KIND, VERSION = "prosody", 1
Features = Mapping[str, float]

_KERNEL_WIDTH = 0.3
_COST = 2.0
_HESITATION_SECONDS = 0.05
_SQUEEZED_SECONDS = 0.035
_READING = "reading_"


def reading_features(alignment: Alignment, syllables: SpeechUnits) -> dict[str, float]:
    """What only the text can tell: the true rate, stops between words, and how well sounds fit."""
    words, phones = alignment.units
    seconds, between, misfit = lengths(phones), gaps(words), 1 - np.minimum(alignment.fits, 0)
    span = words[-1].end - words[0].start
    vowel = np.array([phone.label[0] in "AEIOU" for phone in phones])
    found = {
        "misfit": np.log(misfit.mean()),
        "vowel_misfit": np.log(mean(misfit[vowel])),
        "consonant_misfit": np.log(mean(misfit[~vowel])),
        "median_misfit": np.log(np.median(misfit)),
        "timed_misfit": np.log(misfit @ seconds / seconds.sum()),
        "rate": np.log(len(phones) / span),
        "articulation_rate": np.log(len(phones) / seconds.sum()),
        "gap_share": between.sum() / span,
        "hesitations": mean(between > _HESITATION_SECONDS),
        "pauses": mean(between > PAUSE_SECONDS),
        "phone_sd": np.log(seconds).std(),
        "vowel_length": mean(np.log(seconds[vowel])),
        "consonant_length": mean(np.log(seconds[~vowel])),
        "squeezed_phones": mean(seconds < _SQUEEZED_SECONDS),
        "extra_syllables": np.log(len(syllables.words) / max(1, vowel.sum())),
    }
    return {_READING + name: value for name, value in found.items()}


def _matrix(rows: Sequence[Features], names: list[str]) -> np.ndarray:
    return np.array([[row[name] for name in names] for row in rows], float)


def _has_text(row: Features) -> bool:
    return any(name.startswith(_READING) for name in row)


def _fit(rows: Sequence[Features], names: list[str], scores: np.ndarray) -> Stored:
    from sklearn.svm import SVR

    matrix = _matrix(rows, names)
    scale = Scaler.fit(matrix)
    scale = scale.weighted(np.abs((scores - scores.mean()) @ scale(matrix)))
    gamma = _KERNEL_WIDTH / len(names)
    model = SVR(gamma=gamma, C=_COST).fit(scale(matrix), scores)
    # Past the range that training saw, the kernel would fade and the score fall back to the mean.
    least, most = np.nanquantile(matrix, [0.01, 0.99], axis=0)
    arrays = scale._asdict() | {"least": least, "most": most, "weights": model.dual_coef_[0]}
    arrays["supports"] = model.support_vectors_.astype(np.float32)
    return Stored(arrays, {"features": names, "gamma": gamma, "bias": float(model.intercept_[0])})


@dataclass(frozen=True)
class ProsodyScorer:
    """Its part `sound` reads the delivery features, and `text` the reading features too."""

    stored: Stored

    @classmethod
    def train(cls, rows: Sequence[Features], scores: np.ndarray) -> Self:
        read = [number for number, row in enumerate(rows) if _has_text(row)]
        names = list(rows[read[0]])
        sound = _fit(rows, [name for name in names if not name.startswith(_READING)], scores)
        text = _fit([rows[number] for number in read], names, scores[read])
        return cls(nest({"sound": sound, "text": text}))

    def save(self, path: str | Path) -> None:
        save_stored(path, KIND, VERSION, self.stored)

    def score(self, row: Features) -> float:
        """From 0 to 10."""
        arrays, settings = self.stored.part("text" if _has_text(row) else "sound")
        values = _matrix([row], settings["features"]).clip(arrays["least"], arrays["most"])
        point = Scaler(*(arrays[name] for name in Scaler._fields))(values)
        nearness = np.exp(-settings["gamma"] * ((arrays["supports"] - point) ** 2).sum(axis=1))
        return float(np.clip(nearness @ arrays["weights"] + settings["bias"], 0, 10))


@cache
def shipped_scorer() -> ProsodyScorer:
    return ProsodyScorer(load_stored(SHIPPED / f"{KIND}.safetensors", KIND, VERSION))
