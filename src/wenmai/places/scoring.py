"""Scoring places against labelled pages."""

import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from wenmai.errors import WenmaiError
from wenmai.files.plain import read_lines
from wenmai.metrics import precision_recall_f1

_SHAPE = '{"page": "site/01.html", "pairs": [{"name": "…", "address": "…"}]}'


class LabelledPage(NamedTuple):
    """`pairs` give each address its right names, which are none where the page names nobody."""

    page: str
    site: str
    kind: str
    pairs: list[tuple[str, list[str]]]


def _labelled(record: Any) -> LabelledPage:
    pairs = [
        (pair["address"].strip(), [*filter(None, [pair.get("name"), *pair.get("alt_names", [])])])
        for pair in record["pairs"]
    ]
    site = record.get("site") or record["page"].rpartition("/")[0]
    return LabelledPage(record["page"], site, record.get("kind", ""), pairs)


def read_labels(path: str | Path) -> list[LabelledPage]:
    labels = []
    for number, line in enumerate(read_lines(path), 1):
        try:
            labels += [_labelled(json.loads(line))] if line.strip() else []
        except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
            raise WenmaiError(f"{path}, line {number}: each line must be like {_SHAPE}.") from error
    return labels


def _squeezed(text: str) -> str:
    return "".join(text.split())


def is_right(name: str | None, right: Sequence[str]) -> bool:
    """Return whether a name holds a right one and is at most twice as long."""
    if not name or not right:
        return not name and not right
    found = _squeezed(name)
    return any(one in found and len(found) <= 2 * len(one) for one in map(_squeezed, right))


def judge(rows: pd.DataFrame, labels: Iterable[LabelledPage]) -> pd.DataFrame:
    """Return a row for each labelled or found address. Spans must be equal but for spaces."""
    found: dict[str, dict[str, str]] = defaultdict(dict)
    for source, name, address in rows[["source", "name", "address"]].fillna("").to_numpy():
        parts = source.split("/")
        # Labels name a page by the end of its path.
        for start in range(len(parts)):
            found["/".join(parts[start:])].setdefault(_squeezed(address), name)
    judged = []
    for page, site, kind, pairs in labels:
        ours = dict(found.get(page, {}))
        for address, names in pairs:
            name = ours.pop(_squeezed(address), None)
            right = name is not None and is_right(name, names)
            judged.append((page, site, kind, address, names, name, True, name is not None, right))
        for extra, name in ours.items():
            judged.append((page, site, kind, extra, [], name, False, True, False))
    columns = ["page", "site", "kind", "address", "names", "name", "labelled", "found", "right"]
    return pd.DataFrame(judged, columns=columns).astype(dict.fromkeys(columns[-3:], bool))


def site_scores(judged: pd.DataFrame) -> pd.DataFrame:
    """Return a row for each site. A pair is right only if its address was found too."""
    counts = judged.assign(both=judged["labelled"] & judged["found"]).groupby("site")
    sums = counts[["labelled", "found", "both", "right"]].sum()
    scores = {
        "pairs": sums["labelled"],
        "address_f1": precision_recall_f1(sums["both"], sums["found"], sums["labelled"])["f1"],
        "pairing_accuracy": sums["right"] / sums["labelled"],
    }
    return pd.DataFrame(scores).reset_index()


def overall_scores(judged: pd.DataFrame) -> pd.DataFrame:
    """Return the means over the sites. Detail pages are pooled."""
    sites = site_scores(judged)
    detail = judged[judged["labelled"] & (judged["kind"] == "detail")]
    scores = {
        "sites": len(sites),
        "pairs": int(sites["pairs"].sum()),
        "address_f1": sites["address_f1"].mean(),
        "pairing_accuracy": sites["pairing_accuracy"].mean(),
        "detail_accuracy": detail["right"].mean(),
    }
    return pd.DataFrame([scores])
