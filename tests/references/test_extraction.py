import io
import multiprocessing
import textwrap
import zipfile
from concurrent.futures import ProcessPoolExecutor

import pytest

from wenmai.files.document import Document
from wenmai.references import extract
from wenmai.references.excerpts import ExcerptCutter
from wenmai.references.passage import Passage
from wenmai.references.unwrap import unwrapped
from wenmai.text.spans import Kind, Span

PROSE = "The wells of the district were dug by hand, and most of them are now dry."
JATS = """<article><front><article-meta/></front><body><p>Text.</p></body><back><ref-list>
<ref><element-citation publication-type="journal"><person-group person-group-type="author">
<name><surname>Wells Okafor</surname><given-names>N</given-names></name><collab>Dune Group</collab>
</person-group><year>2019</year><article-title>1984. In: <italic>Nature</italic></article-title>
<source>Paris</source><volume>14</volume><fpage>153</fpage><lpage>60</lpage>
<pub-id pub-id-type="pmid">1234567890</pub-id><pub-id pub-id-type="doi">10.1234/x</pub-id>
</element-citation></ref>
<ref><mixed-citation>Marchetti, G. (2004). Salt roads. London: Routledge.</mixed-citation></ref>
<ref><mixed-citation publication-type="book">Ames, R. (<year>1990</year>).
<source>River. Towns</source>. Boston: Beacon Press.</mixed-citation></ref>
</ref-list></back></article>"""


def test_lines_keep_their_numbers(rows, saved, works):
    found = rows("references", saved("list.txt", f"{works[0]}\r\n\r\n{works[4]}\r\n???"), "--lines")
    assert [(row["line"], row["text"]) for row in found] == [
        (1, works[0]),
        (3, works[4]),
        (4, "???"),
    ]
    title = next(field for field in found[1]["fields"] if field["field"] == "title")
    assert works[4][title["start"] : title["end"]] == found[1]["csl"]["title"] == "海岸地形研究"


@pytest.mark.parametrize("label", ["", "[{}] ", "{}. "])
@pytest.mark.parametrize(("width", "gap"), [(999, "\n"), (48, "\n"), (60, "\n\n"), (999, " ")])
@pytest.mark.parametrize("head", ["", f"{PROSE}\n\nReferences\n\n"])
def test_wrapped_and_run_together_lists_are_split(saved, works, label, width, gap, head):
    entries = [label.format(number) + work for number, work in enumerate(works, 1)]
    text = head + gap.join(textwrap.fill(entry, width, break_on_hyphens=False) for entry in entries)
    found = extract(saved("paper.txt", text))
    assert list(found["text"]) == entries
    for row in found.itertuples():
        assert text[row.start : row.end].split() == row.text.split()
        assert row.line == text.count("\n", 0, row.start) + 1


def test_subheadings_are_left_out_and_odd_entries_are_kept(saved, works):
    entries = [*works[:2], "Parish registers of the lower valley, in private hands", *works[2:]]
    text = "\n".join(["References", "Printed sources", *entries[:5], "中文部分", entries[5]])
    assert list(extract(saved("paper.txt", text))["text"]) == entries


def test_wrapped_words_are_rejoined_and_italics_follow():
    text = "Long-\nterm sedi-\n  ment, 12-\n19, 海岸\n地形, Tidal\nNotes"
    joined = unwrapped(Passage(text, [(text.index("Tidal"), len(text))]))
    assert joined.text == "Long-term sediment, 12-19, 海岸地形, Tidal Notes"
    assert joined.text[slice(*joined.italics[0])] == "Tidal Notes"


def test_a_list_goes_on_over_a_running_header():
    spans = [
        Span(0, 5, Kind.REFERENCES),
        Span(6, 12, Kind.RUNNING_HEADER),
        Span(13, 18, Kind.REFERENCES),
    ]
    (excerpt,) = ExcerptCutter(Document("", "first\nPage 2\nlater", spans=spans)).lists()
    assert (excerpt.passage.text, excerpt.place(6)) == ("first\nlater", 13)


