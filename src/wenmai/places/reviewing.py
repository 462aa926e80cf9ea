"""The rows of `find_places` beside their pages' text, and a user's corrections to them."""

from collections.abc import Collection, Mapping

import pandas as pd

from wenmai.corpus.source import SourceLike, open_source
from wenmai.errors import WenmaiError
from wenmai.files.log import ReadLog
from wenmai.places.addresses.address import Address
from wenmai.places.addresses.finder import parse_address
from wenmai.places.pages.inputs import open_pages, page_inputs

EDITABLE = ("name", "address", "phone", "hours", "url")
_AROUND, _FARTHEST_NAME = 70, 250


def _context(text: str, name: object, address: str) -> str:
    place = text.find(address)
    if place < 0:
        return address
    start = max(0, place - _AROUND)
    if isinstance(name, str) and name not in text[start : place + len(address) + _AROUND]:
        named = text.rfind(name, max(0, place - _FARTHEST_NAME), place)
        start = named if named >= 0 else start
    end = place + len(address) + _AROUND
    return "…" * (start > 0) + text[start:end] + "…" * (end < len(text))


def contexts(inputs: SourceLike, rows: pd.DataFrame) -> list[str]:
    """Return the text around each row's address, back to its name where that is near."""
    log, wanted = ReadLog(), set(zip(rows["source"], rows["id"], strict=True))
    items = page_inputs(open_source(inputs), log)
    chosen = [item for item in items if (item.document.source, item.document.id) in wanted]
    pages = open_pages(chosen, log)
    texts = {(p.document.source, p.document.id): p.text.replace("\t", "") for p in pages}
    return [
        _context(texts.get((source, page), ""), name, address)
        for source, page, name, address in rows[["source", "id", "name", "address"]].to_numpy()
    ]


def revise(
    rows: pd.DataFrame,
    edits: Mapping[int, Mapping[str, str]],
    removed: Collection[int] = (),
    county: str | None = None,
) -> pd.DataFrame:
    """Return the rows with `edits`, less the `removed`, by position. New addresses are parsed."""
    records = rows.to_dict("records")
    for number, row in enumerate(records):
        for name, written in edits.get(number, {}).items():
            if name not in EDITABLE:
                raise WenmaiError(f"A place has no field {name!r}.")
            text = " ".join(written.split())
            if name == "address" and text != row[name]:
                address = parse_address(text, county)
                row |= (address or Address())._asdict()
                row["normalized"] = address.normalized if address else text
            row[name] = text or (None if name == "name" else "")
    kept = [row for number, row in enumerate(records) if number not in removed]
    return pd.DataFrame(kept, columns=rows.columns)
