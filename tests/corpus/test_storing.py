import json
import shutil
import tempfile
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import wenmai
from wenmai.corpus import writer
from wenmai.corpus.layers import read_layer
from wenmai.corpus.storing import analysis_of, change_notice, find_analysis, store


def posts(*numbers, **more):
    return [{"id": str(n), "text": f"post number {n} is about tea", **more} for n in numbers]


def values(corpus, name):
    corpus = wenmai.Corpus(corpus.path)
    return dict(zip(corpus.ids(corpus.numbers), corpus.column(name).cells(), strict=True))


@pytest.fixture
def twice_numbered(mine_rows):
    mine_rows(posts(1, 2), "a.jsonl")
    return mine_rows([{"id": n, "text": f"另一個檔案的第{n}篇"} for n in (1, 2)], "b.jsonl")


def test_an_assigned_column_filters_groups_and_is_updated(mine_rows, run, rows, tmp_path):
    corpus = mine_rows(posts(1, 2, 3))
    (tmp_path / "t.csv").write_text("Checked by hand\n\nID;Mood\n3;'-1\n1;1\n2;\n", "utf-8")
    assert run("assign", corpus.path, tmp_path / "t.csv").exit_code == 0
    assert [row["id"] for row in rows("info", corpus.path, "--documents", "--where", "mood<0")] == [
        "3"
    ]
    wenmai.assign(corpus, pd.DataFrame({"document": [1, 2], "mood": [0.0, None]}))
    assert values(corpus, "Mood") == {"1": "1", "2": "0", "3": "-1"}
    assert corpus.document(1).metadata == {"Mood": "0"}
    assert "Mood" not in wenmai.drop(corpus, "mood").columns


def test_a_shared_id_needs_its_document_source_or_a_filter(twice_numbered):
    corpus = twice_numbered
    with pytest.raises(wenmai.WenmaiError, match="several documents"):
        wenmai.assign(corpus, pd.DataFrame({"id": [1], "a": "x"}))
    wenmai.assign(corpus, pd.DataFrame({"document": [2], "id": [1], "a": "x"}))
    wenmai.assign(corpus, pd.DataFrame({"source": "b.jsonl", "id": [1], "b": "x"}))
    wenmai.assign(corpus.select("source=b.jsonl"), pd.DataFrame({"id": [1], "c": "x"}))
    assert [list(corpus.select({name: "x"}).numbers) for name in "abc"] == [[2]] * 3


def test_a_table_from_before_a_removal_never_lands_on_another_document(twice_numbered):
    table = twice_numbered.documents(text=True).assign(mark=list("wxyz"))
    wenmai.remove(twice_numbered.path, where="source=a.jsonl")
    for kept in (["source"], ["text"], []):
        with pytest.raises(wenmai.WenmaiError):
            wenmai.assign(twice_numbered.path, table[["document", "id", "mark", *kept]])
    for kept in ("source", "text"):
        with pytest.raises(wenmai.WenmaiError, match="no document"):
            wenmai.assign(twice_numbered.path, table[["document", "id", "mark", kept]].head(2))
    assert wenmai.assign(twice_numbered.path, table.tail(2)).column("mark").cells() == ["y", "z"]


def test_nothing_overwrites_the_files_columns_or_a_persons_work(mine_rows):
    corpus = mine_rows(posts(1, 2, board="tea"))
    wenmai.assign(corpus, corpus.documents(text=True).assign(mine="x"))
    assert corpus.snapshot.stored_columns.keys() == {"mine"}
    with pytest.raises(wenmai.WenmaiError, match="own column 'board'"):
        wenmai.assign(corpus, corpus.documents().assign(board="rice"))
    for name in ("MINE", "board", "id", "a=b"):
        with pytest.raises(wenmai.WenmaiError):
            store(corpus, "topics", {name: [1, 2]})
    with pytest.raises(wenmai.WenmaiError, match="already has another mine"):
        wenmai.assign(corpus, pd.DataFrame({"id": [1, 1], "mine": ["a", "b"]}))
    assert values(corpus, "mine") == {"1": "x", "2": "x"}


def test_a_result_of_an_outdated_corpus_is_refused(mine_rows):
    corpus = mine_rows(posts(1, 2))
    wenmai.remove(corpus.path, "1")
    with pytest.raises(wenmai.WenmaiError, match="changed since it was opened"):
        store(corpus, "topics", {"topic": [1, 2]})


