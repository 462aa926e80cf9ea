"""The phone number, opening hours and URL that go with an address. Patterns read folded text."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from wenmai.places.pages.page import Page, web_url
from wenmai.places.patterns import PHONE, TIME_RANGE, URL
from wenmai.text.characters import fold

_TAIWAN = re.compile("0800|080[0-9]|09[0-9]{2}|0826|0836|037|049|082|089|0[2-8]")
_MAINLAND = re.compile("010|02[0-9]|0[3-9][0-9]{2}")
_FAX = re.compile(r"(?:传真|fax)[^0-9]{0,6}$|\bf[ \t]*[:.][ \t]*$")
_HOURS_LABEL = re.compile(
    r"(?:(?:营业|开放|服务|营运|上班|办公|门诊|开馆|看诊)时[间段]|hours)\W*为?"
)
_DAYS = r"(?:[周週星期礼拜一二三四五六日天至到每平假例国定上中下午早晚凌晨~、,:\- ]|mon|fri|daily)*"
_DAYS_BEFORE = re.compile(f"{_DAYS}$")
_MORE_HOURS = re.compile(rf"(?:[ \t\n;/]*{_DAYS}(?:{TIME_RANGE.pattern})| ?\([^()\n]{{1,16}}\))*")
_EVENT_DATE = re.compile(r"[0-9]+ ?[月/.][0-9]+[^\n]{0,12}$")


class Contacts(NamedTuple):
    phone: str = ""
    hours: str = ""
    url: str = ""

    def over(self, other: "Contacts") -> "Contacts":
        """Return these contacts, with gaps filled from `other`."""
        return Contacts(*(mine or theirs for mine, theirs in zip(self, other, strict=True)))


def _phone(match: re.Match[str], mainland: bool) -> str:
    digits = re.sub("[^0-9]", "", match["digits"])
    if len(digits) > 10 and not digits.startswith(("0", "1")):
        digits = digits.removeprefix("886") if digits.startswith("886") else digits[2:]
        is_mobile = len(digits) == 11 and digits[0] == "1"
        digits = digits if is_mobile else "0" + digits.lstrip("0")
    if not (9 <= len(digits) <= (12 if mainland else 10) if digits[0] == "0" else len(digits) >= 7):
        return ""
    if code := (_MAINLAND if mainland else _TAIWAN).match(digits):
        digits = f"{code[0]}-{digits[code.end() :]}"
    return f"{digits}#{match['extension']}" if match["extension"] else digits


def normal_phone(text: str, mainland: bool = False) -> str:
    """Return a number as 02-23456789#12. One that is not Taiwan's or the mainland's is kept."""
    match = PHONE.search(fold(text))
    return (match and _phone(match, mainland)) or text


def _first_phone(folded: str, spans: Iterable[tuple[int, int]], mainland: bool) -> str:
    for start, end in spans:
        for match in PHONE.finditer(folded, start, end):
            is_fax = _FAX.search(folded, max(0, match.start() - 10), match.start())
            if not is_fax and (phone := _phone(match, mainland)):
                return phone
    return ""


def _first_hours(page: Page, spans: Iterable[tuple[int, int]]) -> str:
    folded = page.folded
    for first, stop in spans:
        times = TIME_RANGE.search(folded, first, stop)
        if not times:
            continue
        nearby = max(first, times.start() - 24)
        label = _HOURS_LABEL.search(folded, nearby, times.start())
        if not label and _EVENT_DATE.search(folded, nearby, times.start()):
            continue
        days = _DAYS_BEFORE.search(folded, nearby, times.start())
        more = _MORE_HOURS.match(folded, times.end(), stop)
        assert days is not None and more is not None
        hours = page.visible(label.end() if label else days.start(), more.end())
        return hours.strip(" \n:：,，、-").replace("\n", "; ")
    return ""


def _first_url(page: Page, spans: Iterable[tuple[int, int]]) -> str:
    for start, end in spans:
        if match := URL.search(page.folded, start, end):
            url = page.text[match.start() : match.end()]
            return web_url(url if "://" in url else f"http://{url}")
    return ""


def find_contacts(page: Page, spans: Sequence[tuple[int, int]], mainland: bool) -> Contacts:
    """Return the first of each kind, looking in one span after another."""
    phone = _first_phone(page.folded, spans, mainland)
    return Contacts(phone, _first_hours(page, spans), _first_url(page, spans))
