"""The columns that the models read: each token, its segment, and what stands far around it.

Model files hold the columns' places and values, so neither their order nor a bit layout may change.
"""

import numpy as np

from wenmai.compiled.kernel import inlined, kernel
from wenmai.compiled.keytable import slot_of
from wenmai.references.segments import NUMBER, PROSE, SEGMENT, find_segments, mark_enclosures
from wenmai.references.tokens import HAN, MARKS, ReferenceTokens, is_number, pack_bits
from wenmai.references.wordlists import CUE_BITS, CUE_MASK, LISTS, WordLists

# `a | b` is a bit layout. `is_mark` tells the marks around a segment from its own tokens.
COLUMNS = (
    "word",
    "prefix",
    "suffix",
    "kind",  # The token's kind | whether a space comes before.
    "kind_and_cue",
    "cue",
    "listed",  # A bit for each word list that holds the token.
    "italic",  # 0 in a passage without italics; otherwise 1 for upright and 2 for italic.
    "enclosure",  # The brackets or quotation marks around it.
    "position",  # Which tenth of the passage.
    "flags_before",  # The flags of all earlier segments.
    "flags_after",
    "sentences",  # How many stand before | after.
    "long_segments",  # How many stand before | after.
    "segment",  # Its summary | is_mark.
    "edges",  # The mark before the segment | the mark after it | is_mark.
    "place",  # Whether the segment is one token | the place in it.
    "segment_text",  # A short segment's key | is_mark.
    "segment_listed",  # A bit for each list of phrases that holds the segment | is_mark.
    "first_word",  # The segment's first word | is_mark.
    "last_han_pair",
    "last_word",  # The segment's last word | is_mark.
    "previous",  # The summary of the segment before | is_mark.
    "next",
    "second_next",
    "near_before",  # The flags of the `_NEAR` segments before.
    "near_after",
    "sentence_flags",
    "number_size",  # 0 for no number, else 1 + (over 31 | over the number before).
)
_ROW = np.dtype([(name, np.int64) for name in COLUMNS])
COUNT_BITS, _PLACE_BITS, _MARK_BITS, _HAN_BITS = 3, 2, 20, 24
_FIRST, _INNER, _LAST, _AFTER = range(4)
_MOST_SENTENCES, _MOST_LONG = 4, 3
_FIRST_PHRASE_BIT = CUE_BITS + LISTS.index("place")
_LAST_DAY = 31
_NEAR = 3


@inlined
def _fill_tokens(
    tokens: ReferenceTokens, first: int, end: int, lists: tuple, rows: np.ndarray
) -> None:
    """Fill the columns that describe each token of one passage."""
    slots, entries = lists
    has_italics = last_number = 0
    for at in range(first, end):
        has_italics |= tokens.italic[at]
    for at in range(first, end):
        row, kind, suffix = rows[at], tokens.kinds[at], tokens.suffixes[at]
        entry = entries[slots[slot_of(slots, tokens.words[at]), 1]]
        row.word, row.prefix = tokens.words[at], tokens.prefixes[at]
        row.cue, row.listed = entry & CUE_MASK, entry >> CUE_BITS
        row.kind = pack_bits(kind, tokens.spaced[at], 1)
        row.kind_and_cue = pack_bits(kind, row.cue, CUE_BITS)
        row.italic = has_italics + tokens.italic[at]
        row.position = 10 * (at - first) // (end - first)
        if is_number(kind):  # Its suffix is its value.
            row.number_size = 1 + pack_bits(suffix > _LAST_DAY, suffix > last_number, 1)
            last_number = suffix
        else:
            row.suffix = suffix


@inlined
def _flags(segments: np.ndarray, first: int, end: int) -> int:
    flags = 0
    for index in range(max(first, 0), min(end, len(segments))):
        flags |= segments[index].holds
    return flags


@inlined
def _summary(segments: np.ndarray, index: int) -> int:
    return segments[index].summary if 0 <= index < len(segments) else 0


@inlined
def _extent(segments: np.ndarray, index: int, first: int, end: int) -> tuple[int, int]:
    """Return the tokens that a segment describes: its own, and the marks up to the next."""
    stop = segments[index + 1].start if index + 1 < len(segments) else end
    return segments[index].start if index else first, stop


