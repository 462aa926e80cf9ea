"""Training a name model on a user's pages and list of names."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from concurrent.futures import Executor
from functools import partial
from typing import NamedTuple

import numpy as np

from wenmai import progress
from wenmai.corpus.source import Source
from wenmai.crf.model import TemplateCRF
from wenmai.crf.online import Training
from wenmai.errors import WenmaiError
from wenmai.files.log import ReadLog
from wenmai.places.addresses.finder import shipped_finder
from wenmai.places.batches import map_pages
from wenmai.places.names.features import Features, join_lines, role_lexicon
from wenmai.places.names.labelling import NameList, allowed_labels, doubtful_tokens
from wenmai.places.names.tagger import OUTSIDE, PlaceTagger, blank_crf
from wenmai.places.pages.inputs import PageInput, note_warnings, open_pages, page_inputs
from wenmai.places.pages.page import Page
from wenmai.places.pairing.excerpts import PROSE_LENGTH
from wenmai.strings.lexicon import Lexicon
from wenmai.text.codes import owners, ranges

# Training holds about 400 bytes for each character.
MOST_CHARACTERS = 5_000_000
_MOST_FEATURES = 400_000
_LINES_FROM_ADDRESS = 2
_LEAST_UPDATES = 3000


class _Line(NamedTuple):
    """`node` is the site and the DOM path, for a page in HTML."""

    text: str
    addresses: list[tuple[int, int]]
    node: tuple[str, int] | None
    is_by_address: bool
    has_name: bool


def _samples(page: Page, names: NameList) -> Iterator[_Line]:
    """Yield the title, and each line with a listed name together with its two neighbours."""
    named = {page.line_at(start) for start in names.find(page.text).starts.tolist()}
    title_is_named = len(names.find(page.title).starts) > 0
    if page.title and (named or title_is_named):
        yield _Line(page.title, [], None, not title_is_named, title_is_named)
    addresses = defaultdict(list)
    for start, end, _ in shipped_finder().find(page.text, folded=page.folded) if named else ():
        line = page.line_at(start)
        addresses[line].append((start - page.line_starts[line], end - page.line_starts[line]))
    wanted = {line + step for line in named for step in (-1, 0, 1)}
    for line in sorted(wanted & set(range(len(page.line_starts) - 1))):
        start, end = page.line_span(line)
        is_near = any(line + step in addresses for step in range(1, _LINES_FROM_ADDRESS + 1))
        node = (page.site, page.path_at(start)) if page.is_html else None
        yield _Line(page.text[start:end], addresses.get(line, []), node, is_near, line in named)


def _label_batch(items: list[PageInput], names: NameList) -> tuple[list[list[_Line]], ReadLog]:
    log = ReadLog()
    return [list(_samples(page, names)) for page in open_pages(items, log)], log


def _collect(pages: Iterable[list[_Line]]) -> tuple[list[_Line], list[int]]:
    """Return the lines to train on, less repeats, and the number of characters from each page."""
    lines: dict[str, _Line] = {}
    sizes: list[int] = []
    total = 0
    for page in pages:
        fresh = {line.text: line for line in page if line.text not in lines}
        lines |= fresh
        sizes.append(sum(len(text) + 1 for text in fresh))
        total += sizes[-1]
        if total > MOST_CHARACTERS:
            progress.note(
                f"The first {len(sizes):,} pages are enough to train on. The rest are not read."
            )
            break
    return list(lines.values()), sizes


def _open_lines(lines: list[_Line]) -> np.ndarray:
    """Return which lines are short and unnamed, and above an address or at a node with names."""
    name_nodes = {line.node for line in lines if line.has_name and line.node}
    is_unnamed = np.array([not line.has_name and len(line.text) <= PROSE_LENGTH for line in lines])
    return is_unnamed & [line.is_by_address or line.node in name_nodes for line in lines]


def train_tagger(
    source: Source,
    names: NameList,
    start: PlaceTagger | None,
    partial_labels: bool,
    seed: int,
    executor: Executor | None,
) -> tuple[TemplateCRF, Features]:
    """Return the parts of a tagger trained from `start`, or from nothing, on labelled pages."""
    progress.stage("Labelling pages")
    log, label = ReadLog(), partial(_label_batch, names=names)
    # The list of names would have to travel with every batch, so no processes are started.
    lines, sizes = _collect(map_pages(label, page_inputs(source, log), log, executor, False))
    note_warnings(log)
    joined, _ = join_lines(((line.text, line.addresses) for line in lines), sizes)
    found = names.find(joined.text)
    if not len(found.starts):
        raise WenmaiError(
            f"None of the {len(names.names):,} names is in the {len(sizes):,} pages. "
            "Check that the list has one name a line, or a column called name."
        )
    progress.note(f"Labelled {len(found.starts):,} mentions of {len(set(found.entries)):,} names.")
    features = start.features if start else Features(Lexicon.of([]), role_lexicon(names.endings()))
    crf, tokens = start.crf if start else blank_crf(), features.tokens(joined)
    unsure = np.zeros(len(tokens.starts), np.bool_)
    if partial_labels:
        unsure = doubtful_tokens(tokens) | _open_lines(lines)[owners(tokens.bounds)]
    if partial_labels and start:
        known = start.decode(tokens)
        unsure[ranges(*np.searchsorted(tokens.starts, (known.starts, known.ends)))[0]] = True
    allowed = allowed_labels(tokens, found.starts, found.ends, unsure)
    if allowed[:, OUTSIDE].all():
        raise WenmaiError(
            "Only names of three characters or more are labelled, and none was found."
        )
    epochs = min(30, max(4, _LEAST_UPDATES // len(lines)))
    damping = 1.0 if start else 0.01
    training = Training(epochs=epochs, rate=0.1, dropout=0.3, damping=damping, seed=seed)
    progress.stage("Training", epochs)
    crf = crf.trained(tokens.columns, tokens.bounds, allowed, training)
    return crf.pruned(most=_MOST_FEATURES), features
