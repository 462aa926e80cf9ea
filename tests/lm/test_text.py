import pandas as pd
import pytest

import wenmai
from wenmai.errors import WenmaiError
from wenmai.lm import Documents, LanguageModel, read_text
from wenmai.lm.model import hold_out


@pytest.mark.parametrize(
    ("name", "content", "marks"),
    [
        ("a.txt", "a b\nc\n\n \nd e\n\n", "auto"),
        ("a.tsv", "1\ta b\r\n\r\n1\tc\r\n2\t\r\n2\td e", "auto"),
        ("a.tsv", "Doc\tText\n1\ta b\n1\tc\n2\td e\n", "auto"),
        ("a.tsv", "Talks\ntext\tyear\tid\na b\t9\t1\nc\t9\t1\nd e\t9\t2\n", "auto"),
        ("a.tsv", '"1"\t"a b"\n"1"\t"c"\n"2"\t"d e"\n', "auto"),
        ("a.txt", "x a b\nx c\ny d e\n", "column"),
        ("a.txt", "a\tb\nc\n\nd\te\n", "blank"),
        ("a.csv", "Talks\n\ndoc;text\n1;a b\n1;c\n2;d e\n", "auto"),
    ],
)
def test_documents_are_marked_by_ids_or_blank_lines(tmp_path, name, content, marks):
    (tmp_path / name).write_text(content, newline="")
    text = read_text(tmp_path / name, marks)
    assert [sentence.split() for sentence in text.sentences] == [["a", "b"], ["c"], ["d", "e"]]
    assert text.bounds.tolist() == [0, 2, 3]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("1\ta\n1\tb\nc d\n", "line 3: other lines"),
        ("\n \n", "a.txt has no words"),
        ("1\t2020\ta b\n", "looks like a table"),
        ("a b\t1\n", "looks like a table"),
    ],
)
def test_unclear_text_is_refused(tmp_path, content, message):
    (tmp_path / "a.txt").write_text(content)
    with pytest.raises(WenmaiError, match=message):
        read_text(tmp_path / "a.txt")


@pytest.mark.parametrize(
    ("sentence", "unit"),
    [
        ("今天下雨", "character"),
        ("今天 下雨 了", "word"),
        ("他在 Acme 公司上班已經三年", "character"),
        ("rain", "word"),
    ],
)
def test_unsegmented_chinese_is_modelled_by_character(sentence, unit):
    assert Documents.of([[sentence]]).likely_unit() == unit


@pytest.mark.parametrize("sizes", [[2], [1, 1], [500], [3] * 70])
def test_held_out_text_is_apart_from_the_rest(sizes):
    text = Documents.of([f"{d} {s}" for s in range(size)] for d, size in enumerate(sizes))
    rest, held = hold_out(text)
    assert 0 < len(held.sentences) <= len(rest.sentences)
    assert sorted([*rest.sentences, *held.sentences]) == sorted(text.sentences)


def test_a_header_with_stray_spaces_is_not_learnt(tmp_path):
    (tmp_path / "talks.tsv").write_text(" Doc ID \t text \na\tthe ship left\n")
    assert read_text(tmp_path / "talks.tsv").sentences == ["the ship left"]


def test_a_string_is_a_document_of_one_sentence():
    assert Documents.of(["the ship", ["it left", "again"]]).bounds.tolist() == [0, 1, 3]


def test_every_kind_of_source_gives_the_same_documents(tmp_path):
    frame = pd.DataFrame({"doc": [1, 1, 2], "text": ["a b", "c", "d e"]})
    frame.to_csv(tmp_path / "all.csv")
    (tmp_path / "one.txt").write_text("a b\nc\n")
    (tmp_path / "two.txt").write_text("d e\n")
    renamed = frame.set_axis(["talk", "said"], axis=1)
    for source in (
        frame,
        tmp_path / "all.csv",
        [tmp_path / "one.txt", tmp_path / "two.txt"],
        wenmai.open_source(renamed, text="said", id="talk"),
    ):
        text = read_text(source)
        assert (text.sentences, text.bounds.tolist()) == (["a b", "c", "d e"], [0, 2, 3])


def test_strings_are_sentences_even_if_they_look_like_files():
    for given in (["a.txt", "b"], pd.Series(["a.txt", "b"]), iter(["a.txt", "b"])):
        assert read_text(given).sentences == ["a.txt", "b"]


def test_a_corpus_gives_written_words_with_aliases_and_without_borrowed_text(mine_rows):
    texts = ["Dogs ran. I like Switch 2", "柯p來了//@小明:真的嗎", "//@小明:好"]
    corpus = mine_rows(texts, words=["Switch 2"], aliases={"柯P": "柯文哲"})
    text = read_text(corpus.path)
    assert text.sentences == ["Dogs ran .", "I like Switch_2", "柯文哲 來 了"]
    assert (text.bounds.tolist(), text.corpus.numbers.tolist()) == ([0, 2, 3], [0, 1])
    with pytest.raises(WenmaiError, match="no words"):
        read_text(corpus.only([]))


def test_a_folder_is_read_as_a_corpus(tmp_path):
    (tmp_path / "page.html").write_text("<html><body><p>It left. It sank.</p></body></html>")
    for source in (tmp_path, tmp_path / "page.html"):
        assert read_text(source).sentences == ["It left .", "It sank ."]


def test_a_prediction_lines_up_with_its_sentence():
    model = LanguageModel().fit(["a b", "b"])
    assert model.predict(["a b", "", "c"]) == pytest.approx(
        model.ngrams.score_many(["a b", "", "c"])
    )


def test_a_table_may_be_one_document_and_a_named_column_must_exist(tmp_path):
    (tmp_path / "a.tsv").write_text("id\ttext\n1\ta b\n2\tc\n")
    text = read_text(wenmai.open_source(tmp_path / "a.tsv", id="none"))
    assert (text.sentences, text.bounds.tolist()) == (["a b", "c"], [0, 2])
    with pytest.raises(WenmaiError, match="no column 'talk'"):
        read_text(wenmai.open_source(tmp_path / "a.tsv", id="talk"))
