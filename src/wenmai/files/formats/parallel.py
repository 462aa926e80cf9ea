"""Reading many slow files on all cores, with their documents still in order."""

import multiprocessing
import signal
import time
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future

from wenmai.compiled.threads import core_count
from wenmai.files.document import Document
from wenmai.files.formats.choose import is_slow, read_source
from wenmai.files.log import ReadLog
from wenmai.files.options import ReadOptions
from wenmai.files.walk import InputFile

# Workers take a moment to start, so they are called in once this much time has gone.
SECONDS_ALONE = 0.5
_BATCH_FILES = 8
_BATCH_BYTES = 4 << 20
_MOST_WORKERS = 8

_Result = tuple[list[Document], ReadLog]


def read_sources(
    sources: Iterable[InputFile], options: ReadOptions, log: ReadLog
) -> Iterator[Document]:
    count = min(core_count(), _MOST_WORKERS)
    may_spread = count > 1 and not multiprocessing.current_process().daemon
    workers = _Workers(count, options, log)
    spent = 0.0
    try:
        for source in sources:
            if not is_slow(source):
                yield from workers.drain()
                yield from read_source(source, options, log)
            elif may_spread and spent >= SECONDS_ALONE:
                yield from workers.add(source)
            else:
                start = time.perf_counter()
                documents = list(read_source(source, options, log))
                spent += time.perf_counter() - start
                yield from documents
        yield from workers.drain()
    finally:
        workers.close()


def _read_batch(sources: list[InputFile], options: ReadOptions) -> _Result:
    log = ReadLog()
    return [document for source in sources for document in read_source(source, options, log)], log


class _Workers:
    """Processes, since PDFium cannot use threads."""

    def __init__(self, count: int, options: ReadOptions, log: ReadLog) -> None:
        self.count = count
        self.options = options
        self.log = log
        self.pool: Executor | None = None
        self.batch: list[InputFile] = []
        self.pending: deque[tuple[list[InputFile], Future[_Result]]] = deque()

    def add(self, source: InputFile) -> Iterator[Document]:
        self.batch.append(source)
        size = sum(len(source.data) for source in self.batch)
        if len(self.batch) >= _BATCH_FILES or size >= _BATCH_BYTES:
            self._submit()
        while len(self.pending) > 2 * self.count:
            yield from self._collect()

    def drain(self) -> Iterator[Document]:
        # The last few files are read here, while the workers finish theirs.
        last, self.batch = self.batch, []
        documents, log = _read_batch(last, self.options) if last else ([], None)
        while self.pending:
            yield from self._collect()
        if log:
            self.log.extend(log)
        yield from documents

    def _submit(self) -> None:
        if self.pool is None:
            # Unlike multiprocessing, loky neither forks a process that has threads, nor runs the
            # user's script again in each worker.
            from joblib.externals.loky import ProcessPoolExecutor

            self.pool = ProcessPoolExecutor(self.count, initializer=_ignore_interrupts)
        batch, self.batch = self.batch, []
        future: Future[_Result]
        try:
            future = self.pool.submit(_read_batch, batch, self.options)
        except BrokenExecutor as error:
            future = Future()
            future.set_exception(error)
        self.pending.append((batch, future))

    def _collect(self) -> list[Document]:
        batch, future = self.pending.popleft()
        try:
            documents, log = future.result()
        except BrokenExecutor:  # A worker was killed. Its files are not lost.
            documents, log = _read_batch(batch, self.options)
        self.log.extend(log)
        return documents

    def close(self) -> None:
        for _, future in self.pending:
            future.cancel()
        if self.pool is not None:
            self.pool.shutdown()


def _ignore_interrupts() -> None:
    """Ctrl-C is the main process's to handle."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
