"""Real sentences that hold a phrase."""

from collections.abc import Sequence

import numpy as np

from wenmai.academic.suggestions.book import PhraseBook
from wenmai.ngram.vocabulary import START
from wenmai.text.codes import bounds_of

_CONSIDERED = 30
_HANDY_LENGTH = 110


class ExampleSentences:
    def __init__(self, book: PhraseBook) -> None:
        self.book = book
        self._places = np.argsort(book.tokens, kind="stable")
        self._edges = bounds_of(np.bincount(book.tokens, minlength=len(book.words)))
        self._openings = np.flatnonzero(book.tokens == START)

    def of(self, phrase: Sequence[int], move: int | None) -> tuple[str, str]:
        """Return a sentence of handy length and its source, or two empty strings."""
        book, edges = self.book, self._edges
        if not book.sentences or not phrase:
            return "", ""
        step, rarest = min(enumerate(phrase), key=lambda each: edges[each[1] + 1] - edges[each[1]])
        starts = self._places[edges[rarest] : edges[rarest + 1]] - step
        for step, word in enumerate(phrase):
            starts = starts[book.tokens.take(starts + step, mode="clip") == word]
        found = self._openings.searchsorted(starts, "right") - 1
        found = found if move is None else found[book.sentence_moves[found] == move]
        if not len(found):
            return "", ""
        best = min(found[:_CONSIDERED], key=lambda n: abs(len(book.sentences[n]) - _HANDY_LENGTH))
        return book.sentences[best], book.sources[book.sentence_papers[best]]
