"""Work runs on threads of its own, so that the page can follow it and cancel it."""

import secrets
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from threading import Lock
from typing import Any

from wenmai import progress

_THREADS = 12
_KEPT_SECONDS = 3600


class CancelledError(Exception):
    """The user has cancelled. Readers would take a WenmaiError for the fault of one file."""


class Job(progress.Listener):
    future: Future[Any]

    def __init__(self, name: str) -> None:
        self.name, self.id = name, secrets.token_hex(8)
        self.notes: list[str] = []
        self.is_cancelled = False
        self.last_asked = time.monotonic()
        self._stage, self._done = "", 0
        self._total: int | None = None

    def stage(self, description: str, total: int | None) -> None:
        self._stage, self._done, self._total = description, 0, total
        self.advance(0)

    def advance(self, parts: int) -> None:
        self._done += parts
        if self.is_cancelled:
            raise CancelledError

    def note(self, message: str) -> None:
        self.notes.append(message)

    def status(self) -> dict[str, Any]:
        return {"job": self.id, "stage": self._stage, "done": self._done, "total": self._total}


class Jobs:
    def __init__(self) -> None:
        self._threads = ThreadPoolExecutor(_THREADS)
        self._jobs: dict[str, Job] = {}
        self._lock = Lock()

    def start(self, name: str, work: Callable[[Job], Any]) -> Job:
        job = Job(name)

        def run() -> Any:
            with progress.listening(job):
                job.advance(0)
                return work(job)

        job.future = self._threads.submit(run)
        with self._lock:
            stale = time.monotonic() - _KEPT_SECONDS
            kept = (j for j in self._jobs.values() if j.last_asked > stale or not j.future.done())
            self._jobs = {each.id: each for each in (*kept, job)}
        return job

    def find(self, key: str) -> Job | None:
        if job := self._jobs.get(key):
            job.last_asked = time.monotonic()
        return job

    def running(self, name: str) -> Job | None:
        with self._lock:
            jobs = list(self._jobs.values())
        return next((job for job in jobs if job.name == name and not job.future.done()), None)

    def forget(self, job: Job) -> None:
        with self._lock:
            self._jobs.pop(job.id, None)

    def close(self) -> None:
        for job in list(self._jobs.values()):
            job.is_cancelled = True
        self._threads.shutdown(cancel_futures=True)
