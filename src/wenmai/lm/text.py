"""Text for language models: a sentence a line, in documents."""

import re
from collections.abc import Iterable, Sequence
from itertools import compress, pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from wenmai.errors import WenmaiError, require_choice
from wenmai.files.options import NO_COLUMN, ReadOptions
from wenmai.files.plain import read_lines
from wenmai.files.tables import Table, column_key, is_table, read_table, read_tables
from wenmai.files.walk import ARCHIVES, suffix_of
from wenmai.lm.names import BOUNDARIES
from wenmai.text.characters import HAN, PHONETIC, spell, tables
from wenmai.text.codes import bounds_of, ranges, to_codes
from wenmai.text.given import listed_texts

if TYPE_CHECKING:
    from wenmai.corpus.corpus import Corpus

TEXT_COLUMNS = ("text", "sentence")
ID_COLUMNS = ("doc", "doc_id", "document", "id", "_id")
_TABBED_SUFFIXES = (".tsv", ".tab")
_PLAIN_SUFFIXES = ("", ".txt", ".text", ".md")
_SAMPLE = 1000
_HEADER_LINES = 10
_ID = re.compile(r"\s*[!-~]+\s*")
_QUOTED = re.compile(r'\s*".*"\s*')


class Documents(NamedTuple):
    """Document `i` is `sentences[bounds[i] : bounds[i + 1]]`, and the `i`th of any `corpus`.

    Example:
        >>> wenmai.lm.Documents.of([["it left", "it came back"], ["it sank"]]).bounds.tolist()
        [0, 2, 3]
    """

    sentences: Sequence[str]
    bounds: np.ndarray
    corpus: "Corpus | None" = None

    @classmethod
    def of(cls, documents: Iterable[Sequence[str]]) -> "Documents":
        """Return documents from the sentences of each."""
        listed = list(filter(None, map(listed_texts, documents)))
        sentences = [sentence for document in listed for sentence in document]
        return cls(sentences, bounds_of(map(len, listed)))

    @classmethod
    def grouped(cls, sentences: Sequence[str], ids: Sequence | np.ndarray) -> "Documents":
        """Return documents that end where the id changes, without the empty sentences."""
        kept = np.fromiter(map(bool, map(str.strip, sentences)), bool, len(sentences))
        labels = (ids if isinstance(ids, np.ndarray) else np.array(ids, object))[kept]
        changes = np.flatnonzero(labels[1:] != labels[:-1]) + 1
        bounds = np.unique(np.concatenate([[0], changes, [len(labels)]]))
        return cls(list(compress(sentences, kept.tolist())), bounds)

    def take(self, documents: np.ndarray) -> "Documents":
        places, bounds = ranges(self.bounds[documents], self.bounds[documents + 1])
        return Documents([self.sentences[place] for place in places], bounds)

    def likely_unit(self) -> str:
        """Return "character" for Chinese or Japanese that has not been cut into words."""
        sample = self.sentences[:: len(self.sentences) // _SAMPLE + 1]
        codes = to_codes("".join(sample))
        if not (codes > 0x3000).any():
            return "word"
        unspaced = np.isin(tables().classes[codes], (HAN, PHONETIC)).sum()
        gaps = sum(len(sentence.split()) - 1 for sentence in sample)
        return "character" if unspaced > 4 * gaps else "word"


def _column_names(reading: ReadOptions) -> tuple[Sequence[str], Sequence[str]]:
    texts = [reading.text] if reading.text else TEXT_COLUMNS
    return texts, ID_COLUMNS if reading.id in (None, NO_COLUMN) else [reading.id or ""]


def _of_table(table: Table, reading: ReadOptions) -> Documents:
    texts, ids = _column_names(reading)
    sentences = table[table.require(*texts, option="text")]
    name = reading.id != NO_COLUMN and (table.require if reading.id else table.find)(*ids)
    return Documents.grouped(sentences, table[name] if name else np.zeros(len(sentences)))


def _has_header(lines: list[str], reading: ReadOptions) -> bool:
    """Return whether a row near the top names both a text column and an id column."""
    rows = (set(map(column_key, re.split(r'[\t,;"]', line))) for line in lines[:_HEADER_LINES])
    texts, ids = (set(map(column_key, names)) for names in _column_names(reading))
    return any(row & texts and row & ids for row in rows)


def _has_id_column(lines: list[str], name: str, is_tsv: bool) -> bool:
    """Return whether lines begin with an id. Refuse other columns, which would be learnt."""
    sample = map(str.strip, lines[:: len(lines) // _SAMPLE + 1])
    rows = [line.split("\t") for line in sample if line]
    tabbed = [row for row in rows if len(row) > 1]
    if 2 * len(tabbed) <= len(rows) and not (is_tsv and rows):
        return False
    pairs = (row for row in tabbed if len(row) == 2)
    usual = [first for first, second in pairs if _ID.fullmatch(first) or not _ID.fullmatch(second)]
    if 2 * len(usual) <= len(tabbed):
        raise WenmaiError(
            f"{name} looks like a table, but its lines are not an id, a tab and a sentence. Name "
            'its columns `doc` and `text` in a header, or use `boundaries="blank"` for plain text.'
        )
    return True


def _split_ids(lines: list[str], name: str, separator: str | None) -> Documents:
    ids, sentences = [], []
    for number, line in enumerate(lines, 1):
        fields = line.split(separator, 1)
        if len(fields) == 1 and separator and line.strip():
            raise WenmaiError(
                f"{name}, line {number}: other lines begin with an id and a tab, and this one "
                'does not. Give it an id, or use `boundaries="blank"` if there are no ids.'
            )
        if len(fields) == 2 and line.strip():
            if separator and line.startswith('"'):
                fields = [
                    field.strip()[1:-1].replace('""', '"') if _QUOTED.fullmatch(field) else field
                    for field in fields
                ]
            ids.append(fields[0].strip())
            sentences.append(fields[1])
    return Documents.grouped(sentences, ids)


def _of_file(path: Path, boundaries: str, reading: ReadOptions) -> Documents:
    suffix, names = suffix_of(path.name), [name for some in _column_names(reading) for name in some]
    is_named = reading.text or reading.id not in (None, NO_COLUMN)
    if is_table(path) and (is_named or suffix not in _TABBED_SUFFIXES):
        table = read_table(path, names, encoding=reading.encoding, sheet=reading.sheet)
        return _of_table(table, reading)
    lines = read_lines(path, reading.encoding)
    if boundaries != "blank" and _has_header(lines, reading):
        table = read_tables("\n".join(lines).encode(), str(path), names, "utf-8")[0]
        return _of_table(table, reading)
    if boundaries == "column":
        return _split_ids(lines, str(path), None)
    if boundaries == "auto" and _has_id_column(lines, str(path), suffix == ".tsv"):
        return _split_ids(lines, str(path), "\t")
    blank = ~np.fromiter(map(bool, map(str.strip, lines)), bool, len(lines))
    return Documents.grouped(lines, np.cumsum(blank))


def _is_running_text(path: Path) -> bool:
    """Return whether this is a folder, an archive, or a format such as PDF that has no lines."""
    if (suffix := suffix_of(path.name)) in _PLAIN_SUFFIXES or is_table(path):
        return path.is_dir()
    from wenmai.files.formats.choose import SUFFIXES

    return path.is_dir() or suffix in SUFFIXES or suffix in ARCHIVES


def _of_corpus(corpus: "Corpus") -> Documents:
    """Return a corpus's sentences, with its words as they are written, or as their aliases say."""
    from wenmai.mining.tokens import sentence_bounds, written_forms

    aliases = {spell(alias): word for alias, word in corpus.aliases.items()}
    sentences, numbers = [], []
    for tokens in corpus.tokens():
        places, forms = written_forms(corpus, tokens)
        forms = ["_".join(aliases.get(spell(form), form).split()) for form in forms]
        words = np.array([*forms, ""], object)[np.where(tokens.words < 0, -1, places)].tolist()
        cuts = sentence_bounds(corpus, tokens)
        sentences += [" ".join(filter(None, words[a:b])) for a, b in pairwise(cuts.tolist())]
        numbers += tokens.documents.repeat(np.diff(cuts.searchsorted(tokens.bounds))).tolist()
    filled = corpus.only(np.array(list(compress(numbers, sentences)), np.int64))
    return Documents.grouped(sentences, numbers)._replace(corpus=filled)


def _with_words(text: Documents, name: object) -> Documents:
    if not text.sentences:
        raise WenmaiError(f"{name} has no words. Give text with one sentence a line.")
    return text


def _of_source(given: Any, boundaries: str) -> Documents:
    from wenmai.corpus.source import open_source

    source, texts = open_source(given), []
    for part in source.parts:
        if isinstance(part, Table):
            texts.append(_of_table(part, source.reading))
        elif not isinstance(part, list) or any(map(_is_running_text, part)):
            return _of_corpus(source.corpus)
        else:
            texts += [_with_words(_of_file(p, boundaries, source.reading), p) for p in part]
    if len(texts) == 1:
        return texts[0]
    return Documents.of(text.sentences[a:b] for text in texts for a, b in pairwise(text.bounds))


def are_sentences(text: Any) -> bool:
    """Return whether this is strings in a list, a Series or the like, and no other source."""

    def is_source(item: Any) -> bool:
        return isinstance(item, Path | Documents) or hasattr(item, "columns")

    if is_source(text) or isinstance(text, str) or not isinstance(text, Iterable):
        return False
    return not (isinstance(text, Sequence) and any(map(is_source, text[:1])))


def read_text(source: Any, boundaries: str = "auto") -> Documents:
    """Return the sentences of any `source`, in documents. Strings in a list are sentences.

    A text file has a sentence a line, and a table one a row. `boundaries` says what marks a file's
    documents: a leading id "column", or "blank" lines. "auto" looks for an id and a tab.

    Example:
        >>> wenmai.lm.read_text(wenmai.open_source(["我住台中。他呢？"]).corpus).sentences
        ['我 住 台中 。', '他 呢 ？']
    """
    require_choice("kind of boundaries", boundaries, BOUNDARIES)
    if are_sentences(source):
        sentences = listed_texts(source)
        text = Documents.grouped(sentences, np.zeros(len(sentences)))
    else:
        text = source if isinstance(source, Documents) else _of_source(source, boundaries)
    return _with_words(text, "The text")
