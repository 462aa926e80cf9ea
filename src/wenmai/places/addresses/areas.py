"""The administrative part of an address: reading it, and filling in what it leaves out."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from wenmai.places.addresses.address import Address
from wenmai.places.addresses.gazetteer import Area, Gazetteer
from wenmai.text.characters import fold

_ENDING = re.compile("[省县市区乡镇旗州盟]")
_ROAD_ENDING = re.compile("[东西南北中大一二三]?(?:[路街道巷镇乡村湾湖山]|$)")
_LONGEST_NAME = 12
_POSTCODE = re.compile(r"\(?([0-9]{3}(?:-?[0-9]{2,3})?)\)?")
# A road must be on record this often, and nowhere else, before it decides a county.
_RECORDS_FOR_COUNTY = 6
# Any township may have a 中正路 that is not on record. These cities seldom repeat a road's name.
_DISTRICTS_OF_COMMON_ROAD = 2
_ONE_ROAD_A_NAME = ("臺北市", "基隆市", "新竹市", "嘉義市")


class AreaChain(NamedTuple):
    """A chain is names of areas in a row, each within the one before, and all they may mean."""

    start: int
    end: int
    areas: list[Area]
    postcode: str = ""


def _within(outer: list[Area], inner: list[Area]) -> list[Area]:
    # 桃園縣桃園市 names the district, and 臺南市西區 today's 中西區: the first match of each wins.
    found = []
    for area in outer:
        held = [other for other in inner if area.holds(other)]
        found += [other for other in held if other != area][:1] or held[:1]
    return found


def _names(head: str, gazetteer: Gazetteer, simplified: bool) -> Iterator[AreaChain]:
    free = 0
    for ending in _ENDING.finditer(head):
        end = ending.end()
        for start in range(max(free, end - _LONGEST_NAME), end - 1):
            areas = gazetteer.areas.get(head[start:end])
            # In Traditional text, 本市南區 does not mean Qingdao's 市南区.
            if areas and not simplified and not 0 < free == start:
                areas = [area for area in areas if not (area.province and area.district)]
            if areas:
                yield AreaChain(start, end, areas)
                free = end
                break


def _with_bare_parent(head: str, chain: AreaChain, gazetteer: Gazetteer) -> AreaChain:
    """Return the chain with the 台北 of 台北大安區, or the 浙江 of 浙江杭州市, taken in."""
    for start in range(max(0, chain.start - 3), chain.start - 1):
        outer = gazetteer.bare_areas.get(head[start : chain.start], [])
        if areas := _within([area for area in outer if not area.district], chain.areas):
            return _with_bare_parent(head, chain._replace(start=start, areas=areas), gazetteer)
    return chain


def chains(head: str, gazetteer: Gazetteer, simplified: bool) -> list[AreaChain]:
    """Return the runs of area names in the folded text before a house number, in order."""
    found: list[AreaChain] = []
    for name in _names(head, gazetteer, simplified):
        if found:
            last = found[-1]
            gap = head[last.end : name.start].strip(",")
            postcode = _POSTCODE.fullmatch(gap)
            if not gap or postcode:
                # Forms often repeat themselves: 東區臺中市東區.
                areas = _within(last.areas, name.areas) or _within(name.areas, last.areas)
                if areas:
                    code = postcode[1] if postcode else last.postcode
                    found[-1] = AreaChain(last.start, name.end, areas, code)
                    continue
        found.append(_with_bare_parent(head, name, gazetteer))
    return found


def bare_chain(head: str, end: int, gazetteer: Gazetteer) -> AreaChain:
    """Return the 台北 or 台北內湖 that ends at `end`, or else an empty chain."""
    for start in range(max(0, end - 3), end - 1):
        if areas := gazetteer.bare_areas.get(head[start:end]):
            return _with_bare_parent(head, AreaChain(start, end, areas), gazetteer)
    return AreaChain(end, end, [])


def with_bare_names(head: str, chain: AreaChain, gazetteer: Gazetteer) -> AreaChain:
    """Take in the 杭州 of 浙江省杭州文三路, as mainland writers put it, but not that of 杭州路."""
    for end in (chain.end + 3, chain.end + 2):
        inner = gazetteer.bare_areas.get(head[chain.end : end], [])
        areas = _within(chain.areas, inner) if chain.areas else [a for a in inner if a.province]
        if areas and not _ROAD_ENDING.match(head, end):
            return with_bare_names(head, chain._replace(end=end, areas=areas), gazetteer)
    return chain


def _shared(areas: list[Area]) -> Area:
    """Return what all the areas have in common. A district's name is kept without its county."""
    return Area(*(parts[0] if len(set(parts)) == 1 else "" for parts in zip(*areas, strict=True)))


def settle(areas: list[Area], on_record: dict[Area, int], county: str) -> Area:
    """Return one area from those that the text may mean.

    `on_record` says where the road is known. `county` is assumed where the text allows it.
    """
    if county:
        areas = [area for area in areas if area.county == county] or areas or [Area("", county)]
    fitting = {
        district: count
        for district, count in on_record.items()
        if not areas or any(area.holds(district) for area in areas)
    }
    records = sum(fitting.values())
    if len(areas) > 1 and fitting:
        areas = [area for area in areas if any(map(area.holds, fitting))]
    if not areas:
        is_known = records >= _RECORDS_FOR_COUNTY
        return Area("", _shared(list(fitting)).county) if is_known else Area()
    return _shared(areas)


def with_district(address: Address, gazetteer: Gazetteer) -> Address:
    """Fill in a missing district where the records put the number in just one."""
    if address.district or address.province or not (address.county and address.position):
        return address
    road, position = fold(address.road), address.position
    is_common = len(gazetteer.districts_of(road, "")) > _DISTRICTS_OF_COMMON_ROAD
    if is_common and address.county not in _ONE_ROAD_A_NAME:
        return address
    stretches = gazetteer.stretches(road, address.section, position % 2 == 1)
    ours = {area: span for area, span in stretches.items() if area.county == address.county}
    area = next((area for area, span in ours.items() if position in span and len(span) > 1), None)
    if area is None:
        return address
    # Where numbers overlap, each district has a road of this name, and the records may miss one.
    own = ours.pop(area)
    overlaps = any(
        (span.start < own.stop and own.start < span.stop) or not span.start
        for span in ours.values()
    )
    return address if overlaps else address._replace(district=area.district)
