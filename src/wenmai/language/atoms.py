"""Tokens that no model may cut: numbers, words in an alphabet, addresses and emoji.

Each helper takes the place where a token starts and gives the place where it ends. `table` is
`text.characters.tables().packed`.
"""

import numpy as np

from wenmai.compiled.kernel import inlined
from wenmai.text.characters import (
    CLASS_SHIFT,
    CODE_MASK,
    DIGIT,
    EMOJI,
    FLAG,
    HAN,
    LETTER,
    MARK,
    SPACE,
)

# What a model sees in place of an atom. These take the numbers of the control characters.
EDGE, SMALL_NUMBER, YEAR, NUMBER, PERCENT, INITIAL, WORD, CODE, SYLLABLES, ADDRESS, SIGN = range(11)

_DOT, _COMMA, _COLON, _SLASH, _HYPHEN, _APOSTROPHE = map(ord, ".,:/-'")
_AT, _PLUS, _AMPERSAND, _UNDERSCORE, _PERCENT = map(ord, "@+&_%")
_OPEN, _CLOSE, _PER_MILLE, _MIDDLE_DOT, _RATIO, _JOINER = map(ord, "()‰·∶\u200d")
_LONG_VOWEL = ord("ー")  # Typed for a hyphen, as in COVIDー19.
_ASCII = 128
_LONGEST_MAILBOX, _LONGEST_NAME = 64, 10
_EQUALS = ord("=")


def _ascii_set(members: str) -> np.ndarray:
    return np.array([chr(code) in members for code in range(_ASCII)])


_ALPHANUMERIC = "".join(filter(str.isalnum, map(chr, range(_ASCII))))
_IN_URL = _ascii_set(_ALPHANUMERIC + "-._~:/?#[]@!$&'()*+,;=%|")
_IN_MAILBOX = _ascii_set(_ALPHANUMERIC + "._%+-")
_ENDS_NO_URL = _ascii_set(".,;:!?'([]*")


@inlined
def class_at(table: np.ndarray, codes: np.ndarray, place: int, end: int) -> int:
    return table[codes[np.uint64(place)]] >> CLASS_SHIFT if place < end else SPACE


@inlined
def folded_at(table: np.ndarray, codes: np.ndarray, place: int, end: int) -> int:
    return table[codes[np.uint64(place)]] & CODE_MASK if place < end else 0


@inlined
def run_end(table: np.ndarray, codes: np.ndarray, place: int, end: int, kind: int) -> int:
    while place < end and class_at(table, codes, place, end) == kind:
        place += 1
    return place


@inlined
def _ascii_run_end(members: np.ndarray, codes: np.ndarray, place: int, end: int) -> int:
    while place < end and codes[place] < _ASCII and members[codes[place]]:
        place += 1
    return place


@inlined
def _url_end(table: np.ndarray, codes: np.ndarray, start: int, end: int) -> int:
    """Return where a URL ends, without the punctuation of the sentence around it."""
    depth, last, in_path = 0, start, False
    for place in range(start, end):
        code = codes[place]
        if place < last:
            continue
        # A short Chinese name after /wiki/ or q= belongs to it, but not prose after the host.
        if (
            in_path
            and codes[place - 1] in (_SLASH, _EQUALS)
            and class_at(table, codes, place, end) == HAN
        ):
            name_end = run_end(table, codes, place, min(end, place + _LONGEST_NAME + 1), HAN)
            if name_end - place <= _LONGEST_NAME:
                last = name_end
                continue
        in_path |= place > start + 3 and codes[place - 1] == _SLASH
        depth += (code == _OPEN) - (code == _CLOSE)
        if code >= _ASCII or not _IN_URL[code] or depth < 0:
            break
        if not _ENDS_NO_URL[code]:
            last = place + 1
    return last


