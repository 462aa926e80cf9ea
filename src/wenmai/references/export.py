"""Records as CSL-JSON, BibTeX, RIS or TEI."""

import json
import re
from collections.abc import Callable, Sequence
from pathlib import Path

from lxml import etree
from pandas import DataFrame

from wenmai.errors import require_choice
from wenmai.files.destination import format_for, text_output
from wenmai.files.markup import Element
from wenmai.files.output import write_table
from wenmai.references.records import Item, year_of

TEI = "http://www.tei-c.org/ns/1.0"
# A CSL type in BibTeX and in RIS.
_TYPES = {
    "article-journal": ("article", "JOUR"),
    "article-newspaper": ("article", "NEWS"),
    "book": ("book", "BOOK"),
    "chapter": ("incollection", "CHAP"),
    "paper-conference": ("inproceedings", "CPAPER"),
    "thesis": ("phdthesis", "THES"),
    "report": ("techreport", "RPRT"),
    "webpage": ("misc", "ELEC"),
    "patent": ("misc", "PAT"),
    "standard": ("misc", "STAND"),
    "dataset": ("misc", "DATA"),
    "software": ("misc", "COMP"),
}
# A CSL variable in BibTeX and in RIS.
_FIELDS = {
    "title": ("title", "TI"),
    "container-title": ("booktitle", "T2"),
    "collection-title": ("series", "T3"),
    "volume": ("volume", "VL"),
    "issue": ("number", "IS"),
    "edition": ("edition", "ET"),
    "publisher": ("publisher", "PB"),
    "publisher-place": ("address", "CY"),
    "DOI": ("doi", "DO"),
    "URL": ("url", "UR"),
    "ISBN": ("isbn", "SN"),
    "note": ("note", "N1"),
}
_BIBTEX_NAMES = {
    ("article", "booktitle"): "journal",
    ("phdthesis", "publisher"): "school",
    ("techreport", "publisher"): "institution",
}
_ROLES = {"author": "AU", "editor": "A2", "translator": "A4"}
Tag = tuple[str, dict[str, str]]
_TEI_TAGS: dict[str, Tag] = {
    "collection-title": ("title", {"level": "s"}),
    "issued": ("date", {}),
    "edition": ("edition", {}),
    "publisher": ("publisher", {}),
    "publisher-place": ("pubPlace", {}),
    "author": ("author", {}),
    "editor": ("editor", {}),
    "translator": ("editor", {"role": "translator"}),
    "family": ("surname", {}),
    "given": ("forename", {}),
    "suffix": ("genName", {}),
    **{unit: ("biblScope", {"unit": unit}) for unit in ("volume", "issue", "page")},
    **{kind: ("idno", {"type": kind}) for kind in ("DOI", "URL", "ISBN")},
}
_LATEX = str.maketrans(
    {mark: f"\\{mark}" for mark in "&%$#_"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"{": r"\textbraceleft{}", "}": r"\textbraceright{}"}
)
_BARE_INITIALS = re.compile("[A-Z]{2}|[B-DF-HJ-NP-TV-XZ]{3}")
_IN_LINKS = str.maketrans({"{": "%7B", "}": "%7D", "\\": "%5C"})
_CONTROLS = re.compile("[\x00-\x1f\x85\u2028\u2029\ud800-\udfff\ufffe\uffff]")
_SUFFIXES = {".bib": "bibtex", ".ris": "ris", ".xml": "tei", ".tei": "tei"}
_SUFFIXES |= {".csl": "csl", ".json": "csl"}


def _line(value: object) -> str:
    return _CONTROLS.sub(" ", str(value))


def _family(person: Item) -> str:
    return " ".join(filter(None, map(person.get, ("non-dropping-particle", "family", "literal"))))


def _date(item: Item, separator: str, key: str = "issued") -> str:
    return separator.join(f"{part:02}" for part in item[key]["date-parts"][0])


def _bibtex_name(person: Item) -> str:
    """Write a name, in braces where BibTeX would cut it, as an organisation's or at an `and`."""
    given = person.get("given", "")
    if _BARE_INITIALS.fullmatch(given):  # BibTeX would take NE for one name, and print N.
        given = " ".join(f"{initial}." for initial in given)
    parts = [_family(person), person.get("suffix"), given]
    written = [_line(part).translate(_LATEX) for part in parts if part]
    risky = r"[ ,]|^and$" if len(written) == 1 else r",|(?:^| )and(?: |$)"
    return ", ".join(f"{{{part}}}" if re.search(risky, part, re.I) else part for part in written)


def _bibtex_entry(item: Item) -> str:
    kind = _TYPES.get(item["type"], ("misc",))[0]
    fields = {role: " and ".join(map(_bibtex_name, item[role])) for role in _ROLES if role in item}
    for key, (name, _) in _FIELDS.items():
        if key in item:
            escapes = _IN_LINKS if key in ("DOI", "URL") else _LATEX
            fields[_BIBTEX_NAMES.get((kind, name), name)] = _line(item[key]).translate(escapes)
    if "page" in item:
        fields["pages"] = _line(item["page"]).translate(_LATEX).replace("-", "--")
    if "issued" in item:
        fields |= zip(("year", "month"), map(str, item["issued"]["date-parts"][0]), strict=False)
    if "accessed" in item:
        fields["urldate"] = _date(item, "-", "accessed")
    if "number-of-pages" in item:
        fields["pagetotal"] = item["number-of-pages"]
    body = "".join(f"  {name} = {{{value}}},\n" for name, value in fields.items())
    return f"@{kind}{{{item['id']},\n{body}}}\n"


