"""Finding addresses in text: from each house number, read leftwards to the county."""

import re
from functools import cache, lru_cache, partial

from wenmai.errors import require_choice
from wenmai.places.addresses.address import Address, AddressMatch
from wenmai.places.addresses.areas import with_district
from wenmai.places.addresses.gazetteer import Gazetteer, shipped_gazetteer
from wenmai.places.addresses.heads import read_head
from wenmai.places.addresses.numbers import AFTER, ANCHOR, NOT_AN_ADDRESS, NUMBERS, numbered
from wenmai.places.addresses.streets import HAN
from wenmai.text.characters import fold

_HEAD_REVERSED = re.compile(f"(?:{HAN}|[0-9 \t]|,(?=[县市区乡镇])|\\)[0-9]{{3,6}}\\()*")
_POSTCODE = re.compile(r"(?<![-0-9])([0-9]{3}(?:-?[0-9]{2,3})?)[)\]]?[ \t]*(?:台湾省?)?[ \t]*$")
_CUE = re.compile(r"(?:址|地点|位置|位[于在]|add|address|[(〈/\n])[ \t:.]*\Z")
_HEAD_LENGTH = 48
_NUMBERS_LENGTH = 36


class AddressFinder:
    def __init__(self, gazetteer: Gazetteer) -> None:
        self.gazetteer = gazetteer
        # Addresses in one street share all that stands before their numbers.
        self._read_head = lru_cache(1 << 14)(partial(read_head, gazetteer))

    def county(self, name: str | None) -> str:
        """Return a Taiwanese county's present name, from any of its spellings."""
        if not name:
            return ""
        areas = self.gazetteer.areas.get(fold(name.strip()), [])
        counties = [area.county for area in areas if not area.province and not area.district]
        if counties:
            return counties[0]
        every = dict.fromkeys(area.county for area in self.gazetteer.districts)
        # 台中 is 臺中市, but 新竹 is both a city and a county.
        meant = [county for county in every if fold(county[:-1]) == fold(name.strip())]
        if len(meant) != 1:
            require_choice("county", name, meant or every)
        return meant[0]

    def find(self, text: str, county: str = "", folded: str | None = None) -> list[AddressMatch]:
        """Return the addresses, assuming `county` if none is named. `folded` is `fold(text)`."""
        folded = (fold(text) if folded is None else folded).replace("巿", "市")
        found: list[AddressMatch] = []
        free = 0
        for anchor in ANCHOR.finditer(folded):
            end, signed = anchor.end(), anchor["signed"] is not None
            if end <= free or NOT_AN_ADDRESS.match(folded, end):
                continue
            numbers = NUMBERS.search(folded, max(free, end - _NUMBERS_LENGTH), end)
            if numbers is None:
                continue
            # 中正路號143 puts its 號 first.
            stop = numbers.start() - (not signed and folded.endswith("号", 0, numbers.start()))
            before = folded[max(free, stop - _HEAD_LENGTH) : stop]
            first = stop - _HEAD_REVERSED.match(before[::-1]).end()  # type: ignore[union-attr]
            cued = bool(_CUE.search(folded, max(0, first - 10), first))
            cued = cued or bool(numbers["lane"] or numbers["alley"]) or first == 0
            simplified = text[end - 1] == "号"
            head = self._read_head(folded[first:stop], text[first:stop], simplified, cued, county)
            if head is None or not (signed or (head.names_area and head.address.road)):
                continue
            after = AFTER.match(folded, end)
            assert after is not None
            start, free = first + head.start, after.end()
            address = numbered(head.address, numbers, after, head.is_mainland)
            if postcode := _POSTCODE.search(folded, max(0, start - 13), start):
                address = address._replace(postcode=postcode[1].replace("-", ""))
            found.append(AddressMatch(start, free, with_district(address, self.gazetteer)))
        return found


@cache
def shipped_finder() -> AddressFinder:
    return AddressFinder(shipped_gazetteer())


def find_addresses(text: str, county: str | None = None) -> list[AddressMatch]:
    """Return each address in `text` that has a house number, assuming `county` if it names none.

    Example:
        >>> [(start, end) for start, end, _ in wenmai.places.find_addresses("在台中市公益路68號")]
        [(1, 10)]
    """
    finder = shipped_finder()
    return finder.find(text, finder.county(county))


def parse_address(text: str, county: str | None = None) -> Address | None:
    """Return the first address in `text`, if any. `county` is assumed if it names none.

    Example:
        >>> wenmai.places.parse_address("台北縣板橋市文化路1段105號B1").normalized
        '新北市板橋區文化路一段105號地下1樓'
    """
    found = find_addresses(text, county)
    return found[0].address if found else None