def test_a_label_outlives_an_edit_and_a_prediction_does_not(mine_rows):
    corpus = mine_rows(posts(1, 2, 3, date="2024-05-20 09:20"))
    wenmai.assign(corpus, corpus.documents().assign(mine=list("abc")))
    store(corpus, "topics", {"topic": [1, 2, 3]})
    edited = posts(1, 2, 3, date="2024-05-20 09:20")
    edited[0]["likes"], edited[1]["text"] = "5", "now it is about rice"
    mine_rows(edited)
    assert values(corpus, "mine") == {"1": "a", "2": "b", "3": "c"}
    assert values(corpus, "topic") == {"1": "1", "2": None, "3": "3"}


def test_columns_outlive_a_mended_reading_option(mine_rows):
    corpus = mine_rows(posts(1, 2, 3, when="2024-05-20"))
    wenmai.assign(corpus, corpus.documents().assign(mine=list("abc")))
    wenmai.mine(corpus.document(0).origin, corpus.path, date="when", report=False)
    assert values(corpus, "mine") == {"1": "a", "2": "b", "3": "c"}


def test_a_removed_documents_value_is_erased(mine_rows):
    corpus = mine_rows(posts(1, 2))
    wenmai.assign(corpus, corpus.documents().assign(note=["a secret remark", "kept"]))
    wenmai.remove(corpus.path, "1")
    assert not any(b"secret" in p.read_bytes() for p in corpus.path.rglob("*") if p.is_file())


@settings(max_examples=12)
@given(st.lists(st.tuples(st.booleans(), st.sets(st.integers(0, 15), min_size=1)), max_size=5))
def test_values_follow_their_documents_through_any_changes(steps):
    with tempfile.TemporaryDirectory() as folder, pytest.MonkeyPatch.context() as patch:
        patch.setattr(writer, "SHARD_SIZE", 150)
        corpus = wenmai.mine(pd.DataFrame(posts(*range(8))), folder, report=False)
        own = {"own": np.arange(8)}
        saved = {"themes": analysis_of(corpus, "topics", {}, by_document=own)}
        store(corpus, "topics", {"themes": range(8)}, analyses=saved)
        expected = {str(n): str(n) for n in range(8)}
        for is_added, numbers in steps:
            if is_added:
                wenmai.mine(pd.DataFrame(posts(*numbers)), folder, report=False)
                expected = dict.fromkeys(map(str, numbers)) | expected
            elif gone := expected.keys() & set(map(str, numbers)):
                wenmai.remove(folder, gone)
                expected = {name: value for name, value in expected.items() if name not in gone}
        if expected:
            assert values(corpus, "themes") == expected
            cells = [int(cell or -1) for cell in values(corpus, "themes").values()]
            assert wenmai.Corpus(folder).analyses["themes"].by_document["own"].tolist() == cells


def test_an_analysis_says_what_has_changed_since(mine_rows):
    corpus = mine_rows(posts(1, 2, 3))
    for name in ("first", "second", "first"):
        store(corpus, "topics", analyses={name: analysis_of(corpus.select("id!=3"), "topics", {})})
    corpus = mine_rows(posts(1, 2, 3))
    assert find_analysis(corpus, "topics") == "first"
    assert (corpus.analyses["first"].filters, change_notice(corpus, "first")) == (("id!=3",), "")
    mine_rows(posts(4, 5), "more.jsonl")
    wenmai.remove(corpus.path, "1")
    corpus = wenmai.edit_words(corpus.path, stop_words=["tea"])
    assert change_notice(corpus, "first").endswith(
        "2 documents added; 1 document removed; words corrected or learnt anew."
    )
    assert corpus.analyses["first"].covers.tolist() == [True, False, False, False]


def test_a_layer_is_computed_once_and_ends_with_its_shard(mine_rows):
    def layer(maker):
        corpus = wenmai.Corpus(path).select("id=2")
        return read_layer(corpus, 0, "sizes", maker, compute)["sizes"].tolist()

    def compute(view):
        calls.append(len(view))
        return {"sizes": np.array([len(view.text(number)) for number in view.numbers])}

    path, calls = mine_rows(posts(1, 2)).path, []
    assert layer(1) == layer(1) == [26, 26]
    wenmai.assign(path, pd.DataFrame({"id": [1], "a": "x"}))
    assert (layer(1), calls) == ([26, 26], [2])
    layer(2)
    (file,) = path.glob("data/*sizes*")
    file.write_bytes(b"damaged")
    assert (layer(2), calls) == ([26, 26], [2, 2, 2])
    wenmai.remove(path, "1")
    assert not list(path.glob("data/*sizes*"))
    assert layer(2) == [26]


