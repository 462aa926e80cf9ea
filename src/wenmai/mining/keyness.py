"""Key words: those that one set of documents uses more than another does."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from wenmai.compiled.keytable import KeyTable
from wenmai.corpus.corpus import Corpus
from wenmai.corpus.groups import group_views
from wenmai.corpus.words import WordKind
from wenmai.errors import WenmaiError
from wenmai.files.models import SHIPPED, load_stored
from wenmai.mining.frequency import counts_of, frequencies, ranked
from wenmai.text.characters import fold
from wenmai.text.codes import hash_strings

GENERAL, REST = "general", "rest"
GENERAL_FILE, GENERAL_KIND, GENERAL_FORMAT = SHIPPED / "general-words.safetensors", "word list", 1
MOST_GROUPS = 200
# The critical value of chi-square with one degree of freedom, at p = 0.05.
_SIGNIFICANT = 3.84
# Log ratio takes a word that was never seen as seen this often.
_NEVER = 0.5


class ReferenceCounts(NamedTuple):
    """By word of the target's vocabulary: its count, and the size of its text."""

    counts: np.ndarray
    size: np.ndarray | float


class KeywordFilter(NamedTuple):
    content: bool
    top: int | None
    least_documents: int


def log_likelihood(
    target: np.ndarray, reference: np.ndarray, target_size: np.ndarray, reference_size: np.ndarray
) -> np.ndarray:
    """2 Σ O ln(O / E) over the two texts (Rayson and Garside, 2000)."""
    rate = (target + reference) / (target_size + reference_size)
    ours, theirs = (
        seen * np.log(np.where(seen > 0, seen, 1) / np.maximum(rate * size, 1e-300))
        for seen, size in ((target, target_size), (reference, reference_size))
    )
    return 2 * (ours + theirs)


