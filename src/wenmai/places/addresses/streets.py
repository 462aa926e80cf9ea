"""The part of an address between its district and its numbers. Input is folded text."""

import re
from typing import NamedTuple

from wenmai.places.addresses.gazetteer import Gazetteer
from wenmai.places.addresses.numbers import NUMERAL, in_arabic
from wenmai.text.numerals import in_chinese

HAN = "[\u3400-\u9fff\uf900-\ufaff\ue000-\uf8ff\U00020000-\U0003ffff〇○ㄧ]"
_NAME = f"(?:{HAN}|[0-9])"
_VILLAGE = re.compile(f"{HAN}{{2}}[里村]")
_LONG_VILLAGE = re.compile(f"{HAN}{{1,3}}[里村]")
_TOWNSHIP = re.compile(
    f"(?:{HAN}{{2,5}}?(?:街道办事处|街道|镇|乡))?(?:{HAN}{{2,3}}村(?!.?[路街]))?"
)
# On the mainland, any number of zones, villages and estates may stand before a road.
_QUARTERS = re.compile(
    f"{_NAME}+(?:街道|办事处|[镇乡村区园城])(?={_NAME}{{2,}}(?:[路巷弄]|街(?!道)|大道))"
)
_NEIGHBORHOOD = re.compile(f"第?({NUMERAL})邻")
ROAD = re.compile(
    f"(?P<road>{_NAME}{{1,12}}(?:路|街|大道|胡同))"
    f"(?:第?(?P<section>{NUMERAL})段|(?P<named_section>{HAN}{{1,2}}{NUMERAL}?段))?"
    f"(?P<lane>{_NAME}{{1,6}}?(?:巷|新村))?(?P<alley>{_NAME}{{1,4}}弄)?$"
)
_LOCALITY = re.compile(f"{HAN}{_NAME}{{0,9}}(?<![0-9])")
_ZONE = re.compile(f"{HAN}{{2,10}}(?:[业园工技发口]区|新村|社区|新城)(?={HAN}{{2,}}.$)")
# Prose between an area and a road, as in 安平區公所位於育平路.
_PROSE = re.compile("地[址点]|政府|[的在于与及或从往到是了请该]|[搭转]乘")
# These are prose too, unless they are within a short name, as in 自由路 and 至善里.
_LIKELY_PROSE = re.compile(f"{_PROSE.pattern}|[至由为假经沿近将其等]|公所|捷运")
# What has a number with 號 and is not a house: 國道1號, 西門站6號, 府工字第5號.
_NOT_A_HOUSE = re.compile("(?:[国省县市乡区]道|[公道]路|[编第次主地站线月字型序案]|[出入]口|公车)$")
_NOT_A_HAMLET = re.compile("(?:[台机车船舰建段有路]|候选人|码头|公园|水门)$|[路街].")
_NOT_A_ROAD = re.compile(
    f"(?:(?:高速|快速|产业|联外|计画|规划|^)[公道]|[网线电思走])路$|^{NUMERAL}路$"
)
_LONGEST_ROAD = 7
_DIGITS = re.compile("[0-9]+")


class Street(NamedTuple):
    """Names are as written. `key` is the road as the gazetteer lists it."""

    village: str = ""
    neighborhood: str = ""
    locality: str = ""
    road: str = ""
    section: str = ""
    lane: str = ""
    alley: str = ""
    key: str = ""


def spell_numbers(road: str) -> str:
    """Return a road with its numbers in Chinese: 光明1路 is 光明一路."""
    return _DIGITS.sub(lambda match: in_chinese(int(match[0])), road)


def _is_prose(name: str) -> bool:
    return bool((_PROSE if len(name) <= 4 else _LIKELY_PROSE).search(name))


def known_road_start(road: str, gazetteer: Gazetteer) -> int | None:
    """Return where the longest road on record starts, of those that `road` ends with."""
    for start in range(len(road) - 2):
        if spell_numbers(road[start:]) in gazetteer.roads:
            return start
    return None


