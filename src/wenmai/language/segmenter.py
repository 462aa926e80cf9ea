"""Cutting Chinese, English and mixed text into words."""

from codecs import utf_32_le_decode
from collections.abc import Iterable, Iterator
from copy import copy
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from wenmai.compiled.threads import map_threads
from wenmai.errors import WenmaiError
from wenmai.files.models import SHIPPED, Stored, load_stored, save_stored
from wenmai.language.chinese.decoder import ONE_TEXT, decode
from wenmai.language.chinese.lexicon import NewWord
from wenmai.language.chinese.model import Cut, WordModel
from wenmai.language.corrections import SplitWords, WholeWords, clean_words, without
from wenmai.language.segmentation import Segmentation
from wenmai.language.units import NO_RULES
from wenmai.text.characters import fold_codes
from wenmai.text.codes import batches, pack, span_texts, to_codes, to_text

if TYPE_CHECKING:
    from wenmai.language.chinese.sample import ClauseSample

KIND, FORMAT = "segmenter", 1
DEFAULT_MODEL = SHIPPED / "segmenter.safetensors"
_CHARACTERS_AT_ONCE = 1 << 18
_FEWEST_FOR_A_THREAD = 1 << 14
_LINE_END, _SPACE = ord("\n"), ord(" ")


@cache
def _default_model() -> WordModel:
    return WordModel(load_stored(DEFAULT_MODEL, KIND, FORMAT))


