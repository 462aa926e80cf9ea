"""The tags of words and chunks. Model files depend on their order."""

import numpy as np

UPOS = tuple(
    "ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X".split()
)
# Finding the main clause takes more than UPOS: above all, which verbs are finite.
_REFINED = {
    "ADV:wh": "WRB",
    "AUX:finite": "MD VBD VBP VBZ",
    "NOUN:plural": "NNS NNPS",
    "PART:possessive": "POS",
    "PART:to": "TO",
    "PRON:possessive": "PRP$",
    "PRON:wh": "WDT WP WP$",
    "VERB:gerund": "VBG",
    "VERB:participle": "VBN",
    "VERB:past": "VBD",
    "VERB:present": "VBP VBZ",
}
TAGS = (*UPOS, *_REFINED)
TO_UPOS = np.array([UPOS.index(tag.partition(":")[0]) for tag in TAGS], np.uint8)
_BY_PENN = {
    (tag.partition(":")[0], penn): tag for tag, penns in _REFINED.items() for penn in penns.split()
}

CHUNK_KINDS = ("NP", "VP", "ADJP", "ADVP", "PP")
# Label 2 * kind opens a chunk, and the next label goes on with it.
CHUNK_LABELS = (*(f"{part}-{kind}" for kind in CHUNK_KINDS for part in "BI"), "B-SBAR", "O")
NO_CHUNK = CHUNK_LABELS.index("O")
SUBJECT, PREDICATE, OBJECT = range(3)


def refined(upos: str, penn: str) -> int:
    """Return the place in TAGS of a word with these Universal and Penn tags."""
    return TAGS.index(_BY_PENN.get((upos, penn), upos if upos in UPOS else "X"))


def among(names: str) -> np.ndarray:
    """Return a mask over TAGS. A Universal tag stands for its refinements too."""
    wanted = names.split()
    return np.array([tag in wanted or tag.partition(":")[0] in wanted for tag in TAGS])
