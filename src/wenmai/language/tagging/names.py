"""Persons, places, organisations, dates, times and numbers in Chinese text."""

from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import numpy as np

from wenmai.errors import WenmaiError, require_choice
from wenmai.files.models import Stored
from wenmai.files.options import ReadOptions
from wenmai.language.segmenter import Segmenter
from wenmai.language.shipped import ShippedEstimator
from wenmai.language.tagging.features import TRAINING
from wenmai.language.tagging.name_model import NAME_KINDS, EntityModel
from wenmai.language.tagging.quantities import QUANTITY_KINDS, iso_date, number, quantity_spans
from wenmai.language.tagging.tokens import TaggerTokens
from wenmai.text.characters import fold_codes
from wenmai.text.codes import batches, bounds_of, join_spans, pack, span_texts, to_text
from wenmai.text.given import listed_texts

if TYPE_CHECKING:
    from pandas import DataFrame

KINDS = NAME_KINDS + QUANTITY_KINDS
# A list for `document`, and one for each field of `Name`.
NameColumns = list[list[Any]]
_DATE, _NUMBER = KINDS.index("date"), KINDS.index("number")
_CHARACTERS_AT_ONCE = 1 << 21


class Name(NamedTuple):
    """A mention: its `text`, `kind`, `start` and `end`, and any certain `iso_date` or `number`.

    Example:
        >>> wenmai.NameFinder().find("2024年")
        [Name(text='2024年', kind='date', start=0, end=5, iso_date='2024', number=None)]
    """

    text: str
    kind: str
    start: int
    end: int
    iso_date: str | None = None
    number: float | None = None


def mention_columns(
    codes: np.ndarray, bounds: np.ndarray, spans: np.ndarray, first: int = 0
) -> NameColumns:
    """Return the fields of rows of (start, end, kind), in texts that are numbered from `first`."""
    starts, ends, kinds = spans.T
    owners = np.asarray(bounds.searchsorted(starts, "right")) - 1
    values: NameColumns = []
    for kind, read in ((_DATE, iso_date), (_NUMBER, number)):
        chosen, found = kinds == kind, np.full(len(kinds), None)
        folded = fold_codes(join_spans(codes, starts[chosen], ends[chosen], ord("\n")))
        found[chosen] = list(map(read, to_text(folded).split("\n")[:-1]))
        values.append(found.tolist())
    return [
        (owners + first).tolist(),
        span_texts(codes, starts, ends),
        [KINDS[kind] for kind in kinds.tolist()],
        (starts - bounds[owners]).tolist(),
        (ends - bounds[owners]).tolist(),
        *values,
    ]


def mention_table(parts: Iterable[NameColumns]) -> "DataFrame":
    import pandas as pd

    types, listed = (np.int64, str, str, np.int64, np.int64, object, np.float64), list(parts)
    columns = (list(chain.from_iterable(part[n] for part in listed)) for n in range(len(types)))
    named = zip(("document", *Name._fields), columns, types, strict=True)
    return pd.DataFrame({name: pd.Series(column, dtype=kind) for name, column, kind in named})


