"""Who wrote each post, and in which thread; and how far a few of them fill a period."""

from collections.abc import Sequence

import numpy as np

from wenmai.compiled.distinct import distinct
from wenmai.corpus.corpus import Corpus
from wenmai.files.options import NO_COLUMN
from wenmai.files.tables import column_key

AUTHOR_COLUMNS = """
author author_id user_id uid user username user_name screen_name push_userid 作者 用戶 用户 用户id
用户昵称 使用者 帳號 账号 發文者 发布者 留言者
""".split()
THREAD_COLUMNS = """
thread thread_id conversation_id article_id link_id submission_id 討論串 讨论串 文章編號 文章id
""".split()
_NOBODY = {"", "[deleted]", "[user]", "@user", "anonymous", "unknown", "n/a", "nan", "null", "匿名"}


def find_column(corpus: Corpus, given: str | None, usual: Sequence[str]) -> str | None:
    """Return the `given` column, None for 'none', or else the first that has a `usual` name."""
    if given:
        return None if given.lower() == NO_COLUMN else given
    columns = {column_key(name): name for name in corpus.columns}
    return next(filter(None, (columns.get(column_key(name)) for name in usual)), None)


def numbered(corpus: Corpus, name: str | None) -> np.ndarray:
    """Return a number for each post's value, or -1, since the nameless are not one person."""
    if name is None:
        return np.full(len(corpus), -1)
    values, codes = corpus.column(name)
    blank = [n for n, value in enumerate(values) if (value or "").strip().lower() in _NOBODY]
    numbers = np.arange(len(values))
    numbers[blank] = -1
    return numbers[codes[corpus.numbers]]


def concentration(
    owners: np.ndarray, periods: np.ndarray, count: int, top: int
) -> tuple[np.ndarray, np.ndarray]:
    """Return each period's number of owners, and the `top` ones' share of its posts."""
    is_known = owners >= 0
    members, examples = distinct(owners[is_known] * count + periods[is_known])
    sizes, homes = np.bincount(members), periods[is_known][examples]
    order = np.argsort(homes * (len(owners) + 1) - sizes)
    sizes, homes = sizes[order], homes[order]
    leads = np.arange(len(homes)) - np.searchsorted(homes, homes) < top
    posts = np.bincount(periods, minlength=count)
    shares = np.bincount(homes, sizes * leads, count) / np.where(posts, posts, np.nan)
    return np.bincount(homes, minlength=count), shares
