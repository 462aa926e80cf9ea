"""Labelled references and notes, from TEI or AnyStyle XML."""

from collections.abc import Iterable
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

from wenmai.errors import WenmaiError
from wenmai.files.markup import Element, parse_xml
from wenmai.files.walk import walk
from wenmai.references.flat import Flat, flatten, name_of, outermost
from wenmai.references.labels import trimmed
from wenmai.references.passage import Field, Passage, passages_of

_TRANSPARENT = {"hi", "c", "pc", "emph", "lb", "pb", "p", "seg", "foreign", "link", "italic"}
_CONTAINERS = {"bibl", "relatedItem"}
_SUBTYPES = {"title": ("level",), "biblScope": ("unit", "type"), "orgName": ("type",)}


class LabelledPassages(NamedTuple):
    references: list[Passage]
    notes: list[Passage]


def examples_of(X: Any, y: Any) -> LabelledPassages:
    """Return what `read_labelled` gave, or the references `X` with their fields `y`."""
    if isinstance(X, LabelledPassages):
        return X
    references, labelled = passages_of(X), []
    if y is None or not 0 < len(references) == len(y):
        raise WenmaiError("Give some references, and a list of (start, end, label) for each.")
    for reference, spans in zip(references, y, strict=True):
        fields = sorted(Field(*span) for span in spans)
        if not all(0 <= field.start < field.end <= len(reference.text) for field in fields):
            raise WenmaiError(f"A field is empty, or lies outside {reference.text[:60]!r}.")
        labelled.append(reference._replace(fields=fields))
    return LabelledPassages(labelled, [])


def label_of(element: Element) -> str:
    """Return the element's name, and for some its level or unit, as in `title:j`."""
    name = name_of(element)
    subtype = next(filter(None, map(element.get, _SUBTYPES.get(name, ()))), "")
    return f"{name}:{subtype}" if subtype else name


def marked_fields(flat: Flat, root: Element) -> list[Field]:
    """Return fields in which each character has the label of its innermost element."""
    labels = [""] * len(flat.text)
    for element, (start, end) in flat.spans.items():
        if element is not root and name_of(element) not in {"", *_TRANSPARENT}:
            label = "" if name_of(element) in _CONTAINERS else label_of(element)
            labels[start:end] = [label] * (end - start)
    fields, start = [], 0
    for label, group in groupby(labels):
        end = start + len(list(group))
        if label and any(trimmed(flat.text, Field(start, end, label))):
            fields.append(Field(start, end, label))
        start = end
    return fields


def _passage(element: Element) -> Passage:
    flat = flatten(element)
    works = [flat.spans[work] for work in outermost(element, ("bibl",))]
    return Passage(flat.text, flat.italics, marked_fields(flat, element), works=works)


def _sequence(element: Element) -> Passage:
    """Read an AnyStyle sequence, whose fields keep their punctuation and are joined by spaces."""
    text, fields = "", []
    for child in filter(name_of, element):
        if value := flatten(child).text:
            text += " " * bool(text)
            fields.append(Field(len(text), len(text) + len(value), name_of(child)))
            text += value
    return Passage(text, fields=fields)


def read_labelled(paths: Iterable[str | Path]) -> LabelledPassages:
    data, paths = LabelledPassages([], []), list(paths)
    for source in walk(paths, suffixes=(".xml", ".tei")):
        root = parse_xml(source.data, source.name)
        names = ("bibl", "note") if name_of(root) != "dataset" else ("sequence", "ref")
        for element in outermost(root, names):
            passage = _sequence(element) if name_of(element) == "sequence" else _passage(element)
            if passage.text and name_of(element) == "note":
                data.notes.append(passage)
            elif passage.fields:
                data.references.append(passage)
    if not data.references and not any(note.works for note in data.notes):
        raise WenmaiError(
            f"No labelled reference is in {', '.join(map(str, paths))}. Give TEI with fields "
            "marked inside <bibl>, or AnyStyle XML with <sequence> elements."
        )
    return data
