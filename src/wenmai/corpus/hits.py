"""Every place where a word, a string or a regular expression stands."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from wenmai.compiled.kernel import inlined, kernel
from wenmai.compiled.threads import map_threads
from wenmai.corpus.corpus import Corpus
from wenmai.corpus.shard import Shard
from wenmai.corpus.snapshot import shard_rows
from wenmai.corpus.spelling import wanted_spellings
from wenmai.corpus.words import WordKind, WordLayer
from wenmai.errors import WenmaiError, require_choice
from wenmai.strings.lexicon import Matches
from wenmai.text import characters
from wenmai.text.characters import CLASS_SHIFT, CODE_MASK, DIGIT, HAN, LETTER, MARK, SPACE
from wenmai.text.codes import bounds_of, hash_spans, hash_strings, ranges, to_codes

MATCHES = ("word", "substring", "regex", "lemma")
LONGEST_QUERY = 1000
_SPACE, _RETURN, _LINE_FEED = map(ord, " \r\n")
# Starts and ends in one shard's text.
Spans = tuple[np.ndarray, np.ndarray]


class Hits(NamedTuple):
    """In the corpus's order. `starts` and `ends` count from the start of each hit's document."""

    documents: np.ndarray
    starts: np.ndarray
    ends: np.ndarray

    def take(self, chosen: np.ndarray | slice) -> "Hits":
        return Hits._make(array[chosen] for array in self)


@inlined
def match_end(table: np.ndarray, codes: np.ndarray, place: int, end: int, query: np.ndarray) -> int:
    """Where the query ends if it starts at `place`, or 0."""
    for at in range(len(query)):
        if query[at] == _SPACE:
            first = place
            while place < end and table[codes[place]] >> CLASS_SHIFT == SPACE:
                place += 1
            if place == first:
                return 0
            continue
        if at and table[query[at - 1]] >> CLASS_SHIFT == table[query[at]] >> CLASS_SHIFT == HAN:
            # A wrapped line may have left a gap inside a Chinese word.
            place += place < end and codes[place] == _RETURN
            place += place < end and (codes[place] == _SPACE or codes[place] == _LINE_FEED)
        if place >= end or table[codes[place]] & CODE_MASK != query[at]:
            return 0
        place += 1
    return place


@inlined
def inside_word(table: np.ndarray, codes: np.ndarray, place: int) -> bool:
    before, after = table[codes[place - 1]] >> CLASS_SHIFT, table[codes[place]] >> CLASS_SHIFT
    return place > 0 and before in (LETTER, DIGIT) and after in (LETTER, DIGIT, MARK)


@kernel
def _scan(
    table: np.ndarray,
    codes: np.ndarray,
    bounds: np.ndarray,
    query: np.ndarray,
    whole: bool,
) -> np.ndarray:
    spans, count = np.empty((len(codes), 2), np.int64), 0
    for row in range(len(bounds) - 1):
        for place in range(bounds[row], bounds[row + 1]):
            if table[codes[np.uint64(place)]] & CODE_MASK != query[0]:
                continue
            end = match_end(table, codes, place, bounds[row + 1], query)
            if end and not (
                whole and (inside_word(table, codes, place) or inside_word(table, codes, end))
            ):
                spans[count, 0], spans[count, 1] = place, end
                count += 1
    return spans[:count].copy()


def spelling_keys(codes: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    """Of each span's spelling, without its white space."""
    places, bounds = ranges(starts, ends)
    spelt = characters.spellings().take(codes[places])
    is_solid = characters.tables().classes.take(spelt) != SPACE
    bounds = bounds_of(is_solid)[bounds]
    return hash_spans(spelt[is_solid], bounds[:-1], bounds[1:])


