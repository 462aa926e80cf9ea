"""Ranking from the inverted index: BM25, and the default, which then looks closer at the best."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from wenmai.corpus.corpus import Corpus
from wenmai.corpus.index import folded_keys, is_character
from wenmai.mining.retrieval import feedback
from wenmai.mining.retrieval.admission import Plan
from wenmai.mining.retrieval.collection import Collection, idf
from wenmai.mining.retrieval.passages import Needles, best_passages
from wenmai.mining.retrieval.postings import postings
from wenmai.mining.retrieval.scoring import Best, WeightedQueries, best_documents, saturated
from wenmai.mining.retrieval.terms import query_terms
from wenmai.text.codes import bounds_of, owners

READ = 10
# A spare character in more than this share of the documents, and this many, finds none.
_COMMON_SHARE, _COMMON = 0.01, 1000
CHINESE_GAIN, ENGLISH_GAIN = 1.0, 0.3  # The share of its best passage's weight that a score gains.


class IndexRanker:
    """The ranker ranks any run of the queries that it was made for. Threads may share it."""

    def __init__(self, corpus: Corpus, plans: Sequence[Plan], method: str) -> None:
        self._collection = collection = Collection.of(corpus.snapshot)
        self._admitted, self._looks_closer = [plan.documents for plan in plans], method == "blend"
        self._order: np.ndarray = collection.precedence
        if len(corpus) < collection.size:
            self._order = np.where(corpus.chosen, self._order, -1)
        terms = query_terms([plan.text for plan in plans], by_word=self._looks_closer)
        queries, is_single = owners(terms.bounds), is_character(terms.keys)
        finding, idfs = terms.finding, np.zeros(len(queries))
        if is_single.any():
            idfs[is_single] = collection.character_idf[folded_keys(terms.keys[is_single])]
            common = np.array(max(_COMMON, _COMMON_SHARE * collection.size))
            finding = finding * ~(terms.is_spare & (idfs < idf(common, collection.size)))
        if method == "characters":
            finding = finding * (is_single | (terms.keys < 0))
        elif method == "bigrams":
            has_pairs = np.bincount(queries, (terms.keys > 0) & ~is_single, len(plans)) > 0
            finding = finding * ~(is_single & has_pairs[queries])
        used = np.flatnonzero(finding)
        keys, numbers = np.unique(terms.keys[used], return_inverse=True)
        self._found = postings(collection, keys)
        self._gains = saturated(self._found, collection.damping)
        having = (self._found.ends - self._found.starts)[numbers]
        idfs[used] = idf(having, collection.size) * (having > 0)
        # With the rarest terms first, good documents come early and few others enter the heap.
        order = np.lexsort((having, queries[used]))
        self._weighted = WeightedQueries(
            bounds_of(np.bincount(queries[used], minlength=len(plans))),
            numbers[order],
            (finding * idfs)[used][order].astype(np.float32),
        )
        weights = terms.reading * idfs
        self._is_english = np.bincount(queries, np.where(terms.keys < 0, 1, -1), len(plans)) > 0
        kept = np.flatnonzero(weights)
        needles = Needles(
            bounds_of(np.bincount(queries[kept], minlength=len(plans))),
            terms.needles,
            terms.needle_starts[kept],
            terms.needle_ends[kept],
            (weights / terms.uses)[kept],
        )
        self.passages = partial(best_passages, collection, needles)

    def best(self, block: slice, top: int) -> tuple[Best, np.ndarray]:
        """Rank a block of the queries. Also return each best passage's middle, or -1 if unread."""
        collection, is_english = self._collection, self._is_english[block]
        depths = np.maximum(top, np.where(is_english, feedback.POOL, READ) * self._looks_closer)
        weighted = self._weighted._replace(bounds=self._weighted.bounds[block.start :])
        job = self._order, self._found, self._gains, weighted, self._admitted[block]
        best = best_documents(collection, *job, depths)
        middles = np.full(best.documents.shape, -1)
        if self._looks_closer:
            best = feedback.with_feedback(collection, best, is_english)
            cells = np.nonzero(best.documents[:, :READ] >= 0)
            weights, middles[cells] = self.passages(cells[0] + block.start, best.documents[cells])
            gains = np.zeros((len(is_english), READ), np.float32)
            gains[cells] = weights * np.where(is_english[cells[0]], ENGLISH_GAIN, CHINESE_GAIN)
            best = best.raised(gains, middles)
        return Best(best.documents[:, :top], best.scores[:, :top]), middles[:, :top]