def _packed(texts: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
    return pack([text + "\n" for text in texts])


class NameFinder(ShippedEstimator):
    """A model that finds names, dates and numbers in Chinese text.

    Args:
        model: A name finder's file; by default, the shipped model.
        kinds: The kinds to give. A `segmenter` that keeps your names whole helps.
        epochs: The passes that `fit` makes, in an order that `seed` fixes.

    Example:
        >>> [name.text for name in wenmai.NameFinder().find("陳雅婷2024年搬到高雄")]
        ['陳雅婷', '2024年', '高雄']
    """

    kind = "names"
    _restore = EntityModel.restored

    def __init__(
        self,
        model: str | Path | Stored | None = None,
        *,
        kinds: Iterable[str] = KINDS,
        segmenter: Segmenter | None = None,
        epochs: int = TRAINING.epochs,
        seed: int = 0,
    ) -> None:
        self.kinds = [kinds] if isinstance(kinds, str) else list(kinds)
        for kind in self.kinds:
            require_choice("kind of name", kind, KINDS)
        self._stored, self._model = self._open(model)
        self.segmenter = segmenter or Segmenter()
        self.training = replace(TRAINING, epochs=epochs, seed=seed)

    def find(self, text: str) -> list[Name]:
        """Return the names of `text`, in order. No two overlap."""
        return list(map(Name, *self._columns([text], 0)[1:]))

    def find_many(self, texts: Iterable[str]) -> "DataFrame":
        """Return a row for each name: `document`, its text's place in `texts`, and its fields."""
        return mention_table(self._in_batches(self._listed(texts)))

    def predict(self, X: Iterable[str]) -> list[list[Name]]:
        """Return the names of each text in `X`."""
        texts = self._listed(X)
        names: list[list[Name]] = [[] for _ in texts]
        for documents, *fields in self._in_batches(texts):
            for document, name in zip(documents, map(Name, *fields), strict=True):
                names[document].append(name)
        return names

    @staticmethod
    def _listed(texts: Iterable[str]) -> list[str]:
        if isinstance(texts, str):
            raise WenmaiError("A list of texts is needed. For one text, call find.")
        return listed_texts(texts)

    def _in_batches(self, texts: list[str]) -> Iterator[NameColumns]:
        for first, end in batches(bounds_of(map(len, texts)), _CHARACTERS_AT_ONCE):
            yield self._columns(texts[first:end], first)

    def _columns(self, texts: Sequence[str], first: int) -> NameColumns:
        codes, bounds = _packed(texts)
        spans = self.spans(codes, bounds, bool(set(self.kinds) & set(QUANTITY_KINDS)))
        return mention_columns(codes, bounds, self.wanted(spans), first)

    def wanted(self, spans: np.ndarray) -> np.ndarray:
        """Return the rows of `spans` that are of the finder's `kinds`."""
        return spans[np.isin(spans[:, 2], [KINDS.index(kind) for kind in self.kinds])]

    def _tokens(self, codes: np.ndarray, bounds: np.ndarray) -> TaggerTokens:
        cut = self.segmenter.segment_codes(codes, bounds)
        # White space parts the names in a list, so no name goes on across it.
        gaps = np.flatnonzero(cut.starts[1:] != cut.ends[:-1]) + 1
        runs = np.concatenate(([0], gaps, [len(cut.starts)]))
        return TaggerTokens(codes, cut.starts, cut.ends, runs)

    def spans(self, codes: np.ndarray, bounds: np.ndarray, quantities: bool = True) -> np.ndarray:
        """Return sorted rows of (start, end, place in KINDS). Each text ends with white space."""
        tokens = self._tokens(codes, bounds)
        spans = self._model.spans(tokens)
        spans = spans[np.argsort(spans[:, 0])]
        if not quantities:
            return spans
        more = quantity_spans(tokens) + np.array([0, 0, len(NAME_KINDS)])
        # The number in 第四軍醫大學 is part of the name.
        following = np.searchsorted(spans[:, 1], more[:, 0], "right")
        is_free = np.append(spans[:, 0], len(codes))[following] >= more[:, 1]
        spans = np.concatenate([spans, more[is_free]])
        return spans[np.argsort(spans[:, 0], kind="stable")]

    def fit(self, X: Iterable[str], y: Any = None) -> Self:
        """Learn from the texts `X` alone. `y` lists each one's names as `predict` gives them."""
        from wenmai.language.tagging.marked_names import mentions_of

        texts = self._listed(X)
        codes, bounds = _packed(texts)
        mentions = sorted(mentions_of(texts, list(() if y is None else y)))
        if not mentions:
            raise WenmaiError("Training needs a marked person, place or organization.")
        rows = [(bounds[n] + a, bounds[n] + b, KINDS.index(kind)) for n, a, b, kind in mentions]
        model = EntityModel.trained(self._tokens(codes, bounds), np.array(rows), self.training)
        self._stored, self._model = self._open(model.stored())
        return self

    def evaluate(self, X: Iterable[str], y: Any = None, *, details: bool = False) -> "DataFrame":
        """Return F1 over persons, places and organisations, and with `details` for each of them."""
        from wenmai.language.tagging.marked_names import mentions_of, score_names

        texts, finder = self._listed(X), copy(self)
        finder.kinds = list(NAME_KINDS)
        marked = list(() if y is None else y), finder.predict(texts)
        rows = score_names(*(mentions_of(texts, names) for names in marked))
        return rows if details else rows[:1].drop(columns="kind")

    def read_examples(self, data: Any, reading: ReadOptions) -> tuple[list[str], list[list]]:
        from wenmai.language.tagging.marked_names import read_marked

        files = [data] if isinstance(data, str | Path) else data
        records = [record for file in files for record in read_marked(file, reading.encoding)]
        return [text for text, _ in records], [names for _, names in records]
