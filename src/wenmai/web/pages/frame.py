"""What all pages share: the state of the corpus, the filter bar, and saving a table."""

from typing import Any

import numpy as np
import pandas as pd

from wenmai.mining.distribution import value_counts
from wenmai.report.charts import COLOURS
from wenmai.report.page import language_of
from wenmai.web.answers import Download
from wenmai.web.asking import Ask, answers
from wenmai.web.pages.words import containing
from wenmai.web.uploads import LARGEST_FILE

_VALUES_OFFERED = 60


@answers("state")
def state(ask: Ask) -> dict[str, Any]:
    corpus, mining = ask.bench.opened(), ask.bench.jobs.running("mine")
    return {
        "name": ask.bench.path.resolve().name.removesuffix(".wenmai"),
        "path": str(ask.bench.path.resolve()),
        "documents": len(corpus) if corpus else 0,
        "columns": corpus.columns if corpus else [],
        "dated": corpus is not None and not np.isnat(corpus.snapshot.dates).all(),
        "analyses": {name: each.kind for name, each in corpus.analyses.items()} if corpus else {},
        # Browsers choose between the Chinese fonts by this.
        "script": "zh-Hans" if corpus and language_of(corpus) == "zh-Hans" else "zh-Hant",
        "colours": COLOURS,
        "largest_file": LARGEST_FILE,
        "mining": mining and mining.id,
    }


@answers("selection")
def selection(ask: Ask) -> dict[str, Any]:
    return {"documents": len(ask.corpus())}


@answers("values")
def values(ask: Ask) -> dict[str, Any]:
    """Return a column's commonest values, among those that contain `like`."""
    rows = containing(ask.result(value_counts, ask.text("column")), "value", ask.text("like"))
    return {"table": rows.head(_VALUES_OFFERED)}


@answers("table", "POST")
def table(ask: Ask) -> Download:
    """Return a table that the page holds whole, as a file."""
    columns, rows = ask.sent("columns", list, str), ask.sent("rows", list, dict)
    return ask.table_file(pd.DataFrame(rows, columns=columns, dtype=object))
