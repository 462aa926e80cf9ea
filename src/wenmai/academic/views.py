"""Sentences at three levels of generality: words, lemmas, and the heads of chunks."""

import re
from functools import cached_property
from typing import NamedTuple

import numpy as np

from wenmai.academic.wording import BRACKETED, YEAR
from wenmai.language.english.analysis import Analysis, Strings
from wenmai.language.english.tags import CHUNK_LABELS, among
from wenmai.text.codes import bounds_of, hash_strings, ranges, to_text

NAME, NUMBER, CITATION = "NE", "CD", "CITE"
# Conversions from LaTeX leave CREF for a cross-reference.
_NUMERAL = re.compile(r"\d[\d.,:/]*%?|CREF|[IVX]{2,4}")
_QUOTES = str.maketrans("“”’‘`", "\"\"'''")
_JOIN = np.int64(0x2545F4914F6CDD1D)
_IS_NUMBER = among("NUM")
_HAS_HEAD = np.array([label in ("B-NP", "B-ADJP", "B-ADVP") for label in CHUNK_LABELS])
# These are often capitalised, and say too much about a sentence to be taken for names.
_PARTS = "section sections subsection chapter figure fig. table appendix equation eq.".split()
_SPELT_OUT = {"sec.": "section", "sect.": "section", "§": "section"}


def plain(word: str) -> str:
    small = word.lower().translate(_QUOTES)
    return NUMBER if _NUMERAL.fullmatch(word) else _SPELT_OUT.get(small, small)


def joined_keys(*parts: np.ndarray) -> np.ndarray:
    """Return one key for each row of these columns. Model files hold them: never change it."""
    key = np.zeros(len(parts[0]), np.int64)
    for part in parts:
        key = (key ^ (key >> 31)) * _JOIN + part + 1
    return key


class View(NamedTuple):
    """Runs of items. Item `i` is `strings.texts[strings.ids[i]]`, for the token at `places[i]`."""

    strings: Strings
    places: np.ndarray
    bounds: np.ndarray

    def keys(self) -> np.ndarray:
        return hash_strings(self.strings.texts).take(self.strings.ids)

    def sentence(self, index: int) -> str:
        return " ".join(self.strings.between(*self.bounds[index : index + 2]))


def marked(strings: Strings, marks: dict[str, np.ndarray]) -> Strings:
    """Return the strings with each mark in place of the tokens it indexes. Later marks win."""
    ids = strings.ids.copy()
    for number, places in enumerate(marks.values(), len(strings.texts)):
        ids[places] = number
    return Strings([], ids).changed([*strings.texts, *marks])


class Views:
    """An analysis as words, lemmas and heads. A numeral is CD, a citation CITE and a name NE."""

    def __init__(self, analysis: Analysis) -> None:
        self.analysis = analysis

    @cached_property
    def forms(self) -> Strings:
        return self.analysis.forms.changed(map(plain, self.analysis.forms.texts))

    @cached_property
    def citations(self) -> tuple[np.ndarray, np.ndarray]:
        """Masks of each citation's first token, and of its other tokens."""
        analysis = self.analysis
        codes, starts, ends, bounds = analysis.tokens
        found = np.array([c.span() for c in BRACKETED.finditer(to_text(codes))], np.int64)
        firsts, stops = np.searchsorted(starts, found.reshape(-1, 2).T)
        is_whole = stops <= bounds[np.searchsorted(bounds, firsts, "right").clip(max=len(analysis))]
        firsts, stops = firsts[is_whole & (firsts < stops)], stops[is_whole & (firsts < stops)]
        texts, ids = analysis.forms
        is_year = np.array([bool(YEAR.fullmatch(text)) for text in texts], np.bool_).take(ids)
        is_author = np.array([text.istitle() or text == "al." for text in texts], np.bool_)[ids]
        opens = is_year & np.roll(is_author & ~self.forms.among(("in", "since", "by")), 1)
        inside = np.zeros(len(ends), np.bool_)
        inside[ranges(firsts + 1, stops)[0]] = opens[firsts] = True
        return opens & ~inside, inside

    def _view(self, strings: Strings, kept: np.ndarray) -> View:
        places = np.flatnonzero(kept)
        bounds = bounds_of(kept)[self.analysis.bounds]
        return View(Strings(strings.texts, strings.ids[places]), places, bounds)

    @cached_property
    def words(self) -> View:
        opens, inside = self.citations
        return self._view(marked(self.forms, {CITATION: opens}), ~inside)

    @cached_property
    def _general(self) -> tuple[Strings, np.ndarray]:
        analysis, (opens, inside) = self.analysis, self.citations
        is_name = self.forms.among(("et", "al", "al."))
        is_name[ranges(*analysis.name_spans.T)[0]] = True
        is_name &= ~self.forms.among(_PARTS) & ~opens & ~inside
        is_name[1:-1] |= self.forms.among(("and",))[1:-1] & is_name[:-2] & is_name[2:]
        is_number = _IS_NUMBER.take(analysis.tags) | self.forms.among((NUMBER,))
        is_name &= ~is_number
        repeats = is_name & np.roll(is_name, 1)
        repeats[analysis.bounds[analysis.bounds < len(repeats)]] = False
        lemmas = analysis.lemmas.changed(map(plain, analysis.lemmas.texts))
        marks = {NAME: is_name, NUMBER: is_number, CITATION: opens}
        return marked(lemmas, marks), ~inside & ~repeats

    @cached_property
    def lemmas(self) -> View:
        return self._view(*self._general)

    @cached_property
    def heads(self) -> View:
        """The heads of chunks: `we propose a novel approach` is `we propose approach`."""
        strings, kept = self._general
        spans = self.analysis.chunk_spans
        firsts, _, heads = spans[_HAS_HEAD.take(self.analysis.chunks[spans[:, 0]])].T
        is_modifier = np.zeros(len(kept), np.bool_)
        is_modifier[ranges(firsts, heads)[0]] = True
        # The part of a name that stands for it must stay.
        is_modifier &= ~strings.among((NAME, CITATION))
        return self._view(strings, kept & ~is_modifier)
