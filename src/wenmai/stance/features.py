"""What the classifier reads of a post, as 64-bit keys. Models hold these keys: never change one."""

import numpy as np

from wenmai.compiled.kernel import kernel
from wenmai.language.segmenter import Segmenter, default_segmenter
from wenmai.language.tokens import Tokens
from wenmai.learn.columns import KeyBags, extended_key, join_keys
from wenmai.stance.keywords import KeywordLists
from wenmai.stance.negation import polarities
from wenmai.stance.posts import Posts, plain
from wenmai.strings.lexicon import Matches
from wenmai.text import characters
from wenmai.text.codes import hash_spans, hash_strings, owners

# A key's lowest bits say which kind it is.
WORD, STEM, DENIED_WORD, WORD_PAIR, PAIR, HAN_RUN, LETTER_RUN, KEYWORD, TARGET, OVERLAP = range(10)
_KIND_BITS = 4
_EMPHASIS = np.array([1, 1, 0.9, 0.8, 0.8, 0.7, 0.6, 1, 1, 4], np.float32)
_LONGEST_HAN_RUN, _LONGEST_LETTER_RUN = 3, 5
_OVERLAP_STEPS = 5
_SPACE = ord(" ")


def emphasis(keys: np.ndarray) -> np.ndarray:
    return _EMPHASIS[keys & ((1 << _KIND_BITS) - 1)]


def _of_kind(keys: np.ndarray, kind: int) -> np.ndarray:
    return (keys << _KIND_BITS) | kind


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
                pair = extended_key(words.keys[word - 1], words.keys[word])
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
                key, before = extended_key(key, code), code
                keys[count] = (key << _KIND_BITS) | (PAIR if is_pair else kind)
                count += np.uint64(1)
                if is_mixed:
                    break
        found.bounds[post + 1] = count


def _words(posts: Posts, segmenter: Segmenter | None) -> tuple[np.ndarray, Matches, KeyBags]:
    cut, codes = (segmenter or default_segmenter()).segment_codes(*posts), plain(posts.codes)
    spans = Matches(cut.starts, cut.ends, np.empty(0, np.int32))
    return codes, spans, KeyBags(hash_spans(codes, cut.starts, cut.ends), cut.bounds)


def word_bags(posts: Posts, segmenter: Segmenter | None, kind: int = WORD) -> KeyBags:
    """Return the words. Function words stay, since opinion turns on 不 and 沒."""
    words = _words(posts, segmenter)[2]
    return KeyBags(_of_kind(words.keys, kind), words.bounds)


def ngram_bags(posts: Posts, segmenter: Segmenter | None) -> KeyBags:
    """Return words, stems, denied words, word pairs, 1 to 3 Han characters, and 2 to 5 others."""
    codes, spans, words = _words(posts, segmenter)
    is_denied = polarities(codes, posts.bounds, spans) < 0
    tokens = Tokens(posts.codes, codes, posts.bounds, spans.starts, spans.ends, words.bounds)
    stems = tokens.stem_keys(words.keys) * (tokens.classes() == characters.LETTER)
    room = 4 * (len(words.keys) + len(codes)) + 1
    found = KeyBags(np.empty(room, np.int64), np.zeros(len(posts.bounds), np.int64))
    classes = characters.tables().classes
    _ngram_keys(classes, Posts(codes, posts.bounds), words, stems, is_denied, found)
    return KeyBags(found.keys[: found.bounds[-1]], found.bounds)


def keyword_bags(posts: Posts, lists: KeywordLists, signed: bool) -> tuple[KeyBags, np.ndarray]:
    """Return the keywords and each post's leaning. If `signed`, a denied one has its own key."""
    hits = lists.find(posts)
    keys = hash_strings(lists.words)[hits.words] + (signed & (hits.polarities < 0))
    bounds = np.searchsorted(hits.posts, np.arange(len(posts.bounds)))
    return KeyBags(_of_kind(keys, KEYWORD), bounds), lists.leanings(hits, posts.size)


def target_bags(posts: KeyBags, targets: Posts, segmenter: Segmenter | None) -> KeyBags:
    """Return the words of each post's target, and how much of its name the post quotes."""

    def marked(bags: KeyBags) -> np.ndarray:
        return join_keys(bags.keys, owners(bags.bounds).astype(np.int64))

    own = ngram_bags(targets, segmenter)
    shared = np.bincount(owners(own.bounds), np.isin(marked(own), marked(posts)), targets.size)
    steps = (_OVERLAP_STEPS * shared / np.maximum(np.diff(own.bounds), 1)).astype(np.int64)
    overlaps = KeyBags(_of_kind(steps, OVERLAP), np.arange(targets.size + 1))
    return word_bags(targets, segmenter, TARGET).plus(overlaps)
