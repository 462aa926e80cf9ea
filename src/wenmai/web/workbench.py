"""What one server holds: its corpus, recent results, uploads and running work."""

import logging
import re
from collections import OrderedDict
from collections.abc import Hashable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from threading import Lock
from typing import Any

from wenmai.corpus.corpus import Corpus
from wenmai.corpus.corrections import Corrections
from wenmai.errors import WenmaiError
from wenmai.files.corpus_folder import CATALOGUE
from wenmai.web.jobs import Jobs
from wenmai.web.uploads import Uploads
from wenmai.workflows.reporting import REPORT, write_report

_RESULTS_KEPT = 32


@dataclass
class Slot:
    """A result, and the notes that came with it. Whoever holds the lock works it out."""

    lock: Lock = field(default_factory=Lock)
    filled: tuple[Any, list[str]] | None = None


class Workbench:
    def __init__(self, path: str | Path) -> None:
        self.path = Path(path)
        self._lock = Lock()
        self._corpus: Corpus | None = None
        self._stamp: tuple[int, int] | None = None
        self._slots: OrderedDict[Hashable, Slot] = OrderedDict()
        self._report: Future[None] | None = None
        is_used = self.path.is_file() or any(
            not p.name.startswith(".") for p in self.path.glob("*")
        )
        if self.opened() is None and is_used and not (self.path / CATALOGUE).exists():
            raise WenmaiError(
                f"{path} is not a corpus. Name a corpus, or a new folder for one: "
                "you can then drop your files into the page."
            )
        self.jobs, self.uploads = Jobs(), Uploads()
        # Held while the corpus, or a file in it, is changed.
        self.writing = Lock()
        # The words' corrections before and after each change, for undo.
        self.history: list[tuple[Corrections, Corrections]] = []
        self._reporter = ThreadPoolExecutor(1)

    def opened(self) -> Corpus | None:
        """The corpus as it now stands, even if a command has changed it. None if it is empty."""
        with self._lock:
            try:
                status = (self.path / CATALOGUE).stat()
            except (FileNotFoundError, NotADirectoryError):
                return None
            stamp = status.st_mtime_ns, status.st_size
            if stamp != self._stamp:
                self._corpus, self._stamp = Corpus(self.path) if status.st_size else None, stamp
                self._slots.clear()
            return self._corpus or None

    def corpus(self) -> Corpus:
        if corpus := self.opened():
            return corpus
        raise WenmaiError("There is no corpus yet. Add files on the Start page.")

    def plain(self, message: str) -> str:
        """Without the folders that it names, which the page's user never typed."""
        folder = re.escape(str(self.path))
        for pattern, plain in ((r"[/\\]workbench[/\\]", ""), (": ", "This corpus: ")):
            message = re.sub(f"^{folder}{pattern}", plain, message)
        return self.uploads.plain(re.sub(f"^{folder} has ", "This corpus has ", message))

    def slot(self, key: Hashable) -> Slot:
        with self._lock:
            slot = self._slots.setdefault(key, Slot())
            self._slots.move_to_end(key)
            if len(self._slots) > _RESULTS_KEPT:
                self._slots.popitem(last=False)
            return slot

    def changed(self, make_report: bool = False) -> None:
        """After a write. The report follows behind, so that the page need not wait for it."""
        with self._lock:
            self._stamp = None
        if make_report or (self.path / REPORT).exists():
            if self._report:
                self._report.cancel()
            self._report = self._reporter.submit(self._write_report)

    def _write_report(self) -> None:
        try:
            write_report(Corpus(self.path))
        except (WenmaiError, OSError) as error:
            logging.getLogger("wenmai").warning("The report was not written: %s", error)

    def close(self) -> None:
        self.jobs.close()
        self._reporter.shutdown()
        self.uploads.close()
