"""Segmenting as the command does it. The corpus's modules load only if they are needed."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from wenmai.files.options import NO_COLUMN, ReadOptions
from wenmai.files.plain import split_lines, with_line_feeds
from wenmai.language.chinese.model import WordModel
from wenmai.language.lines import spaced_lines
from wenmai.language.segmenter import Segmenter

if TYPE_CHECKING:
    from wenmai.corpus.source import Source
    from wenmai.language.tagging.tagger import Tagger


def listed_words(paths: Sequence[str | Path]) -> list[str]:
    if not paths:
        return []
    from wenmai.files.lists import read_words

    return [word for path in paths for word in read_words(path)]


def raw_texts(paths: Sequence[str | Path], encoding: str | None = None) -> Iterator[str]:
    """Yield the texts of files and corpora. Of a corpus, those are its authors' own words."""
    from wenmai.corpus.corpus import Corpus
    from wenmai.corpus.source import open_source

    source = open_source(list(map(Path, paths)))
    for part in source.parts:
        documents = source.read(part, ReadOptions(encoding=encoding, date=NO_COLUMN))
        yield from part.own_texts() if isinstance(part, Corpus) else (d.text for d in documents)


def open_segmenter(
    model: str | Path | WordModel | None = None,
    word_lists: Sequence[str | Path] = (),
    method: str = "crf",
) -> Segmenter:
    """Return the segmenter of the file or corpus `model`, with the words of `word_lists`."""
    if isinstance(model, str | Path) and Path(model).is_dir():
        from wenmai.corpus.catalogue import read_catalogue
        from wenmai.files.corpus_folder import DATA

        model = Path(model, DATA, read_catalogue(Path(model)).segmenter)
    return Segmenter(model, listed_words(word_lists), method)


def segmented_lines(
    given: "Source | str", segmenter: Segmenter, tagger: "Tagger | None", fine: bool
) -> Iterator[str]:
    """Yield spaced words, a line for each document of a source or each line of a text."""
    if fine:
        texts = (
            split_lines(given)
            if isinstance(given, str)
            else (d.text for d in given.documents(True))
        )
        return (" ".join(segmenter.segment_for_search(text)) + "\n" for text in texts)
    if not isinstance(given, str):
        from wenmai.workflows.segmenting import document_lines

        return document_lines(given, segmenter, tagger)
    if tagger is None:
        return segmenter.segment_lines(with_line_feeds(given))
    return spaced_lines(segmenter.segment_many(split_lines(given)), tagger)
