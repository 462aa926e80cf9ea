import re
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wenmai.compiled.keytable import KeyTable
from wenmai.crf import columns
from wenmai.crf.chunks import count_chunks
from wenmai.crf.columns import parse_columns
from wenmai.crf.crfpp import TemplateFile
from wenmai.errors import WenmaiError

ROWS = [
    ["#", "#", "B"],
    ["1,5", "CD", "I"],
    ["\u3000", "SP", "O"],
    ["𠮷", "NN", "B"],
    [",", ",", "O"],
]
CLEAN = "# # B\n1,5 CD I\n\u3000 SP O\n\n𠮷 NN B\n, , O\n\n"
TABBED = CLEAN.replace(" ", "\t")
QUOTED = re.sub("[^\t\n]+", r'"\g<0>"', TABBED)


def cells_of(found):
    return [[found.strings[cell] for cell in row] for row in found.cells]


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        TABBED,
        CLEAN.rstrip("\n"),
        "\ufeff\n \n" + CLEAN.replace("\n\n", "\n\t \n\n").replace("\n", " \r\n"),
        CLEAN.replace(" ", "  \t").replace("\n", "\r"),
        "Word\tPOS\tLabel\n" + TABBED.replace("\n\n", "\n\t\t\n"),
        "My chunks, 2024\t\t\n\t\t\n詞\t詞性\t標籤\n" + TABBED,
        QUOTED,
        '"word" "pos" "tag"\n' + QUOTED.replace("\t", " "),
        "# newdoc\n# sent_id = 1\n" + TABBED.replace("𠮷", "# text = 𠮷,\n𠮷"),
        CLEAN.replace(" ", ";").replace("\n\n", "\n;;\n"),
        'token,pos,tag\n#,#,B\n"1,5",CD,I\n\u3000,SP,O\n,,\n𠮷, NN, B\n",",",",O\n',
    ],
)
@pytest.mark.parametrize("piece", [3, 1000])
def test_files_as_people_save_them(text, piece, monkeypatch):
    monkeypatch.setattr(columns, "_CHARACTERS_AT_ONCE", piece)
    found = parse_columns(text)
    assert cells_of(found) == ROWS
    assert found.bounds.tolist() == [0, 3, 5]


def test_tabs_allow_spaces_and_empty_cells():
    rows = [["New York", "", "B"], [" ", "SP", "O"], ["is", "VB", ""]]
    assert cells_of(parse_columns("\n".join(map("\t".join, rows)))) == rows


def test_a_token_that_looks_like_a_header_is_kept():
    assert len(cells_of(parse_columns("a neg\ntext pos\ngood pos\n"))) == 3


def test_commas_in_tokens_make_no_spreadsheet():
    assert parse_columns("貓 名詞,一般 B\n跑 動詞,自立 O\n").width == 3
    assert cells_of(parse_columns(",\n")) == [[","]]


def test_a_ragged_line_is_named():
    with pytest.raises(WenmaiError, match=r"a\.txt, line 1 has 2 columns.*have 3: 'My data'"):
        parse_columns("My data\n" + CLEAN, "a.txt")


def test_templates():
    lines = ["# words", "U0:%x[-1,0]/%x[ +1, 2]  # pair", "", "u", "U:%x[0,0]", "U:%x[1,0]", "B"]
    parsed = TemplateFile.parse(lines, "t")
    assert [pattern.cells for pattern in parsed.patterns][:2] == [[(-1, 0), (1, 2)], []]
    data = parse_columns("a 1 x\na 2 y\n")
    assert [parsed.patterns[0].spelled(data, at) for at in (0, 1)] == ["U0:_B/y", "U0:a/_B"]
    # The two lines named U: share the feature of the word `a`.
    assert parsed.lattice(data, KeyTable().add).features[:4].tolist() == [1, 2, 3, 3]
    assert parsed.transitions
    assert not TemplateFile.parse(lines[:-1], "t").transitions


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("B01:%x[0,0]", "line 1.*Write UB01"),
        ("U01:%x[0]", "not %x"),
        ("He PRP B-NP", "starts with U or B"),
        ("B", "no U template"),
    ],
)
def test_bad_templates_are_named(line, message):
    with pytest.raises(WenmaiError, match=message):
        TemplateFile.parse([line], "t")


CELLS = st.lists(st.tuples(st.integers(-99, 99), st.integers(0, 9)), max_size=3)


@given(st.lists(CELLS, min_size=1, max_size=5), st.sampled_from(["/", "", " 和 "]))
def test_a_template_is_read_as_it_was_written(templates, joint):
    lines = ["U:" + joint.join(f"%x[{row},{cell}]" for row, cell in cells) for cells in templates]
    assert [pattern.cells for pattern in TemplateFile.parse(lines, "t").patterns] == templates


@given(st.lists(st.sampled_from([*"UB%#,]-0² \n", "%x[", "%x[0,1]", "9" * 20])).map("".join))
def test_any_template_is_read_whole_or_refused(text):
    with suppress(WenmaiError):
        for pattern in TemplateFile.parse(f"U{text}".split("\n"), "t").patterns:
            assert len(pattern.literals) == len(pattern.cells) + 1
            assert "%" not in "".join(pattern.literals)


@given(st.text('a中,;"# \t\r\n', max_size=30))
def test_any_column_file_is_a_rectangle_or_refused(text):
    with suppress(WenmaiError):
        found = parse_columns(text)
        assert len(cells_of(found)) == found.bounds[-1]
        assert (np.diff(found.bounds) > 0).all()


@pytest.mark.parametrize(
    ("given", "found", "counts"),
    [
        ("B-N I-N O B-N I-N I-V", "I-N I-N O B-N B-N B-V", (3, 4, 2)),
        ("B-N I-N I-N I-N I-N O", "B-N I-N I-N B-N I-N O", (2, 2, 2)),
        ("B 2 E S B E", "B E S S B E", (3, 4, 2)),
        ("NN VB NN IN NN NN", "NN VB NN IN NN NN", None),
    ],
)
def test_chunks(given, found, counts):
    labels, paths = np.unique([given.split(), found.split()], return_inverse=True)
    chunks = count_chunks(labels.tolist(), *paths.reshape(2, -1), np.array([0, 3, 6]))
    assert (chunks and tuple(part.sum() for part in chunks[1:])) == counts
