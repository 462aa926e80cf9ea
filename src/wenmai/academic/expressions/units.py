"""The units of each grammatical role: runs of lemmas, with articles as DT and numbers as CD."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from wenmai.academic.views import NUMBER, View, Views, joined_keys, marked, plain
from wenmai.language.english.analysis import Analysis, Strings
from wenmai.language.english.tags import OBJECT, PREDICATE, SUBJECT, among
from wenmai.text.codes import bounds_of, owners, ranges

ROLES = ("subject", "predicate", "object", "frame")
# The baseline: whole sentences, with nothing collapsed.
NO_ROLE = "any"
ARTICLE, SUBJECT_MARK, PREDICATE_MARK = "DT", "SUBJ", "PRED"
_IS_NUMBER, _LEADS_ON = among("NUM"), among("ADP SCONJ PART:to")
_KEEPS_FORM, _OPENS_CLAUSE = among("ADJ ADV PRON"), among("SCONJ")
_LONGEST_UNIT = 30
# A frame is what comes before the subject, and this much after the predicate.
_FRAME_TAIL = 3


class LemmaUnits(NamedTuple):
    """Runs of lemmas' keys, of which unit `u` is `keys[bounds[u]:bounds[u + 1]]`."""

    keys: np.ndarray
    bounds: np.ndarray

    @classmethod
    def of(cls, view: View) -> "LemmaUnits":
        return cls(view.keys(), view.bounds)

    def grams(self, steps: Sequence[int]) -> tuple[np.ndarray, np.ndarray]:
        """Return each place with items of its own unit at these distances, and their joint key."""
        room = self.bounds[1:][owners(self.bounds)] - np.arange(len(self.keys))
        starts = np.flatnonzero(room > steps[-1])
        return starts, joined_keys(*(self.keys[starts + step] for step in steps))

    def sample(self, most: int) -> "LemmaUnits":
        """Return units chosen by their content, so that the order of the files is no matter."""
        if len(self.bounds) == 1:
            return self
        sums = np.add.reduceat(self.keys, self.bounds[:-1])
        order = np.lexsort((self.keys[self.bounds[:-1]], sums))
        chosen = order[np.linspace(0, len(order) - 1, min(most, len(order))).astype(np.int64)]
        places, bounds = ranges(self.bounds[chosen], self.bounds[chosen + 1])
        return LemmaUnits(self.keys[places], bounds)


class RoleReader:
    def __init__(self, analysis: Analysis) -> None:
        self.analysis, views = analysis, Views(analysis)
        opens, inside = views.citations
        self._is_own = ~opens & ~inside
        marks = {
            NUMBER: _IS_NUMBER.take(analysis.tags) | views.forms.among((NUMBER,)),
            ARTICLE: views.forms.among(("a", "an", "the")),
        }
        lemmas = analysis.lemmas.changed(map(plain, analysis.lemmas.texts))
        # `best` and `us` say more than `good` and `we`.
        ids = np.where(_KEEPS_FORM[analysis.tags], views.forms.ids + len(lemmas.texts), lemmas.ids)
        self._lemmas = marked(Strings(lemmas.texts + views.forms.texts, ids), marks)

    def units(self, role: str) -> View:
        analysis, strings, kept = self.analysis, self._lemmas, self._is_own.copy()
        roles, openings, closings = analysis.roles, analysis.bounds[:-1], analysis.bounds[1:]
        has = roles[..., 1] > roles[..., 0]
        if role == NO_ROLE:
            firsts, ends = openings, closings
        elif role == "frame":
            full = has[:, SUBJECT] & has[:, PREDICATE]
            subjects, verbs = roles[full, SUBJECT], roles[full, PREDICATE]
            strings = marked(strings, {SUBJECT_MARK: subjects[:, 0], PREDICATE_MARK: verbs[:, 0]})
            for spans in (subjects, verbs):
                kept[ranges(*spans.T)[0]] = False
                kept[spans[:, 0]] = True
            last = np.maximum(subjects[:, 1], verbs[:, 1])
            # What follows `that` is another clause.
            tails = np.where(_OPENS_CLAUSE[analysis.tags.take(last, mode="clip")], 1, _FRAME_TAIL)
            firsts, ends = openings[full], np.minimum(last + tails, closings[full])
        else:
            number = {"subject": SUBJECT, "predicate": PREDICATE, "object": OBJECT}[role]
            firsts, ends = roles[has[:, number], number].T
            if number == PREDICATE:
                # The word that a verb governs is half of the expression: `be base on`.
                is_inner = ends < closings[has[:, number]]
                ends = ends + (is_inner & _LEADS_ON.take(analysis.tags.take(ends, mode="clip")))
        places, bounds = ranges(firsts, ends)
        is_kept = kept[places]
        counted = bounds_of(is_kept)
        is_kept &= counted[:-1] - counted[bounds[:-1]][owners(bounds)] < _LONGEST_UNIT
        places, bounds = places[is_kept], np.unique(bounds_of(is_kept)[bounds])
        return View(Strings(strings.texts, strings.ids[places]), places, bounds)
