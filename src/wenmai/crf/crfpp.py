"""CRF++ template files."""

import re
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from wenmai.crf.columns import Columns
from wenmai.crf.lattice import Lattice
from wenmai.crf.templates import TEMPLATE_MASK, Template, feature_matrix
from wenmai.errors import WenmaiError

_MACRO = re.compile(r"%x\[\s*([-+]?\d{1,6})\s*,\s*(\d{1,6})\s*]", re.IGNORECASE)


class Pattern(NamedTuple):
    """A U line: its cells, and the text before, between and after them."""

    line: int
    cells: Template
    literals: tuple[str, ...]

    def spelled(self, columns: Columns, position: int) -> str:
        """Return the feature that this line gives at `position`, as CRF++ writes it."""
        sequence = np.searchsorted(columns.bounds, position, "right") - 1
        inside = range(*columns.bounds[sequence : sequence + 2])
        cells = ((position + row, column) for row, column in self.cells)
        values = [columns.strings[columns.cells[c]] if c[0] in inside else "_B" for c in cells]
        return "".join(map("".join, zip(self.literals, [*values, ""], strict=True)))


class TemplateFile(NamedTuple):
    name: str
    lines: list[str]
    patterns: list[Pattern]
    transitions: bool

    @classmethod
    def parse(cls, lines: list[str], name: object = "The template") -> "TemplateFile":
        patterns, transitions = [], False
        for number, raw in enumerate(lines, 1):
            line = re.sub(r"(^|\s)#.*", "", raw.lstrip("\ufeff")).strip()
            if not line:
                continue
            place, pieces = f"{name}, line {number}", _MACRO.split(line)
            if line[0] not in "UuBb":
                raise WenmaiError(
                    f"{place}: a template starts with U or B, as in U00:%x[0,0], but this is "
                    f"{line[:40]!r}. Is it the template file? Comments start with #."
                )
            shown = line[:80]
            if any("%" in literal for literal in pieces[::3]):
                raise WenmaiError(f"{place}: {shown!r} has a macro that is not %x[row,column].")
            if line[0] in "Uu":
                cells = list(zip(map(int, pieces[1::3]), map(int, pieces[2::3]), strict=True))
                patterns.append(Pattern(number, cells, tuple(pieces[::3])))
            elif len(pieces) > 1:
                raise WenmaiError(
                    f"{place}: {shown} makes transitions depend on the text, which this CRF does "
                    f"not do. Write U{shown} instead, and keep one line that is only B."
                )
            else:
                transitions = True
        if not patterns:
            raise WenmaiError(f"{name} has no U template. Add a line such as U00:%x[0,0].")
        return cls(str(name), lines, patterns, transitions)

    def require_columns(self, count: int, data: str) -> None:
        """Refuse a pattern that reads beyond the `count` columns before the label."""
        for pattern in self.patterns:
            for _, column in pattern.cells:
                if column >= count:
                    raise WenmaiError(
                        f"{self.name}, line {pattern.line} reads column {column}, but {data} has "
                        f"{count} before its label column. Columns count from 0."
                    )

    def lattice(self, columns: Columns, number: Callable[[np.ndarray], np.ndarray]) -> Lattice:
        """Return the features of `columns`. `number` turns their keys into ids."""
        # As in CRF++, a pattern shares its features with the first that has the same text.
        first: dict[tuple[str, ...], int] = {}
        families = [first.setdefault(p.literals, number) for number, p in enumerate(self.patterns)]
        shifts = np.array(families) - np.arange(len(families))

        def number_shared(keys: np.ndarray) -> np.ndarray:
            return number(keys + shifts[keys & TEMPLATE_MASK] if shifts.any() else keys)

        templates = [pattern.cells for pattern in self.patterns]
        width = 1 + max((column for cells in templates for _, column in cells), default=0)
        features, done = np.empty((len(columns.cells), len(templates)), np.int32), 0
        for part in columns.parts() if len(columns) else ():
            values, end = part.keys.take(part.cells[:, :width].T), done + len(part.cells)
            features[done:end] = feature_matrix(values, part.bounds, templates, number_shared)
            done = end
        return Lattice.from_matrix(features, columns.bounds)
