"""The reference parser's accuracy and speed, beside python-crfsuite with Python features."""

import re
import tempfile
import tomllib
from collections import Counter
from itertools import groupby
from pathlib import Path
from textwrap import TextWrapper

import pycrfsuite

from benchmarks.common import WENMAI, process_cost, records_of, run_parts, seconds, show
from wenmai.files.markup import parse_xml
from wenmai.files.plain import read_bytes
from wenmai.references import ReferenceParser, extract
from wenmai.references.flat import flatten
from wenmai.references.labelled import read_labelled
from wenmai.references.labels import canonical
from wenmai.references.passage import Field, passages_of
from wenmai.references.records import PLAIN, family_names, year_of
from wenmai.references.scoring import FieldCounts, span_tally
from wenmai.references.values import comparable

# The data's own README gives these for python-crfsuite, trained on GROBID and AnyStyle's core.
PUBLISHED = {
    "all": 89.6,
    "anystyle-gold": 95.4,
    "cora": 94.4,
    "grobid": 92.8,
    "grobid-kisti": 89.2,
    "parscit": 85.8,
    "excite": 84.0,
    "bilbo-bibl": 77.2,
    "gbt7714": 57.5,
}
_TOKEN = re.compile(r"[\u3040-\u9fff]|[^\W\d_\u3040-\u9fff]+|\d+|\S")
VALUES = ("title", "container", "pages", "volume", "publisher", "year")


def values_of(item):
    values = {name: item[key] for name, key in PLAIN.items() if key in item}
    return values | {"year": year_of(item), "authors": family_names(item)}


def value_tally(found, gold):
    """A value that the labels lack counts as wrong. Authors count only where they are labelled."""
    tally = FieldCounts()
    for pair in zip(found, gold, strict=True):
        tally.add(*([(comparable(v[name]), name) for name in VALUES if v.get(name)] for v in pair))
        if pair[1].get("authors"):
            tally.add(*([(comparable(name), "authors") for name in v["authors"]] for v in pair))
    return tally


def note_accuracy(parser, notes, cites):
    pairs = zip(parser.find(notes), cites, strict=True)
    return sum(bool(note.works) == right for note, right in pairs) / len(cites)


class Peer:
    """Word and shape within two tokens, shape bigrams, affixes, position and preceding space."""

    def __init__(self, passages, folder, iterations=80):
        trainer = pycrfsuite.Trainer(verbose=False)
        for passage in passages:
            tokens = list(_TOKEN.finditer(passage.text))
            labels = [
                next((f.label for f in passage.fields if f.start <= token.start() < f.end), "O")
                for token in tokens
            ]
            trainer.append(self.features(tokens), labels)
        trainer.set_params({"c1": 0.05, "c2": 0.05, "max_iterations": iterations})
        trainer.train(f"{folder}/peer")
        self.tagger = pycrfsuite.Tagger()
        self.tagger.open(f"{folder}/peer")

    @staticmethod
    def shape(word):
        if word.isdigit():
            return f"d{len(word)}"
        if not word.isalpha():
            return word
        return (
            "X"
            if len(word) == 1 and word.isupper()
            else "XX"
            if word.isupper()
            else "Xx"
            if word.istitle()
            else "x"
        )

    def features(self, tokens):
        words = ["^", "^", *(token[0].lower() for token in tokens), "$", "$"]
        shapes = ["^", "^", *(self.shape(token[0]) for token in tokens), "$", "$"]
        return [
            [
                *(f"w{step}={words[at + step]}" for step in range(5)),
                *(f"s{step}={shapes[at + step]}" for step in range(5)),
                f"b={shapes[at + 1]}|{shapes[at + 2]}",
                f"a={shapes[at + 2]}|{shapes[at + 3]}",
                f"p={words[at + 2][:3]}",
                f"e={words[at + 2][-3:]}",
                f"n={10 * at // len(tokens)}",
                f"g={at and tokens[at - 1].end() < token.start()}",
            ]
            for at, token in enumerate(tokens)
        ]

    def label(self, text):
        tokens, fields = list(_TOKEN.finditer(text)), []
        pairs = zip(tokens, self.tagger.tag(self.features(tokens)), strict=True)
        for label, group in groupby(pairs, lambda pair: pair[1]):
            run = [token for token, _ in group]
            fields += [Field(run[0].start(), run[-1].end(), label)] * (label != "O")
        return fields


