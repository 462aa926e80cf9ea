"""From files to a table with a row for each address of each page."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Executor
from itertools import chain, groupby
from pathlib import Path

import pandas as pd

from wenmai import progress
from wenmai.errors import WenmaiError, require_choice
from wenmai.files.log import ReadLog
from wenmai.files.options import ReadOptions
from wenmai.files.walk import Inputs
from wenmai.places.addresses.address import Address
from wenmai.places.addresses.finder import shipped_finder
from wenmai.places.batches import PlaceSettings, read_all
from wenmai.places.mentions import PageMentions
from wenmai.places.merging import MOST_COMPARED
from wenmai.places.names.model import NameModel
from wenmai.places.pages.inputs import saved_items
from wenmai.places.pages.page import web_url
from wenmai.places.pairing import choice, published
from wenmai.places.pairing.candidates import Origin
from wenmai.places.pairing.choice import Case, Choice
from wenmai.places.pairing.templates import BlockKind, Template, doors_by_path

METHODS = {"evidence": choice.choose, "published": published.choose}
COLUMNS = [
    *("source", "name", "address", "normalized", "phone", "hours", "url", "confidence"),
    *("kind", "id", "page_url", *Address._fields),
]
# A second name for one address of a page must be this sure.
_SURE = 0.6


def _cases(pages: Sequence[PageMentions]) -> Iterator[Case]:
    # Plain text has no template but that of its own file.
    sites = [(page.is_html, page.site if page.is_html else page.source) for page in pages]
    by_site = defaultdict(list)
    for site, page in zip(sites, pages, strict=True):
        by_site[site].append(page)
    templates = {site: Template(members) for site, members in by_site.items()}
    for site, page in zip(sites, pages, strict=True):
        template, doors = templates[site], doors_by_path(page)
        for mention, kind in zip(page.mentions, template.kinds(page), strict=True):
            yield Case(page, mention, template, kind, len(doors[mention.path]))


def _repeats(case: Case, chosen: Choice, kept: tuple[Case, Choice]) -> bool:
    """Whether a page gives the same place again, and not another shop in the same building."""
    address, other = case.mention.address, kept[0].mention.address
    if not address.may_be(other):
        return False
    name, kept_name = chosen.name or "", kept[1].name or ""
    is_same_name = name in kept_name or kept_name in name
    if address.floor != other.floor:
        return is_same_name and not (address.floor and other.floor)
    is_record = case.mention.path == kept[0].mention.path and case.kind != BlockKind.FREE_TEXT
    is_listed = any(one.origin == Origin.LISTED for one in case.mention.candidates)
    return is_same_name or not ((is_record or is_listed) and chosen.confidence >= _SURE)


def _distinct(paired: list[tuple[Case, Choice]]) -> list[tuple[Case, Choice]]:
    """Of a page's repeats, the best name goes with the fullest address."""
    by_door: dict[str, list[int]] = defaultdict(list)
    by_name: dict[tuple[str, str | None], list[int]] = defaultdict(list)
    # The body of a page says more exactly than its footer what is at an address.
    ranks = [(case.kind == BlockKind.FOOTER) / 4 - chosen.confidence for case, chosen in paired]
    for number in sorted(range(len(paired)), key=lambda n: (not paired[n][1].name, ranks[n])):
        case, chosen = paired[number]
        mention = case.mention
        groups = by_name[mention.door, chosen.name], by_door[mention.door]
        earlier = (paired[other] for group in groups for other in group[:MOST_COMPARED])
        first = next((pair[0].mention for pair in earlier if _repeats(case, chosen, pair)), None)
        if first is None:
            for group in groups:
                group.append(number)
            continue
        first.contacts = first.contacts.over(mention.contacts)
        if len(mention.written) > len(first.written):
            first.address, first.written = mention.address, mention.written
    return [paired[number] for number in sorted(chain.from_iterable(by_door.values()))]


def _own_url(case: Case, name: str | None) -> str:
    """The page's URL if it is about the place, and the site's if the place is its owner."""
    if not any(one.name == name for one in case.page.candidates):
        return ""
    return web_url("/", case.page.url) if case.kind == BlockKind.FOOTER else case.page.url


def _rows(paired: Iterable[tuple[Case, Choice]]) -> Iterator[tuple[object, ...]]:
    for _, of_page in groupby(paired, key=lambda pair: id(pair[0].page)):
        for case, (name, confidence) in _distinct(list(of_page)):
            page, mention = case.page, case.mention
            phone, hours, url = mention.contacts
            url = url or _own_url(case, name)
            yield (
                *(page.source, name, mention.written, mention.address.normalized),
                *(phone, hours, url, confidence, case.kind.value, page.id, page.url),
                *mention.address,
            )


def find_places(
    inputs: Inputs,
    *,
    model: str | Path | None = None,
    county: str | None = None,
    method: str = "evidence",
    reading: ReadOptions | None = None,
    executor: Executor | None = None,
) -> pd.DataFrame:
    """A row for each address of each page, post or snippet. `name` is missing where none is given.

    `model` is a file from `train_places`. `county` is assumed for addresses that name none.
    Pages are read on `executor`, or else on all cores if there are many.
    """
    require_choice("method", method, METHODS)
    reading, log = reading or ReadOptions(), ReadLog()
    NameModel.load(model)
    model = model and Path(model).resolve()  # A worker has another current folder.
    settings = PlaceSettings(model, shipped_finder().county(county), reading.encoding)
    progress.stage("Reading pages")
    pages: list[PageMentions] = []
    for batch, skipped in read_all(saved_items(inputs, reading, log), settings, executor):
        pages += batch
        log.extend(skipped)
        progress.advance(len(batch))
    if not pages:
        raise WenmaiError(" ".join(["No pages were found.", *log.warnings()]))
    for warning in log.warnings():
        progress.note(warning)
    cases = list(_cases(pages))
    rows = _rows(zip(cases, METHODS[method](cases), strict=True))
    return pd.DataFrame(rows, columns=COLUMNS)
