"""The report's section on texts that stand more than once."""

import pandas as pd

from wenmai.corpus.corpus import Corpus
from wenmai.mining.retrieval.duplicates import duplicate_groups
from wenmai.mining.sample import content_sample
from wenmai.report.page import Section, facts, note, short_ids, shortened, table

_SHOWN, _LONGEST = 8, 120


def duplicates_section(whole: Corpus) -> Section:
    corpus = content_sample(whole)
    groups = duplicate_groups(corpus)
    if groups.empty:
        return Section("Near-duplicates", [])
    firsts = groups.drop_duplicates("group")
    repeats = len(groups) - len(firsts)
    numbers = firsts["document"].to_numpy()[:_SHOWN]
    texts = [" ".join(corpus.text(number).split()) for number in numbers.tolist()]
    shown = {
        "documents": firsts["size"].to_numpy()[:_SHOWN],
        "text": [shortened(text, _LONGEST) for text in texts],
        "id": short_ids(corpus.ids(numbers)),
    }
    figures = {
        "groups": len(firsts),
        "repeats": repeats,
        "of the documents": f"{repeats / len(corpus):.1%}",
    }
    if corpus is not whole:
        figures["documents sampled"] = len(corpus)
    method = note(
        "These documents share 80% of their pairs of neighbouring words with another. "
        "Word counts include every one of them. To see them all, use `duplicates()`."
    )
    listed = table(pd.DataFrame(shown), "The most repeated texts.")
    return Section("Near-duplicates", [facts(figures), listed, method])
