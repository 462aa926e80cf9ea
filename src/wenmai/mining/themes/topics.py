"""A corpus's topics, and their shares in documents, groups and periods."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from wenmai import progress
from wenmai.compiled.distinct import distinct
from wenmai.corpus.corpus import Corpus
from wenmai.corpus.groups import groups_of, is_period
from wenmai.corpus.source import as_corpus
from wenmai.errors import WenmaiError, require_choice
from wenmai.files.options import ReadOptions
from wenmai.files.walk import Inputs
from wenmai.language.tokens import Tokens
from wenmai.learn.columns import count_ids
from wenmai.learn.matrices import best, shares, with_values
from wenmai.learn.topics import METHODS, train_topics
from wenmai.mining.labelled import read_undated
from wenmai.mining.themes.bags import LISTED_WORDS, TYPICAL_DOCUMENTS, Bags, telling_columns
from wenmai.mining.themes.clusters import Clusters
from wenmai.text.codes import hash_spans
from wenmai.text.given import listed_texts

# Sievert and Shirley's weight of a word's probability in a topic against its lift.
_RELEVANCE = 0.6


def _dampened(counts: csr_array) -> csr_array:
    """Or one document that repeats a word a thousand times would take a topic for itself."""
    return with_values(counts, 1 + np.log(counts.data))


class Topics:
    """Topics are numbered from 1, largest first. `method` is `lda` or `plsa`.

    They start from the corpus's clusters, so without `count` there are as many as of those.
    """

    def __init__(
        self,
        corpus: Corpus | Clusters | str | Path,
        count: int | None = None,
        method: str = "lda",
        *,
        sample: int | None = None,
        seed: int = 0,
    ) -> None:
        require_choice("topic method", method, METHODS)
        if isinstance(corpus, Clusters):
            start = corpus
        else:
            bags = Bags(corpus, sample)
            start = Clusters(bags, count and min(count, len(bags)), seed=seed)
        self.bags, self.count = start.bags, count or start.count
        self._columns = telling_columns(self.bags.counts)
        counts = _dampened(self.bags.counts[:, self._columns])
        self._has_words = np.diff(counts.indptr) > 0
        placed = start.of_bag > 0
        self.model = train_topics(
            counts[placed], self.count, method, clusters=start.of_bag[placed] - 1, seed=seed
        )
        mixes = self.model.infer(counts) * self._has_words[:, None]
        totals = shares(self.bags.copies @ mixes.astype(np.float64), 0)
        order = np.argsort(-totals, kind="stable")
        self.model.tallies = self.model.tallies[:, order]
        self._mixes, self.shares = mixes[:, order], totals[order]

    def _ranked_columns(self, top: int) -> list[np.ndarray]:
        tallies, chances = self.model.tallies, self.model.word_probabilities
        overall = shares(tallies.sum(axis=1) + self.model.word_prior, 0)
        relevance = np.log(chances) - (1 - _RELEVANCE) * np.log(overall)[:, None]
        ranked = (best(scores, top) for scores in relevance.T)
        # A word that the topic has only by smoothing is none of its own.
        return [columns[tallies[columns, n] > 0.1] for n, columns in enumerate(ranked)]

    def words(self, top: int = LISTED_WORDS) -> pd.DataFrame:
        """A row for each topic's most relevant words, with their probability in it."""
        ranked = self._ranked_columns(top)
        columns = np.concatenate(ranked)
        topics = np.repeat(np.arange(self.count), list(map(len, ranked)))
        return pd.DataFrame(
            {
                "topic": topics + 1,
                "word": self.bags.spell(self._columns[columns]),
                "probability": self.model.word_probabilities[columns, topics],
            }
        )

    def _word_lists(self, top: int) -> list[list[str]]:
        return [self.bags.spell(self._columns[columns]) for columns in self._ranked_columns(top)]

    @cached_property
    def labels(self) -> list[str]:
        return [self.bags.label(self._columns[own]) for own in self._ranked_columns(LISTED_WORDS)]

    def overview(self, top: int = LISTED_WORDS) -> pd.DataFrame:
        """A row for each topic, with its mean `share` of a document and `typical` ids."""
        fullness = self.bags.fullness()
        rows = np.array([best(mix * fullness, TYPICAL_DOCUMENTS) for mix in self._mixes.T])
        typical = self.bags.examples(rows.ravel()).reshape(rows.shape)
        return pd.DataFrame(
            {
                "topic": np.arange(1, self.count + 1),
                "label": self.labels,
                "share": self.shares,
                "words": self._word_lists(top),
                "typical": list(map(self.bags.corpus.ids, typical)),
            }
        )

    def _table(self, mixes: np.ndarray, has_words: np.ndarray) -> pd.DataFrame:
        names = [f"topic_{number}" for number in range(1, self.count + 1)]
        rows = pd.DataFrame(np.where(has_words[:, None], mixes.astype(float), np.nan), None, names)
        rows.insert(0, "topic", np.where(has_words, mixes.argmax(axis=1) + 1, 0))
        return rows.round(5)

    def _document_table(self) -> pd.DataFrame:
        rows = self.bags.rows
        return self._table(self._mixes[rows], self._has_words[rows] & (rows >= 0))

    def documents(self) -> pd.DataFrame:
        """A row for each document: its main `topic` (0 if it has no words), and every share."""
        rows = self._document_table()
        rows.insert(0, "id", self.bags.corpus.ids(self.bags.numbers))
        return rows

    def infer(self, texts: Sequence[str]) -> pd.DataFrame:
        """As `documents`, for texts that are not in the corpus."""
        vocabulary, tokens = (
            self.bags.corpus.vocabulary,
            Tokens.of(listed_texts(texts), self.bags.corpus.segmenter),
        )
        id_of_word = np.zeros(len(vocabulary), np.int32)
        id_of_word[self.bags.words[self._columns]] = np.arange(1, len(self._columns) + 1)
        forms, examples = distinct(hash_spans(tokens.source, tokens.starts, tokens.ends))
        ids = [id_of_word[vocabulary.find(form)].max(initial=0) for form in tokens.spell(examples)]
        counts = count_ids(np.array(ids)[forms], tokens.bounds, len(self._columns))
        return self._table(self.model.infer(_dampened(counts)), np.diff(counts.indptr) > 0)

    def within(self, groups: pd.Series) -> pd.DataFrame:
        """A row for each group and topic. `groups` is named, and follows `bags.numbers`."""
        rows = self._document_table()
        grouped = rows.drop(columns="topic").groupby(groups.where(rows["topic"] > 0).to_numpy())
        means = grouped.mean()
        return pd.DataFrame(
            {
                groups.name: means.index.repeat(self.count),
                "documents": grouped.size().to_numpy().repeat(self.count),
                "topic": np.tile(np.arange(1, self.count + 1), len(means)),
                "label": self.labels * len(means),
                "share": means.to_numpy().ravel(),
            }
        )

    def by(self, name: str) -> pd.DataFrame:
        """Mean shares by a column, or by `year`, `month`, `week`, `day` or `hour`."""
        return self.within(_groups(self.bags.corpus, self.bags.numbers, name))


