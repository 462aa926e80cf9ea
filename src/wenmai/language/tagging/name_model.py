"""The CRF that finds persons, places and organisations among Chinese words."""

from typing import Self

import numpy as np

from wenmai.compiled.kernel import kernel
from wenmai.crf.lattice import UNKNOWN
from wenmai.crf.model import TemplateCRF
from wenmai.crf.online import Training
from wenmai.language.tagging.classes import LAST_CLASS, MAJOR, STEM_CLASS, WordClasses, folds
from wenmai.language.tagging.features import TEMPLATES, WordCRF, fit_crf
from wenmai.language.tagging.spelling import KINDS, LAST, WORD, word_keys
from wenmai.language.tagging.tokens import TaggerTokens
from wenmai.text.characters import SYMBOL
from wenmai.text.codes import owners, ranges, to_text

NAME_KINDS = ("person", "place", "organization")
# Label 4 * kind + part is a name's first, middle, last or only word. The last two are for a word
# that holds a name and more, such as 马克思主义, 美国人, 访华 or 中美.
BEGIN, MIDDLE, END, ONLY = range(4)
OUTSIDE, HOLDS_PERSON, HOLDS_PLACE = range(12, 15)
LABELS = [f"{part}-{kind}" for kind in NAME_KINDS for part in "BMES"] + ["O", "+person", "+place"]

# The MAJOR classes that code relies on. A head ends a name, as 协会 does; a sign is 美 for 美国.
PERSON, PLACE, COUNTRY, ORGANIZATION, SCOPE, HEAD, PLACE_HEAD, SIGN, FUNCTION_WORD = range(1, 10)

# PHRASE is a listed name of several words, and the word's part in it. Within a phrase without
# function words, AHEAD is the next head, and BEHIND the class of the last place or organisation.
SECOND, PHRASE, AHEAD, AHEAD_STEPS, BEHIND = range(STEM_CLASS + 1, STEM_CLASS + 6)
_TEMPLATES = [*TEMPLATES, [(0, SECOND)], [(0, MAJOR), (0, PHRASE)], [(0, BEHIND), (0, WORD)]]
_FOLDS = 5
_LONGEST_PHRASE = 5
_LONGEST_HELD = 12
_REACH = 6


@kernel
def _fill_surroundings(columns: np.ndarray, bounds: np.ndarray, is_open: np.ndarray) -> None:
    for sentence in range(len(bounds) - 1):
        head, steps = 0, _REACH
        for token in range(bounds[sentence + 1] - 1, bounds[sentence] - 1, -1):
            major = columns[MAJOR, token]
            steps = steps + 1 if is_open[token] else _REACH
            if steps < _REACH:
                columns[AHEAD, token], columns[AHEAD_STEPS, token] = head, steps
            if major in (HEAD, PLACE_HEAD):
                head, steps = columns[WORD, token], 0
            elif major == ORGANIZATION or (major == 0 and columns[LAST_CLASS, token] == HEAD):
                head, steps = columns[LAST, token], 0
        latest, steps = 0, _REACH
        for token in range(bounds[sentence], bounds[sentence + 1]):
            major = columns[MAJOR, token]
            steps = steps + 1 if is_open[token] else _REACH
            if steps < _REACH:
                columns[BEHIND, token] = latest * _REACH + min(steps, 3)
            if PLACE <= major <= SCOPE:
                latest, steps = major, 0


def name_columns(tokens: TaggerTokens, classes: WordClasses) -> np.ndarray:
    columns = classes.columns(tokens, spare=5)
    codes, starts, ends, bounds = tokens
    inner = np.flatnonzero(ends - starts > 2)
    columns[SECOND, inner] = word_keys(codes, starts[inner] + 1, starts[inner] + 2)
    room = bounds[1:][owners(bounds)] - np.arange(len(starts))
    is_open = (columns[MAJOR] != FUNCTION_WORD) & (columns[KINDS] != 1 << SYMBOL)
    firsts = np.flatnonzero(is_open)
    for size in range(2, _LONGEST_PHRASE + 1):
        firsts = firsts[room[firsts] >= size]
        firsts = firsts[is_open[firsts + size - 1]]
        major = classes.find(word_keys(codes, starts[firsts], ends[firsts + size - 1]))[0]
        named = np.flatnonzero((major >= PERSON) & (major <= ORGANIZATION))
        for step in range(size if len(named) else 0):
            part = BEGIN if step == 0 else END if step == size - 1 else MIDDLE
            columns[PHRASE, firsts[named] + step] = 4 * major[named] + part
    _fill_surroundings(columns, bounds, is_open)
    return columns


