"""Reading texts whose names are marked, and scoring a name finder against them."""

import json
from pathlib import Path

import pandas as pd

from wenmai import progress
from wenmai.errors import WenmaiError
from wenmai.files.log import some_of
from wenmai.files.plain import read_lines
from wenmai.language.tagging.name_model import NAME_KINDS
from wenmai.metrics import set_scores
from wenmai.text.characters import fold

# The text's number, and the name's start, end and kind.
Mention = tuple[int, int, int, str]

KIND_OF_LABEL = {"per": "person", "loc": "place", "location": "place", "gpe": "place"}
KIND_OF_LABEL |= {"org": "organization", "organisation": "organization"}
KIND_OF_LABEL |= {kind: kind for kind in NAME_KINDS}


def parse_record(line: str, place: str) -> tuple[str, list[tuple[str, str, int, int]]]:
    """Return a line's text, and the text, kind, start and end of each entity that it marks."""
    try:
        record, names = json.loads(line), []
        text = record["text"] + ""
        for entity in record["entities"]:
            label = fold(entity["label"]).strip(" .").removesuffix(".nam")
            start, end = int(entity["start"]), int(entity["end"])
            names.append((text[start:end], KIND_OF_LABEL.get(label, label), start, end))
    except (ValueError, KeyError, TypeError, AttributeError, OverflowError, RecursionError):
        raise WenmaiError(
            f"{place}: it is not JSON Lines with `text`, and `entities` of `start`, `end`, `label`."
        ) from None
    for _, kind, start, end in names:
        require_inside(text, kind, start, end, place)
    return text, names


def require_inside(text: str, kind: str, start: int, end: int, place: str) -> None:
    if kind in NAME_KINDS and not (0 <= start < end <= len(text) and text[start:end].strip()):
        raise WenmaiError(
            f"{place}: start {start} and end {end} mark no name in a text of {len(text)} "
            "characters. Count characters from 0, and leave the end out."
        )


def read_marked(path: str | Path, encoding: str | None) -> list[tuple[str, list]]:
    """Return what `parse_record` gives for each line of a JSON Lines file."""
    lines = enumerate(read_lines(path, encoding), 1)
    records = [parse_record(line, f"{path}, line {n}") for n, line in lines if line.strip()]
    kinds = {name[1] for _, names in records for name in names}
    if others := sorted(kinds - set(NAME_KINDS)):
        progress.note(f"{path}: labels that are left out: {some_of(others, 10)}.")
    if not kinds & set(NAME_KINDS):
        raise WenmaiError(f"{path} marks no names. Label them PER, LOC or ORG.")
    return records


def mentions_of(texts: list[str], marked: list) -> set[Mention]:
    """Return the persons, places and organisations in `marked`, a list of names for each text."""
    if len(texts) != len(marked):
        raise WenmaiError(f"There are {len(texts):,} texts, but {len(marked):,} lists of names.")
    found = {(n, a, b, kind) for n, names in enumerate(marked) for _, kind, a, b, *_ in names}
    for number, start, end, kind in found:
        require_inside(texts[number], kind, start, end, f"Text {number}")
    return {mention for mention in found if mention[3] in NAME_KINDS}


def score_names(gold: set[Mention], found: set[Mention]) -> pd.DataFrame:
    """Return a row for all names, then one for each kind. Span and kind must both be right."""
    rows = []
    for kind in ("all", *NAME_KINDS):
        truth, guesses = ({m for m in each if kind in ("all", m[3])} for each in (gold, found))
        rows.append({"kind": kind, **set_scores(guesses, truth), "names": len(truth)})
    return pd.DataFrame(rows, columns=["kind", "f1", "precision", "recall", "names"])
