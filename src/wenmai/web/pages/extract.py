"""The questions of Extract: references and places in uploads, and their corrections."""

from typing import Any

import pandas as pd

from wenmai import places, references
from wenmai.errors import WenmaiError, require_choice
from wenmai.web.answers import Download
from wenmai.web.asking import TABLE_FORMATS, Ask, answers

_LOOKS = ("auto", "lines", "bibliography", "notes", "prose")
_REFERENCE_FILES = {"bibtex": "bib", "ris": "ris", "csl": "json", "tei": "xml"}


def _references(ask: Ask) -> pd.DataFrame:
    batch, look, uploads = ask.text("batch"), ask.text("look", "auto"), ask.bench.uploads
    require_choice("place to look", look, _LOOKS)
    options: dict[str, Any] = {} if look == "auto" else {look: True}
    key = "references", tuple(uploads.files(batch)), look
    return ask.remember(lambda: references.extract(uploads.inputs(batch), **options), *key)


def _places(ask: Ask) -> pd.DataFrame:
    batch, county, uploads = ask.text("batch"), ask.text("county") or None, ask.bench.uploads
    key = "places", tuple(uploads.files(batch)), county
    return ask.remember(lambda: places.find_places(uploads.inputs(batch), county=county), *key)


def _corrections(ask: Ask) -> tuple[dict[int, dict[str, str]], set[int]]:
    edits = ask.sent("edits", dict, dict)
    texts = [text for values in edits.values() for text in values.values()]
    if not (all(map(str.isdecimal, edits)) and all(isinstance(text, str) for text in texts)):
        raise WenmaiError("Corrections are texts, under the numbers of their rows.")
    return {int(row): values for row, values in edits.items()}, set(ask.sent("removed", list, int))


@answers("references")
def found_references(ask: Ask) -> dict[str, Any]:
    from wenmai.references.revising import EDITABLE, written_values

    rows, names = _references(ask), {key: name for name, key in EDITABLE.items()}
    shown = rows[["source", "text", "fields", "confidence", "link", "refers_to"]]
    return {"table": shown.assign(values=list(map(written_values, rows["csl"]))), "names": names}


@answers("references", "POST")
def save_references(ask: Ask) -> Download:
    from wenmai.references.revising import revise

    rows, form = revise(_references(ask), *_corrections(ask)), ask.text("download")
    if form not in _REFERENCE_FILES:
        return ask.table_file(rows.drop(columns="fields"))
    return ask.file(_REFERENCE_FILES[form], lambda path: references.write(rows, path, form))


@answers("places")
def found_places(ask: Ask) -> dict[str, Any]:
    from wenmai.places.reviewing import EDITABLE, contexts

    rows = _places(ask)
    shown = rows[["source", "normalized", "confidence"]].assign(
        text=contexts(ask.bench.uploads.inputs(ask.text("batch")), rows),
        values=rows[list(EDITABLE)].astype(object).fillna("").to_dict("records"),
    )
    return {"table": shown}


@answers("places", "POST")
def save_places(ask: Ask) -> Download:
    from wenmai.places.reviewing import revise

    require_choice("format", ask.text("download"), TABLE_FORMATS)
    rows = revise(_places(ask), *_corrections(ask), county=ask.text("county") or None)
    return ask.table_file(places.merge_places(rows) if ask.flag("merge") else rows)