def legal_transitions() -> np.ndarray:
    """Return the mask of legal transitions, with a last row and column for a sentence's edges."""
    labels = np.arange(len(LABELS) + 1)
    is_named = labels < OUTSIDE
    goes_on = is_named & np.isin(labels % 4, (BEGIN, MIDDLE))
    follows = is_named & np.isin(labels % 4, (MIDDLE, END))
    same_kind = labels[:, None] // 4 == labels // 4
    return np.where(goes_on[:, None], follows & same_kind, ~follows)


def word_labels(tokens: TaggerTokens, names: np.ndarray) -> np.ndarray:
    """Return the labels for rows of (start, end, kind). A name that splits a word may get none."""
    firsts = np.searchsorted(tokens.ends, names[:, 0], "right").tolist()
    lasts = (np.searchsorted(tokens.starts, names[:, 1]) - 1).tolist()
    labels = np.full(len(tokens.starts), OUTSIDE, np.int32)
    for (start, end, kind), first, last in zip(names.tolist(), firsts, lasts, strict=True):
        begins, finishes = tokens.starts[first] == start, tokens.ends[last] == end
        if begins and finishes:
            labels[first : last + 1] = 4 * kind + MIDDLE
            labels[first] = 4 * kind + BEGIN
            labels[last] = 4 * kind + (END if first < last else ONLY)
        elif first == last and kind < 2 and (begins or (kind == 1 and end - start == 1)):
            labels[first] = HOLDS_PERSON + kind
        else:
            labels[first : last + 1] = UNKNOWN
    return labels


def _listed(codes: np.ndarray, names: np.ndarray) -> WordClasses:
    """Return a dictionary of these names. A place of one character is a sign."""
    classes = np.array([PERSON, PLACE, ORGANIZATION])[names[:, 2]]
    classes[(classes == PLACE) & (names[:, 1] - names[:, 0] == 1)] = SIGN
    texts = (to_text(codes[start:end]) for start, end, _ in names.tolist())
    return WordClasses.of({text: (c, c) for text, c in zip(texts, classes.tolist(), strict=True)})


class EntityModel(WordCRF):
    @classmethod
    def trained(cls, tokens: TaggerTokens, names: np.ndarray, training: Training) -> Self:
        """Return a model of `names`, rows of (start, end, kind), which are also its dictionary."""
        tokens, parts = tokens.in_sentences(), []
        sentences = owners(tokens.bounds)[np.searchsorted(tokens.ends, names[:, 0], "right")]
        # Each part sees only the names of the others, so that the model meets unknown names.
        for held, others in folds(len(tokens.bounds) - 1, _FOLDS):
            classes = _listed(tokens.codes, names[others[sentences]])
            parts.append(name_columns(tokens.part(held.start, held.stop), classes))
        blank = TemplateCRF(LABELS, _TEMPLATES, legal_transitions())
        crf = fit_crf(blank, np.hstack(parts), tokens.bounds, word_labels(tokens, names), training)
        return cls(_listed(tokens.codes, names), crf)

    def columns(self, tokens: TaggerTokens) -> np.ndarray:
        return name_columns(tokens, self.classes)

    def spans(self, tokens: TaggerTokens) -> np.ndarray:
        """Return rows of (start, end, place in NAME_KINDS), in no order."""
        labels = tokens.labelled_by(self.predict)
        parts = np.where(labels < OUTSIDE, labels % 4, MIDDLE)
        firsts = np.flatnonzero((parts == BEGIN) | (parts == ONLY))
        lasts = np.flatnonzero((parts == END) | (parts == ONLY))
        whole = np.column_stack([tokens.starts[firsts], tokens.ends[lasts], labels[firsts] // 4])
        masks = enumerate((labels == HOLDS_PERSON, labels == HOLDS_PLACE))
        held = (self._held(tokens, chosen, kind) for kind, chosen in masks if chosen.any())
        return np.concatenate([whole, *held])

    def _held(self, tokens: TaggerTokens, chosen: np.ndarray, kind: int) -> np.ndarray:
        """Return the longest listed name that each word begins with, or its surname or signs."""
        starts, ends = tokens.starts[chosen], tokens.ends[chosen]
        places, bounds = ranges(starts, np.minimum(ends, starts + _LONGEST_HELD))
        words = owners(bounds)
        prefixes = self.classes.find(word_keys(tokens.codes, starts[words], places + 1))[0]
        is_name = np.isin(prefixes, (PLACE, COUNTRY) if kind else PERSON)
        is_name &= places + 1 < ends[words]
        name_ends = starts + (kind == 0)
        np.maximum.at(name_ends, words[is_name], places[is_name] + 1)
        is_sign = self.classes.find(word_keys(tokens.codes, places, places + 1))[0] == SIGN
        signs = places[is_sign & (name_ends == starts)[words]]
        found = name_ends > starts
        starts = np.concatenate([starts[found], signs])
        ends = np.concatenate([name_ends[found], signs + 1])
        return np.column_stack([starts, ends, np.full(len(starts), kind)])
