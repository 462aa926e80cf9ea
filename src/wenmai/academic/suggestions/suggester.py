"""The suggester that users hold."""

from bisect import bisect_left
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import numpy as np

from wenmai.academic.suggestions import queries
from wenmai.academic.suggestions.book import FIELDS, KIND, VERSION, PhraseBook, open_book
from wenmai.academic.suggestions.continuations import Continuation, attested, phrases
from wenmai.academic.suggestions.prediction import NextWordModel, largest
from wenmai.academic.wording import key_of, words_of, written
from wenmai.errors import WenmaiError
from wenmai.estimator import Estimator
from wenmai.files.models import Stored
from wenmai.files.options import ReadOptions
from wenmai.ngram.vocabulary import MARKERS, START, UNKNOWN
from wenmai.text.given import listed_texts
from wenmai.text.sentences import sentence_spans

if TYPE_CHECKING:
    from pandas import DataFrame

    from wenmai.corpus.source import SourceLike

_DRAFT_CHARACTERS, _SENTENCE_CHARACTERS = 4000, 200
# The last letters count as a whole word unless longer words are this many times likelier.
_HALF_TYPED_ODDS = 6


class Suggestion(NamedTuple):
    """A `text`, and the `count` of the papers' uses of it after `context`, in the named move.

    `replaces` is the half-typed word that `text` begins with. `example` and `source` are empty
    for a shipped field.
    """

    text: str
    count: int  # type: ignore[assignment]
    context: str = ""
    replaces: str = ""
    example: str = ""
    source: str = ""


class _Cursor(NamedTuple):
    """What stands before the writer's cursor, and each word's probability there."""

    typed: list[str]
    history: list[int]
    contexts: list[int]
    chances: np.ndarray
    half: str = ""


def as_table(suggestions: Sequence[Suggestion]) -> "DataFrame":
    """Return the suggestions as rows, without the columns that none of them fills."""
    import pandas as pd

    table = pd.DataFrame(suggestions, columns=Suggestion._fields)
    return table[[name for name in table if name in ("text", "count") or table[name].any()]]


