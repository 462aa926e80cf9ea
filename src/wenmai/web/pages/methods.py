"""The methods note."""

from typing import Any

from wenmai.report.methods import methods_note
from wenmai.web.asking import Ask, answers


@answers("methods")
def methods(ask: Ask) -> dict[str, Any]:
    options = ask.text("language", "en"), ask.number("seed")
    return {"text": ask.result(methods_note, *options)}
