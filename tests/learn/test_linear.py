import pickle

import numpy as np
import pytest
from sklearn import metrics
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.naive_bayes import MultinomialNB
from sklearn.svm import LinearSVC

from wenmai import WenmaiError
from wenmai.files.models import load_stored, save_stored
from wenmai.learn import validation
from wenmai.learn.linear import LinearModel, train_linear
from wenmai.learn.weighting import tf_idf


def test_weights_match_scikit_learn(themed):
    expected = TfidfTransformer(sublinear_tf=True).fit_transform(themed[0])
    assert np.allclose(tf_idf(themed[0]).toarray(), expected.toarray(), atol=1e-6)


@pytest.mark.parametrize("classes", [3, 11])
def test_svm_reaches_the_optimum_of_liblinear(themed, classes):
    matrix, labels = tf_idf(themed[0]), np.arange(240) % classes
    ours = train_linear(matrix, labels).scores(matrix)
    assert np.allclose(ours, LinearSVC().fit(matrix, labels).decision_function(matrix), atol=0.06)


def test_bayes_matches_scikit_learn(themed):
    ours = train_linear(*themed, "bayes", calibrate=False).probabilities(themed[0])
    assert np.allclose(
        ours, MultinomialNB(alpha=0.1).fit(*themed).predict_proba(themed[0]), atol=1e-3
    )


@pytest.mark.parametrize("method", ["svm", "logistic"])
def test_probabilities_are_right_as_often_as_they_claim(method):
    random = np.random.default_rng(1)
    labels = random.integers(2, size=6000)
    points = (random.normal(size=(6000, 5)) + 0.7 * labels[:, None]) / 3
    model = train_linear(points[:3000], labels[:3000], method)
    claimed = model.probabilities(points[3000:]).max(axis=1).mean()
    assert claimed == pytest.approx(
        np.mean(model.predict(points[3000:]) == labels[3000:]), abs=0.03
    )


@pytest.mark.parametrize("method", ["svm", "bayes", "logistic"])
def test_models_survive_storage(themed, tmp_path, method):
    matrix, labels = tf_idf(themed[0]), np.array(list("甲乙丙丁"))[themed[1]]
    model = train_linear(matrix, labels, method)
    save_stored(tmp_path / "m", "linear", 1, model.stored())
    loaded = LinearModel.restored(load_stored(tmp_path / "m", "linear", 1))
    for copy in loaded, pickle.loads(pickle.dumps(model)):
        assert np.array_equal(copy.probabilities(matrix), model.probabilities(matrix))
        assert np.mean(copy.predict(matrix) == labels) > 0.98
        assert copy.probabilities(matrix[:0]).shape == (0, 4)


@pytest.mark.parametrize("labels", ["aaa", "abc", "aab"])
def test_tiny_training_sets(labels):
    assert "".join(train_linear(np.eye(3), list(labels)).predict(np.eye(3))) == labels


def test_bad_input_is_refused():
    with pytest.raises(WenmaiError, match="2 items but 1 labels"):
        train_linear(np.eye(2), ["a"])
    with pytest.raises(WenmaiError, match="missing"):
        train_linear([[np.nan], [1]], ["a", "b"])


def test_evidence_is_the_words_of_the_theme(themed):
    matrix = tf_idf(themed[0])
    evidence = train_linear(matrix, themed[1]).evidence(matrix, themed[1]).toarray()
    assert np.mean(evidence.argmax(axis=1) // 15 == themed[1]) > 0.98


def test_folds_spread_classes_and_keep_groups():
    labels = np.repeat([0, 1], [10, 20])
    folds = validation.assign_folds(labels, 5)
    assert np.bincount(folds[labels == 0]).tolist() == [2] * 5
    grouped = validation.assign_folds(labels, 5, groups=np.arange(30) // 2)
    assert np.array_equal(grouped[::2], grouped[1::2])


def test_cross_validation_hides_each_row_once():
    def predict(train, test):
        assert sorted([*train, *test]) == list(range(11))
        return test

    folds = validation.assign_folds(np.zeros(11), 3)
    assert validation.cross_validate(predict, folds).tolist() == list(range(11))


def test_scores_match_scikit_learn():
    right, predicted = np.random.default_rng(0).choice(list("abc"), (2, 50))
    scores = validation.overall_scores(right, predicted)
    assert scores["f1"] == pytest.approx(metrics.f1_score(right, predicted, average="macro"))
    assert scores["accuracy"] == pytest.approx(np.mean(right == predicted))
    assert np.array_equal(
        validation.confusion(right, predicted), metrics.confusion_matrix(right, predicted)
    )
    recall = metrics.recall_score(right, predicted, average=None)
    assert np.allclose(validation.class_scores(right, predicted)["recall"], recall)
