import pytest

from wenmai.errors import WenmaiError
from wenmai.files.conllu import read_conllu
from wenmai.files.lists import read_list, read_words, words_in


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", "\ufeff核電\r\n\r\n 綠能\u3000\r\n"),
        ("a.csv", "核電\n綠能\n"),
        ("a.csv", "核電,綠能\n"),
        ("a.csv", "1,核電\n2,綠能\n"),
        ("a.csv", "My list\ncount;Word\n5;核電\n3;綠能\n"),
        ("a.json", '["核電", "綠能"]'),
    ],
)
def test_lists(write, name, content):
    assert read_list(write(name, content)) == ["核電", "綠能"]


def test_words_from_plain_lists_and_jieba_dictionaries(write):
    lines = "小確幸 5 n\nSwitch 2\n維生素B1+B2\n雲端 30\n阿美 nr\niPhone 15 Pro\n"
    lines += "C++ 3 eng\n躺平\t9\n雲端"
    expected = ["小確幸", "Switch 2", "維生素B1+B2", "雲端", "阿美", "iPhone 15 Pro", "C++", "躺平"]
    assert read_words(write("a.txt", lines)) == expected
    assert read_words(write("b.txt", "Switch 2\n")) == ["Switch 2"]
    assert read_words(write("c.txt", "雲端 30\n躺平 4\nGPU 12\n")) == ["雲端", "躺平", "GPU"]


@pytest.mark.parametrize(
    "words",
    [
        ["台北 101"],
        ["台北 101", "Switch 2"],
        ["台北 101", "小確幸", "維生素 c"],
        ["Smith, John", "12,500", "#三孩政策#", "光復香港，時代革命", ",", "、", "#", "1.5倍"],
    ],
)
def test_a_plain_list_keeps_its_lines_whole(write, words):
    assert read_words(write("a.txt", "\n".join(words))) == words


def test_a_doubtful_number_is_mentioned(write, monkeypatch):
    notes = []
    monkeypatch.setattr("wenmai.progress.note", notes.append)
    assert read_words(write("a.txt", "台北 101 1 ns\n雲端 30\n")) == ["台北 101", "雲端"]
    assert not notes
    read_words(write("b.txt", "台北 101\n小確幸\n"))
    assert "'台北 101' is taken as one word" in notes[0]
    assert read_words(write("c.txt", "雲端 30\n躺平 4\n小確幸\n")) == ["雲端", "躺平", "小確幸"]
    assert "taken as a frequency" in notes[1]


@pytest.mark.parametrize(
    "content",
    [
        "核電,綠能,空污",
        "核電、綠能\n空污",
        "核電， 綠能；空污；",
        "核電 綠能\u3000空污",
        "'核電', '綠能', '空污'",
        "# 能源\n核電\n綠能\n空污",
        "1. 核電\n2.綠能\n3、空污",
        "核電,5,n\n綠能\u30003\u3000n\n空污",
    ],
)
def test_words_as_people_type_them(write, content):
    assert read_words(write("a.txt", content)) == ["核電", "綠能", "空污"]


def test_a_word_file_is_not_taken_for_text(write):
    with pytest.raises(WenmaiError, match="Save it as plain text"):
        read_words(write("a.docx", b"PK\x03\x04"))


def conllu(*rows):
    return (
        "".join(f"{n}\t{form}\t_\tX\t_\t_\t0\troot\t_\t{misc}\n" for n, form, misc in rows) + "\n"
    )


def test_conllu(write, read):
    first = conllu(("1-2", "don't", "_"), (1, "do", "_"), (2, "n't", "_"), (3, "go", "_"))
    second = conllu((1, "下", "SpaceAfter=No"), (2, "雨", "_"))
    path = write("a.conllu", f"# newdoc id = d1\n{first}# newdoc id = d2\n# sent_id = s2\n{second}")
    sentences = read_conllu(path)
    assert sentences[0].words == ["do", "n't", "go"]
    assert sentences[1].tokens[0].upos == "X"
    assert [(d.id, d.text) for d in read(path)] == [("d1", "don't go"), ("d2", "下雨")]
    assert read(path, lines=True)[1].id == "s2"
    with pytest.raises(WenmaiError, match="line 1 is not CoNLL-U"):
        read_conllu(write("b.conllu", "1\tword\n"))


def test_words_in_a_text_are_those_of_its_file(write):
    text = "# 能源\r\n核電、綠能\n\n 空污\t3\n"
    assert words_in(text, "list") == read_words(write("a.txt", text)) == ["核電", "綠能", "空污"]
