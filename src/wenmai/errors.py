"""The error that users see, and how a message names a control.

The library words its messages for Python, with a keyword or a call in backticks: `text=`,
`match="lemma"`, `relearn=True`, `mine()`. Every other face puts its own controls in their place.
"""

import re
from collections.abc import Callable, Iterable

_COMMANDS = {"edit_words": "edit", "summary": "info", "write_report": "report"}
_CONTROL = re.compile(r'`([a-z][a-z_0-9]*)(\(\)|=)("[^"`]*"|[\w.]*)`')


class WenmaiError(ValueError):
    """Bad input. The message names the file, the place, the cause and the mend."""


def require_choice(what: str, value: object, choices: Iterable[object]) -> None:
    valid = list(choices)
    if value not in valid:
        raise WenmaiError(
            f"There is no {what} {value!r}. Choose one of: {', '.join(map(str, valid))}."
        )


def command_of(call: str) -> str:
    """Return the command that does what a Python call of this name does."""
    return f"wenmai {_COMMANDS.get(call, call).replace('_', ' ')}"


def reword(message: str, keyword: Callable[[str, str], str], call: Callable[[str], str]) -> str:
    """Return the message with `keyword(name, value)` or `call(name)` for each control in it."""
    return _CONTROL.sub(
        lambda m: keyword(m[1], m[3].strip('"')) if m[2] == "=" else call(m[1]), message
    )
