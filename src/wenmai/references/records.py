"""Turning labelled fields into a CSL-JSON item."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from wenmai.references.labels import EXTENT
from wenmai.references.passage import Field
from wenmai.references.values import balanced, date_parts, identifier, numbers, tidy

Item = dict[str, Any]
# The columns of a table that hold a CSL value as it is.
PLAIN = {
    "title": "title",
    "container": "container-title",
    "volume": "volume",
    "issue": "issue",
    "pages": "page",
    "publisher": "publisher",
    "place": "publisher-place",
    "doi": "DOI",
    "url": "URL",
}
VALUE_COLUMNS = ("type", "authors", "year", *PLAIN)
_TEXTS = {
    "title": "title",
    "journal": "container-title",
    "book": "container-title",
    "series": "collection-title",
    "publisher": "publisher",
    "place": "publisher-place",
    "edition": "edition",
    "note": "note",
}
_NUMBERS = {"volume": "volume", "issue": "issue", "pages": "page"}
_DANGLING = frozenset(
    {"in", "vol", "volume", "band", "bd", "no", "nr", "heft", "tome", "vom", "du"}
)
_YEAR = re.compile(r"(?:1[5-9]|20)\d\d")
_LONGEST_DATE = 45
_ACCESS_BEFORE = re.compile(
    r"(?:\b(?:retrieved|accessed|cited|viewed|visited|consulté|abgerufen|zugriff)(?: (?:on|le|am))?"
    r"|(?:[檢检]索|[瀏浏][覽览]|取用|上[網网]|[訪访][問问])(?:日期|[時时][間间]|[於于])?)[\s:：]*$",
    re.I,
)
_ACCESS_AFTER = re.compile(r"日?[，,]?\s*(?:取自|[檢检]自|[檢检]索|[瀏浏][覽览]|取用)")
_CUED = re.compile(r":|\.?\s*(?:\d|[IVX]+\b)")
_GBT_TYPES = {
    "M": "book",
    "J": "article-journal",
    "N": "article-newspaper",
    "C": "book",
    "G": "book",
    "D": "thesis",
    "R": "report",
    "S": "standard",
    "P": "patent",
    "A": "manuscript",
    "EB": "webpage",
    "DB": "dataset",
    "DS": "dataset",
    "PP": "article",
    "Z": "document",
    "CP": "software",
    "CM": "map",
}
_GBT_MARK = re.compile(rf"[\[［]({'|'.join(_GBT_TYPES)})(?:/(?:OL|CD|DK|MT))?[\]］]")
_MEETING = re.compile(
    r"\b(?:proc|conf|symp|workshop|congr|colloq|actes|atti|tagung|meeting)|研[討讨]會?|[會会][議议]|年[會会]",
    re.I,
)
_THESIS = re.compile(
    r"\b(?:thesis|diss|th[eè]se|mémoire|tes[ei]s?\b|ph\.? ?d)|arbeit\b|[士位][論论]文", re.I
)
_REPORT = re.compile(r"\b(?:report|tech|rapport|bericht|working|discussion)|[報报]告", re.I)
_TRANSLATED_BY = re.compile(
    r"(?:\b(?:transl?|translated|trad|tradu\w+|übers|übersetzt|tr)\b\W*(?:\w+ )?)$", re.I
)
_TRANSLATOR = re.compile(r"\W*(?:(?:transl?|translators?|trad|übers)\b|[合編编]?[譯译])", re.I)


class Record(NamedTuple):
    """A CSL-JSON item, and where each of its values stands in the text, under its CSL name.

    A part of a name is labelled as in `author.family`. The label `type` lies on its evidence.
    """

    csl: Item
    fields: list[Field]


def _add_names(text: str, role: str, parts: Sequence[Field], record: Record) -> None:
    people = record.csl.setdefault(role, []) if parts else []
    person: Item | None = None
    for start, end, state, confidence in parts:
        part = state.lower()
        if person is None or part != state or part in person:
            people.append(person := {})
        if part == "literal":
            start, end = balanced(text, start, end)
        elif part == "given" and text[end : end + 1] == "." and text[end - 1].isupper():
            end += 1
        person[part] = tidy(text[start:end])
        record.fields.append(Field(start, end, f"{role}.{part}", confidence))
    for person in people:
        if len(person) == 1 and "given" in person:
            person["family"] = person.pop("given")


def _role(text: str, field: Field) -> str:
    if field.label == "author":
        return "author"
    before = _TRANSLATED_BY.search(text, max(0, field.start - 24), field.start)
    return "translator" if before or _TRANSLATOR.match(text, field.end) else "editor"


def _access_date(text: str, start: int, end: int) -> list[int] | None:
    parts = date_parts(text[start:end]) if end - start <= _LONGEST_DATE else []
    return parts if len(parts) == 3 else None


def _is_access(text: str, start: int, end: int) -> bool:
    """Return whether a date is that of reading, as in `Retrieved March 3` or `3月3日，取自`."""
    return bool(
        _ACCESS_BEFORE.search(text, max(0, start - 20), start)
        or (_ACCESS_AFTER.match(text, end) and _access_date(text, start, end))
    )


def _before_cue(text: str, start: int, end: int) -> int:
    """Return where a field ends, if its last word belongs to the number or host that follows."""
    if not _CUED.match(text, end):
        return end
    return start + len(text[start:end].rpartition(" ")[0].rstrip(" .,:;("))


def _kind(text: str, found: dict[str, Field], csl: Item) -> tuple[str, Field | None]:
    """Return the work's type, and the field that shows it."""
    mark = _GBT_MARK.search(text) if "]" in text or "］" in text else None
    if "book" in found:
        met = _MEETING.search(csl["container-title"]) or (mark and mark[1] == "C")
        return "paper-conference" if met else "chapter", found["book"]
    if mark:
        return _GBT_TYPES[mark[1]], Field(*mark.span(), "type")
    if "journal" in found:
        return "article-journal", found["journal"]
    if "title" in found:
        for kind, pattern in (("thesis", _THESIS), ("report", _REPORT)):
            rest = found["title"].end
            if cue := pattern.search(text, rest, found.get("identifier", (len(text),))[0]):
                return kind, Field(*cue.span(), "type", found["title"].confidence)
    if evidence := found.get("publisher") or found.get("place") or found.get("edition"):
        return "book", evidence
    if "URL" in csl:
        return "webpage", found["identifier"]
    return "document", None


