"""Reading what a move tagger learns from: labelled sentences, patterns and plain papers."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple
from unicodedata import normalize

from wenmai import progress
from wenmai.academic.moves.patterns import MOVE_COLUMNS, PATTERN_COLUMNS, Patterns
from wenmai.academic.papers import cell, listed_sentences, papers_of
from wenmai.corpus.source import Source, open_source
from wenmai.errors import WenmaiError
from wenmai.files.document import Document
from wenmai.files.log import some_of
from wenmai.files.options import NO_COLUMN
from wenmai.files.plain import read_bytes
from wenmai.files.tables import column_key, is_table, read_tables

_TEXT_COLUMNS = ("document", "doc", "doc_id", "paper", "paper_id", "abstract_id", "source")
_LARGEST_PATTERN_FILE = 1 << 21


class LabelledText(NamedTuple):
    """One text's sentences, in order. An empty label is an unknown one."""

    sentences: list[str]
    labels: list[str]


def paired(texts: Sequence[Any], labels: Sequence[Any] | None = None) -> list[LabelledText]:
    """Return lists of sentences with their lists of labels, or with none."""
    if any(isinstance(sentences, str) for sentences in texts):
        raise WenmaiError("A move tagger takes lists of sentences. For files, use `label_moves()`.")
    labels = [[""] * len(sentences) for sentences in texts] if labels is None else labels
    if list(map(len, texts)) != list(map(len, labels)):
        raise WenmaiError("The labels and the sentences differ in number. Give each sentence one.")
    return [LabelledText(list(a), list(b)) for a, b in zip(texts, labels, strict=True)]


def _holds_patterns(file: Path, encoding: str | None) -> bool:
    if not (is_table(file) and file.is_file()) or file.stat().st_size > _LARGEST_PATTERN_FILE:
        return False
    names = [*PATTERN_COLUMNS, *MOVE_COLUMNS]
    tables = read_tables(read_bytes(file), str(file), names, encoding, None, True)
    return any(t.find(*PATTERN_COLUMNS) and not t.find("text", "sentence") for t in tables)


def split_patterns(source: Source) -> tuple[Source, list[Path]]:
    """Return a source without the tables of patterns among its files, and those tables."""
    files = [path for part in source.parts if isinstance(part, list) for path in part]
    tables = [path for path in files if _holds_patterns(path, source.reading.encoding)]
    parts = [[f for f in p if f not in tables] if isinstance(p, list) else p for p in source.parts]
    return Source([part for part in parts if part != []], source.reading), tables


def _label_key(label: str) -> str:
    return normalize("NFKC", label).casefold()


def respelled(texts: Sequence[LabelledText], known: Sequence[str] = ()) -> list[LabelledText]:
    """Merge labels that differ only in case or width, as the known one or else the commonest."""
    uses = Counter(label for text in texts for label in text.labels)
    spellings: dict[str, str] = {}
    for label in (*known, *(label for label, _ in uses.most_common())):
        spellings.setdefault(_label_key(label), label)
    new = {label: label if label in known else spellings[_label_key(label)] for label in uses}
    if changes := [f"{label} as {other}" for label, other in new.items() if label != other]:
        progress.note(f"Labels that differ only in case or width are one: {some_of(changes)}.")
    return [LabelledText(text.sentences, [new[label] for label in text.labels]) for text in texts]


def teaching_set(
    given: list[LabelledText], rules: Patterns | None
) -> tuple[list[LabelledText], Patterns | None]:
    """Return the texts and the patterns to learn from. Papers alone get the shipped patterns."""
    texts = respelled([text for text in given if text.sentences], rules.moves if rules else ())
    unlabelled = sum(not any(text.labels) for text in texts)
    if rules and not texts:
        texts = [LabelledText([" ".join(w).strip("^ ")], [m]) for w, m in rules.readings.items()]
    elif not rules and texts and unlabelled == len(texts):
        if sum(len(text.sentences) == 1 for text in texts) > max(len(texts) / 2, 1):
            raise WenmaiError(
                "The data is single sentences, but no column is called `label` or `move`. Name "
                'the column of the moves with `label=`, or add `patterns="shipped"`.'
            )
        progress.note("No sentence has a label, so the shipped patterns give them theirs.")
        rules = Patterns.read()
    elif not rules and unlabelled:
        progress.note(f"Texts without labels teach nothing without `patterns=`: {unlabelled:,}.")
    return texts, rules


def _text_name(row: Document) -> tuple[str, str]:
    """Return what the rows of one text share: a column such as `document`, or an id."""
    # In our own rows about a file of lines, each line has a `document` of its own.
    ours = ["source"] if cell(row, "sentence") and cell(row, "probability") else []
    return row.origin, cell(row, *ours, *_TEXT_COLUMNS) or row.id


def read_labelled(source: Source) -> Iterator[LabelledText]:
    """Yield the texts in records with lists of sentences, rows of one sentence, and papers."""
    reading = source.reading
    names = [reading.label] if reading.label else ["label", "move", "moves"]

    def label_of(row: Document) -> str:
        # Only a corpus gives a row a label of its own, from its column `label`.
        return (cell(row, *names) or ("label" in names and row.label) or "").strip()

    # The column may lie inside a record's sentences, where the readers would not find it.
    documents = open_source(source, label=NO_COLUMN).documents()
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
        if any(map(label_of, rows)):
            for _, members in groupby((row for row in rows if row.text.strip()), _text_name):
                pairs = [(row.text, label_of(row)) for row in members]
                yield LabelledText([text for text, _ in pairs], [label for _, label in pairs])
        else:
            for paper in papers_of(rows, reading):
                yield LabelledText(paper.sentences, [""] * len(paper.sentences))
