import random

import pandas as pd
import pytest

import wenmai
from wenmai import mining
from wenmai.learn.clustering import METHODS
from wenmai.report.corpus.themes import theme_sections
from wenmai.report.page import render_page

THEMES = {
    "sport": "球隊 比賽 教練 冠軍 球員 籃球 裁判 得分",
    "money": "股票 銀行 利率 投資 市場 基金 貸款 經濟",
    "<b>food": "rice sauce chef dinner garlic soup recipe kitchen",
}


def posts():
    choose, rows = random.Random(0), []
    for number in range(150):
        month, (theme, words) = number % 3 + 1, list(THEMES.items())[number % 3]
        text = "，".join(choose.sample(words.split(), 5)) + "。"
        rows.append((f"p{number}", text, theme, f"2024-0{month}-1{number % 7}"))
    rows.append(("blank", "我們，了。", "sport", "2024"))
    return pd.DataFrame(rows, columns=["id", "text", "theme", "date"])


def mined(folder, table):
    table.to_csv(folder / "posts.csv", index=False)
    return wenmai.mine([folder / "posts.csv"], folder / "corpus", adapt=False, report=False)


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    return mined(tmp_path_factory.mktemp("themes"), posts())


@pytest.mark.parametrize("method", METHODS)
def test_clusters_are_the_themes(corpus, rows, method):
    found = pd.DataFrame(rows("clusters", corpus.path, "--clusters", 3, "--method", method))
    assert found["id"].tolist() == posts()["id"].tolist()
    assert sorted(found["cluster"][:3]) == [1, 2, 3]
    assert found["cluster"].tolist() == [*found["cluster"][:3].tolist() * 50, 0]


def test_clusters_have_labels_examples_summaries_and_a_tree(corpus, rows):
    overview, texts = rows("clusters", corpus.path, "--show", "overview"), posts().set_index("id")
    assert [row["documents"] for row in overview] == [50] * 3
    for row in overview:
        (theme,) = set(texts["theme"][row["typical"]])
        assert set(row["label"].split(", ")) < set(THEMES[theme].split())
    for row in rows("clusters", corpus.path, "--show", "summaries"):
        assert texts["text"][row["id"]][row["start"] : row["end"]] == row["summary"]
    assert [row["node"] for row in rows("clusters", corpus.path, "--show", "tree")] == [4, 5]


@pytest.mark.parametrize("sample", [None, 60])
def test_the_order_of_the_documents_changes_nothing(corpus, tmp_path, sample):
    shuffled = mined(tmp_path, posts().sample(frac=1, random_state=1))
    for kind in mining.Clusters, mining.Topics:
        first, second = (kind(each, 7, sample=sample) for each in (corpus, shuffled))
        assert first.overview().equals(second.overview())
        tables = [each.documents().set_index("id").sort_index() for each in (first, second)]
        assert tables[0].drop(columns="document").equals(tables[1].drop(columns="document"))


@pytest.mark.parametrize("method", ["lda", "plsa"])
def test_topics_by_group_and_time(corpus, rows, method):
    for by, column, names in (
        ("theme", "group", set(THEMES)),
        ("month", "period", {"2024-01", "2024-02", "2024-03"}),
    ):
        found = pd.DataFrame(rows("topics", corpus.path, "--by", by, "--method", method))
        leading = found[found["share"] > 0.9]
        assert set(leading[column]) == names
        assert sorted(leading["topic"]) == [1, 2, 3]
    assert rows("topics", corpus.path, "--by", "week")[0]["period"] == "2024-01-08"


def test_topics_of_new_text(corpus):
    found = mining.Topics(corpus)
    new = found.infer(["银行的利率", "zebra"])
    assert "銀行" in found.overview()["words"][new["topic"][0] - 1]
    assert new["topic"][1] == 0
    assert found.infer(["SAUCE"])["topic"][0] not in (0, new["topic"][0])
    assert found.infer([]).empty
    assert found.words(4).groupby("topic").size().tolist() == [4] * 3


def test_summaries_of_a_search_and_of_groups(corpus, rows):
    assert all(
        "銀行" in row["summary"] for row in rows("summarize", corpus.path, "--query", "银行")
    )
    assert rows("summarize", corpus.path, "--query", "zebra") == []
    found = rows("summarize", corpus.path, "--by", "theme", "--sentences", 1)
    assert {row["group"] for row in found} == set(THEMES)
    assert len(rows("summarize", corpus.path, "--where", "theme=money")) == 50


def test_small_selections_and_bad_requests(corpus, run, rows):
    assert rows("clusters", corpus.path, "--where", "id=p0", "--show", "overview")[0]["words"]
    assert len(rows("topics", corpus.path, "--where", "id=p0", "--topics", 2)) == 2
    assert "no chosen document" in run("topics", corpus.path, "--where", "id=blank").stderr
    assert "Ask for 1 to" in run("clusters", corpus.path, "--clusters", 400).stderr
    assert "no column 'age'" in run("topics", corpus.path, "--by", "age").stderr


def test_the_report_shows_them_as_text(corpus):
    sections = theme_sections(corpus)
    assert [section.title for section in sections] == ["Clusters", "Topics"]
    page = render_page("", sections).partition("</head>")[2]
    assert "shares by week" in page
    assert "shares by theme" in page
    assert "<b>food" not in page
    assert theme_sections(corpus.select("id=blank")) == []


@pytest.mark.parametrize("call", ["clusters", "topics", "summarize"])
def test_a_corpus_may_be_given_by_its_path(corpus, call):
    assert getattr(mining, call)(str(corpus.path)).equals(getattr(mining, call)(corpus))
