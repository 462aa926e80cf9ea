"""A stretch of text with its italics, and the labelled spans within it."""

from bisect import bisect_left
from collections.abc import Sequence
from operator import itemgetter
from typing import NamedTuple

from wenmai.text.given import listed_texts

Range = tuple[int, int]


class Field(NamedTuple):
    start: int
    end: int
    label: str
    confidence: float = 1.0

    def moved(self, step: int) -> "Field":
        return self._replace(start=self.start + step, end=self.end + step)


class Passage(NamedTuple):
    """A reference, a note or a list. Only labelled data has `fields`, `names` and `works`.

    Spans stand in order. `names` are the parts of personal names, and `works` the references
    that a note holds.
    """

    text: str
    italics: Sequence[Range] = ()
    fields: Sequence[Field] = ()
    names: Sequence[Field] = ()
    works: Sequence[Range] = ()

    def cut(self, start: int, end: int) -> "Passage":
        if not (self.italics or self.fields or self.names or self.works):
            return Passage(self.text[start:end])

        def within(spans: Sequence) -> list:
            return [
                (max(span[0], start) - start, min(span[1], end) - start, *span[2:])
                for span in spans
                if span[0] < end and span[1] > start
            ]

        first, last = (bisect_left(self.italics, at, key=itemgetter(0)) for at in (start, end))
        return Passage(
            self.text[start:end],
            within(self.italics[max(0, first - 1) : last]),
            [Field(*span) for span in within(self.fields)],
            [Field(*span) for span in within(self.names)],
            within(self.works),
        )


def passages_of(texts: Sequence[str | Passage]) -> list[Passage]:
    """Return texts as passages. An empty cell of a column is an empty passage."""
    given = list(texts)
    plain = listed_texts("" if isinstance(text, Passage) else text for text in given)
    return [
        one if isinstance(one, Passage) else Passage(text)
        for one, text in zip(given, plain, strict=True)
    ]
