import pytest

import wenmai


def test_counts_range_and_dispersion(mine_rows, rows):
    corpus = mine_rows(["貓，狗，貓", "狗！😀 https://example.org"])
    table = {row.pop("word"): row for row in rows("words", corpus.path)}
    assert table == {
        "貓": {
            "count": 2,
            "per_million": 500_000,
            "documents": 1,
            "range": 0.5,
            "dispersion": 0.75,
        },
        "狗": {
            "count": 2,
            "per_million": 500_000,
            "documents": 2,
            "range": 1.0,
            "dispersion": 0.75,
        },
    }


@pytest.mark.parametrize(
    ("lemmas", "words"), [(True, {"cat", "sleep"}), (False, {"cat", "cats", "slept"})]
)
def test_english_is_counted_by_lemma_unless_asked(mine_rows, lemmas, words):
    corpus = mine_rows(["The 2 cats slept.", "The cat slept."], lemmas=lemmas)
    assert set(wenmai.words(corpus, content=True)["word"]) == words


def test_a_repeated_title_is_not_counted(mine_rows):
    corpus = mine_rows([{"title": "台中", "text": text} for text in ("好", "推", "台中")])
    assert wenmai.words(corpus).set_index("word")["count"]["台中"] == 1
    assert len(wenmai.search(corpus, "台中")) == 2


def test_new_words_come_with_evidence(example, example_rows, rows):
    first = rows("words", example.path, "--new")[0]
    texts = {row["id"]: row["text"] for row in example_rows}
    assert first["word"] == "三休族"
    assert first["count"] == sum(text.count("三休族") for text in texts.values())
    assert "三休族" in first["example"]
    assert first["example"] in texts[first["example_id"]]
    assert first["example"] in example.text(first["document"])
