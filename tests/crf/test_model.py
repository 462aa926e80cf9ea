import pickle

import numpy as np
import pytest

from wenmai.crf.model import TemplateCRF
from wenmai.crf.online import Training
from wenmai.errors import WenmaiError
from wenmai.files.models import load_stored, save_stored

BOUNDS = np.arange(0, 2001, 10)


@pytest.fixture(scope="module")
def task():
    """The label says whether a value equals the one before it."""
    values = np.random.default_rng(0).integers(0, 4, BOUNDS[-1])
    labels = (values == np.roll(values, 1)).astype(int)
    labels[BOUNDS[:-1]] = 0
    blank = TemplateCRF(["new", "same"], [[], [(-1, 0), (0, 0)]])
    return blank, values[None], labels


def test_it_learns_and_repeats_itself(task):
    blank, columns, labels = task
    model, again = (blank.trained(columns, BOUNDS, labels, Training(seed=3)) for _ in range(2))
    assert (model.predict(columns, BOUNDS) == labels).all()
    assert (model.weights.emissions == again.weights.emissions).all()
    assert len(blank.keys) == 0


def test_it_learns_from_partial_labels(task):
    blank, columns, labels = task
    allowed = np.eye(2, dtype=bool)[labels]
    allowed[::3] = True
    assert (blank.trained(columns, BOUNDS, allowed).predict(columns, BOUNDS) == labels).all()


@pytest.mark.parametrize("integers", [None, np.int8])
def test_it_survives_saving_and_pickling(task, integers, tmp_path):
    blank, columns, labels = task
    model = blank.trained(columns, BOUNDS, labels).pruned()
    save_stored(tmp_path / "model", "toy", 1, model.stored(integers))
    loaded = pickle.loads(
        pickle.dumps(TemplateCRF.restored(load_stored(tmp_path / "model", "toy", 1)))
    )
    expected = model.marginals(columns, BOUNDS)
    np.testing.assert_allclose(loaded.marginals(columns, BOUNDS), expected, atol=0.02)


def test_wrong_newer_and_damaged_files_are_named(task, tmp_path):
    path = tmp_path / "model"
    save_stored(path, "toy", 2, task[0].stored())
    with pytest.raises(WenmaiError, match="Upgrade"):
        load_stored(path, "toy", 1)
    with pytest.raises(WenmaiError, match="a toy model"):
        load_stored(path, "segmenter", 2)
    path.write_bytes(path.read_bytes()[:-3])
    with pytest.raises(WenmaiError, match="damaged"):
        load_stored(path, "toy", 2)
