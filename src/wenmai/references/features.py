"""The templates of each model, in groups.

A template joins cells, each a column at an offset from the token: `kind[-1] kind` reads the kinds
of the token before and of this one, and `kind[-2:0]` is short for three such cells.
"""

import re

from wenmai.crf.templates import Template
from wenmai.references.context import COLUMNS

_CELL = re.compile(r"(\w+)(?:\[(-?\d):?(-?\d)?\])?")
# The columns that a model adds after the shared ones.
_CRF_COLUMNS = ("own",)
_NOTE_COLUMNS = ("length", "punctuation", "numbers", "opening", "initials")


def _templates(*written: str, added: tuple[str, ...] = _CRF_COLUMNS) -> list[Template]:
    return [
        [
            (offset, (COLUMNS + added).index(name))
            for name, first, last in _CELL.findall(template)
            for offset in range(int(first or 0), int(last or first or 0) + 1)
        ]
        for template in written
    ]


def _words(reach: int) -> list[str]:
    return [f"word[{offset}]" for offset in range(-reach, reach + 1)]


_KIND_RUNS = ("kind[-1:0]", "kind[0:1]", "kind[-2:0]", "kind[-1:1]", "kind[0:3]", "kind[-4:-1]")
_SHAPES = ("kind", *_KIND_RUNS, "enclosure")
_CUE_RUNS = ("kind_and_cue[-2:0]", "kind_and_cue[0:2]")
_CUES = ("kind_and_cue", *_CUE_RUNS, "cue[-3:-1]", "cue[1:3]")
_LISTED_WORDS = ("listed kind", "listed[-1:0] place", "listed[1] kind[1] kind")
_LISTS = (*_LISTED_WORDS, "segment_listed edges")
_SEGMENTS = (
    "segment place",
    "segment edges",
    "previous kind",
    "next kind",
    "segment next",
    "next second_next",
    "first_word",
    "last_word",
    "last_han_pair",
    "near_before kind",
    "near_after kind",
    "sentence_flags",
)

FIELD_GROUPS = {
    "words": _templates(*_words(3), "prefix", "suffix", "word[-1:0]", "word[0:1]"),
    "shapes": _templates(*_SHAPES, "number_size kind[-1] kind[1]"),
    "cues": _templates(*_CUES),
    "lists": _templates(*_LISTS, "segment_listed[0:1] place"),
    "italics": _templates("italic[-1:1]", "italic flags_before"),
    "segments": _templates(*_SEGMENTS, "segment_text"),
    "position": _templates(
        "position",
        "flags_before kind",
        "flags_after kind",
        "flags_before flags_after",
        "sentences kind",
        "long_segments flags_after",
        "long_segments segment",
    ),
}
FIELD_TEMPLATES = [template for group in FIELD_GROUPS.values() for template in group]
NAME_TEMPLATES = _templates(
    *(*_words(1), "suffix", *_KIND_RUNS, "enclosure", *_CUE_RUNS),
    *(*_LISTED_WORDS, "listed[1:2] kind[0:1]"),
    *("segment place", "segment edges", "next kind", "last_word"),
    *("own kind", "own place", "segment kind place"),
)
FINDER_TEMPLATES = _templates(
    *(*_words(2), "suffix", "word[-2:-1]"),
    *(*_SHAPES, *_CUES, *_LISTS, "italic[-1:1]", *_SEGMENTS),
    *("own", "own kind[-1]", "own kind"),
)
# The input, local and global features of the notes' SVM. Its file does not list its templates.
NOTE_TEMPLATES = _templates(
    *("word", "word[0:1]"),
    *("kind_and_cue", "kind_and_cue[0:1]", "kind[-1:1]"),
    *("segment edges", "segment next", "segment_listed edges", "italic kind"),
    *_NOTE_COLUMNS,
    added=_NOTE_COLUMNS,
)
