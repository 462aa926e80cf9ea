"""The questions of Write: suggestions, the moves of a draft, and the check of a phrase."""

from functools import cache
from typing import Any

from wenmai import academic
from wenmai.errors import WenmaiError, require_choice
from wenmai.web.asking import Ask, answers

LONGEST_DRAFT = 100_000


@cache
def _suggester(field: str) -> Any:
    from wenmai.academic.suggestions.book import FIELDS

    # Anything else would be taken for a file on this machine.
    require_choice("field", field or FIELDS[0], FIELDS)
    return academic.Suggester(field or FIELDS[0])


def _text(ask: Ask) -> str:
    text = ask.sent("text", str)
    if len(text) > LONGEST_DRAFT:
        raise WenmaiError(f"A draft may have {LONGEST_DRAFT:,} characters.")
    return text


@answers("suggestions", "POST")
def suggestions(ask: Ask) -> dict[str, Any]:
    found = _suggester(ask.text("field")).suggest(_text(ask), ask.text("move") or None)
    return {"found": [each._asdict() for each in found]}


@answers("check", "POST")
def check(ask: Ask) -> dict[str, Any]:
    return {"found": [each._asdict() for each in _suggester(ask.text("field")).check(_text(ask))]}


@answers("moves", "POST")
def moves(ask: Ask) -> dict[str, Any]:
    found = academic.review_text(_text(ask), field=_suggester(ask.text("field")))
    return {"sentences": found.sentences[["start", "end", "move"]], "balance": found.balance}
