"""The work on each page, as a plain function over a batch that any executor can run."""

import math
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor
from contextlib import closing
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from wenmai import progress
from wenmai.files.log import ReadLog
from wenmai.files.processes import ProcessPool, batched
from wenmai.places.addresses.finder import shipped_finder
from wenmai.places.mentions import PageMentions, read_pages
from wenmai.places.names.tagger import NameTagger, open_tagger
from wenmai.places.pages.inputs import PageInput, open_pages

Result = TypeVar("Result")
_BATCH_ITEMS = 500
# Workers take about as long to start as this many batches take to read.
_BATCHES_ALONE = 12


class PlaceSettings(NamedTuple):
    """Where `model` is a path, each worker opens it for itself, so it must be valid there."""

    model: NameTagger | Path | None = None
    county: str = ""
    encoding: str | None = None
    with_columns: Iterable[str] = ()


class PageResult(NamedTuple):
    """`number` is the document's in its corpus, and `cells` are its `with_columns`."""

    number: int | None
    page: PageMentions
    cells: dict[str, Any]


def read_batch(items: list[PageInput], settings: PlaceSettings) -> tuple[list[PageResult], ReadLog]:
    """Return what each page says about its addresses, and the log of those that were skipped.

    Arguments and result can be pickled. The result does not depend on how items are batched.
    """
    log, results, tagger = ReadLog(), [], open_tagger(settings.model)
    opened = list(open_pages(items, settings.encoding, log))
    read = read_pages([page for _, page in opened], shipped_finder(), tagger, settings.county)
    for (number, page), mentions in zip(opened, read, strict=True):
        cells = {name: page.cell(name) for name in settings.with_columns}
        results.append(PageResult(number, mentions, cells))
    return results, log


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
