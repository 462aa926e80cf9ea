"""The one pool of processes, for work that threads cannot share, such as PDFium's or lxml's."""

import gc
import multiprocessing
import signal
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future
from contextlib import suppress
from itertools import chain, pairwise
from typing import Any, TypeVar

from wenmai.compiled.threads import core_count, width_of

Item = TypeVar("Item")
Result = TypeVar("Result")
_MOST_WORKERS = 8
_BATCH_BYTES = 3 << 20


def batched(items: Iterable[Item], most: int, size: Callable[[Item], int]) -> Iterator[list[Item]]:
    """Yield lists of at most `most` items, cut short once their sizes come to a few megabytes."""
    batch: list[Item] = []
    total = 0
    for item in items:
        batch.append(item)
        total += size(item)
        if total >= _BATCH_BYTES or len(batch) >= most:
            yield batch
            batch, total = [], 0
    if batch:
        yield batch


def _prepare_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the main process's to handle.
    gc.set_threshold(100_000)  # A batch makes many small objects and few cycles.


class ProcessPool:
    """Runs batches on the user's `executor`, or else on a process for each core.

    Processes take a moment to start, so the first `seconds_alone` of work are done in this one.
    So is the batch of a worker that was killed. Use `contextlib.closing` to end the processes.
    """

    def __init__(self, seconds_alone: float, executor: Executor | None = None) -> None:
        self._given, self._own = executor, None
        self._workers = min(core_count(), _MOST_WORKERS)
        may_spread = self._workers > 1 and not multiprocessing.current_process().daemon
        self._seconds_left = seconds_alone if may_spread else float("inf")

    def map(self, function: Callable[[Any], Result], batches: Iterable[Any]) -> Iterator[Result]:
        """Yield each batch's result in order. Only a few batches are drawn ahead."""
        width = width_of(self._given) if self._given else 2 * self._workers
        pending: deque[tuple[Any, Future[Result]]] = deque()
        try:
            for batch, following in pairwise(chain(batches, [None])):
                # The last batch is done here, while the workers finish theirs.
                is_sent = self._given or (self._seconds_left <= 0 and following is not None)
                future = self._send(function, batch) if is_sent else self._run(function, batch)
                pending.append((batch, future))
                while len(pending) > (width if is_sent and following is not None else 0):
                    batch, future = pending.popleft()
                    is_lost = isinstance(future.exception(), BrokenExecutor)
                    yield function(batch) if is_lost else future.result()
        finally:
            for _, future in pending:
                future.cancel()

    def _run(self, function: Callable[[Any], Result], batch: Any) -> Future[Result]:
        future, start = Future[Result](), time.perf_counter()
        future.set_result(function(batch))
        self._seconds_left -= time.perf_counter() - start
        return future

    def _send(self, function: Callable[[Any], Result], batch: Any) -> Future[Result]:
        if not (executor := self._given or self._own):
            # Unlike multiprocessing, loky neither forks a process that has threads, nor runs the
            # user's script again in each worker.
            from joblib.externals.loky import ProcessPoolExecutor

            executor = self._own = ProcessPoolExecutor(self._workers, initializer=_prepare_worker)
        with suppress(BrokenExecutor):
            return executor.submit(function, batch)
        return self._run(function, batch)

    def close(self) -> None:
        if self._own:
            self._own.shutdown()
