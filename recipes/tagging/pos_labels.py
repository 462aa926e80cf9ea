"""GSD's tags for raw text, from a slow tagger that reads the teachers' opinions."""

import warnings
from collections import Counter
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier

from recipes.tagging.name_words import words
from recipes.tagging.sources import asked, sentences_of, tokens_at
from recipes.tagging.teachers import lac_scores, spacy_scores, wapic_begins
from wenmai.crf.lattice import UNKNOWN
from wenmai.crf.model import TemplateCRF
from wenmai.crf.online import Training
from wenmai.files.conllu import read_conllu
from wenmai.language.tagging.classes import CLASS_COLUMNS, MAJOR, WordClasses
from wenmai.language.tagging.features import TEMPLATES
from wenmai.language.tagging.spelling import LENGTH, SPELLING_COLUMNS, WORD, spelling_columns
from wenmai.language.tagging.tokens import TaggerTokens
from wenmai.text.characters import fold_codes, tables
from wenmai.text.codes import batches, bounds_of, owners, pack

LABELS = words("ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X")
_FIRST_SPARE = SPELLING_COLUMNS + CLASS_COLUMNS
JIEBA, ALONE, CTB, CTB_DOUBT, LAC, LAC_FIRST, LAC_LAST = range(_FIRST_SPARE, _FIRST_SPARE + 7)
_OPINIONS = [
    *([(0, column)] for column in (JIEBA, ALONE, CTB, LAC)),
    *([(offset, column)] for offset in (-1, 1) for column in (JIEBA, CTB)),
    [(0, JIEBA), (0, ALONE)],
    [(0, CTB), (0, CTB_DOUBT)],
    [(0, CTB), (0, LAC_LAST)],
    [(0, LAC_FIRST), (0, LAC_LAST), (0, LENGTH)],
    [(0, LAC_LAST), (1, LAC_FIRST)],
    [(-1, LAC_LAST)],
    [(1, LAC_FIRST)],
    *([(0, column), (0, MAJOR)] for column in (JIEBA, CTB, LAC_LAST)),
    *([(offset, CTB), (0, WORD)] for offset in (-1, 0, 1)),
    *([cell, (0, WORD)] for cell in ((-1, LAC_LAST), (0, LAC_FIRST), (1, LAC_FIRST))),
]
_TRAINING = Training(epochs=12, rate=0.05, dropout=0.2, margin=3.0)
_SHARE_OF_THE_NETWORK = 0.35
_FOLDS = 10


class Opinions(NamedTuple):
    """Words, with LAC's scores for each character and spaCy's for each word."""

    tokens: TaggerTokens
    lac: np.ndarray
    ctb: np.ndarray

    @classmethod
    def on(cls, texts, begins, cache, lac=None):
        tokens = tokens_at(texts, begins)
        lac = asked(lac_scores, texts, cache) if lac is None else lac
        return cls(tokens, lac, asked(spacy_scores, sentences_of(tokens), cache))

    def part(self, first, end):
        rows = slice(self.tokens.bounds[first], self.tokens.bounds[end])
        return Opinions(self.tokens.part(first, end), self.lac, self.ctb[rows])


class Gold(NamedTuple):
    """GSD's sentences as GSD cuts them, or as wapic does."""

    texts: list[str]
    begins: np.ndarray
    tags: np.ndarray


def read_gold(data, script, parts, cache):
    paths = [data / f"zh/ud/{script}-{part}.conllu.gz" for part in parts]
    sentences = [sentence.tokens for path in paths for sentence in read_conllu(path)]
    texts = ["".join(token.form for token in tokens) for tokens in sentences]
    tokens = [token for tokens in sentences for token in tokens]
    edges = bounds_of(len(token.form) for token in tokens)
    begins = np.zeros(edges[-1], bool)
    begins[edges[:-1]] = True
    coarse = asked(wapic_begins, texts, cache)
    place_of = {edge: place for place, edge in enumerate(edges.tolist())}
    joined = [
        _joined_tag(tokens[place_of[start] : place_of[end]])
        if {start, end} <= place_of.keys()
        else ""
        for start, end in pairwise([*np.flatnonzero(coarse).tolist(), len(coarse)])
    ]

    def numbers(tags):
        return np.array([LABELS.index(tag) if tag else UNKNOWN for tag in tags], np.int32)

    return Gold(texts, begins, numbers(t.upos for t in tokens)), Gold(
        texts, coarse, numbers(joined)
    )


def _joined_tag(parts):
    """The tag of a word that GSD cuts up, such as 电视/台, 北京/市, 一/个 or 成/为."""
    first, last = parts[0], parts[-1]
    if len(parts) == 1:
        return last.upos
    if any(part.upos in ("PUNCT", "SCONJ", "CCONJ", "X") for part in parts):
        return ""
    if first.upos in ("DET", "NUM", "PRON") and len(parts) == 2 and last.xpos == "NNB":
        return "NOUN" if last.form in "年月日天" else first.upos.replace("PRON", "DET")
    if last.xpos.startswith("SF") or last.upos == "NOUN":
        if last.form == "化":
            return "VERB"
        is_name = first.upos == "PROPN" and last.form not in (
            "人",
            "语",
            "語",
            "文",
            "政府",
            "主义",
        )
        return "PROPN" if is_name else "NOUN"
    if first.upos == "VERB" and last.upos in ("VERB", "AUX", "ADP", "ADJ"):
        return "VERB"
    return last.upos if last.upos in ("PROPN", "VERB", "ADJ", "NUM", "ADV") else ""


