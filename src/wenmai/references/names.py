"""Splitting a list of names into people and organisations."""

import re
from collections.abc import Iterator, Sequence
from typing import Self

import numpy as np

from wenmai.crf.model import TemplateCRF
from wenmai.crf.online import Training
from wenmai.references.context import COLUMNS, COUNT_BITS
from wenmai.references.features import NAME_TEMPLATES
from wenmai.references.labels import NAME_PARTS, trimmed
from wenmai.references.passage import Field
from wenmai.references.segments import YEAR
from wenmai.references.tagger import decode, runs_of, token_labels
from wenmai.references.tokens import ReferenceTokens
from wenmai.text.codes import owners, ranges

# A name opens with a part in capitals here, and goes on with one in lower case.
STATES = ("between", "within", "FAMILY", "GIVEN", "LITERAL", "family", "given", "suffix")
_FIRST_PART = STATES.index("FAMILY")
_KIND_BITS = 8
_JOINS_NAMES = re.compile(r"[\w;&/]")


def _gather(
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


class NameListTagger:
    def __init__(self, crf: TemplateCRF | None = None) -> None:
        self.crf = crf or TemplateCRF(STATES, NAME_TEMPLATES)

    def trained(
        self,
        tokens: ReferenceTokens,
        columns: np.ndarray,
        lists: tuple[np.ndarray, np.ndarray],
        parts: Sequence[Sequence[Field]],
        training: Training,
    ) -> Self:
        places, bounds, columns = _gather(tokens, columns, *lists)
        states = token_labels(tokens, parts, STATES).clip(0)[places]
        return type(self)(self.crf.trained(columns, bounds, states, training))

    def tag(
        self, tokens: ReferenceTokens, columns: np.ndarray, firsts: np.ndarray, ends: np.ndarray
    ) -> list[list[Field]]:
        """Return the parts of each list of names, from token `firsts[i]` up to `ends[i]`."""
        places, bounds, columns = _gather(tokens, columns, firsts, ends)
        path, chances = decode(self.crf, columns, bounds)
        runs = runs_of(np.where(path < _FIRST_PART, -1, path), chances, bounds)
        runs = runs._replace(firsts=places[runs.firsts], ends=places[runs.ends - 1] + 1)
        return runs.fields(tokens, STATES)


def paired(text: str, fields: Sequence[Field]) -> list[Field]:
    """Return the parts that a corpus marks as surname and forename, in the tagger's states."""
    parts: list[Field] = []
    for field in _marked_parts(text, fields):
        last = parts[-1] if parts else None
        gap = text[last.end : field.start] if last else ";"
        if last and last.label.lower() == field.label and not gap.strip(" .-'’"):
            parts[-1] = last._replace(end=field.end)
            continue
        apart = _JOINS_NAMES.search(gap) or (last and last.label == "GIVEN" and "," in gap)
        follows = last and last.label.isupper() and last.label.lower() != field.label and not apart
        parts.append(field if follows else field._replace(label=field.label.upper()))
    return parts


def _marked_parts(text: str, fields: Sequence[Field]) -> Iterator[Field]:
    for field in fields:
        if part := NAME_PARTS.get(field.label.lower()):
            yield from trimmed(text, field._replace(label=part))
