"""A user's corrections to the rows of `extract`."""

import re
from collections.abc import Collection, Mapping

import pandas as pd

from wenmai.errors import WenmaiError
from wenmai.references.records import (
    PLAIN,
    VALUE_COLUMNS,
    Item,
    column_values,
    written_names,
    year_of,
)

# The columns that can be corrected, and their names in CSL.
EDITABLE = {"type": "type", "authors": "author", "editors": "editor", "year": "issued", **PLAIN}


def written_values(csl: Item) -> dict[str, str]:
    """Return each of `EDITABLE` as text, the way `revise` takes it."""
    values = {name: str(csl.get(key, "")) for name, key in EDITABLE.items()}
    people = {f"{role}s": written_names(csl.get(role, ())) for role in ("author", "editor")}
    return values | people | {"year": str(year_of(csl) or "")}


def _people(written: str, known: list[Item]) -> list[Item]:
    """Parse `Family, Given; Family, Given`. A name that is left as it was keeps all its parts."""
    kept = {written_names([person]): person for person in known}
    people = []
    for name in filter(None, map(str.strip, re.split("[;；、]", written))):
        family, *given = (part.strip() for part in re.split("[,，]", name, maxsplit=1))
        parts = {"family": family, "given": given[0]} if any(given) else {"literal": family}
        people.append(kept.get(name, parts))
    return people


def _revised(csl: Item, values: Mapping[str, str]) -> Item:
    item, before = dict(csl), written_values(csl)
    for name, written in values.items():
        if name not in EDITABLE:
            raise WenmaiError(f"A reference has no field {name!r}.")
        key, text = EDITABLE[name], " ".join(written.split())
        if text == before[name]:
            continue
        if not text:
            item.pop(key, None)
        elif name in ("authors", "editors"):
            item[key] = _people(text, csl.get(key, []))
        elif name != "year":
            item[key] = text
        elif text.isdecimal() and len(text) <= 4:
            item[key] = {"date-parts": [[int(text)]]}
        else:
            raise WenmaiError(f"The year of {csl['id']} must be a number such as 2019: {text}")
    return {"type": "document"} | item


def revise(
    rows: pd.DataFrame, edits: Mapping[int, Mapping[str, str]], removed: Collection[int] = ()
) -> pd.DataFrame:
    """Return the rows with `edits` made and without those `removed`. Both count rows from 0."""
    records = rows.to_dict("records")
    for number in edits.keys() & range(len(records)):
        csl = _revised(records[number]["csl"], edits[number])
        records[number] |= dict(zip(VALUE_COLUMNS, column_values(csl), strict=True), csl=csl)
    kept = [row for number, row in enumerate(records) if number not in removed]
    return pd.DataFrame(kept, columns=rows.columns).astype({"year": "Int64"})