def peer_values(data, texts):
    """The peer's fields go through the same rules for values as ours."""
    train = read_labelled(
        data / f"references/{name}.train.xml.gz" for name in ("grobid", "anystyle-core")
    )
    with tempfile.TemporaryDirectory() as folder:
        peer = Peer(
            [r._replace(fields=canonical(r.text, r.fields)) for r in train.references], folder
        )
        found = [peer.label(text) for text in texts]
    return [values_of(r.csl) for r in ReferenceParser.load().records(passages_of(texts), found)]


def fields(data):
    tests = records_of(data / "references/fields.test.jsonl.gz")
    texts = [test["text"] for test in tests]
    sides = (
        [values_of(r.csl) for r in ReferenceParser.load().parse(texts)],
        peer_values(data, texts),
    )
    for source, published in PUBLISHED.items():
        chosen = [at for at, test in enumerate(tests) if source in ("all", test["source"])]
        gold = [tests[at]["fields"] for at in chosen]
        tallies = [value_tally([side[at] for at in chosen], gold) for side in sides]
        ours, theirs = (100 * tally.score(VALUES)["f1"] for tally in tallies)
        show(f"field F1, {source}", ours, crfsuite=theirs, published=published)
        for name in VALUES * (source == "all"):
            ours, theirs = (100 * tally.score([name])["f1"] for tally in tallies)
            show(f"  {name}", ours, crfsuite=theirs)
        if source == "all":
            show("  authors' family names", 100 * tallies[0].score(["authors"])["f1"])


def confidence(data):
    tests = records_of(data / "references/fields.test.jsonl.gz")
    records = ReferenceParser.load().parse([test["text"] for test in tests])
    titles = [
        (
            field.confidence,
            comparable(record.csl["title"]) == comparable(test["fields"].get("title")),
        )
        for record, test in zip(records, tests, strict=True)
        for field in record.fields
        if field.label == "title"
    ]
    for low, high in ((0, 0.6), (0.6, 0.8), (0.8, 0.95), (0.95, 1.1)):
        right = [is_right for value, is_right in titles if low <= value < high]
        show(
            f"titles right at confidence {low} up ({len(right)})",
            100 * sum(right) / len(right),
            "%",
        )


def notes(data):
    tests = records_of(data / "references/notes.test.jsonl.gz")
    texts, cites = (
        passages_of([test["text"] for test in tests]),
        [t["bibliographic"] for t in tests],
    )
    shipped = note_accuracy(ReferenceParser.load(), texts, cites)
    show("telling notes, shipped", 100 * shipped, always_yes=100 * sum(cites) / len(cites))
    own = ReferenceParser.train(read_labelled([data / "references/bilbo-notes.train.xml.gz"]))
    show("telling notes, trained on Bilbo's", 100 * note_accuracy(own, texts, cites), logistic=94.4)


def bilbo(data):
    for part, published in (("bibl", 87.0), ("notes", 83.8)):
        train, test = (
            read_labelled([data / f"references/bilbo-{part}.{split}.xml.gz"])
            for split in ("train", "test")
        )
        train_texts, test_texts = (
            side.references + [note for note in side.notes if note.works] for side in (train, test)
        )
        with tempfile.TemporaryDirectory() as folder:
            peer = Peer(train_texts, folder)
            theirs = span_tally(test_texts, [peer.label(text.text) for text in test_texts])
        peers = {"crfsuite": 100 * theirs.score()["f1"], "published": published}
        for listed in (False, True):
            ours = ReferenceParser.train(train, lists=listed).evaluate(test)["f1"][0]
            show(f"field F1, trained on bilbo-{part}{', with lists' * listed}", 100 * ours, **peers)


