"""The drawing of the co-occurrence network."""

from pathlib import Path

import numpy as np
import pandas as pd

from wenmai.corpus.corpus import Corpus
from wenmai.errors import WenmaiError
from wenmai.mining.counts.network import network
from wenmai.mining.sample import content_sample
from wenmai.report.charts import Figure, figure
from wenmai.report.figures import HIDDEN, bubbles
from wenmai.report.page import Section, note, write_page

_SAMPLE_TOKENS = 500_000
_FEWEST_LINKS, _LINKS, _STEPS = 3, 70, 150
_MOST_DRAWN = 400
_KEY = (
    "Thicker lines have a higher Jaccard index, larger circles are commoner words, and a colour "
    "marks words that are closely linked."
)
_ASPECT, _GREY = np.array([1.6, 1]), "#b8b8b8"


def _node_places(links: np.ndarray) -> np.ndarray:
    """Place the words by stress majorisation. Unconnected ones need only keep their distance."""
    size = len(links)
    paths = np.where(links > 0, 1.0, np.inf)
    np.fill_diagonal(paths, 0)
    for via in range(size):
        paths = np.minimum(paths, paths[:, via, None] + paths[via])
    is_apart = np.isinf(paths)
    paths = np.where(is_apart, 0.3 * size**0.5 + 1, paths**0.85)
    weights = np.where(is_apart, 0.15, 1) / np.maximum(paths, 1) ** 2 * (1 - np.eye(size))
    squares = paths**2 - (paths**2).mean(axis=0)
    points = np.linalg.eigh(squares.mean(axis=1, keepdims=True) - squares)[1][:, :-3:-1] * size**0.5
    points = points + np.random.default_rng(0).normal(0, 0.1, points.shape)
    for step in range(_STEPS):
        offsets = points[:, None] - points
        lengths = np.maximum(np.hypot(offsets[..., 0], offsets[..., 1]), 1e-6)
        # In the later steps, words that would overlap push each other away.
        is_close = (lengths < 0.9) & (step > _STEPS // 2) & (weights > 0)
        pull, wanted = np.where(is_close, 2, weights), np.where(is_close, 1, paths)
        moves = ((pull * (wanted / lengths - 1))[..., None] * offsets).sum(axis=1)
        points = points + 0.7 * moves / pull.sum(axis=1, keepdims=True)
    return points


def _communities(links: np.ndarray) -> np.ndarray:
    """Return each word's community by greedy modularity. The largest is number 0."""
    gains = links - np.outer(links.sum(axis=0), links.sum(axis=0)) / links.sum()
    np.fill_diagonal(gains, -np.inf)
    groups = np.arange(len(links))
    while gains.max() > 0:
        kept, merged = divmod(gains.argmax(), len(links))
        gains[kept] = gains[:, kept] = gains[kept] + gains[merged]
        gains[merged] = gains[:, merged] = -np.inf
        groups[groups == merged] = kept
    return np.argsort(np.argsort(-np.bincount(groups), kind="stable"))[groups]


def network_figure(edges: pd.DataFrame) -> Figure:
    """Return the drawing of a table that `network` gave, with at least one link."""
    numbers, words = pd.factorize(pd.concat([edges["source"], edges["target"]]))
    ends, counts = numbers.reshape(2, -1), np.zeros(len(words), int)
    counts[numbers] = pd.concat([edges["source_count"], edges["target_count"]])
    links = np.zeros((len(words), len(words)))
    links[ends[0], ends[1]] = links[ends[1], ends[0]] = edges["jaccard"].clip(lower=1e-4)
    places, traces = _node_places(links) * _ASPECT, []
    for width, part in zip((3, 1.6, 0.8), np.array_split(ends, 3, axis=1), strict=True):
        x, y = np.stack([*places[part], np.full((part.shape[1], 2), np.nan)], 1).reshape(-1, 2).T
        line = {"width": width, "color": _GREY}
        traces.append({"x": x, "y": y, "mode": "lines", "line": line, "hoverinfo": "skip"})
    x, y = places[ends].mean(axis=0).T
    pairs = [f"{row['source']} – {row['target']}: {row['count']:,}" for _, row in edges.iterrows()]
    middles = {"x": x, "y": y, "mode": "markers", "marker": {"size": 4, "color": _GREY}}
    traces.append(middles | {"hovertext": pairs, "hoverinfo": "text", "points": edges})
    nodes = pd.DataFrame({"word": words, "x": places[:, 0], "y": places[:, 1]})
    uses = [f"{word}: {count:,}" for word, count in zip(words, counts, strict=True)]
    sizes = 14 + 30 * np.sqrt(counts / counts.max())
    traces.append(bubbles(nodes, sizes, _communities(links), words, uses))
    height = min(640, 240 + 10 * len(words))
    return figure(traces, height, xaxis=HIDDEN, yaxis=HIDDEN, showlegend=False)


def write_network(edges: pd.DataFrame, path: str | Path) -> None:
    if not 0 < len(edges) <= _MOST_DRAWN:
        raise WenmaiError(f"A drawing takes 1 to {_MOST_DRAWN} links, not {len(edges):,}.")
    section = Section("Words that go together", [network_figure(edges).html(), note(_KEY)])
    write_page(path, "Co-occurrence network", [section])


def network_section(corpus: Corpus) -> Section:
    sample = content_sample(corpus, _SAMPLE_TOKENS)
    edges = network(sample, top=_LINKS)
    if len(edges) < _FEWEST_LINKS:
        return Section("Words that go together", [])
    caption = "Frequent content words, linked where they often share a clause."
    method = f"{_KEY} For the figures, use `network()`."
    if len(sample) < len(corpus):
        method += f" This drawing rests on {len(sample):,} documents, sampled by content."
    return Section("Words that go together", [network_figure(edges).html(caption), note(method)])
