import re

import pytest

import wenmai
from wenmai import WenmaiError
from wenmai.corpus.hits import find

TRADITIONAL = ["這個，幹，頭髮", "這個，乾，乾", "這個，干，干，干", "這位幹部說"]
SIMPLIFIED = ["这个，干，头发", "这位干部说"]


def matches(corpus, query, match=None):
    return [corpus.text(d)[s:e] for d, s, e in zip(*find(corpus, query, match), strict=True)]


@pytest.mark.parametrize("texts", [TRADITIONAL, TRADITIONAL + SIMPLIFIED])
@pytest.mark.parametrize("word", "幹乾干")
def test_words_concordance_and_search_agree(mine_rows, texts, word):
    corpus = mine_rows([text for text in texts if "部" not in text])
    row = wenmai.words(corpus).set_index("word").loc[word]
    assert matches(corpus, word) == matches(corpus, word, "word") == [word] * int(row["count"])
    found = wenmai.search(corpus, word)
    assert set(found["id"]) == set(wenmai.concordance(corpus, word)["id"])
    assert len(found) == row["documents"]


def test_a_query_finds_the_other_script(mine_rows):
    corpus = mine_rows(TRADITIONAL)
    assert matches(corpus, "头发") == matches(corpus, "头发", "regex") == ["頭髮"]
    corpus = mine_rows(SIMPLIFIED, "more.jsonl")
    for match in (None, "word"):
        assert matches(corpus, "幹部", match) == matches(corpus, "干部", match) == ["幹部", "干部"]
    assert "乾" not in matches(corpus, "[幹頭]", "regex")
    assert wenmai.words(corpus)["word"].isin(["頭髮", "头发"]).sum() == 1


def test_english_matches_as_words_forms_or_lemmas(mine_rows):
    corpus = mine_rows(["The Cat sat on a catalogue while two cats\nslept.", "２０２５年"])
    assert matches(corpus, "cat") == matches(corpus, "cat", "word") == ["Cat"]
    assert matches(corpus, "cat", "lemma") == matches(corpus, "cats", "lemma") == ["Cat", "cats"]
    assert len(matches(corpus, "cat", "substring")) == 3
    assert matches(corpus, "cats slept") == ["cats\nslept"]
    assert matches(corpus, "2025") == ["２０２５"]


def test_hits_reach_over_debris_but_not_over_documents(mine_rows):
    corpus = mine_rows(["&nbsp;&nbsp我住台 中，caf&eacute;", "我愛台", "中間"])
    assert matches(corpus, "台中") == ["台 中"]
    assert matches(corpus, "café") == matches(corpus, r"caf\w", "regex") == ["caf&eacute;"]
    assert matches(corpus, "nbsp") == []


@pytest.mark.parametrize("query", ["休", "三休族", "，", "週休三日"])
def test_substrings_equal_a_plain_search(example, example_rows, query):
    expected = [
        (number, found.start())
        for number, row in enumerate(example_rows)
        for found in re.finditer(query.replace("，", "[，,]"), row["text"])
    ]
    assert list(zip(*find(example, query)[:2], strict=True)) == expected


@pytest.mark.parametrize("pattern", ["(", " ", "(a{999}){999}"])
def test_bad_patterns_are_refused(example, pattern):
    with pytest.raises(WenmaiError):
        find(example, pattern, "regex")


def test_hits_do_not_overlap_and_a_wrong_spelling_hides_none(mine_rows):
    corpus = mine_rows(["哈哈哈哈哈", "乾幹幹"])
    assert list(find(corpus, "哈哈").starts) == [0, 2]
    assert list(find(corpus, "幹幹").starts) == [1]
