import numpy as np
import pytest
from safetensors.numpy import load_file

from wenmai import WenmaiError
from wenmai.files.models import Stored, load_stored, save_stored

ARRAYS = {
    "weights": np.arange(6.0).reshape(2, 3),
    "ids": np.arange(2),
    "none": np.empty((0, 3), bool),
}
MODEL = Stored(ARRAYS, {"labels": ["貓", "dog"], "rate": 0.1})


def listed(arrays):
    return {name: (array.dtype, array.shape, array.tolist()) for name, array in arrays.items()}


@pytest.fixture
def path(tmp_path):
    save_stored(tmp_path / "model", "toy", 2, MODEL)
    return tmp_path / "model"


def test_a_model_comes_back_and_is_plain_safetensors(path):
    arrays, settings = load_stored(path, "toy", 2)
    assert listed(arrays) == listed(load_file(path)) == listed(ARRAYS)
    assert settings == MODEL.settings


def test_another_kind_and_a_newer_version_are_named(path):
    with pytest.raises(WenmaiError, match="is a toy model"):
        load_stored(path, "tagger", 2)
    with pytest.raises(WenmaiError, match="Upgrade"):
        load_stored(path, "toy", 1)


@pytest.mark.parametrize("bit", [1, 64])
def test_no_changed_byte_goes_unnoticed(path, bit):
    whole = path.read_bytes()
    for place in range(len(whole)):
        path.write_bytes(whole[:place] + bytes([whole[place] ^ bit]) + whole[place + 1 :])
        with pytest.raises(WenmaiError, match="model"):
            load_stored(path, "toy", 2)
