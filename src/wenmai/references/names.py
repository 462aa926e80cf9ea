"""Splitting a list of names into people and organisations."""

import re
from collections.abc import Sequence

import numpy as np

from wenmai.crf.model import TemplateCRF
from wenmai.references.context import COLUMNS, COUNT_BITS
from wenmai.references.labels import NAME_PARTS, trimmed
from wenmai.references.passage import Field
from wenmai.references.segments import YEAR
from wenmai.references.tagger import decode, runs_of
from wenmai.references.tokens import ReferenceTokens
from wenmai.text.codes import owners, ranges

# A name opens with a part in capitals here, and goes on with one in lower case.
STATES = ("between", "within", "FAMILY", "GIVEN", "LITERAL", "family", "given", "suffix")
_FIRST_PART = STATES.index("FAMILY")
_KIND_BITS = 8
_JOINS_NAMES = re.compile(r"[\w;&/]")


def gather_lists(
    tokens: ReferenceTokens, columns: np.ndarray, firsts: np.ndarray, ends: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the lists' tokens, their bounds, and their columns with one for the list's style."""
    places, bounds = ranges(firsts, ends)
    semicolons = np.bincount(owners(bounds), tokens.kinds[places] == ord(";"), len(firsts)) > 0
    dated = columns[COLUMNS.index("near_after"), ends - 1] & YEAR
    leading = columns[COLUMNS.index("long_segments"), firsts] >> COUNT_BITS == 0
    style = tokens.kinds.take(ends, mode="clip")
    for kinds in (tokens.kinds[firsts], tokens.kinds[ends - 1]):
        style = style << _KIND_BITS | kinds
    for flag in (semicolons, dated, leading):
        style = style << 1 | flag
    return places, bounds, np.vstack([columns[:, places], np.repeat(style, ends - firsts)])


def tag_names(
    crf: TemplateCRF, tokens: ReferenceTokens, columns: np.ndarray, *lists: np.ndarray
) -> list[list[Field]]:
    """Return the parts of each list of names. `lists` are their first tokens, and their ends."""
    places, bounds, columns = gather_lists(tokens, columns, *lists)
    path, chances = decode(crf, columns, bounds)
    runs = runs_of(np.where(path < _FIRST_PART, -1, path), chances, bounds)
    runs = runs._replace(firsts=places[runs.firsts], ends=places[runs.ends - 1] + 1)
    return runs.fields(tokens, STATES)


def paired(text: str, fields: Sequence[Field]) -> list[Field]:
    """Return `fields`, which a corpus marks as surnames and forenames, in the tagger's states."""
    named = (field._replace(label=NAME_PARTS[field.label.lower()]) for field in fields)
    parts: list[Field] = []
    for field in (core for each in named for core in trimmed(text, each)):
        last = parts[-1] if parts else None
        gap = text[last.end : field.start] if last else ";"
        if last and last.label.lower() == field.label and not gap.strip(" .-'’"):
            parts[-1] = last._replace(end=field.end)
            continue
        apart = _JOINS_NAMES.search(gap) or (last and last.label == "GIVEN" and "," in gap)
        follows = last and last.label.isupper() and last.label.lower() != field.label and not apart
        parts.append(field if follows else field._replace(label=field.label.upper()))
    return parts
