"""Segments: runs of words, or of numbers, between punctuation marks.

Describing whole segments lets a chain model judge a field at once, and not only by its edges.
Model files hold the values that are computed here, so no code or bit layout may change.
"""

import numpy as np

from wenmai.compiled.kernel import inlined
from wenmai.references import tokens as kinds
from wenmai.references.tokens import HAN, MARKS, ReferenceTokens, is_number, pack_bits
from wenmai.references.wordlists import CUE_MASK, PHRASE_FACTOR, cue

SEGMENT = np.dtype(
    [
        ("start", np.int64),
        ("end", np.int64),
        ("sentence", np.int64),
        ("key", np.int64),  # The hash of its words.
        ("summary", np.int64),  # Strongest cue | casing | size class.
        ("holds", np.int64),  # The flags below.
        ("is_long", np.int64),  # Long enough to be a title.
        ("is_short", np.int64),  # Short enough for its very words to recur.
    ]
)
_CASING_BITS, _SIZE_BITS = 5, 3
# The casing of a segment of words. That of numbers or Han characters is their kind.
_SENTENCE_CASE, _MOSTLY_LOWER, _INITIALS, _SOME_INITIALS, _CAPITALS, _TITLE_CASE = 1, 3, 5, 6, 7, 8
# The size class of a segment of up to three words is their number.
_MEDIUM, _LARGE = 4, 5
YEAR, WITHIN, EDITOR, LOCATOR, QUOTED, PUBLISHER, NUMBER, PROSE = (1 << bit for bit in range(8))

# An enclosure is the opening mark's kind | the token's place.
_PLACE_BITS = 2
_INSIDE, _OPENER, _CLOSER = range(3)
_FARTHEST_CLOSER = 150
_CJK_MARKS = 0x3000

# Cues are numbered from the strongest. Those below `_JOINER_CUE` name a part of a reference.
_EDITOR_CUE, _WITHIN_CUE, _PAGES_CUE, _ISSUE_CUE, _PUBLISHER_CUE, _JOINER_CUE, _CLAUSE_CUE = map(
    cue, ("editor", "within", "pages", "issue", "publisher", "joiner", "clause")
)


@inlined
def _closes(opener: int, mark: int) -> bool:
    if opener == ord("(") or opener == ord("«"):
        return mark == (ord(")") if opener == ord("(") else ord("»"))
    if opener == ord("["):
        return mark == ord("]")
    if opener == ord("»"):
        return mark == ord("«")
    if opener == ord("„"):
        return (mark == ord("“")) | (mark == ord("”")) | (mark == ord('"'))
    if opener == ord('"') or opener == ord("“"):
        return (mark == ord('"')) | (mark == ord("”"))
    if ord("〈") <= opener <= ord("〔") and opener % 2 == 0:
        return mark == opener + 1
    return opener == ord("<") and mark == ord(">")


@inlined
def _closer(tokens: ReferenceTokens, at: int, end: int) -> int:
    """Return the token that closes a quotation or bracket that opens at `at`, or else `at`."""
    kind, depth, stop = tokens.kinds[at], 0, min(end, at + _FARTHEST_CLOSER)
    if kind == ord("'") and tokens.spaced[at] and not tokens.spaced[at + 1]:
        for other in range(at + 1, stop):
            ends_word = other + 1 == end or tokens.spaced[other + 1]
            if tokens.kinds[other] == kind and (ends_word or tokens.kinds[other + 1] >= MARKS):
                return other
    elif kind == ord('"') or kind == ord("(") or kind == ord("[") or kind > _CJK_MARKS:
        for other in range(at + 1, stop):
            closes = _closes(tokens.words[at], tokens.words[other])
            if closes and depth == 0:
                return other
            depth += -1 if closes else tokens.words[other] == tokens.words[at]
    return at


@inlined
def mark_enclosures(tokens: ReferenceTokens, first: int, end: int, rows: np.ndarray) -> None:
    """Mark each token between a pair of quotation marks or brackets with the pair's kind."""
    at = first
    while at < end - 1:
        kind = ord('"') if tokens.kinds[at] == ord("'") else tokens.kinds[at]
        closer = _closer(tokens, at, end)
        for inside in range(at, closer + (closer > at)):
            place = _OPENER if inside == at else _CLOSER if inside == closer else _INSIDE
            rows[inside].enclosure = pack_bits(kind, place, _PLACE_BITS)
        # A note may put a whole reference in brackets, so look on inside those.
        at = at + 1 if kind == ord("(") else closer + 1


