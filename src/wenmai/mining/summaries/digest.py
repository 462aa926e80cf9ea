"""One summary of many documents, such as a cluster or a search result."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from wenmai.files.document import Document
from wenmai.language.segmenter import Segmenter
from wenmai.learn.columns import join_keys
from wenmai.learn.matrices import rows_with
from wenmai.mining.summaries.documents import LEFT_OUT, own_sentences, require_sentence_count
from wenmai.mining.summaries.selection import STOP_WORD_WEIGHT, Sentences, select
from wenmai.text.codes import bounds_of, owners

_OPENING_BONUS = 0.3
_SHARING_POWER = 1.5
_THEME_WEIGHT = 5


class Quoted(NamedTuple):
    """A chosen sentence, and where it stands."""

    document: int
    id: str
    start: int
    end: int
    summary: str


def quoted_table(summaries: Mapping[Any, list[Quoted]], column: str = "group") -> pd.DataFrame:
    """Return a row for each sentence, with the name of its summary in `column`."""
    rows = [(*q[:2], name, *q[2:]) for name, sentences in summaries.items() for q in sentences]
    names = ["document", "id", column, "start", "end", "summary"]
    return pd.DataFrame(rows, columns=names).astype({"document": np.int64})


def _opening(number: int, document: Document, size: int) -> list[Quoted]:
    """Return the sentences that lie within `size` characters of the author's first."""
    first = 0
    for span in sorted(document.spans):
        if span.kind in LEFT_OUT and span.start <= first < span.end < len(document.text):
            first = span.end
    text = document.text[: first + size]
    spans = own_sentences(text, document.spans)
    whole = spans[:-1] if len(text) < len(document.text) and len(spans) > 1 else spans
    return [Quoted(number, document.id, a, b, text[a:b]) for a, b in whole]


def digests(
    groups: Sequence[Mapping[int, Document]],
    sentences: int = 3,
    segmenter: Segmenter | None = None,
    characters: int = 300_000,
    themes: Sequence[str] = (),
) -> list[list[Quoted]]:
    """Return, for each group of numbered documents, the sentences that best cover their words.

    About `characters` of each group are read, shared evenly among its documents' openings.
    `themes` has a text for each group, such as its query, whose words weigh more.
    """
    require_sentence_count(sentences)
    openings = [_opening(*each, characters // len(own)) for own in groups for each in own.items()]
    quoted = [sentence for opening in openings for sentence in opening]
    by_document = bounds_of(map(len, openings))
    by_group = by_document[bounds_of(map(len, groups))]
    pool = Sentences.of([each.summary for each in quoted], by_group, segmenter)
    cells = np.ones(len(quoted), np.float32), np.arange(len(quoted)), by_document
    sharing = rows_with(csr_array(cells, (len(openings), len(quoted))) @ pool.counts)
    # Where documents are few, a word's uses within them must tell too.
    weights = sharing**_SHARING_POWER * (rows_with(pool.counts) / np.maximum(sharing, 1)) ** 0.5
    weights *= np.where(pool.is_content, 1, STOP_WORD_WEIGHT)
    stated = Sentences.of(themes, np.arange(len(themes) + 1), segmenter)
    is_stated = np.isin(join_keys(pool.stems, pool.texts), join_keys(stated.stems, stated.texts))
    weights[is_stated & pool.is_content] *= _THEME_WEIGHT
    places = np.arange(len(quoted)) - by_document[owners(by_document)]
    chosen = select(pool, weights, 1 + _OPENING_BONUS / np.sqrt(1 + places), sentences)
    return [[quoted[first + n] for n in own] for first, own in zip(by_group, chosen, strict=False)]