def _groups(corpus: Corpus, numbers: np.ndarray, by: str) -> pd.Series:
    return groups_of(corpus, numbers, by).rename("period" if is_period(corpus, by) else "group")


def topics(
    corpus: Corpus | str | Path,
    count: int | None = None,
    method: str = "lda",
    *,
    show: str = "overview",
    by: str | None = None,
    infer: Inputs = (),
    top: int = LISTED_WORDS,
    sample: int | None = None,
    seed: int = 0,
) -> pd.DataFrame:
    """A table from `Topics`: `overview`, `words` or `documents`; `by` groups; or for new files."""
    require_choice("table", show, ("overview", "words", "documents"))
    if (show != "overview") + bool(by) + bool(infer) > 1:
        raise WenmaiError("--show, --by and --infer each choose the table. Give one of them.")
    corpus = as_corpus(corpus)
    # A wrong name should be refused before the long work.
    if by:
        groups_of(corpus, corpus.numbers[:0], by)
    new = list(read_undated(infer, ReadOptions(keep_empty=True))) if infer else []
    progress.stage("Finding topics")
    found = Topics(corpus, count, method, sample=sample, seed=seed)
    if infer:
        rows = found.infer([document.text for document in new])
        rows.insert(0, "id", [document.id for document in new])
        return rows
    if by:
        return found.by(by)
    return found.documents() if show == "documents" else getattr(found, show)(top)
