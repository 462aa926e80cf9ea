"""Files of format 1, spelled out in full, must open in every release."""

import numpy as np

from wenmai.crf import CRF, ColumnTagger
from wenmai.crf.columns import parse_columns
from wenmai.files.models import Stored, save_stored


def write(path, key, arrays, **settings):
    weights = {
        "keys": np.array([key]),
        "emissions": np.array([[0, 2]], np.float32),
        "transitions": np.zeros((3, 3), np.float32),
    }
    settings |= {"labels": ["A", "B"], "step": 1.0}
    save_stored(path, "crf", 1, Stored(weights | arrays, settings))
    return path


def test_format_1_for_dicts(tmp_path):
    names = {
        "names": np.frombuffer("w:茶".encode(), np.uint8),
        "name_lengths": np.array([3], np.uint32),
    }
    path = write(tmp_path / "m", -4492012650637189431, names, input="dicts", options={"c1": 1})
    crf = CRF.load(path)
    assert crf.predict_single([{"w": "茶"}, {"w": "水"}]) == ["B", "A"]
    assert crf.state_features_ == {("w:茶", "B"): 2}


def test_format_1_for_columns(tmp_path):
    template = ["U0:%x[0,0]", "U1:%x[-1,0]/%x[0,0]"]
    path = write(
        tmp_path / "m", 1322820817675723777, {}, input="columns", template=template, width=1
    )
    assert ColumnTagger.load(path).predict(parse_columns("茶\n茶\n")) == [["B", "A"]]
