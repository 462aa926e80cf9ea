"""Which spellings are one word. Counts, concordance and search all ask here, and so agree.

Spellings that differ in Traditional text stay apart: 幹, 乾 and 干, or 髮 and 發. Where a corpus
has Simplified text, a Simplified spelling joins the commonest Traditional one that folds to it,
unless it is a single character that Traditional text uses too.
"""

from collections.abc import Mapping
from functools import cache

import numpy as np

from wenmai.compiled.distinct import distinct
from wenmai.text.characters import shared_characters
from wenmai.text.codes import hash_strings


@cache
def _shared_keys() -> np.ndarray:
    """Return the characters that both scripts use, as hashes of words and as index terms."""
    shared = list(shared_characters())
    return np.append(hash_strings(shared), list(map(ord, shared)))


def leaders(spelt: np.ndarray, folded: np.ndarray, counts: np.ndarray, merge: bool) -> np.ndarray:
    """Return, for each distinct spelling's key, the place of the one that it counts as."""
    places = np.arange(len(spelt))
    traditional = np.flatnonzero(spelt != folded)
    if not merge or not len(traditional):
        return places
    families, _ = distinct(folded)
    traditional = traditional[np.lexsort((spelt[traditional], counts[traditional]))]
    commonest = np.full(len(spelt), -1)
    commonest[families[traditional]] = traditional
    joins = (spelt == folded) & (commonest[families] >= 0) & ~np.isin(spelt, _shared_keys())
    return np.where(joins, commonest[families], places)


def wanted_spellings(spelt: int, folded: int, found: Mapping[int, int], merge: bool) -> list[int]:
    """Return those of the `found` spellings, with their counts, that answer a query."""
    if spelt not in found:
        if spelt == folded:
            return list(found)
        return [folded] if merge and list(found) == [folded] else []
    keys = np.array(list(found), np.int64)
    leading = leaders(keys, np.full(len(keys), folded), np.array(list(found.values())), merge)
    return keys[leading == leading[keys == spelt]].tolist()
