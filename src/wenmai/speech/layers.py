"""The 200 features of Su, Tseng and Jang (2014): five measures, two layers, twenty statistics."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import pairwise, product

import numpy as np

from wenmai.speech import summaries
from wenmai.speech.contours import Contours
from wenmai.speech.units import SpeechUnits

MEASURES = ("f0", "duration", "intensity", "duration_residual", "f0_residual")
LAYERS = ("word", "sentence")
_VALUE_EDGES = np.array([-1.25, -0.75, -0.25, 0.25, 0.75, 1.25])
_CONTRAST_EDGES = np.array([0.3, 0.6, 0.9, 1.2, 1.5, 1.8])
_STATISTICS = (
    *("mean", "sd", "max", "min", "range", "pvi"),
    *(f"{what}_bin{number}" for what in ("mean", "pvi") for number in range(1, 8)),
)
LAYER_FEATURES = ["_".join(parts) for parts in product(LAYERS, MEASURES, _STATISTICS)]
_LONGEST_SENTENCE_SECONDS = 20.0
_SHORTEST_SENTENCE_SECONDS = 2.0
_SENTENCE_PAUSE_SECONDS = 0.35


def _phone_name(label: str) -> str:
    """Drop the digit of stress or tone, whose effect on length is what we look for."""
    return label.rstrip("0123456789")


def usual_lengths(utterances: Iterable[SpeechUnits]) -> dict[str, float]:
    """Return each phone's mean length, smoothed by one more token of the mean of all."""
    found = defaultdict(list)
    for units in utterances:
        for phone in units.phones:
            found[_phone_name(phone.label)].append(phone.end - phone.start)
    overall = sum(map(sum, found.values())) / max(1, sum(map(len, found.values())))
    return {name: (sum(values) + overall) / (len(values) + 1) for name, values in found.items()}


def _sentences(units: SpeechUnits) -> Iterator[tuple[SpeechUnits, np.ndarray]]:
    """Yield each sentence with its phones' word numbers. A long recording is cut at pauses."""
    words, middles = units.words, summaries.middles(units.phones)
    owners = np.searchsorted([word.start for word in words], middles, "right") - 1
    inside = (owners >= 0) & (middles <= np.array([word.end for word in words])[owners])
    is_long = words[-1].end - words[0].start > _LONGEST_SENTENCE_SECONDS
    first = 0
    for last, pause in enumerate([*summaries.gaps(words), np.inf]):
        ripe = is_long and words[last].end - words[first].start >= _SHORTEST_SENTENCE_SECONDS
        if pause == np.inf or (ripe and pause >= _SENTENCE_PAUSE_SECONDS):
            span = np.arange(*np.searchsorted(owners, [first, last + 1]))
            kept = span[inside[span]]
            if len(kept):
                phones = [units.phones[number] for number in kept]
                yield SpeechUnits(words[first : last + 1], phones), owners[kept]
            first = last + 1


def _six_statistics(values: np.ndarray) -> list[float]:
    values = summaries.present(values)
    if not len(values):
        return [np.nan] * 6
    plain = values.tolist()  # Words are so short that lists beat arrays.
    centre, high, low = sum(plain) / len(plain), max(plain), min(plain)
    if len(plain) == 1:
        return [centre, np.nan, high, low, np.nan, np.nan]
    spread = (sum((value - centre) ** 2 for value in plain) / len(plain)) ** 0.5
    steps = sum(abs(after - before) for before, after in pairwise(plain))
    return [centre, spread, high, low, high - low, steps / (len(plain) - 1)]


def _shares(values: np.ndarray, edges: np.ndarray) -> np.ndarray:
    counts = np.bincount(np.digitize(summaries.present(values), edges), minlength=len(edges) + 1)
    return counts / (counts.sum() or np.nan)


def _word_layer(by_word: list[np.ndarray]) -> list[float]:
    table = np.array([_six_statistics(values) for values in by_word]).T
    histograms = *_shares(table[0], _VALUE_EDGES), *_shares(table[-1], _CONTRAST_EDGES)
    return [*map(summaries.mean, table), *histograms]


def _sentence_layer(values: np.ndarray) -> list[float]:
    steps = summaries.contrasts(values)
    return [
        *_six_statistics(values),
        *_shares(values, _VALUE_EDGES),
        *_shares(steps, _CONTRAST_EDGES),
    ]


def _sentence_features(
    units: SpeechUnits,
    owners: np.ndarray,
    contours: Contours,
    semitones: np.ndarray,
    usual: Mapping[str, float],
) -> list[float]:
    phones = units.phones
    f0, lengths = summaries.means_over(phones, semitones, contours), summaries.lengths(phones)
    times = summaries.middles(phones)
    measures = (
        f0,
        lengths,
        summaries.means_over(phones, contours.intensity, contours),
        lengths - [usual[_phone_name(phone.label)] for phone in phones],
        f0 - times * summaries.slope(times, f0),
    )
    starts = np.flatnonzero(np.diff(owners, prepend=-1))
    word_layer, sentence_layer = [], []
    for name, measure in zip(MEASURES, measures, strict=True):
        scores = summaries.standardised(measure)
        word_layer += _word_layer(np.split(scores, starts[1:]))
        # A word's length is the sum of its phones'; its pitch and loudness are means over time.
        if name.startswith("duration"):
            words = np.add.reduceat(scores, starts)
        else:
            known = np.add.reduceat(lengths * ~np.isnan(scores), starts)
            words = np.add.reduceat(np.nan_to_num(scores) * lengths, starts)
            words /= np.where(known > 0, known, np.nan)
        sentence_layer += _sentence_layer(words)
    return word_layer + sentence_layer


def layer_features(
    contours: Contours, units: SpeechUnits, usual: Mapping[str, float]
) -> np.ndarray:
    """Return the values of `LAYER_FEATURES`. `usual` is from `usual_lengths`."""
    semitones = contours.semitones
    sentences = _sentences(units) if units.words else ()
    rows = [_sentence_features(*sentence, contours, semitones, usual) for sentence in sentences]
    if len(rows) == 1:
        return np.array(rows[0])
    return np.array(list(map(summaries.mean, np.reshape(rows, (-1, len(LAYER_FEATURES))).T)))
