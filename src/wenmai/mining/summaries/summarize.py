"""Summaries of files or of a corpus: one for each document, or one for many."""

from dataclasses import replace
from functools import partial
from pathlib import Path

import pandas as pd

from wenmai import progress
from wenmai.corpus.corpus import Corpus
from wenmai.corpus.groups import group_views
from wenmai.errors import WenmaiError
from wenmai.files.corpus_folder import CATALOGUE
from wenmai.files.document import Document
from wenmai.files.options import ReadOptions
from wenmai.files.walk import Inputs
from wenmai.mining.labelled import read_undated
from wenmai.mining.summaries.digest import digests, quoted_table
from wenmai.mining.summaries.documents import summary_table
from wenmai.text.codes import hash_strings

_MOST_DOCUMENTS = 500
_MOST_GROUPS = 1000


def _sampled_documents(documents: list[Document]) -> list[Document]:
    """By content, with each text once."""
    keys = hash_strings([each.text for each in documents]).tolist()
    by_key = dict(sorted(zip(keys, documents, strict=True), key=lambda p: p[1].id, reverse=True))
    return [by_key[key] for key in sorted(by_key)[:_MOST_DOCUMENTS]]


def _sampled_view(corpus: Corpus) -> list[Document]:
    keys = hash_strings(list(corpus.own_texts()))
    kept = pd.Series(keys).isin(sorted(set(keys.tolist()))[:_MOST_DOCUMENTS]).to_numpy()
    return _sampled_documents(list(map(corpus.document, corpus.numbers[kept].tolist())))


def _groups(
    corpus: Corpus, query: str | None, by: str | None, top: int
) -> dict[str, list[Document]]:
    from wenmai.mining.retrieval.ranking import search

    views = group_views(corpus, by, _MOST_GROUPS) if by else {"": corpus}
    if query is None:
        return {name: _sampled_view(view) for name, view in views.items()}
    hits = {name: search(view, query, top)["document"].tolist() for name, view in views.items()}
    return {name: list(map(corpus.document, numbers)) for name, numbers in hits.items()}


def summarize(
    source: Inputs | Corpus,
    reading: ReadOptions | None = None,
    *,
    sentences: int = 3,
    together: bool = False,
    query: str | None = None,
    by: str | None = None,
    top: int = 20,
) -> pd.DataFrame:
    """A row for each document: `id`, `summary`, and the `spans` of its sentences.

    `together` gives one summary of all instead, with a row for each sentence: `id`, `start`, `end`
    and `summary`. In a corpus, `query` does so for the `top` hits, and `by` for each `group`.
    """
    if isinstance(source, str | Path) and Path(source, CATALOGUE).is_file():
        source = Corpus(source)
    if isinstance(source, Corpus):
        if not (together or by or query is not None):
            return summary_table(list(source), sentences)
        groups, segmenter = _groups(source, query, by, top), source.segmenter
    elif by or query is not None:
        raise WenmaiError("--query and --by need a corpus. Make one with: wenmai mine FILES -o DIR")
    else:
        documents = list(read_undated(source, replace(reading or ReadOptions(), keep_empty=True)))
        if not together:
            return summary_table(documents, sentences)
        groups, segmenter = {"": _sampled_documents(documents)}, None
    progress.stage("Summarising")
    digest = partial(digests, sentences=sentences, segmenter=segmenter, themes=[query or ""])
    rows = quoted_table({name: digest([group])[0] for name, group in groups.items()})
    return rows if by else rows.drop(columns="group")