class Suggester(Estimator):
    """A model of how sentences go on in one `field`: a shipped one's name, or a file.

    Threads may share one. The other parameters apply to `fit`, which counts a new field.

    Args:
        model: The move tagger, or its file.
        whole: Read every section, and not only the introductions.
        fewest_papers: Keep only phrases that this many papers share. Over 1, no sentence is kept.

    Example:
        >>> wenmai.academic.Suggester().suggest("In this paper", move="OWN")[0].text
        ', we propose'
    """

    kind, format_version, reads_documents = KIND, VERSION, True

    def __init__(
        self,
        field: str | Path | PhraseBook = FIELDS[0],
        *,
        model: str | Path | None = None,
        whole: bool = False,
        fewest_papers: int = 1,
    ) -> None:
        self.model, self.whole, self.fewest_papers = model, whole, fewest_papers
        self._use(field if isinstance(field, PhraseBook) else open_book(field))

    def _use(self, book: PhraseBook) -> Self:
        self.book, self.moves = book, book.moves
        self._predictor = NextWordModel(book)
        self.next_words("A")  # Loads the compiled code now, so that no keystroke waits for it.
        return self

    @classmethod
    def from_papers(
        cls,
        source: "SourceLike",
        reading: ReadOptions | None = None,
        *,
        model: str | Path | None = None,
        whole: bool = False,
        fewest_papers: int = 1,
    ) -> Self:
        """Return a suggester for the papers in `source`, which is read as `reading` says."""
        suggester = cls(model=model, whole=whole, fewest_papers=fewest_papers)
        suggester.fit_data(source, reading)
        return suggester

    def read_examples(self, data: Any, reading: ReadOptions) -> tuple[Any, Any]:
        from wenmai.corpus.source import open_source

        return open_source(data, reading), None

    def fit(self, X: "SourceLike", y: Any = None) -> Self:
        """Count the phrases of the papers `X`, in place of the field's."""
        from wenmai.academic.moves.tagger import MoveTagger
        from wenmai.academic.papers import read_papers
        from wenmai.academic.suggestions.counting import build_book

        papers, tagger = read_papers(X, whole=self.whole), MoveTagger.resolve(self.model)
        return self._use(build_book(papers, tagger, fewest_papers=self.fewest_papers))

    def predict(self, X: Sequence[str]) -> list[list[Suggestion]]:
        return list(map(self.suggest, listed_texts(X)))

    def evaluate(self, X: "SourceLike", y: Any = None, *, details: bool = False) -> "DataFrame":
        """Return how often the next word of the papers `X` is offered, or so for each paper."""
        from pandas import DataFrame

        from wenmai.academic.papers import read_papers

        rows = []
        for paper in read_papers(X, whole=self.whole):
            name = paper.source if details else "all"
            for words in map(words_of, paper.sentences):
                for place, word in enumerate(map(key_of, words)):
                    items = self.next_words(" ".join([*words[:place], ""]))
                    offered = [key_of(item.text) for item in items]
                    rows.append((name, offered[:1] == [word], word in offered))
        hits = DataFrame(rows, columns=["source", "top_1", "top_5"]).groupby("source", sort=False)
        return hits.mean().assign(words=hits.size()).reset_index()

    def stored(self) -> Stored:
        return self.book.stored()

    @classmethod
    def restored(cls, stored: Stored) -> Self:
        return cls(PhraseBook.restored(stored))

    def _place(self, typed: list[str], opens: bool, draft: list[int], move: int | None) -> _Cursor:
        numbers = [START] * opens + list(map(self.book.number, typed))
        history = np.array(numbers[1 - self.book.trie.order :], np.int32)
        contexts = self._predictor.contexts(history)
        so_far = np.array(draft + numbers, np.int32)
        chances = self._predictor.chances(history, contexts, move, so_far)
        # Counts are reported only for the words that were typed, never for an unknown word's like.
        known = [*history.tolist()[::-1], UNKNOWN].index(UNKNOWN)
        return _Cursor(typed, numbers, contexts[:known], chances)

    def _read(self, prefix: str, move: int | None) -> _Cursor:
        """Read up to the cursor. Earlier sentences are no context, but their words count."""
        text = prefix[-_DRAFT_CHARACTERS:]
        tail = text[-_SENTENCE_CHARACTERS:]
        # A capital after the prefix shows whether its last full stop ends a sentence.
        cut = len(text) - len(tail) + sentence_spans(f"{tail} The")[-1][0]
        cut = cut if cut > len(text) - len(tail) else 0
        typed, draft = words_of(text[cut:]), list(map(self.book.number, words_of(text[:cut])))
        opens = cut > 0 or not typed or not typed[0][0].islower()
        is_hyphenated = len(typed) > 1 and text[-1] == "-" and text[-2].isalpha()
        if is_hyphenated:
            typed[-2:] = [f"{typed[-2]}-"]
        if typed and (is_hyphenated or text[-1].isalpha()):
            place, key = self._place(typed[:-1], opens, draft, move), key_of(typed[-1])
            first, end = (bisect_left(self.book.keys, key + c, len(MARKERS)) for c in "\0\uffff")
            whole = 0 if is_hyphenated else place.chances[self.book.number(key)]
            if place.chances[first:end].sum() > _HALF_TYPED_ODDS * whole:
                place.chances[:first] = place.chances[end:] = 0
                return place._replace(half=typed[-1])
        return self._place(typed, opens, draft, move)

    def _item(self, place: _Cursor, path: Continuation, move: int | None) -> Suggestion:
        text = written(self.book.words[word] for word in path.words)
        if place.history == [START] or place.half[:1].isupper():
            text = text[0].upper() + text[1:]
        before = place.history[len(place.history) - path.context :]
        context = written(place.typed[max(len(place.typed) - path.context, 0) :])
        count = int(self.book.counts_in(move)[path.node])
        example = self.book.example([*before, *path.words], move)
        return Suggestion(text, count, context, place.half, *example)

    def suggest(self, prefix: str = "", move: str | None = None, top: int = 5) -> list[Suggestion]:
        """Return phrases that may follow `prefix`, whose last word may be half typed."""
        number = self.book.move_number(move)
        place = self._read(prefix, number)
        likeliest = largest(place.chances, _most(top) + 5)
        firsts = {word: float(place.chances[word]) for word in likeliest}
        paths = phrases(self.book, place.contexts, firsts, number, top)
        return [self._item(place, path, number) for path in paths]

    def next_words(
        self, prefix: str = "", move: str | None = None, top: int = 5
    ) -> list[Suggestion]:
        """Return the single words or punctuation marks that may follow `prefix`."""
        number = self.book.move_number(move)
        place, found = self._read(prefix, number), []
        for word in largest(place.chances, _most(top)):
            # A likely word that the move lacks is counted in all moves.
            for counted in (number, None):
                if path := attested(self.book, place.contexts, word, self.book.counts_in(counted)):
                    found.append(self._item(place, path, counted))
                    break
        return found

    def _phrase(self, phrase: Sequence[int], count: int, move: int | None) -> Suggestion:
        text = written(self.book.words[word] for word in phrase)
        return Suggestion(text, count, "", "", *self.book.example(phrase, move))

    def find(self, query: str, move: str | None = None, top: int = 10) -> list[Suggestion]:
        """Return the commonest phrases that fit a query, such as `play|plays a * role`."""
        number = self.book.move_number(move)
        found = queries.answer(self.book, query, number, _most(top))
        return [self._phrase(phrase, count, number) for phrase, count in found.items()]

    def check(self, phrase: str, move: str | None = None, top: int = 5) -> list[Suggestion]:
        """Return the phrase with its count, then up to `top` commoner ones a change away."""
        number, words = self.book.move_number(move), words_of(phrase)
        if not 1 < len(words) < self.book.trie.order:
            raise WenmaiError(f"Choose 2 to {self.book.trie.order - 1} words to check.")
        numbers = tuple(map(self.book.number, words))
        own = queries.matches(self.book, [[word] for word in numbers], number, 1).get(numbers, 0)
        ranked = sorted(queries.neighbours(self.book, words, number), key=lambda n: -n[1] * n[2])
        likelier = {other: count for other, count, nearness in ranked if count > own and nearness}
        first = self._phrase(numbers if own else (), own, number)._replace(text=written(words))
        others = list(likelier.items())[: _most(top)]
        return [first, *(self._phrase(*item, number) for item in others)]

    def ask(self, text: str, move: str | None = None, top: int = 5) -> list[Suggestion]:
        """Answer a text with `*`, `|` or `?word` by `find`, and any other by `suggest`."""
        if any(map(str.isalpha, text)) and not any(c.isascii() and c.isalpha() for c in text):
            raise WenmaiError("Suggestions are for English. Begin the sentence in English.")
        return (self.find if queries.is_query(text) else self.suggest)(text, move, top)


def _most(top: int) -> int:
    if top < 1:
        raise WenmaiError(f"Ask for 1 suggestion or more, not {top}.")
    return top
