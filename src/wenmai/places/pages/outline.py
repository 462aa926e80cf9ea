"""A page's visible text, in pieces that remember their place and their look in lxml's tree.

A walk in Python would take longer than the parse. So each element's tag, text and number of
children are put in arrays, in the order of the page, and kernels walk those.
"""

import re
import zlib
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from lxml import etree

from wenmai.compiled.kernel import kernel
from wenmai.files.markup import Element
from wenmai.text.codes import to_codes

# What a piece of text inherits from the elements around it.
HEADING, MAIN_HEADING, BOLD, LINK, FOOTER, MENU, NAME_CLASS, _PRE = (1 << n for n in range(8))
# The gaps that an element leaves before and after itself. A plain inline tag ends only a piece.
STARTS_LINE, _STARTS_PIECE, _SPACED = (1 << n for n in range(8, 11))
_INHERITED, _GAPS = STARTS_LINE - 1, STARTS_LINE | _STARTS_PIECE | _SPACED
_TAG_HASH_SHIFT = 16

_HIDDEN = "title meta link script style svg template select iframe textarea noframes noembed rt rp"
_WITHIN_PIECE = "em font mark u wbr ruby sub sup"
_TAGS = {
    STARTS_LINE: "address article aside blockquote br caption center dd details div dl dt fieldset "
    "figcaption figure footer form h1 h2 h3 h4 h5 h6 header hr legend li main menu nav ol p pre "
    "section summary table tbody tfoot thead tr ul button",
    _SPACED: "td th",
    HEADING: "h1 h2 h3 h4 h5 h6",
    MAIN_HEADING: "h1",
    BOLD: "b strong dt th caption figcaption legend summary",
    LINK: "a button",
    FOOTER: "footer",
    MENU: "nav menu",
    _PRE: "pre",
}
_CLASS_WORDS = {
    FOOTER: "footer foot copyright copyrights colophon",
    MENU: "nav navbar navigation navigator menu breadcrumb breadcrumbs sitemap pagination",
    NAME_CLASS: "name title heading headings storename shopname",
}
_WORD = re.compile("[A-Za-z][a-z]*")
_PATH_FACTOR = 0x2545F4914F6CDD1D
_TAB, _NEWLINE, _SPACE = b"\t\n "


class Outline(NamedTuple):
    """A line feed stands between lines of `codes`, and a tab between the pieces of one line.

    The arrays after it have an item for each piece. `paths` hash the tags from the root down.
    `joins` is the depth at which a piece shares an ancestor with the one before. `links` number
    the link around a piece, and `targets` say where each leads.
    """

    codes: np.ndarray
    starts: np.ndarray
    paths: np.ndarray
    flags: np.ndarray
    links: np.ndarray
    joins: np.ndarray
    targets: Mapping[int, str]


@lru_cache(1 << 12)
def _flags_of(word: str, is_tag: bool) -> int:
    table = _TAGS if is_tag else _CLASS_WORDS
    return sum(flag for flag, words in table.items() if word in words.split())


@lru_cache(1 << 14)
def _traits(tag: str, classes: str | None, id: str | None) -> int:
    """Return an element's own flags and gaps, with a hash of its tag above them."""
    traits = _flags_of(tag, True)
    if tag not in _WITHIN_PIECE.split():
        traits |= _STARTS_PIECE | zlib.crc32(tag.encode()) << _TAG_HASH_SHIFT
    if tag not in ("html", "body"):  # Their classes, such as has-footer, are about no one part.
        for word in _WORD.findall(f"{classes or ''} {id or ''}"):
            traits |= _flags_of(word.lower(), False)
    return traits


