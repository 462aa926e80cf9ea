"""Commands that measure recordings."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from wenmai.cli.command import group
from wenmai.cli.rows import gives_rows

if TYPE_CHECKING:
    from pandas import DataFrame

    from wenmai.speech.recordings import Recordings
    from wenmai.workflows.speech import Result

Command = Callable[..., Any]
Decorator = Callable[[Command], Command]

_READING: dict[str, Decorator] = {
    "voice": click.option(
        "--voice",
        type=click.Choice(["auto", "adult", "child", "infant"], case_sensitive=False),
        default="auto",
        help="The range of pitch: 65–500, 100–800 or 150–1200 Hz, or chosen for each file.",
    ),
    "floor": click.option("--floor", type=float, metavar="HZ", help="The lowest pitch."),
    "ceiling": click.option("--ceiling", type=float, metavar="HZ", help="The highest pitch."),
    "channel": click.option(
        "--channel", type=click.IntRange(1), help="Use this channel alone, and not the mix."
    ),
}
_ANNOTATING: dict[str, Decorator] = {
    "sheet": click.option(
        "--sheet",
        multiple=True,
        metavar="FILE",
        help="A table with `file` or `speaker`, and `group` or `transcript`. May be repeated.",
    ),
    "speaker": click.option("--speaker", metavar="COLUMN", help="The sheet's column of speakers."),
    "group": click.option("--group", metavar="COLUMN", help="The sheet's column of groups."),
    "textgrids": click.option(
        "--textgrids",
        type=click.Path(file_okay=False),
        help="The folder of TextGrids, if they are not beside the recordings.",
    ),
}
_text = click.option("--text", metavar="SENTENCE", help="What every recording says.")
_units = click.option(
    "--units",
    type=click.Choice(["auto", "words", "syllables"], case_sensitive=False),
    default="auto",
    help="What to measure over. By default, words if every recording has them.",
)


def _recordings(settings: dict[str, Decorator]) -> Decorator:
    """Adds AUDIO and these options, which arrive together as `recordings`."""

    def decorate(function: Command) -> Command:
        @wraps(function)
        def read(audio: tuple[str, ...], **options: Any) -> Any:
            from wenmai.speech.recordings import Recordings

            recordings = Recordings(audio, **{name: options.pop(name) for name in settings})
            return function(recordings=recordings, **options)

        decorated: Command = read
        for option in reversed(settings.values()):
            decorated = option(decorated)
        return click.argument("audio", nargs=-1, required=True)(decorated)

    return decorate


def _features(default: str) -> Decorator:
    return click.option(
        "--features",
        type=click.Choice(["published", "delivery", "shapes", "all"], case_sensitive=False),
        default=default,
        help="The 200 published features, those of tempo, melody and stress, shapes, or all.",
    )


def _tables(*names: str) -> Decorator:
    table = click.option(
        "--table",
        type=click.Choice(names, case_sensitive=False),
        default=names[0],
        help="Which table to give.",
    )
    report = click.option(
        "--report",
        type=click.Path(file_okay=False, path_type=Path),
        metavar="FOLDER",
        help="Also write a page of figures, and every table, into this folder.",
    )
    return lambda function: table(report(function))


def _chosen(result: "Result", table: str, report: Path | None) -> "DataFrame":
    rows = getattr(result, table.replace("-", "_"))
    if report:
        from wenmai.workflows.speech import write_report

        write_report(result, report)
    return rows


@group()
def speech() -> None:
    """Measure pitch, prosody and spectra in recordings.

    AUDIO is WAV, FLAC, Ogg, MP3 or AIFF files, or folders of them. These commands need the
    speech extra. In a clone of wenmai, pip install ".[speech]" adds it.
    """


@speech.command()
@click.option("--step", default=0.005, metavar="SECONDS", help="The time between frames.")
@_recordings(_READING)
@gives_rows
def pitch(recordings: "Recordings", step: float) -> "DataFrame":
    """Pitch, intensity and voicing, frame by frame."""
    from wenmai.speech.frames import pitch_frames

    return pitch_frames(recordings, step)


@speech.command()
@_text
@_recordings(_ANNOTATING | _READING)
@gives_rows
def align(recordings: "Recordings", text: str | None) -> "DataFrame":
    """Write TextGrids of words and phones, or of syllables.

    Correct them in Praat if you wish: the other commands use them. None is ever overwritten.
    """
    from wenmai.speech.words import write_alignments

    return write_alignments(recordings, text)


@speech.command()
@_features("published")
@_units
@_recordings(_ANNOTATING | _READING)
@gives_rows
def prosody(recordings: "Recordings", **options: Any) -> "DataFrame":
    """200 features of pitch, length and loudness for each recording."""
    from wenmai.speech.prosody import prosody_features

    return prosody_features(recordings, **options)


@speech.command()
@_tables(
    *("accuracy", "confusion", "predictions", "ranking", "transfer"),
    *("word-similarity", "sentence-similarity", "speakers", "features"),
)
@click.option("--native", metavar="GROUP", help="For transfer: the native speakers.")
@click.option("--learner", metavar="GROUP", help="For transfer: the learners.")
@click.option("--mother-tongue", metavar="GROUP", help="For transfer: the learners' own language.")
@_features("all")
@_units
@click.option("--folds", type=click.IntRange(2), default=5, help="Folds, of whole speakers.")
@click.option("--seed", type=click.IntRange(0, 2**32 - 1), default=0, help="Fixes the folds.")
@_recordings(_ANNOTATING | _READING)
@gives_rows
def compare(
    recordings: "Recordings", table: str, report: Path | None, **options: Any
) -> "DataFrame":
    """Compare the prosody of groups of speakers, which --sheet gives."""
    from wenmai.speech.compare import compare_groups

    return _chosen(compare_groups(recordings, **options), table, report)


@speech.command()
@_text
@click.option("--reference", metavar="AUDIO", help="A model reading of the same sentence.")
@_tables("scores", "words")
@_recordings({name: _ANNOTATING[name] for name in ("sheet", "textgrids")} | _READING)
@gives_rows
def score(recordings: "Recordings", table: str, report: Path | None, **options: Any) -> "DataFrame":
    """Score the prosody of learners' English, from 0 to 10."""
    from wenmai.speech.score import score_readings

    return _chosen(score_readings(recordings, **options), table, report)


@speech.command()
@_tables("measures", "spectra", "t-tests", "anova", "post-hoc")
@click.option("--gap", default=5.0, metavar="SECONDS", help="The silence that ends an episode.")
@click.option("--bin-width", default=50.0, metavar="HZ", help="The width of the spectrum's bins.")
@click.option("--keep-silence", is_flag=True, help="Analyse each file whole, with nothing cut out.")
@click.option(
    "--save-textgrids", is_flag=True, help="Write the phonation found, to be corrected in Praat."
)
@_recordings(_ANNOTATING | _READING)
@gives_rows
def ltas(recordings: "Recordings", table: str, report: Path | None, **options: Any) -> "DataFrame":
    """Long-time average spectra of cries and voices. It diagnoses nothing."""
    from wenmai.speech.ltas import long_time_spectra

    return _chosen(long_time_spectra(recordings, **options), table, report)