@inlined
def _mailbox_end(table: np.ndarray, codes: np.ndarray, start: int, end: int) -> int:
    """Return where an e-mail address ends, or `start` if none begins here."""
    at = _ascii_run_end(_IN_MAILBOX, codes, start, min(end, start + _LONGEST_MAILBOX))
    if at == end or codes[at] != _AT:
        return start
    last, dotted = start, False
    for place in range(at + 1, _ascii_run_end(_IN_MAILBOX, codes, at + 1, end)):
        dotted |= codes[place] == _DOT
        if dotted and class_at(table, codes, place, end) == LETTER:
            last = place + 1
    return last


@inlined
def _joins(table: np.ndarray, codes: np.ndarray, start: int, place: int, end: int) -> bool:
    """Return whether the sign at `place` is inside the token, as in 12,500, don't or COVID-19."""
    sign, after = folded_at(table, codes, place, end), class_at(table, codes, place + 1, end)
    if after != LETTER and after != DIGIT:
        return False
    before = class_at(table, codes, place - 1, end)
    if before == after == DIGIT:
        # A full-width comma or colon belongs to the sentence, unless the digits are wide too.
        same_width = (codes[place] < _ASCII) == (codes[place + 1] < _ASCII)
        if sign == _COMMA:
            return same_width and run_end(table, codes, place + 1, end, DIGIT) == place + 4
        if sign == _COLON:
            return same_width
        return sign in (_DOT, _SLASH, _MIDDLE_DOT, _RATIO, _UNDERSCORE)
    is_capital = codes[place + 1] != folded_at(table, codes, place + 1, end)
    if sign == _DOT:
        lone_before = place - 1 == start or codes[place - 2] == _DOT
        lone_after = class_at(table, codes, place + 2, end) != LETTER
        return before == after and (not is_capital or (lone_before and lone_after))
    if sign == _AMPERSAND:
        return is_capital and place - start <= 2
    return sign in (_HYPHEN, _UNDERSCORE, _LONG_VOWEL) or (sign == _APOSTROPHE and after == LETTER)


@inlined
def word_end(table: np.ndarray, codes: np.ndarray, start: int, end: int) -> tuple[int, int]:
    """Return the end of a token that starts with a letter or digit, and what a model sees of it."""
    place, letters, digits, dots = start, 0, 0, 0
    while place < end:
        kind = class_at(table, codes, place, end)
        letters += kind == LETTER
        digits += kind == DIGIT
        if kind != LETTER and kind != DIGIT and kind != MARK:
            if not _joins(table, codes, start, place, end):
                break
            dots += codes[place] == _DOT
        place += 1
    sign, following = folded_at(table, codes, place, end), folded_at(table, codes, place + 1, end)
    if sign in (_AT, _DOT, _PLUS, _HYPHEN):
        last = _mailbox_end(table, codes, start, end)
        if last > place:
            return last, ADDRESS
    if not letters:
        if sign in (_PERCENT, _PER_MILLE):
            return place + 1, PERCENT
        length = place - start
        return place, SMALL_NUMBER if length < 3 else YEAR if length == digits == 4 else NUMBER
    has_scheme = sign == _COLON and following == folded_at(table, codes, place + 2, end) == _SLASH
    initialism = dots > 0 and dots + 1 == letters and not digits
    if has_scheme or (dots > 0 and not initialism and sign == _SLASH and letters > 3):
        last = _url_end(table, codes, place, end)
        if last > place:
            return last, ADDRESS
    if initialism and sign == _DOT:
        place += 1
    elif place - start == 1 and sign == following == _PLUS:
        place += 2
    return place, CODE if digits else INITIAL if place - start == 1 else WORD


@inlined
def emoji_end(table: np.ndarray, codes: np.ndarray, start: int, end: int) -> int:
    place = start + 1
    if class_at(table, codes, start, end) == class_at(table, codes, place, end) == FLAG:
        return place + 1
    while True:
        place = run_end(table, codes, place, end, MARK)
        if codes[place - 1] != _JOINER or class_at(table, codes, place, end) != EMOJI:
            return place
        place += 1
