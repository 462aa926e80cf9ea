"""What a page says about places in schema.org's terms, as JSON-LD or microdata."""

import json
from collections import defaultdict
from collections.abc import Iterator
from html import unescape
from typing import Any, NamedTuple

from lxml import etree

from wenmai.files.markup import Element

_MICRODATA = etree.XPath("descendant-or-self::*/@itemprop")
_ADDRESS_PARTS = ("addressRegion", "addressLocality", "streetAddress")
_NESTED = ("address", "openingHoursSpecification")
_TIMES = ("openingHours", "dayOfWeek", "opens", "closes")
_PROPERTIES = {*_ADDRESS_PARTS, *_NESTED, *_TIMES, "name", "legalName", "telephone", "url"}


class StructuredPlace(NamedTuple):
    name: str
    address: str
    phone: str = ""
    hours: str = ""
    url: str = ""


def _all(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _texts(value: Any) -> list[str]:
    values = (item.get("@value") if isinstance(item, dict) else item for item in _all(value))
    return [" ".join(unescape(item).split()) for item in values if isinstance(item, str)]


def _text(value: Any) -> str:
    return next(iter(_texts(value)), "")


def _address_text(address: Any) -> str:
    if not isinstance(address, dict):
        return _text(address)
    whole = ""
    for part in reversed(_ADDRESS_PARTS):
        # Many pages give the county again in each part.
        if (text := _text(address.get(part))) not in whole:
            whole = text + whole
    return whole


def _hours(item: dict[str, Any]) -> str:
    periods = _texts(item.get("openingHours"))
    for period in _all(item.get("openingHoursSpecification")):
        if isinstance(period, dict) and _text(period.get("opens")):
            days = ",".join(day.rpartition("/")[2][:2] for day in _texts(period.get("dayOfWeek")))
            periods.append(f"{days} {_text(period['opens'])}-{_text(period.get('closes'))}".strip())
    return "; ".join(periods)


def _listings(data: Any) -> Iterator[StructuredPlace]:
    pending = [data]
    while pending:
        item = pending.pop()
        if isinstance(item, list):
            pending += reversed(item)
        elif isinstance(item, dict):
            pending += reversed(item.values())
            name = _text(item.get("name")) or _text(item.get("legalName"))
            contacts = _text(item.get("telephone")), _hours(item), _text(item.get("url"))
            for address in _all(item.get("address")):
                if text := _address_text(address):
                    yield StructuredPlace(name, text, *contacts)


def _from_json_ld(script: str) -> list[StructuredPlace]:
    """Return a script's places. Faulty JSON gives none, and the visible text is still read."""
    try:
        return list(_listings(json.loads(script, strict=False))) if "ddress" in script else []
    except (ValueError, RecursionError):
        return []


def _owner(element: Element) -> Element | None:
    return next((one for one in element.iterancestors() if one.get("itemscope") is not None), None)


def _from_microdata(attributes: list[Any]) -> list[StructuredPlace]:
    """Return the places of `itemprop` attributes, put in the shape that JSON-LD would give."""
    items: dict[Element | None, dict[str, list[Any]]] = defaultdict(dict)
    for attribute in attributes:
        for name in _PROPERTIES.intersection(attribute.split()):
            element = attribute.getparent()
            value: Any = element.get("content") or element.get("datetime")
            if element.get("itemscope") is not None and name in _NESTED:
                value = items[element]
            elif name in ("url", "dayOfWeek"):
                value = value or element.get("href")
            if value is None:
                value = "".join(element.itertext())
            items[_owner(element)].setdefault(name, []).append(value)
    return list(_listings([item for scope, item in items.items() if scope is not None]))


def structured_places(root: Element) -> list[StructuredPlace]:
    """Return the places in a page's JSON-LD, and then those in its microdata."""
    scripts = (one.text for one in root.iter("script") if "ld+json" in one.get("type", ""))
    places = [place for script in scripts for place in _from_json_ld(script or "")]
    attributes = _MICRODATA(root)
    return places + (_from_microdata(attributes) if "address" in attributes else [])
