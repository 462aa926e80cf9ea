"""Why a file is not read, and the limits past which it is refused."""

from wenmai.errors import WenmaiError

MAX_FILE_BYTES = 1 << 30  # One file, as stored and as unpacked.
MAX_ARCHIVE_BYTES = 16 << 30  # All that comes out of one archive, with those inside it.
MAX_MARKUP_BYTES = 128 << 20  # XML and HTML, whose trees take ten times their size.
MAX_ARCHIVE_DEPTH = 3
MAX_ARCHIVE_MEMBERS = 1_000_000
MAX_JSON_DEPTH = 50
MAX_CELLS = 100_000_000
ENCRYPTED = "it is encrypted. Save a copy without a password"


class UnreadableError(WenmaiError):
    """One file is at fault, not the options. In a folder it is listed and the rest is read."""

    def __init__(self, name: str, cause: str) -> None:
        super().__init__(name, cause)
        self.name = name
        self.cause = cause

    def __str__(self) -> str:
        return f"{self.name}: {self.cause}."


def require_cells(name: str, count: int) -> None:
    if count > MAX_CELLS:
        raise UnreadableError(name, f"it has more than the limit of {MAX_CELLS:,} cells")


def require_size(name: str, size: int, limit: int) -> None:
    if size > limit:
        raise UnreadableError(
            name, f"it holds more than the limit of {limit >> 20:,} MB. Split it into smaller files"
        )
