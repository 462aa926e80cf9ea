"""The moves of the papers in any source."""

from pathlib import Path

import numpy as np
import pandas as pd

from wenmai.academic.moves.tagger import MoveTagger
from wenmai.academic.papers import Paper, in_english, papers_of
from wenmai.corpus.predicting import predict_documents
from wenmai.corpus.results import ColumnNames
from wenmai.corpus.source import SourceLike, open_source
from wenmai.files.document import Document
from wenmai.files.options import ReadOptions


def moves_of(papers: list[Paper], tagger: MoveTagger, alone: bool = False) -> pd.DataFrame:
    texts = [paper.sentences for paper in papers]
    moves, chances = tagger.numbered([[s] for text in texts for s in text] if alone else texts)
    rows = [
        (places[n] if places else 0, source, n + 1, text, *(spans[n] if spans else (None, None)))
        for source, sentences, spans, places in papers
        for n, text in enumerate(sentences)
    ]
    table = pd.DataFrame(rows, columns=["document", "source", "sentence", "text", "start", "end"])
    table.insert(3, "move", np.array(tagger.labels, object)[moves])
    table.insert(4, "probability", chances.astype(float).round(3))
    return table.astype({"start": "Int64", "end": "Int64"})


def label_moves(
    source: SourceLike,
    reading: ReadOptions | None = None,
    *,
    model: MoveTagger | str | Path | None = None,
    whole: bool = False,
    alone: bool = False,
    with_columns: ColumnNames = (),
) -> pd.DataFrame:
    """Return a row for each sentence of each introduction, or with `whole` of each paper.

    Args:
        source: Papers, read as `reading` says. `with_columns` names columns to add to the rows.
        model: A tagger or its file. By default, the shipped one.
        alone: Judge each sentence without its neighbours, as suits a list of unrelated ones.

    Example:
        >>> wenmai.academic.label_moves(["Tides matter. Here we measure them."])["move"].tolist()
        ['BKG', 'OWN']
    """
    opened = open_source(source, reading)
    tagger = MoveTagger.resolve(model).for_source(opened)

    def label(documents: list[Document]) -> pd.DataFrame:
        return moves_of(in_english(papers_of(documents, opened.reading, whole)), tagger, alone)

    return predict_documents(opened, label, "Labelling moves", with_columns, batch_size=None)
