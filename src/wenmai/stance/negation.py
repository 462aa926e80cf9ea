"""Which stretches of a post are denied or opposed. The lists of cues are model-written."""

from functools import cache

import numpy as np

from wenmai.compiled.kernel import kernel
from wenmai.language.stop_words import NEGATIONS
from wenmai.stance.phrases import Phrases, is_spelt
from wenmai.strings.lexicon import Matches
from wenmai.text import characters

# A cue reaches five Han characters or four words, and never past its clause.
_HAN_STEP, _WORD_STEP, _REACH = 2, 3, 10
_ADJACENT, _IDLE, _ENDING = 1, 0, -1
_PREFIXES = "反 非 无 未 别 拒 anti anti- non-"
_OPPOSING = """
反对 拒绝 抵制 抗议 禁止 停止 取消 否决 杜绝 阻止 讨厌 无法 并非 绝非 毫无 未必 难以 勿 against
oppose opposes opposed opposing reject rejects rejected refuse refuses refused refusing boycott stop
dont doesnt didnt isnt arent wasnt wont cant wouldnt shouldnt ain't nobody hardly
"""
_LOOKALIKES = """
非常 除非 是非 无非 非得 南非 非洲 未来 无论 无疑 无比 无数 无限 别人 别的 特别 分别 区别 个别
性别 差别 告别 级别 反正 反而 反应 反映 相反 违反 不但 不仅 不只 不止 不光 不管 不论 不然 不少
不错 不断 不久 不同 不如 不愧 不得不 不得了 不禁 不妨 差不多 了不起 对不起 怪不得 恨不得 巴不得
忍不住 迫不及待 毫不犹豫 毫无疑问 没错 没想到 没问题 何不 为什么不 为何不 怎能不 要不
"""
_IDLE_PHRASES = ["not only", "not just", "no doubt", "no wonder", "why not", "can't wait"]
_ENDINGS = "但 可是 不过 而是 只是 却 所以 因为 才 就 啦 吧 吗 呢 啊 but because so however and"
_WITHIN_WORDS = (ord("'"), ord("-"), ord("#"), ord('"'), *map(ord, "「」『』“”"))


@cache
def _cues() -> tuple[Phrases, np.ndarray]:
    reaches = dict.fromkeys([*sorted(NEGATIONS), *_OPPOSING.split()], _REACH)
    reaches |= dict.fromkeys(_PREFIXES.split(), _ADJACENT)
    reaches |= dict.fromkeys([*_LOOKALIKES.split(), *_IDLE_PHRASES], _IDLE)
    reaches |= dict.fromkeys(_ENDINGS.split(), _ENDING)
    return Phrases(list(reaches)), np.array(list(reaches.values()))


@kernel
def _scope_ends(
    classes: np.ndarray, codes: np.ndarray, cues: Matches, reaches: np.ndarray, limits: np.ndarray
) -> np.ndarray:
    ends = cues.ends.astype(np.int64)
    for cue in range(len(ends)):
        start, place, left = cues.starts[cue], ends[cue], reaches[cue]
        # 支不支持 and 有沒有 ask; they do not deny.
        if start > 0 and classes[codes[start]] == characters.HAN:
            left *= codes[start - 1] != codes[start + 1]
        while left > 0 and place < limits[cue]:
            kind, before = classes[codes[place]], classes[codes[place - 1]]
            if kind == characters.HAN:
                left -= _HAN_STEP
            elif is_spelt(kind):
                left -= 0 if is_spelt(before) else _WORD_STEP
            elif kind == characters.SPACE:
                following = classes[codes[min(place + 1, len(codes) - 1)]]
                if not (is_spelt(before) or is_spelt(following)):
                    break
            elif codes[place] not in _WITHIN_WORDS:
                break
            place += 1
        ends[cue] = place
    return ends


@kernel
def _reverse(
    cues: Matches, reaches: np.ndarray, scope_ends: np.ndarray, words: Matches
) -> np.ndarray:
    signs = np.ones(len(words.starts), np.int8)
    cue, scope_end, sign, governor = 0, 0, 1, -1
    for word in range(len(signs)):
        start = words.starts[word]
        while cue < len(reaches) and cues.ends[cue] <= start:
            cue_start, cue_end = cues.starts[cue], cues.ends[cue]
            is_inside = word > 0 and cue_start < words.ends[word - 1]
            is_word = is_inside and cue_start == words.starts[word - 1]
            is_word = is_word and cue_end == words.ends[word - 1]
            if reaches[cue] == _ENDING:
                scope_end = 0
            elif scope_ends[cue] > cue_end and (is_word or not is_inside):
                sign = -sign if cue_start < scope_end else -1
                scope_end, governor = scope_ends[cue], word - 1 if is_word else -1
            cue += 1
        if start < scope_end:
            signs[word] = sign
            if governor >= 0:
                signs[governor] = 0
    return signs


def polarities(codes: np.ndarray, bounds: np.ndarray, words: Matches) -> np.ndarray:
    """Return -1 for each denied span of `plain` text, and 1 for others. Two denials cancel.

    A span that is itself a cue, and governs the next, gets 0: it has had its say through that one.
    A cue that is only part of a span, as in the keyword 不要核電, denies nothing further.
    """
    phrases, reach_of = _cues()
    cues = phrases.find(codes, bounds)
    reaches = reach_of[cues.entries]
    limits = bounds[np.searchsorted(bounds, cues.starts, "right")]
    ends = _scope_ends(characters.tables().classes, codes, cues, reaches, limits)
    return _reverse(cues, reaches, ends, words)
