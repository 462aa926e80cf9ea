"""Posts in their authors' own words, as arrays: a quoted opponent is not the author's opinion."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import TYPE_CHECKING, NamedTuple, TypeVar

import numpy as np

from wenmai.compiled.threads import map_threads
from wenmai.errors import WenmaiError
from wenmai.text import characters
from wenmai.text.codes import batches, bounds_of, join_spans, pack, to_codes, to_text
from wenmai.text.debris import Debris
from wenmai.text.spans import BORROWED, Span

if TYPE_CHECKING:
    from wenmai.corpus.corpus import Corpus

Result = TypeVar("Result")
_BATCH_CHARACTERS = 1 << 18
_LINE_END = ord("\n")


@cache
def _plain_forms() -> np.ndarray:
    forms = characters.tables().folds.copy()
    forms[to_codes("\t\n\r\xa0\u3000")] = ord(" ")
    forms[ord("’")] = ord("'")
    return forms


def plain(codes: np.ndarray) -> np.ndarray:
    """Return folded text with one kind of space and apostrophe, so a phrase matches as typed."""
    return _plain_forms().take(codes)


class Posts(NamedTuple):
    """Post `i` is `codes[bounds[i]:bounds[i + 1]]`, and ends in white space."""

    codes: np.ndarray
    bounds: np.ndarray

    @classmethod
    def of(cls, texts: Sequence[str], spans: Sequence[Sequence[Span]] | None = None) -> "Posts":
        """Return the texts without quotations and signatures, which `spans` may have marked."""
        from wenmai.files.marking.posts import mark_posts

        if isinstance(texts, str):
            raise WenmaiError("Give a list of posts, not one string.")
        texts = list(texts)
        codes, bounds = pack([f"{text}\n\n" for text in texts])
        debris = Debris.find(to_text(codes), codes)
        for post, marks in mark_posts(texts).items() if spans is None else enumerate(spans):
            for span in marks:
                if span.kind in BORROWED:
                    codes[bounds[post] + span.start : bounds[post] + span.end] = ord(" ")
        return cls(debris.cleaned(codes), debris.to_clean(bounds))

    @classmethod
    def joined(cls, parts: Sequence["Posts"]) -> "Posts":
        if len(parts) < 2:
            return parts[0] if parts else cls.of([])
        lengths = np.concatenate([np.diff(part.bounds) for part in parts])
        return cls(np.concatenate([part.codes for part in parts]), bounds_of(lengths))

    @classmethod
    def in_view(cls, corpus: "Corpus") -> "Posts":
        """Return a post for each of `corpus.numbers`."""
        parts = ((cls(codes, bounds), rows) for codes, bounds, rows in corpus.own_codes())
        return cls.joined([p if len(rows) == p.size else p.take(rows) for p, rows in parts])

    @property
    def size(self) -> int:
        return len(self.bounds) - 1

    def take(self, rows: np.ndarray) -> "Posts":
        starts, ends = self.bounds[rows], self.bounds[rows + 1] - 1
        return Posts(join_spans(self.codes, starts, ends, _LINE_END), bounds_of(ends + 1 - starts))

    def text(self, row: int) -> str:
        return " ".join(to_text(self.codes[self.bounds[row] : self.bounds[row + 1]]).split())

    def are_blank(self) -> np.ndarray:
        return np.maximum.reduceat(self.codes, self.bounds[:-1]) <= ord(" ")

    def map(self, function: Callable[["Posts", slice], Result]) -> Iterator[Result]:
        """Yield `function(batch, its rows)`. Batches fit the cache, and use all cores."""

        def apply(batch: tuple[int, int]) -> Result:
            bounds = self.bounds[batch[0] : batch[1] + 1]
            part = Posts(self.codes[bounds[0] : bounds[-1]], bounds - bounds[0])
            return function(part, slice(*batch))

        return map_threads(apply, batches(self.bounds, _BATCH_CHARACTERS) or [(0, 0)])
