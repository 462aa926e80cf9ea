"""What a field is held against: the shipped general English, or the user's own texts."""

from functools import cache
from typing import NamedTuple

import numpy as np

from wenmai.academic.expressions.units import NO_ROLE, ROLES, LemmaUnits, RoleReader
from wenmai.compiled.keytable import KeyTable
from wenmai.files.models import SHIPPED, load_stored
from wenmai.language.english.analysis import Analysis
from wenmai.text.codes import bounds_of, hash_strings

KIND, VERSION = "general English", 1
PATH = SHIPPED / "general-english.safetensors"


def lemma_rates(analysis: Analysis) -> tuple[np.ndarray, np.ndarray]:
    """Return each lower-case lemma's key, and its uses in a million tokens."""
    lemmas = analysis.lemmas.changed(map(str.lower, analysis.lemmas.texts))
    return hash_strings(lemmas.texts), np.bincount(lemmas.ids) * (1e6 / len(lemmas.ids))


class ReferenceCorpus(NamedTuple):
    """Each role's units, and the `rates` of the lemmas with these `keys`."""

    units: dict[str, LemmaUnits]
    keys: np.ndarray
    rates: np.ndarray

    @classmethod
    def of(cls, analysis: Analysis) -> "ReferenceCorpus":
        reader = RoleReader(analysis)
        units = {role: LemmaUnits.of(reader.units(role)) for role in (*ROLES, NO_ROLE)}
        return cls(units, *lemma_rates(analysis))

    def rates_of(self, lemmas: list[str]) -> np.ndarray:
        return np.append(0.0, self.rates)[KeyTable(self.keys).find(hash_strings(lemmas))]


@cache
def general_english() -> ReferenceCorpus:
    arrays = load_stored(PATH, KIND, VERSION).arrays
    units = {
        role: LemmaUnits(arrays["unit keys"][arrays[role]], bounds_of(arrays[f"{role} sizes"]))
        for role in (*ROLES, NO_ROLE)
    }
    return ReferenceCorpus(units, arrays["keys"], arrays["rates"])
