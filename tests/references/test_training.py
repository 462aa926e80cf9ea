from random import Random

import pytest

from wenmai.references import ReferenceParser, extract

NAMES = ("Ames", "Brandt", "Cruz", "Dahl", "Engel", "Fox", "Gill", "Holm")
WORDS = ("river", "salt", "towns", "trade", "mills", "winter", "roads", "tides")


def train(files, **options):
    parser = ReferenceParser(**options)
    parser.fit_data(files)
    return parser


def entries(count, seed):
    random = Random(seed)
    for _ in range(count):
        title = " ".join(random.sample(WORDS, 3)).capitalize()
        yield random.choice(NAMES), title, random.randint(1900, 2020), random.randint(10, 99)


def tei(count, seed):
    """A house style that nothing else uses: the title, the year, the shelf, and then the author."""
    bibls = [
        f'<bibl><title level="m">{title}</title> | <date>{year}</date> | <shelf>Q{shelf}</shelf> | '
        f"<author><surname>{name}</surname>, <forename>{title[0]}.</forename></author></bibl>"
        for name, title, year, shelf in entries(count, seed)
    ]
    notes = [f"<note>Held as {bibl}.</note>" for bibl in bibls[: count // 2]]
    notes += [
        f"<note>{title} were {name}'s concern.</note>"
        for name, title, *_ in entries(count // 2, seed)
    ]
    return f"<TEI><listBibl>{''.join(bibls)}</listBibl>{''.join(notes)}</TEI>"


def test_training_keeps_the_users_labels_and_evaluation_scores_each(run, rows, saved, tmp_path):
    model = tmp_path / "own.model"
    assert run("train", "references", saved("train.xml", tei(30, 0)), "-o", model).exit_code == 0
    scores = {
        row["field"]: row
        for row in rows("evaluate", model, saved("test.xml", tei(10, 1)), "--details")
    }
    assert {"title:m", "shelf", "surname", "forename", "all, without words"} <= scores.keys()
    assert scores["all"]["f1"] == scores["notes that cite"]["accuracy"] == 1
    (row,) = rows(
        "references", "-", "--lines", "--model", model, stdin="Salt mills | 1988 | Q17 | Voss, T."
    )
    assert (row["title"], row["year"], row["authors"]) == ("Salt mills", 1988, "Voss, T.")


def test_going_on_from_the_shipped_model_learns_and_keeps(parser, saved, works):
    before = parser.parse(works)
    own = train([saved("train.xml", tei(30, 0))], extend=True)
    new, old = own.parse(["Salt mills | 1988 | Q17 | Voss, T.", works[0]])
    assert (new.csl["title"], new.csl["author"][0]["family"]) == ("Salt mills", "Voss")
    assert old.csl == before[0].csl
    assert ReferenceParser.load().parse(works) == before


def test_anystyle_fields_lose_their_cue_words(saved):
    sequences = "".join(
        f"<sequence><author>{name}, R.</author><title>{title}.</title>"
        f"<journal>In Tidal Notes,</journal><volume>{year};{number}(2):</volume>"
        f"<pages>pp. 3-{number}.</pages></sequence>"
        for name, title, year, number in entries(20, 0)
    )
    own = train([saved("train.xml", f"<dataset>{sequences}</dataset>")], lists=True)
    line = saved("list.txt", "Voss, T. Salt mills. In Tidal Notes, 1988;17(4): pp. 5-9.")
    row = extract(line, lines=True, model=own).iloc[0]
    assert row[["container", "year", "volume", "issue", "pages"]].tolist() == [
        "Tidal Notes",
        1988,
        "17",
        "4",
        "5-9",
    ]


@pytest.mark.parametrize(
    ("content", "cause"),
    [("<TEI><bibl>Ames</bibl></TEI>", "No labelled"), ("Ames", "XML is faulty")],
)
def test_bad_training_data_is_named(run, saved, tmp_path, content, cause):
    result = run("train", "references", saved("train.xml", content), "-o", tmp_path / "model")
    assert result.exit_code == 1 and cause in result.stderr and "train.xml" in result.stderr
