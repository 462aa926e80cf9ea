"""The work on each page, as a plain function over a batch that any executor can run."""

import math
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor
from contextlib import closing
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple, TypeVar

from wenmai import progress
from wenmai.files.log import ReadLog
from wenmai.files.processes import ProcessPool, batched
from wenmai.places.mentions import PageMentions, read_pages
from wenmai.places.names.tagger import PlaceTagger, open_tagger
from wenmai.places.pages.inputs import PageInput, open_pages

Result = TypeVar("Result")
_BATCH_ITEMS = 500
# Workers take about as long to start as this many batches take to read.
_BATCHES_ALONE = 12


class PlaceSettings(NamedTuple):
    """Where `model` is a path, each worker opens it for itself, so it must be valid there."""

    model: PlaceTagger | Path | None = None
    county: str = ""
    columns: Iterable[str] = ()


def read_batch(
    items: list[PageInput], settings: PlaceSettings
) -> tuple[list[PageMentions], ReadLog]:
    """Return what each page says about its addresses, and the log of those that were skipped.

    Arguments and result can be pickled. The result does not depend on how items are batched.
    """
    log = ReadLog()
    pages = open_pages(items, log)
    return read_pages(pages, open_tagger(settings.model), settings.county, settings.columns), log


def map_pages(
    function: Callable[[list[PageInput]], tuple[list[Result], ReadLog]],
    items: Iterable[PageInput],
    log: ReadLog,
    executor: Executor | None,
    may_spread: bool,
) -> Iterator[Result]:
    """Yield each page's result in order. If it `may_spread`, a large job uses all cores."""
    batches = batched(items, _BATCH_ITEMS, PageInput.size)
    first = list(islice(batches, _BATCHES_ALONE if may_spread and executor is None else 0))
    with closing(ProcessPool(0 if len(first) == _BATCHES_ALONE else math.inf, executor)) as pool:
        for results, skipped in pool.map(function, chain(first, batches)):
            log.extend(skipped)
            progress.advance(len(results))
            yield from results
