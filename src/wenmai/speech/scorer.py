"""The model of experts' prosody scores: support vector regression, with and without the text."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from wenmai.errors import WenmaiError
from wenmai.estimator import Estimator
from wenmai.files.models import SHIPPED, Stored, load_stored, nest
from wenmai.files.options import ReadOptions
from wenmai.speech.align import Alignment
from wenmai.speech.delivery import PAUSE_SECONDS
from wenmai.speech.scaling import Scaler
from wenmai.speech.summaries import correlation, gaps, lengths, mean
from wenmai.speech.units import SpeechUnits

Features = Mapping[str, float]
_KERNEL_WIDTH = 0.3
_COST = 2.0
_HESITATION_SECONDS = 0.05
_SQUEEZED_SECONDS = 0.035
_READING = "reading_"


def reading_features(alignment: Alignment, syllables: SpeechUnits) -> dict[str, float]:
    """Return what only the text tells: the true rate, stops between words, and how sounds fit."""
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


class ProsodyScorer(Estimator):
    """A model from a reading's features to a score from 0 to 10. It starts as the shipped one.

    Its part `sound` reads the delivery features, and `text` the reading features too.
    """

    kind = "prosody"

    @cached_property
    def _parts(self) -> Stored:
        return load_stored(SHIPPED / f"{self.kind}.safetensors", self.kind, self.format_version)

    def stored(self) -> Stored:
        return self._parts

    @classmethod
    def restored(cls, stored: Stored) -> Self:
        scorer = cls()
        scorer._parts = stored
        return scorer

    def read_examples(self, data: Any, reading: ReadOptions) -> tuple[Any, Any]:
        raise WenmaiError(
            "A prosody model is trained and evaluated in Python, on features of recordings, and "
            "not on files."
        )

    def fit(self, X: Sequence[Features], y: Any = None) -> Self:
        read = [number for number, row in enumerate(X) if _has_text(row)]
        if not read or y is None or len(y) != len(X):
            raise WenmaiError("Training needs a score for each reading, and the text of some.")
        names, scores = list(X[read[0]]), np.asarray(y, float)
        sound = _fit(X, [name for name in names if not name.startswith(_READING)], scores)
        text = _fit([X[number] for number in read], names, scores[read])
        self._parts = nest({"sound": sound, "text": text})
        return self

    def predict(self, X: Sequence[Features]) -> np.ndarray:
        scores = []
        for row in X:
            arrays, settings = self._parts.part("text" if _has_text(row) else "sound")
            values = _matrix([row], settings["features"]).clip(arrays["least"], arrays["most"])
            point = Scaler(*(arrays[name] for name in Scaler._fields))(values)
            kernel = np.exp(-settings["gamma"] * ((arrays["supports"] - point) ** 2).sum(axis=1))
            scores.append(kernel @ arrays["weights"] + settings["bias"])
        return np.clip(scores, 0, 10)

    def evaluate(self, X: Any, y: Any = None, *, details: bool = False) -> pd.DataFrame:
        """Return Pearson's r and the mean absolute error, or with `details` each reading's."""
        rows = pd.DataFrame({"score": self.predict(X), "expected": np.asarray(y, float)})
        rows["error"] = (rows.score - rows.expected).abs()
        r = correlation(rows.score.to_numpy(), rows.expected.to_numpy())
        return rows if details else pd.DataFrame({"r": [r], "error": rows.error.mean()})
