import numpy as np
import pytest
from scipy.special import digamma
from sklearn.metrics import adjusted_rand_score

from wenmai import learn
from wenmai.files.models import load_stored, save_stored
from wenmai.learn.topics import _exp_digamma


def test_lsi_matches_a_full_svd(themed):
    space = learn.LSI.fit(themed[0], 4)
    _, strengths, axes = np.linalg.svd(themed[0].toarray())
    assert np.allclose(space.strengths, strengths[:4], rtol=1e-3)
    assert np.allclose(np.abs(axes[:4] @ space.axes), np.eye(4), atol=0.02)


def test_lsi_stops_at_the_rank():
    assert learn.LSI.fit(np.ones((5, 4)), 3).axes.shape == (4, 1)
    assert learn.LSI.fit(np.zeros((5, 4)), 3)(np.ones((2, 4))).shape == (2, 0)


@pytest.mark.parametrize("method", ["lda", "plsa"])
def test_topics_are_found_and_inferred_in_new_documents(themed, tmp_path, method):
    counts, themes = themed
    save_stored(tmp_path / "m", "topics", 1, learn.train_topics(counts[:200], 4, method).stored())
    model = learn.TopicModel.restored(load_stored(tmp_path / "m", "topics", 1))
    assert np.allclose(model.word_probabilities.sum(axis=0), 1, atol=1e-4)
    assert adjusted_rand_score(themes[200:], model.infer(counts[200:]).argmax(axis=1)) == 1
    mixed = np.sort(model.infer(counts[[200]] + counts[[201]])[0])
    assert mixed[-2] > 0.25
    assert np.allclose(model.infer(np.zeros((1, 100))), 0.25)


def test_the_quick_digamma_matches_scipy():
    values = np.geomspace(0.05, 1e7, 200, dtype=np.float32)
    assert np.allclose(_exp_digamma(values), np.exp(digamma(values)), rtol=2e-3, atol=0)


def test_more_topics_than_documents():
    assert np.isfinite(learn.train_topics(np.eye(2), 5).infer(np.eye(2))).all()
