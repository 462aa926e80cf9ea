"""Every job that counts or searches takes any source, and gives rows that join."""

import gc
import weakref

import pandas as pd
import pytest

import wenmai

TEXTS = [
    "we all like green tea very much",
    "strong black coffee",
    "we all like green tea very much indeed",
]
FRAME = pd.DataFrame({"id": ["x", "y", "x2"], "text": TEXTS, "board": ["a", "b", "c"]})
ABOUT_DOCUMENTS = {
    "concordance": ["tea"],
    "search": ["tea"],
    "similar": [0],
    "duplicates": [],
    "document_terms": [],
}
WITH_EXAMPLES = {
    "ngrams": [2, 2, "word", 1],
    "collocations": ["tea", 5, None, None, None, 1],
    "network": [9, "clause", 1],
}
JOBS = ABOUT_DOCUMENTS | WITH_EXAMPLES | {"words": [], "keywords": []}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sources")
    FRAME.to_csv(folder / "posts.csv", index=False)
    wenmai.mine(FRAME, folder / "corpus", report=False)
    return folder


@pytest.mark.parametrize("name", JOBS)
def test_each_source_gives_the_same_rows(folder, name):
    def job(source):
        return getattr(wenmai, name)(source, *JOBS[name]).drop(
            columns=["id", "query"], errors="ignore"
        )

    expected = job(wenmai.Corpus(folder / "corpus"))
    assert len(expected)
    for source in (str(folder / "corpus"), folder / "posts.csv", FRAME, TEXTS):
        pd.testing.assert_frame_equal(job(source), expected)


@pytest.mark.parametrize("name", ABOUT_DOCUMENTS)
def test_rows_start_with_their_document_and_take_its_columns(folder, name):
    table = getattr(wenmai, name)(folder / "corpus", *JOBS[name], with_columns=["board", "text"])
    assert list(table)[:2] == ["document", "id"]
    assert table[list(FRAME)].to_numpy().tolist() == FRAME.to_numpy()[table["document"]].tolist()


@pytest.mark.parametrize("name", WITH_EXAMPLES)
def test_an_example_names_its_document(folder, name):
    table = getattr(wenmai, name)(wenmai.Corpus(folder / "corpus").only([2]), *JOBS[name])
    assert set(zip(table["document"], table["id"], strict=True)) == {(2, "x2")}


@pytest.mark.parametrize(
    "command", ["concordance tea", "search tea", "similar x", "similar --like tea", "duplicates"]
)
def test_the_commands_take_a_file_and_add_columns(folder, rows, command):
    name, *arguments = command.split()
    listed = rows(name, folder / "posts.csv", *arguments, "--text", "text", "--with", "board")
    assert "c" in {row["board"] for row in listed} <= {"a", "c"}


def test_what_a_search_has_worked_out_goes_with_the_corpus(folder):
    corpus = wenmai.Corpus(folder / "corpus")
    wenmai.similar(corpus, 0), wenmai.words(corpus), wenmai.concordance(corpus, "t*", "wildcard")
    snapshot = weakref.ref(corpus.snapshot)
    del corpus
    gc.collect()
    assert snapshot() is None
