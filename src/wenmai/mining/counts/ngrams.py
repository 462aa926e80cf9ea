"""Runs of words or of Chinese characters, counted."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from wenmai import progress
from wenmai.compiled.distinct import distinct
from wenmai.corpus.corpus import Corpus
from wenmai.corpus.hits import Hits
from wenmai.corpus.index import count_by_row
from wenmai.corpus.source import as_corpus
from wenmai.corpus.spelling import leaders, wanted_spellings
from wenmai.corpus.words import WordKind
from wenmai.errors import WenmaiError, require_choice
from wenmai.language.stop_words import STOP_WORDS
from wenmai.mining.counts.stream import hits_of, stream_of
from wenmai.mining.frequency import ranked
from wenmai.text import characters
from wenmai.text.codes import bounds_of, owners, to_text

LONGEST = 20


class _Units(NamedTuple):
    """By unit: its number, whether a break precedes it, and its document.

    `locate` takes the places of first and last units, and `find` gives a text's numbers.
    """

    numbers: np.ndarray
    opens: np.ndarray
    documents: np.ndarray
    is_content: np.ndarray
    names: Callable[[np.ndarray], list[str]]
    locate: Callable[[np.ndarray, np.ndarray], Hits]
    find: Callable[[str], np.ndarray]


def _words(corpus: Corpus) -> _Units:
    stream, vocabulary = stream_of(corpus), corpus.vocabulary

    def names(grams: np.ndarray) -> list[str]:
        return list(map(" ".join, zip(*map(vocabulary.texts, grams.T), strict=True)))

    def locate(firsts: np.ndarray, lasts: np.ndarray) -> Hits:
        return hits_of(corpus, stream.tokens[firsts], stream.tokens[lasts])

    arrays = stream.words, stream.breaks > 0, owners(stream.bounds), vocabulary.is_content
    return _Units(*arrays, names, locate, vocabulary.find)


def _shard_characters(corpus: Corpus) -> Iterator[tuple[np.ndarray, ...]]:
    """The Han characters of counted words: codes, openings, documents and source offsets."""
    is_chinese = np.append(corpus.vocabulary.kinds == WordKind.CHINESE, False)
    classes = characters.tables().classes
    for tokens in corpus.tokens():
        shard, layer = (
            corpus.snapshot.shards[tokens.shard],
            corpus.snapshot.word_layers[tokens.shard],
        )
        edges = np.zeros(len(shard.codes) + 1, np.int8)
        kept = is_chinese.take(tokens.words)
        edges[layer.starts[tokens.places][kept]] += 1
        edges[layer.ends[tokens.places][kept]] -= 1
        is_counted = np.cumsum(edges[:-1], dtype=np.int8).view(bool)
        places = np.flatnonzero(is_counted & (classes.take(shard.codes) == characters.HAN))
        steps = np.diff(shard.debris.to_clean(places), prepend=-3)
        is_spaced = shard.is_segmented & (steps == 2) & (shard.codes[places - 1] == ord(" "))
        rows = shard.rows_at(places)
        documents = rows + corpus.snapshot.firsts[tokens.shard]
        yield shard.codes[places], (steps > 1) & ~is_spaced, documents, places - shard.bounds[rows]


def _characters(corpus: Corpus) -> _Units:
    nothing = [np.empty(0, kind) for kind in (np.uint32, bool, np.int64, np.int64)]
    parts = zip(nothing, *_shard_characters(corpus), strict=True)
    codes, opens, documents, offsets = map(np.concatenate, parts)
    uses = np.bincount(codes, minlength=1)
    written, merge = np.flatnonzero(uses), corpus.snapshot.may_be_simplified
    spelt, spelling_of = np.unique(characters.spellings()[written], return_inverse=True)
    spelt, counts = spelt.astype(np.int64), np.bincount(spelling_of, uses[written])
    folded = characters.fold_codes(spelt).astype(np.int64)
    leading = leaders(spelt, folded, counts, merge)
    number_of, shown = np.zeros(len(uses), np.int32), np.zeros(len(spelt), np.uint32)
    number_of[written] = leading[spelling_of]
    by_use = written[np.argsort(uses[written], kind="stable")]
    shown[number_of[by_use]] = by_use

    def find(character: str) -> np.ndarray:
        if len(character) != 1:
            raise WenmaiError(
                f"With characters as the unit, give one character, not {character!r}."
            )
        key, family = ord(characters.spell(character)), ord(characters.fold(character))
        found = dict(zip(spelt[folded == family].tolist(), counts[folded == family], strict=True))
        return leading[np.isin(spelt, wanted_spellings(key, family, found, merge))]

    return _Units(
        number_of.take(codes),
        opens,
        documents,
        np.array([chr(code) not in STOP_WORDS for code in folded.tolist()], bool),
        lambda grams: [to_text(gram) for gram in shown[grams]],
        lambda firsts, lasts: Hits(documents[firsts], offsets[firsts], offsets[lasts] + 1),
        find,
    )


def _levels(units: _Units, longest: int, least: int) -> Iterator[tuple[np.ndarray, ...]]:
    """For each length from 1: where the frequent grams start, their numbers, and their counts."""
    starts, numbers = np.arange(len(units.numbers)), units.numbers
    goes_on = np.append(~units.opens, False)
    for length in range(1, longest + 1):
        if length > 1:
            kept = goes_on.take(starts + length - 1)
            starts, keys = starts[kept], numbers[kept].astype(np.int64) << 32
            numbers, _ = distinct(keys | units.numbers.take(starts + length - 1))
        counts = np.bincount(numbers)
        if least > 1:
            kept = (counts >= least).take(numbers)
            starts, numbers = starts[kept], numbers[kept]
        yield starts, numbers, counts


def _table(
    corpus: Corpus,
    units: _Units,
    length: int,
    level: tuple[np.ndarray, ...],
    choose: Callable[[np.ndarray], np.ndarray],
    top: int | None,
) -> pd.DataFrame:
    starts, numbers, counts = level
    examples = np.full(len(counts), -1)
    examples[numbers[::-1]] = starts[::-1]
    listed = np.flatnonzero(examples >= 0)
    grams = units.numbers[examples[listed, None] + np.arange(length)]
    chosen = np.flatnonzero(choose(grams))
    if top is not None and top < len(chosen):
        chosen = chosen[counts[listed[chosen]] >= np.partition(counts[listed[chosen]], -top)[-top]]
    # Ties go by the words, and not by which of them came first.
    chosen = chosen[np.lexsort(grams[chosen].T)]
    chosen = ranked(chosen, counts[listed], top)
    listed, rows = listed[chosen], np.full(len(counts), -1, np.int32)
    rows[listed] = np.arange(len(listed))
    bounds = bounds_of(np.bincount(units.documents.take(starts)))
    holding = count_by_row(rows.take(numbers), bounds, len(listed))[1]
    hits = units.locate(examples[listed], examples[listed] + length - 1)
    return pd.DataFrame(
        {
            "ngram": pd.Series(units.names(grams[chosen]), dtype=str),
            "size": length,
            "count": counts[listed],
            "per_million": (counts[listed] * 1e6 / max(1, len(units.numbers))).round(2),
            "documents": np.bincount(holding, minlength=len(listed)),
            "id": pd.Series(corpus.ids(hits.documents), dtype=str),
            "start": hits.starts,
            "end": hits.ends,
        }
    )


def _is_wanted(
    units: _Units, content: bool, containing: str | None, grams: np.ndarray
) -> np.ndarray:
    wanted = np.ones(len(grams), bool)
    if content:
        wanted &= units.is_content[grams[:, 0]] & units.is_content[grams[:, -1]]
    if containing is not None:
        wanted &= np.isin(grams, units.find(containing.strip())).any(axis=1)
    return wanted


def ngrams(
    corpus: Corpus | str | Path,
    size: int = 2,
    longest: int | None = None,
    unit: str = "word",
    least: int = 2,
    content: bool = False,
    containing: str | None = None,
    top: int | None = None,
) -> pd.DataFrame:
    """Runs of `size` up to `longest` units, by count, each with the first place where it stands.

    `content` keeps those that neither start nor end with a function word or a number.
    """
    corpus = as_corpus(corpus)
    require_choice("unit", unit, ("word", "character"))
    longest = size if longest is None else longest
    if not 1 <= size <= longest <= LONGEST:
        raise WenmaiError(f"N-grams have 1 to {LONGEST} units, and the longest no fewer than size.")
    units = _words(corpus) if unit == "word" else _characters(corpus)
    if containing is not None and not np.size(units.find(containing.strip())):
        progress.note(f"{containing} is not one {unit} of this corpus, so no n-gram contains it.")
    choose = partial(_is_wanted, units, content, containing)
    tables = [
        _table(corpus, units, length, level, choose, top)
        for length, level in enumerate(_levels(units, longest, least), 1)
        if length >= size
    ]
    table = pd.concat(tables).sort_values("count", ascending=False, kind="stable")
    return table.iloc[:top].reset_index(drop=True)
