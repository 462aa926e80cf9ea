"""References whose fields TEI or JATS marks already. Those are taken as they are."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from wenmai.files.markup import Element
from wenmai.references.flat import Flat, flatten, name_of, outermost
from wenmai.references.labelled import label_of
from wenmai.references.passage import Field, Passage
from wenmai.references.records import Item, Record
from wenmai.references.values import date_parts, identifier

# These hold bare fields, with no punctuation and nothing left to parse.
STRUCTURED = ("element-citation", "nlm-citation", "biblStruct")
_KEYS = {
    label: key
    for key, labels in {
        "title": "title article-title chapter-title part-title data-title title:a title:u",
        "container-title": "source title:j title:m conf-name",
        "collection-title": "series title:s",
        "issued": "year date",
        "volume": "volume biblScope:vol biblScope:volume",
        "issue": "issue biblScope:issue",
        "page": "fpage page-range elocation-id citedRange biblScope:pp biblScope:page",
        "edition": "edition",
        "publisher": "publisher-name publisher",
        "publisher-place": "publisher-loc conf-loc pubPlace",
        "ISBN": "isbn",
        "link": "pub-id ext-link uri idno ptr ref",
    }.items()
    for label in labels.split()
}
_TYPES = {"journal": "article-journal", "confproc": "paper-conference", "web": "webpage"}
_TYPES |= {kind: kind for kind in ("book", "thesis", "report", "patent", "software")}
_TYPES |= {"webpage": "webpage", "data": "dataset", "preprint": "article"}
_CSL_TYPES = {*_TYPES.values(), "article-newspaper", "document", "standard"} - {"article", "book"}
_PARTS = {"surname": "family", "forename": "given", "given-names": "given", "suffix": "suffix"}
_PARTS |= {"nameLink": "non-dropping-particle", "genName": "suffix"}
_PEOPLE = ("name", "string-name", "collab", "author", "editor")
_ROLES = ("author", "editor", "translator")
_HREF = "{http://www.w3.org/1999/xlink}href"


class Marked(NamedTuple):
    """Marked fields, and `lists` of names marked only as a whole. `complete` needs no parser."""

    record: Record
    lists: list[Field]
    complete: bool


def _text(flat: Flat, element: Element) -> str:
    return flat.text[slice(*flat.spans[element])].strip()


def _field(flat: Flat, element: Element, label: str) -> Field:
    start, end = flat.spans[element]
    start += flat.text[start:end].startswith(" ")
    return Field(start, start + len(_text(flat, element)), label)


def _role(person: Element) -> str:
    said = person.get("role") or person.getparent().get("person-group-type") or name_of(person)
    return said if said in _ROLES else "editor" if name_of(person) == "editor" else "author"


def _add_person(flat: Flat, element: Element, marked: Marked) -> None:
    role, person = _role(element), dict[str, str]()
    whole = ("name",) * (name_of(element) in _ROLES and not list(outermost(element, ("surname",))))
    for part in outermost(element, (*_PARTS, "collab", "orgName", *whole)):
        key = _PARTS.get(name_of(part), "literal")
        person[key] = f"{person.get(key, '')} {_text(flat, part)}".strip(" ,")
        marked.record.fields.append(_field(flat, part, f"{role}.{key}"))
    if person:
        marked.record.csl.setdefault(role, []).append(person)
    elif re.search(r"\w", _text(flat, element)):
        marked.lists.append(_field(flat, element, "author" if role == "author" else "editor"))


def _values(flat: Flat, root: Element) -> Iterator[tuple[Element, str, object]]:
    for element in flat.spans:
        key = _KEYS.get(label_of(element)) if element is not root and name_of(element) else None
        text = _text(flat, element)
        if key == "issued":
            is_access = "access" in element.get("type", "")
            parts = [] if is_access else date_parts(element.get("when") or text)
            yield element, key, parts and {"date-parts": [parts]}
        elif key == "link":
            link = element.get(_HREF) or element.get("target") or text
            yield element, *(identifier(link, element.get("type", "")) or ("", ""))
        elif key:
            limits = filter(None, (element.get("from"), element.get("to")))
            yield element, key, text or "-".join(limits)


def _type(root: Element, csl: Item, labels: set[str]) -> str:
    said = _TYPES.get(root.get("publication-type") or root.get("citation-type") or "")
    hosted = "container-title" in csl
    if root.get("type") in _CSL_TYPES:
        return root.get("type", "")
    if "title:j" in labels:
        return "article-journal"
    if "title:m" in labels or said == "book":
        return "chapter" if hosted else "book"
    return said or ("article-journal" if hosted else "")


def read_marked(root: Element) -> tuple[Passage, Marked | None]:
    """Return a citation element's text and, if it has any, its marked fields."""
    has_text = any((text or "").strip() for text in (root.text, *(child.tail for child in root)))
    flat = flatten(root, spaced=name_of(root) in STRUCTURED or (len(root) > 3 and not has_text))
    marked = Marked(Record({}, []), [], name_of(root) in STRUCTURED)
    csl, fields = marked.record
    for person in outermost(root, _PEOPLE):
        _add_person(flat, person, marked)
    for element, key, value in _values(flat, root):
        if value and key not in csl:
            csl[key] = value
            fields.append(_field(flat, element, key))
    labels = {label_of(element) for element in flat.spans if name_of(element)}
    if "page" in csl and (last := next(outermost(root, ("lpage",)), None)) is not None:
        csl["page"] += f"-{_text(flat, last)}"
    is_serial = "title:j" in labels or root.get("publication-type") == "journal"
    if "title" not in csl and "container-title" in csl and not is_serial:
        csl["title"] = csl.pop("container-title")
        fields[:] = [
            f._replace(label="title") if f.label == "container-title" else f for f in fields
        ]
    if kind := _type(root, csl, labels):
        csl["type"] = kind
    return Passage(flat.text, flat.italics), marked if csl or marked.lists else None


def merged(marked: Marked, names: Record, guess: Record) -> Record:
    """Join the marked fields, the `names` of its lists, and what the parser found elsewhere."""
    csl, fields = {"type": "document"} | marked.record.csl, marked.record.fields + names.fields
    for role in _ROLES:
        if role in names.csl:
            csl[role] = csl.get(role, []) + names.csl[role]
    known = csl.keys() - ({"type"} - marked.record.csl.keys())
    for field in [] if marked.complete else guess.fields:
        key = field.label.partition(".")[0]
        covered = any(
            field.start < own.end and own.start < field.end for own in marked.record.fields
        )
        if key not in known and (key == "type" or not covered):
            csl[key] = guess.csl[key]
            fields.append(field)
    return Record(csl, sorted(fields))
