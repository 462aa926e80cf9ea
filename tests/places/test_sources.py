"""Every kind of source gives rows that join. The shops are invented."""

import pandas as pd
import pytest

import wenmai
from wenmai import WenmaiError
from wenmai.files.log import ReadLog
from wenmai.places import NameModel, find_places, parse_addresses, train_places
from wenmai.places.pages.inputs import open_pages, page_inputs

A, B = "台北市大安區和平東路二段18號", "台中市西區公益路68號"
POSTS = pd.DataFrame(
    {
        "id": ["p1", "p2", "p3"],
        "text": [f"松濤咖啡館（{A}）", "今天沒有出門", f"青禾書店（{B}）"],
        "board": ["food", "chat", "book"],
        "date": ["2023-05-01", "2023-06-01", "2024-02-01"],
    }
)


def page(name, address, date):
    """Only the JSON-LD, which a corpus does not keep, gives the name."""
    return (
        f'<html><head><meta name="date" content="{date}"><script type="application/ld+json">'
        f'{{"name": "{name}", "address": "{address}"}}</script></head><body><p>{address}</p>'
    )


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    return wenmai.mine(POSTS, tmp_path_factory.mktemp("posts") / "c.wenmai", report=False)


def test_a_corpus_a_frame_and_their_file_give_the_same_rows(corpus, tmp_path):
    POSTS.to_csv(tmp_path / "posts.csv", index=False)
    added = ["board", "date", "text"]
    for source in (corpus, corpus.path, POSTS, tmp_path / "posts.csv"):
        found = find_places(source, with_columns=added)
        assert list(found.columns[:3]) == ["document", "id", "source"]
        assert found[["document", "id", "name", *added]].to_numpy().tolist() == [
            [0, "p1", "松濤咖啡館", "food", "2023-05-01", POSTS["text"][0]],
            [2, "p3", "青禾書店", "book", "2024-02-01", POSTS["text"][2]],
        ]
        with pytest.raises(WenmaiError, match="no column 'mood'"):
            find_places(source, with_columns="mood")
    assert find_places(POSTS["text"].tolist())["document"].tolist() == [0, 2]


def test_a_row_is_read_in_the_order_of_its_columns_whatever_is_asked_for():
    frame = POSTS[["date", "board", "id", "text"]].assign(
        title=list("甲乙丙"), url="https://a.example/"
    )
    for dated in (False, True):
        items = list(page_inputs(wenmai.open_source(frame), ReadLog(), dated))
        first = next(open_pages(items, ReadLog()))
        assert first.text == f"甲\ndate: 2023-05-01\nboard: food\ntext: 松濤咖啡館（{A}）"


def test_filters_keep_the_numbers_of_a_corpus(corpus, rows):
    for command in ("places", "addresses"):
        (row,) = rows(command, corpus.path, "--since", "2024", "--with", "board")
        assert (row["document"], row["id"], row["board"]) == (2, "p3", "book")


def test_a_stored_column_is_not_searched(tmp_path):
    corpus = wenmai.mine(POSTS, tmp_path / "c.wenmai", report=False)
    wenmai.assign(corpus, pd.DataFrame({"id": ["p2"], "guess": [B]}))
    assert find_places(tmp_path / "c.wenmai")["id"].tolist() == ["p1", "p3"]


def test_filtered_pages_keep_their_markup_and_empty_ones_get_no_number(rows, tmp_path):
    (tmp_path / "0.html").write_text("<html><script>go()</script></html>")
    (tmp_path / "1.html").write_text(page("甲一", A, "2023-05-01"), "utf-8")
    (tmp_path / "2.html").write_text(page("乙二", B, "2024-02-01"), "utf-8")
    everything = rows("places", tmp_path, "--with", "date")
    assert [(row["document"], row["name"], row["date"]) for row in everything] == [
        (0, "甲一", "2023-05-01"),
        (1, "乙二", "2024-02-01"),
    ]
    assert rows("places", tmp_path, "--with", "date", "--since", "2024") == everything[1:]


def test_a_table_needs_no_column_of_text():
    shops = pd.DataFrame({"店名": ["甲一", "乙二"], "地址": [A, B], "when": ["113/5/20", ""]})
    found = find_places(shops, with_columns="date", reading=wenmai.ReadOptions(date="when"))
    assert found[["name", "date"]].to_numpy().tolist() == [["甲一", "2024-05-20"], ["乙二", None]]
    parsed = parse_addresses(shops, with_columns="店名")
    assert parsed[["document", "text", "店名"]].to_numpy().tolist() == [
        [0, A, "甲一"],
        [1, B, "乙二"],
    ]


def test_addresses_that_look_like_paths_are_addresses():
    assert parse_addresses(["N/A", f"{B}2/F"])["number"].tolist() == ["", "68號"]
    assert parse_addresses([]).empty


def test_a_model_learns_from_a_corpus_and_serves_unsaved(corpus):
    model = train_places(corpus, ["松濤咖啡館", "青禾書店"])
    assert find_places(POSTS, model=model)["name"].tolist() == ["松濤咖啡館", "青禾書店"]
    scores = NameModel().evaluate(["我們昨天住在山嵐小棧，天氣很好。"], ["山嵐小棧", "天氣很好"])
    assert scores.iloc[0].tolist() == pytest.approx([1, 1 / 2, 2 / 3])


def test_options_that_cannot_apply_are_not_taken(run, corpus):
    assert "--lines" not in run("addresses", "--help").stdout
    assert "--merge" in run("places", corpus.path, "--merge", "--with", "date").stderr
