"""Counting running English by lemma. A Latin word that stands among Chinese ones is left alone."""

from collections.abc import Iterable
from itertools import compress

import numpy as np

from wenmai.compiled.distinct import distinct
from wenmai.text.characters import fold
from wenmai.text.codes import bounds_of, ranges, span_texts

_FEWEST_WORDS = 2


def lemmas_of(
    codes: np.ndarray,
    spans: tuple[np.ndarray, np.ndarray],
    bounds: np.ndarray,
    forms: np.ndarray,
    is_chinese: np.ndarray,
    is_alphabetic: np.ndarray,
    kept: Iterable[str],
) -> tuple[np.ndarray, np.ndarray, list[str]]:
    """Return the tokens whose lemma is another word, their lemmas' numbers, and the lemmas.

    `bounds` marks the texts among the tokens. `forms` and the two masks are by token, too.
    """
    is_edge = np.zeros(len(is_chinese) + 1, np.bool_)
    is_edge[1:-1], is_edge[bounds] = np.diff(is_chinese), True
    edges = np.flatnonzero(is_edge)
    is_english = np.diff(bounds_of(is_alphabetic)[edges]) >= _FEWEST_WORDS
    tokens, runs = ranges(edges[:-1][is_english], edges[1:][is_english])
    if not len(tokens):
        return tokens, tokens, []
    from wenmai.language.english import UPOS, lemmatize, tag_tokens

    starts, ends = (side[tokens] for side in spans)
    tags, is_word = tag_tokens(codes, starts, ends, runs), is_alphabetic[tokens]
    tokens, starts, ends, tags = tokens[is_word], starts[is_word], ends[is_word], tags[is_word]
    pairs, examples = distinct(forms[tokens].astype(np.int64) * len(UPOS) + tags)
    written = span_texts(codes, starts[examples], ends[examples])
    lemmas, unchanged = lemmatize(written, tags[examples]), set(map(fold, kept))
    folded = (fold("\n".join(words)).split("\n") for words in (written, lemmas))
    differs = np.array(
        [w != lemma and w not in unchanged for w, lemma in zip(*folded, strict=True)]
    )
    changed = differs[pairs]
    return (
        tokens[changed],
        (np.cumsum(differs) - 1)[pairs[changed]],
        list(compress(lemmas, differs)),
    )
