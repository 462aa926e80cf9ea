"""What the lines and the numbering of a list say about where its references start."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from wenmai.references.passage import Passage, Range
from wenmai.references.tokens import ReferenceTokens

_LINE = re.compile(r"^([^\S\n]*)(\S(?:[^\n]*\S)?)", re.M)
_LABEL = re.compile(
    r"(?<![^\s.。])(?P<open>[\[［(（〔【])?(?P<number>\d{1,4})"
    r"(?(open)[\]］)）〕】]|(?P<close>[.)、．](?!\d)|(?=[^\S\n]+[^\W\da-z])))"
)
_ENDINGS = tuple(".。．)]?")
_YEAR = re.compile(r"(?<!\d)(?:1[5-9]|20)\d\d(?!\d)|民國? ?\d\d")
_DIGIT = re.compile(r"\d")
_GOES_ON = re.compile(r"[a-zà-ÿ(,;:.]|\d+[-–,.]\d|(?:In|DOI|URL|Available|Retrieved|ISBN)\b")
# A list whose references keep to its lines this often is taken to do so throughout.
_MOSTLY = 0.75
_LONGEST_HEADING = 40
_NOT_IN_HEADINGS = re.compile(r"[\d.,，。/]")
_FEWEST_NUMBERED = 3
_FARTHEST_LABEL = 2500
# Its worth, where its last label starts, and the chain before that label.
_Chain = tuple[float, int, tuple | None]


def line_column(passages: Sequence[Passage], tokens: ReferenceTokens) -> np.ndarray:
    """Return the list's layout and, where a token opens a line, how the line before ended."""
    column = np.zeros(len(tokens.kinds), np.int64)
    for passage, first, end in zip(passages, tokens.bounds, tokens.bounds[1:], strict=False):
        lines = list(_LINE.finditer(passage.text))
        if len(lines) < 2 or first == end:
            continue
        starts, ends = np.array([line.span(2) for line in lines]).T
        indents = np.array([len(line[1].expandtabs()) for line in lines])
        widths = np.array([len(line[2].encode("gb18030", "replace")) for line in lines]) + indents
        fullness = np.digitize(widths / np.quantile(widths, 0.85), (0.6, 0.8, 0.9, 1.15))
        closed = np.mean([line[2].endswith(_ENDINGS) or line[2][-1].isdigit() for line in lines])
        blank = np.array([passage.text.count("\n", *gap) > 1 for gap in zip(ends, starts[1:])])  # noqa: B905
        is_ragged = widths.max() > 1.1 * np.sort(widths)[-2]
        layout = 1 + np.digitize(closed, (0.7, 0.9)) + 3 * is_ragged
        layout += 6 * (widths.max() > 150) + 12 * (0.15 < blank.mean() < 0.9)
        hanging = np.sign(indents[1:] - indents[0]) + 2 if np.ptp(indents) else 0
        breaks = 1 + fullness[:-1] + 5 * blank + 10 * hanging
        column[first:end] = layout << 6
        places = first + np.searchsorted(tokens.starts[first:end], starts[1:])
        column[places[places < end]] += breaks[places < end]
    return column


def numbered_starts(text: str, shortest: int = 12) -> list[int]:
    """Return where labels of one form count up through the text, as in [1], [2], [3]."""
    # For each form of label and each number, the best chain that ends with it.
    chains: dict[tuple[str, int], _Chain] = {}
    for label in _LABEL.finditer(text):
        form, number, start = label["open"] or label["close"], int(label["number"]), label.start()
        opens_line = not text[max(0, start - 12) : start].rpartition("\n")[2].strip()
        if not (form or opens_line):
            continue
        worth = 1.0 + 0.5 * opens_line + 0.2 * text[max(0, start - 3) : start].count(".")
        may_begin = start < 300 and (number <= 1 or opens_line)
        options: list[_Chain] = [(worth, start, None)] if may_begin else []
        for step in (1, 2):
            before = chains.get((form, number - step))
            if before and shortest < start - before[1] < _FARTHEST_LABEL:
                options.append((before[0] + worth - 1.4 * (step - 1), start, before))
        best = max(options, key=lambda chain: chain[0], default=None)
        if best and best[0] > chains.get((form, number), (0,))[0]:
            chains[form, number] = best
    chain: tuple | None = max(chains.values(), key=lambda chain: chain[0], default=None)
    starts = []
    while chain:
        starts.append(chain[1])
        chain = chain[2]
    return starts[::-1] if len(starts) >= _FEWEST_NUMBERED else []


