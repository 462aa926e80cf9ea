"""The work on each page, as a plain function over a batch that any executor can run."""

import gc
import multiprocessing
import signal
from collections.abc import Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice
from pathlib import Path

from wenmai.compiled.threads import core_count, map_on
from wenmai.errors import WenmaiError
from wenmai.files.log import ReadLog
from wenmai.places.addresses.finder import shipped_finder
from wenmai.places.mentions import PageMentions, read_pages
from wenmai.places.names.model import NameModel
from wenmai.places.pages.inputs import Item, Saved, open_pages

_BATCH_SIZE = 3 << 20
_BATCH_ITEMS = 500
# Workers take about as long to start as this many batches take to read.
_BATCHES_ALONE = 12
_MOST_WORKERS = 8

Result = tuple[list[PageMentions], ReadLog]


@dataclass(frozen=True)
class PlaceSettings:
    """Each worker opens `model` for itself, so the path must be valid there."""

    model: str | Path | None = None
    county: str = ""
    encoding: str | None = None


def read_batch(items: list[Item], settings: PlaceSettings) -> Result:
    """Arguments and result can be pickled. The result does not depend on how items are batched."""
    log = ReadLog()
    pages = open_pages(items, settings.encoding, log)
    model = NameModel.load(settings.model)
    return read_pages(pages, shipped_finder(), model, settings.county), log


def batched(items: Iterable[Item]) -> Iterator[list[Item]]:
    batch: list[Item] = []
    size = 0
    for item in items:
        batch.append(item)
        size += len(item.html if isinstance(item, Saved) else item.text)
        if size >= _BATCH_SIZE or len(batch) >= _BATCH_ITEMS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _on(
    executor: Executor, batches: Iterable[list[Item]], settings: PlaceSettings
) -> Iterator[Result]:
    try:
        yield from map_on(executor, partial(read_batch, settings=settings), batches)
    except BrokenExecutor as error:
        raise WenmaiError("A worker was stopped, perhaps for lack of memory. Try again.") from error


def _prepare_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # A batch makes many small objects and few cycles.
    gc.set_threshold(100_000)


def read_all(
    items: Iterable[Item], settings: PlaceSettings, executor: Executor | None = None
) -> Iterator[Result]:
    """Results in order. Without an executor, large jobs get a process for each core."""
    batches = batched(items)
    if executor is not None:
        yield from _on(executor, batches, settings)
        return
    first = list(islice(batches, _BATCHES_ALONE))
    workers = min(core_count(), _MOST_WORKERS)
    if len(first) < _BATCHES_ALONE or workers == 1 or multiprocessing.current_process().daemon:
        yield from (read_batch(batch, settings) for batch in chain(first, batches))
        return
    # Unlike multiprocessing, loky does not run the user's script again in each worker.
    from joblib.externals.loky import ProcessPoolExecutor

    with ProcessPoolExecutor(workers, initializer=_prepare_worker) as pool:
        yield from _on(pool, chain(first, batches), settings)
