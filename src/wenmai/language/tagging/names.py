"""Persons, places, organisations, dates, times and numbers in Chinese text."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from wenmai.errors import WenmaiError, require_choice
from wenmai.files.models import SHIPPED, load_stored
from wenmai.language.segmenter import Segmenter
from wenmai.language.tagging.name_model import NAME_KINDS, EntityModel
from wenmai.language.tagging.quantities import QUANTITY_KINDS, iso_date, number, quantity_spans
from wenmai.language.tagging.tokens import TaggerTokens
from wenmai.text.characters import fold_codes
from wenmai.text.codes import batches, bounds_of, pack, span_texts
from wenmai.text.given import listed_texts

if TYPE_CHECKING:
    from pandas import DataFrame

KIND, VERSION = "names", 1
KINDS = NAME_KINDS + QUANTITY_KINDS
_DATE, _NUMBER = KINDS.index("date"), KINDS.index("number")
_CHARACTERS_AT_ONCE = 1 << 21


class Name(NamedTuple):
    """`iso_date` and `number` are the values of a date and of a number, where they are certain."""

    text: str
    kind: str
    start: int
    end: int
    iso_date: str | None = None
    number: float | None = None


def _loaded(path: str | Path) -> EntityModel:
    return EntityModel.restored(load_stored(path, KIND, VERSION))


@cache
def _shipped() -> EntityModel:
    return _loaded(SHIPPED / f"{KIND}.safetensors")


class NameFinder:
    """`kinds` are those to give. A `segmenter` that keeps the user's names whole helps."""

    def __init__(
        self,
        model: str | Path | None = None,
        *,
        kinds: Iterable[str] = KINDS,
        segmenter: Segmenter | None = None,
    ) -> None:
        self.kinds = [kinds] if isinstance(kinds, str) else list(kinds)
        for kind in self.kinds:
            require_choice("kind of name", kind, KINDS)
        self._model = _shipped() if model is None else _loaded(model)
        self._segmenter = segmenter or Segmenter()

    def find(self, text: str) -> list[Name]:
        """In the order of the text. No two overlap."""
        return [Name(*row) for _, *row in zip(*self._columns([text], 0), strict=True)]

    def find_many(self, texts: Iterable[str]) -> "DataFrame":
        """A row for each name: `document`, its text's place in `texts`, and `Name`'s fields."""
        import pandas as pd

        if isinstance(texts, str):
            raise WenmaiError("find_many takes a list of texts. For one text, call find.")
        columns: list[list[Any]] = [[] for _ in range(len(Name._fields) + 1)]
        for part in self._in_batches(listed_texts(texts)):
            for column, more in zip(columns, part, strict=True):
                column += more
        types = (np.int64, str, str, np.int64, np.int64, object, np.float64)
        named = zip(("document", *Name._fields), columns, types, strict=True)
        return pd.DataFrame({name: pd.Series(column, dtype=kind) for name, column, kind in named})

    def _in_batches(self, texts: list[str]) -> Iterator[list[list[Any]]]:
        for first, end in batches(bounds_of(map(len, texts)), _CHARACTERS_AT_ONCE):
            yield self._columns(texts[first:end], first)

    def _columns(self, texts: Sequence[str], first: int) -> list[list[Any]]:
        codes, bounds = pack([text + "\n" for text in texts])
        starts, ends, kinds = self._spans(codes, bounds).T
        owners = np.asarray(bounds.searchsorted(starts, "right")) - 1
        folded = fold_codes(codes)
        values: list[list[Any]] = []
        for kind, read in ((_DATE, iso_date), (_NUMBER, number)):
            chosen, found = kinds == kind, np.full(len(kinds), None)
            written = span_texts(folded, starts[chosen], ends[chosen])
            found[chosen] = list(map(read, written))
            values.append(found.tolist())
        return [
            (owners + first).tolist(),
            span_texts(codes, starts, ends),
            [KINDS[kind] for kind in kinds.tolist()],
            (starts - bounds[owners]).tolist(),
            (ends - bounds[owners]).tolist(),
            *values,
        ]

    def _spans(self, codes: np.ndarray, bounds: np.ndarray) -> np.ndarray:
        cut = self._segmenter.segment_codes(codes, bounds)
        # White space parts the names in a list, so no name goes on across it.
        gaps = np.flatnonzero(cut.starts[1:] != cut.ends[:-1]) + 1
        runs = np.concatenate(([0], gaps, [len(cut.starts)]))
        tokens = TaggerTokens.checked(codes, cut.starts, cut.ends, runs)
        spans = self._model.spans(tokens)
        spans = spans[np.argsort(spans[:, 0])]
        if set(self.kinds) & set(QUANTITY_KINDS):
            quantities = quantity_spans(tokens) + np.array([0, 0, len(NAME_KINDS)])
            # The number in 第四軍醫大學 is part of the name.
            following = np.searchsorted(spans[:, 1], quantities[:, 0], "right")
            is_free = np.append(spans[:, 0], len(codes))[following] >= quantities[:, 1]
            spans = np.concatenate([spans, quantities[is_free]])
            spans = spans[np.argsort(spans[:, 0], kind="stable")]
        return spans[np.isin(spans[:, 2], [KINDS.index(kind) for kind in self.kinds])]
