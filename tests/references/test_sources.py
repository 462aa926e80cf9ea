"""Every kind of source gives the same references, in rows that lead back to their documents."""

import hashlib

import pandas as pd
import pytest
import xlsxwriter

import wenmai
from wenmai.references import ReferenceParser, extract
from wenmai.references.context import columns_of
from wenmai.references.passage import Passage
from wenmai.references.tokens import tokenize


def test_a_corpus_gives_what_its_files_give(saved, works, tmp_path):
    files = [
        saved(f"{n}.md", "# Wells\n\nThey ran dry.\n\n## References\n\n" + "\n\n".join(own))
        for n, own in enumerate([works[:2], works[2:]])
    ]
    rows = extract(files)
    assert list(rows.columns[:3]) == ["document", "id", "document_id"]
    assert rows["document"].tolist() == [0, 0, 1, 1, 1] and rows["id"][1] == "marchetti2004"
    corpus = wenmai.mine(files, tmp_path / "papers.wenmai", report=False)
    pd.testing.assert_frame_equal(extract(corpus), rows)
    second = extract(corpus.select("source=1.md"))
    assert second["document"].tolist() == [1] * 3 and set(second["document_id"]) == {"1.md"}


def test_a_frame_and_strings_give_a_reference_a_row(works):
    frame = pd.DataFrame({"id": list("abc"), "ref": [works[0], None, works[1]], "box": list("xyz")})
    rows = extract(frame, text="ref", with_columns="box")
    assert rows[["document", "document_id", "line", "box"]].values.tolist() == [
        [0, "a", 1, "x"],
        [2, "c", 3, "z"],
    ]
    assert extract(works[:2])["csl"].tolist() == rows["csl"].tolist()


def test_a_filter_does_not_lead_ibid_to_the_wrong_work(works, tmp_path):
    notes = pd.DataFrame({"id": list("abc"), "text": [*works[:2], "Ibid., p. 4."]})
    corpus = wenmai.mine(notes, tmp_path / "notes.wenmai", report=False)
    assert extract(corpus, notes=True)["refers_to"].iloc[-1] == "marchetti2004"
    last = extract(corpus.select("id!=b"), notes=True).iloc[-1]
    assert (last["link"], last["line"], last["note"]) == ("open", 3, "3")


def workbook(path, **sheets):
    with xlsxwriter.Workbook(path) as book:
        for name, cells in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(cells):
                sheet.write_row(number, 0, row)
    return path


def test_each_sheet_counts_its_own_lines(works, tmp_path):
    cells = list(zip("abcde", works, strict=True))
    head = ("id", "text")
    path = workbook(tmp_path / "a.xlsx", old=[head, *cells[:3]], new=[head, *cells[3:]])
    corpus = wenmai.mine(path, tmp_path / "a.wenmai", report=False)
    assert extract(path)["line"].tolist() == extract(corpus)["line"].tolist() == [1, 2, 3, 1, 2]
    assert extract(corpus.select("id=e"))["line"].tolist() == [2]


def test_a_column_called_sheet_does_not_restart_the_lines(works, tmp_path):
    cells = [("id", "text", "sheet"), *zip("abc", works[:3], "xyx", strict=True)]
    assert extract(workbook(tmp_path / "a.xlsx", maps=cells))["line"].tolist() == [1, 2, 3]


def test_a_row_with_only_an_id_takes_no_note_number(works, tmp_path):
    first = [("id", "text"), ("a", works[0]), ("b", ""), ("c", works[1])]
    path = workbook(tmp_path / "a.xlsx", old=first, new=[first[0], ("d", "Supra note 2, p. 4.")])
    rows = extract(path, notes=True)
    assert rows[["line", "note"]].values.tolist() == [[1, "1"], [3, "2"], [1, "3"]]
    assert rows["refers_to"].iloc[-1] == "marchetti2004"


def test_a_marked_file_gives_its_own_title(rows, saved):
    head = "<teiHeader><fileDesc><titleStmt><title>Wells</title></titleStmt></fileDesc></teiHeader>"
    path = saved("a.xml", f"<TEI>{head}<text><bibl><title>Salt</title></bibl></text></TEI>")
    (row,) = rows("references", path, "--with", "title")
    assert (row["title"], row["document_title"], row["confidence"]) == ("Salt", "Wells", 1)


def test_fields_outside_their_reference_are_refused():
    with pytest.raises(wenmai.WenmaiError, match="outside"):
        ReferenceParser().fit(["Ames"], [[(0, 9, "author")]])


def test_the_columns_are_those_that_stored_models_were_trained_on(parser, works):
    texts = [*works, "See 'Tides' (in «Ports», ed. Lee [2nd]), *Salt* 3–9?", "見《海岸》頁4。"]
    columns = columns_of(tokenize(list(map(Passage, texts))), parser.parts.lists)
    assert hashlib.sha256(columns.astype("<i8").tobytes()).hexdigest()[:16] == "656d8abfdd8c0023"
