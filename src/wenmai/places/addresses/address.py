"""An address in parts."""

import re
from typing import NamedTuple

from wenmai.text.numerals import in_chinese

ADDRESS_COLUMNS = ("address", "地址", "住址")


class Address(NamedTuple):
    """Each part is in its normal form, or empty. `county` is a county or a city.

    `locality` is a hamlet, estate or named lane that numbers its houses without a road. The
    others are `postcode`, `province`, `district`, `village`, `neighborhood`, `road`, `section`,
    `lane`, `alley`, `sub_alley`, `number` and `floor`.

    Example:
        >>> wenmai.places.Address(county="臺中市", road="公益路", number="68號").normalized
        '臺中市公益路68號'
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
        """The door is what sets a building apart within its district."""
        # A numbered section is kept as its number, and 西段 by name.
        section = in_chinese(int(self.section)) + "段" if self.section.isdigit() else self.section
        from_road = self.road + section if self.road else self.locality
        return (from_road or self.village) + self.lane + self.alley + self.sub_alley + self.number

    @property
    def position(self) -> int:
        """The position is the number along the road. A lane has that of a house."""
        digits = re.match("[0-9]+", self.lane or self.alley or self.number)
        return int(digits[0]) if digits else 0

    @property
    def normalized(self) -> str:
        """The normal form leaves out what writers may omit: postcode, village, neighbourhood."""
        province = "" if self.province == self.county else self.province
        return province + self.county + self.district + self.door + self.floor

    def may_be(self, other: "Address") -> bool:
        """Return whether both can be one building, though either may lack county or district."""
        return self.door == other.door and all(
            mine == theirs or not mine or not theirs
            for mine, theirs in ((self.county, other.county), (self.district, other.district))
        )


class AddressMatch(NamedTuple):
    """A match is an address in a text. Its span leaves out a postcode that stands before it."""

    start: int
    end: int
    address: Address
