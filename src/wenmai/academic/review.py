"""A draft's moves, held against those of a field's introductions."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from wenmai import progress
from wenmai.academic.moves.documents import moves_of
from wenmai.academic.moves.tagger import MoveTagger
from wenmai.academic.papers import Paper, in_english, papers_of, read_papers
from wenmai.academic.suggestions.book import FIELDS
from wenmai.academic.suggestions.suggester import Suggester
from wenmai.errors import WenmaiError
from wenmai.files.document import Document
from wenmai.files.options import ReadOptions
from wenmai.files.walk import Inputs

MEANINGS = {
    "BKG": "the field, its gap, and earlier work",
    "OWN": "this paper's aim, method and results",
    "DIS": "comparison, discussion and future work",
    "TEX": "how the text is organised",
}
_ORDER = list(MEANINGS)
# Eight of ten papers lie inside the usual range.
_USUAL = (0.1, 0.9)
_OPENINGS = 3
_FEW_PAPERS = 5


class Review(NamedTuple):
    """`sentences` has a row for each sentence, and `balance` one for each draft and move."""

    field: str
    sentences: pd.DataFrame
    balance: pd.DataFrame

    @property
    def missing(self) -> list[str]:
        """The moves that a draft lacks. Their verdict says whether most papers lack them too."""
        return list(dict.fromkeys(self.balance["move"][self.balance["sentences"] == 0]))


def _verdict(share: float, low: float, high: float, papers: float) -> str:
    if not share:
        return "missing" if papers >= 0.5 else "missing, as in most papers"
    # The field's shares are stored to three places.
    return "low" if share < low - 1e-3 else "high" if share > high + 1e-3 else "usual"


def _review(drafts: list[Paper], field: str | Path | Suggester, model: str | Path | None) -> Review:
    suggester = field if isinstance(field, Suggester) else Suggester(field)
    tagger, book = MoveTagger.resolve(model), suggester.book
    if not set(tagger.labels) <= set(book.moves):
        raise WenmaiError(
            f"The field has the moves {', '.join(book.moves)}, but the tagger gives "
            f"{', '.join(tagger.labels)}. Use the --model that the field was built with, "
            "or build a field with `train suggestions --model`."
        )
    if len(book.shares) < _FEW_PAPERS:
        progress.note(f"The field has too few papers to show what is usual: {len(book.shares)}.")
    sentences, rows = moves_of(drafts, tagger), []
    moves = _ORDER if set(book.moves) == set(_ORDER) else book.moves
    norms: dict[str, tuple] = {}
    for move in moves:
        shares = book.shares[:, book.moves.index(move)].astype(float)
        openings = [item.text for item in suggester.suggest("", move, _OPENINGS)]
        norms[move] = shares.mean(), *np.quantile(shares, _USUAL), (shares > 0).mean(), openings
    for source, found in sentences.groupby("source", sort=False)["move"]:
        for move, (mean, low, high, papers, openings) in norms.items():
            count = int((found == move).sum())
            share = count / len(found)
            verdict = _verdict(share, low, high, papers)
            rows.append((source, move, count, share, verdict, mean, low, high, papers, openings))
    names = "source move sentences share verdict field_share low high papers_with_it openings"
    return Review(book.name, sentences, pd.DataFrame(rows, columns=names.split()).round(3))


def review_draft(
    inputs: Inputs,
    reading: ReadOptions | None = None,
    *,
    field: str | Path | Suggester = FIELDS[0],
    model: str | Path | None = None,
) -> Review:
    """Of each file's introduction, or of all of it where no heading names one."""
    return _review(read_papers(inputs, reading), field, model)


def review_text(
    text: str, *, field: str | Path | Suggester = FIELDS[0], model: str | Path | None = None
) -> Review:
    """As `review_draft`. Each sentence's `start` and `end` are offsets into `text`."""
    return _review(in_english(papers_of([Document("the draft", text)])), field, model)
