"""The word and character n-grams of texts, found without a string for each token.

An n-gram is known by a 64-bit key of its folded text, so both scripts, widths and cases share it.
"""

from typing import NamedTuple

import numpy as np

from wenmai.compiled.kernel import inlined, kernel
from wenmai.language.tokens import Tokens
from wenmai.learn.columns import KeyBags, extended_key
from wenmai.text import characters

# A key's lowest bits say which kind of n-gram it is.
WORD, STEM, WORD_PAIR, CHARACTER, CHARACTER_PAIR, SIGN = range(6)
_KIND_BITS = 3
KIND_MASK = (1 << _KIND_BITS) - 1
_CODE_BITS = 21
_OPENINGS = (12, 70)


@inlined
def _put(found: tuple, count: int, key: int, kind: int, token: int) -> int:
    found[0][np.uint64(count)] = (key << _KIND_BITS) | kind
    found[1][np.uint64(count)] = token
    return count + 1


@kernel
def _find_ngrams(
    classes: np.ndarray,
    tokens: Tokens,
    is_word: np.ndarray,
    keys: np.ndarray,
    stems: np.ndarray,
    weights: np.ndarray,
    found: tuple[np.ndarray, np.ndarray],
    bounds: np.ndarray,
) -> None:
    """Fill `found` with each n-gram's key and token, and `bounds` with each text's end."""
    count = 0
    for text in range(len(tokens.bounds) - 1):
        text_end = tokens.text_bounds[text + 1]
        for token in range(tokens.bounds[text], tokens.bounds[text + 1]):
            kind = WORD if is_word[token] else SIGN
            if weights[kind]:
                count = _put(found, count, keys[token], kind, token)
            if weights[WORD_PAIR] and token + 1 < tokens.bounds[text + 1]:
                pair = extended_key(keys[token], keys[token + 1])
                count = _put(found, count, pair, WORD_PAIR, token)
            if weights[STEM] and classes[tokens.codes[tokens.starts[token]]] == characters.LETTER:
                count = _put(found, count, stems[token], STEM, token)
            for place in range(tokens.starts[token], tokens.ends[token]):
                code = np.int64(tokens.codes[place])
                if classes[code] != characters.HAN:
                    continue
                if weights[CHARACTER]:
                    count = _put(found, count, code, CHARACTER, token)
                if weights[CHARACTER_PAIR] and place + 1 < text_end:
                    following = np.int64(tokens.codes[place + 1])
                    if classes[following] == characters.HAN:
                        pair = (code << _CODE_BITS) | following
                        count = _put(found, count, pair, CHARACTER_PAIR, token)
        bounds[text + 1] = count


class Occurrences(NamedTuple):
    """The n-grams of some texts, in `bags`. Each starts in the token that `starts` gives."""

    tokens: Tokens
    bags: KeyBags
    starts: np.ndarray

    @classmethod
    def of(cls, tokens: Tokens, weights: np.ndarray, opening: bool) -> "Occurrences":
        """Find the kinds of n-gram that have a weight. With `opening`, early ones count more."""
        keys, classes = tokens.keys(), characters.tables().classes
        stems = tokens.stem_keys(keys) if weights[STEM] else keys
        room, bounds = 3 * len(keys) + 2 * len(tokens.codes), np.zeros(len(tokens.bounds), np.int64)
        found = np.empty(room, np.int64), np.empty(room, np.int32)
        _find_ngrams(classes, tokens, tokens.is_word(), keys, stems, weights, found, bounds)
        ngrams, starts, amounts = found[0][: bounds[-1]], found[1][: bounds[-1]], None
        if opening:
            places = tokens.places()
            amounts = sum((places < size for size in _OPENINGS), np.ones(len(places), np.float32))
            amounts = amounts.take(starts)
        return cls(tokens, KeyBags(ngrams, bounds, amounts), starts)
