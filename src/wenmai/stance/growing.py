"""The words of posts that may serve as keywords, and those that labelled posts propose."""

from collections.abc import Callable

import numpy as np
from scipy.sparse import csr_array

from wenmai.compiled.distinct import distinct
from wenmai.language.segmenter import Segmenter, default_segmenter
from wenmai.language.tokens import Tokens
from wenmai.learn.columns import count_ids
from wenmai.learn.feature_scores import score_features
from wenmai.learn.matrices import best, group_sums, presence
from wenmai.stance.keywords import KeywordLists
from wenmai.stance.posts import Posts
from wenmai.stance.sides import AGAINST, FAVOR, NONE
from wenmai.text import characters

PUBLISHED_LENGTH = 350
_FEWEST_LABELLED = 2
# Anything longer is an address.
_LONGEST_WORD = 20


def content_words(
    posts: Posts, segmenter: Segmenter
) -> tuple[csr_array, Callable[[np.ndarray], list[str]]]:
    """Return which post has which word form, and a function that spells columns."""
    cut = segmenter.segment_codes(*posts)
    codes = characters.fold_codes(cut.codes)
    tokens = Tokens(cut.codes, codes, cut.text_bounds, cut.starts, cut.ends, cut.bounds)
    # A single character would be found inside other words.
    lengths = tokens.ends - tokens.starts
    fits = tokens.is_content() & (lengths > 1) & (lengths <= _LONGEST_WORD)
    fits &= tokens.classes() != characters.DIGIT
    ids, examples = distinct(tokens.keys())
    counts = presence(count_ids((ids + 1) * fits, tokens.bounds, len(examples)))
    return counts, lambda columns: tokens.spell(examples[columns])


def propose_keywords(
    posts: Posts, sides: np.ndarray, segmenter: Segmenter | None = None
) -> KeywordLists:
    """Return the content words of highest information gain, each on the side that favours it."""
    sided = np.flatnonzero(sides != NONE)
    posts, sides = posts.take(sided), sides[sided]
    if len(set(sides.tolist())) < 2:
        return KeywordLists()
    counts, spell = content_words(posts, segmenter or default_segmenter())
    having = group_sums(counts, sides, 2)
    lean = np.subtract(*(having / np.bincount(sides)[:, None]))
    gains = score_features(counts, sides) * (having.sum(axis=0) >= _FEWEST_LABELLED)
    lists = []
    for sign in (1, -1):
        own = np.flatnonzero((gains > 0) & (sign * lean > 0))
        lists.append(spell(own[best(gains[own], PUBLISHED_LENGTH)]))
    return KeywordLists(lists[FAVOR], lists[AGAINST])
