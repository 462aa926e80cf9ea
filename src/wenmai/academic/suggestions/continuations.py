"""From likely next words to whole phrases, along n-grams that the papers have."""

from collections.abc import Iterator
from heapq import heapify, heappop, heappush
from typing import NamedTuple

import numpy as np

from wenmai.academic.suggestions.book import PhraseBook
from wenmai.academic.wording import YEAR
from wenmai.language.english.tags import UPOS
from wenmai.ngram.trie import ABSENT
from wenmai.ngram.vocabulary import END

_CAN_END = np.isin(UPOS, ("NOUN", "PROPN", "VERB", "ADV", "NUM"))
_PUNCT = UPOS.index("PUNCT")
_BRANCHES = 5
# A context seen less often gives way to a shorter one, which has more to say.
_ENOUGH = 8
_NEARLY_SURE, _LIKELY = 0.55, 0.3
# Each added word lowers a phrase's chance, but saves the writer more.
_WORTH_OF_A_WORD = 1.6
_WORTH_UNFINISHED = 0.06


class Continuation(NamedTuple):
    """Some next `words`. `node` is their n-gram with the `context` words before them."""

    cost: float
    words: tuple[int, ...]
    node: int
    context: int
    is_done: bool = False


def attested(
    book: PhraseBook, contexts: list[int], word: int, counts: np.ndarray
) -> Continuation | None:
    """Return the word after the longest context in which this move has it."""
    for size in range(len(contexts), -1, -1):
        node = book.child(contexts[size - 1], word) if size else word
        if node != ABSENT and counts[node]:
            return Continuation(0.0, (word,), node, size)
    return None


def _is_reusable(word: str) -> bool:
    """Return False for a stray mark, and for the year of someone else's citation."""
    return word not in "*∗†‡'’" and not (word[0] in "12" and YEAR.fullmatch(word))


def _steps(
    book: PhraseBook, path: Continuation, counts: np.ndarray
) -> Iterator[tuple[float, Continuation]]:
    children = book.children(path.node)
    seen, total = counts[children], float(counts[path.node]) + 1
    for place in (-seen).argsort(kind="stable")[:_BRANCHES].tolist():
        word, chance = int(book.trie.words[children.start + place]), float(seen[place]) / total
        is_word = word > END and (book.tags[word] != _PUNCT or book.words[word] == ",")
        if chance and is_word and _is_reusable(book.words[word]):
            cost, node = path.cost * min(chance * _WORTH_OF_A_WORD, 1), children.start + place
            yield chance, Continuation(cost, (*path.words, word), node, path.context)


def _sure_ending(
    book: PhraseBook, steps: list[tuple[float, Continuation]], counts: np.ndarray
) -> Continuation | None:
    """Return the next content word, if the way to it is nearly sure: `organized as follows`."""
    chance = 1.0
    while steps and (chance := chance * steps[0][0]) >= _NEARLY_SURE:
        path = steps[0][1]
        if _CAN_END[book.tags[path.words[-1]]]:
            return path
        steps = list(_steps(book, path, counts))
    return None


def _repeats(book: PhraseBook, words: tuple[int, ...], earlier: tuple[int, ...]) -> bool:
    """Return whether a phrase is part of an earlier one, or adds to it without an end."""
    shared = min(len(words), len(earlier))
    adds = len(words) > shared and _CAN_END[book.tags[words[-1]]]
    return words[:shared] == earlier[:shared] and not adds


def phrases(
    book: PhraseBook, contexts: list[int], firsts: dict[int, float], move: int | None, top: int
) -> list[Continuation]:
    """Return the best phrases. One runs on to a content word, and while the next is sure."""
    counts, heap = book.counts_in(move), []
    room = [node for node in contexts[: book.trie.order - 3] if counts[node]]
    rich = [node for node in room if counts[node] >= _ENOUGH]
    # In a few papers every context is rare, and the longest is the best there is.
    contexts = rich if len(rich) > 1 else room
    for word, chance in firsts.items():
        if _is_reusable(book.words[word]) and (path := attested(book, contexts, word, counts)):
            heap.append(path._replace(cost=-chance))
    heapify(heap)
    found: list[Continuation] = []
    while heap and len(found) < top:
        path = heappop(heap)
        if path.is_done:
            if not any(_repeats(book, path.words, other.words) for other in found):
                found.append(path)
            continue
        steps, tag = list(_steps(book, path, counts)), book.tags[path.words[-1]]
        if not _CAN_END[tag]:
            worth = _WORTH_UNFINISHED * (tag != _PUNCT)
        elif ending := _sure_ending(book, steps, counts):
            steps, worth = [(1.0, ending._replace(cost=path.cost))], 0.0
        else:
            steps, worth = [(chance, step) for chance, step in steps[:1] if chance >= _LIKELY], 1.0
        for _, step in steps:
            heappush(heap, step)
        if worth:
            heappush(heap, path._replace(cost=path.cost * worth, is_done=True))
    return found