def record_of(text: str, fields: Sequence[Field], names: Sequence[Sequence[Field]]) -> Record:
    """Build a record from `fields` with the shipped labels, and the parts of their `names`."""
    record = csl, spans = Record({"type": ""}, [])
    found: dict[str, Field] = {}
    lists, labels, before = iter(names), {field.label for field in fields}, ""
    is_hosted = bool(labels & {"book", "journal"})
    for field in fields:
        start, end, label, confidence = field
        value: Any = None
        # The chain forgets a title once editors have followed it, and may find a second one.
        if (before, label) == ("editor", "title") and label in csl and not is_hosted:
            label = "book"
        elif label == "note" and "date" not in labels and _YEAR.fullmatch(text, start, end):
            label = "date"
        if label in ("note", "pages") and (extent := EXTENT.fullmatch(text, start, end)):
            key, value = "number-of-pages", extent[1]
        elif label == "note" and "identifier" in labels and (day := _access_date(text, start, end)):
            key, value = "accessed", {"date-parts": [day]}
        elif key := _TEXTS.get(label, ""):
            if text[start:end].rpartition(" ")[2].lower() in _DANGLING:
                end = _before_cue(text, start, end)
            start, end = balanced(text, start, end)
            if label == "journal" and text[end : end + 1] == "." and "." in text[start:end]:
                end += 1
            value = tidy(text[start:end])
        elif key := _NUMBERS.get(label, ""):
            value = numbers(text[start:end])
        elif label == "date":
            parts = date_parts(text[start:end], text[max(0, start - 3) : start])
            is_access = "identifier" in labels and _is_access(text, start, end)
            key = "accessed" if is_access else "issued"
            value = {"date-parts": [parts]} if parts else None
        elif label == "identifier":
            key, value = identifier(text[start:end], text[max(0, start - 9) : start]) or ("", None)
        else:
            _add_names(text, _role(text, field), next(lists), record)
        before = label
        if value and (key not in csl or key == "note"):
            csl[key] = f"{csl[key]}. {value}" if key in csl else value
            found.setdefault(label, field)
            spans.append(Field(start, end, key, confidence))
    csl["type"], evidence = _kind(text, found, csl)
    if evidence:
        spans.append(Field(evidence.start, evidence.end, "type", evidence.confidence))
    return record


def family_names(csl: Item, role: str = "author") -> list[str]:
    return [person.get("family") or person.get("literal", "") for person in csl.get(role, ())]


def leading_names(csl: Item) -> list[str]:
    """Return the family names that a work is cited by: its authors', or else its editors'."""
    return family_names(csl) or family_names(csl, "editor")


def written_names(people: Sequence[Item]) -> str:
    parts = (filter(None, map(person.get, ("literal", "family", "given"))) for person in people)
    return "; ".join(map(", ".join, parts))


def column_values(csl: Item) -> tuple[Any, ...]:
    """Return the item's value for each of `VALUE_COLUMNS`."""
    authors = written_names(csl.get("author", ())) or None
    return csl["type"], authors, year_of(csl), *map(csl.get, PLAIN.values())


def year_of(csl: Item) -> int | None:
    parts = csl.get("issued", {}).get("date-parts", [[]])[0]
    return parts[0] if parts else None
