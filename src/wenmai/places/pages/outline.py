"""A DOM tree as its visible text, with the path, depth and look of each text node.

Walking a tree from Python takes longer than parsing it. So lxml writes the repaired tree out as
XML, in which `<` and `>` can only delimit tags, and a kernel reads that in one pass.
"""

from functools import cache
from typing import NamedTuple

import numpy as np

from wenmai.compiled.kernel import inlined, kernel
from wenmai.compiled.keytable import KeyTable, slot_of

# What a piece of text inherits from the elements around it.
HEADING, MAIN_HEADING, BOLD, LINK, FOOTER, MENU, NAME_CLASS, _HIDDEN, _PREFORMATTED = (
    1 << bit for bit in range(9)
)
_INHERITED = (1 << 9) - 1
# What a tag does to the text. Other inline tags end a piece, but not a line.
STARTS_LINE, _CELL, _TRANSPARENT, _WHOLE_PAGE = (1 << bit for bit in range(9, 13))

_TAGS = {
    STARTS_LINE: "address article aside blockquote br caption center dd details div dl dt fieldset "
    "figcaption figure footer form h1 h2 h3 h4 h5 h6 header hr legend li main menu nav ol p pre "
    "section summary table tbody tfoot thead tr ul button",
    HEADING: "h1 h2 h3 h4 h5 h6",
    MAIN_HEADING: "h1",
    BOLD: "b strong dt th caption figcaption legend summary",
    LINK: "a button",
    FOOTER: "footer",
    MENU: "nav menu",
    _HIDDEN: "title script style svg template select iframe textarea noframes noembed rt rp",
    _PREFORMATTED: "pre",
    _CELL: "td th",
    _TRANSPARENT: "em font mark u wbr ruby sub sup",
    _WHOLE_PAGE: "html body",
}
_CLASS_WORDS = {
    FOOTER: "footer foot copyright colophon",
    MENU: "nav navbar navigation menu breadcrumb breadcrumbs sitemap pagination",
    NAME_CLASS: "name title heading storename shopname",
}
_KEY_BYTES = 7
_MAX_DEPTH = 4096
_PATH_FACTOR = 0x2545F4914F6CDD1D
_TAB, _NEWLINE, _SPACE, _QUOTE, _AMPERSAND, _SLASH, _SEMICOLON, _LESS, _EQUALS, _GREATER = (
    b'\t\n "&/;<=>'
)
_LOWER_CASE = 0x20
_NO_BREAK, _PIECE_BREAK, _LINE_BREAK = range(3)
_CLASS, _ID = (int.from_bytes(name) for name in (b"class", b"id"))
_LT, _GT, _AMP = (int.from_bytes(name) for name in (b"lt", b"gt", b"amp"))


class Outline(NamedTuple):
    """A line feed stands between lines of `codes`, and a tab between the pieces of one line.

    The rest has an item for each piece. `paths` hash the tags from the root down. `joins` is the
    depth at which a piece shares an ancestor with the one before. `links` says where in the
    markup the link around a piece starts.
    """

    codes: np.ndarray
    starts: np.ndarray
    paths: np.ndarray
    flags: np.ndarray
    joins: np.ndarray
    links: np.ndarray


class _PageWords(NamedTuple):
    slots: np.ndarray
    flags: np.ndarray


def _words(by_flag: dict[int, str]) -> _PageWords:
    flags: dict[int, int] = {}
    for flag, words in by_flag.items():
        for word in words.split():
            key = int.from_bytes(word.encode()[:_KEY_BYTES])
            flags[key] = flags.get(key, 0) | flag
    return _PageWords(KeyTable(np.array(list(flags))).slots, np.array([0, *flags.values()]))


@cache
def _tables() -> tuple[_PageWords, _PageWords]:
    return _words(_TAGS), _words(_CLASS_WORDS)


@inlined
def _flags_of(words: _PageWords, key: int) -> int:
    return words.flags[words.slots[slot_of(words.slots, key), 1]]


@inlined
def _appended(key: int, byte: int) -> int:
    return key if key >> 8 * (_KEY_BYTES - 1) else key << 8 | int(byte)


@inlined
def _read_attributes(markup: np.ndarray, at: int, class_words: _PageWords) -> tuple[int, int]:
    """Where the tag's `>` is, and the flags of the words in its class and id."""
    flags = name = 0
    while markup[at] != _GREATER:
        if markup[at] != _EQUALS or markup[at + 1] != _QUOTE:
            name = 0 if markup[at] == _SPACE else _appended(name, markup[at])
            at += 1
            continue
        at += 2
        word = 0
        while name in (_CLASS, _ID):
            byte = markup[at]
            if not ord("a") <= byte <= ord("z"):
                flags |= _flags_of(class_words, word)
                word = 0
            if byte in (_QUOTE, _GREATER):
                break
            if ord("a") <= byte | _LOWER_CASE <= ord("z"):
                word = _appended(word, byte | _LOWER_CASE)
            at += 1
        while markup[np.uint64(at)] != _QUOTE and markup[np.uint64(at)] != _GREATER:
            at += 1
    return at, flags


