"""A corpus's topics, and their shares in documents, groups and periods."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from wenmai.compiled.distinct import distinct
from wenmai.corpus.corpus import Corpus
from wenmai.corpus.predicting import predict_documents
from wenmai.corpus.results import ColumnNames, joinable
from wenmai.corpus.source import SourceLike, as_corpus, open_source
from wenmai.errors import WenmaiError, require_choice
from wenmai.language.tokens import Tokens
from wenmai.learn.columns import count_ids
from wenmai.learn.matrices import best, group_sums, shares, with_values
from wenmai.learn.topics import PRIORS, TopicModel, train_topics
from wenmai.mining.sample import content_sample
from wenmai.mining.stored import shown_name
from wenmai.mining.themes.analysis import LISTED_WORDS, Themes, require_table
from wenmai.mining.themes.bags import Bags, informative_columns
from wenmai.mining.themes.clusters import Clusters
from wenmai.mining.themes.hashed import HashedWords
from wenmai.text.codes import hash_spans
from wenmai.text.given import listed_texts

# Sievert and Shirley's weight of a word's probability in a topic against its lift.
_RELEVANCE = 0.6
_FEWEST_REPORTED = 10
# Passes of inference, and the fewer for documents outside a sample. A full fit takes twice as many.
_PASSES, _PLACING_PASSES = 20, 6


def _dampened(counts: csr_array) -> csr_array:
    """Return 1 + ln n, so that a document which repeats a word cannot take a topic for itself."""
    return with_values(counts, 1 + np.log(counts.data))


def _mixes(model: TopicModel, counts: csr_array, passes: int = _PASSES) -> np.ndarray:
    """Return each row's shares of the topics, or zeros if it has no word."""
    return model.infer(_dampened(counts), passes) * (np.diff(counts.indptr) > 0)[:, None]


def _main_topics(mixes: np.ndarray) -> np.ndarray:
    return np.where(mixes.any(axis=1), mixes.argmax(axis=1) + 1, 0)


def _mix_table(mixes: np.ndarray) -> pd.DataFrame:
    main, names = _main_topics(mixes), [f"topic_{n + 1}" for n in range(mixes.shape[1])]
    rows = pd.DataFrame(np.where(main[:, None], mixes.astype(float), np.nan).round(5), None, names)
    rows.insert(0, "topic", main)
    return rows


