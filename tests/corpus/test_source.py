import gc
from pathlib import Path

import pandas as pd
import pytest

import wenmai
from wenmai.corpus.predicting import predict_documents
from wenmai.corpus.source import as_corpus, open_source

FRAME = pd.DataFrame(
    {
        "id": [7, 8, 9],
        "text": ["我住台中", None, "他住台北"],
        "date": pd.to_datetime(["2024-05-20", None, "2024-05-21"]),
        "likes": [3, None, 10],
    }
)


def lengths(batch):
    return pd.DataFrame({"length": [len(document.text) for document in batch]})


def described(documents):
    return [(d.id, d.text, d.date, d.metadata) for d in documents]


def test_a_frame_is_read_as_its_file_would_be(tmp_path):
    FRAME.astype({"likes": "Int64"}).to_csv(tmp_path / "posts.csv", index=False)
    mined = [
        wenmai.mine(given, tmp_path / name, report=False)
        for name, given in (("a", FRAME), ("b", tmp_path / "posts.csv"))
    ]
    assert described(mined[0]) == described(mined[1])
    assert described(mined[0])[0] == ("7", "我住台中", "2024-05-20", {"likes": "3"})


def test_a_frame_that_is_mined_again_adds_nothing(tmp_path):
    for _ in range(2):
        assert len(wenmai.mine(FRAME, tmp_path / "c", report=False)) == 2
    other = pd.DataFrame({"id": [7], "text": ["貓在睡覺"]})
    assert len(wenmai.mine(other, tmp_path / "c", report=False)) == 3


def test_a_short_reply_in_unrelated_frames_counts_each_time(tmp_path):
    for day in ("一", "二"):
        texts = ["推", *(f"星期{day}的第{number}篇" for number in range(30))]
        corpus = wenmai.mine(texts, tmp_path / "c", report=False)
    assert len(corpus) == 62


def test_a_frame_with_a_new_column_updates_its_rows(tmp_path):
    for frame in (FRAME, FRAME.assign(board="home")):
        corpus = wenmai.mine(frame.dropna(), tmp_path / "c", report=False)
    assert corpus.column("board").cells() == ["home", "home"]


def test_a_named_index_is_a_column():
    assert [d.id for d in open_source(FRAME.set_index("id")).documents(True)] == ["7", "8", "9"]


@pytest.mark.parametrize(
    "given",
    [["我住台中", "", "他住台北"], pd.Series(["我住台中", None, "他住台北"]), FRAME[["text"]]],
)
def test_document_is_the_place_of_a_row_in_memory(given):
    assert list(wenmai.concordance(given, "台北")["document"]) == [2]
    assert list(predict_documents(open_source(given), lengths, "")["length"]) == [4, 0, 4]


@pytest.mark.parametrize(
    "texts",
    [
        ["good", "bad"],
        ["see https://example.org/a.html"],
        ["It is late.", "-", "So we go."],
        ["對/錯，都可以"],
        ["長" * 5000],
        ["a\0b c"],
    ],
)
def test_strings_that_are_texts(texts):
    assert [d.text for d in open_source(texts).documents()] == texts


@pytest.mark.parametrize("names", [["posts.csv"], ["訪談 1.docx"], ["data/raw"], ["interviews"]])
def test_a_mistyped_name_is_never_taken_for_a_text(names, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(FileNotFoundError):
        as_corpus(names)


def test_a_lone_string_is_a_path():
    with pytest.raises(wenmai.WenmaiError, match="put it in a list"):
        open_source("訪談稿")
    with pytest.raises(wenmai.WenmaiError, match="is not a corpus"):
        open_source("mistyped.wenmai")


def test_a_temporary_corpus_leaves_nothing():
    corpus = as_corpus(["我住台中"])
    folder = corpus.path
    with pytest.raises(wenmai.WenmaiError, match=r"^The input has no column"):
        corpus.select("board=x")
    del corpus
    gc.collect()
    assert not folder.exists()


def test_a_corpus_keeps_its_filter_and_its_numbers(example):
    view = example.select("board=business", since="2024-04")
    assert view.filters == ("board=business", "since 2024-04")
    table = predict_documents(open_source(view), lengths, "", ["Board", "text", "date"])
    assert list(table.columns) == ["document", "id", "length", "Board", "text", "date"]
    assert list(table["document"]) == list(view.numbers)
    assert list(table["text"]) == list(map(example.text, view.numbers))
    assert set(table["Board"]) == {"business"}


def test_a_label_may_be_any_column_of_a_corpus(example):
    labels = [d.label for d in open_source(example.path, label="board").documents()]
    assert labels == example.column("board").cells()


def test_options_for_files_are_refused_on_a_corpus(example, run):
    assert "--text says how to read files" in run("words", example.path, "--text", "x").stderr


def test_a_column_that_nothing_has_is_refused(example):
    for given in (example, FRAME):
        with pytest.raises(wenmai.WenmaiError, match="no column 'colour'"):
            predict_documents(open_source(given), lengths, "", "colour")


def test_a_part_of_a_corpus_is_mined_into_another(example, tmp_path):
    view = example.select("board=business")
    for _ in range(2):
        assert described(wenmai.mine(view, tmp_path / "c", report=False)) == described(view)


def test_files_are_filtered_as_their_corpus_is(example, rows):
    file = Path(example.document(0).origin)
    assert rows("words", file, "--where", "board=business") == rows(
        "words", example.path, "--where", "board=business"
    )
