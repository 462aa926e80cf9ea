"""Segmented texts as spaced lines, or as a table."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from wenmai.language.segmentation import Segmentation

if TYPE_CHECKING:
    from pandas import DataFrame

    from wenmai.language.tagging.tagger import Tagger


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
