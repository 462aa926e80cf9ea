"""Reading segmented text, and scoring a segmentation against it."""

import re
from collections.abc import Callable, Sequence
from itertools import chain, islice
from pathlib import Path

import numpy as np

from wenmai.errors import WenmaiError
from wenmai.files.conllu import parse_conllu
from wenmai.files.plain import read_text, split_lines
from wenmai.metrics import precision_recall_f1
from wenmai.text.characters import fold
from wenmai.text.codes import bounds_of

_SAMPLE_LINES = 200
_CHARACTER_TAG = re.compile("[BMIES]|B[123]", re.IGNORECASE)
_BRACKETED_TAG = re.compile(r"(?<=.)\([A-Za-z][\w,+]*\)$")
_JOINED_TAG = re.compile(r".[/_].")


def _from_characters(rows: list[list[str]]) -> list[list[str]]:
    """Read lines of a character and its tag, such as B or E. A blank line ends a sentence."""
    sentences: list[list[str]] = [[]]
    for row in rows:
        if not row:
            sentences.append([])
        elif row[-1].upper() in ("B", "B1", "S") or not sentences[-1]:
            sentences[-1].append(row[0])
        else:
            sentences[-1][-1] += row[0]
    return list(filter(None, sentences))


def _sentences(text: str, name: str) -> list[list[str]]:
    rows = [line.split() for line in split_lines(text)]
    sample = list(islice(filter(None, rows), _SAMPLE_LINES))
    tokens = list(chain.from_iterable(sample))

    def mostly(pattern: re.Pattern[str]) -> bool:
        return sum(bool(pattern.search(token)) for token in tokens) > len(tokens) / 2

    if any(
        len(row) >= 10 and row[0] == "1" and row[6].strip("_0123456789") == "" for row in sample
    ):
        return [sentence.words for sentence in parse_conllu(text, name)]
    if all(len(row) > 1 and _CHARACTER_TAG.fullmatch(row[-1]) for row in sample):
        return _from_characters(rows)
    if mostly(_BRACKETED_TAG):
        return [[_BRACKETED_TAG.sub("", token) for token in row] for row in rows if row]
    is_vertical = all(len(row) == 2 and row[1].isascii() and row[1][0].isalpha() for row in sample)
    if mostly(_JOINED_TAG) or is_vertical:
        from wenmai.language.tagging.tagged import parse_tagged

        return [[word for word, _ in words] for words in parse_tagged(text, name)]
    return list(filter(None, rows))


def read_segmented(path: str | Path, encoding: str | None = None) -> list[list[str]]:
    """Read sentences from CoNLL-U, a character or a word to a line, or words split by spaces.

    The words may have tags, as word/TAG, word_TAG or word(TAG).
    """
    sentences = _sentences(read_text(path, encoding), str(path))
    if not any(len(words) > 1 for words in sentences):
        raise WenmaiError(
            f"{path} holds no segmented text. Give a sentence a line, with spaces between words."
        )
    return sentences


def score_words(
    gold: Sequence[Sequence[str]],
    found: Sequence[Sequence[str]],
    is_known: Callable[[str], bool] | None = None,
) -> dict[str, float]:
    """Score words, which are right if their spans are gold. `is_known` is asked of folded words."""

    def spans(sentences: Sequence[Sequence[str]]) -> np.ndarray:
        bounds = bounds_of(len("".join(word.split())) for words in sentences for word in words)
        return bounds[:-1] << 32 | bounds[1:]

    truth, guesses = spans(gold), spans(found)
    right = np.isin(truth, guesses)
    scores = precision_recall_f1(right.sum(), len(guesses), len(truth))
    scores = {"f1": scores["f1"]} | scores
    if is_known:
        words = fold("\n".join(chain.from_iterable(gold))).split("\n")
        unknown = np.array([not is_known(word) for word in words])
        scores["oov_rate"] = unknown.mean()
        scores["oov_recall"] = right[unknown].mean() if unknown.any() else np.nan
    return {name: float(value) for name, value in scores.items()} | {"words": len(truth)}
