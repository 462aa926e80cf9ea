"""Links, dates of access, and files that are not what the command expects."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import wenmai
from wenmai.errors import WenmaiError
from wenmai.references import extract, extraction
from wenmai.references.export import WRITERS
from wenmai.references.links import with_links
from wenmai.references.passage import Field
from wenmai.references.tagger import field_labels

BOOK = "Marchetti, A. (2004a). Salt roads. London: Verso."
ARTICLE = "Lee, K. (2020). Tides and trade. Nature, 3(2), 1-9."
NOTES = """1. See Anna Marchetti, Salt Roads (London: Verso, 2004), p. 8.
2. Ibid., p. 12.
3. This is merely a comment about the weather.
4. 陳大文，《台灣史》（台北：聯經，2005），頁12。
5. 同上，頁13。
"""


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"{BOOK} https://doi.org/10.1000/abc_1.", {"DOI": "10.1000/abc_1", "publisher": "Verso"}),
        (f"{ARTICLE} https://doi.org/10.1038/abc PMID: 12345678", {"DOI": "10.1038/abc"}),
        (f"{ARTICLE} http://dx.doi.org/10.1002/%28SICI%291097", {"DOI": "10.1002/(SICI)1097"}),
        (
            f"{ARTICLE} doi:10.1002/(SICI)49:8<693::A>3.0;2-0",
            {"DOI": "10.1002/(SICI)49:8<693::A>3.0;2-0"},
        ),
        (f"{BOOK} <https://example.org/a_(b)>.", {"URL": "https://example.org/a_(b)"}),
        (f"{BOOK} https://example.org/wiki/台灣。", {"URL": "https://example.org/wiki/台灣"}),
        (
            "Lee, K. (2020). Tides. Nature. https://example.org/articles/x1 doi:10.1038/abc",
            {"URL": "https://example.org/articles/x1", "DOI": "10.1038/abc", "volume": None},
        ),
    ],
)
def test_a_link_is_kept_whole_and_alone(parser, text, expected):
    ((csl, _),) = parser.parse([text])
    assert {key: csl.get(key) for key in expected} == expected


def test_a_doi_wrapped_after_its_slash_is_rejoined(saved):
    text = f"References\n\n{BOOK}\n{ARTICLE} https://doi.org/10.1038/\n35057062\n"
    assert extract([saved("list.txt", text)])["doi"].iloc[-1] == "10.1038/35057062"


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_the_last_entry_keeps_its_wrapped_lines(saved, line_end):
    last = "Lee, K. (2020). Tides and trade in the\n  northern harbours. Nature,\n  3(2), 1-9."
    text = f"References\n\n{BOOK}\n{last}\n\nWe thank our readers.\n".replace("\n", line_end)
    rows = extract([saved("list.txt", text)])
    assert rows["text"].tolist() == [BOOK, " ".join(last.split())]


@given(
    st.lists(st.sampled_from(["http://", "10.1000/", "www.", "a", " ", " doi", *").,<台"])),
    st.lists(st.sampled_from(["title", "identifier", "pages"]), min_size=1, max_size=5),
    st.integers(1, 15),
)
def test_fields_stay_in_order_and_apart(pieces, labels, step):
    text = "".join(pieces)
    starts = range(0, len(text), step)
    fields = [Field(a, min(a + step, len(text)), b) for a, b in zip(starts, labels, strict=False)]
    found = with_links(text, fields)
    edges = [0, *(at for field in found for at in field[:2]), len(text)]
    assert edges == sorted(edges)
    assert all(field.start < field.end for field in found)


@pytest.mark.parametrize(
    "text",
    [
        "WHO. (n.d.). Malaria. Retrieved March 3, 2020, from https://example.org/a",
        "衛生福利部（無日期）。長照政策。2020年3月3日，取自 https://example.org/b",
    ],
)
def test_the_day_of_reading_is_not_the_date_of_the_work(parser, text):
    ((csl, _),) = parser.parse([text])
    assert (csl.get("issued"), csl["accessed"]) == (None, {"date-parts": [[2020, 3, 3]]})


def test_numbered_notes_are_told_from_a_list(saved):
    rows = extract([saved("notes.txt", NOTES)])
    assert rows["note"].tolist() == ["1", "2", "4", "5"]
    assert rows["title"].tolist() == ["Salt Roads", "Salt Roads", "台灣史", "台灣史"]


def test_notes_on_authors_and_empty_elements_give_no_rows(saved):
    jats = f"""<article><back><fn-group><fn fn-type="con"><p>{BOOK}</p></fn></fn-group><ref-list>
    <ref><citation-alternatives/></ref><ref><mixed-citation>{ARTICLE}</mixed-citation></ref>
    </ref-list></back></article>"""
    assert extract([saved("paper.xml", jats)])["id"].tolist() == ["lee2020"]


def test_our_tei_keeps_types_and_suffixes(saved):
    author = {"family": "Berg", "given": "J.", "suffix": "Jr."}
    item = {"id": "a", "type": "thesis", "title": "Tides", "author": [author]}
    (csl,) = extract([saved("works.xml", WRITERS["tei"]([item]))])["csl"]
    assert (csl["type"], csl["author"]) == ("thesis", [author])


def test_bibtex_keeps_each_bare_initial():
    people = [{"family": "Okafor", "given": "NE"}, {"family": "BELL", "given": "ANN"}]
    written = WRITERS["bibtex"]([{"id": "a", "type": "book", "author": people}])
    assert "Okafor, N. E. and BELL, ANN" in written


def test_refusals_name_the_file(saved, monkeypatch):
    with pytest.raises(WenmaiError, match=r"works\.bib holds BibTeX"):
        extract([saved("works.bib", "@book{a, title = {Tides}}")])
    monkeypatch.setattr(extraction, "MAX_PASSAGE", 10)
    with pytest.raises(WenmaiError, match=r"long\.txt: .* limit"):
        extract([saved("long.txt", BOOK)])


def test_python_callers_may_give_one_path_and_empty_cells(parser, saved):
    data = "<dataset><sequence><author>Lee, K.</author><title>Tides.</title></sequence></dataset>"
    wenmai.train("references", str(saved("own.xml", data)), model := saved("own.model", ""))
    assert field_labels(wenmai.load_model(model).parts.tagger) == ("author", "title")
    kinds = [csl["type"] for csl, _ in parser.parse([None, BOOK, float("nan")])]
    assert kinds == ["document", "book", "document"]