class Segmenter:
    """`model` is a file from `train segmenter` or `save`; by default, the shipped model.

    `words` always stay whole. `method` is `crf`, or one of the dictionary methods. Threads may
    share a segmenter, and it can be pickled.
    """

    def __init__(
        self,
        model: str | Path | WordModel | None = None,
        words: Iterable[str] = (),
        method: str = "crf",
    ) -> None:
        if isinstance(model, str | Path):
            model = WordModel(load_stored(model, KIND, FORMAT))
        self.model = (model or _default_model()).with_method(method)
        settings = self.model.stored.settings
        self._set_words(settings.get("words", ()), settings.get("split", ()))
        self.add_word(*clean_words(words))

    def _set_words(self, words: Iterable[str], split: Iterable[str]) -> None:
        self.words, self.split_words = clean_words(words), clean_words(split)
        self._whole, self._split = WholeWords(self.words), SplitWords(self.split_words, self.model)
        # Without corrections, a text goes straight through the compiled decoder.
        self._is_direct = self.model.is_compiled and not (self.words or self.split_words)

    def add_word(self, *words: str) -> None:
        """From now on, keep these whole."""
        self._set_words(self.words + words, without(self.split_words, words))

    def remove_word(self, *words: str) -> None:
        """From now on, never give these as words: each is cut at its weakest point."""
        self._set_words(without(self.words, words), self.split_words + words)

    def forget_word(self, *words: str) -> None:
        """Take back `add_word` or `remove_word`, so that the model decides again."""
        self._set_words(without(self.words, words), without(self.split_words, words))

    def segment(self, text: str) -> list[str]:
        """The words of a text, without its white space."""
        try:
            codes = to_codes(text)
        except TypeError:
            raise TypeError(f"A text must be a string, not {type(text).__name__}.") from None
        if not self._is_direct:
            return self.segment_codes(codes, np.array([0, len(codes)]))[0]
        joined = decode(codes, ONE_TEXT, NO_RULES, _LINE_END, *self.model.decoder)
        return utf_32_le_decode(joined, "surrogatepass")[0].split("\n") if len(joined) else []

    def spans(self, text: str) -> list[tuple[int, int]]:
        return self.segment_many([text]).spans(0)

    def segment_many(self, texts: Iterable[str]) -> Segmentation:
        """Many texts at once, on all cores."""
        if isinstance(texts, str):
            raise WenmaiError("segment_many takes a list of texts. For one text, call segment.")
        texts = texts if isinstance(texts, list) else list(texts)
        try:
            return self.segment_codes(*pack(texts))
        except TypeError:
            for number, text in enumerate(texts):
                if not isinstance(text, str):
                    advice = 'For a pandas column, use .fillna("").'
                    raise TypeError(f"Text {number} is {text!r}, not a string. {advice}") from None
            raise

    def segment_codes(self, codes: np.ndarray, bounds: np.ndarray) -> Segmentation:
        """As `segment_many`, for texts that `text.codes.pack` has joined."""

        def cut(texts: tuple[int, int]) -> Cut:
            part = bounds[texts[0] : texts[1] + 1]
            return self._cut(codes[part[0] : part[-1]], part - part[0])

        work = batches(bounds, min(_CHARACTERS_AT_ONCE, _FEWEST_FOR_A_THREAD + len(codes) // 16))
        if len(work) > 1:
            self.segment(" ")  # Builds the tables before threads race for them.
        parts = list(map_threads(cut, work) if len(work) > 1 else map(cut, work))
        counts = np.concatenate([bounds[:0], *(part[2] for part in parts)])
        words = np.empty((2, counts.sum()), np.int64)
        result = Segmentation(codes, bounds, words[0], words[1], counts)
        for (first, end), part in zip(work, parts, strict=True):
            for side in (0, 1):
                place = words[side, result.bounds[first] : result.bounds[end]]
                np.add(part[side], bounds[first], out=place)
        return result

    def segment_lines(self, text: str) -> Iterator[str]:
        """The text in pieces, line for line, with one space between words."""

        def spaced(piece: str) -> str:
            codes = to_codes(piece)
            bounds = np.concatenate(
                ([0], np.flatnonzero(codes[:-1] == _LINE_END) + 1, [len(codes)])
            )
            if self._is_direct:
                return to_text(decode(codes, bounds, NO_RULES, _SPACE, *self.model.decoder))
            return "".join(" ".join(words) + "\n" for words in self.segment_codes(codes, bounds))

        def pieces() -> Iterator[str]:
            start = 0
            while start < len(text):
                end = text.find("\n", start + _CHARACTERS_AT_ONCE // 2) + 1 or len(text)
                yield text[start:end]
                start = end

        self.segment(text[:1])
        return map_threads(spaced, pieces())

    def segment_for_search(self, text: str) -> list[str]:
        """Each word, after the shorter known words inside it."""
        codes = to_codes(text)
        cut = self.segment_codes(codes, np.array([0, len(codes)]))
        starts, ends, _ = self.model.lexicon.find(fold_codes(codes))
        if not len(cut.starts):
            return []
        holders = np.searchsorted(cut.starts, starts, "right") - 1
        inside = (ends <= cut.ends[holders]) & (ends - starts < (cut.ends - cut.starts)[holders])
        holders = np.concatenate((holders[inside], np.arange(len(cut.starts))))
        starts, ends = np.append(starts[inside], cut.starts), np.append(ends[inside], cut.ends)
        order = np.argsort(holders, kind="stable")
        return span_texts(codes, starts[order], ends[order])

    def _cut(self, codes: np.ndarray, bounds: np.ndarray) -> Cut:
        fixed = self._whole.rules(codes, bounds) if self.words else NO_RULES
        words = self.model.cut(codes, bounds, fixed)
        return self._split.apply(codes, *words) if self.split_words else words

    def adapt(self, raw_texts: "Iterable[str] | ClauseSample", afresh: bool = False) -> "Segmenter":
        """A new segmenter that has learnt the words of these texts. They need no labels.

        `afresh` drops the words that it had learnt in this way before.
        """
        from wenmai.language.chinese.sample import ClauseSample

        sample = raw_texts if isinstance(raw_texts, ClauseSample) else ClauseSample.of(raw_texts)
        adapted = copy(self)
        adapted.model = self.model.adapted(sample.codes, afresh)
        adapted._set_words(self.words, self.split_words)
        return adapted

    @property
    def new_words(self) -> list[NewWord]:
        """The words that adaptation found, with their evidence."""
        return self.model.new_words

    def save(self, path: str | Path) -> None:
        """The model, with its new words and the user's."""
        arrays, settings = self.model.stored
        corrections = {"words": self.words, "split": self.split_words}
        save_stored(path, KIND, FORMAT, Stored(arrays, settings | corrections))


@cache
def default_segmenter() -> Segmenter:
    return Segmenter()


def segment(text: str) -> list[str]:
    """The words of a text, by the shipped model."""
    return default_segmenter().segment(text)
