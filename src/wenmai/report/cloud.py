"""A word cloud as SVG text, so that the browser supplies the fonts."""

from collections.abc import Sequence

import numpy as np
from markupsafe import Markup
from rich.cells import cell_len

from wenmai.report.charts import COLOURS
from wenmai.report.page import captioned

_SMALLEST, _LARGEST = 13, 58
_TURNS, _STEPS = 45, 3000
_HAN_EM, _LATIN_EM, _CAPITAL_EM = 1.0, 0.6, 0.74
_MOST_FILLED = 0.6
# The styles are attributes, so that a cloud keeps them when it is saved alone.
_CLOUD = Markup(
    '<svg class="cloud" viewBox="0 0 {} {}" font-family="system-ui, sans-serif" font-weight="600" '
    'text-anchor="middle">{}</svg>'
)
_WORD = Markup('<text x="{:.0f}" y="{:.0f}" dy=".35em" font-size="{:.1f}" fill="{}">{}</text>')


def _ems(word: str) -> float:
    return sum(
        _HAN_EM if cell_len(c) > 1 else _CAPITAL_EM if c.isupper() else _LATIN_EM for c in word
    )


def cloud(
    words: Sequence[str],
    weights: Sequence[float] | np.ndarray,
    caption: str = "",
    colour: int | None = None,
    size: tuple[int, int] = (900, 380),
) -> Markup:
    """Return a cloud. Heavy words go first, each to the first free place on a spiral."""
    if not len(words):
        return Markup()
    frame = np.array(size) / 2
    roots = np.sqrt(np.asarray(weights, float))
    heights = _SMALLEST + (_LARGEST - _SMALLEST) * (roots - roots.min()) / (np.ptp(roots) or np.inf)
    ems = np.array(list(map(_ems, words)))
    heights *= min(1, np.sqrt(_MOST_FILLED * np.prod(size) / (ems * heights**2 * 1.3).sum()))
    turned = np.sqrt(np.linspace(0, 1, _STEPS))
    angles = 2 * np.pi * _TURNS * turned
    spiral = 1.2 * turned[:, None] * np.column_stack((np.cos(angles), np.sin(angles))) * frame
    centres, halves, texts = np.empty((0, 2)), np.empty((0, 2)), []
    for order, index in enumerate(np.argsort(-roots, kind="stable")):
        half = np.array([ems[index] * heights[index] / 2 + 3, heights[index] * 0.56])
        free = (np.abs(spiral) + half <= frame).all(axis=1)
        across, down = (
            np.abs(spiral[:, n, None] - centres[:, n]) >= halves[:, n] + half[n] for n in (0, 1)
        )
        free &= (across | down).all(axis=1)
        if free.any():
            centre = spiral[free.argmax()]
            centres, halves = np.vstack((centres, centre)), np.vstack((halves, half))
            fill = COLOURS[(0, 9, 2, 1)[order % 4] if colour is None else colour]
            texts.append(_WORD.format(*(centre + frame), heights[index], fill, words[index]))
    return captioned(_CLOUD.format(*size, Markup().join(texts)), caption)
