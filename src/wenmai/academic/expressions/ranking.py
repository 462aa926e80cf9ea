"""From a role's units to its expressions: n-grams that hold a field's pattern, by C-value."""

from collections import Counter
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from wenmai.academic.expressions.boosting import Boosting, train_stumps
from wenmai.academic.expressions.units import (
    ARTICLE,
    NO_ROLE,
    PREDICATE_MARK,
    SUBJECT_MARK,
    LemmaUnits,
)
from wenmai.academic.views import NUMBER, View, joined_keys
from wenmai.academic.wording import written
from wenmai.compiled.keytable import KeyTable
from wenmai.language.english.analysis import Analysis
from wenmai.language.english.tags import CHUNK_LABELS, among
from wenmai.strings.statistics import SEPARATOR, StringStatistics
from wenmai.text.codes import bounds_of, owners

LONGEST = 7
_MARKS = (SUBJECT_MARK, PREDICATE_MARK)
_NEVER_LAST = among("DET PRON:possessive PART:possessive CCONJ PRON:wh")
_NEVER_FIRST = among("PART:possessive CCONJ PUNCT SYM PRON:wh")
_IS_PUNCTUATION, _IS_CONTENT = among("PUNCT SYM"), among("NOUN PROPN VERB ADJ ADV")
_IS_NOMINAL = among("NOUN PROPN NUM PRON")
_IN_PHRASE = np.array([label == "I-NP" for label in CHUNK_LABELS] + [False])
_BREAKS = ("(", ")", "[", "]", '"', "'", "''", ".", ";", "et", "al.")
_OCCURRENCES_READ = 40
_TYPICAL_RATIO = 3
# An n-gram is a fragment if this share of its uses lie inside one that is a word longer.
_MOSTLY = 0.85


class Expression(NamedTuple):
    """An expression, with its commonest wording as `form`, and some `sentences` that hold it."""

    expression: str
    c_value: float
    uses: int
    form: str
    sentences: np.ndarray


def _edges(analysis: Analysis, placed: View, role: str) -> tuple[np.ndarray, np.ndarray]:
    """Return whether an expression may begin, and may end, at each item and be no fragment."""
    tags, strings = analysis.tags[placed.places], placed.strings
    chunks = np.append(analysis.chunks, -1)
    may_open = ~_NEVER_FIRST[tags] & ~_IN_PHRASE[chunks[placed.places]]
    may_close = ~_NEVER_LAST[tags] & ~_IN_PHRASE[chunks[placed.places + 1]] & ~_IS_PUNCTUATION[tags]
    following, is_mark = placed.places + 1, strings.among(_MARKS)
    if role == "predicate":
        may_close &= chunks[following] != CHUNK_LABELS.index("I-VP")
    elif role != NO_ROLE:
        is_cut = np.append(analysis.forms.among(("of",)), False)[following]
        ends_frame = strings.among(("that", "whether")) & (role == "frame")
        may_close = (may_close & _IS_NOMINAL[tags] & ~is_cut) | ends_frame
    if role in ("subject", "object"):
        may_open &= chunks[placed.places] == CHUNK_LABELS.index("B-NP")
    elif role != NO_ROLE:
        # Cut anywhere else, they lose the auxiliary or the preposition that they turn on.
        follows_comma = np.roll(strings.among((",",)), 1) & ~is_mark
        follows_comma[placed.bounds[:-1]] = True
        may_open = (may_open | is_mark) & follows_comma
    return may_open, (may_close | is_mark) & ~strings.among((ARTICLE,))


def _form(analysis: Analysis, placed: View, starts: np.ndarray, length: int) -> str:
    forms = Counter[str]()
    for start in starts.tolist():
        lemmas, places = placed.strings.between(start, start + length), placed.places[start:]
        words = [analysis.forms.texts[form] for form in analysis.forms.ids[places[:length]]]
        shown = [
            "…" if lemma in _MARKS else word for lemma, word in zip(lemmas, words, strict=True)
        ]
        forms[written(shown).replace("… …", "…")] += 1
    return forms.most_common(1)[0][0]


