"""What untagged text says about words: clusters of like neighbours, and habits of spelling."""

from collections import Counter

import numpy as np
from scipy.sparse import csr_array, hstack
from sklearn.cluster import KMeans
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from benchmarks.common import records_of
from recipes.english.treebanks import PENN
from wenmai.language.english.analysis import Strings
from wenmai.language.english.tags import UPOS
from wenmai.language.english.words import split_clitics
from wenmai.language.segmenter import default_segmenter
from wenmai.language.tagging.classes import WordClasses
from wenmai.language.tagging.tokens import TaggerTokens
from wenmai.text.codes import span_texts

FEWEST, CONTEXT_WORDS, DIMENSIONS, CLUSTERS = 3, 1500, 48, 250


def plain_words(data, sentences):
    """Every token of the allowed plain text, and of these sentences."""
    general, academic = data / "en" / "general", data / "academic"
    texts = [" ".join(record["sentences"]) for record in records_of(general / "masc.jsonl.gz")]
    texts += [record["text"] for record in records_of(general / "oanc-written.jsonl.gz")]
    for name in ("acl-2016-2018", "elife"):
        for record in records_of(academic / "introductions" / f"{name}.jsonl.gz"):
            texts += [record["abstract"] or "", record["introduction"]]
    texts += [" ".join(sentence.words) for sentence in sentences]
    cut = default_segmenter().segment_many(texts)
    tokens, _ = split_clitics(TaggerTokens(cut.codes, cut.starts, cut.ends, cut.bounds))
    return Strings.of(span_texts(*tokens[:3]))


def masc_tags(data):
    """Each word's commonest tag in MASC, whose tags are too noisy to train on."""
    pairs = Counter()
    for record in records_of(data / "en" / "general" / "masc.jsonl.gz"):
        for words, tags in zip(record["sentences"], record["tags"], strict=True):
            pairs.update(zip(words.lower().split(), tags.split(), strict=False))
    return {
        word: UPOS.index(PENN.get(tag, "X")) + 1 for (word, tag), _ in pairs.most_common()[::-1]
    }


def word_clusters(forms, tags):
    small = forms.changed(map(str.lower, forms.texts))
    ids, size = small.ids, len(small.texts)
    counts = np.bincount(ids)
    ranks = np.minimum(np.argsort(np.argsort(-counts, kind="stable")), CONTEXT_WORDS)
    ones, shape = np.ones(len(ids) - 1, np.float32), (size, CONTEXT_WORDS + 1)
    sides = [(ids[1:], ids[:-1]), (ids[:-1], ids[1:])]
    kept = np.flatnonzero(counts >= FEWEST)
    halves = [csr_array((ones, (own, ranks[other])), shape)[kept] for own, other in sides]
    matrix = hstack([normalize(half.sqrt()) for half in halves]).tocsr()
    vectors, values, _ = randomized_svd(matrix, DIMENSIONS, n_iter=3, random_state=0)
    vectors = normalize(vectors * np.sqrt(values))
    means = KMeans(CLUSTERS, n_init=1, max_iter=15, random_state=0)
    clusters = np.zeros(size, np.int64)
    clusters[kept] = means.fit_predict(vectors, sample_weight=np.log(counts[kept])) + 1
    is_inner = ~np.roll(forms.among([".", '"', "?", "!", ":", "“"]), 1)
    is_capital = np.array([text[0].isupper() for text in forms.texts])[forms.ids]
    seen = np.bincount(ids, is_inner)
    shares = np.bincount(ids, is_inner & is_capital) / np.maximum(seen, 1)
    habits = (1 + np.digitize(shares, [0.1, 0.5, 0.9])) * (seen > 0)
    return WordClasses.of(
        {
            word: (int(clusters[n]), int(habits[n]) + 5 * tags.get(word, 0))
            for n in np.argsort(-counts, kind="stable").tolist()
            if counts[n] > 1 and (word := small.texts[n])
        }
    )
