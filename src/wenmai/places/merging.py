"""One row for each place, from the rows of all the pages that mention it."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from itertools import islice
from statistics import mode
from typing import Any

import numpy as np
import pandas as pd

from wenmai.places.addresses.address import Address
from wenmai.text.characters import fold

COLUMNS = [
    *("place", "name", "address", "normalized", "phone", "hours", "url", "confidence"),
    *("mentions", "sources", "other_names", *Address._fields),
]
# A tower may hold thousands of firms. Past this many, only equal names and phones are merged.
MOST_COMPARED = 40
_FORMALITIES = re.compile(r"[\W_]|股份|有限公司|[财社]团法人")


@dataclass(eq=False)
class _Place:
    address: Address
    rows: list[int] = field(default_factory=list)
    names: dict[str, None] = field(default_factory=dict)
    phones: set[str] = field(default_factory=set)

    def is_called(self, name: str, phone: str) -> bool:
        if name in self.names or phone in self.phones:
            return True
        others = islice(self.names, MOST_COMPARED)
        return bool(name) and any(name in other or other in name for other in others)


def _texts(column: pd.Series) -> list[str]:
    return column.fillna("").tolist()


def _home(places: list[_Place], address: Address, name: str, phone: str) -> _Place | None:
    """Return the place that a row belongs to, if there is just one that it can."""
    here = [place for place in places if place.address.may_be(address)]
    homes = [place for place in here if place.is_called(name, phone)]
    if homes and address.district:
        return homes[0]
    if not name and not homes:
        same_floor = [place for place in here if place.address.floor == address.floor]
        nameless = [place for place in same_floor if not place.names]
        homes = nameless or (same_floor if address.floor else here)
        # 中正路1號 alone could be in any town.
        homes = [place for place in homes if address.district or not place.names]
    return homes[0] if len(homes) == 1 else None


def place_numbers(rows: pd.DataFrame) -> np.ndarray:
    """Return the number of each row's place, from 1 in order of appearance.

    Rows are one place if their building is, and they share a name or a phone number. So a chain's
    branches stay apart, as do the shops of one building.
    """
    addresses = list(map(Address, *(_texts(rows[part]) for part in Address._fields)))
    phones = _texts(rows["phone"])
    names = [_FORMALITIES.sub("", fold(name)) for name in _texts(rows["name"])]
    by_door: dict[str, list[_Place]] = defaultdict(list)
    # Full, named rows first, so that the others have something to join.
    order = sorted(
        range(len(rows)),
        key=lambda row: (not names[row], not addresses[row].district, -len(names[row])),
    )
    # By door, and by name (or floor, if it has none), phone number or district.
    index: dict[tuple[str, str], list[_Place]] = defaultdict(list)
    for row in order:
        address, name, phone = addresses[row], names[row], phones[row]
        traits = (name or f"floor {address.floor}", phone, address.district)
        keys = [(address.door, trait) for trait in traits if trait]
        groups = [*(index[key] for key in keys), by_door[address.door]]
        likely = dict.fromkeys(place for group in groups for place in group[:MOST_COMPARED])
        place = _home(list(likely), address, name, phone)
        if place is None:
            place = _Place(address)
            for group in groups:
                group.append(place)
        place.rows.append(row)
        place.names.update(dict.fromkeys(filter(None, [name])))
        place.phones.update(filter(None, [phone]))
    numbers = np.zeros(len(rows), np.int64)
    places = [place for group in by_door.values() for place in group]
    for number, place in enumerate(sorted(places, key=lambda place: min(place.rows)), 1):
        numbers[place.rows] = number
    return numbers


def _merged(number: int, rows: list[Any]) -> tuple[Any, ...]:
    support: Counter[str] = Counter()
    for row in rows:
        if row.name:
            support[row.name] += row.confidence
    names = [name for name, _ in support.most_common()]
    fullest = max(rows, key=lambda row: (len(row.normalized), len(row.address)))
    given = ([getattr(row, part) for row in rows] for part in ("phone", "hours", "url"))
    contacts = (mode([*filter(None, values)] or [""]) for values in given)
    # Pages of one site repeat each other's mistakes, so repeats do not raise the confidence.
    name = names[0] if names else None
    confidence = max((row.confidence for row in rows if row.name == name), default=0.0)
    sources = list(dict.fromkeys(row.page_url or row.id for row in rows))
    return (
        *(number, name, fullest.address, fullest.normalized, *contacts),
        *(confidence, len(rows), sources, names[1:]),
        *(getattr(fullest, part) for part in Address._fields),
    )


def merge_places(rows: pd.DataFrame) -> pd.DataFrame:
    """Return a row for each place, from the `rows` of `find_places`.

    Example:
        >>> rows = wenmai.places.find_places(["松濤咖啡館（台中市西區公益路68號）"] * 2)
        >>> wenmai.places.merge_places(rows)["mentions"].tolist()
        [2]
    """
    groups = defaultdict(list)
    plain = rows.astype(object).fillna("").itertuples(index=False)
    for number, row in zip(place_numbers(rows).tolist(), plain, strict=True):
        groups[number].append(row)
    return pd.DataFrame([_merged(*group) for group in groups.items()], columns=COLUMNS)