def _is_sound(analysis: Analysis, placed: View, role: str) -> Callable[..., np.ndarray]:
    """Return a test of whether the n-grams of one length, at some places, are no fragments."""
    may_open, may_close = _edges(analysis, placed, role)
    tags, strings = analysis.tags[placed.places], placed.strings
    is_mark = strings.among(_MARKS)
    is_telling = _IS_CONTENT[tags] if role == NO_ROLE else ~_IS_PUNCTUATION[tags]
    is_telling &= ~is_mark & ~strings.among((ARTICLE, NUMBER, "to", "and"))
    telling, marks, breaks = map(bounds_of, (is_telling, is_mark, strings.among(_BREAKS)))

    def test(starts: np.ndarray, length: int) -> np.ndarray:
        ends = starts + length
        is_whole = may_open[starts] & may_close[ends - 1] & (breaks[ends] == breaks[starts])
        is_whole &= marks[ends] - marks[starts] == len(_MARKS) * (role == "frame")
        return is_whole & (telling[ends] > telling[starts])

    return test


def _general_counts(
    general: LemmaUnits, target: LemmaUnits, starts: np.ndarray, length: int
) -> np.ndarray:
    """Return how often the reference would have these n-grams, were it of the target's size."""
    table = KeyTable()
    counts = np.bincount(table.add(general.grams(range(length))[1]), minlength=1)
    scale = len(target.bounds) / len(general.bounds)
    keys = joined_keys(*(target.keys[starts + step] for step in range(length)))
    return scale * counts[table.find(keys)]


def ranked(
    analysis: Analysis, placed: View, general: LemmaUnits, role: str, boosting: Boosting
) -> Iterator[Expression]:
    """Yield the best first. Of those that differ only by punctuation, only the best is given."""
    if not len(placed.places):
        return
    units, unit_of = LemmaUnits.of(placed), owners(placed.bounds)
    stumps = train_stumps(units, general, boosting)
    ends, is_chosen = stumps.ends(units), stumps.accepts(units)[unit_of]
    symbols = np.insert(placed.strings.ids + 1, placed.bounds[1:], SEPARATOR)
    slots = np.arange(len(unit_of)) + unit_of
    statistics, is_sound = StringStatistics(symbols, LONGEST), _is_sound(analysis, placed, role)
    candidates, strings_at, firsts = {}, {}, {}
    for length in range(2, LONGEST + 1):
        level = statistics.level(length)
        strings_at[length], firsts[length] = level.ids[slots], slots.searchsorted(level.places)
        starts = np.flatnonzero(strings_at[length])
        tests = is_chosen[starts], ends[starts] <= starts + length, is_sound(starts, length)
        chosen, holding, sound = (
            np.bincount(strings_at[length][starts], passed, len(level.counts)) for passed in tests
        )
        # Boosting needs few patterns, so an n-gram beside one counts too, if it is typical enough.
        usual = np.append(0, _general_counts(general, units, firsts[length][1:], length))
        is_typical = level.counts > usual * np.where(holding > 0, 1, _TYPICAL_RATIO)
        # Fragments go first, or a whole expression would lose its count to them.
        candidates[length] = (chosen > 0) & is_typical & (2 * sound > level.counts)
    for length in range(2, LONGEST):
        inner, outer = statistics.level(length), statistics.level(length + 1)
        longer = np.flatnonzero(candidates[length + 1])
        for step in (0, 1):
            parts = inner.ids[outer.places[longer] + step]
            is_nested = outer.counts[longer] >= _MOSTLY * inner.counts[parts]
            candidates[length][parts[is_nested]] = False
    found = []
    for length, is_candidate in candidates.items():
        values = statistics.c_value(length, candidates)
        strings = np.flatnonzero(is_candidate & (values > 0)).tolist()
        for string, first in zip(strings, firsts[length][strings].tolist(), strict=True):
            found.append((-values[string], placed.strings.between(first, first + length), string))
    seen = set()
    for value, words, string in sorted(found):
        bare = tuple(word for word in words if word[0].isalnum())
        if bare not in seen:
            seen.add(bare)
            every = np.flatnonzero(strings_at[len(words)] == string)
            starts = every[:: -(-len(every) // _OCCURRENCES_READ)]
            sentences = analysis.bounds.searchsorted(placed.places[starts], "right") - 1
            form = _form(analysis, placed, starts, len(words))
            yield Expression(" ".join(words), -value, len(every), form, sentences)
