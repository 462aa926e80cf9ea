"""How to read documents. This module is light, so that commands may import it at once."""

from dataclasses import dataclass
from pathlib import Path

from wenmai.errors import require_choice

DATE_ORDERS = ("ymd", "dmy", "mdy", "roc")
# As the value of `id`, `date` or `title`: use no column for it.
NO_COLUMN = "none"


@dataclass(frozen=True, slots=True)
class ReadOptions:
    """How to read files and tables.

    Args:
        text: The column of the text. It is looked for if left out, as are those of `id`, `date`,
            `label` and `title`, for which "none" uses none.
        lines: Take each line of a text file as a document.
        encoding: That of the files, such as "cp950". By default it is detected.
        date_order: How to read dates such as 03/04/05: "ymd", "dmy", "mdy" or "roc".
        sheet: The one sheet to read of a workbook, by name or number.
        metadata: A table with a row for each file or id.
        keep_empty: Also give rows and lines without text, for results that line up with the input.
        needs_text: Whether a table must have a column of text. Places are found in any column.

    Example:
        >>> frame = pd.DataFrame({"a": ["我住台中"], "b": ["他住台北"]})
        >>> source = wenmai.open_source(frame, wenmai.ReadOptions(text="b"))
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
