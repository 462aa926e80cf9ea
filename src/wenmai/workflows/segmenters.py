"""Segmenting as the command does it. The corpus's modules load only if they are needed."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from wenmai.files.options import NO_COLUMN, ReadOptions
from wenmai.language.chinese.model import WordModel
from wenmai.language.segmentation import Segmentation
from wenmai.language.segmenter import Segmenter

if TYPE_CHECKING:
    from pandas import DataFrame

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


def word_table(
    cut: Segmentation, tagger: "Tagger | None", source: Segmentation | None = None
) -> "DataFrame":
    """Return each text's `words`, their `spans` in it or in `source`, and any `tags`."""
    from pandas import DataFrame

    columns = {"words": list(cut), "spans": list(map((source or cut).spans, range(len(cut))))}
    tags = {"tags": tagger.tag_segmented(cut)} if tagger else {}
    return DataFrame(columns | tags, dtype=object)


def spaced_lines(cut: Segmentation, tagger: "Tagger | None") -> Iterator[str]:
    """Yield a line for each text: its words, or word/TAG, with a space between."""
    if tagger is None:
        return (" ".join(words) + "\n" for words in cut)
    pairs = zip(cut, tagger.tag_segmented(cut), strict=True)
    return (" ".join(map("{}/{}".format, words, tags)) + "\n" for words, tags in pairs)
