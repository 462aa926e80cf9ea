"""A corpus in the formats of other tools: CoNLL-U, vertical text and a document-term matrix."""

import re
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple
from xml.sax.saxutils import escape

import numpy as np
import pandas as pd

from wenmai.corpus.corpus import Corpus, ShardTokens
from wenmai.corpus.source import as_corpus
from wenmai.errors import WenmaiError, require_choice
from wenmai.files.atomic import replacing
from wenmai.files.destination import text_output
from wenmai.files.output import write_table
from wenmai.mining.annotation import TAGS, lemmas_of, tags_of, written_forms
from wenmai.mining.frequency import ranked
from wenmai.text.sentences import sentence_spans

FORMATS = ("conllu", "vertical", "mtx", "csv", "xlsx", "jsonl")
_SUFFIXES = {"vrt": "vertical", "vert": "vertical", "conll": "conllu"}
# A table with a column for each word holds no more cells than this.
MOST_CELLS = 20_000_000


class _Document(NamedTuple):
    """By token: form, lemma, tag, offsets, and whether a space follows. `cuts` part sentences."""

    metadata: dict[str, str]
    tokens: list[tuple[str, str, str, int, int, bool]]
    cuts: list[int]


def _one_line(text: str) -> str:
    return " ".join(text.split())


def _shard_documents(corpus: Corpus, tokens: ShardTokens, tagged: bool) -> Iterator[_Document]:
    shard, layer = corpus.snapshot.shards[tokens.shard], corpus.snapshot.word_layers[tokens.shard]
    places, written = written_forms(corpus, tokens)
    forms = np.array(list(map(_one_line, written)), object)[places]
    lemmas = tags = np.full(len(forms), "_", object)
    if tagged and len(forms):
        numbers = tags_of(corpus, tokens)
        places, names = lemmas_of(corpus, tokens, numbers)
        lemmas = np.array([_one_line(name) or "_" for name in names], object)[places]
        tags = np.array(TAGS, object)[numbers]
    starts, ends = (at[tokens.places].astype(np.int64) for at in (layer.starts, layer.ends))
    is_spaced = np.append(
        shard.debris.to_clean(starts[1:]) > shard.debris.to_clean(ends[:-1]), True
    )
    rows = tokens.documents - corpus.snapshot.firsts[tokens.shard]
    origins = shard.bounds[rows].repeat(np.diff(tokens.bounds))
    starts, ends = starts - origins, ends - origins
    cells = {name: corpus.column(name).cells(tokens.documents) for name in corpus.columns}
    for place, (first, end) in enumerate(pairwise(tokens.bounds.tolist())):
        columns = [c[first:end].tolist() for c in (forms, lemmas, tags, starts, ends, is_spaced)]
        openings = [start for start, _ in sentence_spans(shard.text(rows[place]))]
        cuts = sorted({0, *starts[first:end].searchsorted(openings).tolist(), end - first})
        metadata = {name: _one_line(str(c[place])) for name, c in cells.items() if c[place]}
        yield _Document(metadata, list(zip(*columns, strict=True)), cuts)


def _name(column: str) -> str:
    name = re.sub(r"\W+", "_", column)
    return name if name[:1].isalpha() else f"_{name}"


def _conllu(document: _Document, number: int) -> Iterator[str]:
    """The format has no place for a document without words."""
    if document.tokens:
        yield f"# newdoc id = {document.metadata.get('id', number)}\n"
        for name, value in document.metadata.items():
            if name != "id":
                yield f"# meta::{_name(name)} = {value}\n"
    for count, (first, end) in enumerate(pairwise(document.cuts), 1):
        tokens = document.tokens[first:end]
        text = "".join([token[0] + " " * token[5] for token in tokens]).rstrip()
        yield f"# sent_id = {number}-{count}\n# text = {text}\n"
        for place, (form, lemma, tag, start, stop, is_spaced) in enumerate(tokens, 1):
            misc = f"{'' if is_spaced else 'SpaceAfter=No|'}TokenRange={start}:{stop}"
            yield f"{place}\t{form}\t{lemma}\t{tag}\t_\t_\t_\t_\t_\t{misc}\n"
        yield "\n"


