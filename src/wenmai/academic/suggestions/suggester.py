"""The suggester that users hold."""

from bisect import bisect_left
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from wenmai.academic.suggestions import queries
from wenmai.academic.suggestions.book import FIELDS, PhraseBook, open_book
from wenmai.academic.suggestions.continuations import Path as PhrasePath
from wenmai.academic.suggestions.continuations import attested, phrases
from wenmai.academic.suggestions.examples import ExampleSentences
from wenmai.academic.suggestions.prediction import Predictor, largest
from wenmai.academic.suggestions.wording import key_of, words_of, written
from wenmai.errors import WenmaiError
from wenmai.ngram.vocabulary import MARKERS, START, UNKNOWN
from wenmai.text.sentences import sentence_spans

if TYPE_CHECKING:
    from pandas import DataFrame

    from wenmai.files.options import ReadOptions
    from wenmai.files.walk import Inputs

_DRAFT_CHARACTERS, _SENTENCE_CHARACTERS = 4000, 200
# The last letters count as a whole word unless longer words are this many times likelier.
_HALF_TYPED_ODDS = 6


class Suggestion(NamedTuple):
    """`count` is how often the papers have `text` after `context`, in the move if one was named.

    `replaces` is the half-typed word that `text` begins with. `example` and `source` are empty
    for a shipped field.
    """

    text: str
    count: int  # type: ignore[assignment]
    context: str = ""
    replaces: str = ""
    example: str = ""
    source: str = ""


class _Context(NamedTuple):
    """Where the writer stands."""

    typed: list[str]
    history: list[int]
    contexts: list[int]
    chances: np.ndarray
    half: str = ""


def as_table(suggestions: Sequence[Suggestion]) -> "DataFrame":
    """Without the columns that no suggestion fills."""
    import pandas as pd

    table = pd.DataFrame(suggestions, columns=Suggestion._fields)
    return table[[name for name in table if name in ("text", "count") or table[name].any()]]


class Suggester:
    """`field` is `computer-science`, `life-science`, or a file that `save` wrote.

    Threads may share a suggester.
    """

    def __init__(self, field: str | Path | PhraseBook = FIELDS[0]) -> None:
        self.book = field if isinstance(field, PhraseBook) else open_book(field)
        self.moves = self.book.moves
        self._predictor, self._examples = Predictor(self.book), ExampleSentences(self.book)
        self.next_words("A")  # Loads the compiled code now, so that no keystroke waits for it.

    @classmethod
    def from_papers(
        cls,
        inputs: "Inputs",
        reading: "ReadOptions | None" = None,
        *,
        model: str | Path | None = None,
        whole: bool = False,
        fewest_papers: int = 1,
    ) -> "Suggester":
        """From introductions, or with `whole` from all sections. `model` is a move tagger."""
        from wenmai.academic.moves.tagger import MoveTagger
        from wenmai.academic.papers import read_papers
        from wenmai.academic.suggestions.counting import build_book

        papers = read_papers(inputs, reading, whole)
        return cls(build_book(papers, MoveTagger.resolve(model), fewest_papers=fewest_papers))

    def save(self, path: str | Path) -> None:
        self.book.save(path)

    def _place(self, typed: list[str], opens: bool, draft: list[int], move: int | None) -> _Context:
        numbers = [START] * opens + list(map(self.book.number, typed))
        history = np.array(numbers[1 - self.book.trie.order :], np.int32)
        contexts = self._predictor.contexts(history)
        chances = self._predictor.chances(
            history, contexts, move, np.array(draft + numbers, np.int32)
        )
        # Counts are reported only for the words that were typed, never for an unknown word's like.
        known = [*history.tolist()[::-1], UNKNOWN].index(UNKNOWN)
        return _Context(typed, numbers, contexts[:known], chances)

    def _read(self, prefix: str, move: int | None) -> _Context:
        """Earlier sentences are no context, but their words become likelier."""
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
            place, key, keys = (
                self._place(typed[:-1], opens, draft, move),
                key_of(typed[-1]),
                self.book.keys,
            )
            first, end = (
                bisect_left(keys, edge, len(MARKERS)) for edge in (key + "\0", key + "\uffff")
            )
            whole = 0 if is_hyphenated else place.chances[self.book.number(key)]
            if place.chances[first:end].sum() > _HALF_TYPED_ODDS * whole:
                place.chances[:first] = place.chances[end:] = 0
                return place._replace(half=typed[-1])
        return self._place(typed, opens, draft, move)

    def _item(self, place: _Context, path: PhrasePath, move: int | None) -> Suggestion:
        text = written(self.book.words[word] for word in path.words)
        if place.history == [START] or place.half[:1].isupper():
            text = text[0].upper() + text[1:]
        before = place.history[len(place.history) - path.context :]
        context = written(place.typed[max(len(place.typed) - path.context, 0) :])
        count = int(self.book.counts_in(move)[path.node])
        return Suggestion(
            text, count, context, place.half, *self._examples.of([*before, *path.words], move)
        )

    def suggest(self, prefix: str = "", move: str | None = None, top: int = 5) -> list[Suggestion]:
        """Phrases that may follow `prefix`, the likeliest first. Its last word may be partial."""
        number = self.book.move_number(move)
        place = self._read(prefix, number)
        firsts = {
            word: float(place.chances[word]) for word in largest(place.chances, _most(top) + 5)
        }
        paths = phrases(self.book, place.contexts, firsts, number, top)
        return [self._item(place, path, number) for path in paths]

    def next_words(
        self, prefix: str = "", move: str | None = None, top: int = 5
    ) -> list[Suggestion]:
        """As `suggest`, one word or punctuation mark at a time."""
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
        return Suggestion(text, count, "", "", *self._examples.of(phrase, move))

    def find(self, query: str, move: str | None = None, top: int = 10) -> list[Suggestion]:
        """The commonest phrases that fit a query, such as `play|plays a * role` or `?the data`."""
        number = self.book.move_number(move)
        found = queries.answer(self.book, query, number, _most(top))
        return [self._phrase(phrase, count, number) for phrase, count in found.items()]

    def check(self, phrase: str, move: str | None = None, top: int = 5) -> list[Suggestion]:
        """First the phrase itself with its count, then up to `top` commoner ones a change away."""
        number, words = self.book.move_number(move), words_of(phrase)
        if not 1 < len(words) < self.book.trie.order:
            raise WenmaiError(f"Choose 2 to {self.book.trie.order - 1} words to check.")
        numbers = tuple(map(self.book.number, words))
        own = queries.matches(self.book, [[word] for word in numbers], number, 1).get(numbers, 0)
        ranked = sorted(queries.neighbours(self.book, words, number), key=lambda n: -n[1] * n[2])
        likelier = {other: count for other, count, nearness in ranked if count > own and nearness}
        first = self._phrase(numbers if own else (), own, number)._replace(text=written(words))
        return [
            first,
            *(self._phrase(*item, number) for item in list(likelier.items())[: _most(top)]),
        ]

    def ask(self, text: str, move: str | None = None, top: int = 5) -> list[Suggestion]:
        """`find` for a text with `*`, `|` or `?word`, and otherwise `suggest`."""
        if any(map(str.isalpha, text)) and not any(c.isascii() and c.isalpha() for c in text):
            raise WenmaiError("Suggestions are for English. Begin the sentence in English.")
        return (self.find if queries.is_query(text) else self.suggest)(text, move, top)


def _most(top: int) -> int:
    if top < 1:
        raise WenmaiError(f"Ask for 1 suggestion or more, not {top}.")
    return top