class Topics(Themes):
    """Topics, numbered from 1 with the largest first. They start from the corpus's clusters.

    `corpus`, `count`, `method`, `sample` and `seed` are as in `topics`, and `corpus` may also be
    `Clusters`. The constructor always fits, and `Topics.shown(corpus)` gives the stored ones.

    Example:
        >>> wenmai.mining.Topics(corpus, 2).infer(["孩子的教育"]).columns.tolist()
        ['document', 'id', 'topic', 'topic_1', 'topic_2']
    """

    unit = "topic"
    _LEFT_OUT = "They have no topic, and the topics' shares and counts are of the others."

    def __init__(
        self,
        corpus: "SourceLike | Clusters",
        count: int | None = None,
        method: str = "lda",
        *,
        sample: int | None = None,
        seed: int = 0,
    ) -> None:
        require_choice("topic method", method, PRIORS)
        if not isinstance(start := corpus, Clusters):
            bags = Bags(as_corpus(start), sample, not count)
            start = Clusters(bags, count and min(count, len(bags)), seed=seed)
        bags, chosen = start.bags, not count and start.settings["chosen"]
        self._begin(bags, count or start.count, chosen, method, seed)
        clusters = np.zeros(len(bags.copies) + 1, np.int64)
        clusters[bags.rows] = start.values["cluster"]
        placed, columns = np.flatnonzero(clusters[: len(bags)]), informative_columns(bags.counts)
        self._words, counts = bags.words[columns], bags.counts[:, columns]
        model = train_topics(
            _dampened(counts[placed]),
            self.count,
            method,
            clusters=(clusters[placed] - 1) % self.count,
            passes=_PASSES if bags.is_large else 2 * _PASSES,
            seed=seed,
        )
        others = _mixes(model, bags.others[:, self._words], _PLACING_PASSES)
        mixes = np.concatenate([_mixes(model, counts), others])
        order = np.argsort(-(bags.copies @ mixes), kind="stable")
        self.arrays = {"tallies": model.tallies.take(order, axis=1)}
        mixes = mixes.take(order, axis=1)
        self.values = bags.by_document(mix=mixes, topic=_main_topics(mixes))

    @property
    def model(self) -> TopicModel:
        return TopicModel(self.settings["method"], self.arrays["tallies"])

    def _ranked_words(self, top: int) -> list[np.ndarray]:
        method, counts = self.model
        overall = shares(counts.sum(axis=1) + PRIORS[method][1], 0)
        relevance = np.log(self.model.word_probabilities.T) - (1 - _RELEVANCE) * np.log(overall)
        ranked = (best(scores, top) for scores in relevance)
        # A word that the topic has only by smoothing is none of its own.
        return [columns[counts[columns, n] > 0.1] for n, columns in enumerate(ranked)]

    def _fit_of(self, number: int) -> np.ndarray:
        return self.values["mix"][:, number - 1]

    def _shares(self, groups: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
        sizes = np.bincount(groups[self.values["topic"] > 0], minlength=count)
        return sizes, shares(group_sums(self.values["mix"].astype(float), groups, count))

    def _fields(self) -> pd.DataFrame:
        return _mix_table(self.values["mix"])

    def words(self, top: int = LISTED_WORDS) -> pd.DataFrame:
        """Return a row for each topic's most relevant words, with their probability in it."""
        chances = self.model.word_probabilities
        rows = [
            (topic + 1, word, chances[place, topic])
            for topic, words in enumerate(self._spell(top))
            for place, word in words.items()
        ]
        return pd.DataFrame(rows, columns=["topic", "word", "probability"])

    def overview(self, top: int = LISTED_WORDS) -> pd.DataFrame:
        """Return a row for each topic, with its mean `share` of a document and `typical` ids."""
        rows = {
            "topic": np.arange(1, self.count + 1),
            "label": self.labels,
            "share": self._shares(np.zeros(len(self.numbers), np.int64), 1)[1][0],
            "words": [list(words.values()) for words in self._spell(top)],
            "typical": list(map(self.corpus.ids, self.typical())),
        }
        return pd.DataFrame(rows)

    def infer(self, texts: Sequence[str]) -> pd.DataFrame:
        """Return rows like those of `documents`, for texts that are not in the corpus."""
        vocabulary, texts = self.corpus.vocabulary, listed_texts(texts)
        words = self._words.numbers if isinstance(self._words, HashedWords) else self._words
        id_of_word = np.zeros(len(vocabulary) + 1, np.int32)
        id_of_word[words] = np.arange(1, len(words) + 1)
        tokens = Tokens.of(texts, self.corpus.segmenter)
        forms, examples = distinct(hash_spans(tokens.source, tokens.starts, tokens.ends))
        ids = [id_of_word[vocabulary.find(form)].max(initial=0) for form in tokens.spell(examples)]
        mixes = _mixes(self.model, count_ids(np.array(ids)[forms], tokens.bounds, len(words)))
        places = np.arange(len(texts))
        return joinable(_mix_table(mixes), places, [str(place + 1) for place in places])


def shown_themes(corpus: Corpus) -> tuple[Clusters, Topics] | None:
    """Return what `shown` gives for both, from one fit, or None if there is too little text.

    Of a huge corpus, the default ones place only the content sample, which is their `corpus`.
    """
    names = shown_name(corpus, "clusters"), shown_name(corpus, "topics")
    if not all(names):
        sample = content_sample(corpus)
        try:
            default = Clusters.default(sample, lambda: Clusters(sample))
        except WenmaiError:
            return None
        if default.settings["fitted"] < _FEWEST_REPORTED and not any(names):
            return None
    clusters = Clusters.shown(corpus, names[0]) if names[0] else default
    if names[1]:
        return clusters, Topics.shown(corpus, names[1])
    return clusters, Topics.default(sample, lambda: Topics(default))


def topics(
    corpus: SourceLike,
    count: int | None = None,
    method: str | None = None,
    *,
    show: str | None = None,
    by: str | None = None,
    infer: "SourceLike | None" = None,
    top: int = LISTED_WORDS,
    sample: int | None = None,
    seed: int | None = None,
    analysis: str | None = None,
    store: str | None = None,
    with_columns: ColumnNames = (),
) -> pd.DataFrame:
    """Return the topics of a `corpus` or any other source: those stored, or else new ones.

    Args:
        count, method, sample, seed: Any of these fits anew. By default the count is chosen and
            the method is `lda`, not `plsa`. `sample` learns from only so many different documents.
        show: `overview` (the default), `words` or `documents`. A topic lists its `top` words.
        by: A column or a period, to give the topics' shares in its groups.
        infer: Another source, to give the topics' shares in its documents.
        analysis, store: The name of stored topics to show, or that to keep new ones under.
        with_columns: Columns to add to rows about documents.

    Example:
        >>> wenmai.topics(corpus, 3, store="theme")["topic"].tolist()
        [1, 2, 3]
    """
    corpus, new = as_corpus(corpus), None if infer is None else open_source(infer)
    tables = ("overview", "words", "documents")
    if new is None:
        show = require_table(corpus, tables, with_columns, show, by)
    elif by or show not in (None, "overview", "documents"):
        raise WenmaiError("`show=`, `by=` and `infer=` each choose the table. Give one of them.")
    found = Topics.shown(
        corpus, analysis, store, count=count, method=method, sample=sample, seed=seed
    )
    found.announce()
    if new is not None:
        return predict_documents(
            new, lambda batch: found.infer([d.text for d in batch]), "Inferring", with_columns
        )
    if show == "documents":
        return found.documents(with_columns)
    return found.by(by) if by else found.words(top) if show == "words" else found.overview(top)
