"""Pitch and voicing: the best path through each frame's candidate periods."""

from typing import Any

import numpy as np

from wenmai.compiled.kernel import inlined, kernel
from wenmai.compiled.threads import map_threads
from wenmai.speech.periodicity import CANDIDATES, PitchCandidates, find_candidates
from wenmai.speech.sound import Sound

_UNVOICED = CANDIDATES
_PIECE_SECONDS = 20.0
_LEVEL_BLOCK_SECONDS = 2.0
_LEVEL_RANGE_DB = 15.0
_FAINTEST_POWER = 1e-12
_COST_STEP = 0.005
# The path's costs, in units of correlation, for frames `_COST_STEP` apart.
_VOICING_COST = 0.4
_KNEE_DB = -16.0  # Against the loudest sound nearby.
_PER_DB_BELOW = 0.027
_PER_DB_ABOVE = 0.011
_MULTIPLE_COST = 0.8  # For a period that is only a multiple of a strong shorter one.
_WIDEST_MARGIN = 0.15  # How much weaker the shorter one may be.
_NARROWEST_MARGIN = 0.06
_STEADINESS_SHARE = 0.2
_PER_OCTAVE_JUMPED = 2.0
_SWITCH_COST = 0.9
_LEAST_STEADINESS = 0.65  # What a voiced run must reach somewhere.


@inlined
def _merit(found: Any, frame: int, place: int) -> Any:
    hertz, strength, shorter = found.hertz[frame, place], found.strength[frame, place], 0.0
    for other in range(CANDIDATES):
        ratio = found.hertz[frame, other] / hertz
        if ratio > 1.5 and abs(ratio - np.rint(ratio)) < 0.06 * ratio:
            shorter = max(shorter, found.strength[frame, other])
    blend = strength + _STEADINESS_SHARE * (found.steadiness[frame, place] - strength)
    # In a clean sound even a small lead is real: a cry's second harmonic often dwarfs its first.
    margin = min(_WIDEST_MARGIN, _NARROWEST_MARGIN + 1 - strength)
    return blend - _MULTIPLE_COST * max(0.0, shorter - strength + margin)


@kernel
def _best_path(found: Any, octaves: Any, bias: Any, weight: float) -> Any:
    """Return each frame's state, by Viterbi search over the candidates and an unvoiced state."""
    back = np.empty((len(bias), CANDIDATES + 1), np.uint8)
    before, now = np.full(CANDIDATES + 1, -np.inf), np.empty(CANDIDATES + 1)
    before[_UNVOICED] = 0
    for frame in range(len(bias)):
        switch = _SWITCH_COST if frame else 0.0
        now[_UNVOICED], back[frame, _UNVOICED] = before[_UNVOICED], _UNVOICED
        for place in range(CANDIDATES):
            if before[place] - switch > now[_UNVOICED]:
                now[_UNVOICED], back[frame, _UNVOICED] = before[place] - switch, place
            now[place] = -np.inf
            if not found.strength[frame, place]:
                continue
            best, source = before[_UNVOICED] - switch, _UNVOICED
            for other in range(CANDIDATES):
                jump = abs(octaves[frame, place] - octaves[frame - 1, other])
                total = before[other] - _PER_OCTAVE_JUMPED * jump
                if total > best:
                    best, source = total, other
            now[place] = best + weight * (_merit(found, frame, place) + bias[frame])
            back[frame, place] = source
        before, now = now, before
    path, state = np.empty(len(bias), np.int64), _UNVOICED
    for place in range(CANDIDATES):
        if before[place] > before[state]:
            state = place
    for frame in range(len(bias) - 1, -1, -1):
        path[frame], state = state, back[frame, state]
    return path


def runs(flags: np.ndarray) -> np.ndarray:
    """Return a row of (start, end) for each stretch of true values."""
    return np.flatnonzero(np.diff(flags, prepend=False, append=False)).reshape(-1, 2)


def _level_db(found: PitchCandidates, step: float) -> np.ndarray:
    """Return levels against the loudest periodic sound nearby, so that a knock mutes nothing."""
    level = 10 * np.log10(np.maximum(found.power, _FAINTEST_POWER))
    periodic = found.steadiness.max(axis=1) > _LEAST_STEADINESS
    block = max(1, round(_LEVEL_BLOCK_SECONDS / step))
    peaks = np.maximum.reduceat(np.where(periodic, level, -120), np.arange(0, len(level), block))
    nearby = np.maximum(peaks, peaks.max() - _LEVEL_RANGE_DB)
    nearby[1:] = np.maximum(nearby[1:], peaks[:-1])
    nearby[:-1] = np.maximum(nearby[:-1], peaks[1:])
    return np.minimum(0, level - nearby[np.arange(len(level)) // block])


def _choose(found: PitchCandidates, step: float) -> np.ndarray:
    above_knee = _level_db(found, step) - _KNEE_DB
    bias = above_knee * np.where(above_knee < 0, _PER_DB_BELOW, _PER_DB_ABOVE)
    bias[found.power < _FAINTEST_POWER] = -np.inf
    octaves = np.log2(found.hertz)
    path = _best_path(found, octaves, bias - _VOICING_COST, step / _COST_STEP)
    chosen = np.arange(len(path)), path % CANDIDATES
    f0 = np.where(path == _UNVOICED, np.nan, found.hertz[chosen].astype(float))
    steadiness = found.steadiness[chosen]
    for start, end in runs(path != _UNVOICED):
        if steadiness[start:end].max() < _LEAST_STEADINESS:
            f0[start:end] = np.nan
    return f0


def track_pitch(sound: Sound, floor: float, ceiling: float, step: float) -> np.ndarray:
    """Return hertz at 0, `step`, 2 × `step`… seconds, and NaN where the sound is unvoiced."""
    times = np.arange(int(sound.seconds / step + 1e-9) + 1) * step
    size = max(1, int(_PIECE_SECONDS / step))

    def search(start: int) -> PitchCandidates:
        piece = times[start : start + size]
        return find_candidates(sound.samples, sound.rate, piece, floor, ceiling)

    pieces = map_threads(search, range(0, len(times), size))
    return _choose(PitchCandidates(*map(np.concatenate, zip(*pieces, strict=True))), step)
