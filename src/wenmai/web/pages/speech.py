"""The questions of Speech: contours, spectra and scores of uploaded recordings."""

from typing import TYPE_CHECKING, Any

from wenmai import speech
from wenmai.files.tables import is_table
from wenmai.report.speech import figures
from wenmai.web.asking import Ask, answers

if TYPE_CHECKING:
    from wenmai.speech.recordings import Recordings

_STEP_SECONDS = 0.01
_MOST_FRAMES_DRAWN, _MOST_LINES = 6000, 20


def _recordings(ask: Ask) -> "Recordings":
    """Return the uploads. A table among them is their sheet of speakers and groups."""
    uploads, batch = ask.bench.uploads, ask.text("batch")
    sheets = [path for path in uploads.files(batch) if is_table(path)]
    return speech.Recordings(uploads.folder(batch), sheets, voice=ask.text("voice", "auto"))


@answers("contours")
def contours(ask: Ask) -> dict[str, Any]:
    """Return the contours of the recording `file`, or of the first. A download has every frame."""
    paths = {recording.name: recording.path for recording in _recordings(ask).items}
    name = ask.values["file"] if ask.values.get("file") in paths else next(iter(paths))
    one = speech.Recordings(paths[name], voice=ask.text("voice", "auto"))
    rows = speech.pitch_frames(one, _STEP_SECONDS)
    if ask.text("download"):
        return {"table": rows}
    drawn = rows[:: 1 + len(rows) // _MOST_FRAMES_DRAWN]
    lines = {name: (drawn["time"], drawn["f0"], drawn["intensity"])}
    figure = figures.contours(lines, "pitch (Hz)", ask.bench.aligned.get(paths[name], ()))
    return {"files": list(paths), "file": name, "figure": figure}


@answers("spectra")
def spectra(ask: Ask) -> dict[str, Any]:
    found = speech.long_time_spectra(_recordings(ask))
    whole = found.spectra[found.spectra["part"] == "whole"]
    names = whole["file"] + whole["episode"].map(lambda n: f" ({n})" if n > 1 else "").astype(str)
    drawn = whole.assign(name=names)[names.isin(names.unique()[:_MOST_LINES])]
    figure = figures.spectra(drawn, "name") if len(drawn) else None
    tables = {name: getattr(found, name) for name in found.available()}
    return tables | {"spectra": whole, "figure": figure, "episodes": names.nunique()}


@answers("scores")
def scores(ask: Ask) -> dict[str, Any]:
    """Return the scores, against the model reading in the batch `model` if there is one."""
    model = ask.bench.uploads.files(ask.text("model"))[0] if ask.text("model") else None
    found = speech.score_readings(_recordings(ask), ask.text("text") or None, model)
    ask.bench.aligned = {o.recording.path: o.value.reading.words for o in found.outcomes if o.value}
    return {name: getattr(found, name) for name in found.available()}
