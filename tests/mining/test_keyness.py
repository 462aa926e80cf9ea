import math

import pandas as pd
import pytest
from scipy.stats import power_divergence

import wenmai

POSTS = [
    {"text": "貓，" * 30 + "魚，" * 10, "side": "a"},
    {"text": "狗，" * 45 + "貓，" * 5 + "魚，" * 10, "side": "b"},
]


def test_the_measures_equal_an_independent_g_test(mine_rows, rows):
    corpus = mine_rows(POSTS)
    cat, dog = rows("keywords", corpus.path, "--by", "side")
    assert (cat["group"], cat["word"], dog["group"], dog["word"]) == ("a", "貓", "b", "狗")
    expected = power_divergence([30, 5], [35 * 0.4, 35 * 0.6], lambda_=0).statistic
    assert cat["log_likelihood"] == pytest.approx(expected, abs=1e-3)
    assert cat["log_ratio"] == pytest.approx(math.log2((30 / 40) / (5 / 60)), abs=1e-3)


def test_every_kind_of_reference_agrees(mine_rows, rows, tmp_path):
    corpus, other = mine_rows(POSTS), mine_rows(POSTS[1:], "b.jsonl", "other")
    (tmp_path / "list.csv").write_text("Word,Count\n狗,45\n猫,5\n鱼,10\n", "utf-8")
    (tmp_path / "list.txt").write_text("word\tfreq\n狗\t45\n貓\t5\n魚\t10\n", "utf-8")
    (tmp_path / "prose.txt").write_text(POSTS[1]["text"], "utf-8")
    references = [
        (),
        ("--versus", "side=b"),
        ("--against", other.path),
        ("--against", tmp_path / "list.csv"),
        ("--against", tmp_path / "list.txt"),
        ("--against", tmp_path / "b.jsonl"),
        ("--against", tmp_path / "prose.txt"),
    ]
    first, *others = (rows("keywords", corpus.path, "--where", "side=a", *r) for r in references)
    assert first[0]["reference_count"] == 5
    assert others == [first] * 6
    counts = pd.DataFrame({"word": ["狗", "貓", "魚"], "count": [45, 5, 10]})
    for against in (counts, pd.DataFrame(POSTS[1:]), [POSTS[1]["text"]]):
        assert wenmai.keywords([POSTS[0]["text"]], against=against).to_dict("records") == first


def test_a_word_list_without_counts_is_not_taken_for_text():
    with pytest.raises(wenmai.WenmaiError, match="no column 'count'"):
        wenmai.keywords(["貓，狗"], against=pd.DataFrame({"word": ["狗"], "n": [45]}))


def test_periods_are_held_against_each_other():
    frame = pd.DataFrame(POSTS).assign(date=["2024-02-09", "2024-01-05"])
    table = wenmai.keywords(frame, by="month")
    assert table[["group", "word"]].to_numpy().tolist() == [["2024-01", "狗"], ["2024-02", "貓"]]


def test_a_whole_corpus_is_held_against_general_language(example):
    assert {"工時", "三休族"} <= set(wenmai.keywords(example, content=True, top=10)["word"])
