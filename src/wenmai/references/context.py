"""The columns that the models read: each token, its segment, and what stands far around it.

A segment is a run of words, or of numbers, between punctuation marks. Describing whole segments
lets a chain model judge a field at once, and not only by its edges.
"""

import numpy as np

from wenmai.compiled.kernel import inlined, kernel
from wenmai.compiled.keytable import slot_of
from wenmai.references import tokens as kinds
from wenmai.references.tokens import HAN, MARKS, ONE_DIGIT, YEAR, ReferenceTokens
from wenmai.references.wordlists import CUE_BITS, PHRASE_FACTOR, WordLists, cue

(
    WORD,
    PREFIX,
    SUFFIX,
    KIND,  # With whether a space comes before.
    SIGN,  # KIND and the cue class.
    CUE,
    LISTED,
    ITALIC,
    ENCLOSURE,
    POSITION,
    SEEN,
    AHEAD,
    SENTENCES,
    PHRASES,  # How many long segments stand before and after.
    SEGMENT,
    EDGES,
    PLACE_IN_SEGMENT,
    SEGMENT_TEXT,
    SEGMENT_LISTED,
    FIRST_WORD,
    LAST_WORDS,
    LAST_WORD,
    BEFORE,
    AFTER,
    SECOND_AFTER,
    NEAR_BEFORE,
    NEAR_AFTER,
    SENTENCE_CUES,
    LARGER,
) = range(29)
COLUMNS = LARGER + 1

_EDITOR, _WITHIN, _PAGES, _ISSUE, _JOINER, _CLAUSE, _PUBLISHER = map(
    cue, ("editor", "within", "pages", "issue", "joiner", "clause", "publisher")
)
_CUE_MASK = (1 << CUE_BITS) - 1
_NAME_LISTS = 3
# What a segment holds, as bits.
_YEAR, _IN, _EDITED, _LOCATOR, _QUOTED, _PRESS, _NUMBER, _PROSE = (1 << bit for bit in range(8))
_START, _END, _SUMMARY, _HOLDS, _LONG, _SENTENCE, _KEY = range(7)
_FARTHEST_CLOSER = 150
_NEAR = 3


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
def _enclose(tokens: ReferenceTokens, first: int, end: int, out: np.ndarray) -> None:
    """Marks each token between a pair of quotation marks or brackets with the pair's kind."""
    at = first
    while at < end - 1:
        kind, closer = tokens.kinds[at], at
        single = kind == ord("'") and tokens.spaced[at] and not tokens.spaced[at + 1]
        if single or kind == ord('"') or kind == ord("(") or kind == ord("[") or kind > 0x3000:
            depth = 0
            for other in range(at + 1, min(end, at + _FARTHEST_CLOSER)):
                if single:
                    loose = other + 1 == end or tokens.spaced[other + 1]
                    closes = tokens.kinds[other] == kind and (
                        loose or tokens.kinds[other + 1] >= MARKS
                    )
                else:
                    closes = _closes(tokens.words[at], tokens.words[other])
                if closes and depth == 0:
                    closer = other
                    break
                depth += -1 if closes else not single and tokens.words[other] == tokens.words[at]
        for inside in range(at, closer + (closer > at)):
            edge = 1 if inside == at else 2 if inside == closer else 0
            out[ENCLOSURE, inside] = (ord('"') if single else kind) * 4 + edge
        # A note may put a whole reference in brackets, so look on inside those.
        at = at + 1 if kind == ord("(") else closer + 1


@inlined
def _is_number(kind: int) -> bool:
    return ONE_DIGIT <= kind < MARKS


@inlined
def _segment_end(tokens: ReferenceTokens, at: int, end: int) -> int:
    number = _is_number(tokens.kinds[at])
    at += 1
    while at < end:
        kind, step = tokens.kinds[at], 1
        if kind >= MARKS and at + 1 < end:
            dash = kind == ord("-") or (number and kind == ord("–"))
            glued = (dash or kind == ord("'")) and (number or not tokens.spaced[at])
            if glued or kind == ord("&") or kind == ord("·"):
                kind, step = tokens.kinds[at + 1], 2
        if kind >= MARKS or _is_number(kind) != number or (number and step == 1):
            break
        at += step
    return at


