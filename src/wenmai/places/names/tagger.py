"""The tagger of names: a CRF over tokens, with the word lists that its features read."""

from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from wenmai.crf.forward_backward import marginals
from wenmai.crf.model import TemplateCRF
from wenmai.crf.viterbi import viterbi
from wenmai.files.models import SHIPPED, Stored, load_stored, nest
from wenmai.places.names.features import ADDRESS, SHAPE, TEMPLATES, Features, Lines, PageTokens
from wenmai.strings.lexicon import Lexicon
from wenmai.text.codes import bounds_of

KIND, VERSION = "places", 1
LABELS = ("outside", "first", "inside", "last", "single")
OUTSIDE, FIRST, INSIDE, LAST, SINGLE = range(5)


class Names(NamedTuple):
    """Names are spans in order. `chances` say how likely each character is to be in one."""

    starts: np.ndarray
    ends: np.ndarray
    chances: np.ndarray


def blank_crf() -> TemplateCRF:
    edge = len(LABELS)
    legal = np.zeros((edge + 1, edge + 1), np.bool_)
    legal[np.ix_([OUTSIDE, LAST, SINGLE, edge], [OUTSIDE, FIRST, SINGLE, edge])] = True
    legal[np.ix_([FIRST, INSIDE], [INSIDE, LAST])] = True
    return TemplateCRF(LABELS, TEMPLATES, legal)


def _stored_lexicon(lexicon: Lexicon) -> Stored:
    symbols = lexicon.symbols.astype(np.min_scalar_type(lexicon.symbols.max(initial=0)))
    lengths = np.diff(lexicon.bounds).astype(np.uint8)
    return Stored({"symbols": symbols, "lengths": lengths, "tags": lexicon.tags}, {})


def _restored_lexicon(stored: Stored) -> Lexicon:
    arrays = stored.arrays
    return Lexicon(arrays["symbols"], bounds_of(arrays["lengths"].astype(np.int64)), arrays["tags"])


class PlaceTagger:
    """A tagger is the trained part of a name model. Threads may share one."""

    def __init__(self, crf: TemplateCRF, features: Features) -> None:
        self.crf, self.features = crf, features

    def find(self, lines: Lines) -> Names:
        return self.decode(self.features.tokens(lines))

    def decode(self, tokens: PageTokens) -> Names:
        lattice = self.crf.lattice(tokens.columns, tokens.bounds)
        allowed = np.ones((len(tokens.starts), len(LABELS)), np.bool_)
        allowed[tokens.columns[SHAPE] >= ADDRESS, FIRST:] = False
        path = viterbi(lattice, self.crf.weights, allowed)
        inside = 1 - marginals(lattice, self.crf.weights, allowed)[:, OUTSIDE]
        # A line feed takes the chance of the token before it.
        lengths = np.diff(tokens.starts, prepend=0, append=len(tokens.folded))
        chances = np.repeat(np.append(np.float32(0), inside), lengths)
        begins, finishes = (path == FIRST) | (path == SINGLE), (path == LAST) | (path == SINGLE)
        return Names(tokens.starts[begins], tokens.ends[finishes], chances)

    def stored(self) -> Stored:
        words, roles = _stored_lexicon(self.features.words), _stored_lexicon(self.features.roles)
        return nest({"crf": self.crf.stored(np.int8), "words": words, "roles": roles})


def restored_tagger(stored: Stored) -> PlaceTagger:
    words, roles = (_restored_lexicon(stored.part(name)) for name in ("words", "roles"))
    return PlaceTagger(TemplateCRF.restored(stored.part("crf")), Features(words, roles))


def open_tagger(model: PlaceTagger | str | Path | None = None) -> PlaceTagger:
    """Return `model`, or that in its file, or the shipped one. A process opens each file once."""
    if isinstance(model, PlaceTagger):
        return model
    file = Path(model or SHIPPED / "places.safetensors")
    return _load(file, file.stat().st_mtime_ns if file.exists() else 0)


@lru_cache(4)
def _load(path: Path, _changed: int) -> PlaceTagger:
    return restored_tagger(load_stored(path, KIND, VERSION))