@kernel
def _walk(traits: np.ndarray, children: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return each element's path, flags and link, and the steps into and out of the elements.

    A step has the string that follows it (all texts are numbered before all tails), the element
    that holds that string, its depth, and the gaps before it. `children` are used up.
    """
    count = len(traits)
    styles = np.zeros((count + 1, 3), np.int64)  # The last row is for what is outside the root.
    steps, parents = np.empty((2 * count, 4), np.int64), np.empty(count, np.int64)
    current, depth, step = -1, 0, 0
    for element in range(count):
        own, tag = traits[element], traits[element] >> _TAG_HASH_SHIFT
        path, flags, link = styles[current, 0], styles[current, 1], styles[current, 2]
        styles[element, 0] = (path ^ tag) * _PATH_FACTOR + 1 if tag else path
        styles[element, 1] = flags | own & _INHERITED
        styles[element, 2] = element if own & LINK else link
        parents[element], current, depth, string = current, element, depth + 1, element
        while True:
            steps[step, 0], steps[step, 1] = string, current
            steps[step, 2], steps[step, 3] = depth, own & _GAPS
            step += 1
            if current < 0 or children[current]:
                break
            string, own = count + current, traits[current]
            current, depth = parents[current], depth - 1
            children[current] -= 1
    return styles, steps


@kernel
def _write(
    strings: np.ndarray, bounds: np.ndarray, styles: np.ndarray, steps: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Return the text with its white space collapsed, and a row about each of its pieces."""
    codes = np.empty(2 * len(strings), np.uint32)
    pieces = np.empty((len(strings), 5), np.int64)
    size = count = join = 0
    gaps = STARTS_LINE
    for step in range(len(steps)):
        string, holder, depth = steps[step, 0], steps[step, 1], steps[step, 2]
        gaps, join = gaps | steps[step, 3], min(join, depth)
        for at in range(bounds[string] + 1, bounds[string + 1]):
            code = strings[at]
            if code == _NEWLINE and styles[holder, 1] & _PRE:
                gaps |= STARTS_LINE
            elif code <= _SPACE or code == 0xA0 or code == 0x3000 or 0x2000 <= code <= 0x200A:
                gaps |= _SPACED
            elif code != 0x200B and code != 0xFEFF:
                if gaps & _SPACED and not gaps & STARTS_LINE:
                    codes[size], size = _SPACE, size + 1
                if gaps & (STARTS_LINE | _STARTS_PIECE):
                    if size:
                        codes[size], size = _NEWLINE if gaps & STARTS_LINE else _TAB, size + 1
                    pieces[count, 0], pieces[count, 1] = size, styles[holder, 0]
                    pieces[count, 2] = styles[holder, 1] | gaps & STARTS_LINE
                    pieces[count, 3], pieces[count, 4] = styles[holder, 2], join
                    count += 1
                codes[size], size = code, size + 1
                gaps, join = 0, depth
    return codes[:size].copy(), pieces[:count]


def html_outline(root: Element) -> Outline:
    """Return the outline of a page. Scripts and other hidden elements are cut out of `root`."""
    etree.strip_elements(root, *_HIDDEN.split(), with_tail=False)
    elements = list(root.iter())
    traits = np.array([_traits(one.tag, one.get(b"class"), one.get(b"id")) for one in elements])
    texts, tails = [one.text or "" for one in elements], [one.tail or "" for one in elements]
    strings = to_codes("\0".join(["", *texts, *tails, ""]))  # A tree holds no NUL.
    styles, steps = _walk(traits, np.fromiter(map(len, elements), np.int64))
    codes, pieces = _write(strings, np.flatnonzero(strings == 0), styles, steps)
    starts, paths, flags, links, joins = pieces.T.copy()
    targets = {link: elements[link].get(b"href", "") for link in set(links.tolist())}
    return Outline(codes, starts, paths, flags, links, joins, targets)


def text_outline(text: str) -> Outline:
    """Return the outline of plain text, in which a tab parts pieces as a table's cells do."""
    cells = ([" ".join(cell.split()) for cell in line.split("\t")] for line in text.splitlines())
    codes = to_codes("\n".join(filter(None, (" \t".join(filter(None, row)) for row in cells))))
    breaks = np.flatnonzero((codes == _NEWLINE) | (codes == _TAB))
    flags = np.concatenate(([True], codes[breaks] == _NEWLINE)) * STARTS_LINE
    zeros = np.zeros(len(flags), np.int64)
    return Outline(codes, np.concatenate(([0], breaks + 1)), zeros, flags, zeros, zeros, {0: ""})
