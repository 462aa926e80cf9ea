import numpy as np
import pytest
from scipy.special import digamma
from sklearn.metrics import adjusted_rand_score

from wenmai.learn.clustering import find_clusters
from wenmai.learn.lsi import LSI
from wenmai.learn.matrices import as_sparse
from wenmai.learn.topics import _weigh, train_topics
from wenmai.learn.weighting import tf_idf


def test_lsi_matches_a_full_svd(themed):
    space = LSI.fit(themed[0], 4)
    _, strengths, axes = np.linalg.svd(themed[0].toarray())
    assert np.allclose(np.linalg.norm(space(themed[0]), axis=0), strengths[:4], rtol=1e-3)
    assert np.allclose(np.abs(axes[:4] @ space.axes), np.eye(4), atol=0.02)


def test_lsi_stops_at_the_rank():
    assert LSI.fit(np.ones((5, 4)), 3).axes.shape == (4, 1)
    assert LSI.fit(np.zeros((5, 4)), 3)(np.ones((2, 4))).shape == (2, 0)


@pytest.mark.parametrize("method", ["lda", "plsa"])
def test_topics_are_found_and_inferred_in_new_documents(themed, method):
    counts, themes = themed
    start = find_clusters(tf_idf(counts[:200]), 4).labels
    model = train_topics(counts[:200], 4, method, clusters=start)
    assert np.allclose(model.word_probabilities.sum(axis=0), 1, atol=1e-4)
    assert adjusted_rand_score(themes[200:], model.infer(counts[200:]).argmax(axis=1)) == 1
    mixed = np.sort(model.infer(counts[[200]] + counts[[201]])[0])
    assert mixed[-2] > 0.25
    assert np.allclose(model.infer(as_sparse(np.zeros((1, 100)))), 0.25)


def test_the_quick_digamma_matches_scipy():
    values = np.geomspace(0.05, 1e7, 200, dtype=np.float32)
    weights = np.empty_like(values)
    _weigh(values, 0.0, True, weights)
    assert np.allclose(weights, np.exp(digamma(values)), rtol=2e-3, atol=0)


def test_more_topics_than_documents():
    counts = as_sparse(np.eye(2))
    assert np.isfinite(train_topics(counts, 5, clusters=np.arange(2)).infer(counts)).all()
