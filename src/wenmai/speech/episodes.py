"""One recording's episodes of phonation, each measured whole and in three parts."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from wenmai.errors import WenmaiError
from wenmai.speech.contours import Contours, Voice, measure_contours
from wenmai.speech.phonation import INSPIRATION, PHONATION, find_sounds, joined, within
from wenmai.speech.recordings import LoadedRecording
from wenmai.speech.sound import SHORTEST_SECONDS, Sound
from wenmai.speech.spectrum import TOP_HERTZ, Spectrum, bin_edges, splice
from wenmai.speech.summaries import lengths, quantile
from wenmai.speech.textgrid import Interval, TextGrid, Tier, write_textgrid

WHOLE, PARTS = "whole", ("first", "middle", "last")
TIMING = ("seconds", "phonation_seconds", "phonation_percent")
_LOW_PITCH_QUANTILE, _PITCH_SLACK = 0.25, 0.85
_KEPT = {PHONATION, "p", "cry", "c", "voice", "sounding"}
_REMOVED = {INSPIRATION, "i", "breath", "silence", "silent", "sil", "noise", "x"}

# A row of measures, with its spectrum under "levels".
EpisodePart = dict[str, Any]


def _corrected(take: LoadedRecording) -> tuple[list[Interval] | None, list[Interval] | None]:
    """Return the phonation and the episodes that the recording's TextGrid gives."""
    grid = take.recording.textgrid(take.sound)
    if grid is None:
        return None, None
    marked = grid.labelled(PHONATION, "silences", "cry")
    episodes = grid.labelled("episodes", "episode")
    if marked is None:
        take.problems.append("its TextGrid has no tier `phonation`, so phonation was detected")
        return None, episodes
    for item in marked:
        if item.label.lower() not in _KEPT | _REMOVED:
            raise WenmaiError(
                f"{take.recording.textgrid_file()}: the label {item.label!r} at {item.start:g} s "
                "is unknown. Write `phonation` to keep it, or `inspiration` or `noise` to cut it."
            )
    return joined([item for item in marked if item.label.lower() in _KEPT], gap=0), episodes


def _parts(
    sound: Sound, pieces: list[Interval], contours: Contours, floor: float, bin_width: float
) -> Iterator[EpisodePart]:
    f0 = np.concatenate([contours.f0[contours.frames(piece.start, piece.end)] for piece in pieces])
    lowest_pitch = np.nan_to_num(_PITCH_SLACK * quantile(f0, _LOW_PITCH_QUANTILE))
    whole = splice(sound, pieces)
    thirds = zip(*(np.array_split(values, 3) for values in whole), strict=True)
    for name, (samples, gain) in zip((WHOLE, *PARTS), (whole, *thirds), strict=True):
        spectrum = Spectrum.of(samples, sound.rate, gain)
        measures = spectrum.measures(floor, lowest_pitch, bin_width)
        yield {"part": name, **measures, "levels": spectrum.levels(bin_edges(bin_width))}


def measure_episodes(
    take: LoadedRecording, voice: Voice, gap: float, bin_width: float, uncut: bool, save: bool
) -> list[EpisodePart]:
    """Return each episode's parts. `uncut` keeps the silence, and `save` writes a TextGrid."""
    sound, everything = take.sound, Interval(0, take.sound.seconds, "1")
    voice = replace(voice, kind=voice.kind_of(sound))
    phonation, episodes = ([everything], None) if uncut else _corrected(take)
    contours, sounds = measure_contours(sound, voice), []
    if phonation is None:
        sounds = within(find_sounds(contours, crying=voice.kind != "adult"), everything)
        phonation = [item for item in sounds if item.label == PHONATION]
        if not contours.voiced.any():
            take.problems.append("no voicing")
    episodes = within(episodes or joined(phonation, gap), everything)
    if save and not take.recording.textgrid_file():
        grid = TextGrid(0, sound.seconds, [Tier(PHONATION, sounds or phonation)])
        write_textgrid(grid, take.recording.grid_path)
    if sound.rate < 2 * TOP_HERTZ:
        take.problems.append("sampled below 16 kHz, so some bands are missing")

    found: list[EpisodePart] = []
    for episode in episodes:
        pieces = within(phonation, episode)
        seconds, voiced = episode.end - episode.start, lengths(pieces).sum()
        if voiced < SHORTEST_SECONDS:
            continue
        shared = {"episode": len(found) // (1 + len(PARTS)) + 1, "voice": voice.kind}
        shared |= {"start": episode.start, "end": episode.end}
        whole, *thirds = _parts(sound, pieces, contours, voice.range_for(sound)[0], bin_width)
        whole.update(zip(TIMING, (seconds, voiced, 100 * voiced / seconds), strict=True))
        found += [part | shared for part in (whole, *thirds)]
    if not found:
        take.problems.append("too little phonation")
    return found