def lists(data):
    """EXCITE's test bibliographies, laid out again in several ways."""
    root = parse_xml(read_bytes(data / "references/excite.test.xml.gz"), "excite")
    papers = [
        [flatten(ref).text for ref in paper] for paper in root if "foot" not in paper.get("n")
    ]
    for layout, width, gap in (
        ("a line each", 9999, "\n"),
        ("wrapped", 72, "\n"),
        ("run together", 9999, " "),
    ):
        wrap = TextWrapper(width, break_on_hyphens=False, break_long_words=False).fill
        texts = [gap.join(map(wrap, paper)) for paper in papers]
        right = 0
        for paper, text, spans in zip(
            papers, texts, ReferenceParser.load().split(texts), strict=True
        ):
            found = {tuple(text[start:end].split()) for start, end in spans}
            right += sum(tuple(reference.split()) in found for reference in paper)
        total = sum(map(len, papers))
        show(f"of {total} references cut exactly, {layout}", 100 * right / total, "%")


def _is_row_of(name, year, csl, text):
    people = csl.get("author") or csl.get("editor") or [{}]
    first = comparable(next(iter(family_names(csl) or family_names(csl, "editor")), ""))
    if "family" in people[0] and year != "-":
        return first == comparable(name) and str(year_of(csl)) == year
    opening = comparable(text).lstrip("0123456789")
    return opening.startswith(comparable(name)) and year in ("-", str(year_of(csl)))


def papers(data):
    labels = tomllib.loads(Path(__file__).with_name("references_papers.toml").read_text("utf-8"))
    right = total = rows_found = 0
    for paper, listed in labels.items():
        gold = Counter(tuple(entry.strip().rsplit(" ", 1)) for entry in listed.split(","))
        rows = extract(data / f"academic/papers/{paper}.pdf")
        rows_found += len(rows)
        for key, count in gold.items():
            found = sum(
                _is_row_of(*key, *row) for row in zip(rows["csl"], rows["text"], strict=True)
            )
            right, total = right + count * (found == count), total + count
            if found != count:
                print(f"  {paper}: {' '.join(key)} has {found} rows, not {count}")
    show(f"of {total} references in PDFs, as one row ({rows_found} rows)", 100 * right / total, "%")


def speed(data):
    texts = [test["text"] for test in records_of(data / "references/fields.test.jsonl.gz")]
    train = read_labelled([data / "references/anystyle-core.train.xml.gz"]).references
    parser = ReferenceParser.load()
    with tempfile.TemporaryDirectory() as folder:
        # A small, brief training leaves the peer's tagging as fast as it can be.
        peer = Peer(train[:500], folder, iterations=10)
        theirs = len(texts) / seconds(lambda: [peer.label(text) for text in texts], 2)
        for what, work in (("fields", parser.label), ("CSL records", parser.parse)):
            ours = len(texts) / seconds(lambda work=work: work(texts), 5)
            show(f"references a second, to {what}", ours, crfsuite=theirs, times=ours / theirs)
        ours = 500 / seconds(lambda: [parser.parse([text]) for text in texts[:500]])
        show("references a second, a call for each", ours, crfsuite=theirs, times=ours / theirs)
        for count in (10, 10 * len(texts)):
            lines = Path(folder, "references.txt")
            lines.write_text("\n".join((texts * 10)[:count]), "utf-8")
            wall, peak = process_cost(WENMAI, "references", lines, "--lines", "--format", "jsonl")
            show(f"the command on {count:,} lines", wall, "s", megabytes=peak)


if __name__ == "__main__":
    run_parts(
        __doc__,
        fields=fields,
        confidence=confidence,
        notes=notes,
        bilbo=bilbo,
        lists=lists,
        papers=papers,
        speed=speed,
    )
