"""The models that make up a reference parser, and their file."""

from functools import cache
from typing import Any, NamedTuple, Self

import numpy as np

from wenmai.crf.model import TemplateCRF
from wenmai.files.models import SHIPPED, Stored, load_stored, nest
from wenmai.references.finder import ReferenceFinder
from wenmai.references.names import NameListTagger
from wenmai.references.notes import NoteClassifier
from wenmai.references.tagger import FieldTagger
from wenmai.references.wordlists import WordLists

KIND, VERSION = "references", 1
_CRFS = {
    "tagger": FieldTagger,
    "names": NameListTagger,
    "notes": ReferenceFinder,
    "splitter": ReferenceFinder,
}


class ParserParts(NamedTuple):
    """A parser's models. The shipped model stands in for a part that training had no data for."""

    lists: WordLists
    tagger: FieldTagger
    names: NameListTagger | None = None
    notes: ReferenceFinder | None = None
    splitter: ReferenceFinder | None = None
    classifier: NoteClassifier | None = None

    def stored(self, integers: type[np.signedinteger] = np.int16) -> Stored:
        parts = {name: part.crf.stored(integers) for name in _CRFS if (part := getattr(self, name))}
        if self.classifier:
            parts["classifier"] = self.classifier.stored()
        return nest(parts | {"lists": self.lists.stored()})

    @classmethod
    def restored(cls, stored: Stored) -> Self:
        parts: dict[str, Any] = {
            name: kind(TemplateCRF.restored(stored.part(name)))
            for name, kind in _CRFS.items()
            if name in stored.settings
        }
        if "classifier" in stored.settings:
            parts["classifier"] = NoteClassifier.restored(stored.part("classifier"))
        return cls(WordLists(**stored.part("lists").arrays), **parts)


@cache
def shipped_parts() -> ParserParts:
    return ParserParts.restored(load_stored(SHIPPED / f"{KIND}.safetensors", KIND, VERSION))