def _ris_entry(item: Item) -> str:
    lines = [("TY", _TYPES.get(item["type"], ("", "GEN"))[1]), ("ID", item["id"])]
    for role, tag in _ROLES.items():
        for person in item.get(role, ()):
            parts = _family(person), person.get("given"), person.get("suffix")
            lines.append((tag, ", ".join(filter(None, parts))))
    lines += [(tag, item[key]) for key, (_, tag) in _FIELDS.items() if key in item]
    if "page" in item:
        lines += zip(("SP", "EP"), item["page"].split("-", 1), strict=False)
    if "issued" in item:
        lines += [("PY", year_of(item)), ("DA", _date(item, "/"))]
    if "accessed" in item:
        lines.append(("Y2", _date(item, "/", "accessed")))
    return "".join(f"{tag}  - {_line(value)}\n" for tag, value in [*lines, ("ER", "")])


def _add(parent: Element, tag: str, text: object = "", **attributes: str) -> Element:
    element = etree.SubElement(parent, f"{{{TEI}}}{tag}", attributes)
    element.text = _line(text) or None
    return element


def tei_tags(item: Item) -> dict[str, Tag]:
    """Return the TEI element for each CSL name. A title's level depends on the kind of work."""
    return _TEI_TAGS | {
        "title": ("title", {"level": "a" if "container-title" in item else "m"}),
        "container-title": ("title", {"level": "j" if item["type"].startswith("article") else "m"}),
    }


def _add_struct(parent: Element, item: Item) -> None:
    tags = tei_tags(item)

    def add(parent: Element, *keys: str, values: Item = item) -> None:
        for key in filter(values.__contains__, keys):
            tag, attributes = tags[key]
            if key not in _ROLES:
                _add(parent, tag, values[key], **attributes)
            for person in values[key] if key in _ROLES else ():
                holder = _add(parent, tag, **attributes)
                if "literal" in person:
                    _add(holder, "name", person["literal"])
                else:
                    named = person | {"family": _family(person)}
                    add(_add(holder, "persName"), "given", "family", "suffix", values=named)

    struct = _add(parent, "biblStruct", type=item["type"])
    struct.set("{http://www.w3.org/XML/1998/namespace}id", item["id"])
    hosted = "container-title" in item
    work = _add(struct, "analytic" if hosted else "monogr")
    add(work, "author", "title", "DOI", "ISBN", "URL", values={"title": ""} | item)
    host = _add(struct, "monogr") if hosted else work
    add(host, "container-title", "editor", "translator", "edition")
    add(imprint := _add(host, "imprint"), "publisher-place", "publisher")
    when = {"when": _date(item, "-")} if "issued" in item else {}
    _add(imprint, "date", year_of(item) or "", **when)
    add(imprint, "volume", "issue", "page")
    if "collection-title" in item:
        add(_add(struct, "series"), "collection-title")
    if "note" in item:
        _add(struct, "note", item["note"])


def _tei(items: Sequence[Item]) -> str:
    root = etree.Element(f"{{{TEI}}}TEI", nsmap={None: TEI})
    description = _add(_add(root, "teiHeader"), "fileDesc")
    _add(_add(description, "titleStmt"), "title", "References")
    _add(_add(description, "publicationStmt"), "p", "Unpublished.")
    _add(_add(description, "sourceDesc"), "p", "Parsed by wenmai.")
    references = _add(_add(_add(root, "text"), "body"), "listBibl")
    for item in items:
        _add_struct(references, item)
    return etree.tostring(root, encoding="UTF-8", xml_declaration=True, pretty_print=True).decode()


WRITERS: dict[str, Callable[[Sequence[Item]], str]] = {
    "csl": lambda items: json.dumps(items, ensure_ascii=False, indent=1) + "\n",
    "bibtex": lambda items: "\n".join(map(_bibtex_entry, items)),
    "ris": lambda items: "\n".join(map(_ris_entry, items)),
    "tei": _tei,
}


def _works(rows: DataFrame) -> list[Item]:
    """Return the works, without back references. One with no title keeps its text as a note."""
    return [
        csl if "title" in csl or "container-title" in csl else csl | {"note": text}
        for csl, text, link in zip(rows["csl"], rows["text"], rows["link"], strict=True)
        if link != "work"
    ]


def write(rows: DataFrame, path: str | Path | None = None, form: str | None = None) -> None:
    """Write the `rows` of `extract` to `path`, or to standard output.

    `form` is "csl", "bibtex", "ris", "tei" or a table's format. By default the suffix decides.

    Example:
        >>> rows = wenmai.references.extract(["Marchetti, G. (2004). Salt roads. London: Verso."])
        >>> wenmai.references.write(rows, "works.bib")
    """
    form = format_for(path, form or _SUFFIXES.get(Path(path or "").suffix.lower()))
    require_choice("format", form, ("table", "jsonl", "csv", "xlsx", *WRITERS))
    if form in WRITERS:
        with text_output(path) as stream:
            stream.write(WRITERS[form](_works(rows)))
    elif form == "table":
        shown = ["line", "type", "authors", "year", "title", "container", "pages", "confidence"]
        shown = ["source"] * (rows["source"].nunique() > 1) + shown
        shown += ["link"] * bool(rows["link"].notna().any())
        added = rows.columns[rows.columns.get_loc("fields") + 1 :] if "fields" in rows else ()
        write_table(rows[[*shown, *added]], path, "table")
    else:
        write_table(rows, path, form)
