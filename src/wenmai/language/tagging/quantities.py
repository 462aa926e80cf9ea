"""Dates, times of day and numbers, found by pattern and held to the segmenter's words."""

import re
from functools import lru_cache

import numpy as np

from wenmai.errors import WenmaiError
from wenmai.language.tagging.tokens import TaggerTokens
from wenmai.text.characters import fold_codes
from wenmai.text.codes import to_codes, to_text
from wenmai.text.dates import parse_date
from wenmai.text.numerals import NUMERALS, number_value

QUANTITY_KINDS = ("date", "time", "number")

# The patterns read folded text, in which Taiwan's habit of spacing digits is allowed for.
_HAN_DIGIT = "[〇○零一二三四五六七八九]"
_SMALL = r"(?:[0-9]{1,2} ?|[一二三四五]?[十廿卅][一二三四五六七八九]?|[一二三四五六七八九])"
_MONTH = r"(?:(?:0?[1-9]|1[0-2]) ?|十[一二]?|[一二三四五六七八九元正腊])月份?"
_DAY = rf"(?: ?{_SMALL}[日号]|初[一二三四五六七八九十]|[上中下]旬)"
_ERA = r"(?:(?:中华)?民国|[公西]元前?) ?(?:[0-9]{1,4} ?|[〇○零一二三四五六七八九十百元]{1,5})年"
_YEAR = rf"(?:{_ERA}|(?:1[0-9]|20|21)[0-9]{{2}} ?年(?!代)|[一二]{_HAN_DIGIT}{{3}}年(?!代))"
_NEAR_YEAR = rf"(?:[今去明前同当次]年|[0-9]{{2,3}} ?年|{_HAN_DIGIT}{{2,3}}年)"
_DECADE = rf"(?:[0-9]{{1,3}}0 ?|[二三四五六七八九]十|{_HAN_DIGIT}{{3}}[〇○零])年代"
_DATE = "|".join(
    [
        rf"(?:{_YEAR}|{_NEAR_YEAR}|农历)? ?{_MONTH}{_DAY}?",
        rf"{_YEAR}度?",
        rf"(?:(?:[公西]元前? ?)?{_SMALL}|[上本]个?)世纪(?: ?{_DECADE})?",
        _DECADE,
        r"(?:(?:1[0-9]|20)[0-9]{2}|1[01][0-9])(?P<mark>[-/.])[01]?[0-9](?P=mark)[0-3]?[0-9]",
        r"[0-3]?[0-9]/[0-3]?[0-9]/(?:19|20)[0-9]{2}",
        r"[今明昨前后]天|[今明昨]日|[今明去前]年|[上下本]?(?:星期|礼拜|周)[一二三四五六日天]",
    ]
)
_PART_OF_DAY = "(?:凌晨|清晨|早上|早晨|上午|中午|下午|傍晚|晚上|晚间|深夜)"
_MINUTES = rf"(?: ?(?:零?{_SMALL})分(?: ?{_SMALL}秒)?|半|整|钟|[一三]刻)"
_TIME = (
    rf"(?:{_PART_OF_DAY} ?)?(?:[01]?[0-9]|2[0-4]):[0-5][0-9](?::[0-5][0-9])?"
    rf"|{_PART_OF_DAY} ?(?:{_SMALL}|[两零])[点时]{_MINUTES}?"
    rf"|(?:{_SMALL}|[两零])[点时]{_MINUTES}"
)
_ARABIC = r"[0-9]{1,3}(?:,[0-9]{3})+(?:\.[0-9]+)?|[0-9]+(?:\.[0-9]+)?"
_AMOUNT = (
    rf"(?:(?:{_ARABIC})(?: ?[多余]?[百千万亿]+(?:[0-9]+[百千万]*){{0,3}})?"
    rf"|[几数]?[{NUMERALS}廿卅]+(?:点{_HAN_DIGIT}+[万亿]*|[几多余][万亿]+|几)?)"
)
# A hyphen is a minus only where it cannot mark a range or an item of a list.
_PREFIX = "(?:第 ?|负|零下 ?|(?<=[为是至到约温(、])-(?=[0-9]))"
# Before a unit of physics or of data, 兆 is mega- and belongs to the unit.
_TRILLIONS = rf" ?兆(?![瓦赫帕伏欧焦字比位b])(?:{_AMOUNT})?"
# In 一个 and 一些, 一 is an article.
_NUMBER = rf"(?!一[个种些下样点]){_PREFIX}?{_AMOUNT}(?:{_TRILLIONS}|分之{_AMOUNT}|[%‰])?"
_QUANTITY = re.compile(
    # The look-ahead lets the search skip most characters at once.
    rf"(?=[-0-9{NUMERALS}廿卅第负几数中民公西今去明前同当次农元正腊昨后上下本星礼周凌清早傍晚深])"
    rf"(?:(?P<date>{_DATE})|(?P<time>{_TIME})|(?P<number>{_NUMBER}))"
)
_UNIT = re.compile("(?:[kcm]?m|[km]g|ml)(?![a-z0-9])")
_NOT_NUMBERS = frozenset("万一 千万 万万 一一 陆 伍 拾 肆 零零 千千万万 几 ○".split())
_IS_ABSOLUTE = re.compile(rf"(?:{_YEAR}|[0-9]{{2,3}} ?年 ?{_MONTH}|[0-9]+[-/.])")
_SEPARATORS = to_codes(",:")


def quantity_spans(tokens: TaggerTokens) -> np.ndarray:
    """Return rows of (start, end, place in QUANTITY_KINDS). The texts must not touch."""
    folded = fold_codes(tokens.codes)
    # A comma that is a token by itself is the sentence's, even between digits: 100，200.
    alone = tokens.starts[tokens.ends - tokens.starts == 1]
    folded[alone[np.isin(folded[alone], _SEPARATORS)]] = ord("、")
    is_edge = np.zeros(len(folded) + 1, np.bool_)
    is_edge[tokens.starts] = is_edge[tokens.ends] = True
    text, edges, rows = to_text(folded), is_edge.tobytes(), []
    for found in _QUANTITY.finditer(text):
        start, end = found.span()
        kind = QUANTITY_KINDS.index(found.lastgroup or "")
        is_whole = edges[end] or (text[end - 1].isascii() and _UNIT.match(text, end))
        is_whole = is_whole or text.startswith("兆元", end - 1)
        if edges[start] and is_whole and found[0] not in _NOT_NUMBERS:
            rows.append((start, end, kind))
    return np.array(rows, np.int64).reshape(-1, 3)


@lru_cache(1 << 14)
def iso_date(folded: str) -> str | None:
    """Return the date, or None if it has no year, or the order of day and month is in doubt."""
    if not _IS_ABSOLUTE.match(folded) or re.search("[前正腊初旬]", folded):
        return None
    # Two digits may count from 1900 or from 1912.
    if re.match("[0-9]{2} ?年", folded):
        return None
    try:
        return parse_date(folded.replace(" ", "").rstrip("份度"))
    except WenmaiError:
        return None


@lru_cache(1 << 14)
def number(folded: str) -> float | None:
    return number_value(folded.replace(" ", ""))
