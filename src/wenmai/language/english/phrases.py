"""Chunks, and the subject, predicate and object of each sentence's main clause."""

from functools import cache

import numpy as np

from wenmai.compiled.kernel import kernel
from wenmai.crf.model import TemplateCRF
from wenmai.files.models import SHIPPED, load_stored
from wenmai.language.english.tagging import CLUSTER as WORD_CLUSTER
from wenmai.language.english.tags import CHUNK_LABELS, TAGS, among
from wenmai.language.tagging import spelling
from wenmai.language.tagging.tokens import TaggerTokens
from wenmai.text.codes import owners

KIND, VERSION = "English phrases", 1
PATH = SHIPPED / "english-phrases.safetensors"

# DEPTH counts open brackets. What follows it looks past whatever is in brackets:
# PENDING is the clauses opened and still without a finite verb, and DONE the finite verbs that
# no such clause took. OPENING is the sentence's first word, and PIECE the first since a comma.
# SPARE is DONE counted from the right. VERB is the next finite verb, and PATH what lies before it.
WORD, CLUSTER, TAG, CHUNK, SIGN, DEPTH = range(6)
PENDING, DONE, OPENING, PIECE, LAST_VERB, SPARE, VERB, PATH_AHEAD, PATH_BEHIND = range(6, 15)
_COLUMNS = 15

# A sentence passes through these in order, so it has at most one of each role.
STATES = tuple("before B-subject I-subject gap B-verb I-verb B-object I-object after".split())
ROLE_STARTS = tuple(STATES.index(f"B-{name}") for name in ("subject", "verb", "object"))

_OPEN, _CLOSE, _COMMA, _BREAK = range(1, 5)
_SIGNS = np.zeros(128, np.int64)
for _marks, _sign in (("([{", _OPEN), (")]}", _CLOSE), (",", _COMMA), (";:", _BREAK)):
    _SIGNS[list(map(ord, _marks))] = _sign
_IS_FINITE = among("AUX:finite VERB:past VERB:present")
_IS_WH = among("PRON:wh ADV:wh")
_CONJUNCTION = TAGS.index("CCONJ")
_SBAR = CHUNK_LABELS.index("B-SBAR")
# The landmarks of a path, as digits in base 8, of which a path holds the nearest few.
_MARK_COMMA, _MARK_BREAK, _MARK_OPENER, _MARK_FINITE, _MARK_AND, _MARK_VERB = range(1, 7)
_OTHER_VERB = CHUNK_LABELS.index("B-VP")
_PATH_SIZE = 8**3


@kernel
def _fill_clauses(columns: np.ndarray, bounds: np.ndarray) -> None:
    marks = np.zeros(columns.shape[1], np.int64)
    for sentence in range(len(bounds) - 1):
        first, end = bounds[sentence], bounds[sentence + 1]
        depth = pending = done = piece = verb = path = 0
        for token in range(first, end):
            tag, sign, word = columns[TAG, token], columns[SIGN, token], columns[WORD, token]
            depth += sign == _OPEN
            piece = piece or (word if columns[CHUNK, token] else -1 - tag)
            columns[DEPTH, token], columns[PENDING, token] = min(depth, 1), min(pending, 2)
            columns[DONE, token], columns[PIECE, token] = min(done, 2), piece
            columns[OPENING, token] = columns[PIECE, first]
            columns[LAST_VERB, token], columns[PATH_BEHIND, token] = verb, path
            if depth:
                depth -= sign == _CLOSE
                continue
            if sign >= _COMMA:
                marks[token], piece = _MARK_COMMA if sign == _COMMA else _MARK_BREAK, 0
            elif _IS_FINITE[tag]:
                marks[token], verb = _MARK_FINITE, word
                done += pending == 0
                pending = max(pending - 1, 0)
            elif _IS_WH[tag] or columns[CHUNK, token] == _SBAR:
                marks[token] = _MARK_OPENER
                pending += 1
            elif tag == _CONJUNCTION:
                marks[token] = _MARK_AND
            elif columns[CHUNK, token] == _OTHER_VERB:
                marks[token] = _MARK_VERB
            if marks[token] and marks[token] != path % 8:
                path = (path * 8 + marks[token]) % _PATH_SIZE
        spare = verb = path = 0
        for token in range(end - 1, first - 1, -1):
            columns[SPARE, token], columns[VERB, token] = min(spare, 2), verb
            columns[PATH_AHEAD, token] = path
            if marks[token] == _MARK_FINITE:
                spare, verb = spare + 1, columns[WORD, token]
            elif marks[token] == _MARK_OPENER:
                spare = max(spare - 1, 0)
            if marks[token] and marks[token] != path % 8:
                path = (path * 8 + marks[token]) % _PATH_SIZE


def phrase_columns(tokens: TaggerTokens, word_columns: np.ndarray, tags: np.ndarray) -> np.ndarray:
    """Return the columns that chunking reads. `add_chunks` fills in the rest."""
    columns = np.zeros((_COLUMNS, len(tags)), np.int64)
    columns[WORD], columns[CLUSTER] = word_columns[spelling.WORD], word_columns[WORD_CLUSTER]
    columns[TAG] = tags
    if len(tokens.codes):
        signs = _SIGNS.take(tokens.codes.take(tokens.starts, mode="clip"), mode="clip")
        columns[SIGN] = signs * (tokens.ends - tokens.starts == 1)
    return columns


def add_chunks(columns: np.ndarray, bounds: np.ndarray, chunks: np.ndarray) -> None:
    columns[CHUNK] = chunks
    _fill_clauses(columns, bounds)


def role_spans(states: np.ndarray, bounds: np.ndarray) -> np.ndarray:
    """Return sentences × roles × (first token, end). An absent role is empty."""
    sentence = owners(bounds)
    spans = np.repeat(bounds[:-1], 6).reshape(-1, 3, 2)
    for role, opening in enumerate(ROLE_STARTS):
        firsts = np.flatnonzero(states == opening)
        spans[sentence[firsts], role] = firsts[:, None] + (0, 1)
        spans[:, role, 1] += np.bincount(sentence[states == opening + 1], minlength=len(spans))
    return spans


@cache
def shipped_phrase_models() -> list[TemplateCRF]:
    """Return the CRF of CHUNK_LABELS, and the CRF of STATES, which reads what the first finds."""
    stored = load_stored(PATH, KIND, VERSION)
    return [TemplateCRF.restored(stored.part(name)) for name in ("chunks", "roles")]
