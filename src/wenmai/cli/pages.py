"""The options of the commands that read saved pages."""

from collections.abc import Callable
from typing import Any

from wenmai.cli.sources import reading_options

_UNUSED = ("--date", "--date-order", "--label", "--metadata")


def page_options(function: Callable[..., Any]) -> Callable[..., Any]:
    """`reading_options`. Those that do not apply stay out of the help, and say so when given."""
    command = reading_options(function)
    for option in command.__click_params__:  # type: ignore[attr-defined]
        if option.opts[0] in _UNUSED:
            option.hidden = True
    return command
