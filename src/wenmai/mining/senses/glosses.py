"""Dictionaries of senses."""

from pathlib import Path
from typing import NamedTuple

from wenmai.errors import WenmaiError
from wenmai.files.tables import read_table
from wenmai.mining.senses.marked import LEMMA_NAMES, SENSE_NAMES

_GLOSS_NAMES = ("gloss", "definition", "meaning", "釋義", "释义", "定義", "定义")
_EXAMPLE_NAMES = ("example", "examples", "例句")


class Gloss(NamedTuple):
    """The `text` that defines one `sense` of a `lemma`, with any examples.

    Example:
        >>> gloss = wenmai.mining.Gloss("bank", "river", "the sloping land beside a river")
    """

    lemma: str
    sense: str
    text: str


def read_glosses(path: str | Path, encoding: str | None = None) -> list[Gloss]:
    """Read a table of `word`, `gloss` and maybe `sense` and `example`, with any rows for a sense.

    An empty word is the one above, as in a merged cell. Without `sense`, the gloss is its name.
    """
    table = read_table(path, LEMMA_NAMES + _GLOSS_NAMES, encoding=encoding)
    word, gloss = table.find(*LEMMA_NAMES) or table.require("word"), table.require(*_GLOSS_NAMES)
    sense, example = table.find(*SENSE_NAMES) or gloss, table.find(*_EXAMPLE_NAMES) or gloss
    glosses, lemma = [], ""
    for number, row in enumerate(table):
        lemma = row[word].strip() or lemma
        if not lemma or not row[sense].strip():
            raise WenmaiError(f"{table.place(number)}: it needs both a {word} and a {sense}.")
        glosses.append(Gloss(lemma, row[sense].strip(), f"{row[gloss]}\n{row[example]}"))
    return glosses