def _vertical(document: _Document, _: int) -> Iterator[str]:
    attributes: dict[str, str] = {}
    for column, value in document.metadata.items():
        name = _name(column)
        while name in attributes:
            name += "_"
        attributes[name] = escape(value, {'"': "&quot;"})
    yield "<text" + "".join(f' {name}="{value}"' for name, value in attributes.items()) + ">\n"
    for first, end in pairwise(document.cuts):
        lines = [
            form if tag == "_" else f"{form}\t{tag}\t{lemma}"
            for form, lemma, tag, *_ in document.tokens[first:end]
        ]
        yield "<s>\n" + escape("\n".join(lines)) + "\n</s>\n"
    yield "</text>\n"


def _counts(corpus: Corpus, content: bool, least: int, top: int | None) -> tuple:
    counts = corpus.matrix(content)
    totals = counts.sum(axis=0)
    words = ranked(np.flatnonzero(totals >= max(1, least)), totals, top)
    return counts[:, words], corpus.vocabulary.texts(words)


def document_terms(
    corpus: Corpus | str | Path, content: bool = False, least: int = 1, top: int | None = None
) -> pd.DataFrame:
    """Counts, with a row for each document and a column for each word, the commonest first.

    The first column, `document id`, cannot be taken for a word's.
    """
    corpus = as_corpus(corpus)
    counts, words = _counts(corpus, content, least, top)
    if len(corpus) * len(words) > MOST_CELLS:
        raise WenmaiError(
            f"{len(corpus):,} documents by {len(words):,} words is too large for a table. "
            "Write the sparse format with -o FILE.mtx, or keep fewer words with --top."
        )
    table = pd.DataFrame(counts.toarray(), columns=words)
    table.insert(0, "document id", corpus.ids(corpus.numbers), allow_duplicates=True)
    return table


def _write_matrix_market(corpus: Corpus, path: Path, counts: object, words: list[str]) -> None:
    from scipy.io import mmwrite

    with replacing(path) as draft, draft.open("wb") as stream:
        mmwrite(stream, counts, field="integer", symmetry="general")
    write_table(corpus.documents(), path.with_suffix(".documents.csv"))
    with text_output(path.with_suffix(".words.txt")) as lines:
        lines.writelines(f"{word}\n" for word in words)


def export(
    corpus: Corpus | str | Path,
    path: str | Path | None = None,
    form: str | None = None,
    tags: bool = True,
    content: bool = False,
    least: int = 1,
    top: int | None = None,
) -> None:
    """Write to `path` or standard output. Without `form`, the file's suffix decides.

    `conllu` and `vertical` hold every token, with `tags` and lemmas. The other forms hold the
    counts of `document_terms`; `mtx` has its rows and columns named in two files beside it.
    """
    corpus = as_corpus(corpus)
    suffix = Path(path or "").suffix.lower().lstrip(".")
    form = form or _SUFFIXES.get(suffix, suffix)
    if not form:
        raise WenmaiError(f"Name a format with --format: {', '.join(FORMATS)}.")
    require_choice("export format", form, FORMATS)
    if form in ("conllu", "vertical"):
        if content or least > 1 or top:
            raise WenmaiError("--content, --least and --top apply to a matrix only.")
        lines = _conllu if form == "conllu" else _vertical
        documents = (d for part in corpus.tokens() for d in _shard_documents(corpus, part, tags))
        with text_output(path) as stream:
            for number, document in zip(corpus.numbers.tolist(), documents, strict=True):
                stream.write("".join(lines(document, number)))
    elif form != "mtx":
        table = document_terms(corpus, content, least, top)
        if form == "xlsx" and table.shape[1] > 16_384:
            raise WenmaiError("Excel holds 16,384 columns. Keep fewer words with --top.")
        write_table(table, path, form)
    elif path is None or str(path) == "-":
        raise WenmaiError("A sparse matrix needs files: add -o FILE.mtx.")
    else:
        _write_matrix_market(corpus, Path(path), *_counts(corpus, content, least, top))
