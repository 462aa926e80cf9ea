"""Codes: a codebook that is kept with the corpus, and its counts."""

from typing import Any

import numpy as np

from wenmai.corpus.corpus import Corpus
from wenmai.errors import require_choice
from wenmai.files.codebook import read_codebook
from wenmai.mining.counts.codes import codes
from wenmai.web import notebook
from wenmai.web.asking import Ask, answers
from wenmai.web.pages.documents import SETS

CODEBOOK = "codebook.txt"


def _codes(corpus: Corpus, rules: tuple[tuple[str, str], ...], **options: Any) -> Any:
    return codes(corpus, dict(rules), **options)


def _rules(ask: Ask) -> dict[str, str]:
    return read_codebook(notebook.path_of(ask.bench, CODEBOOK))[0]


def _coded(ask: Ask) -> np.ndarray:
    rules, code, by = _rules(ask), ask.text("code"), ask.text("by") or None
    require_choice("code", code, rules)
    rows = ask.result(_codes, ((code, rules[code]),), by=by, documents=True)
    return (rows[rows["group"] == ask.values.get("group")] if by else rows)["document"].to_numpy()


SETS["code"] = _coded


@answers("codebook")
def codebook(ask: Ask) -> dict[str, Any]:
    return {"text": notebook.read(ask.bench, CODEBOOK)}


@answers("codebook", "POST")
def save_codebook(ask: Ask) -> dict[str, Any]:
    """Even with a fault in it, so that no typing is lost."""
    notebook.write(ask.bench, CODEBOOK, ask.sent("text", str))
    return {}


@answers("codes")
def counts(ask: Ask) -> dict[str, Any]:
    """A download has a row for each coded document."""
    rules, by = tuple(_rules(ask).items()), ask.text("by") or None
    if ask.text("download"):
        return {"table": ask.result(_codes, rules, by=by, documents=True)}
    crossed = ask.result(_codes, rules, by=by) if by else None
    return {"totals": ask.result(_codes, rules), "crossed": crossed, "rules": rules}
