"""The co-occurrence network: frequent content words, linked where they share clauses."""

from pathlib import Path

import numpy as np
import pandas as pd

from wenmai.corpus.corpus import Corpus
from wenmai.corpus.index import count_by_row
from wenmai.corpus.source import as_corpus
from wenmai.errors import WenmaiError, require_choice
from wenmai.mining.counts.stream import CLAUSE, DOCUMENT, SENTENCE, stream_of
from wenmai.mining.frequency import ranked

UNITS = {"clause": CLAUSE, "sentence": SENTENCE, "document": DOCUMENT}
MOST_WORDS = 2000


def network(
    corpus: Corpus | str | Path,
    words: int = 100,
    unit: str = "clause",
    least: int = 2,
    top: int | None = 80,
) -> pd.DataFrame:
    """The strongest links among the content words that most units have, by Jaccard's index.

    `count` is the number of units with both words, and `id` is the first document with one.
    """
    from scipy.sparse import csr_array, triu

    corpus = as_corpus(corpus)
    require_choice("unit", unit, UNITS)
    if not 2 <= words <= MOST_WORDS:
        raise WenmaiError(f"A network has from 2 to {MOST_WORDS:,} words.")
    stream, vocabulary = stream_of(corpus), corpus.vocabulary
    size = len(vocabulary)
    bounds = np.append(np.flatnonzero(stream.breaks >= UNITS[unit]), len(stream.words))
    spread = np.bincount(count_by_row(stream.words, bounds, size)[1], minlength=size)
    nodes = ranked(np.flatnonzero(vocabulary.is_content & (spread > 0)), spread, words)
    numbers = np.full(size, -1, np.int32)
    numbers[nodes] = np.arange(len(nodes))
    _, columns, row_bounds = count_by_row(numbers.take(stream.words), bounds, len(nodes))
    cells = np.ones(len(columns), np.int32), columns, row_bounds
    present = csr_array(cells, shape=(len(bounds) - 1, len(nodes)))
    shared, units = triu(present.T @ present, 1), np.bincount(columns, minlength=len(nodes))
    order = np.lexsort((shared.col, shared.row))
    sources, targets, counts = shared.row[order], shared.col[order], shared.data[order]
    jaccard = counts / (units[sources] + units[targets] - counts)
    best = ranked(np.flatnonzero(counts >= least), jaccard, top)
    sources, targets, by_word = sources[best], targets[best], present.tocsc()
    lists = np.split(by_word.indices, by_word.indptr[1:-1])
    firsts = [
        np.intersect1d(lists[source], lists[target], assume_unique=True)[0]
        for source, target in zip(sources, targets, strict=True)
    ]
    documents = stream.bounds.searchsorted(bounds[np.array(firsts, int)], "right") - 1
    return pd.DataFrame(
        {
            "source": vocabulary.texts(nodes[sources]),
            "target": vocabulary.texts(nodes[targets]),
            "count": counts[best],
            "jaccard": jaccard[best].round(4),
            "source_count": units[sources],
            "target_count": units[targets],
            "id": corpus.ids(corpus.numbers[documents]),
        }
    )