@inlined
def _read_character(markup: np.ndarray, at: int) -> tuple[int, int]:
    """The code point at `at`, in UTF-8 or as an entity, and where the next one starts."""
    code = int(markup[at])
    at += 1
    if code == _AMPERSAND:
        name = 0
        while at < len(markup) - 1 and markup[at] != _SEMICOLON:
            name, at = _appended(name, markup[at]), at + 1
        is_bracket = name in (_LT, _GT)
        other = _AMPERSAND if name == _AMP else _SPACE
        return ((_LESS if name == _LT else _GREATER) if is_bracket else other), at + 1
    more = (code >= 0xC0) + (code >= 0xE0) + (code >= 0xF0)
    if more:
        code &= 0x3F >> more
    for _ in range(more):
        code, at = code << 6 | (markup[at] & 0x3F), at + 1
    return code, at


@kernel
def _read(
    markup: np.ndarray,
    tags: _PageWords,
    class_words: _PageWords,
    codes: np.ndarray,
    pieces: np.ndarray,
) -> tuple[int, int]:
    # For each open element: its path, its flags, and its link.
    stack = np.zeros((_MAX_DEPTH, 3), np.int64)
    at = size = count = depth = lowest = 0
    pending, spaced = _LINE_BREAK, False
    while at < len(markup):
        if markup[at] == _LESS:
            start, closes = at, markup[at + 1] == _SLASH
            at += 1 + closes
            name = 0
            while markup[at] != _SPACE and markup[at] != _SLASH and markup[at] != _GREATER:
                name, at = _appended(name, markup[at]), at + 1
            own = _flags_of(tags, name)
            at, classes = _read_attributes(markup, at, class_words)
            if not (own & (_TRANSPARENT | _HIDDEN) or stack[depth, 1] & _HIDDEN):
                pending = max(pending, _LINE_BREAK if own & STARTS_LINE else _PIECE_BREAK)
                spaced |= own & _CELL != 0
            if closes:
                depth = max(depth - 1, 0)
                lowest = min(lowest, depth)
            elif markup[at - 1] != _SLASH and depth + 1 < _MAX_DEPTH:
                path, flags, link = stack[depth, 0], stack[depth, 1], stack[depth, 2]
                depth += 1
                stack[depth, 0] = path if own & _TRANSPARENT else (path ^ name) * _PATH_FACTOR + 1
                stack[depth, 1] = flags | (own | (0 if own & _WHOLE_PAGE else classes)) & _INHERITED
                stack[depth, 2] = start if own & LINK else link
            at += 1
        elif stack[depth, 1] & _HIDDEN:
            while at < len(markup) and markup[np.uint64(at)] != _LESS:
                at += 1
        else:
            code, at = _read_character(markup, at)
            if code == _NEWLINE and stack[depth, 1] & _PREFORMATTED:
                pending = _LINE_BREAK
            elif code <= _SPACE or code in (0xA0, 0x3000) or 0x2000 <= code <= 0x200A:
                spaced = True
            elif code not in (0x200B, 0xFEFF):
                if size and spaced and pending != _LINE_BREAK:
                    codes[size], size = _SPACE, size + 1
                if size and pending:
                    codes[size], size = _NEWLINE if pending == _LINE_BREAK else _TAB, size + 1
                if pending:
                    flags = stack[depth, 1] | (STARTS_LINE if pending == _LINE_BREAK else 0)
                    pieces[count, 0], pieces[count, 1] = size, stack[depth, 0]
                    pieces[count, 2], pieces[count, 3] = flags, lowest
                    pieces[count, 4] = stack[depth, 2]
                    count += 1
                codes[size], size = code, size + 1
                pending, spaced, lowest = _NO_BREAK, False, depth
    return size, count


def outline(markup: bytes) -> Outline:
    """`markup` is lxml's XML for an element without comments, in UTF-8."""
    codes = np.empty(len(markup), np.uint32)
    # A piece takes a character and a break at the least.
    pieces = np.empty((len(markup) // 2 + 1, 5), np.int64)
    size, count = _read(np.frombuffer(markup, np.uint8), *_tables(), codes, pieces)
    return Outline(codes[:size].copy(), *pieces[:count].T.copy())
