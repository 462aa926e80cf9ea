"""The numbered end of an address, from its lane to its floor. Patterns read folded text."""

import re

from wenmai.places.addresses.address import Address
from wenmai.text.numerals import label_digits

_CHINESE = "零一二三四五六七八九〇○ㄧ十百千廿卅"
# 一0六 and 一O五 are common, since keyboards have no 〇. So is the phonetic sign ㄧ for 一.
_LOOKALIKES = str.maketrans("oㄧ", "〇一")
_IN_CHINESE = f"[{_CHINESE}][{_CHINESE}0o]{{0,6}}"
NUMERAL = f"(?:[0-9]{{1,5}}|{_IN_CHINESE})"
_CHINESE_NUMBER = re.compile(_IN_CHINESE)
_PADDING = re.compile("(?<![0-9])0+(?=[0-9])")
_GAP = "[ \t]{0,2}"
_SUB = f"(?:{_GAP}[-之—–─‐‧]{_GAP}{NUMERAL})"
_HOUSE = f"{NUMERAL}{_SUB}{{0,2}}"
# 中正路二巷 is lane 2, but 豐二巷 is a name.
_AFTER_ROAD = "(?<=[路街段道里村邻区乡镇巷 \t])"
_WAYS = (
    f"(?<![0-9])(?:(?P<lane>(?:(?=[0-9])|{_AFTER_ROAD}){_HOUSE}){_GAP}巷{_GAP})?"
    f"(?:(?P<alley>{_HOUSE}){_GAP}弄{_GAP})?"
    f"(?:(?P<sub_alley>{_HOUSE}){_GAP}衖{_GAP})?"
)
NUMBERS = re.compile(
    f"(?=[0-9临特{_CHINESE}]){_WAYS}"
    f"(?P<number>(?:[临特]{_GAP})?{_HOUSE}(?:{_GAP}[、,.~至及]{_GAP}{_HOUSE}){{0,5}}){_GAP}号?$"
)
# The end of a house number. One without its 號 counts only at the end of a phrase.
ANCHOR = re.compile(
    f"[号路街段巷弄道](?:(?<=号)(?P<signed>)|号?{_GAP}[0-9]{{1,4}}(?:[-之][0-9]{{1,3}})?"
    r"(?=$|[\n,。;)]|[ \t](?![ \t]?[-0-9之号巷弄段衖公分米楼f])))"
)
_LEVELS = f"{NUMERAL}(?:[楼f]?[-、.,~至及]{NUMERAL}){{0,5}}"
AFTER = re.compile(
    f"(?P<sub>{_GAP}(?:之{_GAP}{NUMERAL}|-[0-9]{{1,2}}(?![-0-9:]))(?![楼f号]))?"
    f"(?:{_GAP}(?:(?P<open>\\()|[,、])?{_GAP}"
    f"(?:(?P<basement>地下室?{_GAP}(?:{NUMERAL}(?={_GAP}[楼层f]))?|b[1-9](?![0-9栋馆区]))"
    f"(?:{_GAP}[楼层f])?|(?P<level>{_LEVELS}){_GAP}(?:楼|层(?!楼)|f(?![a-z])))"
    f"(?P<unit>{_GAP}[-之]{_GAP}{NUMERAL}(?![-0-9:楼]))?"
    f"(?P<room>{_GAP}[a-z]?[0-9]{{0,4}}(?<=[a-z0-9])室)?(?(open)\\)))?"
)
NOT_AN_ADDRESS = re.compile(
    f"{_GAP}(?:出入?口|[国省县市乡]道|公路|[道线]路(?!口)|线(?![上西])|"
    "信箱|公车|月台|水门|码头|公园|[函令])"
)


def in_arabic(text: str) -> str:
    digits = _CHINESE_NUMBER.sub(lambda match: label_digits(match[0].translate(_LOOKALIKES)), text)
    return _PADDING.sub("", digits)


def _number(text: str | None, unit: str) -> str:
    if not text:
        return ""
    if text.isascii() and text.isdigit():
        return f"{int(text)}{unit}"
    text = re.sub("[-—–─‐‧]", "之", re.sub("[ \t]", "", in_arabic(text)))
    return re.sub("[,.及]", "、", text).replace("~", "至").replace("临", "臨") + unit


def _floor(after: re.Match[str], unit: str) -> str:
    if after["basement"]:
        level = "地下" + (re.sub("[^0-9]", "", in_arabic(after["basement"])) or "1")
    elif after["level"]:
        level = re.sub("[,.及]", "、", re.sub("[-~]", "至", re.sub("[楼f]", "", after["level"])))
    else:
        return ""
    room = (after["room"] or "").strip().upper()
    return in_arabic(level) + unit + _number(after["unit"], "") + room


def numbered(
    head: Address, numbers: re.Match[str], after: re.Match[str], mainland: bool
) -> Address:
    """Return `head` with the matches of NUMBERS and AFTER filled in."""
    return head._replace(
        lane=head.lane + _number(numbers["lane"], "巷"),
        alley=head.alley + _number(numbers["alley"], "弄"),
        sub_alley=_number(numbers["sub_alley"], "衖"),
        number=_number(numbers["number"] + (after["sub"] or ""), "号" if mainland else "號"),
        floor=_floor(after, "楼" if mainland else "樓"),
    )
