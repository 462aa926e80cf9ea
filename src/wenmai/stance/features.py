"""What the classifier reads of a post, as 64-bit keys. Models hold these keys: never change one."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from wenmai.compiled.kernel import inlined, kernel
from wenmai.language.segmenter import default_segmenter
from wenmai.language.tokens import Tokens
from wenmai.learn.columns import join_keys
from wenmai.stance.keywords import KeywordLists
from wenmai.stance.negation import polarities
from wenmai.stance.posts import Posts, plain
from wenmai.strings.lexicon import Matches
from wenmai.text import characters
from wenmai.text.codes import bounds_of, hash_spans, hash_strings, owners, ranges

# A key's lowest bits say which kind it is.
WORD, STEM, DENIED_WORD, WORD_PAIR, PAIR, HAN_RUN, LETTER_RUN, KEYWORD, TARGET, OVERLAP = range(10)
_KIND_BITS = 4
_EMPHASIS = np.array([1, 1, 0.9, 0.8, 0.8, 0.7, 0.6, 1, 1, 4], np.float32)
_LONGEST_HAN_RUN, _LONGEST_LETTER_RUN = 3, 5
_OVERLAP_STEPS = 5
_SPACE = ord(" ")
_FACTOR = 0x5851F42D4C957F2D


class KeyBags(NamedTuple):
    """Post `i` has `keys[bounds[i]:bounds[i + 1]]`."""

    keys: np.ndarray
    bounds: np.ndarray

    @classmethod
    def joined(cls, parts: Sequence["KeyBags"]) -> "KeyBags":
        lengths = np.concatenate([np.diff(part.bounds) for part in parts])
        return cls(np.concatenate([part.keys for part in parts]), bounds_of(lengths))

    def take(self, rows: np.ndarray) -> "KeyBags":
        if len(rows) == len(self.bounds) - 1 and (np.diff(rows) == 1).all():
            return self
        places, bounds = ranges(self.bounds[rows], self.bounds[rows + 1])
        return KeyBags(self.keys[places], bounds)

    def plus(self, other: "KeyBags") -> "KeyBags":
        """Each post's keys from both."""
        places = self.bounds[1:][owners(other.bounds)]
        return KeyBags(np.insert(self.keys, places, other.keys), self.bounds + other.bounds)


def emphasis(keys: np.ndarray) -> np.ndarray:
    return _EMPHASIS[keys & ((1 << _KIND_BITS) - 1)]


def _of_kind(keys: np.ndarray, kind: int) -> np.ndarray:
    return (keys << _KIND_BITS) | kind


@inlined
def _extended(key: np.int64, more: np.int64) -> np.int64:
    return (key ^ (key >> 32)) * _FACTOR + more


@kernel
def _ngram_keys(
    classes: np.ndarray,
    posts: Posts,
    words: KeyBags,
    stems: np.ndarray,
    is_denied: np.ndarray,
    found: KeyBags,
) -> None:
    keys, codes, count = found.keys, posts.codes, np.uint64(0)
    for post in range(len(posts.bounds) - 1):
        for word in range(words.bounds[post], words.bounds[post + 1]):
            keys[count] = (words.keys[word] << _KIND_BITS) | WORD
            count += np.uint64(1)
            keys[count] = (stems[word] << _KIND_BITS) | STEM
            count += np.uint64(stems[word] != 0)
            keys[count] = (words.keys[word] << _KIND_BITS) | DENIED_WORD
            count += np.uint64(is_denied[word])
            if word > words.bounds[post]:
                pair = _extended(words.keys[word - 1], words.keys[word])
                keys[count] = (pair << _KIND_BITS) | WORD_PAIR
                count += np.uint64(1)
        end = posts.bounds[post + 1]
        for start in range(posts.bounds[post], end):
            is_han = classes[codes[np.uint64(start)]] == characters.HAN
            longest = _LONGEST_HAN_RUN if is_han else _LONGEST_LETTER_RUN
            kind = HAN_RUN if is_han else LETTER_RUN
            key = before = np.int64(codes[np.uint64(start)])
            keys[count] = (key << _KIND_BITS) | kind
            count += np.uint64(is_han)
            for place in range(start + 1, min(start + longest, end)):
                code, is_pair = np.int64(codes[np.uint64(place)]), place == start + 1
                is_mixed = (classes[code] == characters.HAN) != is_han
                if (code == _SPACE and before == _SPACE) or (is_mixed and not is_pair):
                    break
                key, before = _extended(key, code), code
                keys[count] = (key << _KIND_BITS) | (PAIR if is_pair else kind)
                count += np.uint64(1)
                if is_mixed:
                    break
        found.bounds[post + 1] = count


def _words(posts: Posts) -> tuple[np.ndarray, Matches, KeyBags]:
    cut, codes = default_segmenter().segment_codes(*posts), plain(posts.codes)
    spans = Matches(cut.starts, cut.ends, np.empty(0, np.int32))
    return codes, spans, KeyBags(hash_spans(codes, cut.starts, cut.ends), cut.bounds)


def word_bags(posts: Posts, kind: int = WORD) -> KeyBags:
    """Function words stay: opinion turns on 不 and 沒."""
    words = _words(posts)[2]
    return KeyBags(_of_kind(words.keys, kind), words.bounds)


def ngram_bags(posts: Posts) -> KeyBags:
    """Words, stems, denied words, word pairs, 1 to 3 Han characters, and 2 to 5 of any others."""
    codes, spans, words = _words(posts)
    is_denied = polarities(codes, posts.bounds, spans) < 0
    tokens = Tokens(posts.codes, codes, posts.bounds, spans.starts, spans.ends, words.bounds)
    stems = tokens.stem_keys(words.keys) * (tokens.classes() == characters.LETTER)
    room = 4 * (len(words.keys) + len(codes)) + 1
    found = KeyBags(np.empty(room, np.int64), np.zeros(len(posts.bounds), np.int64))
    _ngram_keys(
        characters.tables().classes, Posts(codes, posts.bounds), words, stems, is_denied, found
    )
    return KeyBags(found.keys[: found.bounds[-1]], found.bounds)


def keyword_bags(posts: Posts, lists: KeywordLists, signed: bool) -> tuple[KeyBags, np.ndarray]:
    """Also each post's leaning. If `signed`, a denied keyword is a feature of its own."""
    hits = lists.find(posts)
    keys = hash_strings(lists.words)[hits.words] + (signed & (hits.polarities < 0))
    bounds = np.searchsorted(hits.posts, np.arange(len(posts.bounds)))
    return KeyBags(_of_kind(keys, KEYWORD), bounds), lists.leanings(hits, posts.size)


def target_bags(posts: KeyBags, targets: Posts) -> KeyBags:
    """For targets with too few posts for a model: their words, and how much of each is quoted."""

    def marked(bags: KeyBags) -> np.ndarray:
        return join_keys(bags.keys, owners(bags.bounds).astype(np.int64))

    own = ngram_bags(targets)
    shared = np.bincount(owners(own.bounds), np.isin(marked(own), marked(posts)), targets.size)
    steps = (_OVERLAP_STEPS * shared / np.maximum(np.diff(own.bounds), 1)).astype(np.int64)
    overlaps = KeyBags(_of_kind(steps, OVERLAP), np.arange(targets.size + 1))
    return word_bags(targets, TARGET).plus(overlaps)
