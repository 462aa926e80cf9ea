"""Reading what stands before an address's numbers: its areas, village and road."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from wenmai.places.addresses.address import Address
from wenmai.places.addresses.areas import AreaChain, bare_chain, chains, settle, with_bare_names
from wenmai.places.addresses.gazetteer import Gazetteer
from wenmai.places.addresses.streets import (
    ROAD,
    Street,
    known_road_start,
    read_mainland_street,
    read_street,
)
from wenmai.text.characters import fold

# The chain is empty, where the street starts, if the text names no area.
_Reading = tuple[AreaChain, Street]
_CUE = re.compile("位[于在]|[坐座]落[于在]|址[是为在设]?[于在]?|地点[是为在]?")


class Head(NamedTuple):
    """`address` has no numbers yet. `start` counts in the text as given, with its spaces."""

    start: int
    address: Address
    is_mainland: bool
    names_area: bool


@dataclass
class _HeadReader:
    """A reader has one text without its spaces. `gaps` are the places where they stood."""

    gazetteer: Gazetteer
    folded: str
    written: str
    gaps: list[int]
    cued: bool

    def _street(self, start: int, mainland: bool = False) -> Street | None:
        if mainland:
            return read_mainland_street(self.folded[start:])
        return read_street(self.folded[start:], self.written[start:], self.gazetteer)

    def _is_hamlet(self, chain: AreaChain, name: str) -> bool:
        """Return whether a name is a hamlet's. An unknown one needs a district, but not 東區."""
        has_district, length = bool(chain.areas[0].district), chain.end - chain.start
        if not name:
            return has_district and length > 4
        if name in self.gazetteer.localities or name[-1] in "巷村":
            return True
        return length > 2 and (has_district or (self.cued and chain.start == 0))

    def _likeliest(self, chain: AreaChain, simplified: bool) -> AreaChain:
        """Choose by the script, and then today's 大安區 before a township once named like it."""
        taiwan = [area for area in chain.areas if not area.province]
        mainland = [area for area in chain.areas if area.province]
        areas = (mainland or taiwan) if simplified else (taiwan or mainland)
        name = self.written[: chain.end].translate(self.gazetteer.spellings)
        exact = [area for area in areas if name.endswith(area.district or area.county)]
        return chain._replace(areas=exact or areas)

    def after_area(self, simplified: bool) -> _Reading | None:
        found = chains(self.folded, self.gazetteer, simplified)
        found = [self._likeliest(chain, simplified) for chain in found]
        if simplified:
            # After 浙江省, 石门镇 is not Taiwan's 石門區.
            found = [chain for chain in found if chain.areas[0].province] or found
        for chain in reversed(found):
            if chain.areas[0].province:
                chain = with_bare_names(self.folded, chain, self.gazetteer)
            rest = chain.end + self.folded.startswith(",", chain.end)
            street = self._street(rest, bool(chain.areas[0].province))
            name = self.folded[rest:]
            if street and (street.road or street.village or self._is_hamlet(chain, name)):
                return chain, street
        return None

    def _road_starts(self, first: int, end: int) -> list[int]:
        """Return where a road may start: it is on record, or short and by a cue or a section."""
        known = known_road_start(self.folded[first:end], self.gazetteer)
        if known is not None:
            start = first + known
            has_village = self.folded[max(0, start - 3) : start] in self.gazetteer.villages
            return [start - 3, start] if has_village else [start]
        opening, cued = self._opening(end)
        longest = 6 if end < len(self.folded) else 4 * cued
        return [opening] if end - opening <= longest else []

    def _opening(self, end: int) -> tuple[int, bool]:
        """Return where the last phrase before `end` starts, and whether an address is likely."""
        cue = max((match.end() for match in _CUE.finditer(self.folded, 0, end - 2)), default=0)
        opening = max((gap for gap in self.gaps if cue < gap < end - 2), default=cue)
        return end - len(self.folded[opening:end].lstrip("0123456789")), self.cued or cue > 0

    def mainland_without_area(self) -> _Reading | None:
        opening, cued = self._opening(len(self.folded))
        chain = with_bare_names(self.folded, AreaChain(opening, opening, []), self.gazetteer)
        street = self._street(chain.end, mainland=True)
        if street and street.road and (cued or street.village or chain.areas):
            return chain, street
        return None

    def without_area(self) -> _Reading | None:
        road = ROAD.search(self.folded)
        if road is None:
            is_village = self.cued and self.folded[:3] in self.gazetteer.villages
            street = self._street(0) if is_village else None
            return (AreaChain(0, 0, []), street) if street else None
        for start in self._road_starts(*road.span("road")):
            street = self._street(start)
            if street and street.road:
                chain = bare_chain(self.folded, start, self.gazetteer)
                on_record = self.gazetteer.districts_of(street.key, "")
                fits = any(area.province or any(map(area.holds, on_record)) for area in chain.areas)
                return chain if fits else AreaChain(start, start, []), street
        return None


def read_head(
    gazetteer: Gazetteer, folded: str, written: str, simplified: bool, cued: bool, county: str
) -> Head | None:
    """Return the address that ends where the text does.

    `simplified` is the script of its 號. `cued` says that the text begins where an address is
    likely: after 地址 or a bracket, or at the start of a line.
    """
    places = [index for index, character in enumerate(folded) if character not in " \t"]
    gaps = [n for n in range(1, len(places)) if places[n] - places[n - 1] > 1]
    written = "".join(folded[n] if folded[n].isascii() else written[n] for n in places)
    reader = _HeadReader(gazetteer, "".join(folded.split()), written, gaps, cued)
    reading = reader.after_area(simplified)
    if reading is None and simplified and not county:
        reading = reader.mainland_without_area()
    reading = reading or reader.without_area()
    if reading is None:
        return None
    (start, _, areas, postcode), street = reading
    mainland = bool(areas[0].province) if areas else simplified and not county
    on_record = {} if mainland else gazetteer.districts_of(street.key, street.section)
    names = "\n".join(street[:-1])
    names = fold(names) if mainland else names.translate(gazetteer.spellings)
    address = Address(postcode, *settle(areas, on_record, county), *names.split("\n"))
    return Head(places[start], address, mainland, bool(areas))
