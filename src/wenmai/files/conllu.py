"""CoNLL-U, the format of Universal Dependencies."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from wenmai.files.plain import read_text, split_lines
from wenmai.files.refusals import UnreadableError


class Token(NamedTuple):
    """A token has the ten columns as they are written, where `_` is an empty one."""

    id: str
    form: str
    lemma: str
    upos: str
    xpos: str
    feats: str
    head: str
    deprel: str
    deps: str
    misc: str


@dataclass(slots=True)
class ConlluSentence:
    """`rows` are all the lines, with multiword tokens (`1-2`) and empty nodes (`1.1`).

    `comments` maps `sent_id`, `text`, `newdoc id` and the like to their values.
    """

    line: int
    rows: list[Token] = field(default_factory=list)
    comments: dict[str, str] = field(default_factory=dict)

    @property
    def tokens(self) -> list[Token]:
        """The syntactic words are the rows with a whole number."""
        return [row for row in self.rows if row.id.isdigit()]

    @property
    def words(self) -> list[str]:
        return [token.form for token in self.tokens]

    @property
    def text(self) -> str:
        """The text is as its comment gives it, or else put together from the forms."""
        if self.comments.get("text"):
            return self.comments["text"]
        pieces = []
        covered = 0
        for row in self.rows:
            first, _, last = row.id.partition("-")
            if first.isdigit() and int(first) > covered:
                covered = int(last or first)
                pieces.append(row.form + ("" if "SpaceAfter=No" in row.misc else " "))
        return "".join(pieces).rstrip()


def read_conllu(path: str | Path, encoding: str | None = None) -> list[ConlluSentence]:
    return list(parse_conllu(read_text(path, encoding), str(path)))


def parse_conllu(text: str, name: str) -> Iterator[ConlluSentence]:
    sentence = ConlluSentence(1)
    for number, line in enumerate([*split_lines(text), ""], 1):
        line = line.strip(" \t\ufeff")
        if sentence.rows and (not line or line.startswith(("# sent_id", "# newdoc"))):
            yield sentence
            sentence = ConlluSentence(number)
        if line.startswith("#"):
            key, _, value = line[1:].partition("=")
            sentence.comments[key.strip()] = value.strip()
        elif line:
            cells = line.split("\t") if "\t" in line else line.split()
            if len(cells) != 10 or not cells[0].replace("-", "", 1).replace(".", "", 1).isdecimal():
                raise UnreadableError(
                    name, f"line {number} is not CoNLL-U, which has a number and nine more columns"
                )
            if not sentence.rows:
                sentence.line = number
            sentence.rows.append(Token(*cells))
