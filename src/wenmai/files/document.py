"""What every reader gives."""

from dataclasses import dataclass, field

from wenmai.text.spans import Span


@dataclass(slots=True)
class Document:
    """A document is a file, or one row, record or line of it.

    `source` is the file's path relative to the input that named it, and `origin` its absolute
    path; both go on into an archive. `id` is the source for a whole file. A row's id is its own
    where it has one, and is otherwise made from its place, with `id_is_place` set.
    `date` is local time as written: `YYYY`, `YYYY-MM`, `YYYY-MM-DD` or `YYYY-MM-DD HH:MM:SS`.
    """

    id: str
    text: str
    source: str = ""
    origin: str = ""
    is_row: bool = False
    id_is_place: bool = False
    title: str = ""
    date: str | None = None
    label: str | None = None
    metadata: dict[str, str] = field(default_factory=dict)
    spans: list[Span] = field(default_factory=list)
