"""The documents that hold a word, a name or a phrase, by the same rules as the concordance."""

from collections.abc import Iterable

import numpy as np

from wenmai.compiled.kernel import kernel
from wenmai.compiled.simd import LINE, prefetch
from wenmai.corpus.corpus import Corpus
from wenmai.corpus.hits import LONGEST_QUERY, find, inside_word, match_end, spelling_keys
from wenmai.corpus.index import folded_keys, is_character, terms_of
from wenmai.mining.retrieval.collection import Collection
from wenmai.mining.retrieval.postings import Postings, answering, postings
from wenmai.text import characters
from wenmai.text.characters import CODE_MASK
from wenmai.text.codes import bounds_of, hash_strings, owners, pack

_AHEAD = 160


@kernel
def _with_all(found: Postings, terms: np.ndarray, bounds: np.ndarray, room: int) -> np.ndarray:
    """Pairs (text, document), where a document has all of a text's terms, the rarest first."""
    pairs, cursors, size = np.empty((room, 2), np.int64), np.empty(len(terms), np.int64), 0
    for place in range(len(terms)):
        cursors[place] = found.starts[terms[place]]
    for text in range(len(bounds) - 1):
        if bounds[text] == bounds[text + 1]:
            continue
        rarest = terms[bounds[text]]
        for cell in range(found.starts[rarest], found.ends[rarest]):
            document, has_all = found.documents[cell], True
            for place in range(bounds[text] + 1, bounds[text + 1]):
                at, end = cursors[place], found.ends[terms[place]]
                while at < end and found.documents[np.uint64(at)] < document:
                    at += 1
                cursors[place] = at
                if at == end or found.documents[at] != document:
                    has_all = False
                    break
            if has_all:
                pairs[size, 0], pairs[size, 1] = text, document
                size += 1
    return pairs[:size]


@kernel
def _locate(
    table: np.ndarray,
    codes: np.ndarray,
    bounds: np.ndarray,
    rows: np.ndarray,
    wanted: np.ndarray,
    edges: np.ndarray,
    hits: np.ndarray,
) -> int:
    """Fill `hits` with (pair, start, end) as far as it goes, and count them all."""
    size = 0
    for pair in range(len(rows)):
        ahead = rows[min(pair + 2, len(rows) - 1)]
        for place in range(bounds[ahead], min(bounds[ahead + 1], bounds[ahead] + _AHEAD), LINE):
            prefetch(codes, place)
        query, last = wanted[edges[pair, 0] : edges[pair, 1]], bounds[rows[pair] + 1]
        for place in range(bounds[rows[pair]], last):
            if table[codes[np.uint64(place)]] & CODE_MASK != query[0]:
                continue
            end = match_end(table, codes, place, last, query)
            if end and not (inside_word(table, codes, place) or inside_word(table, codes, end)):
                if size < len(hits):
                    hits[size, 0], hits[size, 1], hits[size, 2] = pair, place, end
                size += 1
    return size


def _verified(collection: Collection, texts: list[str], pairs: np.ndarray) -> np.ndarray:
    """Those pairs (text, document) where the text stands as written, in a spelling that answers."""
    codes, bounds = pack(texts)
    folded, edges = characters.fold_codes(codes), np.column_stack((bounds[:-1], bounds[1:]))
    table, places, spellings = characters.tables().packed, [], []
    for shard, here, rows in collection.by_shard(pairs[:, 1]):
        for source, row_bounds in collection.searchable(shard):
            job = table, source, row_bounds, rows, folded, edges[pairs[here, 0]]
            hits = np.empty((4 * len(rows), 3), np.int64)
            while (size := _locate(*job, hits)) > len(hits):
                hits = np.empty((size, 3), np.int64)
            if size:
                places.append(here[hits[:size, 0]])
                spellings.append(spelling_keys(source, hits[:size, 1], hits[:size, 2]))
    if not places:
        return pairs[:0]
    found, keys = np.concatenate(places), np.concatenate(spellings)
    solid = [text.replace(" ", "") for text in texts]
    spelt = hash_strings(characters.spell("\n".join(solid)).split("\n"))
    askers = pairs[found, 0]
    in_doubt = np.bincount(askers, keys != spelt[askers], len(texts))[askers] > 0
    if in_doubt.any():
        families = hash_strings(characters.fold("\n".join(solid)).split("\n"))
        doubted = np.flatnonzero(in_doubt)
        finds = askers[doubted], keys[doubted], np.ones(len(doubted))
        answers = answering((spelt, families), *finds, collection.may_be_simplified)
        found = np.delete(found, doubted[~answers])
    return pairs[np.bincount(found, minlength=len(pairs)) > 0]


def _any_spelling(collection: Collection, keys: np.ndarray) -> tuple[Postings, np.ndarray]:
    terms, numbers = np.unique(folded_keys(keys), return_inverse=True)
    return postings(collection, terms, any_spelling=True), numbers


def _strings(corpus: Corpus, texts: list[str]) -> list[np.ndarray]:
    collection = Collection.of(corpus.snapshot)
    # A space in a phrase parts its pairs.
    terms = terms_of(*pack([text.replace(" ", "  ") for text in texts]))
    askers, is_single = owners(terms.bounds), is_character(terms.keys)
    kept = ~is_single | (np.bincount(askers, ~is_single, len(texts)) == 0)[askers]
    (found, numbers), askers = _any_spelling(collection, terms.keys[kept]), askers[kept]
    sizes, bounds = (
        (found.ends - found.starts)[numbers],
        bounds_of(np.bincount(askers, None, len(texts))),
    )
    order, has_terms = np.lexsort((sizes, askers)), np.diff(bounds) > 0
    pairs = _with_all(found, numbers[order], bounds, sizes[order][bounds[:-1][has_terms]].sum())
    pairs = _verified(collection, texts, pairs)
    cuts = pairs[:, 0].searchsorted(np.arange(len(texts) + 1)).tolist()
    documents = pairs[:, 1].astype(np.int32)
    return [
        documents[start:end]
        if is_indexed or len(text) > LONGEST_QUERY
        else np.unique(find(corpus, text).documents).astype(np.int32)
        for text, is_indexed, start, end in zip(texts, has_terms, cuts, cuts[1:], strict=False)
    ]


def holders(
    corpus: Corpus, texts: Iterable[tuple[str, bool]]
) -> dict[tuple[str, bool], np.ndarray]:
    """For each (text, exact), the documents with it in their text or title, in order.

    A single word in an alphabet is found by its stem, unless it is exact.
    """
    asked = list(dict.fromkeys(texts))
    terms = terms_of(*pack([text for text, _ in asked]))
    keys, bounds = terms.keys.tolist(), terms.bounds.tolist()
    direct: dict[tuple[str, bool], int] = {}
    for (text, exact), first, end in zip(asked, bounds, bounds[1:], strict=False):
        if end - first == 1 and keys[first] < 0:
            if text.isalnum() and not exact:
                direct[text, exact] = keys[first]
        elif end - first == 2 * len(text) - 1 <= 3 and keys[first] >= 0:
            direct[text, exact] = keys[end - 1]
    held: dict[tuple[str, bool], np.ndarray] = {}
    if direct:
        unique, numbers = np.unique(list(direct.values()), return_inverse=True)
        found = postings(Collection.of(corpus.snapshot), unique)
        held = dict(zip(direct, map(found.of, numbers.tolist()), strict=True))
    if rest := [item for item in asked if item not in direct]:
        held |= dict(zip(rest, _strings(corpus, [text for text, _ in rest]), strict=True))
    return held
