"""Overview: sizes, frequent words, dates and groups; and the report as a file."""

from typing import Any

from wenmai.corpus.corpus import Corpus
from wenmai.corpus.statistics import last_reading, summary
from wenmai.mining.distribution import timeline, value_counts
from wenmai.mining.frequency import words
from wenmai.report.cloud import cloud
from wenmai.web.answers import Download
from wenmai.web.asking import Ask, answers
from wenmai.workflows.reporting import write_report

_IN_CLOUD, _MOST_GROUPS, _MOST_COLUMNS = 90, 12, 4


def _overview(corpus: Corpus) -> dict[str, Any]:
    frequent, periods = words(corpus, content=True, top=_IN_CLOUD), timeline(corpus)
    few = [name for name in corpus.columns if len(corpus.column(name).values) <= _MOST_GROUPS + 1]
    groups = {name: value_counts(corpus, name) for name in few if name not in ("id", "date")}
    return {
        "summary": summary(corpus),
        "cloud": cloud(list(frequent["word"]), frequent["count"].to_numpy(), size=(1000, 260)),
        "unit": periods and periods.unit,
        "periods": periods and periods.table(documents=periods.tally(corpus.numbers)),
        "groups": [pair for pair in groups.items() if len(pair[1]) > 1][:_MOST_COLUMNS],
    }


@answers("overview")
def overview(ask: Ask) -> dict[str, Any]:
    warnings = last_reading(ask.bench.corpus()).warnings()
    return ask.result(_overview) | {"warnings": list(map(ask.bench.uploads.plain, warnings))}


@answers("report")
def report(ask: Ask) -> Download:
    return ask.file("html", lambda path: write_report(ask.corpus(), path))
