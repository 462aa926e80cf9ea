"""The openly licensed text and word lists, and a cache for what the teachers say about them."""

import argparse
import hashlib
import random
import re
from itertools import pairwise
from pathlib import Path

import numpy as np

from benchmarks.common import lines_of
from wenmai.files.models import SHIPPED
from wenmai.language.tagging.tokens import TaggerTokens
from wenmai.text.characters import SPACE, tables
from wenmai.text.codes import pack, to_text

# How many characters to take from each file. Wikipedia comes first.
WIKIPEDIA = {
    "hans-wikipedia-articles": 750_000,
    "hans-wikipedia-cmrc": 600_000,
    "hant-wikipedia-drcd": 900_000,
    "hans-wikipedia-xquad": 70_000,
}
OTHERS = {
    "hans-news-ntrex": 100_000,
    "hant-news-ntrex": 100_000,
    "hant-transcripts": 450_000,
    "hant-everyday-moztw": 140_000,
    "hans-dialogue-kdconv": 250_000,
    "mixed-everyday-tatoeba": 200_000,
    "hans-laws": 200_000,
}
_SENTENCE = re.compile(r"[^。！？]+[。！？]*[”」』）]*")
_LONGEST = 250


def options(description, name):
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--data", type=Path, required=True, help="the folder of data sets")
    parser.add_argument("--cache", type=Path, help="a folder that keeps the teachers' scores")
    parser.add_argument("--output", type=Path, default=SHIPPED / f"{name}.safetensors")
    return parser.parse_args()


def raw_sentences(data, amounts):
    taken = []
    for name, amount in amounts.items():
        lines = lines_of(data / f"zh/raw/{name}.txt.gz")
        sentences = [found.strip() for line in lines for found in _SENTENCE.findall(line)]
        sentences = [text for text in dict.fromkeys(sentences) if 1 < len(text) <= _LONGEST]
        random.Random(0).shuffle(sentences)
        taken += sentences[: np.searchsorted(np.cumsum(list(map(len, sentences))), amount)]
    return taken


def word_list(data, name):
    """Rows of a lexicon: the word, its count, and its tag or domain."""
    return [line.split("\t") for line in lines_of(data / f"zh/lexicon/{name}.tsv.gz")]


def asked(teacher, texts, cache):
    """`teacher(texts)`, kept in the folder `cache` if there is one."""
    if cache is None:
        return teacher(texts)
    path = cache / f"{teacher.__name__}-{hashlib.sha1(repr(texts).encode()).hexdigest()}.npy"
    if not path.exists():
        cache.mkdir(parents=True, exist_ok=True)
        np.save(path, teacher(texts))
    return np.load(path)


def tokens_at(texts, begins):
    """The words that start at `begins` or after white space, which is left out."""
    codes, bounds = pack(texts)
    is_space = tables().classes[codes] == SPACE
    edges = begins | is_space | np.roll(is_space, 1)
    edges[bounds[:-1]] = True
    starts = np.flatnonzero(edges)
    ends = np.append(starts[1:], len(codes))
    starts, ends = starts[~is_space[starts]], ends[~is_space[starts]]
    return TaggerTokens(codes, starts, ends, np.searchsorted(starts, bounds))


def words_of(tokens):
    text = to_text(tokens.codes)
    spans = zip(tokens.starts.tolist(), tokens.ends.tolist(), strict=True)
    return [text[start:end] for start, end in spans]


def sentences_of(tokens):
    words, bounds = words_of(tokens), tokens.bounds.tolist()
    return [words[first:end] for first, end in pairwise(bounds)]
