import pytest

from wenmai.language.tokenizer import Tokenizer
from wenmai.mining.senses.context import Use, clues

TAGGED = """text,lemma,sense
She paid the money into the bank.,bank,money
The bank lent us money.,bank,money
Banks charge interest on a loan.,bank,money
We fished from the river bank.,bank,river
The river burst its banks.,bank,river
他喜歡打籃球,打,玩
我們下午去打排球,打,玩
她正在打電話,打,撥
請打這個電話給我,打,撥
"""
GLOSSES = """word,sense,definition
bank,money,a firm that keeps and lends money
,river,the sloping land beside a river
花,植物,植物的器官，有花瓣，會開放
花,使用,用掉金錢或時間
"""


@pytest.fixture
def train(tmp_path, run):
    def trained(*options, data=TAGGED):
        (tmp_path / "glosses.csv").write_text(GLOSSES, "utf-8")
        (tmp_path / "tagged.csv").write_text(data, "utf-8")
        named = [tmp_path / each if each.endswith(".csv") else each for each in options]
        result = run("train", "senses", *named, "-o", tmp_path / "model")
        return result.stderr if result.exit_code else tmp_path / "model"

    return trained


def senses(rows, model, *lines):
    found = rows("senses", model, "-", "--lines", stdin="\n".join(lines))
    return [(row["start"], row["sense"]) for row in found]


def test_trained_senses_in_plain_text(train, rows):
    found = senses(rows, train("tagged.csv"), "BANKS of the river", "no word", "他在打这个电话")
    assert found == [(0, "river"), (2, "撥")]


def test_the_most_frequent_sense(train, rows):
    assert senses(rows, train("tagged.csv", "--method", "frequent"), "river bank") == [(6, "money")]


def test_gloss_overlap_falls_back_on_the_first_sense(train, rows):
    lines = "Rivers have banks", "the bank", "這很花時間"
    found = senses(rows, train("--glosses", "glosses.csv"), *lines)
    assert found == [(12, "river"), (4, "money"), (2, "使用")]


def test_offsets_choose_the_use_and_unknown_words_get_no_sense(train, rows, tmp_path):
    text = "他喜歡打籃球，後來她正在打電話"
    table = f"ID,Text,Start,End\na,{text},3,4\nb,{text},12.0,13.0\nc,{text},0,1\n"
    (tmp_path / "new.csv").write_text(table, "utf-8")
    found = rows("senses", train("tagged.csv", "--glosses", "glosses.csv"), tmp_path / "new.csv")
    assert [(row["id"], row["sense"]) for row in found] == [("a", "玩"), ("b", "撥"), ("c", None)]


def test_the_keys_that_stored_models_hold_never_change():
    use = Use("bank", "big river bank，河", 10, 14)
    assert clues([use], Tokenizer()).keys.sum() == 6401761851123595810


def test_evaluation(train, rows, tmp_path):
    model = train("tagged.csv", "--method", "frequent")
    assert rows("evaluate", model, tmp_path / "tagged.csv")[0]["accuracy"] == pytest.approx(5 / 9)
    assert rows("evaluate", model, tmp_path / "tagged.csv", "--details")[0]["accuracy"] == 0.6


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ("text,lemma,sense\nno such word,bank,a\n", "does not hold 'bank'"),
        ("text,start,end,sense\nshort text,3,99,a\n", "mark no word"),
        ("text,start,end,sense\nshort text,x,2,a\n", "whole numbers"),
        ("text,lemma,start,end,sense\n這很花時間,花,3,4,a\n", "mark '時', which is not '花'"),
        ("text,sense\nshort text,a\n", "no word is marked"),
        ("text,lemma\nshort text,text\n", "no column sense"),
    ],
)
def test_bad_rows_are_named(train, data, message):
    assert message in train("tagged.csv", data=data)


def test_scores_join_a_words_spellings_and_name_unknown_words(run, rows, tmp_path):
    data, model = tmp_path / "uses.csv", tmp_path / "model"
    data.write_text("text,lemma,sense\nthe river bank,bank,river\na bank loan,Bank,money\n")
    assert len(rows("train", "senses", data, "-o", model)) == 1
    assert [row["items"] for row in rows("evaluate", model, data, "--details")] == [2]
    data.write_text("text,lemma,sense\na long line,line,queue\n")
    assert "never learnt these words: line" in run("evaluate", model, data).stderr