def _village_end(folded: str, written: str, gazetteer: Gazetteer) -> int:
    """Return where the village ends: 0 if the 里 or 村 is in another name, such as 豐里一街."""
    road = ROAD.match(folded)
    if road and spell_numbers(road["road"]) in gazetteer.roads:
        return 0
    for match in (_VILLAGE.match(folded), _LONG_VILLAGE.match(folded)):
        if not match or written[match.end() - 1] in "裡裏":
            continue
        rest = folded[match.end() :]
        if _NEIGHBORHOOD.match(rest):
            return match.end()
        if re.match(f"(?:[东西南北中]|{NUMERAL})?[路街巷]($|{NUMERAL}段)", rest):
            return 0
        if match[0] in gazetteer.villages or (match.end() == 3 and match[0][1:] != "新村"):
            return match.end()
    return 0


def _read_road(folded: str, written: str, gazetteer: Gazetteer) -> Street | None:
    match = ROAD.match(folded)
    if not match:
        return None
    name, start = match["road"], 0
    if spell_numbers(name) not in gazetteer.roads:
        known = known_road_start(name, gazetteer)
        if zone := _ZONE.match(name):
            start = zone.end()
        elif known and known > 1 and (len(name) > 6 or gazetteer.is_place(name[:known])):
            start = known
        before_known = name[: known or 0]
        if _is_prose(name[start:]) or _PROSE.search(name) or _LIKELY_PROSE.search(before_known):
            return None
        if len(name) - start > _LONGEST_ROAD or (known is None and _NOT_A_ROAD.search(name)):
            return None
    section, lane, alley = (
        written[slice(*match.span(part))] for part in ("named_section", "lane", "alley")
    )
    if _is_prose(match["lane"] or "") or _LIKELY_PROSE.search(match["named_section"] or ""):
        return None
    road = spell_numbers(written[start : match.end("road")])
    section = spell_numbers(section) or in_arabic(match["section"] or "")
    key = spell_numbers(name[start:])
    return Street("", "", written[:start], road, section, lane, alley, key)


def read_mainland_street(text: str) -> Street | None:
    """Return the street. No mainland road is on record, so the names before it show its start."""
    village = _TOWNSHIP.match(text)[0]  # type: ignore[index]
    quarters = _QUARTERS.match(text)
    start = quarters.end() if quarters else 0
    road = ROAD.match(text, start)
    if _PROSE.search(text):
        return None
    if road and len(road["road"]) <= _LONGEST_ROAD and not _NOT_A_ROAD.search(road["road"]):
        village = village if len(village) <= start else ""
        section = road["named_section"] or in_arabic(road["section"] or "")
        name, lane, alley = spell_numbers(road["road"]), road["lane"] or "", road["alley"] or ""
        return Street(village, "", text[len(village) : start], name, section, lane, alley)
    if text.endswith(("巷", "弄")):
        return Street(village if len(village) <= start else "", "", text[start:])
    rest = text[len(village) :]
    is_hamlet = _LOCALITY.fullmatch(rest) and not _NOT_A_HOUSE.search(rest)
    return Street(village, "", rest) if not rest or (is_hamlet and not _is_doubtful(rest)) else None


def _is_doubtful(hamlet: str) -> bool:
    return bool(len(hamlet) > 7 or _NOT_A_HAMLET.search(hamlet) or _LIKELY_PROSE.search(hamlet))


def read_street(folded: str, written: str, gazetteer: Gazetteer) -> Street | None:
    """Return the street, if the text can be the whole way from a district to a house number."""
    at = _village_end(folded, written, gazetteer)
    village, neighborhood = written[:at], ""
    if folded[:at] not in gazetteer.villages and _is_prose(folded[:at]):
        return None
    if match := _NEIGHBORHOOD.match(folded, at):
        neighborhood, at = in_arabic(match[1]) + "鄰", match.end()
    folded, written = folded[at:], written[at:]
    # Some records put the neighbourhood after the hamlet: 新發里獅山3鄰48號.
    if not neighborhood and (match := _NEIGHBORHOOD.search(folded)):
        neighborhood = in_arabic(match[1]) + "鄰"
        start, end = match.span()
        folded, written = folded[:start] + folded[end:], written[:start] + written[end:]
    street = _read_road(folded, written, gazetteer)
    if street:
        return street._replace(village=village, neighborhood=neighborhood)
    if not folded:
        return Street(village, neighborhood)
    if folded not in gazetteer.localities:
        if not _LOCALITY.fullmatch(folded) or _is_prose(folded) or _NOT_A_HOUSE.search(folded):
            return None
        if _is_doubtful(folded) and not (neighborhood or village):
            return None
    return Street(village, neighborhood, written)
