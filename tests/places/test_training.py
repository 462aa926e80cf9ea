import json
from itertools import product

import numpy as np
import pytest

from wenmai import WenmaiError
from wenmai.places import NameModel, train_places
from wenmai.places.names.features import Lines
from wenmai.places.names.labelling import NameList, allowed_labels, doubtful_tokens
from wenmai.places.names.tagger import LABELS
from wenmai.places.scoring import is_right

NAMES = ["".join(parts) for parts in product("青松海禾晨星", "田濤風光", ("釀造社", "修理鋪"))]


def names_in(model, text):
    return model.predict([text])[0]


@pytest.fixture(scope="module")
def pages(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pages")
    for number, (name, other) in enumerate(zip(NAMES[:40:2], NAMES[1:40:2], strict=True)):
        body = (
            f"<h1>{name}</h1><p>台中市西區公益路{number + 1}號</p>"
            f"<p>昨天我們去了{other}，然後走到{name}，天氣很好。</p><p>回到上一頁</p>"
        )
        (folder / f"{number}.html").write_text(f"<html>{body}</html>", "utf-8")
    return folder


def test_all_names_are_labelled_and_unlisted_ones_are_left_open():
    text = "吃完松涛面馆去Barber和青禾書店，真好\n"
    tokens = NameModel().features.tokens(Lines(text, [len(text)], []))
    found = NameList(["松濤", "松濤麵館", "BAR"]).find(text)
    allowed = allowed_labels(tokens, found.starts, found.ends, doubtful_tokens(tokens))
    labels = {
        text[start:end]: [LABELS[label] for label in np.flatnonzero(row)]
        for start, end, row in zip(tokens.starts, tokens.ends, allowed, strict=True)
    }
    assert [labels[token] for token in "松涛馆真"] == [["first"], ["inside"], ["last"], ["outside"]]
    assert labels["禾"] == labels["Barber"] == list(LABELS)


def test_partial_labels_find_names_that_plain_labels_teach_away(pages):
    text = f"昨天我們去了{NAMES[-1]}，天氣很好。"
    listed = NAMES[:40:2] + NAMES[1:8:2]
    assert names_in(train_places(pages, listed), text) == [NAMES[-1]]
    assert names_in(train_places(pages, listed, partial_labels=False), text) == []


@pytest.mark.parametrize("options", [[], ["--extend"]])
def test_train_use_and_evaluate(run, rows, pages, tmp_path, options):
    (tmp_path / "names.csv").write_text(
        "編號,名稱\n" + "".join(f"1,{n}\n" for n in NAMES[:20]), "utf-8"
    )
    model = tmp_path / "shops.model"
    result = run("train", "places", pages, "--names", tmp_path / "names.csv", "-o", model, *options)
    assert result.exit_code == 0, result.stderr
    assert [row["name"] for row in rows("places", pages, "--model", model)] == NAMES[:40:2]
    labels = [
        {"page": "0.html", "pairs": [{"name": NAMES[0], "address": "台中市西區公益路1號"}]},
        {"page": "1.html", "pairs": [{"name": "別家", "address": "台中市西區公益路2號"}]},
    ]
    (tmp_path / "gold.jsonl").write_text("\n".join(map(json.dumps, labels)))
    (scores,) = rows("evaluate", model, tmp_path / "gold.jsonl", pages)
    assert (scores["address_f1"], scores["pairing_accuracy"]) == (1, 0.5)
    deeper = [label | {"page": f"{pages.name}/{label['page']}"} for label in labels]
    (beside := pages.parent / "beside.jsonl").write_text("\n".join(map(json.dumps, deeper)))
    assert rows("evaluate", model, beside, pages) == rows("evaluate", model, beside) == [scores]


@pytest.mark.parametrize(("names", "message"), [([], "no name"), (["不存在的店"], "None of the 1")])
def test_a_list_that_labels_nothing_is_an_error(pages, names, message):
    with pytest.raises(WenmaiError, match=message):
        train_places(pages, names)


def test_the_shipped_model_finds_informal_names_in_either_script():
    model = NameModel()
    assert names_in(model, "我們昨天住在山嵐小棧，早上去吃阿春鹹粥。") == ["山嵐小棧", "阿春鹹粥"]
    assert names_in(model, "我们昨天住在山岚小栈，早上去吃阿春咸粥。") == ["山岚小栈", "阿春咸粥"]
    assert names_in(model, "隱私權政策") == names_in(model, "") == []


def test_a_right_name_holds_the_label_and_is_at_most_twice_as_long():
    assert is_right("台北松濤", ["松濤"]) and is_right(None, [])
    assert not any((is_right("台北的松濤", ["松濤"]), is_right("松", ["松濤"]), is_right("松", [])))
