"""A Dask cluster as an `Executor`, for the calls that take `executor=`."""

import logging
import pickle
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, Executor, Future, ThreadPoolExecutor
from functools import lru_cache
from importlib.metadata import PackageNotFoundError, version
from typing import Any

from wenmai.compiled.threads import map_on
from wenmai.errors import WenmaiError

CONNECT_SECONDS = 10.0
# How long work waits while the scheduler has no worker at all.
WORKER_SECONDS = 60.0
_LOOK_SECONDS = 1.0
# The jobs in flight wait in this process's memory.
_WIDEST = 128
_loaded = lru_cache(4)(pickle.loads)


def _call(function: bytes, arguments: bytes) -> bytes:
    """Dask sees only bytes, since it would search and rebuild every list and tuple."""
    positional, named = pickle.loads(arguments)
    return pickle.dumps(_loaded(function)(*positional, **named))


class Cluster(Executor):
    """Use it in a `with` block. Dask runs a lost worker's jobs again on the others.

    The workers need this version of wenmai, and its files at the paths that they have here.
    """

    def __init__(self, address: str) -> None:
        try:
            from distributed import Client
        except ImportError:
            raise WenmaiError(
                'A cluster needs Dask. In a clone of wenmai: pip install ".[cluster]"'
            ) from None
        self.address = address.strip()
        if not self.address.rpartition(":")[2].isdigit():
            raise WenmaiError(f"{address!r} is not an address such as tcp://127.0.0.1:8786.")
        # What it would log comes back as an error.
        logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
        try:
            self._client = Client(self.address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise WenmaiError(
                f"No Dask scheduler answers at {address}. Check the address, and that it runs."
            ) from error
        self._is_abandoned = threading.Event()
        self._functions: dict[Callable[..., Any], Any] = {}
        try:
            self.width = min(2 * self._wait_for_workers(), _WIDEST)
            self._require_same_version()
        except BaseException:
            self._client.close()
            raise
        self._threads = ThreadPoolExecutor(self.width)

    def _wait_for_workers(self) -> int:
        """Wait until the scheduler has a worker, and return the number of all workers' threads."""
        deadline = time.monotonic() + WORKER_SECONDS
        while not (threads := sum(self._client.nthreads().values())):
            if time.monotonic() > deadline or self._is_abandoned.wait(_LOOK_SECONDS / 10):
                raise WenmaiError(
                    f"The scheduler at {self.address} has no workers. "
                    f"Start some with: dask worker {self.address}"
                )
        return threads

    def _require_same_version(self) -> None:
        ours = version("wenmai")
        for worker, theirs in self._client.run(version, "wenmai", on_error="return").items():
            if isinstance(theirs, PackageNotFoundError | str) and theirs != ours:
                has = f"wenmai {theirs}" if isinstance(theirs, str) else "no wenmai"
                raise WenmaiError(f"The worker at {worker} has {has}. Install {ours} there.")

    def _send(self, data: bytes) -> Any:
        # As a task, not scattered: the scheduler can then make it again when a worker is lost.
        return self._client.submit(bytes, data, pure=False)

    def _run(self, function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
        from distributed import KilledWorker

        try:
            shared = self._functions[function]
            job = self._client.submit(_call, shared, pickle.dumps(arguments), pure=False)
            while not job.done():
                if self._is_abandoned.is_set():
                    raise CancelledError
                try:
                    job.exception(_LOOK_SECONDS)
                except TimeoutError:
                    self._wait_for_workers()
            return pickle.loads(job.result())
        except KilledWorker as error:
            raise WenmaiError(
                "Several workers were stopped on the same job. Give them more memory."
            ) from error
        except Exception as error:
            if isinstance(error, CancelledError) or self._client.status != "running":
                raise self._lost() from error
            raise

    def _lost(self) -> WenmaiError:
        return WenmaiError(f"The scheduler at {self.address} was lost. Run this again.")

    def submit(self, fn: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        """Start a job. A function is sent once, with whatever model it holds, for all its jobs."""
        if self._client.status != "running":
            raise self._lost()
        if fn not in self._functions:
            self._functions[fn] = self._send(pickle.dumps(fn))
        return self._threads.submit(self._run, fn, (args, kwargs))

    def map(self, fn: Callable[..., Any], items: Iterable[Any]) -> Iterator[Any]:  # type: ignore[override]
        return map_on(self, fn, items)

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        """Disconnect. The cluster itself goes on running."""
        if cancel_futures or not wait:
            self._is_abandoned.set()
        self._threads.shutdown(cancel_futures=self._is_abandoned.is_set())
        self._functions.clear()
        self._client.close()

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        self.shutdown(cancel_futures=failure is not None)
