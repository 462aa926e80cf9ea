import json

import pytest
from lxml import html

import wenmai
from wenmai.mining.sample import content_sample


def page(corpus):
    return html.fromstring((corpus.path / "report.html").read_text("utf-8"))


def test_the_report_is_whole_and_offline(example):
    report = page(example)
    headings = report.xpath("//h2/text()")
    assert {
        "Overview",
        "Key words",
        "New words",
        "Over time",
        "Groups compared",
        "Example lines",
    } <= set(headings)
    assert "三休族" in report.xpath("//svg/text/text()")
    assert report.xpath("//@src | //@href[not(starts-with(., '#'))]") == []


def test_markup_in_documents_stays_text(mine_rows):
    markup = "<marquee onstart=x()>"
    posts = [
        {"id": f"{markup}{n}", "text": f"{markup} pelican </script>", "side": f"{markup}{n % 2}"}
        for n in range(20)
    ]
    report = page(mine_rows(posts, report=True, words=[markup]))
    assert report.xpath("//marquee") == []
    assert len(report.xpath("//script")) == 2
    assert markup in report.xpath("//td/text()")
    assert not any("<marquee" in json.dumps(json.loads(f)) for f in report.xpath("//@data-figure"))


@pytest.mark.parametrize("texts", [["貓"], ["！", "😀"], ["the of"], ["推"] * 300, ["//@小明:貓"]])
def test_thin_corpora_still_get_a_report(mine_rows, texts):
    assert page(mine_rows(texts, report=True)).xpath("//dd/text()")[0] == str(len(texts))


def test_the_report_says_what_was_skipped(mine_rows):
    corpus = mine_rows(["狗 //@user:貓，貓"], report=True)
    assert wenmai.summary(corpus)["skipped"] == {"quotation": 3}
    assert "75.0%" in page(corpus).xpath("//td/text()")


def test_a_key_words_share_counts_only_the_authors_own_uses(mine_rows):
    texts = {
        "2024-01-01": ["pelican pelican"] * 10,
        "2024-01-02": ["pelican", "the //@a:pelican"] * 5,
    }
    posts = [{"date": day, "text": f"{t} {n}"} for day in texts for n, t in enumerate(texts[day])]
    figures = page(mine_rows(posts, report=True)).xpath("//section[h2='Over time']//@data-figure")
    assert [line["y"] for line in json.loads(figures[1])["data"]] == [[100, 50]]


@pytest.mark.parametrize("by", ["board", "all"])
def test_a_trend_over_groups_gets_a_report(example, tmp_path, by):
    trend = wenmai.stance.Debate(example).trend(pro=["支持"], con=["反對"], by=by)
    wenmai.report.stance.write_trend_report(trend, tmp_path / "report.html")
    report = html.fromstring((tmp_path / "report.html").read_text("utf-8"))
    drawn = json.loads(report.xpath("//@data-figure")[0])["data"][-1]
    assert drawn["x"] == trend.rows()["group"].tolist()


def test_a_sample_is_bounded_and_chosen_by_content(example, example_rows, mine_rows):
    samples = [content_sample(c, 500) for c in (example, mine_rows(example_rows[::-1]))]
    first, second = ({document.id for document in sample} for sample in samples)
    assert first == second
    assert 10 < len(first) < 50
    assert content_sample(example) is example
