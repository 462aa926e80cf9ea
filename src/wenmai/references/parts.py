"""The models that make up a reference parser, and their file."""

from functools import cache
from typing import Any, NamedTuple, Self

import numpy as np

from wenmai.crf.model import TemplateCRF
from wenmai.files.models import SHIPPED, Stored, load_stored, nest
from wenmai.references.notes import NoteClassifier
from wenmai.references.wordlists import WordLists

KIND, VERSION = "references", 1
_CRFS = ("tagger", "names", "notes", "splitter")


class ParserParts(NamedTuple):
    """A parser's models. The shipped model stands in for a part that training had no data for."""

    lists: WordLists
    tagger: TemplateCRF
    names: TemplateCRF | None = None
    notes: TemplateCRF | None = None
    splitter: TemplateCRF | None = None
    classifier: NoteClassifier | None = None

    def stored(self, integers: type[np.signedinteger] = np.int16) -> Stored:
        parts = {name: part.stored(integers) for name in _CRFS if (part := getattr(self, name))}
        if self.classifier:
            parts["classifier"] = self.classifier.stored()
        return nest(parts | {"lists": self.lists.stored()})

    @classmethod
    def restored(cls, stored: Stored) -> Self:
        kinds: dict[str, Any] = dict.fromkeys(_CRFS, TemplateCRF) | {"classifier": NoteClassifier}
        parts = {n: kinds[n].restored(stored.part(n)) for n in kinds if n in stored.settings}
        return cls(WordLists(**stored.part("lists").arrays), **parts)


@cache
def shipped_parts() -> ParserParts:
    return ParserParts.restored(load_stored(SHIPPED / f"{KIND}.safetensors", KIND, VERSION))
