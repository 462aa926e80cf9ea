"""The three stances, and the names that people give them."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from wenmai.errors import WenmaiError
from wenmai.text.characters import fold

FAVOR, AGAINST, NONE = range(3)
SIDES = ("favor", "against", "none")
_SPELLINGS = (
    "favor favour pro for support supports supporting agree yes positive pos + 1 +1 1.0 "
    "支持 赞成 赞同 同意 正面 正方 正向 正 推",
    "against con anti oppose opposes opposed opposing disagree no negative neg - -1 -1.0 "
    "反对 不支持 不赞成 不同意 负面 反方 负向 反 负 嘘",
    "none neutral neither unrelated irrelevant other unclear unknown 0 0.0 "
    "中立 中性 无 无关 无立场 其他 不明 →",
)
_SIDE_OF = {word: side for side, words in enumerate(_SPELLINGS) for word in words.split()}


def _key(label: object) -> str:
    return fold(str(label)).strip()


def sides_of(
    labels: Iterable[object], own: Mapping[str, int] | None = None, where: str = "", mend: str = ""
) -> np.ndarray:
    """Return each label's side, by the usual names and the user's `own`. `mend` adds advice."""
    written = list(map(str, labels))
    keys = {label: _key(label) for label in set(written)}
    known = _SIDE_OF | {_key(label): side for label, side in (own or {}).items()}
    if unknown := sorted(label for label, key in keys.items() if key not in known):
        raise WenmaiError(
            f"{where}It is unclear which side these labels take: {', '.join(unknown[:8])}. Write "
            f"one of: {', '.join([*dict.fromkeys([*SIDES, *(own or ())])][:12])}.{mend}"
        )
    return np.array([known[keys[label]] for label in written], np.int64)


def fewest_on_a_side(sides: np.ndarray) -> int:
    """Return the number of posts in favour or of those against, whichever is less."""
    return int(min(np.count_nonzero(sides == side) for side in (FAVOR, AGAINST)))


def label_sides(
    labels: Sequence[object], favor: Iterable[str] = (), against: Iterable[str] = ()
) -> dict[str, int]:
    """Return each label's side, commonest first. Beside `favor` and `against`, others have none."""
    names = [label for label, _ in Counter(map(str, labels)).most_common()]
    named = {
        _key(label): side
        for side, given in enumerate((favor, against))
        for label in ([given] if isinstance(given, str) else given)
    }
    if len(set(named.values())) == 1:
        raise WenmaiError("Name the labels of both sides, with `favor=` and `against=`.")
    if absent := sorted(set(named) - set(map(_key, names))):
        raise WenmaiError(
            f"No post has the label {absent[0]!r}. Give `favor=` and `against=` some of the "
            f"labels: {', '.join(names[:12])}."
        )
    if named:
        return {name: named.get(_key(name), NONE) for name in names}
    sides = sides_of(names, mend=" Or name yours with `favor=` and `against=`.")
    return dict(zip(names, sides.tolist(), strict=True))
