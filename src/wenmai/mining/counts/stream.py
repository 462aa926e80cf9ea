"""A corpus as one run of counted words, with the places where counts must stop."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from wenmai.corpus.corpus import Corpus, ShardTokens
from wenmai.corpus.hits import Hits
from wenmai.corpus.snapshot import shard_rows
from wenmai.corpus.words import WordKind
from wenmai.text.codes import bounds_of

# What may end before a word. Each implies those before it.
CLAUSE, SENTENCE, DOCUMENT = 1, 2, 3
_SENTENCE_ENDS = ("。", "!", "?", ".", "｡")


class Stream(NamedTuple):
    """By counted word: its number in the vocabulary, what ends before it, and its token.

    Tokens are numbered across the shards. The document `corpus.numbers[i]` has the words from
    `bounds[i]`.
    """

    words: np.ndarray
    breaks: np.ndarray
    tokens: np.ndarray
    bounds: np.ndarray


def token_firsts(corpus: Corpus) -> np.ndarray:
    return bounds_of(len(layer.starts) for layer in corpus.snapshot.word_layers)


def token_spans(
    corpus: Corpus, hits: Hits
) -> Iterator[tuple[int, np.ndarray, np.ndarray, np.ndarray]]:
    """For each shard: its number, which hits it has, and the tokens that each hit touches."""
    snapshot = corpus.snapshot
    for number, here, rows in shard_rows(snapshot.firsts, hits.documents):
        layer, origins = snapshot.word_layers[number], snapshot.shards[number].bounds[rows]
        starts, ends = ((at[here] + origins).astype(np.uint32) for at in (hits.starts, hits.ends))
        yield (
            number,
            here,
            layer.ends.searchsorted(starts, "right"),
            layer.starts.searchsorted(ends),
        )


def hits_of(corpus: Corpus, firsts: np.ndarray, lasts: np.ndarray) -> Hits:
    """From the first and last tokens of each, numbered across the shards."""
    snapshot, edges = corpus.snapshot, token_firsts(corpus)
    hits, holders = np.zeros((3, len(firsts)), np.int64), edges.searchsorted(firsts, "right") - 1
    for number in np.flatnonzero(np.bincount(holders)).tolist():
        here, layer, shard = (
            holders == number,
            snapshot.word_layers[number],
            snapshot.shards[number],
        )
        starts = layer.starts[firsts[here] - edges[number]].astype(np.int64)
        rows, ends = shard.rows_at(starts), layer.ends[lasts[here] - edges[number]]
        origins = shard.bounds[rows]
        hits[:, here] = rows + snapshot.firsts[number], starts - origins, ends - origins
    return Hits(*hits)


def after_line_ends(corpus: Corpus, number: int) -> np.ndarray:
    """A mask of a shard's tokens that open a paragraph, or a line of Chinese that is no wrap."""
    shard, layer = corpus.snapshot.shards[number], corpus.snapshot.word_layers[number]
    opens = np.zeros(len(layer.starts) + 1, bool)
    feeds = np.flatnonzero(shard.codes == ord("\n"))
    debris_ends = np.append(shard.debris.ends, 0)
    feeds = feeds[feeds >= debris_ends[shard.debris.starts.searchsorted(feeds, "right") - 1]]
    following = layer.starts.searchsorted(feeds.astype(np.uint32))
    opens[following[1:][np.diff(following) == 0]] = True
    following = following[(following > 0) & (following < len(layer.starts))]
    is_chinese = layer.arrays["kinds"][layer.forms[[following - 1, following]]] == WordKind.CHINESE
    opens[following[is_chinese.any(axis=0)]] = True
    return opens[:-1]


def word_breaks(corpus: Corpus) -> np.ndarray:
    """What each word of the vocabulary ends. The last place, for skipped text, ends a sentence."""
    vocabulary = corpus.vocabulary
    ends = np.where(vocabulary.among(_SENTENCE_ENDS), SENTENCE, CLAUSE * ~vocabulary.is_word)
    return np.append(ends, SENTENCE).astype(np.uint8)


def _part(
    corpus: Corpus, tokens: ShardTokens, ends: np.ndarray, first: int
) -> tuple[np.ndarray, ...]:
    ending = ends.take(tokens.words)
    kept = np.flatnonzero(ending == 0)
    breaks = np.zeros(len(kept) + 1, np.uint8)
    dropped = np.flatnonzero(ending)
    following = dropped - np.arange(len(dropped))
    breaks[following] = CLAUSE
    breaks[following[ending[dropped] == SENTENCE]] = SENTENCE
    lines = np.flatnonzero(after_line_ends(corpus, tokens.shard)[tokens.places])
    breaks[kept.searchsorted(lines)] = SENTENCE
    bounds = kept.searchsorted(tokens.bounds)
    breaks[bounds] = DOCUMENT
    places = kept if isinstance(tokens.places, slice) else tokens.places[kept]
    return tokens.words.take(kept), breaks[:-1], places + first, np.diff(bounds)


def stream_of(corpus: Corpus) -> Stream:
    """Punctuation, emoji, addresses, borrowed text and the corpus's stop words all break it."""
    ends, firsts = word_breaks(corpus), token_firsts(corpus)
    parts = [_part(corpus, tokens, ends, firsts[tokens.shard]) for tokens in corpus.tokens()]
    nothing = [np.empty(0, kind) for kind in (np.int32, np.uint8, np.int64, np.int64)]
    words, breaks, tokens, sizes = map(np.concatenate, zip(nothing, *parts, strict=True))
    return Stream(words, breaks, tokens, bounds_of(sizes))
