"""The questions of Codes: the corpus's codebook, and its counts."""

from typing import Any

from wenmai import progress
from wenmai.corpus.corpus import Corpus
from wenmai.files.codebook import parse_codebook
from wenmai.mining.counts import codes
from wenmai.mining.stored import origin, stored_view
from wenmai.report.figures import bars, heat_map
from wenmai.web.asking import Ask, answers
from wenmai.web.pages.documents import SETS

_TESTS = ["code", "chi_square", "p", "cramers_v", "reliable"]


def _counts(corpus: Corpus, name: str | None, by: str | None) -> dict[str, Any]:
    rules, corpus = parse_codebook(codes.stored_codebook(corpus, name)), stored_view(corpus, name)
    if name and corpus.analyses[name].filters:
        progress.note(origin(corpus, name))
    coded = codes.apply_rules(corpus, rules)
    totals = codes.count_codes(corpus, coded)
    found: dict[str, Any] = {"rules": [*rules.items()], "totals": totals}
    found["figure"] = bars(totals, "code", "documents")
    if by and len(crossed := codes.count_codes(corpus, coded, by)):
        found |= {"crossed": crossed, "heat_map": heat_map(crossed, "code", "group")}
        found["tests"] = crossed.drop_duplicates("code")[_TESTS]
    return found


def _coded(ask: Ask) -> Any:
    chosen = ask.text("code"), ask.text("by"), ask.values.get("group")
    return ask.result(codes.coded_documents, *chosen, ask.analysis(codes.KIND))


SETS["code"] = _coded


@answers("codebook")
def codebook(ask: Ask) -> dict[str, Any]:
    if name := ask.analysis(codes.KIND):
        progress.note(codes.codes_notice(ask.whole, name))
    return {"text": codes.stored_codebook(ask.whole, name), "name": name or codes.KIND}


@answers("codebook", "POST")
def save_codebook(ask: Ask) -> dict[str, Any]:
    """Keep the text even with a fault in it, so that no typing is lost."""
    with ask.bench.changing(typed=True):
        codes.save_codebook(ask.whole, ask.sent("text", str), ask.text("analysis"))
    return {}


@answers("codes")
def counts(ask: Ask) -> dict[str, Any]:
    """Return the counts, or for a download a row for each coded document."""
    name, by = ask.analysis(codes.KIND), ask.text("by") or None
    if ask.text("download"):
        return {"table": codes.codes(ask.corpus(), by=by, documents=True, analysis=name)}
    return ask.result(_counts, name, by)
