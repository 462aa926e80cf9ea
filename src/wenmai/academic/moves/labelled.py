"""Reading what a move tagger learns from: labelled sentences, patterns and plain papers."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

from wenmai import progress
from wenmai.academic.moves.patterns import MOVE_COLUMNS, PATTERN_COLUMNS
from wenmai.academic.papers import cell, listed_sentences, papers_of
from wenmai.errors import WenmaiError
from wenmai.files.document import Document
from wenmai.files.log import some_of
from wenmai.files.options import NO_COLUMN, ReadOptions
from wenmai.files.plain import read_bytes
from wenmai.files.tables import column_key
from wenmai.files.tables.read import read_tables
from wenmai.files.walk import Inputs, suffix_of
from wenmai.mining.labelled import read_undated

_TEXT_COLUMNS = ("document", "doc", "doc_id", "paper", "paper_id", "abstract_id", "source")
_TABLES = (".csv", ".tsv", ".xlsx", ".xls", ".ods", ".json", ".jsonl")
_LARGEST_PATTERN_FILE = 1 << 21


class LabelledText(NamedTuple):
    """One text's sentences, in order. An empty label is an unknown one."""

    sentences: list[str]
    labels: list[str]


def holds_patterns(path: str | Path, encoding: str | None = None) -> bool:
    file = Path(path)
    if suffix_of(file.name) not in _TABLES or not file.is_file():
        return False
    if file.stat().st_size > _LARGEST_PATTERN_FILE:
        return False
    names = [*PATTERN_COLUMNS, *MOVE_COLUMNS]
    tables = read_tables(read_bytes(file), str(file), names, encoding, None, True)
    return any(t.find(*PATTERN_COLUMNS) and not t.find("text", "sentence") for t in tables)


def _label_key(label: str) -> str:
    return normalize("NFKC", label).casefold()


def respelled(texts: Sequence[LabelledText], known: Sequence[str] = ()) -> list[LabelledText]:
    """Labels that differ only in case or width are one: the known one, or else the commonest."""
    uses = Counter(label for text in texts for label in text.labels)
    spellings: dict[str, str] = {}
    for label in (*known, *(label for label, _ in uses.most_common())):
        spellings.setdefault(_label_key(label), label)
    new = {label: label if label in known else spellings[_label_key(label)] for label in uses}
    if changes := [f"{label} as {other}" for label, other in new.items() if label != other]:
        progress.note(f"Labels that differ only in case or width are one: {some_of(changes)}.")
    return [LabelledText(text.sentences, [new[label] for label in text.labels]) for text in texts]


def _text_name(row: Document) -> tuple[str, str]:
    """Rows are one text where they share a column such as `document`, or an id."""
    return row.origin, cell(row, *_TEXT_COLUMNS) or row.id


def read_labelled(inputs: Inputs, reading: ReadOptions | None = None) -> Iterator[LabelledText]:
    """Records with lists of sentences, rows of one sentence each, and papers without labels."""
    reading = reading or ReadOptions()
    names = [reading.label] if reading.label else ["label", "move", "moves"]
    # The column may lie inside a record's sentences, where the readers would not find it.
    documents = read_undated(inputs, replace(reading, label=NO_COLUMN))
    for _, group in groupby(documents, lambda document: document.origin):
        rows = []
        for document in group:
            if listed := listed_sentences(document):
                key = next((k for k in map(column_key, names) if any(k in s for s in listed)), "")
                labels = ["" if s.get(key) is None else str(s[key]).strip() for s in listed]
                yield LabelledText([sentence["text"] for sentence in listed], labels)
            elif "\n" in cell(document, "labels") and not cell(document, *names):
                raise WenmaiError(
                    f"{document.source}, record {document.id}: its labels and its sentences "
                    "differ in number. Give each sentence one label."
                )
            else:
                rows.append(document)
        if any(cell(row, *names) for row in rows):
            for _, members in groupby((row for row in rows if row.text.strip()), _text_name):
                pairs = [(row.text, cell(row, *names).strip()) for row in members]
                yield LabelledText([text for text, _ in pairs], [label for _, label in pairs])
        else:
            for paper in papers_of(rows, reading):
                yield LabelledText(paper.sentences, [""] * len(paper.sentences))