def _whole_tokens(layer: WordLayer, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    if not len(layer.starts):
        return np.zeros(len(starts), bool)
    first = np.searchsorted(layer.starts, starts.astype(np.uint32)).clip(max=len(layer.starts) - 1)
    last = np.searchsorted(layer.ends, ends.astype(np.uint32)).clip(max=len(layer.ends) - 1)
    return (layer.starts[first] == starts) & (layer.ends[last] == ends)


def _string_spans(corpus: Corpus, query: str, match: str | None) -> list[Spans]:
    snapshot = corpus.snapshot
    folded = to_codes(characters.fold(query))

    def scan(number: int) -> tuple[np.ndarray, ...]:
        shard = snapshot.shards[number]
        codes, bounds = shard.clean()
        table = characters.tables().packed
        starts, ends = _scan(table, codes, bounds, folded, match is None).T
        found = *shard.debris.to_source(starts, ends), spelling_keys(codes, starts, ends)
        kept = (
            _whole_tokens(snapshot.word_layers[number], *found[:2])
            if match == "word"
            else slice(None)
        )
        return tuple(array[kept] for array in found)

    found = list(map_threads(scan, range(len(snapshot.shards))))
    keys, counts = np.unique(np.concatenate([keys for *_, keys in found]), return_counts=True)
    solid = "".join(query.split())
    spelt, family = hash_strings([characters.spell(solid), characters.fold(solid)]).tolist()
    spellings = dict(zip(keys.tolist(), counts.tolist(), strict=True))
    wanted = wanted_spellings(spelt, family, spellings, snapshot.may_be_simplified)
    return [(s[kept], e[kept]) for s, e, keys in found for kept in [np.isin(keys, wanted)]]


def _word_spans(corpus: Corpus, words: np.ndarray) -> list[Spans]:
    spans = []
    for layer, of_form in zip(corpus.snapshot.word_layers, corpus.vocabulary.of_shard, strict=True):
        tokens = np.flatnonzero(np.isin(of_form, words).take(layer.forms))
        spans.append((layer.starts[tokens].astype(np.int64), layer.ends[tokens].astype(np.int64)))
    return spans


def aliases_of(corpus: Corpus, query: str) -> list[str]:
    """The query, and every spelling that the corpus counts as the same word."""
    aliases, spelt = corpus.snapshot.catalogue.aliases, characters.spell(query)
    targets = {t for a, t in aliases.items() if spelt in (characters.spell(a), characters.spell(t))}
    return list(dict.fromkeys([query, *targets, *(a for a, t in aliases.items() if t in targets)]))


def _merged(parts: tuple[Spans, ...]) -> Spans:
    """Of the hits that overlap, the first and longest."""
    starts, ends = map(np.concatenate, zip(*parts, strict=True))
    order = np.lexsort((ends, starts))
    kept = Matches(starts[order], ends[order], order).longest()
    return kept.starts, kept.ends


def hits_in(corpus: Corpus, spans: list[Spans]) -> Hits:
    """From each shard's spans, the hits in the documents in view."""
    parts = [Hits._make(np.empty((3, 0), np.int64))]
    for shard, first, (starts, ends) in zip(
        corpus.snapshot.shards, corpus.snapshot.firsts, spans, strict=False
    ):
        rows = shard.rows_at(starts)
        hits = Hits(rows + first, starts - shard.bounds[rows], ends - shard.bounds[rows])
        parts.append(hits.take(corpus.chosen[hits.documents]))
    return Hits._make(map(np.concatenate, zip(*parts, strict=True)))


def find(corpus: Corpus, query: str, match: str | None = None) -> Hits:
    """Case, width and script are ignored, except by `regex`, which heeds the first two.

    By default Chinese matches anywhere, and other text as whole words. `word` matches one of the
    corpus's words, or a run of them. `lemma` also takes the other forms that are counted with it.
    """
    require_choice("way to match", match or MATCHES[0], MATCHES)
    if not query.strip() or len(query) > LONGEST_QUERY:
        raise WenmaiError(f"A query needs from 1 to {LONGEST_QUERY:,} characters, not all spaces.")
    if not corpus.snapshot.shards:
        return hits_in(corpus, [])
    if match == "regex":
        from wenmai.corpus.patterns import pattern_spans

        return hits_in(corpus, pattern_spans(corpus, query))
    query = " ".join(query.split())
    if match in ("word", "lemma"):
        words = corpus.vocabulary.find(query)
        is_inflected = (corpus.vocabulary.kinds[words] == WordKind.ALPHABETIC).any()
        if len(words) and (match == "lemma" or not is_inflected):
            return hits_in(corpus, _word_spans(corpus, words))
        match = "word"
    found = [_string_spans(corpus, name, match) for name in aliases_of(corpus, query)]
    return hits_in(corpus, list(map(_merged, zip(*found, strict=True))))


def by_shard(corpus: Corpus, hits: Hits, read: Callable[[Shard, Hits], list]) -> list:
    """A value for each hit, in any order. `read` gets a shard, and hits in its rows and offsets."""
    values = np.empty(len(hits.documents), object)
    for number, here, rows in shard_rows(corpus.snapshot.firsts, hits.documents):
        shard = corpus.snapshot.shards[number]
        origins = shard.bounds[rows]
        values[here] = read(
            shard, Hits(rows, hits.starts[here] + origins, hits.ends[here] + origins)
        )
    return values.tolist()
