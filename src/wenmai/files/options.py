"""How to read documents. This module is light, so that commands may import it at once."""

from dataclasses import dataclass
from pathlib import Path

from wenmai.errors import require_choice

DATE_ORDERS = ("ymd", "dmy", "mdy", "roc")
# As the value of `id`, `date` or `title`: use no column for it.
NO_COLUMN = "none"


@dataclass(frozen=True, slots=True)
class ReadOptions:
    """`text`, `id`, `date`, `label` and `title` name columns; those left out are looked for.

    `lines` makes each line of a text file a document. `metadata` is a table with a row for each
    file or id. `keep_empty` also gives the rows and lines that have no text, for results that
    must line up with the input. Without `needs_text`, a table may have no column of text, for
    work that searches a row's metadata too.
    """

    text: str | None = None
    id: str | None = None
    date: str | None = None
    label: str | None = None
    title: str | None = None
    lines: bool = False
    encoding: str | None = None
    date_order: str | None = None
    sheet: str | None = None
    metadata: str | Path | None = None
    keep_empty: bool = False
    needs_text: bool = True

    def __post_init__(self) -> None:
        if self.date_order is not None:
            require_choice("date order", self.date_order, DATE_ORDERS)
