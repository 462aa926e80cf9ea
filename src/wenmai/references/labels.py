"""The shipped model's one label set, and how the labels of other corpora come to it."""

import re
from collections.abc import Iterator, Sequence

from wenmai.references.passage import Field

FIELDS = (
    "author",
    "editor",
    "title",
    "journal",
    "book",
    "series",
    "date",
    "volume",
    "issue",
    "pages",
    "edition",
    "publisher",
    "place",
    "identifier",
    "note",
)
NAME_PARTS = {
    "surname": "family",
    "namelink": "family",
    "family": "family",
    "forename": "given",
    "given-names": "given",
    "given": "given",
}
_SYNONYMS = {
    "author": "director producer orgname:collaboration persname",
    "editor": "translator",
    "title": "title:a title:u article-title chapter-title",
    "journal": "title:j source",
    "book": "title:m container-title booktitle meeting",
    "series": "title:s collection-title",
    "date": "year biblscope:publicationdate",
    "volume": "biblscope:vol biblscope:volume",
    "issue": "biblscope:issue number",
    "pages": "biblscope:pp biblscope:page biblscope:pages citedrange fpage lpage page",
    "publisher": "orgname distributor institution school",
    "place": "pubplace location address settlement",
    "identifier": "idno ptr ref url doi isbn",
}
_MEANINGS = {field: field for field in FIELDS} | {
    label: field for field, labels in _SYNONYMS.items() for label in labels.split()
}
_UNLABELLED = ("abbr", "citation-number", "w")

_IN = r"(?:in|dans|en|em)\b\s*:|(?:in|dans)\b(?! Vitro| Vivo)"
_ROLE = (
    r"(?:eds?|éds?|editors?|edited|hrsg|hgg?|herausgegeben|dirs?|coords?|orgs?|red|trans|transl"
    r"|translated|trad|traduit|übers|a cura|sous la dir(?:ection)?)\b"
)
_PAGE_CUE = r"(?:pp?|pg|pages?|pagg?|págs?|ss?|seiten?|с)(?![^\W\d])"
# Cue words that some corpora keep inside a field: at its start, and at its end.
_OPENING_CUES = {
    "editor": rf"(?:{_IN})?\W*(?:{_ROLE}\W*(?:(?:by|von|v|par|de|di)\b)?)?",
    "journal": _IN,
    "book": _IN,
    "pages": _PAGE_CUE,
    "identifier": r"(?:url|doi|isbn)\b(?!\.org)",
}
_CLOSING_CUES = dict.fromkeys(("author", "editor"), rf"\b(?-i:(?![A-Z]+\b)){_ROLE}")
_CLOSING_CUES["title"] = r"\b(?:vols?|no|bd)\b"
_OPENING = {label: re.compile(rf"\W*(?:{cues})", re.I) for label, cues in _OPENING_CUES.items()}
_CLOSING = {label: re.compile(rf"(?:{cues})\W*$", re.I) for label, cues in _CLOSING_CUES.items()}
_CORE = re.compile(r"[^\W_](?:.*[^\W_])?", re.S)
_NUMBER = re.compile(
    r"(?P<issue>\b(?:no?s?|nº|nr|n[uú]m|number|numéro|issue|iss|heft|h|fasc)(?![^\W\d])\W*|№\s*)?"
    r"(?P<number>(?-i:[A-Z])?\d+(?-i:[A-Za-z]\b)?(?:\s?[-–]\s?\d+)?|\b(?-i:[IVXLC]+)\b)",
    re.I,
)
_YEAR = re.compile(r"(?:1[6-9]|20)\d\d")
EXTENT = re.compile(r"\W*(\d+)\s?(?:pp?|pages|pagg|S|с)\W*")
_NOT_WORDS = re.compile(r"\W*")


def meaning(label: str) -> str:
    """Return the shipped field that a corpus's label stands for, or nothing for a cue word."""
    label = label.lower()
    if label in _UNLABELLED:
        return ""
    return _MEANINGS.get(label) or _MEANINGS.get(label.partition(":")[0], "note")


def trimmed(text: str, field: Field) -> Iterator[Field]:
    """Yield the field without the punctuation at its edges, if anything is left."""
    if core := _CORE.search(text, field.start, field.end):
        yield field._replace(start=core.start(), end=core.end())


def _without_cues(text: str, field: Field) -> Iterator[Field]:
    start, end, label, _ = field
    if label in _OPENING and (opening := _OPENING[label].match(text, start, end)):
        start = opening.end()
    if label in _CLOSING and (closing := _CLOSING[label].search(text, start, end)):
        end = closing.start()
    return trimmed(text, field._replace(start=start, end=end))


def _numbers(text: str, field: Field) -> Iterator[Field]:
    """Split AnyStyle's volume, which may hold the issue and the year too, as in `2012;70(1)`."""
    matches = list(_NUMBER.finditer(text, field.start, field.end))
    label = "volume"
    for match in matches:
        if len(matches) > 1 and _YEAR.fullmatch(match["number"]) and not match["issue"]:
            yield Field(*match.span("number"), "date", field.confidence)
        else:
            label = "issue" if match["issue"] else label
            yield Field(*match.span("number"), label, field.confidence)
            label = "issue"


def _name_role(earlier: list[Field]) -> str:
    """Return whose a part of a name is. Once the title has passed, it is an editor's."""
    if earlier and earlier[-1].label in ("author", "editor"):
        return earlier[-1].label
    titled = any(other.label in ("title", "book", "journal") for other in earlier)
    return "editor" if titled and any(other.label == "author" for other in earlier) else "author"


def canonical(text: str, fields: Sequence[Field]) -> list[Field]:
    """Return the same fields under the shipped labels, without their cue words."""
    result: list[Field] = []
    for field in fields:
        is_part = field.label.lower() in NAME_PARTS
        label = _name_role(result) if is_part else meaning(field.label)
        last = result[-1] if result else None
        if not last and field.label.lower() == "orgname":
            label = "author"
        if label == "pages" and EXTENT.fullmatch(text, field.start, field.end):
            label = "note"
        if (
            last
            and last.label == label
            and label not in ("volume", "issue", "date", "identifier", "journal")
            and (is_part or _NOT_WORDS.fullmatch(text, last.end, field.start))
        ):
            result[-1] = Field(last.start, field.end, label, min(last[3], field[3]))
        elif label:
            result.append(field._replace(label=label))
    labels = [field.label for field in result]
    if "title" not in labels and "book" in labels:
        result[labels.index("book")] = result[labels.index("book")]._replace(label="title")
    return [
        part
        for field in result
        for part in (_numbers if field.label == "volume" else _without_cues)(text, field)
    ]
