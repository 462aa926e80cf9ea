"""The library's messages, in the command line's terms."""

import click

from wenmai.errors import command_of, reword


def _option(name: str, value: str) -> str:
    context = click.get_current_context(silent=True)
    own = (p for p in (context.command.params if context else ()) if isinstance(p, click.Option))
    flag = next((p.opts[-1] for p in own if p.name == name), f"--{name.replace('_', '-')}")
    if value == "False":
        return flag.replace("--", "--no-")
    return flag if value in ("", "True") else f"{flag} {value}"


def worded(message: str) -> str:
    """Return a message with options and commands in place of Python's keywords and calls."""
    return reword(message, _option, lambda call: f"`{command_of(call)}`")