@inlined
def _describe(tokens: ReferenceTokens, out: np.ndarray, segment: np.ndarray) -> None:
    """Sums a segment up by its length, its capitals and its strongest cue."""
    start, end = segment[_START], segment[_END]
    length = han = lower = capitals = initials = holds = key = 0
    strongest = _CUE_MASK
    for at in range(start, end):
        kind, sign = tokens.kinds[at], out[CUE, at]
        if kind >= MARKS:
            continue
        key = key * PHRASE_FACTOR + tokens.words[at]
        length += 1
        han += kind == HAN
        lower += kind == kinds.LOWER and sign < _JOINER
        capitals += kind == kinds.CAPITALS
        initials += kind == kinds.INITIAL or kind == kinds.FEW_CAPITALS
        # These cues are also ordinary words, unless they open or close the segment.
        weak = sign == _WITHIN and at > start
        weak |= kind == HAN and at < end - 1 and sign != _WITHIN
        if sign and not weak and (sign < _JOINER or sign == _CLAUSE):
            strongest = min(strongest, sign)
            holds |= _IN * (sign == _WITHIN) | _EDITED * (sign == _EDITOR)
            holds |= _LOCATOR * (_PAGES <= sign <= _ISSUE and kind != kinds.INITIAL)
            holds |= _PRESS * (sign == _PUBLISHER) | _PROSE * (sign == _CLAUSE)
    head = tokens.kinds[start]
    size = length - han // 2
    if _is_number(head):
        casing = head
        holds |= _YEAR if head == YEAR else _NUMBER
    elif han or lower:
        casing = HAN if han else 1 + (head == kinds.LOWER) + 2 * (2 * lower >= length)
    else:
        casing = 5 if initials == length else 6 if initials else 7 if capitals else 8
    enclosure = out[ENCLOSURE, start] >> 2
    holds |= _QUOTED * (enclosure == ord('"') or enclosure > 0x3000)
    bucket = size if size <= 3 else 4 if size <= 6 else 5
    segment[_SUMMARY] = (strongest * 32 + casing) * 8 + bucket
    segment[_HOLDS], segment[_KEY] = holds, key
    segment[_LONG] = size - initials >= 3 or lower >= 2


@inlined
def _ends_sentence(tokens: ReferenceTokens, out: np.ndarray, at: int, end: int) -> bool:
    """Whether the marks from `at` on hold a full stop that ends no initial or cue word."""
    short = tokens.ends[at - 1] - tokens.starts[at - 1] <= 2 and tokens.kinds[at - 1] < HAN
    abbreviated = short or 0 < out[CUE, at - 1] < _JOINER
    for mark in range(at, end):
        kind = tokens.kinds[mark]
        if kind < MARKS:
            break
        if kind == ord("?") or (kind == ord(".") and (mark > at or not abbreviated)):
            return True
    return False


@inlined
def _near(segments: np.ndarray, start: int, end: int) -> int:
    holds = 0
    for index in range(start, end):
        holds |= segments[index, _HOLDS]
    return holds


