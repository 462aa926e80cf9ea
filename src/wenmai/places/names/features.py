"""What the name model sees of a text: its tokens, and a few integer columns about each.

A token is a Chinese character, a word in letters, a number, a symbol, or a placeholder for a
whole address, phone number, time or URL.
"""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from wenmai.compiled.kernel import kernel
from wenmai.compiled.keytable import scatter
from wenmai.places.names.vocabulary import LANDMARKS, PRODUCTS
from wenmai.places.patterns import PHONE, TIME_RANGE, URL
from wenmai.strings.lexicon import Lexicon, Matches
from wenmai.text import characters
from wenmai.text.codes import bounds_of, hash_spans, to_codes, to_text

(TOKEN, SHAPE, WORD, PART_OF_SPEECH, WORD_BEFORE, WORD_AFTER, ROLE, TO_LANDMARK, FROM_PHRASE_START,
 TO_PHRASE_END, LINE, FREQUENCY) = range(12)  # fmt: skip
_COLUMNS = 12
# Shapes. Those from SPACE up end a phrase.
HAN, LOWER, CAPITALISED, UPPER, NUMBER, JOINER, SPACE, SYMBOL, OPENING, CLOSING, STOP = range(11)
ADDRESS, CONTACT, TIME = range(11, 14)
# Roles: bits of the ROLE column, and tags of the lexicon of roles.
PRODUCT, LANDMARK, LANDMARK_END, LONG_LANDMARK = 1, 2, 4, 8

_PUNCTUATION = {
    JOINER: "&'’·‧.-+",
    OPENING: "(「『【《〈[“",
    CLOSING: ")」』】》〉]”",
    STOP: ",。!?;",
}
_PLACEHOLDERS = re.compile(
    f"(?=[(+0-9hw])(?:(?P<contact>{PHONE.pattern}|{URL.pattern})|{TIME_RANGE.pattern})"
)
_FAR = 12
_COUNTERS = 1 << 16


def _template(*columns: int, at: Sequence[int] = ()) -> list[tuple[int, int]]:
    return list(zip(at or [0] * len(columns), columns, strict=True))


TEMPLATES = [
    *(_template(TOKEN, at=[offset]) for offset in (-1, 0, 1)),
    *(_template(TOKEN, TOKEN, at=[offset, offset + 1]) for offset in (-2, -1, 0, 1)),
    _template(SHAPE, SHAPE, SHAPE, LINE, at=[-1, 0, 1, 0]),
    _template(SHAPE, SHAPE, SHAPE, SHAPE, SHAPE, at=[-2, -1, 0, 1, 2]),
    _template(WORD),
    _template(WORD_BEFORE),
    _template(WORD_AFTER),
    _template(PART_OF_SPEECH, LINE),
    _template(PART_OF_SPEECH, PART_OF_SPEECH, at=[-1, 0]),
    _template(PART_OF_SPEECH, PART_OF_SPEECH, ROLE, at=[0, 1, 0]),
    _template(ROLE, ROLE, ROLE, at=[-1, 0, 1]),
    _template(TO_LANDMARK, PART_OF_SPEECH),
    _template(TO_LANDMARK, FROM_PHRASE_START, LINE),
    _template(FROM_PHRASE_START, TO_PHRASE_END, LINE),
    _template(TO_PHRASE_END, ROLE, LINE),
    _template(FREQUENCY, FREQUENCY, FREQUENCY, FREQUENCY, at=[-2, -1, 0, 1]),
]


class Lines(NamedTuple):
    """Each line of `text` ends in a line feed. `pages` says how many characters each page has.

    `addresses` are the spans of the addresses in the text.
    """

    text: str
    pages: Sequence[int]
    addresses: Sequence[tuple[int, int]]


