"""The questions of Words and Key words."""

from typing import Any

import numpy as np
import pandas as pd

from wenmai.corpus.corpus import Corpus
from wenmai.corpus.groups import groups_of
from wenmai.errors import require_choice
from wenmai.mining.frequency import words
from wenmai.mining.keyness import GENERAL, REST, keywords
from wenmai.report.charts import Figure
from wenmai.report.figures import bars
from wenmai.text.characters import fold
from wenmai.web.asking import Ask, answers

CHARTED = 15


def containing(rows: pd.DataFrame, column: str, part: str) -> pd.DataFrame:
    if not part:
        return rows
    texts = [text.replace("\0", " ") for text in rows[column].tolist()]
    wanted, folded = fold(part), fold("\0".join(texts)).split("\0")
    return rows[np.array([wanted in text for text in folded[: len(rows)]], bool)]


def top_bars(rows: pd.DataFrame, label: str, measure: str, colour: int = 0) -> Figure | None:
    return bars(rows.head(CHARTED), label, measure, colour) if len(rows) else None


@answers("words")
def frequency_list(ask: Ask) -> dict[str, Any]:
    content, part = not ask.flag("all"), ask.text("like")
    rows = containing(ask.result(words, False, content), "word", part)
    key = ask.corpus(), top_bars, content, part
    figure = ask.remember(lambda: top_bars(rows, "word", "count"), *key)
    return {"table": ask.page(rows), "figure": figure}


def _by_group(corpus: Corpus, by: str, content: bool) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return the key words, and each group's first ones. A period has the dates that select it."""
    rows, groups = keywords(corpus, by, None, content), groups_of(corpus, corpus.numbers, by)
    leading = rows.groupby("group", sort=False).agg(words=("word", lambda w: [*w[:CHARTED]]))
    if groups.name == "period":
        dates = pd.Series(corpus.snapshot.dates[corpus.numbers]).groupby(groups)
        leading = leading.join(dates.agg(since="min", until="max"))
    return rows, leading.reset_index()


@answers("keywords")
def key_words(ask: Ask) -> dict[str, Any]:
    """Return the key words. `against` may be `filter`: the second filter, whose prefix is `b_`."""
    corpus, content = ask.corpus(), not ask.flag("all")
    against = ask.text("against", GENERAL if corpus.chosen.all() else REST)
    # Anything else would be taken for a file on this machine.
    require_choice("reference", against, (GENERAL, REST, "filter"))
    if by := ask.text("by"):
        rows, groups = ask.result(_by_group, by, content)
        return {"table": ask.page(rows), "groups": groups}
    other = ask.corpus("b_") if against == "filter" else None
    rows = ask.result(keywords, None, against if other is None else other, content)
    figure = top_bars(rows, "word", "log_likelihood")
    answer = {"table": ask.page(rows), "against": against, "figure": figure}
    if other is not None and len(corpus):
        reverse = other, None, corpus, content, CHARTED
        theirs = ask.remember(lambda: keywords(*reverse), reverse)
        answer["opposite"] = top_bars(theirs, "word", "log_likelihood", 1)
    return answer