def test_the_released_pages_files_become_analyses_and_columns(tmp_path):
    with ZipFile(Path(__file__).parents[1] / "formats" / "1.zip") as packed:
        packed.extractall(tmp_path)
    path = tmp_path / "corpus"
    keys = wenmai.Corpus(path).snapshot.shards[0].keys.tolist()
    labels = {"format": 1, "labels": {keys[1]: "favor"}, "coded": {keys[2]: "against"}}
    files = {"codebook.txt": "pets: cat", "pro.txt": "貓", "stances.json": json.dumps(labels)}
    (path / "workbench").mkdir()
    for name, text in files.items():
        (path / "workbench" / name).write_text(text, "utf-8-sig")
    assert wenmai.Corpus(path).column("stance_labelled").cells() == [None, "favor", None]
    wenmai.remove(path, "a")
    shutil.rmtree(path / "workbench")
    corpus = wenmai.Corpus(path)
    assert values(corpus, "stance_sampled") == {"b": None, "c": "against"}
    assert corpus.analyses["codes"].settings == {"codebook": "pets: cat"}
    assert corpus.analyses["stance"].settings["pro"] == "貓"


def test_a_removed_documents_row_does_not_land_on_its_namesake(twice_numbered, mine_rows):
    mine_rows([{"id": 2, "text": "第三個檔案"}], "c.jsonl")
    with pytest.raises(wenmai.WenmaiError, match="Several files have a document '1'"):
        wenmai.remove(twice_numbered.path, "1")
    with pytest.raises(wenmai.WenmaiError, match="Several files have a document '1'"):
        wenmai.similar(twice_numbered.path, "1")
    assert list(wenmai.similar(twice_numbered.select("source=b.jsonl"), "1")["document"]) == [3]
    assert wenmai.remove(twice_numbered.path, "1", where="source=a.jsonl") == 1
    with pytest.raises(wenmai.WenmaiError, match="If it was removed"):
        wenmai.assign(twice_numbered.path, {"document": [0], "id": [1], "note": ["x"]})


def test_an_old_sheet_leaves_a_newer_result_alone(mine_rows, tmp_path):
    corpus = mine_rows(posts(1, 2, 3))
    store(corpus, "topics", {"topic": [1, 2, None]})
    sheet = corpus.documents().astype({"topic": float}).assign(mine=[3, None, 4])
    sheet.to_csv(tmp_path / "sheet.csv", index=False)
    store(corpus, "topics", {"topic": [5, 6, 7]})
    wenmai.assign(corpus, tmp_path / "sheet.csv")
    assert (corpus.column("topic").cells(), corpus.column("mine").cells()) == (
        ["5", "6", "7"],
        ["3", None, "4"],
    )
    assert wenmai.assign(corpus, sheet, "topic").column("topic").cells() == ["1", "2", "7"]


def test_an_empty_selection_stores_nothing(mine_rows):
    corpus = mine_rows(posts(1, 2))
    model = wenmai.mining.Classifier.train(["tea", "rice"], ["a", "b"])
    wenmai.classify(model, corpus, store="guess")
    with pytest.raises(wenmai.WenmaiError, match="No document is chosen"):
        wenmai.classify(model, corpus.select("id=9"), store="guess")
    with pytest.raises(wenmai.WenmaiError, match="holds no numbers"):
        corpus.select("guess>0.5")
    assert values(corpus, "guess") == {"1": "a", "2": "a"}
    assert wenmai.drop(corpus, "guess").columns == ["id", "source"]


def test_a_later_files_column_stays_apart_from_a_stored_one(mine_rows):
    store(mine_rows(posts(1)), "topics", {"theme": [3]})
    corpus = mine_rows(posts(2, theme="sport"), "more.jsonl")
    assert corpus.column("theme").cells() == ["3", None]
    assert corpus.column("document_theme").cells() == [None, "sport"]
    assert [d.metadata for d in corpus] == [{"theme": "3"}, {"document_theme": "sport"}]
