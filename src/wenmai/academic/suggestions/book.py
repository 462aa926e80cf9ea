"""A field's phrases, counted by move, and the file that holds them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import numpy as np

from wenmai.academic.wording import key_of
from wenmai.errors import WenmaiError, require_choice
from wenmai.files.models import SHIPPED, Stored, load_stored, nest
from wenmai.ngram.trie import ABSENT, Trie
from wenmai.ngram.vocabulary import START, UNKNOWN
from wenmai.text.codes import bounds_of

KIND, VERSION = "suggestions", 1
FIELDS = ("computer-science", "life-science")
_CONSIDERED, _HANDY_LENGTH = 30, 110
_LISTS = ("words", "sentences", "sources")
_ARRAYS = ("counts", "tags", "classes", "shares", "tokens", "sentence_moves", "sentence_papers")


@dataclass(frozen=True, eq=False, repr=False)
class PhraseBook:
    """A field's n-grams, counted by move.

    `words` begin with the three markers, and go on in the order of their keys.
    `counts` is the nodes of `trie` × `moves`. By word, `tags` holds its usual place in UPOS, and
    `classes` its symbol in `class_trie`. `shares` is introductions × `moves`. The rest lead to
    examples, and are empty in a book that holds only what several papers share.
    """

    name: str
    moves: list[str]
    words: list[str]
    trie: Trie
    class_trie: Trie
    counts: np.ndarray
    tags: np.ndarray
    classes: np.ndarray
    shares: np.ndarray
    sentences: list[str]
    sources: list[str]
    tokens: np.ndarray
    sentence_moves: np.ndarray
    sentence_papers: np.ndarray

    @cached_property
    def keys(self) -> list[str]:
        return list(map(key_of, self.words))

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {key: number for number, key in enumerate(self.keys)}

    @cached_property
    def _columns(self) -> np.ndarray:
        return np.vstack([self.counts.T, self.counts.sum(axis=1)]).astype(np.float32)

    def counts_in(self, move: int | None) -> np.ndarray:
        """Return each node's count, in one move or in all."""
        return self._columns[-1 if move is None else move]

    def number(self, word: str) -> int:
        return self._numbers.get(key_of(word), UNKNOWN)

    def move_number(self, move: str | None) -> int | None:
        if move is None:
            return None
        alike = (name for name in self.moves if name.casefold() == move.strip().casefold())
        name = move if move in self.moves else next(alike, move)
        require_choice("move", name, self.moves)
        return self.moves.index(name)

    def children(self, node: int) -> slice:
        """Return the nodes that add a word to this one."""
        bounds = self.trie.children
        return slice(bounds[node], bounds[node + 1]) if node + 1 < len(bounds) else slice(0, 0)

    def child(self, node: int, word: int) -> int:
        children = self.children(node)
        place = children.start + int(self.trie.words[children].searchsorted(np.int32(word)))
        return place if place < children.stop and self.trie.words[place] == word else ABSENT

    @cached_property
    def _index(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The tokens' places by word, each word's bounds among them, and where sentences open."""
        edges = bounds_of(np.bincount(self.tokens, minlength=len(self.words)))
        return np.argsort(self.tokens, kind="stable"), edges, np.flatnonzero(self.tokens == START)

    def example(self, phrase: Sequence[int], move: int | None) -> tuple[str, str]:
        """Return a sentence of handy length and its source, or two empty strings."""
        if not self.sentences or not phrase:
            return "", ""
        places, edges, openings = self._index
        step, rarest = min(enumerate(phrase), key=lambda each: edges[each[1] + 1] - edges[each[1]])
        starts = places[edges[rarest] : edges[rarest + 1]] - step
        for step, word in enumerate(phrase):
            starts = starts[self.tokens.take(starts + step, mode="clip") == word]
        found = openings.searchsorted(starts, "right") - 1
        found = found if move is None else found[self.sentence_moves[found] == move]
        if not len(found):
            return "", ""
        best = min(found[:_CONSIDERED], key=lambda n: abs(len(self.sentences[n]) - _HANDY_LENGTH))
        return self.sentences[best], self.sources[self.sentence_papers[best]]

    def stored(self) -> Stored:
        arrays = {name: _narrow(getattr(self, name)) for name in _ARRAYS}
        for name in _LISTS:
            text = "".join(" ".join(line.split("\n")) + "\n" for line in getattr(self, name))
            arrays[name] = np.frombuffer(text.encode(errors="replace"), np.uint8)
        parts = {"book": Stored(arrays, {"name": self.name, "moves": self.moves})}
        parts |= {"trie": _packed(self.trie), "class_trie": _packed(self.class_trie)}
        return nest(parts)

    @classmethod
    def restored(cls, stored: Stored) -> "PhraseBook":
        arrays, settings = stored.part("book")
        settings = settings | {name: arrays[name] for name in _ARRAYS}
        settings |= {name: arrays[name].tobytes().decode().split("\n")[:-1] for name in _LISTS}
        settings |= {name: _unpacked(stored.part(name).arrays) for name in ("trie", "class_trie")}
        return cls(**settings)


def _narrow(array: np.ndarray) -> np.ndarray:
    is_float = array.dtype.kind == "f"
    return array.astype(np.float16 if is_float else np.min_scalar_type(int(array.max(initial=0))))


def _packed(trie: Trie) -> Stored:
    """Store a trie with its numbers of children, which take half the room of their bounds."""
    arrays = trie._replace(children=np.diff(trie.children))._asdict()
    return Stored({name: _narrow(array) for name, array in arrays.items()}, {})


def _unpacked(arrays: dict[str, np.ndarray]) -> Trie:
    arrays = arrays | {"children": bounds_of(arrays["children"]) + int(arrays["orders"][1])}
    kinds = (np.int64, np.int32, np.float32, np.float32, np.int32)
    return Trie(
        *(arrays[name].astype(kind) for name, kind in zip(Trie._fields, kinds, strict=True))
    )


def shipped_path(field: str) -> Path:
    return SHIPPED / f"{field}.safetensors"


@cache
def _shipped(field: str) -> PhraseBook:
    return PhraseBook.restored(load_stored(shipped_path(field), KIND, VERSION))


def open_book(field: str | Path) -> PhraseBook:
    """Return a shipped field by its name, or the one in a file."""
    name = "-".join(str(field).lower().replace("_", " ").split()).removesuffix("s")
    if name in FIELDS:
        return _shipped(name)
    if not Path(field).is_file():
        raise WenmaiError(
            f"There is no field {str(field)!r}. Choose one of: {', '.join(FIELDS)}; or name a file "
            "that `train()` made from your own papers."
        )
    return PhraseBook.restored(load_stored(field, KIND, VERSION))