def test_html_and_tables(saved, works):
    items = "".join(f"<li>{work.replace('&', '&amp;')}</li>" for work in works)
    page = f"<html><body><article><p>{PROSE * 5}</p><h2>References</h2><ol>{items}</ol></article>"
    assert list(extract(saved("page.html", page))["text"]) == works
    table = "shelf;entry\n" + "\n".join(f"A;{work}" for work in works)
    assert list(extract(saved("list.csv", table), text="entry")["text"]) == works


def test_word_footnotes(saved):
    def part(root, body):
        return f'<w:{root} xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main">{body}</w:{root}>'

    notes = ["See R. Ames, River Towns (Boston: Beacon, 1990), p. 4.", "Ibid., p. 9.", PROSE]
    marks = "".join(f'<w:r><w:footnoteReference w:id="{n}"/></w:r>' for n in (1, 2, 3))
    bodies = "".join(
        f'<w:footnote w:id="{n}"><w:p><w:r><w:t>{note}</w:t></w:r></w:p></w:footnote>'
        for n, note in enumerate(notes, 1)
    )
    with zipfile.ZipFile(data := io.BytesIO(), "w") as docx:
        docx.writestr("[Content_Types].xml", "<Types/>")
        body = f"<w:body><w:p><w:r><w:t>{PROSE}</w:t></w:r>{marks}</w:p></w:body>"
        docx.writestr("word/document.xml", part("document", body))
        docx.writestr("word/footnotes.xml", part("footnotes", bodies))
    found = extract(saved("essay.docx", data.getvalue()))
    assert found[["note", "title", "pages"]].to_numpy().tolist() == [
        ["1", "River Towns", "4"],
        ["2", "River Towns", "9"],
    ]


def test_jats_fields_are_taken_as_they_are(saved):
    marked, bare, partly = extract(saved("paper.xml", JATS))["csl"]
    assert marked == {
        "id": "wellsokafor2019",
        "type": "article-journal",
        "author": [{"family": "Wells Okafor", "given": "N"}, {"literal": "Dune Group"}],
        "issued": {"date-parts": [[2019]]},
        "title": "1984. In: Nature",
        "container-title": "Paris",
        "volume": "14",
        "page": "153-60",
        "DOI": "10.1234/x",
    }
    assert bare["title"] == "Salt roads"
    assert (partly["title"], partly["publisher"]) == ("River. Towns", "Beacon Press")


def test_references_in_prose(saved, works):
    full = "R. Ames, River Towns (Boston: Beacon Press, 1990)"
    text = (
        f"{PROSE} The best account is still {full}, which we follow here.\n\n"
        f"In 1911 the mayor went to Boston. Salt came over the passes (Marchetti, 2004).\n\n"
        f"References\n\n{works[1]}\n{works[0]}\n"
    )
    found = extract(saved("paper.txt", text), prose=True)
    assert list(found["text"]) == [full, "Marchetti, 2004", works[1]]
    assert found.loc[1, "refers_to"] == found.loc[2, "id"]
    assert list(extract(saved("paper.txt", text))["level"]) == ["bibliography"] * 2


def test_prose_alone_gives_nothing_and_says_so(run, saved):
    result = run("references", saved("essay.txt", f"{PROSE}\n\n{PROSE}"), "--format", "jsonl")
    assert (result.exit_code, result.stdout) == (0, "")
    assert "No references were found" in result.stderr


def test_a_faulty_file_stops_the_run_only_when_it_was_named(run, saved, works):
    broken = saved("broken.xml", "<TEI><bibl>Ames")
    saved("list.txt", "\n".join(works))
    assert "broken.xml: the XML is faulty" in run("references", broken).stderr
    result = run("references", broken.parent, "--format", "bibtex")
    assert result.stdout.count("@") == len(works)
    assert "broken.xml" in result.stderr


def test_another_process_gives_the_same_rows(saved, works):
    path = saved("list.txt", "\n".join(works))
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        assert extract(path, executor=pool).equals(extract(path))
