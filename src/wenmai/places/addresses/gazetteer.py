"""The names of counties, districts, villages and roads. Lookups take folded text."""

import json
import re
from collections import defaultdict
from functools import cache
from typing import Any, NamedTuple

from wenmai.files.models import SHIPPED, load_stored
from wenmai.text.characters import fold

KIND, VERSION = "addresses", 1

# The counties that became, or joined, special municipalities in 2010 and 2014.
OLD_COUNTIES = {
    "臺北縣": "新北市",
    "桃園縣": "桃園市",
    "臺中縣": "臺中市",
    "臺南縣": "臺南市",
    "高雄縣": "高雄市",
}
_RENAMED = {
    "三民鄉": ("高雄市", "那瑪夏區"),
    "那瑪夏鄉": ("高雄市", "那瑪夏區"),
    "中區": ("臺南市", "中西區"),
    "西區": ("臺南市", "中西區"),
}
_SHORT_COUNTIES = {
    "北市": "臺北市",
    "北縣": "新北市",
    "桃市": "桃園市",
    "竹市": "新竹市",
    "竹縣": "新竹縣",
    "中市": "臺中市",
    "南市": "臺南市",
    "高市": "高雄市",
}
_PROVINCE_ENDING = re.compile("省$|(壮族|回族|维吾尔)?自治区$")
_NOT_CITIES = ("市辖区", "县", "省直辖县级行政区划", "自治区直辖县级行政区划")


class Area(NamedTuple):
    """Taiwan's areas have no province."""

    province: str = ""
    county: str = ""
    district: str = ""

    def holds(self, inner: "Area") -> bool:
        return (
            self.province == inner.province
            and self.county in ("", inner.county)
            and self.district in ("", inner.district)
        )


_Names = dict[str, list[Area]]


class Gazetteer:
    """`content` is what `recipes.addresses` learns, and what the model file holds.

    `areas` gives every area that a name may mean. `bare_areas` does the same for names without
    their ending, such as 台北, which count only beside other evidence. `roads` maps a road, and
    a road with its section's number, to a list for each of its districts: the district's index,
    a count of records, and the lowest and highest even and odd numbers in them.
    """

    def __init__(self, content: dict[str, Any]) -> None:
        self.districts = [Area("", county, name) for county, name in content["districts"]]
        self.roads: dict[str, list[list[int]]] = content["roads"]
        self.villages = frozenset(content["villages"])
        self.localities = frozenset(content["localities"])
        self.spellings = str.maketrans(*content["spellings"])
        self.areas: _Names = {}
        self.bare_areas: _Names = {}
        names: _Names = defaultdict(list)
        bare: _Names = defaultdict(list)
        self._add_taiwan(names, bare)
        self._add_mainland(content["mainland"], names, bare)
        for table, written in ((self.areas, names), (self.bare_areas, bare)):
            keys = fold("\n".join(written)).split("\n")
            for key, areas in zip(keys, written.values(), strict=True):
                table.setdefault(key, []).extend(areas)

    def _add_taiwan(self, names: _Names, bare: _Names) -> None:
        for county in dict.fromkeys(area.county for area in self.districts):
            names[county].append(Area("", county))
            bare[county[:-1]].append(Area("", county))
        for name, county in (OLD_COUNTIES | _SHORT_COUNTIES).items():
            names[name].append(Area("", county))
        for area in self.districts:
            names[area.district].append(area)
        for area in self.districts:
            stem = area.district[:-1]
            if len(stem) < 2:
                continue
            bare[stem].append(area)
            # Townships become cities and districts, and keep the rest of their names.
            if area.county in OLD_COUNTIES.values() or area.district[-1] in "市鎮":
                for ending in "市鎮鄉".replace(area.district[-1], ""):
                    if stem + ending not in _RENAMED:
                        names[stem + ending].append(area)
        for name, (county, district) in _RENAMED.items():
            names[name].append(Area("", county, district))

    def _add_mainland(self, provinces: dict[str, Any], names: _Names, bare: _Names) -> None:
        for province, cities in provinces.items():
            is_city = province.endswith("市")
            whole = Area(province, province if is_city else "")
            names[province].append(whole)
            bare[_PROVINCE_ENDING.sub("", province).removesuffix("市")].append(whole)
            for city, districts in cities.items():
                county = whole.county if city in _NOT_CITIES else city
                if city not in _NOT_CITIES:
                    names[city].append(Area(province, city))
                    bare[city.removesuffix("市")].append(Area(province, city))
                for district in districts:
                    if district != city:
                        names[district].append(Area(province, county, district))
                    if district != city and len(district) == 3:
                        bare[district[:2]].append(Area(province, county, district))

    def is_place(self, name: str) -> bool:
        """Return whether it names something smaller than a county."""
        is_district = any(a.district and not a.province for a in self.bare_areas.get(name, ()))
        return is_district or name in self.localities or name in self.villages

    def districts_of(self, road: str, section: str) -> dict[Area, int]:
        """Return where a road's section is on record, and how often."""
        return {self.districts[row[0]]: row[1] for row in self.roads.get(road + section, ())}

    def stretches(self, road: str, section: str, is_odd: bool) -> dict[Area, range]:
        """Return the numbers on record in each district, on one side of a road's section."""
        low = 4 if is_odd else 2
        rows = self.roads.get(road + section, ())
        return {self.districts[row[0]]: range(row[low], row[low + 1] + 1) for row in rows}


@cache
def shipped_gazetteer() -> Gazetteer:
    stored = load_stored(SHIPPED / "addresses.safetensors", KIND, VERSION)
    return Gazetteer(json.loads(stored.arrays["json"].tobytes()))