@inlined
def _fill_segments(
    tokens: ReferenceTokens,
    first: int,
    end: int,
    segments: np.ndarray,
    lists: tuple,
    rows: np.ndarray,
) -> None:
    """Fill the columns that describe each token's segment and the segments beside it."""
    slots, entries = lists
    for index in range(len(segments)):
        segment = segments[index]
        start, stop = segment.start, segment.end
        opener = max(tokens.kinds[start - 1] if start > first else 0, MARKS)
        closer = max(tokens.kinds[stop] if stop < end else 0, MARKS)
        listed = entries[slots[slot_of(slots, segment.key), 1]] >> _FIRST_PHRASE_BIT
        near_before = _flags(segments, index - _NEAR, index)
        near_after = _flags(segments, index + 1, index + 1 + _NEAR)
        for at in range(*_extent(segments, index, first, end)):
            row, is_mark = rows[at], not start <= at < stop
            place = _FIRST if at == start else _LAST if at == stop - 1 else _INNER
            row.place = pack_bits(stop - start == 1, _AFTER if at >= stop else place, _PLACE_BITS)
            row.segment = pack_bits(segment.summary, is_mark, 1)
            row.edges = pack_bits(pack_bits(opener, closer, _MARK_BITS), is_mark, 1)
            row.segment_text = pack_bits(segment.key * segment.is_short, is_mark, 1)
            row.segment_listed = pack_bits(listed, is_mark, 1)
            row.first_word = pack_bits(tokens.words[start], is_mark, 1)
            row.last_word = pack_bits(tokens.words[stop - 1], is_mark, 1)
            if tokens.kinds[stop - 1] == HAN and stop - start > 1:
                row.last_han_pair = pack_bits(row.last_word, tokens.words[stop - 2], _HAN_BITS)
            row.previous = pack_bits(_summary(segments, index - 1), is_mark, 1)
            row.next = pack_bits(_summary(segments, index + 1), is_mark, 1)
            row.second_next = _summary(segments, index + 2)
            row.near_before, row.near_after = near_before, near_after


@inlined
def _fill_distant(first: int, end: int, segments: np.ndarray, rows: np.ndarray) -> None:
    """Fill the columns that sum up all that stands before a segment, and all that stands after."""
    flags = long_before = long_after = sentence_end = sentence_flags = 0
    for index in range(len(segments) - 1, -1, -1):
        for at in range(*_extent(segments, index, first, end)):
            rows[at].flags_after = flags & ~PROSE
        flags |= segments[index].holds
        long_after += segments[index].is_long
    flags = 0
    for index in range(len(segments)):
        segment, sentence = segments[index], segments[index].sentence
        while sentence_end < len(segments) and segments[sentence_end].sentence == sentence:
            sentence_flags = sentence_flags * (sentence_end > index) | segments[sentence_end].holds
            sentence_end += 1
        long_after -= segment.is_long
        later = min(segments[-1].sentence - sentence, _MOST_SENTENCES)
        sentences = pack_bits(min(sentence, _MOST_SENTENCES), later, COUNT_BITS)
        long = pack_bits(min(long_before, _MOST_LONG), min(long_after, _MOST_LONG), COUNT_BITS)
        for at in range(*_extent(segments, index, first, end)):
            row = rows[at]
            row.flags_before, row.sentence_flags = flags & ~(NUMBER | PROSE), sentence_flags
            row.sentences, row.long_segments = sentences, long
        flags |= segment.holds
        long_before += segment.is_long


@kernel
def _fill(tokens: ReferenceTokens, lists: tuple, room: np.ndarray, rows: np.ndarray) -> None:
    for passage in range(len(tokens.bounds) - 1):
        first, end = tokens.bounds[passage], tokens.bounds[passage + 1]
        _fill_tokens(tokens, first, end, lists, rows)
        mark_enclosures(tokens, first, end, rows)
        segments = room[: find_segments(tokens, first, end, rows, room)]
        _fill_segments(tokens, first, end, segments, lists, rows)
        _fill_distant(first, end, segments, rows)


def columns_of(tokens: ReferenceTokens, lists: WordLists) -> np.ndarray:
    """Return the matrix of `COLUMNS` × tokens."""
    rows = np.zeros(len(tokens.kinds), _ROW)
    room = np.empty(np.diff(tokens.bounds).max(initial=0), SEGMENT)
    _fill(tokens, (lists.table.slots, lists.entries), room, rows)
    return rows.view(np.int64).reshape(-1, len(COLUMNS)).T.copy()
