"""Cutting an excerpt into the phrases that could be names. Patterns read folded text."""

import re
from functools import cache, lru_cache
from typing import NamedTuple

from wenmai.places.addresses.gazetteer import shipped_gazetteer
from wenmai.places.pairing.excerpts import LineExcerpt
from wenmai.places.patterns import PHONE, TIME_RANGE, URL

FIELD = (
    "(?:(?:服务|客服|[联连]络|联系|通讯|邮寄|读者|咨询|洽询|订[位房购]|"
    "营业|开放|上班|办公|电子|官方|交通)*(?:电 ?话|专线|传 ?真|总机|"
    "[地住会馆店园校院厂庙寺社局所网] ?址|位置|时间|信箱|邮件|邮箱|统一编号|统编)"
    "|(?<![a-z])(?:e-?mail|tel|phone|fax|add(?:ress)?)(?![a-z]))"
)
_RIGHTS = (
    r"copyright|\(c\)|all rights? reserved|(?:版权|著作权)所有|(?<![0-9])(?:19|20)[0-9]{2}"
    r"(?: ?[-–~] ?(?:20[0-9]{2}|present))?(?= |$|[.,])"
)
_SIGNS = r"[\t|/:,。!?;【】「」『』《》\[\]~→>»›@●■◆▶★☆◎※©®─—–_\\]| [-·•.] |^[-·•*#]"
_MAIL = "(?<![-a-z0-9._])[-a-z0-9._]+@[-a-z0-9.]+"
_NOT_NAMES = f"{FIELD}|{_RIGHTS}|{_MAIL}|{URL.pattern}|{PHONE.pattern}|{TIME_RANGE.pattern}"
_SEPARATOR = re.compile(f"\\|+|{_NOT_NAMES}|(?!, ?(?:ltd|inc))(?:{_SIGNS})")
# In a title a bare hyphen parts phrases too, but not in 7-11 or before a branch's name.
_TITLE_SEPARATOR = re.compile(
    f"{_SEPARATOR.pattern}|(?:(?<![a-z0-9])-|-(?![a-z0-9]))"
    f"(?![^-|]{{1,5}}(?:店|门市|[一二三本分]馆))"
)
_OPENING = re.compile(
    r"(?:[\W_]|(?:no\.? ?)?[0-9]{1,3}(?:[.、)](?![0-9])| (?=[^ -~]))"
    r"|[一二三四五六七八九十]{1,3}[、)]"
    r"|欢迎(?:光临|来到|莅临)|welcome to |关?于|by )*"
)
_CLOSING = re.compile(
    r"(?:[^\w)+'.]|(?<!ltd)(?<!inc)(?<!co)\.|_"
    r"|(?:官方|全球|入口)?(?:网站|资讯网|官网)|首页| [0-9]{3,6})+$"
)
_GENERIC_WORDS = """
首页 主页 我们 本[站馆店院会校] [联连][络系] 关于 最新 消息 公告 市政 新闻 活动 资讯 信息 资料 基本
详细 更多 交通 方式 指引 地[图点址] 位置 导航 查看 路线 服务 据点 门市 店家 商家 分店 介绍 简介
[总本分]?公司 总[部馆店] 办公[室处] 园区 场地 会场 如何 前往 到达 来 网站 导览 会员 登入 客服 中心
营业 开放 时间 电话 停车场? 大众 运输 热门 推荐 精选 附近 周边 景点 美食 餐厅 饭店 住宿 列表 查询
搜寻 结果 名称 店名 台湾 [北中南东][部区] 全部 其他 返回 回 [上下]一?[页篇] 分享 列印 欢迎 光临 参观
第?[一二三四五六七八九十][场梯名]次? 场次 的 与 及
"""
_GENERIC_ENGLISH = """
home index about contact us our information info store shop more maps? google location venue news
menu top office untitled document page welcome facebook instagram youtube line twitter
"""
_GENERIC = re.compile(
    rf"[\W0-9_]|{'|'.join(_GENERIC_WORDS.split())}|(?:{'|'.join(_GENERIC_ENGLISH.split())})\b"
)
_NAME_LABEL = re.compile(
    r"(?:店名|名称|地点|场地|会场|场馆|店家|商家|餐厅|饭店|景点|机构|name|venue)"
    r"[ \t]*[:】\]][ \t「『]*$"
)
_SITE_WORD = re.compile(" ?(?:全球资讯网|官方网站|官网)")
_CREDIT = re.compile(
    r"(?:设计|建置|制作|维护|支援|指导|赞助|协办|来源|摄影|作者|发稿|"
    r"交通|公车|捷运|邻近|备注)[^:]{0,3}:[ \t]*$"
    r"|(?:design(?:ed)?|powered|made|built|hosted|theme) by[ \t:]*$"
)
# 台北車站旁 and 捷運東門站3號出口 say where something else is.
_LANDMARK_ONLY = re.compile(r"旁|对面|附近|隔壁|[后前]方|步行|下车|[0-9 ]+号?出口")
_OPENS_ADDRESS = re.compile(rf" ?[(〈] ?(?:{FIELD}[: ]*)?[0-9 ]*\|{{4}}")
_LEAD_IN = re.compile(
    r"[\t,。、;:!?「『【)|]|(?<![a-z]) (?![a-z])"
    r"|[于在至到假为是]|前往|[亲请]洽|[0-9]:[0-9]{2}|[0-9][日时点分]"
)
_ROOM = re.compile(r" ?(?:b?[0-9]{1,2}|[一二三四五六七八九十]{1,2}) ?[楼f]|[门入]口|[前旁]")
_LONGEST = 30


