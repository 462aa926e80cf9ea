"""Linking ibid., op. cit. and their like to the earlier work or author. Doubt leaves them open."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from copy import deepcopy
from dataclasses import dataclass

from wenmai.references.excerpts import Excerpt, Level
from wenmai.references.passage import Range
from wenmai.references.records import Item, Record, leading_names, year_of
from wenmai.references.values import comparable, numbers
from wenmai.text.characters import fold

WORK, AUTHOR, OPEN = "work", "author", "open"
# These read folded text, which is in lower case and Simplified characters.
_LEAD = r"^\W{0,3}(?:\d{1,3}\W{1,2})?"
_LOCATOR = r"(?:pp?|pages?|s|at|pagg?)\b\.?\s*|[页第]\s*"
_NOTE_NUMBER = re.compile(
    r"(?:\bsupra,?\s+(?:note|n\.?)|\babove,?\s+n(?:ote|\.)?|\((?:wie |s\. )?(?:anm|fn|n|note)\b\.?"
    r"|[同见]前?[注註]|前[揭引][注註])\s*[〔\[(]?(\d+)|\bnote (\d+) above"
)
_IBID = re.compile(
    rf"{_LEAD}(?:(?:ibid(?:em)?|ibi?|ivi|ebd|ebenda)\b|同(?:上|前[注註引]|前(?=\W|$))"
    rf"|(?:id|idem|loc\.? ?cit)\b\W*(?:$|(?:{_LOCATOR})?\d{{1,3}}\b))"
)
_CITED = re.compile(
    r"\b(?P<article>art(?:\.|icle)? ?cit)|\b(?:op|o|loc|ouvr?|ouvrage)\b\.? ?cit|\ba\. ?a\. ?o\b"
    r"|, cit\b|\bdéjà cité|\bprécité|\bsupra\b|前[揭引](?P<paper>文)?|同前[注註]"
)
_SAME_AUTHOR = re.compile(
    r"^(?:\W?\d{1,3}[.\])]\s*)?(?:[—―─_＿]+|[-–]{2,}|[-–]\s*[.,:]?\s*\(?\d{4}"
    r"|(?:ders|dies|id|ead)\b\s*[.,:(]|(?:idem|eadem)\b|同作者)"
)
_PAGES = re.compile(
    rf"(?:(?<![^\W\d])(?:{_LOCATOR})|[页第]\s*|[,:]\s*)(\d+(?:\s?[-–]\s?\d+)?)(?![卷册章\d])"
)
_IMPRINT = {"publisher", "publisher-place", "container-title", "DOI", "URL"}
_SHORT_TITLE = 12


@dataclass
class Citation:
    """A parsed reference. `refers_to` is the one that it points back to; `link` says for what."""

    excerpt: Excerpt
    span: Range
    text: str
    record: Record
    link: str = ""
    refers_to: "Citation | None" = None


def _words(text: str) -> list[str]:
    return [comparable(word) for word in re.findall(r"\w+", fold(text))]


def _name_keys(csl: Item) -> list[str]:
    """Return the last word of each family name, which a short citation is sure to repeat."""
    return [words[-1] for name in leading_names(csl) if (words := _words(name))]


def _title(csl: Item) -> str:
    return comparable(fold(csl.get("title", "")))


def _work_of(citation: Citation) -> Citation | None:
    return {OPEN: None, WORK: citation.refers_to}.get(citation.link, citation)


def _only(works: Iterable[Citation | None]) -> Citation | None:
    """Return the one work among them, though it may be cited in full more than once."""
    distinct: dict[tuple, Citation | None] = {}
    for work in works:
        csl = work.record.csl if work else {}
        distinct.setdefault((_title(csl), year_of(csl), *_name_keys(csl)[:1]), work)
    return next(iter(distinct.values())) if len(distinct) == 1 else None


class _CitedWorks:
    """The works that a file has cited so far."""

    def __init__(self) -> None:
        self.works: list[Citation] = []
        self.by_mark: dict[str, list[Citation]] = {}
        self._by_name: dict[str, dict[tuple, Citation]] = defaultdict(dict)
        self._indexed = 0

    def by_name(self, key: str) -> Iterable[Citation]:
        """Return an author's works. The index is built on demand, which in most lists is never."""
        for work in self.works[self._indexed :]:
            csl = work.record.csl
            for first in _name_keys(csl)[:1]:
                self._by_name[first].setdefault((_title(csl), year_of(csl)), work)
        self._indexed = len(self.works)
        return self._by_name.get(key, {}).values()

    def named_in(self, text: str) -> list[Citation]:
        return [work for word in sorted(set(_words(text))) for work in self.by_name(word)]


def _narrowed(works: list[Citation], text: str) -> list[Citation]:
    """Keep the works that fit the short title, if `text` has one besides their authors' names."""
    said, fitting = comparable(text), []
    for work in works:
        csl = work.record.csl
        people = [*csl.get("author", ()), *csl.get("editor", ())]
        names = set(_words(" ".join(part for person in people for part in person.values())))
        rest = [word for word in _words(text) if word not in names and not word.isdigit()]
        rest = [word for word in rest if word not in ("et", "al", "and", "und", "ed", "eds", "dir")]
        short = "".join(word for word in rest if len(word) > 1)
        title = "".join(word for word in _words(csl.get("title", "")) if len(word) > 1)
        if short in title or (title and _title(csl)[:_SHORT_TITLE] in said):
            fitting.append(work)
    return fitting


