"""A draft's moves, held against those of a field's introductions."""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from wenmai import progress
from wenmai.academic.moves.documents import label_moves, moves_of
from wenmai.academic.moves.tagger import MoveTagger
from wenmai.academic.papers import in_english, papers_of
from wenmai.academic.suggestions.book import FIELDS
from wenmai.academic.suggestions.suggester import Suggester
from wenmai.corpus.results import ColumnNames, add_columns, joinable
from wenmai.corpus.source import SourceLike
from wenmai.errors import WenmaiError
from wenmai.files.document import Document
from wenmai.files.options import ReadOptions

MEANINGS = {
    "BKG": "the field, its gap, and earlier work",
    "OWN": "this paper's aim, method and results",
    "DIS": "comparison, discussion and future work",
    "TEX": "how the text is organised",
}
# Eight of ten papers lie inside the usual range.
_USUAL = (0.1, 0.9)
_OPENINGS = 3
_FEW_PAPERS = 5


class Review(NamedTuple):
    """Drafts held against a `field`: a row for each sentence, and one for each draft and move."""

    field: str
    sentences: pd.DataFrame
    balance: pd.DataFrame

    def drafts(self) -> Iterator[tuple[pd.DataFrame, pd.DataFrame]]:
        """Return each draft's sentences and balance."""
        balances = (rows for _, rows in self.balance.groupby("document", sort=False))
        return zip(_by_draft(self.sentences), balances, strict=True)

    @property
    def missing(self) -> list[str]:
        """The moves that a draft lacks. Their verdict says whether most papers lack them too."""
        return list(dict.fromkeys(self.balance["move"][self.balance["sentences"] == 0]))


def _by_draft(sentences: pd.DataFrame) -> Iterator[pd.DataFrame]:
    """Yield each draft's rows. Two drafts may share an id, and one may be a document a line."""
    return (rows for _, rows in sentences.groupby((sentences["sentence"] == 1).cumsum()))


def _verdict(share: float, low: float, high: float, papers: float) -> str:
    if not share:
        return "missing" if papers >= 0.5 else "missing, as in most papers"
    # The field's shares are stored to three places.
    return "low" if share < low - 1e-3 else "high" if share > high + 1e-3 else "usual"


def _review(
    label: Callable[[MoveTagger], pd.DataFrame], field: str | Path | Suggester, model: Any
) -> Review:
    suggester = field if isinstance(field, Suggester) else Suggester(field)
    tagger, book = MoveTagger.resolve(model), suggester.book
    if not set(tagger.labels) <= set(book.moves):
        raise WenmaiError(
            f"The field has the moves {', '.join(book.moves)}, but the tagger gives "
            f"{', '.join(tagger.labels)}. Use the `model=` that the field was built with, "
            "or build a field with this one."
        )
    if len(book.shares) < _FEW_PAPERS:
        progress.note(f"The field has too few papers to show what is usual: {len(book.shares)}.")
    sentences, rows, norms = label(tagger), [], dict[str, tuple]()
    for move in MEANINGS if set(book.moves) == set(MEANINGS) else book.moves:
        shares = book.shares[:, book.moves.index(move)].astype(float)
        openings = [item.text for item in suggester.suggest("", move, _OPENINGS)]
        norms[move] = shares.mean(), *np.quantile(shares, _USUAL), (shares > 0).mean(), openings
    for draft in _by_draft(sentences):
        keys = [draft[name].iat[0] for name in ("document", "id", "source")]
        counts = Counter(draft["move"].tolist())
        for move, (mean, low, high, papers, openings) in norms.items():
            count = counts[move]
            share = count / len(draft)
            verdict = _verdict(share, low, high, papers)
            rows.append((*keys, move, count, share, verdict, mean, low, high, papers, openings))
    names = "document id source move sentences share verdict field_share low high papers_with_it"
    balance = pd.DataFrame(rows, columns=[*names.split(), "openings"]).round(3)
    firsts = sentences.drop_duplicates("document").set_index("document").loc[balance["document"]]
    add_columns(balance, firsts.loc[:, "end":].columns[1:], lambda name: firsts[name].tolist())
    return Review(book.name, sentences, balance)


def review_draft(
    source: SourceLike,
    reading: ReadOptions | None = None,
    *,
    field: str | Path | Suggester = FIELDS[0],
    model: MoveTagger | str | Path | None = None,
    with_columns: ColumnNames = (),
) -> Review:
    """Return the moves of each introduction in `source`, read as `reading` says, and their balance.

    `field` is a suggester, or what one takes, and `model` is the tagger that it was built with.
    `with_columns` are columns of the documents to add to the rows.

    Example:
        >>> wenmai.academic.review_draft(["Tides matter. In this paper, we measure them."]).missing
        ['DIS', 'TEX']
    """
    label = partial(label_moves, source, reading, with_columns=with_columns)
    return _review(lambda tagger: label(model=tagger), field, model)


def review_text(
    text: str,
    *,
    field: str | Path | Suggester = FIELDS[0],
    model: MoveTagger | str | Path | None = None,
) -> Review:
    """Return the review of one draft's `text`. `field` and `model` are as in `review_draft`.

    Example:
        >>> wenmai.academic.review_text("In this paper, we measure tides.").sentences["move"][0]
        'OWN'
    """
    papers = in_english(papers_of([Document("the draft", text)]))
    keys = np.zeros(len(papers[0].sentences)), [papers[0].source] * len(papers[0].sentences)
    return _review(lambda tagger: joinable(moves_of(papers, tagger), *keys), field, model)
