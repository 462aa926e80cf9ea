"""The features and legal transitions of the chunker and the role finder. Their file keeps them."""

import numpy as np

from wenmai.language.english.phrases import (
    CHUNK,
    CLUSTER,
    DEPTH,
    DONE,
    LAST_VERB,
    OPENING,
    PATH_AHEAD,
    PATH_BEHIND,
    PENDING,
    PIECE,
    SIGN,
    SPARE,
    STATES,
    TAG,
    VERB,
    WORD,
)
from wenmai.language.english.tags import CHUNK_LABELS

CHUNK_TEMPLATES = [
    *([(offset, WORD)] for offset in (-1, 0, 1)),
    [(0, CLUSTER)],
    [(-2, TAG), (-1, TAG), (0, TAG)],
    [(-1, TAG), (0, TAG), (1, TAG)],
    [(0, TAG), (1, TAG), (2, TAG)],
    [(-1, TAG), (0, TAG)],
    [(0, TAG), (1, TAG)],
    [(-1, TAG), (0, WORD)],
    [(0, WORD), (1, TAG)],
    [(-1, WORD), (0, TAG)],
]
ROLE_TEMPLATES = [
    *([(offset, WORD)] for offset in (-1, 0, 1)),
    [(-1, TAG), (0, TAG), (1, TAG)],
    [(-2, TAG), (-1, TAG), (0, TAG)],
    [(-1, CHUNK), (0, CHUNK), (1, CHUNK), (0, SIGN)],
    [(-1, WORD), (0, TAG)],
    [(0, CLUSTER), (0, TAG)],
    [(0, PENDING), (0, DONE), (0, SPARE), (0, TAG), (0, DEPTH)],
    [(0, OPENING), (0, PATH_BEHIND)],
    [(0, PIECE), (0, DONE), (0, CHUNK)],
    [(0, PATH_AHEAD), (0, DONE), (-1, SIGN)],
    [(0, PATH_AHEAD), (0, PATH_BEHIND), (0, CHUNK)],
    [(0, PATH_BEHIND), (0, TAG), (0, DONE)],
    [(0, VERB), (0, DONE), (0, PENDING)],
    [(0, LAST_VERB), (0, CHUNK), (0, DONE)],
]

_FOLLOWERS = {
    "edge": "before B-subject B-verb",
    "before": "before B-subject B-verb edge",
    "B-subject": "I-subject gap B-verb",
    "I-subject": "I-subject gap B-verb",
    "gap": "gap B-verb",
    "B-verb": "I-verb B-object after edge",
    "I-verb": "I-verb B-object after edge",
    "B-object": "I-object after edge",
    "I-object": "I-object after edge",
    "after": "after edge",
}
LEGAL_STATES = np.array(
    [[b in _FOLLOWERS[a].split() for b in (*STATES, "edge")] for a in (*STATES, "edge")]
)
LEGAL_CHUNKS = np.array(
    [[b[0] != "I" or a[1:] == b[1:] for b in (*CHUNK_LABELS, "O")] for a in (*CHUNK_LABELS, "O")]
)
