"""Phrases that fit a query, and likelier phrases near a given one."""

import re
from collections.abc import Iterator, Sequence
from itertools import product

import numpy as np
from Stemmer import Stemmer

from wenmai.academic.suggestions.book import PhraseBook
from wenmai.academic.wording import key_of, slots_of
from wenmai.errors import WenmaiError
from wenmai.language.english.tags import UPOS
from wenmai.language.stop_words import NEGATIONS
from wenmai.ngram.trie import ABSENT, find_children
from wenmai.ngram.vocabulary import END, UNKNOWN
from wenmai.text.codes import owners, ranges

# The words that may fill a place. None is any word.
Slot = Sequence[int] | None
Found = dict[tuple[int, ...], int]

_PUNCT = UPOS.index("PUNCT")
_SMALL_WORDS = np.isin(UPOS, ("ADP", "AUX", "DET", "PART", "SCONJ"))
_MOST_OPTIONAL = 4
_LONGEST_QUERY = 200
_STARRED_NAME = re.compile(r"(?<=[A-Z])\*")  # As in "A* search".
_ALTERNATIVES = 40
# How near each kind of change keeps a phrase to what its writer meant.
_SAME_STEM, _SMALL_CHANGE, _SAME_CLASS, _SAME_TAG = 1.0, 0.5, 0.3, 0.1


def matches(book: PhraseBook, slots: Sequence[Slot], move: int | None, top: int) -> Found:
    """Return the commonest phrases that fill the slots, with their counts."""
    trie = book.trie
    if not 0 < len(slots) <= trie.order:
        return {}
    nodes = np.arange(len(book.words)) if slots[0] is None else np.array(slots[0], np.int64)
    paths = nodes[:, None]
    for place, slot in enumerate(slots):
        if place and slot is None:
            nodes, bounds = ranges(trie.children[nodes], trie.children[nodes + 1])
            paths = np.column_stack([paths[owners(bounds)], trie.words[nodes]])
        elif place and slot is not None:
            wanted = np.tile(np.array(slot, np.int32), len(nodes))
            parents, nodes = nodes.repeat(len(slot)).astype(np.int32), np.empty_like(wanted)
            find_children(trie.words, trie.children, parents, wanted, nodes)
            paths = np.column_stack([paths.repeat(len(slot), axis=0), wanted])
        kept = (nodes != ABSENT) & (paths[:, -1] > END)
        kept &= slot is not None or book.tags[paths[:, -1]] != _PUNCT
        nodes, paths = nodes[kept], paths[kept]
    counts = book.counts_in(move)[nodes]
    best = np.argsort(-counts, kind="stable")[: min(top, np.count_nonzero(counts))]
    return dict(zip(map(tuple, paths[best].tolist()), map(int, counts[best]), strict=True))


def _slot(book: PhraseBook, text: str, before_gap: bool) -> Slot:
    if text == "*":
        return None
    words = {key_of(word.strip()) for word in text.split("|")}
    # Which of the two it must be depends on the word that is still to be found.
    words |= {"a", "an"} if before_gap and words & {"a", "an"} else set()
    return sorted(set(map(book.number, words)))


def is_query(text: str) -> bool:
    slots = slots_of(_STARRED_NAME.sub("", text[-_LONGEST_QUERY:]))
    return any(slot == "*" or (len(slot) > 1 and ("|" in slot or slot[0] == "?")) for slot in slots)


def answer(book: PhraseBook, query: str, move: int | None, top: int) -> Found:
    """Answer a query, in which `*` is any word, `a|b` either, and `?a` may be left out."""
    texts = slots_of(query)
    optional = [len(text) > 1 and text[0] == "?" for text in texts]
    if not 0 < len(texts) <= book.trie.order or sum(optional) > _MOST_OPTIONAL:
        raise WenmaiError(
            f"A query takes 1 to {book.trie.order} words, up to {_MOST_OPTIONAL} of them optional, "
            "as in: play a * role."
        )
    texts = [text[is_optional:] for text, is_optional in zip(texts, optional, strict=True)]
    slots = [_slot(book, text, texts[n + 1 : n + 2] == ["*"]) for n, text in enumerate(texts)]
    found: Found = {}
    for kept in product(*((True, False)[: 1 + is_optional] for is_optional in optional)):
        found |= matches(book, [s for s, keep in zip(slots, kept, strict=True) if keep], move, top)
    return dict(sorted(found.items(), key=lambda item: -item[1])[:top])


def _nearness(book: PhraseBook, typed: str, new: int) -> float:
    old, key = book.number(typed), key_of(typed)
    if book.keys[new] in NEGATIONS or key in NEGATIONS:
        return 0.0
    if len(set(Stemmer("english", 0).stemWords([key, book.keys[new]]))) == 1:
        return _SAME_STEM
    if old == UNKNOWN:
        return _SAME_STEM if key[:3] == book.keys[new][:3] else _SAME_TAG
    if _SMALL_WORDS[book.tags[old]] and _SMALL_WORDS[book.tags[new]]:
        return _SMALL_CHANGE if book.tags[old] == book.tags[new] else _SAME_TAG
    if book.tags[old] != book.tags[new]:
        return 0.0
    return _SAME_CLASS if book.classes[old] == book.classes[new] else _SAME_TAG


def neighbours(
    book: PhraseBook, words: list[str], move: int | None
) -> Iterator[tuple[tuple[int, ...], int, float]]:
    """Yield the phrases one change away, each with its count and its nearness."""
    numbers = list(map(book.number, words))
    slots: list[Slot] = [[number] for number in numbers]
    is_solid = [not _SMALL_WORDS[book.tags[number]] for number in numbers]

    def find(*changed: Slot) -> Found:
        return matches(book, changed, move, _ALTERNATIVES)

    for place, word in enumerate(words):
        before, own, after = slots[:place], slots[place], slots[place + 1 :]
        for phrase, count in find(*before, None, *after).items():
            nearness = _nearness(book, word, phrase[place])
            # With its only content word replaced, a phrase would say something else.
            if nearness == _SAME_STEM or sum(is_solid) > is_solid[place]:
                yield phrase, count, nearness
        if place:
            for phrase, count in find(*before, None, own, *after).items():
                yield phrase, count, _SMALL_CHANGE * _SMALL_WORDS[book.tags[phrase[place]]]
            swapped = find(*before[:-1], own, before[-1], *after)
            yield from ((phrase, count, _SMALL_CHANGE) for phrase, count in swapped.items())
        is_spare = before and after and not is_solid[place] and key_of(word) not in NEGATIONS
        shorter = find(*before, *after) if is_spare else {}
        yield from ((phrase, count, _SMALL_CHANGE) for phrase, count in shorter.items())
