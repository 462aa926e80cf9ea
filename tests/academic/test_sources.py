"""Every kind of source gives the same results. The texts are model-written."""

import pandas as pd
import pytest

import wenmai
from wenmai import academic

OWN = "In this paper, we measure the tide gauge. The tide gauge is old."
BKG = "Tides have long been studied. However, little is known about the wave buoy."


@pytest.fixture(scope="module")
def mined(tmp_path_factory):
    folder = tmp_path_factory.mktemp("papers")
    for name, text in ("a", OWN), ("b", BKG):
        (folder / "in" / name).mkdir(parents=True)
        paper = f"# Title\n\n## Introduction\n\n{text}\n\n## Methods\n\nWe used boats.\n"
        (folder / "in" / name / "paper.md").write_text(paper, "utf-8")
    return folder / "in", wenmai.mine([folder / "in"], folder / "c.wenmai", report=False)


def test_a_corpus_gives_what_its_files_give(mined):
    files, corpus = mined
    assert academic.read_papers(corpus) == academic.read_papers(files)
    for ours, theirs in zip(*(academic.review_draft(each)[1:] for each in mined), strict=True):
        pd.testing.assert_frame_equal(ours, theirs)
    pd.testing.assert_frame_equal(*map(academic.find_expressions, mined))
    books = [academic.Suggester.from_papers(each).book for each in mined]
    assert books[0].sentences == books[1].sentences and len(books[0].sentences) == 4


def test_commands_filter_a_corpus_and_add_its_columns(mined, rows, run, tmp_path):
    chosen = mined[1].path, "--where", "folder=b"
    for command in ("moves",), ("review",), ("review", "--show", "sentences"):
        found = rows(*command, *chosen, "--with", "folder")
        assert list(found[0])[:2] == ["document", "id"]
        assert {(row["document"], row["folder"]) for row in found} == {(1, "b")}
    assert run("review", *chosen, "--report", tmp_path / "out").exit_code == 0
    assert (tmp_path / "out" / "review.html").is_file()
    field = tmp_path / "b.field"
    assert run("train", "suggestions", *chosen, "-o", field).exit_code == 0
    assert rows("suggest", "about the wave ", "--next-words", "--field", field)[0]["text"] == "buoy"
    seen, unseen = sorted(rows("evaluate", field, mined[0], "--details"), key=lambda r: -r["top_5"])
    assert (seen["source"], seen["words"]) == ("b/paper.md", 16)
    assert seen["top_5"] > 0.9 > 0.5 > unseen["top_5"]


def test_two_drafts_with_one_id_are_reviewed_apart():
    review = academic.review_draft(pd.DataFrame({"id": ["1", "1"], "text": [OWN, BKG]}))
    assert review.balance.groupby("document")["sentences"].sum().to_dict() == {0: 2, 1: 2}


def test_the_reference_is_any_source():
    def terms(against):
        return set(academic.find_expressions([OWN], against, roles="term")["expression"])

    assert "tide gauge" in terms([BKG]) == terms(pd.DataFrame({"text": [BKG]}))
    assert "tide gauge" not in terms([OWN])


def test_an_alias_counts_as_its_word_in_terms(tmp_path):
    texts = pd.DataFrame({"text": ["The tide gauge failed.", "We moved the tide gage."]})
    corpus = wenmai.mine(texts, tmp_path / "c.wenmai", report=False)
    wenmai.edit_words(corpus.path, aliases={"gage": "gauge"})
    first = academic.find_expressions(corpus.path, roles="term").iloc[0]
    assert (first["expression"], first["count"], first["variants"]) == (
        "tide gauge",
        2,
        ["tide gage"],
    )