def fine_cutter(gold, coarse, lac):
    """A function that cuts text as finely as GSD, given wapic's cuts and LAC's scores."""

    def columns(texts, begins, scores):
        codes, bounds = pack(texts)
        return np.stack(
            [fold_codes(codes), begins, scores.argmax(1), tables().classes[codes]]
        ), bounds

    cuts = [(-1, 1), (0, 1), (1, 1), (2, 1)]
    templates = [
        *([(offset, 0), (0, 1)] for offset in (-2, -1, 0, 1)),
        *([(offset, 0), (offset + 1, 0)] for offset in (-2, -1, 0)),
        *([(offset, 0), *cuts] for offset in (-1, 0)),
        [(-1, 2), (0, 2), *cuts],
        [(-1, 3), (0, 3), (0, 1)],
    ]
    crf = TemplateCRF(["inside", "begins"], templates)
    crf = crf.trained(*columns(gold.texts, coarse.begins, lac), gold.begins.astype(np.int32))
    return lambda *given: crf.predict(*columns(*given)).astype(bool)


class Labeller:
    """A CRF and a small network, whose errors differ."""

    def __init__(self, readings, tags, entries):
        """`readings` and `tags` are of the same sentences: GSD's own cut, then wapic's."""
        numbers = {tag: n for n, tag in enumerate(Counter(e.jieba for e in entries.values()), 1)}
        alone = {tag: n for n, tag in enumerate(Counter(e.lac for e in entries.values()), 1)}
        self.lexicon = WordClasses.of(
            {w: (numbers[e.jieba], alone[e.lac]) for w, e in entries.items()}
        )
        parts = [self._columns(reading) for reading in readings]
        folds = [owners(r.tokens.bounds) * _FOLDS // (len(r.tokens.bounds) - 1) for r in readings]
        columns, folds, tags = np.hstack(parts), np.concatenate(folds), np.concatenate(tags)
        for fold in range(_FOLDS):
            held = columns[:, folds == fold]
            others = columns[WORD, folds != fold], tags[folds != fold]
            WordClasses.counted(*others, len(LABELS)).fill(held)
            columns[:, folds == fold] = held
        self.classes = WordClasses.counted(columns[WORD], tags, len(LABELS))
        bounds = bounds_of(np.concatenate([np.diff(r.tokens.bounds) for r in readings]))
        blank = TemplateCRF(LABELS, TEMPLATES + _OPINIONS)
        self.crf = blank.trained(columns, bounds, tags, _TRAINING, min_freq=3)
        pieces = np.split(columns, [parts[0].shape[1]], axis=1)
        inputs = np.vstack(list(map(_inputs, readings, pieces)))
        self.network = MLPClassifier(
            (128,), alpha=0.01, batch_size=256, learning_rate_init=0.002, max_iter=5, random_state=0
        )
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            self.network.fit(inputs[tags != UNKNOWN], tags[tags != UNKNOWN])

    def _columns(self, reading):
        tokens, lac, ctb = reading
        columns = spelling_columns(tokens, CLASS_COLUMNS + 7)
        columns[[JIEBA, ALONE]] = self.lexicon.find(columns[WORD])
        ctb = ctb.astype(np.float32)
        columns[CTB] = ctb.argmax(axis=1)
        second = np.argpartition(ctb, -2, axis=1)[:, -2]
        columns[CTB_DOUBT] = np.where(ctb.max(axis=1) < np.log(0.9), second, -1)
        first, last = (
            np.exp(lac[at].astype(np.float32)) for at in (tokens.starts, tokens.ends - 1)
        )
        columns[LAC_FIRST], columns[LAC_LAST] = first.argmax(axis=1), last.argmax(axis=1)
        shares = (first + last).reshape(len(first), -1, 2).sum(axis=2) / 2
        columns[LAC] = 3 * shares.argmax(axis=1) + np.digitize(shares.max(axis=1), [0.6, 0.9])
        return columns

    def tag(self, reading):
        tags = []
        for texts in batches(reading.tokens.bounds, 50_000):
            part = reading.part(*texts)
            columns = self._columns(part)
            self.classes.fill(columns)
            shares = self.crf.marginals(columns, part.tokens.bounds)[:, : len(LABELS)]
            scores = np.log(shares[:, self.network.classes_] + 1e-7) * (1 - _SHARE_OF_THE_NETWORK)
            shares = self.network.predict_proba(_inputs(part, columns))
            scores += np.log(shares + 1e-7) * _SHARE_OF_THE_NETWORK
            tags.append(self.network.classes_[scores.argmax(axis=1)])
        return np.concatenate(tags)


def _inputs(reading, columns):
    tokens, lac, ctb = reading
    roots = (ctb, lac[tokens.starts], lac[tokens.ends - 1])
    ctb, first, last = (np.exp(scores.astype(np.float32) / 2) for scores in roots)
    major, length, jieba = (
        np.eye(size, dtype=np.float32)[columns[column] % size]
        for column, size in ((MAJOR, len(LABELS) + 1), (LENGTH, 8), (JIEBA, 60))
    )
    before = np.roll(np.hstack([ctb, last, major]), 1, axis=0)
    after = np.roll(np.hstack([ctb, first, major]), -1, axis=0)
    return np.hstack([before, ctb, first, last, major, length, jieba, after])
