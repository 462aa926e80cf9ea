"""Tempo, pauses, melody and stress in real units, which normalising by sentence would hide.

They rest on syllable nuclei alone, so they mean the same in any language. None reads the timbre,
the noise floor, the absolute pitch or level, or the length of the text.
"""

import numpy as np

from wenmai.speech.contours import Contours
from wenmai.speech.pitch import runs
from wenmai.speech.summaries import (
    contrasts,
    correlation,
    deviation,
    gaps,
    lengths,
    mean,
    means_over,
    middles,
    present,
    quantile,
    slope,
)
from wenmai.speech.textgrid import Interval
from wenmai.speech.units import SpeechUnits

PAUSE_SECONDS = 0.25
_MODULATION_EDGES = (0, 1, 2, 4, 8, 16)
LOUDNESS_RANGE_DB = 25.0
_FASTEST_GLIDE = 150.0  # Semitones a second. Anything faster is a slip of the tracker.
WIDEST_SEMITONES = 10.0


def _series(name: str, seconds: np.ndarray) -> dict[str, float]:
    logs = np.log2(seconds)
    return {
        f"{name}_seconds": 2 ** mean(logs),
        f"{name}_sd": deviation(logs),
        f"{name}_pvi": mean(contrasts(logs)),
    }


def _modulation(name: str, values: np.ndarray, step: float) -> dict[str, float]:
    """Return the shares of a contour's variance at each pace of change."""
    size = max(len(values), round(8 / step))
    power = np.abs(np.fft.rfft(values - values.mean(), size)) ** 2
    bands = np.histogram(np.fft.rfftfreq(size, step), _MODULATION_EDGES, weights=power)[0]
    shares = bands / (bands.sum() or np.nan)
    return {
        f"{name}_modulation_{low}_{high}hz": share
        for low, high, share in zip(_MODULATION_EDGES, _MODULATION_EDGES[1:], shares, strict=False)
    }


def _timing(
    contours: Contours, syllables: list[Interval], nuclei: list[Interval]
) -> dict[str, float]:
    span = syllables[-1].end - syllables[0].start
    between = gaps(syllables)
    paused = between >= PAUSE_SECONDS
    pauses = between[paused]
    voiced = contours.voiced[contours.frames(syllables[0].start, syllables[-1].end)]
    voiced_runs, breaks = (
        np.diff(runs(flags)).ravel() * contours.step for flags in (voiced, ~voiced)
    )
    return {
        "speech_rate": len(syllables) / span,
        "articulation_rate": len(syllables) / (span - pauses.sum()),
        "pause_share": pauses.sum() / span,
        "pauses_per_syllable": len(pauses) / len(syllables),
        "gap_rms_seconds": np.sqrt(mean(between**2)),
        "voiced_share": voiced_runs.sum() / (span - pauses.sum()),
        **_series("syllable", lengths(syllables)),
        **_series("nucleus", lengths(nuclei)),
        **_series("beat", np.diff(middles(nuclei))[~paused]),
        **_series("voiced", voiced_runs),
        **_series("unvoiced", breaks[breaks < PAUSE_SECONDS]),
    }


def _melody(
    contours: Contours, semitones: np.ndarray, syllables: list[Interval], nuclei: list[Interval]
) -> dict[str, float]:
    span = contours.frames(syllables[0].start, syllables[-1].end)
    times = contours.times
    speed = np.diff(semitones, append=np.nan) / contours.step
    speed[np.abs(speed) > _FASTEST_GLIDE] = np.nan
    heights = means_over(nuclei, semitones, contours)
    glides = means_over(nuclei, speed, contours)
    inside = [semitones[contours.frames(item.start, item.end)] for item in syllables]
    within = np.array([deviation(values) for values in inside])
    pairs = list(zip(syllables, nuclei, strict=True))
    onsets = [syllable._replace(end=nucleus.start) for syllable, nucleus in pairs]
    codas = [syllable._replace(start=nucleus.end) for syllable, nucleus in pairs]
    known = ~np.isnan(semitones)
    joined = np.interp(times[span], times[known], semitones[known])
    return {
        "pitch_sd": deviation(semitones),
        "pitch_low": quantile(semitones, 0.1),
        "pitch_high": quantile(semitones, 0.9),
        "pitch_iqr": quantile(semitones, 0.75) - quantile(semitones, 0.25),
        "pitch_slope": slope(times, semitones),
        "pitch_speed": quantile(np.abs(speed), 0.5),
        "pitch_fastest_rise": quantile(speed, 0.9),
        "pitch_fastest_fall": quantile(speed, 0.1),
        "pitch_rising_share": mean(present(speed) > 0),
        "pitch_sd_in_syllable": quantile(within, 0.5),
        "pitch_step": mean(contrasts(heights)),
        "pitch_step_median": quantile(contrasts(heights), 0.5),
        "pitch_step_ratio": mean(contrasts(heights)) / (deviation(heights) + 0.1),
        "glide_mean": mean(glides),
        "glide_sd": deviation(glides),
        "glide_size": quantile(np.abs(glides), 0.5),
        "glide_with_height": correlation(glides, heights),
        "glide_in_onset": mean(means_over(onsets, speed, contours)),
        "glide_in_coda": mean(means_over(codas, speed, contours)),
        **_modulation("pitch", joined, contours.step),
    }


def _stress(
    contours: Contours, semitones: np.ndarray, syllables: list[Interval], nuclei: list[Interval]
) -> dict[str, float]:
    peaks = means_over(nuclei, contours.intensity, contours)
    heights, seconds = means_over(nuclei, semitones, contours), np.log(lengths(syllables))
    level = contours.intensity[contours.frames(syllables[0].start, syllables[-1].end)]
    level = np.maximum(level - peaks.max(), -LOUDNESS_RANGE_DB)
    places = (middles(nuclei) - middles(syllables)) / lengths(syllables)
    return {
        "loudness_sd": deviation(peaks),
        "loudness_step": mean(contrasts(peaks)),
        "loudness_slope": slope(middles(nuclei), peaks),
        "loudness_speed": mean(np.abs(np.diff(level))) / contours.step,
        "loudness_rising_share": mean(np.diff(level)[np.diff(level) != 0] > 0),
        "nucleus_place": mean(places),
        "loudness_with_length": correlation(peaks, seconds),
        "loudness_with_pitch": correlation(peaks, heights),
        "pitch_with_length": correlation(heights, seconds),
        **_modulation("loudness", 10 ** (level / 20), contours.step),
    }


def delivery_features(contours: Contours, syllables: SpeechUnits) -> dict[str, float]:
    """Return the features of a recording that has at least one syllable."""
    nuclei = syllables.nuclei
    semitones = contours.semitones.clip(-WIDEST_SEMITONES, WIDEST_SEMITONES)
    return (
        _timing(contours, syllables.words, nuclei)
        | _melody(contours, semitones, syllables.words, nuclei)
        | _stress(contours, semitones, syllables.words, nuclei)
    )
