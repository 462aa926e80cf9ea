"""What every kind of model keeps. `cases/KIND.py` gives each one's examples, all model-written.

A case has `make()`, which returns a new model with a fixed seed; `X` and `y` to fit it on; and
`NEW`, some items to predict. `IS_SHIPPED` says that a new model is the shipped one, and `EMPTY`
is an input with no items, where that is not an empty list.
"""

import pickle
import runpy
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

import wenmai
from wenmai.files.models import Stored, model_kind, save_stored
from wenmai.workflows.models import estimator_class

CASES = sorted(Path(__file__).parent.glob("cases/*.py"))


def plain(value):
    if isinstance(value, pd.DataFrame):
        return value.to_json()
    if isinstance(value, np.ndarray):
        return value.tolist()
    if isinstance(value, str | dict) or not hasattr(value, "__len__"):
        return value
    return [plain(item) for item in value]


@pytest.fixture(scope="module", params=CASES, ids=lambda path: path.stem)
def case(request):
    case = SimpleNamespace(**{"IS_SHIPPED": False, "EMPTY": []} | runpy.run_path(request.param))
    case.model = case.make()
    assert case.model.fit(case.X, case.y) is case.model
    case.predicted = plain(case.model.predict(case.NEW))
    return case


def test_it_predicts_once_for_each_item(case):
    assert len(case.model.predict(case.NEW)) == len(case.NEW) > 0


def test_it_is_the_same_when_saved_and_loaded(case, tmp_path):
    case.model.save(tmp_path / "model")
    assert model_kind(tmp_path / "model") == case.model.kind
    for load in (type(case.model).load, wenmai.load_model):
        assert plain(load(tmp_path / "model").predict(case.NEW)) == case.predicted


def test_it_is_the_same_when_pickled(case, tmp_path):
    case.model.save(tmp_path / "model")
    for model in (case.model, type(case.model).load(tmp_path / "model")):
        assert plain(pickle.loads(pickle.dumps(model)).predict(case.NEW)) == case.predicted


def test_the_same_seed_gives_the_same_file(case, tmp_path):
    case.model.save(tmp_path / "first")
    case.make().fit(case.X, case.y).save(tmp_path / "second")
    assert (tmp_path / "first").read_bytes() == (tmp_path / "second").read_bytes()


def test_no_items_give_no_predictions(case):
    assert len(case.model.predict(case.EMPTY)) == 0


def test_no_examples_are_refused(case):
    with pytest.raises(wenmai.WenmaiError):
        case.make().fit(case.EMPTY, None if case.y is None else [])


def test_an_unfitted_model_says_so(case, tmp_path):
    if case.IS_SHIPPED:
        assert len(case.make().predict(case.NEW)) == len(case.NEW)
        return
    for use in (lambda m: m.predict(case.NEW), lambda m: m.save(tmp_path / "model")):
        with pytest.raises(wenmai.WenmaiError, match="not trained"):
            use(case.make())


def test_it_scores_itself(case):
    scores = case.model.evaluate(case.X, case.y)
    assert len(scores.select_dtypes("number").dropna(axis=1).columns) > 0
    assert len(case.model.evaluate(case.X, case.y, details=True)) >= 1


def test_a_file_of_another_kind_is_refused(case, tmp_path):
    load = type(case.model).load
    save_stored(tmp_path / "other", "teapot", 1, Stored({"x": np.zeros(1)}, {}))
    with pytest.raises(wenmai.WenmaiError, match="teapot"):
        load(tmp_path / "other")
    save_stored(tmp_path / "later", case.model.kind, 99, case.model.stored())
    with pytest.raises(wenmai.WenmaiError, match="Upgrade"):
        load(tmp_path / "later")
    (tmp_path / "text").write_text("no model")
    with pytest.raises(wenmai.WenmaiError):
        load(tmp_path / "text")


def test_its_kind_is_registered(case):
    assert estimator_class(case.model.kind).kind == case.model.kind