def _aligned(corpus: Corpus, keys: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """Counts by folded word, as counts by the corpus's words."""
    table = KeyTable()
    totals = np.bincount(table.add(keys), counts, 1)
    return totals[table.find(corpus.vocabulary.keys)]


@cache
def _general_words() -> tuple[dict[str, np.ndarray], dict[str, int]]:
    return load_stored(GENERAL_FILE, GENERAL_KIND, GENERAL_FORMAT)


def _general(corpus: Corpus) -> ReferenceCounts:
    """Chinese words are held against general Chinese, and others against general English."""
    arrays, sizes = _general_words()
    counts = arrays["lemma_counts" if corpus.snapshot.catalogue.lemmas else "form_counts"]
    is_chinese = corpus.vocabulary.kinds == WordKind.CHINESE
    size = np.where(is_chinese, sizes["chinese"], sizes["english"])
    return ReferenceCounts(_aligned(corpus, arrays["keys"], counts), size)


def _listed(corpus: Corpus, path: str | Path) -> ReferenceCounts:
    from wenmai.files.tables import read_table

    table = read_table(path, ("word", "count", "frequency"))
    words = table[table.require("word", "term", "token", "type", "詞", "词")]
    cells = pd.Series(table[table.require("count", "frequency", "freq", "次數", "次数")], dtype=str)
    counts = pd.to_numeric(cells.str.replace(",", ""), errors="coerce").to_numpy(float)
    if not (counts >= 0).all():
        raise WenmaiError(f"{table.place(int(np.argmin(counts >= 0)))}: the count is not a number.")
    keys = hash_strings(list(map(fold, words)))
    lemmas = corpus.vocabulary.lemmas_of(keys)
    keys[lemmas >= 0] = corpus.vocabulary.keys[lemmas[lemmas >= 0]]
    return ReferenceCounts(_aligned(corpus, keys, counts), counts.sum())


def _reference(corpus: Corpus, against: Corpus | str | Path) -> ReferenceCounts:
    if against == GENERAL:
        return _general(corpus)
    if against == REST:
        against = corpus.only(~corpus.chosen)
    elif not isinstance(against, Corpus):
        if not Path(against).is_dir():
            return _listed(corpus, against)
        against = Corpus(against).select(borrowed=corpus.borrowed)
    if against.snapshot.catalogue.lemmas != corpus.snapshot.catalogue.lemmas:
        raise WenmaiError("One corpus counts lemmas and one does not. Mine both with --lemmas.")
    theirs = counts_of(against)
    if against.snapshot is corpus.snapshot:
        return ReferenceCounts(theirs, theirs.sum())
    return ReferenceCounts(_aligned(corpus, against.vocabulary.keys, theirs), theirs.sum())


def _key_words(
    corpus: Corpus,
    counts: np.ndarray,
    documents: np.ndarray,
    reference: ReferenceCounts,
    listing: KeywordFilter,
) -> pd.DataFrame:
    vocabulary = corpus.vocabulary
    is_candidate = vocabulary.is_content if listing.content else vocabulary.is_lexical
    words = np.flatnonzero((documents >= max(1, listing.least_documents)) & is_candidate)
    ours, theirs, our_size, their_size = (
        np.broadcast_to(values, len(counts))[words].astype(float)
        for values in (counts, reference.counts, counts.sum(), np.maximum(reference.size, 1))
    )
    scores = log_likelihood(ours, theirs, our_size, their_size)
    is_key = (ours / our_size > theirs / their_size) & (scores >= _SIGNIFICANT)
    best = ranked(np.flatnonzero(is_key), scores, listing.top)
    ratio = (ours / our_size) / (np.maximum(theirs, _NEVER) / their_size)
    return pd.DataFrame(
        {
            "word": vocabulary.texts(words[best]),
            "count": counts[words[best]],
            "documents": documents[words[best]],
            "per_million": (1e6 * ours / our_size)[best].round(2),
            "reference_count": theirs[best].astype(np.int64),
            "reference_per_million": (1e6 * theirs / their_size)[best].round(2),
            "log_likelihood": scores[best].round(3),
            "log_ratio": np.log2(ratio[best]).round(3),
        }
    )


def keywords(
    corpus: Corpus,
    by: str | None = None,
    against: Corpus | str | Path | None = None,
    content: bool = False,
    top: int | None = None,
    least_documents: int = 1,
) -> pd.DataFrame:
    """Words that are significantly more frequent than in a reference, by log-likelihood.

    `against` is a corpus or a view, a table of words and counts, `general` language, or the
    `rest` of this corpus. By default a selection is held against the rest, and a whole corpus
    against general language. With `by`, each value of that column is held against the others.
    """
    listing = KeywordFilter(content, top, least_documents)
    if by is not None:
        return _by_group(corpus, by, against, listing)
    if against is None:
        against = GENERAL if corpus.chosen.all() else REST
    counts, documents, _ = frequencies(corpus)
    reference = _reference(corpus, against)
    if counts.any() and not np.any(reference.size):
        raise WenmaiError("The reference has no words. Choose other documents to compare with.")
    return _key_words(corpus, counts, documents, reference, listing)


def _by_group(
    corpus: Corpus, by: str, against: Corpus | str | Path | None, listing: KeywordFilter
) -> pd.DataFrame:
    groups = group_views(corpus, by, MOST_GROUPS)
    if len(groups) < 2 and against in (None, REST):
        raise WenmaiError(f"{by!r} has 1 value here. Compare 2 to {MOST_GROUPS}.")
    everything = counts_of(
        corpus.only(np.concatenate([group.numbers for group in groups.values()]))
    )
    tables = []
    for name, group in groups.items():
        counts, documents, _ = frequencies(group)
        reference = ReferenceCounts(everything - counts, everything.sum() - counts.sum())
        if against is not None and against != REST:
            reference = _reference(group, against)
        tables.append(_key_words(group, counts, documents, reference, listing))
        tables[-1].insert(0, "group", name)
    return pd.concat(tables, ignore_index=True)
