"""Words and names on a corpus, and on the other sources of text."""

import pandas as pd
import pytest

import wenmai

POSTS = [
    {"id": "a", "board": "x", "text": "陳雅婷2024年搬到高雄"},
    {"id": "b", "board": "y", "text": "下雨了&amp;颳風"},
    {"id": "c", "board": "y", "text": "我住台中，\n她住臺北市"},
]


@pytest.fixture
def corpus(mine_rows):
    return mine_rows(POSTS, words=["下雨了"], aliases={"台北市": "台北"})


def test_a_corpus_has_the_names_of_its_files(corpus, tmp_path):
    stored = wenmai.find_names(corpus.path)
    for source in ([tmp_path / "posts.jsonl"], pd.DataFrame(POSTS)):
        pd.testing.assert_frame_equal(stored.drop(columns="canonical"), wenmai.find_names(source))
    assert stored["text"].tolist() == ["陳雅婷", "2024年", "高雄", "台中", "臺北市"]
    assert stored["canonical"].tolist() == ["陳雅婷", "2024年", "高雄", "台中", "台北"]


def test_names_follow_filters_and_take_columns(corpus, rows, tmp_path):
    (tmp_path / "words.txt").write_text("颳風", "utf-8")
    options = "--where", "board=y", "--kind", "place", "--with", "board"
    found = rows("names", corpus.path, *options)
    assert [(r["document"], r["id"], r["start"], r["board"]) for r in found] == [
        (2, "c", 2, "y"),
        (2, "c", 8, "y"),
    ]
    assert rows("names", corpus.path, *options, "--words", tmp_path / "words.txt") == found
    assert wenmai.find_names(corpus.only([])).columns[-1] == "canonical"


def test_names_are_found_once_for_each_model_and_cut(corpus, monkeypatch, tmp_path):
    calls, spans = [], wenmai.NameFinder.spans
    monkeypatch.setattr(wenmai.NameFinder, "spans", lambda *a: calls.append(1) or spans(*a))
    first = wenmai.find_names(corpus.path, kinds="date")
    assert first["iso_date"].tolist() == ["2024"]
    assert "高雄" in wenmai.find_names(corpus.path)["text"].tolist()
    assert len(calls) == 1
    wenmai.edit_words(corpus.path, add=["搬到高雄"], report=False)
    assert "搬到高雄" in wenmai.segment_documents(corpus.path)["words"][0]
    assert "高雄" not in wenmai.find_names(corpus.path)["text"].tolist()
    own = wenmai.NameFinder().fit(["她住臺北市"] * 9, [[("她", "person", 0, 1)]] * 9)
    own.save(tmp_path / "own")
    assert "她" in wenmai.find_names(corpus.path, model=tmp_path / "own")["text"].tolist()


def test_a_corpus_gives_the_words_that_it_counts(corpus, run, rows):
    assert (
        run("segment", corpus.path, "--where", "board=y").stdout.split("\n")[0] == "下雨了 & 颳風"
    )
    found = rows("segment", corpus.path, "--where", "board=y", "--pos", "--with", "board")
    assert list(found[0]) == ["document", "id", "words", "spans", "tags", "board"]
    assert (found[0]["document"], found[0]["spans"]) == (1, [[0, 3], [3, 8], [8, 10]])
    assert [POSTS[2]["text"][a:b] for a, b in found[1]["spans"]] == found[1]["words"]
    assert list(wenmai.segment_documents(corpus.only([]))) == ["document", "id", "words", "spans"]


def test_other_words_cut_a_corpus_again(corpus, run, tmp_path):
    (tmp_path / "words.txt").write_text("搬到高雄", "utf-8")
    lines = run("segment", corpus.path, "--words", tmp_path / "words.txt").stdout.split("\n")
    assert lines[0].endswith(" 搬到高雄")
    assert lines[1].startswith("下雨了 ")
    assert len(run("segment", corpus.path, "--fine").stdout.splitlines()) == 3


def test_a_reading_option_makes_rows_documents(corpus, rows, tmp_path):
    found = rows("segment", tmp_path / "posts.jsonl", "--text", "board")
    assert [(row["id"], row["words"]) for row in found] == [
        ("a", ["x"]),
        ("b", ["y"]),
        ("c", ["y"]),
    ]


def test_a_corpus_serves_as_raw_text(example, example_rows, run, tmp_path):
    learnt = [new.word for new in wenmai.Segmenter().adapt(example).new_words]
    assert learnt == [new.word for new in example.segmenter.new_words]
    assert "三休族" in learnt
    assert "三休族" in run("segment", "--adapt", example.path, stdin="我是三休族").stdout
    gold = tmp_path / "gold.txt"
    gold.write_text(
        "\n".join(" ".join(wenmai.segment(r["text"])) for r in example_rows[:60]), "utf-8"
    )
    result = run("train", "segmenter", gold, "--raw", example.path, "-o", tmp_path / "model")
    assert result.exit_code == 0
    assert wenmai.Segmenter(tmp_path / "model").new_words
    for path in (example.path, str(example.path)):
        with pytest.raises(wenmai.WenmaiError, match=r"wenmai\.Corpus"):
            wenmai.Segmenter().adapt(path)


def test_fitting_leaves_the_shipped_models_alone():
    assert wenmai.Segmenter().fit([["我住", "台中"]] * 9).segment("我住台中") == ["我住", "台中"]
    assert wenmai.Tagger().fit([[("我", "A")]]).labels == ["A"]
    finder = wenmai.NameFinder().fit(["我住台中"] * 9, [[("我", "person", 0, 1)]] * 9)
    assert [name.text for name in finder.find("我住台中")] == ["我"]
    assert (
        wenmai.segment("我住台中") == wenmai.Segmenter().segment("我住台中") == ["我", "住", "台中"]
    )
    assert wenmai.Tagger().tag(["我"]) == ["PRON"]
    assert [name.text for name in wenmai.NameFinder().find("我住台中")] == ["台中"]
