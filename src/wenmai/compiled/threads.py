"""Spreading jobs over the cores, or any executor. Kernels release the GIL, so threads serve."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from functools import cached_property, wraps
from itertools import chain, islice
from threading import RLock
from typing import Any, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")


def core_count() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def width_of(executor: Executor) -> int:
    """Return how many jobs keep an executor busy. One wider than this machine has a `width`."""
    return getattr(executor, "width", None) or 2 * core_count()


def map_on(
    executor: Executor | None, function: Callable[[Item], Result], items: Iterable[Item]
) -> Iterator[Result]:
    """Yield results in order. Unlike `Executor.map`, it draws items only as they are needed."""
    if executor is None:
        yield from map(function, items)
        return
    pending: deque[Future[Result]] = deque()
    try:
        for item in items:
            pending.append(executor.submit(function, item))
            if len(pending) > width_of(executor):
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        for future in pending:
            future.cancel()


def map_threads(function: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """Yield the results in order, from all cores. A lone item starts no thread."""
    items = iter(items)
    if len(head := list(islice(items, 2))) < 2:
        yield from map(function, head)
        return
    items = chain(iter(head), items)
    del head  # Items may be large, and must go when they are done.
    with ThreadPoolExecutor(core_count()) as pool:
        yield from map_on(pool, function, items)


def shared_property(build: Callable[[Any], Result]) -> cached_property[Result]:
    """Return a `cached_property` that one thread builds while the others wait for it."""
    lock = RLock()

    @wraps(build)
    def once(self: Any) -> Result:
        with lock:
            if build.__name__ not in vars(self):
                vars(self)[build.__name__] = build(self)
            return vars(self)[build.__name__]

    return cached_property(once)
