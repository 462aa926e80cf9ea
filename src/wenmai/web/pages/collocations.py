"""Collocates, the network of words, and n-grams."""

from typing import Any

import numpy as np
import pandas as pd

from wenmai.mining.counts.collocations import WIDEST, collocations
from wenmai.mining.counts.network import network
from wenmai.mining.counts.ngrams import LONGEST, ngrams
from wenmai.report.corpus.network import _communities, _node_places
from wenmai.web.asking import Ask, answers

_CHARTED, _MOST_LINKS = 15, 300
# Only a download goes deeper into a list.
_DEEPEST = 5000


def reach(ask: Ask) -> tuple[int, int]:
    return ask.number("left", 5, 0, WIDEST), ask.number("right", 5, 0, WIDEST)


def _listing(ask: Ask, function: Any, **options: Any) -> dict[str, Any]:
    top = None if ask.text("download") else _DEEPEST
    rows = ask.result(function, **options, content=not ask.flag("all"), top=top)
    return {"table": ask.page(rows), "top": rows.head(_CHARTED), "cut": len(rows) == top}


@answers("collocations")
def collocates(ask: Ask) -> dict[str, Any]:
    left, right = reach(ask)
    options = {"measure": ask.text("measure", "log_dice"), "least": ask.number("least", 3, 1)}
    word, match = ask.text("q") or None, ask.text("match", "lemma")
    return _listing(ask, collocations, word=word, match=match, left=left, right=right, **options)


def _nodes(edges: pd.DataFrame) -> pd.DataFrame:
    """Placed and grouped as in the report."""
    numbers, words = pd.factorize(pd.concat([edges["source"], edges["target"]]))
    weights = np.zeros((len(words), len(words)))
    weights[tuple(numbers.reshape(2, -1))] = edges["jaccard"].clip(lower=1e-4)
    weights += weights.T
    x, y = _node_places(weights).T
    return pd.DataFrame({"word": words, "x": x, "y": y, "group": _communities(weights)})


@answers("network")
def links(ask: Ask) -> dict[str, Any]:
    top = ask.number("links", 60, 1, _MOST_LINKS)
    edges = ask.result(network, unit=ask.text("unit", "clause"), top=top)
    return {"table": edges, "nodes": _nodes(edges) if len(edges) else None}


@answers("phrases")
def phrases(ask: Ask) -> dict[str, Any]:
    size, unit = ask.number("size", 2, 1, LONGEST), ask.text("unit", "word")
    return _listing(ask, ngrams, size=size, unit=unit, containing=ask.text("q") or None)
