"""What surrounds a use of a word, as weighted keys."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from wenmai.language.tokenizer import Tokenizer
from wenmai.language.tokens import Tokens
from wenmai.learn.columns import KeyBags, join_keys
from wenmai.text import characters
from wenmai.text.codes import hash_spans, hash_strings, owners, ranges

_REACH = 400
_POSITIONS = 3
_CLAUSE_WORDS = 6
_FADING = 0.35
# Model files hold keys made from these numbers.
_ANYWHERE, _PART, _IN_CLAUSE, _PART_IN_CLAUSE, _AT, _ENDING, _SHAPE, _PAIR, _FORM = range(1, 10)


class Use(NamedTuple):
    """One use of a word: `text[start:end]` is a form of `lemma`.

    Example:
        >>> use = wenmai.mining.Use("bank", "the river banks", 10, 15)
    """

    lemma: str
    text: str
    start: int
    end: int

    def pieces(self) -> tuple[str, str, str]:
        """Return the near text before the word, the word, and the near text after it."""
        _, text, start, end = self
        return text[max(start - _REACH, 0) : start], text[start:end], text[end : end + _REACH]


def lemma_keys(lemmas: Sequence[str]) -> np.ndarray:
    folded = {lemma: characters.fold(lemma) for lemma in set(lemmas)}
    return hash_strings([folded[lemma] for lemma in lemmas])


def word_clue_keys(lemmas: np.ndarray, stems: np.ndarray) -> np.ndarray:
    """Return the keys that `clues` gives to these stems, anywhere around these lemmas."""
    return join_keys(lemmas, join_keys(stems, _ANYWHERE))


def _kinds_of_clue(uses: Sequence[Use], tokenizer: Tokenizer) -> Iterator[tuple[np.ndarray, ...]]:
    """Yield, for each kind of clue, the uses that have one, its keys, and how much they count."""
    # Each side is cut by itself, so that no token can swallow the word.
    pieces = [use.pieces() for use in uses]
    sides = tokenizer.unaliased([side for each in pieces for side in each[::2]])
    tokens, forms = Tokens.of(sides, tokenizer.segmenter), [each[1] for each in pieces]
    side, keys, classes = owners(tokens.bounds), tokens.keys(), tokens.classes()
    use, after, stems = side // 2, side % 2, tokens.stem_keys(keys)
    distance = np.where(after, tokens.places() + 1, np.diff(tokens.bounds)[side] - tokens.places())
    offset = np.where(after, distance, -distance)
    nearness = distance**-_FADING
    signs = np.concatenate([[0], np.cumsum(~tokens.is_word())])
    signs_between = np.where(
        after, signs[1:] - signs[tokens.bounds[side]], signs[tokens.bounds[side + 1]] - signs[:-1]
    )
    in_clause = (signs_between == 0) & (distance <= _CLAUSE_WORDS)

    yield use, join_keys(stems, _ANYWHERE), 0.9 * nearness
    at = np.flatnonzero(in_clause)
    yield use[at], join_keys(join_keys(stems[at], after[at]), _IN_CLAUSE), 0.7 * nearness[at]

    # The parts of a word are its Han characters, or its exact form where the stem is another.
    han, lettered = (np.flatnonzero(classes == c) for c in (characters.HAN, characters.LETTER))
    places, bounds = ranges(tokens.starts[han], tokens.ends[han])
    at = np.concatenate([han[owners(bounds)], lettered])
    parts = np.concatenate([tokens.codes[places], keys[lettered]])
    yield use[at], join_keys(parts, _PART), nearness[at]
    at, parts = at[in_clause[at]], parts[in_clause[at]]
    yield use[at], join_keys(join_keys(parts, after[at]), _PART_IN_CLAUSE), 0.7 * nearness[at]

    at = np.flatnonzero(distance <= _POSITIONS)
    starts, ends, is_han = tokens.starts[at], tokens.ends[at], classes[at] == characters.HAN
    endings = hash_spans(tokens.codes, np.maximum(starts, ends - np.where(is_han, 1, 2)), ends)
    shapes = join_keys(np.minimum(ends - starts, 4), classes[at])
    for kind, values, weight in (
        (_AT, keys[at], 1.0),
        (_ENDING, endings, 0.4),
        (_SHAPE, shapes, 0.4),
    ):
        yield use[at], join_keys(join_keys(values, offset[at]), kind), weight * distance[at] ** -0.7

    window = np.zeros((len(uses), 2 * _POSITIONS + 1), np.int64)
    window[use[at], offset[at] + _POSITIONS] = keys[at]
    window[:, _POSITIONS] = lemma_keys([form.strip() for form in tokenizer.unaliased(forms)])
    each, ones = np.arange(len(uses)), np.ones(len(uses))
    yield each, join_keys(window[:, _POSITIONS], _FORM), ones
    for number, (left, right) in enumerate([(-2, -1), (-1, 1), (1, 2), (-1, 0), (0, 1)]):
        pair = join_keys(window[:, _POSITIONS + left], window[:, _POSITIONS + right])
        yield each, join_keys(join_keys(pair, number), _PAIR), 0.5 * ones


def clues(uses: Sequence[Use], tokenizer: Tokenizer) -> KeyBags:
    """Return a bag for each use. Each lemma has keys of its own."""
    owner, keys, amounts = map(np.concatenate, zip(*_kinds_of_clue(uses, tokenizer), strict=True))
    keys = join_keys(lemma_keys([use.lemma for use in uses])[owner], keys)
    return KeyBags.of(len(uses), owner, keys, amounts)