@inlined
def _segment_end(tokens: ReferenceTokens, at: int, end: int) -> int:
    """Return where a segment ends. It goes on over a hyphen, an apostrophe, `&` or `·`."""
    number = is_number(tokens.kinds[at])
    at += 1
    while at < end:
        kind, step = tokens.kinds[at], 1
        if kind >= MARKS and at + 1 < end:
            dash = kind == ord("-") or (number and kind == ord("–"))
            glued = (dash or kind == ord("'")) and (number or not tokens.spaced[at])
            if glued or kind == ord("&") or kind == ord("·"):
                kind, step = tokens.kinds[at + 1], 2
        if kind >= MARKS or is_number(kind) != number or (number and step == 1):
            break
        at += step
    return at


@inlined
def _describe(tokens: ReferenceTokens, rows: np.ndarray, segment: np.record) -> None:
    """Sum a segment up by its length, its capitals and its cues."""
    length = han = lower = capitals = initials = flags = key = 0
    strongest = CUE_MASK
    for at in range(segment.start, segment.end):
        kind, cue = tokens.kinds[at], rows[at].cue
        if kind >= MARKS:
            continue
        key = key * PHRASE_FACTOR + tokens.words[at]
        length += 1
        han += kind == HAN
        lower += kind == kinds.LOWER and cue < _JOINER_CUE
        capitals += kind == kinds.CAPITALS
        initials += kind == kinds.INITIAL or kind == kinds.FEW_CAPITALS
        # These cues are also ordinary words, unless they open or close the segment.
        weak = at > segment.start if cue == _WITHIN_CUE else kind == HAN and at < segment.end - 1
        if cue and not weak and (cue < _JOINER_CUE or cue == _CLAUSE_CUE):
            strongest = min(strongest, cue)
            flags |= WITHIN * (cue == _WITHIN_CUE) | EDITOR * (cue == _EDITOR_CUE)
            flags |= LOCATOR * (_PAGES_CUE <= cue <= _ISSUE_CUE and kind != kinds.INITIAL)
            flags |= PUBLISHER * (cue == _PUBLISHER_CUE) | PROSE * (cue == _CLAUSE_CUE)
    head, opener = tokens.kinds[segment.start], rows[segment.start].enclosure >> _PLACE_BITS
    if is_number(head):
        casing = head
        flags |= YEAR if head == kinds.YEAR else NUMBER
    elif han:
        casing = HAN
    elif lower:
        # Either casing has a second code, one higher, for a segment that opens in lower case.
        casing = (_MOSTLY_LOWER if 2 * lower >= length else _SENTENCE_CASE) + (head == kinds.LOWER)
    elif initials:
        casing = _INITIALS if initials == length else _SOME_INITIALS
    else:
        casing = _CAPITALS if capitals else _TITLE_CASE
    words = length - han // 2
    size = words if words < _MEDIUM else _MEDIUM if words <= 6 else _LARGE
    segment.summary = pack_bits(pack_bits(strongest, casing, _CASING_BITS), size, _SIZE_BITS)
    segment.key, segment.holds = key, flags | QUOTED * (opener == ord('"') or opener > _CJK_MARKS)
    segment.is_long, segment.is_short = words - initials >= 3 or lower >= 2, size < _LARGE


@inlined
def _ends_sentence(tokens: ReferenceTokens, rows: np.ndarray, at: int, end: int) -> bool:
    """Return whether the marks from `at` on hold a full stop that ends no initial or cue word."""
    short = tokens.ends[at - 1] - tokens.starts[at - 1] <= 2 and tokens.kinds[at - 1] < HAN
    abbreviated = short or 0 < rows[at - 1].cue < _JOINER_CUE
    for mark in range(at, end):
        kind = tokens.kinds[mark]
        if kind < MARKS:
            break
        if kind == ord("?") or (kind == ord(".") and (mark > at or not abbreviated)):
            return True
    return False


@inlined
def find_segments(
    tokens: ReferenceTokens, at: int, end: int, rows: np.ndarray, room: np.ndarray
) -> int:
    """Put the segments of the tokens from `at` up to `end` in `room`, and return their number."""
    count = sentence = 0
    while at < end:
        if tokens.kinds[at] >= MARKS:
            at += 1
            continue
        segment = room[count]
        segment.start, segment.end, segment.sentence = at, _segment_end(tokens, at, end), sentence
        _describe(tokens, rows, segment)
        at, count = segment.end, count + 1
        sentence += _ends_sentence(tokens, rows, at, end)
    return count
