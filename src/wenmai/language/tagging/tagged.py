"""Reading tagged text: CoNLL-U, lines of word/TAG, or a word and its tag on each line."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path

from wenmai.crf.columns import tidied
from wenmai.errors import WenmaiError, require_choice
from wenmai.files.conllu import parse_conllu
from wenmai.files.log import ReadLog
from wenmai.files.plain import decode, split_lines
from wenmai.files.walk import walk

# A sentence's words, each with its tag. An empty tag is unknown.
Sentence = list[tuple[str, str]]

COLUMNS = ("upos", "xpos")
_SAMPLE_LINES = 200


def read_tagged(
    paths: str | Path | Sequence[str | Path], column: str = "upos", encoding: str | None = None
) -> list[Sentence]:
    """Return the sentences of the files, folders and archives `paths`, as (word, tag) pairs.

    `column` chooses the tags of CoNLL-U. `encoding` is detected by default.

    Example:
        >>> _ = Path("tagged.txt").write_text("tea/N cools/V")
        >>> wenmai.language.tagging.read_tagged("tagged.txt")
        [[('tea', 'N'), ('cools', 'V')]]
    """
    require_choice("CoNLL-U tag column", column.lower(), COLUMNS)
    sentences = []
    for source in walk(paths, ReadLog()):
        text = decode(source.data, source.name, encoding)
        found = list(parse_tagged(text, source.name, column.lower()))
        if not any(tag for sentence in found for _, tag in sentence):
            raise WenmaiError(
                f"{source.name} holds no tags. Give lines of word/TAG, or CoNLL-U with its "
                f"{column.upper()} column filled; `label=` chooses between upos and xpos."
            )
        sentences += found
    return sentences


def _sample(lines: list[str]) -> list[str]:
    return [line for line in lines[:_SAMPLE_LINES] if line.strip() and line[0] != "#"]


def parse_tagged(text: str, name: str, column: str = "upos") -> Iterator[Sentence]:
    lines = split_lines(text.lstrip("\ufeff"))
    sample = _sample(lines)
    tokens = [token for line in sample for token in line.split()]
    separator = max("/_", key=lambda sign: sum(sign in token[1:-1] for token in tokens))
    if sum(separator in token[1:-1] for token in tokens) > len(tokens) / 2:
        yield from _joined(lines, name, separator)
    elif any(line.split()[0] == "1" and len(line.split()) >= 10 for line in sample):
        for sentence in parse_conllu(text, name):
            tagged = [(token.form, getattr(token, column)) for token in sentence.tokens]
            yield [(word, "" if tag == "_" else tag) for word, tag in tagged]
    elif _are_pairs(_sample(rows := split_lines(tidied(text, name)[0]))):
        yield from _vertical(rows, name)
    else:
        yield from _joined(lines, name, separator)


def _joined(lines: list[str], name: str, separator: str) -> Iterator[Sentence]:
    for number, line in enumerate(lines, 1):
        sentence = []
        for token in line.split():
            word, _, tag = token.rpartition(separator)
            if not word or not tag:
                raise WenmaiError(
                    f"{name}, line {number}: {token[:40]!r} is not word{separator}TAG. "
                    "Give each word its tag, with spaces between the words; "
                    "or put a word and its tag, and no other column, on each line."
                )
            sentence.append((word, tag))
        if "]" in line:
            sentence = _without_brackets(sentence)
        if sentence:
            yield sentence


def _without_brackets(sentence: Sentence) -> Sentence:
    """Drop the brackets that the People's Daily corpus puts round `[中央/n 电视台/n]nt`."""
    opened = None
    for place, (word, tag) in enumerate(sentence):
        if len(word) > 1 and word[0] == "[":
            opened = place
        if opened is not None and "]" in tag[1:]:
            sentence[place] = word, tag.partition("]")[0]
            sentence[opened] = sentence[opened][0][1:], sentence[opened][1]
            opened = None
    return sentence


def _cells(line: str) -> list[str]:
    return [cell.strip() for cell in line.strip().split("\t" if "\t" in line else None)]


def _are_pairs(sample: list[str]) -> bool:
    """Tell (word, tag) lines from two untagged words, by short codes or repeats in column two."""
    if any(len(_cells(line)) != 2 for line in sample):
        return False
    tags = [_cells(line)[1] for line in sample]
    return all(tag.isascii() for tag in tags) or len(set(tags)) <= len(tags) / 2


def _vertical(lines: list[str], name: str) -> Iterator[Sentence]:
    for is_filled, block in groupby(enumerate(lines, 1), lambda item: bool(item[1].strip())):
        sentence = []
        for number, line in block if is_filled else ():
            cells = _cells(line)
            if len(cells) == 2:
                sentence.append((cells[0], cells[1]))
            elif line[0] != "#":
                raise WenmaiError(f"{name}, line {number} must hold one word and its tag.")
        if sentence:
            yield sentence
