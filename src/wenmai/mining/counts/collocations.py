"""Words that stand together more often than chance would have it."""

from pathlib import Path

import numpy as np
import pandas as pd

from wenmai import progress
from wenmai.compiled.distinct import distinct
from wenmai.corpus.corpus import Corpus
from wenmai.corpus.hits import Hits
from wenmai.corpus.index import count_by_row
from wenmai.corpus.source import as_corpus
from wenmai.errors import WenmaiError, require_choice
from wenmai.mining.counts.stream import Stream, hits_of, stream_of, token_firsts, token_spans
from wenmai.mining.frequency import ranked
from wenmai.mining.kwic import find_hits
from wenmai.text.codes import ranges

MEASURES = ("log_dice", "mi", "t_score", "log_likelihood", "count")
WIDEST = 100


def association(
    together: np.ndarray, slots: np.ndarray, uses: np.ndarray, total: int, both: np.ndarray
) -> dict[str, np.ndarray]:
    """A word is used `uses` times in `total` places, and `together` in a node's `slots`.

    `both` is the sum of the two words' frequencies.
    """
    together, slots, uses = (np.asarray(each, float) for each in (together, slots, uses))
    expected, likelihood = slots * uses / max(total, 1), 0.0
    for seen, row, column in (
        (together, slots, uses),
        (slots - together, slots, total - uses),
        (uses - together, total - slots, uses),
        (total - slots - uses + together, total - slots, total - uses),
    ):
        ratio = np.where(seen > 0, seen * total / np.maximum(row * column, 1), 1)
        likelihood = likelihood + 2 * seen * np.log(ratio)
    return {
        "expected": expected,
        "log_dice": 14 + np.log2(2 * together / both),
        "mi": np.log2(together / expected),
        "t_score": (together - expected) / np.sqrt(together),
        "log_likelihood": np.copysign(likelihood, together - expected),
    }


def node_spans(corpus: Corpus, stream: Stream, hits: Hits) -> tuple[np.ndarray, np.ndarray]:
    """Where in the stream each counted hit starts and ends."""
    spans, firsts = np.zeros((2, len(hits.starts)), np.int64), token_firsts(corpus)
    for number, here, *tokens in token_spans(corpus, hits):
        spans[:, here] = stream.tokens.searchsorted(np.array(tokens) + firsts[number])
    starts, ends = spans[:, spans[1] > spans[0]]
    return starts, ends


def window_places(stream: Stream, edges: np.ndarray, step: int, reach: int) -> np.ndarray:
    """The places up to `reach` steps from the `edges`, as far as the next break."""
    found, breaks = [edges[:0]], np.append(stream.breaks, np.uint8(1))
    for _ in range(reach):
        edges = edges[breaks[edges + (step > 0)] == 0] + step
        found.append(edges)
    return np.concatenate(found)


def _rows(
    stream: Stream,
    places: np.ndarray,
    numbers: np.ndarray,
    listed: np.ndarray,
    size: int,
) -> tuple[np.ndarray, np.ndarray]:
    """Item `numbers[i]` stands at `places[i]`. For each listed: its documents and first place."""
    rows = np.full(size, -1, np.int32)
    rows[listed] = np.arange(len(listed))
    rows, examples = rows.take(numbers), np.zeros(len(listed) + 1, np.int64)
    examples[rows[::-1]] = places[::-1]
    holding = count_by_row(rows, places.searchsorted(stream.bounds), len(listed))[1]
    return np.bincount(holding, minlength=len(listed)), examples[:-1]


def _table(
    corpus: Corpus, columns: dict, scores: dict, best: np.ndarray, hits: Hits
) -> pd.DataFrame:
    rounded = {name: values[best].round(3) for name, values in scores.items()}
    example = {"id": corpus.ids(hits.documents), "start": hits.starts, "end": hits.ends}
    return pd.DataFrame(columns | rounded | example)


