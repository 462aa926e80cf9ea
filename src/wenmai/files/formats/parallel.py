"""Reading many slow files on all cores, with their documents still in order."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing
from functools import partial
from itertools import groupby

from wenmai.files.document import Document
from wenmai.files.formats.choose import FORMATS, Reader, identified, read_file
from wenmai.files.log import ReadLog
from wenmai.files.options import ReadOptions
from wenmai.files.processes import ProcessPool, batched
from wenmai.files.walk import InputFile

SECONDS_ALONE = 0.5
_BATCH_FILES = 8


def read_sources(
    files: Iterable[InputFile],
    options: ReadOptions,
    log: ReadLog,
    readers: Mapping[str, Reader] | None = None,
) -> Iterator[Document]:
    """Yield the files' documents. `readers` take the place of some formats' own, and run here."""
    own = readers or {}
    slow = {name for name, format in FORMATS.items() if format.is_slow and name not in own}
    with closing(ProcessPool(SECONDS_ALONE)) as pool:
        for is_slow, run in groupby(identified(files, options, log), lambda pair: pair[0] in slow):
            if not is_slow:
                for format, file in run:
                    yield from read_file(format, file, options, log, own.get(format))
                continue
            batches = batched(run, _BATCH_FILES, lambda pair: len(pair[1].data))
            for documents, theirs in pool.map(partial(_read_batch, options=options), batches):
                log.extend(theirs)
                yield from documents


def _read_batch(
    batch: list[tuple[str, InputFile]], options: ReadOptions
) -> tuple[list[Document], ReadLog]:
    log = ReadLog()
    return [document for pair in batch for document in read_file(*pair, options, log)], log