@inlined
def _spread(
    tokens: ReferenceTokens, first: int, end: int, segments: np.ndarray, count: int, out: np.ndarray
) -> None:
    """Gives each segment's description to its tokens and to the marks that follow it."""
    long_after = 0
    for index in range(count):
        long_after += segments[index, _LONG]
    seen = long_before = sentence_holds = 0
    for index in range(count):
        start, stop = segments[index, _START], segments[index, _END]
        last = index + 1 == count
        following = end if last else segments[index + 1, _START]
        sentence = segments[index, _SENTENCE]
        if index == 0 or segments[index - 1, _SENTENCE] != sentence:
            other = index
            while other < count and segments[other, _SENTENCE] == sentence:
                other += 1
            sentence_holds = _near(segments, index, other)
        long_after -= segments[index, _LONG]
        opener = tokens.kinds[start - 1] if start > first else 0
        closer = tokens.kinds[stop] if stop < end else 0
        near_before = _near(segments, max(0, index - _NEAR), index)
        near_after = _near(segments, index + 1, min(count, index + 1 + _NEAR))
        short = segments[index, _SUMMARY] & 7 <= 4
        for at in range(start if index else first, following):
            place = 0 if at == start else 1 if at < stop - 1 else 2 if at < stop else 3
            out[PLACE_IN_SEGMENT, at] = place + 4 * (stop - start == 1)
            mark = at >= stop or at < start
            out[SEGMENT, at] = segments[index, _SUMMARY] * 2 + mark
            out[EDGES, at] = (max(opener, MARKS) << 20 | max(closer, MARKS)) * 2 + mark
            out[SEGMENT_TEXT, at] = segments[index, _KEY] * short * 2 + mark
            out[SEGMENT_LISTED, at] = out[SEGMENT_LISTED, start] | mark
            out[FIRST_WORD, at] = tokens.words[start] * 2 + mark
            out[LAST_WORD, at] = tokens.words[stop - 1] * 2 + mark
            out[LAST_WORDS, at] = 0
            if tokens.kinds[stop - 1] == HAN and stop - start > 1:
                out[LAST_WORDS, at] = out[LAST_WORD, at] << 24 | tokens.words[stop - 2]
            out[BEFORE, at] = (segments[index - 1, _SUMMARY] if index else 0) * 2 + mark
            out[AFTER, at] = (0 if last else segments[index + 1, _SUMMARY]) * 2 + mark
            out[SECOND_AFTER, at] = segments[index + 2, _SUMMARY] if index + 2 < count else 0
            out[NEAR_BEFORE, at], out[NEAR_AFTER, at] = near_before, near_after
            out[SEEN, at] = seen & ~(_NUMBER | _PROSE)
            out[SENTENCE_CUES, at] = sentence_holds
            remaining = segments[count - 1, _SENTENCE] - sentence
            out[SENTENCES, at] = min(sentence, 4) * 8 + min(remaining, 4)
            out[PHRASES, at] = min(long_before, 3) * 8 + min(long_after, 3)
        seen |= segments[index, _HOLDS]
        long_before += segments[index, _LONG]
    ahead, following = 0, end
    for index in range(count - 1, -1, -1):
        for at in range(segments[index, _START] if index else first, following):
            out[AHEAD, at] = ahead & ~_PROSE
        ahead |= segments[index, _HOLDS]
        following = segments[index, _START]


@kernel
def _fill(
    tokens: ReferenceTokens,
    slots: np.ndarray,
    entries: np.ndarray,
    segments: np.ndarray,
    out: np.ndarray,
) -> None:
    for passage in range(len(tokens.bounds) - 1):
        first, end = tokens.bounds[passage], tokens.bounds[passage + 1]
        any_italic, number = 0, 0
        for at in range(first, end):
            any_italic |= tokens.italic[at]
        for at in range(first, end):
            kind = tokens.kinds[at]
            entry = entries[slots[slot_of(slots, tokens.words[at]), 1]]
            out[WORD, at], out[PREFIX, at] = tokens.words[at], tokens.prefixes[at]
            out[SUFFIX, at] = 0 if _is_number(kind) else tokens.suffixes[at]
            out[KIND, at] = kind * 2 + tokens.spaced[at]
            out[CUE, at] = entry & _CUE_MASK
            out[SIGN, at] = kind << CUE_BITS | entry & _CUE_MASK
            out[LISTED, at] = entry >> CUE_BITS
            out[ITALIC, at] = any_italic + tokens.italic[at]
            out[POSITION, at] = 10 * (at - first) // (end - first)
            if _is_number(kind):
                out[LARGER, at] = (
                    1 + (tokens.suffixes[at] > number) + 2 * (tokens.suffixes[at] > 31)
                )
                number = tokens.suffixes[at]
        _enclose(tokens, first, end, out)
        at, count, sentence = first, 0, 0
        while at < end:
            if tokens.kinds[at] >= MARKS:
                at += 1
                continue
            segment = segments[count]
            segment[_START], segment[_END] = at, _segment_end(tokens, at, end)
            segment[_SENTENCE] = sentence
            _describe(tokens, out, segment)
            entry = entries[slots[slot_of(slots, segment[_KEY]), 1]]
            out[SEGMENT_LISTED, at] = (entry >> CUE_BITS + _NAME_LISTS) * 2
            at, count = segment[_END], count + 1
            sentence += _ends_sentence(tokens, out, at, end)
        _spread(tokens, first, end, segments, count, out)


def columns_of(tokens: ReferenceTokens, lists: WordLists) -> np.ndarray:
    out = np.zeros((COLUMNS, len(tokens.kinds)), np.int64)
    segments = np.empty((np.diff(tokens.bounds).max(initial=0), _KEY + 1), np.int64)
    _fill(tokens, lists.table.slots, lists.entries, segments, out)
    return out
