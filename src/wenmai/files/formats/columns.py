"""Which of a table's columns hold the text, the id, the date, the label and the title."""

import re
from collections.abc import Sequence

from wenmai.errors import WenmaiError
from wenmai.files.options import NO_COLUMN, ReadOptions
from wenmai.files.refusals import UnreadableError
from wenmai.files.tables import Table

# Names for each role, in ranks. Two columns of the best rank that is there are ambiguous.
_NAMES = {
    "text": (
        "text",
        "full_text 微博正文 正文 全文 內文 内文 文本 微博内容",
        "content contents body comment comments comment_text message post tweet review selftext "
        "post_text review_text article_content push_content 內容 内容 留言 留言內容 留言内容 評論 "
        "评论 評論內容 评论内容 推文 推文內容 貼文 貼文內容 帖子内容 文章內容 文章内容 文字",
        "sentence abstract transcript utterance response answer document article paragraph "
        "句子 摘要 回答 逐字稿 文章",
    ),
    "id": ("id", "doc_id document_id 編號 编号"),
    "date": (
        "date",
        "发布时间 發布時間 發佈時間 發文時間 发文时间 發表時間 发表时间 发布日期 發布日期 發佈日期 "
        "發文日期 发表日期 评论时间 留言時間 created_at created created_time created_utc published "
        "published_at publish_time publish_date pub_date posted posted_at post_date post_time",
        "日期 datetime 日期時間 日期时间",
        "timestamp time 時間 时间 時間戳記",
        "year 年份",
    ),
    "label": ("label",),
    "title": ("title", "標題 标题 article_title headline 文章標題 文章标题 題目 题目"),
}
_OTHER_NAMES = "snippet description query address 地址 住址 url link href 網址 网址".split()
_WORD = re.compile(r"[\u3400-\u9fff]{2}|[^\W\d_]{2,}(?: |$)")
_SAMPLE = 500


def header_names(options: ReadOptions) -> list[str]:
    """Return the names that show a row to be the header."""
    given = [getattr(options, role) for role in _NAMES]
    usual = [name for ranks in _NAMES.values() for rank in ranks for name in rank.split()]
    return [name for name in given if name] + usual + ([] if options.needs_text else _OTHER_NAMES)


def text_names() -> list[str]:
    """Return the names that can hardly mean anything but a text."""
    return " ".join(_NAMES["text"][:3]).split()


def named_column(table: Table, role: str) -> str | None:
    """Return the one column that has a usual name for the role."""
    found = _candidates(table, role, set())
    return found[0] if len(found) == 1 else None


def names_its_text(table: Table, options: ReadOptions) -> bool:
    """Return whether a column has the name that was given for the text, or else a usual one."""
    return bool(table.find(options.text) if options.text else _candidates(table, "text", set()))


def choose_columns(table: Table, options: ReadOptions, notes: list[str]) -> dict[str, str]:
    """Return each role that has a column, with that column's name."""
    given = {role: name for role in _NAMES if (name := getattr(options, role))}
    used = {
        role: table.require(name, option=role)
        for role, name in given.items()
        if name.lower() != NO_COLUMN or table.find(name)
    }
    for role in _NAMES:
        if role in given:
            continue
        found = _candidates(table, role, set(used.values()))
        if len(found) == 1:
            used[role] = found[0]
        elif found and role == "text" and options.needs_text:
            raise _ambiguous_text(table, found)
        elif found and role != "text":
            notes.append(
                f"{table.name}: the {role} could be in {' or '.join(found)}, so neither is used. "
                f"Name one with `{role}=`."
            )
    if "text" not in used and options.needs_text:
        used["text"] = _unnamed_text(table, used)
    if used.get("title") == used.get("text"):
        used.pop("title", None)
    return {role: used[role] for role in _NAMES if role in used}


def _candidates(table: Table, role: str, taken: set[str]) -> list[str]:
    for rank, names in enumerate(_NAMES[role]):
        found = list(dict.fromkeys(filter(None, map(table.find, names.split()))))
        found = [name for name in found if name not in taken]
        if role == "text" and rank:
            # `comments` is as often a count as a text.
            found = [name for name in found if _has_letters(table.columns[name])]
        if found:
            return found
    return []


def _sample(cells: Sequence[str]) -> list[str]:
    filled = list(filter(None, cells))
    return filled[:: len(filled) // _SAMPLE + 1]


def _has_letters(cells: Sequence[str]) -> bool:
    sample = _sample(cells)
    lettered = sum(any(map(str.isalpha, cell.rstrip("万萬kK+"))) for cell in sample)
    return lettered * 2 >= len(sample) > 0


def _is_prose(cells: Sequence[str]) -> bool:
    sample = _sample(cells)
    words = sum(len(_WORD.findall(cell[:200])) for cell in sample)
    return words >= 3 * len(sample) > 0


def _unnamed_text(table: Table, used: dict[str, str]) -> str:
    """Return the only column of sentences, or else the title, where no name shows the text."""
    free = [name for name in table.columns if name not in used.values()]
    prose = [name for name in free if _is_prose(table.columns[name])]
    if len(prose) > 1:
        raise _ambiguous_text(table, prose)
    # A survey's export has questions for its header.
    if prose and not used and _is_prose(prose) and not prose[0].endswith(("?", "？", ":", "：")):
        raise UnreadableError(
            table.name,
            f"its first row ({prose[0][:20]}…) looks like text, not a header. Add a header with "
            "a column called text, or name the column with `text=`",
        )
    if prose or "title" in used:
        return prose[0] if prose else used["title"]
    raise UnreadableError(
        table.name, f"no column of text was found among: {table.listing()}. Name one with `text=`"
    )


def _ambiguous_text(table: Table, columns: list[str]) -> WenmaiError:
    return WenmaiError(
        f"{table.name}: the text could be in {' or '.join(columns)}. Name one with `text=`. "
        f"The columns are: {table.listing()}."
    )
