"""An address in parts."""

import re
from typing import NamedTuple

from wenmai.text.numerals import in_chinese


class Address(NamedTuple):
    """Each part is in its normal form, or empty. `county` is a county or a city.

    `locality` is a hamlet, estate or named lane that numbers its houses without a road.
    """

    postcode: str = ""
    province: str = ""
    county: str = ""
    district: str = ""
    village: str = ""
    neighborhood: str = ""
    locality: str = ""
    road: str = ""
    section: str = ""
    lane: str = ""
    alley: str = ""
    sub_alley: str = ""
    number: str = ""
    floor: str = ""

    @property
    def door(self) -> str:
        """What sets a building apart within its district."""
        from_road = self.road + section_name(self.section) if self.road else self.locality
        return (from_road or self.village) + self.lane + self.alley + self.sub_alley + self.number

    @property
    def position(self) -> int:
        """The number along the road: a lane has that of the house that it stands in for."""
        digits = re.match("[0-9]+", self.lane or self.alley or self.number)
        return int(digits[0]) if digits else 0

    @property
    def normalized(self) -> str:
        """Leaves out what writers are free to omit: the postcode, village and neighbourhood."""
        province = "" if self.province == self.county else self.province
        return province + self.county + self.district + self.door + self.floor

    def may_be(self, other: "Address") -> bool:
        """Whether both can be one building, though either may lack its county or district."""
        return self.door == other.door and all(
            mine == theirs or not mine or not theirs
            for mine, theirs in ((self.county, other.county), (self.district, other.district))
        )


class AddressMatch(NamedTuple):
    """An address in a text. The span leaves out a postcode that stands before it."""

    start: int
    end: int
    address: Address


def section_name(section: str) -> str:
    """A numbered section is kept as its number; others, such as 西段, by name."""
    return in_chinese(int(section)) + "段" if section.isdigit() else section
