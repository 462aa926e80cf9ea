"""The questions for the documents behind a number, and for one document whole."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from wenmai.corpus.corpus import Corpus
from wenmai.corpus.results import document_rows
from wenmai.errors import require_choice
from wenmai.report.page import shortened
from wenmai.web.answers import TablePage
from wenmai.web.asking import Ask, answers
from wenmai.web.marks import Marker
from wenmai.web.pages.concordance import hits_asked
from wenmai.web.pages.search import LISTED

_OPENING, _PART = 240, 50_000
# Other pages enter their kinds of set here. Each gives document numbers, the best example first.
SETS: dict[str, Callable[[Ask], np.ndarray]] = {"all": lambda ask: ask.corpus().numbers}


def listing(corpus: Corpus, numbers: np.ndarray, length: int | None = _OPENING) -> pd.DataFrame:
    fields = [name for name in ("title", "date") if name in corpus.columns]
    table: dict[str, Any] = {name: corpus.snapshot.cells(name, numbers) for name in fields}
    texts = [shortened(text, length or len(text)) for text in map(corpus.text, numbers.tolist())]
    return document_rows(corpus, numbers, table | {"text": texts})


@answers("documents")
def documents(ask: Ask) -> dict[str, Any]:
    corpus, kind, window = ask.corpus(), ask.text("set", "all"), ask.window(LISTED)
    require_choice("set", kind, SETS)
    numbers = SETS[kind](ask)
    if ask.text("download"):
        rows = corpus.only(numbers).documents(text=True).set_index("document", drop=False)
        return {"table": rows.loc[numbers]}
    shown = listing(corpus, numbers[window])
    return {"table": TablePage(shown, len(numbers), window.start, LISTED)}


def _within(starts: Any, ends: Any, part: slice) -> np.ndarray:
    spans = np.column_stack((starts, ends)).astype(np.int64)
    return spans[(spans[:, 1] > part.start) & (spans[:, 0] < part.stop)] - part.start


def _words(corpus: Corpus, number: int, part: slice) -> np.ndarray:
    tokens = next(corpus.only(np.array([number])).tokens())
    layer, (shard, row) = corpus.snapshot.word_layers[tokens.shard], corpus.snapshot.locate(number)
    starts, ends = (at[tokens.places] - shard.bounds[row] for at in (layer.starts, layer.ends))
    return _within(starts, ends, part)


@answers("document")
def document(ask: Ask) -> dict[str, Any]:
    """Return one part of a document. Offsets are code points from the start of the part."""
    corpus = ask.whole
    number = ask.number("doc", most=len(corpus) - 1)
    found = corpus.document(number)
    first = ask.number("part", ask.number("start") // _PART) * _PART
    part = slice(first, first + _PART)
    if ask.text("q"):
        hits = hits_asked(ask)
        marks = _within(*hits.take(hits.documents == number)[1:], part).tolist()
    else:
        marks = Marker(corpus, ask.text("mark")).spans(found.text[part])
    own = {"id": found.id, "source": found.source, "date": found.date, "label": found.label}
    return {
        "title": found.title or found.id,
        "facts": [pair for pair in (*own.items(), *found.metadata.items()) if pair[1]],
        "text": found.text[part],
        "first": first,
        "part": first // _PART,
        "parts": max(1, -(-len(found.text) // _PART)),
        "marks": marks,
        "spans": [
            (span.start - first, span.end - first, span.kind)
            for span in found.spans
            if span.end > first and span.start < part.stop
        ],
        "words": _words(corpus, number, part) if ask.flag("words") else [],
    }
