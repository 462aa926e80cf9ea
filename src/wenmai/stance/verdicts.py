"""A keyword that is named first and rejected after: 廢核我反對. The phrases are model-written."""

import re

import numpy as np

from wenmai.strings.lexicon import Matches
from wenmai.text.codes import to_codes, to_text

_FILLERS = """
我们 我 本人 个人 大家 这件事 这种事 的话 是 也 都 就 才 还是 可 很 非常 坚决 绝对 强烈 完全 根本
一定 当然 真的 实在 并 绝 表示 一律
""".split()
_REJECTIONS = """
反对 拒绝 不支持 不赞成 不赞同 不同意 不认同 不接受 不能接受 无法接受 不挺 不要 不行 不可行 不可能
不可取 行不通 免谈 没必要 没有必要 不需要
""".split()
_ENGLISH = (
    r"(?:\? *no(?: thanks| thank you| way)?|,? no thanks|,? i (?:oppose|reject|am against)(?: it)?"
    r"| (?:is|are)(?: not|n't) (?:the answer|the solution|an option|acceptable))"
)
# The rejection must end its clause: in 廢核反對者 and 廢核不要拖 it has another object.
_VERDICT = re.compile(
    rf"(?:(?:\? ?|(?P<pause>[, ] ?))?(?:{'|'.join(_FILLERS)}){{0,4}}(?:{'|'.join(_REJECTIONS)})"
    rf"(?:到底)?[的了啦啊喔哦呀]{{0,2}}(?![\w?])|{_ENGLISH}(?= *[.,;!#]| {{2}}| ?$))"
)
_TOPIC = re.compile(r"(?<!\w)(?:对于|关于|至于|对|要|说到)?$")
_BEFORE, _AFTER = 4, 32


def _table(members: str) -> np.ndarray:
    table = np.zeros(1 << 16, bool)
    table[to_codes(members)] = True
    return table


_IS_PAUSE = _table("?, ")
_IS_FIRST = _table("".join(word[0] for word in _FILLERS + _REJECTIONS) + "nia")
_IS_SECOND = _table("".join(_FILLERS + _REJECTIONS) + "o sr")


def _candidates(codes: np.ndarray, ends: np.ndarray) -> np.ndarray:
    """Return the few keywords whose next two characters could open a rejection."""

    def holds(table: np.ndarray, places: np.ndarray) -> np.ndarray:
        return table.take(codes.take(places, mode="clip"), mode="clip")

    places = ends + holds(_IS_PAUSE, ends)
    places += holds(_IS_PAUSE, places)
    return np.flatnonzero(holds(_IS_FIRST, places) & holds(_IS_SECOND, places + 1))


def apply_verdicts(
    codes: np.ndarray, bounds: np.ndarray, found: Matches, is_pro: np.ndarray, signs: np.ndarray
) -> None:
    """Set the `signs` of rejected keywords to -1, and of keywords within the rejection to 0.

    An opposing keyword may be the reason for the rejection and not its object, as in 有噪音我反對
    and 危險，我反對. So it must open its clause, and no pause may follow it.
    """
    hits = _candidates(codes, found.ends)
    if not len(hits):
        return
    text, starts, ends = to_text(codes), found.starts[hits], found.ends[hits]
    limits = np.minimum(bounds[np.searchsorted(bounds, starts, "right")], ends + _AFTER)
    for hit, start, end, limit in np.column_stack([hits, starts, ends, limits]).tolist():
        verdict = _VERDICT.match(text, end, limit)
        if verdict is None or not signs[hit]:
            continue
        is_topic = _TOPIC.search(text, max(start - _BEFORE, 0), start) and text[start] not in "太很"
        if is_pro[hit] or (is_topic and not verdict["pause"]):
            signs[hit] = -1
            signs[hit + 1 : np.searchsorted(found.starts, verdict.end())] = 0