def _of_node(
    corpus: Corpus,
    hits: Hits,
    reach: tuple[int, int],
    is_listed: np.ndarray,
    least: int,
    measure: str,
    top: int | None,
) -> pd.DataFrame:
    stream, size = stream_of(corpus), len(corpus.vocabulary)
    starts, ends = node_spans(corpus, stream, hits)
    sides = np.zeros(len(stream.words), np.uint8)
    sides[window_places(stream, starts, -1, reach[0])] = 1
    sides[window_places(stream, ends - 1, 1, reach[1])] |= 2
    inside = np.unique(ranges(starts, ends)[0])
    sides[inside] = 0
    places = np.flatnonzero(sides)
    words = stream.words[places]
    together, uses = (np.bincount(some, minlength=size) for some in (words, stream.words))
    uses -= np.bincount(stream.words[inside], minlength=size)
    found = np.flatnonzero(is_listed & (together >= least))
    total = len(stream.words) - len(inside)
    slots, both = np.array(len(places)), len(starts) + uses[found]
    scores = association(together[found], slots, uses[found], total, both)
    best = ranked(np.arange(len(found)), (scores | {"count": together[found]})[measure], top)
    listed = found[best]
    documents, examples = _rows(stream, places, words, listed, size)
    columns = {
        "collocate": corpus.vocabulary.texts(listed),
        "count": together[listed],
        "before": np.bincount(words[sides[places] & 1 > 0], minlength=size)[listed],
        "after": np.bincount(words[sides[places] & 2 > 0], minlength=size)[listed],
        "documents": documents,
        "frequency": uses[listed],
    }
    tokens = stream.tokens[examples]
    return _table(corpus, columns, scores, best, hits_of(corpus, tokens, tokens))


def _of_pairs(
    corpus: Corpus, is_listed: np.ndarray, least: int, measure: str, top: int | None
) -> pd.DataFrame:
    stream, size = stream_of(corpus), len(corpus.vocabulary)
    places = np.flatnonzero(stream.breaks == 0)
    first, second, total = stream.words.take(places - 1), stream.words.take(places), len(places)
    as_first, as_second, uses = (np.bincount(w, None, size) for w in (first, second, stream.words))
    is_listed = is_listed & (uses >= least)
    kept = is_listed.take(first) & is_listed.take(second)
    keys, places = first[kept].astype(np.int64) << 32 | second[kept], places[kept]
    numbers, examples = distinct(keys)
    together = np.bincount(numbers)
    found = np.flatnonzero(together >= least)
    found = found[np.argsort(keys[examples[found]])]
    first, second = np.divmod(keys[examples[found]], 1 << 32)
    both = uses[first] + uses[second]
    scores = association(together[found], as_first[first], as_second[second], total, both)
    best = ranked(np.arange(len(found)), (scores | {"count": together[found]})[measure], top)
    documents, examples = _rows(stream, places, numbers, found[best], len(together))
    columns = {
        "word": corpus.vocabulary.texts(first[best]),
        "collocate": corpus.vocabulary.texts(second[best]),
        "count": together[found[best]],
        "documents": documents,
    }
    hits = hits_of(corpus, stream.tokens[examples - 1], stream.tokens[examples])
    return _table(corpus, columns, scores, best, hits)


def collocations(
    corpus: Corpus | str | Path,
    word: str | None = None,
    window: int = 5,
    left: int | None = None,
    right: int | None = None,
    measure: str | None = None,
    least: int = 3,
    content: bool = False,
    match: str | None = "lemma",
    top: int | None = None,
) -> pd.DataFrame:
    """The collocates of a word, or of any concordance query. Without one, all adjacent pairs.

    The window reaches so many words to each side, unless `left` or `right` says otherwise, and
    stops at punctuation. Each row ends with the first place where the collocate stands so.
    """
    corpus = as_corpus(corpus)
    # Among all pairs, logDice would put the rarest first.
    measure = measure or ("log_likelihood" if word is None else "log_dice")
    measure = measure.lower().replace("-", "_").replace("logdice", "log_dice")
    require_choice("measure", measure, MEASURES)
    reach = (window if left is None else left), (window if right is None else right)
    if not (min(reach) >= 0 and 0 < max(reach) <= WIDEST):
        raise WenmaiError(f"A window reaches 0 to {WIDEST} words to each side, and not 0 to both.")
    is_listed = corpus.vocabulary.is_content if content else corpus.vocabulary.is_word
    if word is None:
        return _of_pairs(corpus, is_listed, max(1, least), measure, top)
    hits = find_hits(corpus, word, match)
    if not len(hits.starts) and match in ("lemma", "word"):
        progress.note(
            f"{word} is not among the corpus's words. For part of a word or a pattern, "
            "add --match substring, wildcard, regex or cql."
        )
    table = _of_node(corpus, hits, reach, is_listed, max(1, least), measure, top)
    table.insert(0, "word", word)
    return table
