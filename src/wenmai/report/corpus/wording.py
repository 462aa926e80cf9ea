"""A corpus's frequent, key and newly found words, and lines that show them in use."""

import numpy as np
import pandas as pd

from wenmai.corpus.corpus import Corpus
from wenmai.corpus.hits import Hits, find
from wenmai.mining.distribution import own_hits
from wenmai.mining.frequency import words
from wenmai.mining.keyness import GENERAL, keywords
from wenmai.mining.kwic import hit_table
from wenmai.report.cloud import cloud
from wenmai.report.figures import bars
from wenmai.report.page import Section, note, short_ids, side_by_side, table

_IN_CLOUD, _IN_TABLE, _FOLLOWED, _LINES = 110, 20, 5, 5
_SPARE, _MANY_DOCUMENTS = 5, 10
_CHINESE_WIDTH, _ENGLISH_WIDTH = 24, 48


def _readable(listed: pd.DataFrame, count: int) -> pd.DataFrame:
    """Return the first words, without single characters if there are enough longer ones."""
    longer = listed[np.array([len(word) > 1 for word in listed["word"]], bool)]
    return (longer if len(longer) >= _IN_TABLE else listed).head(count)


def _frequent(corpus: Corpus) -> Section:
    frequent = _readable(words(corpus, content=True, top=_SPARE * _IN_CLOUD), _IN_CLOUD)
    if frequent.empty:
        return Section("Frequent words", [])
    top, counts = frequent.head(_IN_TABLE), frequent["count"].to_numpy()
    blocks = [
        cloud(list(frequent["word"]), counts, "The most frequent content words."),
        side_by_side(
            bars(top, "word", "count").html("The first of them, by count."),
            table(top.drop(columns="range"), "The same words, with their spread."),
        ),
        note(
            "Function words, numbers and most single characters are left out here. Dispersion is "
            "1 minus Gries's DP: near 1 for a word that is spread like the text itself, near 0 "
            "for one in few documents."
        ),
    ]
    return Section("Frequent words", blocks)


def _key(key: pd.DataFrame) -> Section:
    names = {"reference_per_million": "general, per million"}
    shown = key.drop(columns="reference_count").rename(columns=names)
    blocks = [
        table(shown, "Words that this corpus uses far more than general Chinese or English does."),
        note(
            "Log-likelihood says how sure the difference is: 15.13 is p < 0.0001. Log ratio says "
            "how large it is: each point doubles it."
        ),
    ]
    return Section("Key words", [] if key.empty else blocks)


def _examples(corpus: Corpus, leading: dict[str, Hits]) -> Section:
    tables = []
    for word, hits in leading.items():
        spread = np.unique(np.linspace(0, len(hits.starts) - 1, 20 * _LINES).astype(int))
        width = _ENGLISH_WIDTH if word.isascii() else _CHINESE_WIDTH
        lines = hit_table(corpus, hits.take(spread), width)
        lines = lines.drop_duplicates("left").drop_duplicates("right")
        if len(lines):
            tables.append(lines.iloc[np.unique(np.linspace(0, len(lines) - 1, _LINES).astype(int))])
    if not tables:
        return Section("Example lines", [])
    shown = pd.concat(tables)[["left", "match", "right", "id"]]
    shown["id"] = short_ids(shown["id"])
    return Section("Example lines", [table(shown, "Key words in use, from across the corpus.")])


def word_sections(corpus: Corpus) -> tuple[Section, Section, Section, dict[str, Hits]]:
    """Return the sections on frequent words, key words and examples, and the key words' hits."""
    # One long document must not speak for a whole corpus.
    least = 2 if len(corpus) >= _MANY_DOCUMENTS else 1
    found = keywords(
        corpus, against=GENERAL, content=True, top=_SPARE * _IN_TABLE, least_documents=least
    )
    key = _readable(found, _IN_TABLE)
    leading = {word: find(corpus, word, "lemma") for word in key["word"].head(_FOLLOWED)}
    if not corpus.borrowed:
        leading = {word: own_hits(corpus, hits) for word, hits in leading.items()}
    return _frequent(corpus), _key(key), _examples(corpus, leading), leading


def new_words_section(corpus: Corpus) -> Section:
    new = words(corpus, new=True, top=_IN_TABLE)
    columns = ["word", "count", "documents", "left_variety", "right_variety", "cohesion", "example"]
    blocks = [
        table(new[columns], "Words that the segmenter learnt from this corpus."),
        note(
            "Variety is the number of different characters seen on each side. Cohesion, in bits, "
            "says how much more often the parts meet than chance would have it. To see them all, "
            "use `words()` with `new=True`. To reject one, use `edit_words()` with `split=`."
        ),
    ]
    return Section("New words", [] if new.empty else blocks)
