"""One question from the page: its values, its filter, and the table of who answers it."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import pandas as pd
from werkzeug.datastructures import MultiDict

from wenmai.corpus.corpus import Corpus
from wenmai.corpus.hits import find
from wenmai.errors import WenmaiError, require_choice
from wenmai.files.output import write_table
from wenmai.web.answers import Download, TablePage, download_of
from wenmai.web.jobs import Job
from wenmai.web.workbench import Workbench

Result = TypeVar("Result")
Handler = Callable[["Ask"], dict[str, Any] | Download]
TABLE_FORMATS = ("csv", "xlsx")
PAGE_ROWS = 50


class Filter(NamedTuple):
    """`has` is text that a document must contain."""

    where: tuple[str, ...]
    since: str
    until: str
    has: str
    borrowed: bool

    def describe(self) -> str:
        named = {"since": self.since, "until": self.until, "containing": self.has}
        return "; ".join([*self.where, *(f"{name} {text}" for name, text in named.items() if text)])


@dataclass
class Ask:
    """`values` come from the URL, and `body` from the JSON of a POST."""

    bench: Workbench
    job: Job
    values: MultiDict[str, str]
    body: dict[str, Any]

    def text(self, name: str, default: str = "") -> str:
        return self.values.get(name, "").strip() or default

    def flag(self, name: str) -> bool:
        return self.text(name, "0") != "0"

    def number(self, name: str, default: int = 0, least: int = 0, most: int = 2**31 - 1) -> int:
        written = self.text(name)
        if not written:
            return default
        if not (written.isdecimal() and len(written) < 12 and least <= int(written) <= most):
            raise WenmaiError(f"{name} must be a whole number from {least:,} to {most:,}.")
        return int(written)

    def sent(self, name: str, kind: type[Result], of: type = object) -> Result:
        """A member of the body, or an empty one. `of` is the type of its items or values."""
        value = self.body.get(name, kind())
        items = value.values() if isinstance(value, dict) else value if kind is list else ()
        if not (isinstance(value, kind) and all(isinstance(item, of) for item in items)):
            raise WenmaiError(f"The request's {name} has the wrong form.")
        return value

    def filter(self, prefix: str = "") -> Filter:
        since, until, has = (self.text(prefix + name) for name in ("since", "until", "has"))
        where = tuple(self.values.getlist(f"{prefix}where"))
        return Filter(where, since, until, has, self.flag("borrowed"))

    def corpus(self, prefix: str = "") -> Corpus:
        """The documents that pass the filter bar, or the second filter that `prefix` names."""
        whole, chosen = self.bench.corpus(), self.filter(prefix)

        def select() -> Corpus:
            view = whole.select(
                chosen.where, chosen.since or None, chosen.until or None, chosen.borrowed
            )
            return view.only(find(view, chosen.has).documents) if chosen.has else view

        return self.remember(select, whole.snapshot, chosen) if any(chosen) else whole

    def result(self, function: Callable[..., Result], *arguments: Any, **named: Any) -> Result:
        """`function` of the filtered corpus, worked out once for each state of the corpus."""
        corpus = self.corpus()
        key = corpus.snapshot, self.filter(), function, arguments, *named.items()
        return self.remember(lambda: function(corpus, *arguments, **named), *key)

    def remember(self, work: Callable[[], Result], *key: Hashable) -> Result:
        slot, notes = self.bench.slot(key), self.job.notes
        with slot.lock:
            if slot.filled is None:
                self.job.advance(0)
                before = len(notes)
                slot.filled = work(), notes[before:]
            notes += slot.filled[1]
            return slot.filled[0]

    def window(self, size: int = PAGE_ROWS) -> slice:
        """The rows to show. A download takes them all."""
        if self.text("download"):
            return slice(0, None)
        return slice(self.number("offset"), self.number("offset") + size)

    def page(self, rows: pd.DataFrame, size: int = PAGE_ROWS) -> TablePage:
        """Sorted by the column `sort`, and cut to the window."""
        if (column := self.text("sort")) in rows.columns:
            rows = rows.sort_values(column, ascending=not self.flag("descending"), kind="stable")
        window = self.window(size)
        if window.start >= len(rows):
            # The list has shrunk, as when the words of its last page were accepted.
            last = max(0, len(rows) - 1) // size * size
            window = slice(last, last + size)
        return TablePage(rows.iloc[window], len(rows), window.start, size)

    def table_file(self, rows: pd.DataFrame) -> Download:
        form = self.text("download", "csv")
        require_choice("format", form, TABLE_FORMATS)
        return self.file(form, lambda path: write_table(rows, path, form))

    def file(self, suffix: str, write: Callable[[Path], object]) -> Download:
        return download_of(self.bench.uploads.root, suffix, write)


# By name and HTTP method. Only a POST may change anything.
HANDLERS: dict[tuple[str, str], Handler] = {}


def answers(name: str, method: str = "GET") -> Callable[[Handler], Handler]:
    """Serve a function at /api/NAME. With `download=csv` or `xlsx`, its `table` is the answer."""

    def register(handler: Handler) -> Handler:
        HANDLERS[name, method] = handler
        return handler

    return register