class Phrase(NamedTuple):
    """`is_whole`: it stands alone between separators. `is_name`: the model takes it for one.

    `opens_bracket`: the address follows it in brackets.
    `label` is 1 after a label such as 店名： or before 官網, and -1 for a credit or a signpost.
    """

    key: str
    start: int
    end: int
    is_whole: bool
    is_name: bool
    opens_bracket: bool
    label: int


@cache
def _area_names() -> frozenset[str]:
    gazetteer = shipped_gazetteer()
    return frozenset((*gazetteer.areas, *gazetteer.bare_areas))


@lru_cache(1 << 14)
def is_generic(key: str) -> bool:
    """Return whether the words could stand on any page, as 聯絡我們 and 台北總公司 do."""
    areas, at = _area_names(), 0
    while at < len(key):
        if key[at:] in shipped_gazetteer().roads:
            return True
        area = next((size for size in (4, 3, 2) if key[at : at + size] in areas), 0)
        word = _GENERIC.match(key, at)
        if not area and not word:
            return False
        at = max(at + area, word.end() if word else 0)
    # 台中門市 is all that a chain's own list says of a branch.
    return not (key[:2] in areas and key.endswith(("门市", "分店", "饭店", "餐厅")))


def _trimmed(folded: str, start: int, end: int) -> tuple[int, int]:
    start = _OPENING.match(folded, start, end).end()  # type: ignore[union-attr]
    opening, closing = folded.rfind("(", start, end), folded.rfind(")", start, end)
    if opening > closing:
        end = end + 1 if folded.startswith(")", end) else opening
    elif opening < 0 <= closing:
        end = closing
    if match := _CLOSING.search(folded, start, end):
        end = match.start()
    return start, end


def _segments(folded: str, is_title: bool) -> list[tuple[int, int]]:
    spans, start = [], 0
    for match in (_TITLE_SEPARATOR if is_title else _SEPARATOR).finditer(folded + "|"):
        if 1 < match.start() - start <= 2 * _LONGEST:
            spans.append(_trimmed(folded, start, match.start()))
        start = match.end()
    return spans


def _before_bracket(folded: str) -> list[tuple[int, int]]:
    """Return the 海風會館 of 將於海風會館二樓(地址：…, whether or not the model knows it."""
    opening = _OPENS_ADDRESS.search(folded)
    if not opening:
        return []
    first = max(0, opening.start() - _LONGEST)
    lead_ins = _LEAD_IN.finditer(folded, first, opening.start())
    start = max((match.end() for match in lead_ins), default=0)
    room = _ROOM.search(folded, start, opening.start())
    return [_trimmed(folded, start, (room or opening).start())] if start >= first else []


def _label(folded: str, start: int, end: int) -> int:
    before = folded[max(0, start - 14) : start]
    if _NAME_LABEL.search(before) or _SITE_WORD.match(folded, end):
        return 1
    return -1 if _CREDIT.search(before) or _LANDMARK_ONLY.match(folded, end) else 0


# A site's pages repeat many of their lines.
@lru_cache(1 << 13)
def _phrases(
    folded: str, named: tuple[tuple[int, int], ...], is_title: bool, is_prose: bool
) -> list[Phrase]:
    names = [_trimmed(folded, *span) for span in named]
    whole = [] if is_prose else _segments(folded, is_title)
    introduced = _before_bracket(folded)
    found = []
    for span in sorted({*names, *whole, *introduced}):
        key = folded[slice(*span)].replace("\t", "")
        if 1 < len(key) <= _LONGEST * (1 + key.isascii()) and not is_generic(key):
            traits = span in whole, span in names, span in introduced
            found.append(Phrase(key, *span, *traits, _label(folded, *span)))
    return found


def phrases(excerpt: LineExcerpt, is_prose: bool = False) -> list[Phrase]:
    """Return the model's names and, outside prose, whatever stands alone."""
    folded = excerpt.folded
    if excerpt.address:
        start, end = excerpt.address
        folded = f"{folded[:start]}{'|' * (end - start)}{folded[end:]}"
    return _phrases(folded, excerpt.names, excerpt.start < 0, is_prose)