def _cited_before(memory: _CitedWorks, cue: re.Match[str]) -> Citation | None:
    before = cue.string[: cue.start()]
    works = _narrowed(memory.named_in(before), before) if _words(before) else memory.works[:2]
    is_part = bool(cue["article"] or cue["paper"])
    if len(works) > 1 and _words(before) and (is_part or "书" in cue.string[cue.end() :][:1]):
        works = [work for work in works if ("container-title" in work.record.csl) == is_part]
    return _only(works)


def _in_note(memory: _CitedWorks, cue: re.Match[str]) -> Citation | None:
    before = cue.string[: cue.start()]
    works = list(map(_work_of, memory.by_mark.get(cue[1] or cue[2], ())))
    if words := set(_words(before)):
        named = [work for work in works if work and words & set(_name_keys(work.record.csl))]
        return _only(named) or _only(_narrowed(named or list(filter(None, works)), before))
    return _only(works)


def _short_form(memory: _CitedWorks, citation: Citation) -> Citation | None:
    """Return the work that an author with a year, or with the start of a title, points to."""
    csl = citation.record.csl
    keys, year, title = _name_keys(csl), year_of(csl), _title(csl)
    works = [
        work
        for work in (memory.by_name(keys[0]) if keys else ())
        if year in (None, year_of(work.record.csl))
        and title in _title(work.record.csl)
        and set(keys) <= set(_name_keys(work.record.csl))
    ]
    if not year and not title:
        # The parser may have taken a short title for a given name.
        before = _PAGES.split(fold(citation.text))[0]
        works = _narrowed(memory.named_in(before), before)
    if len(works) > 1 and (lettered := re.search(rf"{year}[a-z]\b", citation.text)):
        works = [work for work in works if lettered[0] in work.text]
    return _only(works)


def _link_work(citation: Citation, work: Citation | None, page: str | None) -> None:
    citation.link, citation.refers_to = (WORK, work) if work else (OPEN, None)
    csl = deepcopy(work.record.csl) if work else citation.record.csl
    citation.record = Record(csl | ({"page": page} if page else {}), citation.record.fields)


def _link_author(citation: Citation, earlier: Citation | None) -> None:
    csl, fields = citation.record
    csl.pop("author", None)
    fields[:] = [field for field in fields if not field.label.startswith("author")]
    roles = [role for role in ("author", "editor") if earlier and role in earlier.record.csl]
    citation.link = AUTHOR if roles else OPEN
    if earlier and roles:
        citation.refers_to = earlier
        role = "author" if "editor" in csl else roles[0]
        csl[role] = deepcopy(earlier.record.csl[roles[0]])


def _just_before(citation: Citation, earlier: Sequence[Citation]) -> Citation | None:
    """Return the last work of the same note, or the only work of the note before."""
    note = citation.excerpt.note
    if not earlier or earlier[-1].excerpt.note < note - 1:
        return None
    if earlier[-1].excerpt.note == note:
        return earlier[-1]
    return earlier[-1] if _only(map(_work_of, earlier)) else None


def _link(citation: Citation, memory: _CitedWorks, earlier: Sequence[Citation]) -> None:
    csl, text = citation.record.csl, fold(citation.text).replace("*", " ")
    in_list = citation.excerpt.level == Level.BIBLIOGRAPHY
    is_full = "title" in csl and "issued" in csl and bool(_IMPRINT & csl.keys())
    cue = None if is_full else _NOTE_NUMBER.search(text) or _IBID.match(text) or _CITED.search(text)
    if cue:
        if cue.re is _IBID:
            last = _just_before(citation, earlier)
            work = last and _work_of(last)
        else:
            work = (_in_note if cue.re is _NOTE_NUMBER else _cited_before)(memory, cue)
        pages = _PAGES.search(text, 0 if cue.re is _IBID else cue.end())
        _link_work(citation, work, pages and numbers(pages[1]))
    elif _SAME_AUTHOR.match(text):
        _link_author(citation, _just_before(citation, earlier))
    elif not in_list and not _IMPRINT & csl.keys() and _name_keys(csl):
        work = _short_form(memory, citation)
        if work or "title" not in csl:
            _link_work(citation, work, csl.get("page"))


def link_back(citations: Sequence[Citation]) -> None:
    """Link one file's citations in place. Notes and prose may point into its bibliography."""
    memory = _CitedWorks()
    for level in Level:
        # The citations of the latest note, or the latest one alone.
        latest: list[Citation] = []
        for citation in citations:
            excerpt = citation.excerpt
            if excerpt.level != level:
                continue
            _link(citation, memory, latest)
            if not (excerpt.note and latest and latest[-1].excerpt.note == excerpt.note):
                memory.by_mark[excerpt.mark] = latest = []
            latest.append(citation)
            if citation.link in ("", AUTHOR):
                memory.works.append(citation)