def _stand_alone(left: str, right: str) -> bool:
    """Return whether two stretches of one line each look like a whole reference."""
    closed = left.endswith((". ", "。", "．")) or left.rstrip()[-1:].isdigit()
    dated = _YEAR.search(left) and _YEAR.search(right, 3)
    return bool(closed and dated and min(len(left), len(right)) > 40 and not _GOES_ON.match(right))


def _by_line_breaks(text: str, starts: list[int], lines: list[Range]) -> list[int]:
    """Correct the starts, which the model judges one by one, by what the rest of the list does."""
    found, openers = set(starts), {start for start, _ in lines}
    kept = set(found)
    gaps = [(end, start) for (_, end), (start, _) in pairwise(lines)]
    for breaks in (gaps, [gap for gap in gaps if text.count("\n", *gap) > 1]):
        if len(breaks) > 1 and sum(start in found for _, start in breaks) >= _MOSTLY * len(breaks):
            kept.update(
                start
                for end, start in breaks
                if not _GOES_ON.match(text, start) and text[end - 1] not in ",;-&"
            )
    edges = [*sorted(kept), len(text)]
    kept -= {
        a for a, b in pairwise(edges[1:]) if a not in openers and not _DIGIT.search(text, a, b)
    }
    if len(kept & openers) >= _MOSTLY * len(kept):
        edges = [*sorted(kept), len(text)]
        for before, start, end in zip(edges, edges[1:], edges[2:], strict=False):
            if start not in openers and not _stand_alone(text[before:start], text[start:end]):
                kept.remove(start)
    return sorted(kept)


def _headings(text: str, lines: list[Range], spans: list[Range]) -> dict[int, int]:
    """Find short lines of bare words that continue no reference, each with the next's start."""
    longest = min(_LONGEST_HEADING, 0.7 * max(end - start for start, end in lines))
    headings = {}
    for (start, end), (following, _) in pairwise([*lines, (len(text), 0)]):
        latest = bisect_left(spans, (start, 0)) - 1
        is_bare = end - start <= longest and not _NOT_IN_HEADINGS.search(text, start + 3, end)
        dated = text[following : following + 4].isdigit()
        if is_bare and not dated and (latest < 0 or spans[latest][1] <= start):
            headings[start] = following
    return headings


def corrected_spans(text: str, spans: list[Range]) -> list[Range]:
    """Return the model's `spans`, set right by the list's numbering and lines.

    Only headings, and what stands before the first reference, are left out.
    """
    numbered = numbered_starts(text)
    if not spans and not numbered:
        return []
    lines = [line.span(2) for line in _LINE.finditer(text)]
    openers, starts = [start for start, _ in lines], [start for start, _ in spans]
    # A reference takes in the marks that open its line.
    for index, start in enumerate(starts):
        opener = openers[bisect_left(openers, start + 1) - 1]
        if start - opener < 8 and (not index or spans[index - 1][1] <= opener):
            starts[index] = opener
    headings = _headings(text, lines, spans)
    starts = sorted({*starts, *headings.values()} - {*headings, len(text)})
    starts = _by_line_breaks(text, starts, [line for line in lines if line[0] not in headings])
    among = [start for start in starts if numbered and numbered[0] <= start <= numbered[-1] + 12]
    if numbered and 2 * len(numbered) >= len(among):
        starts = sorted({*starts}.difference(among).union(numbered))
        ends = {*numbered, len(text)}
        headings = {at: end for at, end in headings.items() if end in ends or at < numbered[0]}
    cuts = pairwise([*sorted({*starts, *headings}), len(text)])
    return [(a, a + len(text[a:b].rstrip())) for a, b in cuts if a not in headings]
