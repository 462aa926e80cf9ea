import numpy as np
import pytest
from sklearn.neighbors import KNeighborsClassifier

from wenmai.files.models import load_stored, save_stored
from wenmai.learn.neighbours import NeighbourModel
from wenmai.learn.rules import RuleModel
from wenmai.learn.weighting import tf_idf


@pytest.mark.parametrize("kind", [NeighbourModel, RuleModel])
def test_stored_models_label_and_explain_new_rows(themed, tmp_path, kind):
    matrix, themes = tf_idf(themed[0]), themed[1]
    save_stored(tmp_path / "m", "m", 1, kind.fit(matrix[:200], themes[:200]).stored())
    model = kind.restored(load_stored(tmp_path / "m", "m", 1))
    assert np.array_equal(model.predict(matrix[200:]), themes[200:])
    evidence = model.evidence(matrix[200:], themes[200:]).toarray()
    assert np.mean(evidence.argmax(axis=1) // 15 == themes[200:]) > 0.9
    assert np.allclose(model.probabilities(np.zeros((1, 100))), 0.25)


def test_neighbours_vote_as_in_scikit_learn():
    random = np.random.default_rng(0)
    points, labels = random.random((90, 6)), random.integers(3, size=90)
    peer = KNeighborsClassifier(5, metric="cosine", weights=lambda far: (1 - far) ** 2)
    expected = peer.fit(points[:60], labels[:60]).predict(points[60:])
    ours = NeighbourModel.fit(points[:60], labels[:60], 5).predict(points[60:])
    assert np.mean(ours == expected) > 0.85


def test_a_pair_is_a_rule_where_neither_word_is():
    rows = np.repeat([[1, 1, 0, 0], [0, 0, 1, 1], [1, 0, 1, 0], [0, 1, 0, 1]], 10, axis=0)
    labels = np.repeat(["same", "crossed"], 20)
    model = RuleModel.fit(rows, labels)
    assert sorted(map(sorted, model.conditions.tolist())) == [[0, 1], [0, 2], [1, 3], [2, 3]]
    assert model.supports.tolist() == [10] * 4
    assert np.array_equal(model.predict(rows), labels)
