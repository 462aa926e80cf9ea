"""Printed lines to paragraphs, across columns, pages and figures."""

import re

from wenmai.files.formats.pdf.furniture import Body
from wenmai.files.formats.pdf.glyphs import BREAK_HYPHEN, WIDE
from wenmai.files.formats.pdf.lines import Line
from wenmai.files.marking.papers import REFERENCES_HEADING
from wenmai.text.spans import Kind

Paragraph = list[Line]

_SENTENCE_END = re.compile(r"[.!?:。！？：][\"”’」』)）\d]{0,3}$")
_FIRST_WORD = re.compile(f"[{WIDE}]|[^\\s{WIDE}]+")
_LIST_ITEM = re.compile(r"[•●■◆▪\uf0b7]|\[\d{1,3}\] ?\D")
_NUMBERED = re.compile(r"\d{1,3}\. ?[^\d\sa-z]")
_CAPTION = re.compile(r"(?:Table|Fig(?:ure|\.)|[圖图表]) ?\d+[:.： ]")
_NEIGHBOURS = 4
_LONGEST_FLOAT = 150


def paragraphs_of(lines: list[Line], body: Body) -> list[Paragraph]:
    """Return paragraphs in reading order. A note or header follows the one that it interrupts."""
    order = {id(line): position for position, line in enumerate(lines)}
    asides: list[Paragraph] = []
    for line in lines:
        if line.kind == Kind.FOOTNOTE and not line.mark and asides:
            asides[-1].append(line)
        elif line.kind in (Kind.FOOTNOTE, Kind.RUNNING_HEADER):
            asides.append([line])
    flow = [line for line in lines if line.kind in (None, Kind.HEADING)]
    paragraphs: list[Paragraph] = []
    unfinished: set[int] = set()
    in_references = False
    for position, line in enumerate(flow):
        is_full = position > 0 and _is_full(flow, position - 1)
        if position and _runs_on(flow[position - 1], line, is_full, body, in_references):
            paragraphs[-1].append(line)
        else:
            if is_full and not _SENTENCE_END.search(flow[position - 1].text):
                unfinished.add(len(paragraphs) - 1)
            paragraphs.append([line])
        if line.kind == Kind.HEADING:
            in_references = bool(REFERENCES_HEADING.fullmatch(line.text))
    _bridge_floats(paragraphs, unfinished)
    return sorted(filter(None, paragraphs + asides), key=lambda lines: order[id(lines[0])])


def _is_full(flow: list[Line], position: int) -> bool:
    """Return whether the next line's first word would not have fitted on this one."""
    line, following = flow[position], flow[position + 1]
    rights = [
        other.right
        for other in flow[max(position - _NEIGHBOURS, 0) : position + _NEIGHBOURS + 1]
        if other.page == line.page
        and abs(other.left - line.left) < 4 * line.size
        and abs(other.size - line.size) < 0.1 * line.size
    ]
    word = _FIRST_WORD.match(following.text)
    needed = (following.right - following.left) * (word.end() if word else 1) / len(following.text)
    width = (line.right - line.left) / line.size
    level = sum(abs(right - line.right) < 0.3 * line.size for right in rights)
    if level >= 3 and width > 8:
        return True
    is_lone = sum(right > line.right - 2 * line.size for right in rights) == 1
    if is_lone and _SENTENCE_END.search(line.text):
        return False  # Merely the longest of several short lines.
    return width > 14 and max(rights) - line.right < 1.2 * needed + 1.5 * line.size


def _runs_on(above: Line, line: Line, is_full: bool, body: Body, in_references: bool) -> bool:
    size, drop = above.size, above.y - line.y
    same_column = above.page == line.page and drop > 0 and line.left < above.right
    if abs(line.size - size) > 0.08 * size:
        return False
    if same_column and drop > 1.3 * max(body.pitch * size / body.size, 1.15 * size):
        return False
    if above.text.endswith((BREAK_HYPHEN, "-", "\xad")) and line.text[0].islower():
        return True
    if above.kind != line.kind:
        return False
    if line.kind == Kind.HEADING:
        is_wide = above.right - above.left > 14 * size
        return same_column and not line.text[0].isdigit() and (is_wide or line.text[0].islower())
    if _LIST_ITEM.match(line.text):
        return False
    has_ended = bool(_SENTENCE_END.search(above.text))
    indent = (line.left - above.left) / size if same_column else 0
    if in_references:
        if indent > 0.5 and (is_full or not has_ended):
            return True
        if _NUMBERED.match(line.text) or (indent < -0.5 and has_ended):
            return False
    elif has_ended and (indent > 0.7 or _NUMBERED.match(line.text)):
        return False
    if not same_column:
        # What comes next may be a table or a figure's label.
        is_long = line.right - line.left > 0.6 * (above.right - above.left)
        is_text = (is_long or _SENTENCE_END.search(line.text)) and not _CAPTION.match(line.text)
        return is_full and not has_ended and bool(is_text)
    return is_full or (not has_ended and line.text[0].islower() and len(above.text) > 25)


def _bridge_floats(paragraphs: list[Paragraph], unfinished: set[int]) -> None:
    """Join a sentence that breaks off at a column's foot to its rest, beyond a figure or table."""
    for index in sorted(unfinished, reverse=True):
        last = paragraphs[index][-1]
        if last.kind:
            continue
        for later in paragraphs[index + 1 : index + _LONGEST_FLOAT]:
            if not later or later[0].kind or abs(later[0].size - last.size) > 0.03 * last.size:
                continue
            first = later[0]
            moved_on = first.page > last.page or first.y > last.y
            if first.page > last.page + 2 or not moved_on:
                break
            is_long = first.right - first.left > 0.85 * (last.right - last.left)
            if first.text[0].islower() and (is_long or first.text.endswith(".")):
                paragraphs[index] += later
                later.clear()
                break
            if len(later) > 3 and not _CAPTION.match(first.text):
                break