def join_lines(
    lines: Iterable[tuple[str, Iterable[tuple[int, int]]]], pages: Sequence[int]
) -> tuple[Lines, list[int]]:
    """Return texts, each given with its addresses' spans, as `Lines`, and where each starts."""
    texts, addresses, offsets, size = [], [], [], 0
    for text, spans in lines:
        texts.append(f"{text}\n")
        offsets.append(size)
        for start, end in spans:
            addresses.append((size + start, size + end))
        size += len(text) + 1
    return Lines("".join(texts), pages, addresses), offsets


class PageTokens(NamedTuple):
    """Token `t` runs from `starts[t]` to `ends[t]`. Line `n` starts at token `bounds[n]`."""

    folded: np.ndarray
    starts: np.ndarray
    ends: np.ndarray
    bounds: np.ndarray
    columns: np.ndarray


@kernel
def _tokenise(
    codes: np.ndarray, folded: np.ndarray, shapes: np.ndarray, masks: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Return rows of start, end and shape, and the lines' bounds. Empty lines have no tokens."""
    tokens = np.empty((3, len(codes)), np.int64)
    bounds = np.zeros(len(codes) + 1, np.int64)
    count = lines = at = 0
    while at < len(codes):
        start, shape = at, int(masks[at] or shapes[at])
        at += 1
        if codes[start] == ord("\n"):
            lines += 1
            bounds[lines] = count
            continue
        if shape >= ADDRESS or shape in (LOWER, NUMBER, SPACE):
            while codes[at] != ord("\n") and (masks[at] or shapes[at]) == shape:
                at += 1
        if shape == LOWER and codes[start] != folded[start]:
            shape = UPPER if at - start > 1 and codes[at - 1] != folded[at - 1] else CAPITALISED
        tokens[0, count], tokens[1, count], tokens[2, count] = start, at, shape
        count += 1
    return tokens[:, :count].copy(), bounds[: lines + 1].copy()


@kernel
def _add_words(
    starts: np.ndarray, bounds: np.ndarray, words: Matches, tags: np.ndarray, columns: np.ndarray
) -> None:
    """Add each token's word by longest match, and at a word's two ends its neighbours."""
    word = 0
    for line in range(len(bounds) - 1):
        token, before = bounds[line], -1
        while token < bounds[line + 1]:
            while word < len(words.starts) and words.starts[word] < starts[token]:
                word += 1
            end, key, tag = token + 1, columns[TOKEN, token], 256 + columns[SHAPE, token]
            is_word = word < len(words.starts) and words.starts[word] == starts[token]
            if is_word and columns[SHAPE, token] == HAN:
                while end < bounds[line + 1] and starts[end] < words.ends[word]:
                    end += 1
                key, tag = words.entries[word], tags[words.entries[word]]
            for inner in range(token, end):
                place = (inner > token) + 2 * (inner < end - 1)
                columns[WORD, inner] = 4 * key + place
                columns[PART_OF_SPEECH, inner] = 4 * tag + place
            columns[WORD_BEFORE, token] = before
            if token > bounds[line]:
                columns[WORD_AFTER, token - 1] = key
            token, before = end, key


@kernel
def _add_phrases(bounds: np.ndarray, columns: np.ndarray) -> None:
    shapes, roles = columns[SHAPE], columns[ROLE]
    for line in range(len(bounds) - 1):
        first, end = bounds[line], bounds[line + 1]
        run, stops = 0, 0
        for token in range(first, end):
            run = 0 if shapes[token] >= SPACE else min(run + 1, _FAR)
            columns[FROM_PHRASE_START, token] = run
            stops += shapes[token] == STOP
        kind = 2 if stops else int(end - first > 2 * _FAR)
        run, landmark = 0, 0
        for token in range(end - 1, first - 1, -1):
            run = 0 if shapes[token] >= SPACE else min(run + 1, _FAR)
            # The distance to the end of the next landmark word, negative if that is a short one.
            if roles[token] & LANDMARK_END:
                landmark = 1 if roles[token] & LONG_LANDMARK else -1
            elif run == 0 or abs(landmark) >= _FAR:
                landmark = 0
            else:
                landmark += np.sign(landmark)
            columns[TO_PHRASE_END, token], columns[TO_LANDMARK, token] = run, landmark
            columns[LINE, token] = kind


@kernel
def _add_frequencies(pages: np.ndarray, columns: np.ndarray) -> None:
    """Mark whether each token and the next stand together again in their page."""
    counts = np.zeros(_COUNTERS, np.int32)
    values, slots = columns[TOKEN], columns[FREQUENCY]
    for page in range(len(pages) - 1):
        first, end = pages[page], pages[page + 1]
        for token in range(first, end):
            after = values[token + 1] if token + 1 < end else 0
            slots[token] = scatter(values[token] * 31 + after, _COUNTERS)
            counts[slots[token]] += 1
        used = slots[first:end].copy()
        for token in range(first, end):
            slots[token] = counts[slots[token]] > 1
        counts[used] = 0


@kernel
def _mark_roles(
    folded: np.ndarray, shapes: np.ndarray, found: Matches, tags: np.ndarray
) -> np.ndarray:
    roles = np.zeros(len(folded), np.uint8)
    for match in range(len(found.starts)):
        start, end, role = found.starts[match], found.ends[match], tags[found.entries[match]]
        if shapes[start] == LOWER and (shapes[start - 1] == LOWER or shapes[end] == LOWER):
            continue
        for at in range(start, end):
            roles[at] |= role
        if role == LANDMARK:
            roles[end - 1] |= LANDMARK_END | (LONG_LANDMARK if end - start > 1 else 0)
    return roles


def _shape_table() -> np.ndarray:
    by_class = np.full(characters.SYMBOL + 1, SYMBOL, np.uint8)
    by_class[[characters.HAN, characters.PHONETIC, characters.MARK]] = HAN
    by_class[[characters.LETTER, characters.DIGIT, characters.SPACE]] = LOWER, NUMBER, SPACE
    table = by_class[characters.tables().classes]
    for shape, symbols in _PUNCTUATION.items():
        table[to_codes(symbols)] = shape
    return table


def role_lexicon(more_landmarks: Sequence[str]) -> Lexicon:
    landmarks = [*LANDMARKS, *more_landmarks]
    tags = np.repeat([LANDMARK, PRODUCT], [len(landmarks), len(PRODUCTS)])
    return Lexicon.of(characters.fold(" ".join(landmarks + PRODUCTS)).split(" "), tags)


class Features:
    """`words` is tagged with parts of speech, and `roles` with LANDMARK or PRODUCT."""

    def __init__(self, words: Lexicon, roles: Lexicon) -> None:
        self.words, self.roles = words, roles
        self._shapes = _shape_table()

    def tokens(self, lines: Lines) -> PageTokens:
        codes = to_codes(lines.text)
        folded = characters.fold_codes(codes)
        shapes = self._shapes.take(folded)
        masks = np.zeros(len(codes), np.uint8)
        for match in _PLACEHOLDERS.finditer(to_text(folded)):
            masks[match.start() : match.end()] = CONTACT if match["contact"] else TIME
        for start, end in lines.addresses:
            masks[start:end] = ADDRESS
        (starts, ends, token_shapes), bounds = _tokenise(codes, folded, shapes, masks)
        columns = np.zeros((_COLUMNS, len(starts)), np.int64)
        columns[SHAPE] = token_shapes
        is_placeholder = (token_shapes >= ADDRESS) | (token_shapes == NUMBER)
        columns[TOKEN] = np.where(is_placeholder, token_shapes, hash_spans(folded, starts, ends))
        _add_words(starts, bounds, self.words.find(folded).longest(), self.words.tags, columns)
        roles = _mark_roles(folded, shapes, self.roles.find(folded), self.roles.tags)
        columns[ROLE] = np.where(is_placeholder, 0, roles[ends - 1])
        _add_phrases(bounds, columns)
        _add_frequencies(np.searchsorted(starts, bounds_of(lines.pages)), columns)
        return PageTokens(folded, starts, ends, bounds, columns)
