"""One recording's episodes of phonation, each measured whole and in three parts."""

from typing import Any, NamedTuple

import numpy as np

from wenmai.errors import WenmaiError
from wenmai.speech.contours import Contours, Voice, measure_contours
from wenmai.speech.phonation import INSPIRATION, PHONATION, find_episodes, find_sounds, within
from wenmai.speech.recordings import LoadedRecording
from wenmai.speech.sound import SHORTEST_SECONDS
from wenmai.speech.spectrum import TOP_HERTZ, Spectrum, bin_edges, splice
from wenmai.speech.summaries import lengths, quantile
from wenmai.speech.textgrid import Interval, TextGrid, Tier, write_textgrid

WHOLE, PARTS = "whole", ("first", "middle", "last")
TIMING = ("seconds", "phonation_seconds", "phonation_percent")
_LOW_PITCH_QUANTILE, _PITCH_SLACK = 0.25, 0.85
_KEPT = {PHONATION, "p", "cry", "c", "voice", "sounding"}
_REMOVED = {INSPIRATION, "i", "breath", "silence", "silent", "sil", "noise", "x"}


class EpisodeSettings(NamedTuple):
    voice: Voice
    gap: float
    bin_width: float
    keep_silence: bool
    save_textgrids: bool


class EpisodePart(NamedTuple):
    row: dict[str, Any]
    levels: np.ndarray


def _corrected(take: LoadedRecording) -> tuple[list[Interval] | None, list[Interval] | None]:
    """Return the phonation and the episodes that the recording's TextGrid gives."""
    grid = take.recording.textgrid(take.sound)
    if grid is None:
        return None, None
    marked = grid.labelled(PHONATION, "silences", "cry")
    if marked is None:
        take.problems.append("its TextGrid has no tier `phonation`, so phonation was detected")
        return None, grid.labelled("episodes", "episode")
    for item in marked:
        if item.label.lower() not in _KEPT | _REMOVED:
            raise WenmaiError(
                f"{take.recording.textgrid_file()}: the label {item.label!r} at {item.start:g} s "
                "is unknown. Write `phonation` to keep it, or `inspiration` or `noise` to cut it."
            )
    phonation: list[Interval] = []
    for item in marked:
        if item.label.lower() in _KEPT:
            touching = phonation and phonation[-1].end >= item.start
            phonation.append(item._replace(start=phonation.pop().start) if touching else item)
    return phonation, grid.labelled("episodes", "episode")


def _parts(
    take: LoadedRecording,
    pieces: list[Interval],
    contours: Contours,
    floor: float,
    bin_width: float,
) -> list[EpisodePart]:
    f0 = np.concatenate([contours.f0[contours.frames(piece.start, piece.end)] for piece in pieces])
    lowest_pitch = np.nan_to_num(_PITCH_SLACK * quantile(f0, _LOW_PITCH_QUANTILE))
    samples, gain = splice(take.sound, pieces)
    thirds = zip(np.array_split(samples, 3), np.array_split(gain, 3), strict=True)
    found = []
    for name, (its_samples, its_gain) in zip(
        (WHOLE, *PARTS), [(samples, gain), *thirds], strict=True
    ):
        spectrum = Spectrum.of(its_samples, take.sound.rate, its_gain)
        row = {"part": name, **spectrum.measures(floor, lowest_pitch, bin_width)}
        found.append(EpisodePart(row, spectrum.levels(bin_edges(bin_width))))
    return found


def measure_episodes(take: LoadedRecording, settings: EpisodeSettings) -> list[EpisodePart]:
    sound, everything = take.sound, Interval(0, take.sound.seconds, "1")
    kind = settings.voice.kind_of(sound)
    voice = Voice(kind, settings.voice.floor, settings.voice.ceiling)
    phonation, episodes = ([everything], None) if settings.keep_silence else _corrected(take)
    contours, sounds = measure_contours(sound, voice), []
    if phonation is None:
        sounds = within(find_sounds(contours, crying=kind != "adult"), everything)
        phonation = [item for item in sounds if item.label == PHONATION]
        if not contours.voiced.any():
            take.problems.append("no voicing")
    episodes = within(episodes or find_episodes(phonation, settings.gap), everything)
    if settings.save_textgrids and not take.recording.textgrid_file():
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
        shared = {"episode": len(found) // (1 + len(PARTS)) + 1, "voice": kind}
        shared |= {"start": episode.start, "end": episode.end}
        parts = _parts(take, pieces, contours, voice.range_for(sound)[0], settings.bin_width)
        parts[0].row.update(zip(TIMING, (seconds, voiced, 100 * voiced / seconds), strict=True))
        found += [part._replace(row=part.row | shared) for part in parts]
    if not found:
        take.problems.append("too little phonation")
    return found
