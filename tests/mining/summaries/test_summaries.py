import json

from hypothesis import given
from hypothesis import strategies as st

from wenmai import mining
from wenmai.mining.summaries.documents import own_sentences
from wenmai.mining.summaries.selection import choose_sentences
from wenmai.text.spans import Kind, Span

LEAD = "The harbour bridge closed on Monday after a ship hit it."
NEWS = (
    f"{LEAD} It was a sunny day. Engineers will inspect the bridge and the ship this week. "
    f"{LEAD} Ferries will cross the harbour while the bridge is closed. Nobody had lunch."
)
MEETING = (
    "大家好。聽得到嗎？好的。圖書館的預算今年不夠。我們決定增加圖書館的預算來買新書。"
    "新書要先給兒童區。午餐是便當。謝謝。"
)


def test_news_keeps_its_lead_once():
    lines = mining.summary(NEWS).split("\n")
    assert lines[0] == LEAD
    assert len(set(lines)) == 3
    assert all("bridge" in line for line in lines)
    assert mining.summary(NEWS, 50).count(LEAD) == 1


def test_a_meeting_skips_its_greetings():
    assert "預算" in mining.summary(MEETING, 1)


@given(st.lists(st.lists(st.text("貓狗茶 ab。", max_size=8), max_size=5), max_size=4))
def test_a_summary_does_not_depend_on_the_other_texts(texts):
    together = choose_sentences(texts, 2)
    assert together == [choose_sentences([text], 2)[0] for text in texts]
    assert all(len(numbers) <= 2 for numbers in together)


def test_quoted_text_is_left_out():
    text = "> He said so.\nI disagree."
    assert own_sentences(text, [Span(0, 13, Kind.QUOTATION)]) == [(14, len(text))]


def test_a_row_for_each_document_leads_back_to_it(rows):
    found = rows("summarize", "-", "--lines", "--sentences", 2, stdin=f"{NEWS}\n\n。。\n")
    assert [row["summary"] for row in found[1:]] == ["", "。。"]
    assert found[0]["summary"].split("\n") == [NEWS[a:b] for a, b in found[0]["spans"]]


def test_one_summary_of_many(tmp_path, rows, run):
    texts = [NEWS, NEWS, "A ship hit the harbour bridge. I saw it.", "Cats sleep."]
    records = (json.dumps({"id": n, "text": text}) for n, text in enumerate(texts))
    (tmp_path / "a.jsonl").write_text("\n".join(records))
    found = rows("summarize", tmp_path / "a.jsonl", "--together", "--sentences", 2)
    assert len({row["summary"] for row in found if "bridge" in row["summary"]}) == 2
    assert all(texts[int(r["id"])][r["start"] : r["end"]] == r["summary"] for r in found)
    assert rows("summarize", tmp_path / "a.jsonl", "--query", "zebra") == []
