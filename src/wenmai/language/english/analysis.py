"""Analysed English, as flat arrays. Strings are made only for the sentences that are asked for."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from wenmai.compiled.distinct import distinct
from wenmai.compiled.threads import map_threads
from wenmai.errors import WenmaiError
from wenmai.language.english import phrases
from wenmai.language.english.lemmas import lemmatize
from wenmai.language.english.tagging import shipped_tagger
from wenmai.language.english.tags import CHUNK_LABELS, NO_CHUNK, TO_UPOS, UPOS, among
from wenmai.language.english.words import join_abbreviations, split_clitics
from wenmai.language.segmenter import default_segmenter
from wenmai.language.tagging.tokens import TaggerTokens
from wenmai.text.codes import batches, bounds_of, hash_spans, pack, ranges, to_text, unpack
from wenmai.text.sentences import sentence_spans

_TOKENS_AT_ONCE = 1 << 13
_IS_NOUN, _IS_PROPER = among("NOUN PROPN"), among("PROPN")
_GOES_ON = np.array([label.startswith("I") for label in CHUNK_LABELS])
_INSIDE_NAMES = ("of", "&", "-", "de", "van", "von")
_NOUN_PHRASE = CHUNK_LABELS.index("B-NP")


class Strings(NamedTuple):
    """A string for each token: token `t` has `texts[ids[t]]`."""

    texts: list[str]
    ids: np.ndarray

    @classmethod
    def of(cls, strings: Iterable[str]) -> "Strings":
        numbers: dict[str, int] = {}
        ids = np.array([numbers.setdefault(each, len(numbers)) for each in strings], np.int32)
        return cls(list(numbers), ids)

    def changed(self, texts: Iterable[str]) -> "Strings":
        """Return these strings with each of `self.texts` replaced. Equal results share an id."""
        merged = Strings.of(texts)
        return Strings(merged.texts, merged.ids.take(self.ids))

    def among(self, wanted: Iterable[str]) -> np.ndarray:
        """Return a mask of the tokens whose strings are `wanted`."""
        members = frozenset(wanted)
        return np.array([text in members for text in self.texts], np.bool_).take(self.ids)

    def between(self, first: int, end: int) -> list[str]:
        return [self.texts[number] for number in self.ids[first:end].tolist()]


class Chunk(NamedTuple):
    kind: str
    text: str
    head: str


class Sentence(NamedTuple):
    """An analysed sentence. `spans` are offsets in its source text, and an absent role is ""."""

    text: str
    words: list[str]
    spans: list[tuple[int, int]]
    tags: list[str]
    lemmas: list[str]
    chunks: list[Chunk]
    names: list[str]
    subject: str
    predicate: str
    object: str


@dataclass(frozen=True, eq=False, repr=False)
class Analysis:
    """A sequence of sentences. `analysis[i]` has tokens `bounds[i]` up to `bounds[i + 1]`.

    `origins` marks the source texts in `tokens.codes`. `tags` are places in TAGS, and `chunks` in
    CHUNK_LABELS. `roles` is sentences × roles × (first token, end), and an absent role is empty.
    """

    tokens: TaggerTokens
    origins: np.ndarray
    tags: np.ndarray
    chunks: np.ndarray
    roles: np.ndarray
    given_lemmas: Sequence[str] | None = None

    @property
    def bounds(self) -> np.ndarray:
        return self.tokens.bounds

    @property
    def upos(self) -> np.ndarray:
        return TO_UPOS.take(self.tags)

    @cached_property
    def forms(self) -> Strings:
        codes, starts, ends, _ = self.tokens
        ids, examples = distinct(hash_spans(codes, starts, ends))
        places, bounds = ranges(starts[examples], ends[examples])
        return Strings(unpack(codes[places], bounds), ids)

    @cached_property
    def lemmas(self) -> Strings:
        if self.given_lemmas is not None:
            return Strings.of(self.given_lemmas)
        upos = self.upos
        pairs, examples = distinct(self.forms.ids * np.int64(len(UPOS)) + upos)
        forms = map(self.forms.texts.__getitem__, self.forms.ids[examples].tolist())
        return Strings([], pairs).changed(lemmatize(forms, upos[examples]))

    @cached_property
    def chunk_spans(self) -> np.ndarray:
        """Rows of (first token, end, head). A head is a noun phrase's last noun, or a last word."""
        edges = np.append(np.flatnonzero(~_GOES_ON.take(self.chunks)), len(self.chunks))
        is_chunk = self.chunks[edges[:-1]] != NO_CHUNK
        firsts, ends = edges[:-1][is_chunk], edges[1:][is_chunk]
        places = np.arange(len(self.tags))
        nouns = np.maximum.accumulate(np.where(_IS_NOUN.take(self.tags), places, -1))[ends - 1]
        has_noun = (self.chunks[firsts] == _NOUN_PHRASE) & (nouns >= firsts)
        return np.column_stack([firsts, ends, np.where(has_noun, nouns, ends - 1)])

    @cached_property
    def name_spans(self) -> np.ndarray:
        """Rows of (first token, end): runs of proper nouns, with the small words between them."""
        is_named = _IS_PROPER.take(self.tags)
        opens = np.zeros(len(is_named) + 1, np.bool_)
        opens[self.bounds] = True
        is_link = self.forms.among(_INSIDE_NAMES) & ~opens[:-1] & ~opens[1:]
        is_named[1:-1] |= is_link[1:-1] & is_named[:-2] & is_named[2:]
        padded = np.pad(is_named, 1)
        firsts = np.flatnonzero(is_named & (opens[:-1] | ~padded[:-2]))
        return np.column_stack([firsts, np.flatnonzero(is_named & (opens[1:] | ~padded[2:])) + 1])

    def written(self, first: int, end: int) -> str:
        """Return these tokens as the text has them."""
        codes, starts, ends, _ = self.tokens
        return to_text(codes[starts[first] : ends[end - 1]]) if end > first else ""

    def __len__(self) -> int:
        return len(self.bounds) - 1

    def __repr__(self) -> str:
        return f"<Analysis: {len(self.tags):,} words in {len(self):,} sentences>"

    def __iter__(self) -> Iterator[Sentence]:
        return map(self.__getitem__, range(len(self)))

    @cached_property
    def _edges(self) -> tuple[np.ndarray, np.ndarray]:
        chunks, names = self.chunk_spans[:, 0], self.name_spans[:, 0]
        return np.searchsorted(chunks, self.bounds), np.searchsorted(names, self.bounds)

    def __getitem__(self, index: int) -> Sentence:
        index = range(len(self))[index]
        first, end = self.bounds[index : index + 2].tolist()
        starts, ends = self.tokens.starts[first:end], self.tokens.ends[first:end]
        origin = self.origins[np.searchsorted(self.origins, starts[:1], "right") - 1]
        chunks, names = (slice(*edges[index : index + 2]) for edges in self._edges)
        words = self.forms.between(first, end)
        return Sentence(
            self.written(first, end),
            words,
            list(zip((starts - origin).tolist(), (ends - origin).tolist(), strict=True)),
            [UPOS[tag] for tag in TO_UPOS.take(self.tags[first:end]).tolist()],
            self.lemmas.between(first, end),
            [
                Chunk(CHUNK_LABELS[self.chunks[a]][2:], self.written(a, b), words[head - first])
                for a, b, head in self.chunk_spans[chunks].tolist()
            ],
            [self.written(*span) for span in self.name_spans[names].tolist()],
            *(self.written(*span) for span in self.roles[index].tolist()),
        )


def analyze_tokens(sentences: TaggerTokens, origins: np.ndarray) -> Analysis:
    """Analyse a batch of sentences at a time, on all cores."""
    tagger, (chunker, role_finder) = shipped_tagger(), phrases.shipped_phrase_models()

    def label(batch: tuple[int, int]) -> tuple[np.ndarray, ...]:
        part = sentences.part(*batch)
        columns = tagger.columns(part)
        tags = tagger.crf.predict(columns, part.bounds)
        columns = phrases.phrase_columns(part, columns, tags)
        phrases.add_chunks(columns, part.bounds, chunks := chunker.predict(columns, part.bounds))
        return tags, chunks, role_finder.predict(columns, part.bounds)

    parts = map_threads(label, batches(sentences.bounds, _TOKENS_AT_ONCE) or [(0, 0)])
    tags, chunks, states = map(np.concatenate, zip(*parts, strict=True))
    return Analysis(sentences, origins, tags, chunks, phrases.role_spans(states, sentences.bounds))


def analyze(texts: str | Iterable[str], split: bool = True) -> Analysis:
    """Return the sentences of one or many `texts`. Without `split`, each text is one sentence.

    Example:
        >>> wenmai.language.english.analyze("The children have written letters.")[0].predicate
        'have written'
    """
    texts = [texts] if isinstance(texts, str) else list(texts)
    codes, origins = pack(texts)
    cut = default_segmenter().segment_codes(codes, origins)
    bounds = cut.bounds
    if split:
        openings = [
            origin + start
            for origin, text in zip(origins.tolist(), texts, strict=False)
            for start, _ in sentence_spans(text)
        ]
        bounds = np.union1d(np.searchsorted(cut.starts, openings), bounds)
    words, _ = split_clitics(TaggerTokens(codes, cut.starts, cut.ends, bounds))
    return analyze_tokens(join_abbreviations(words), origins)


def analyze_words(sentences: Iterable[Sequence[str]]) -> Analysis:
    """Return the analysis of `sentences` that are lists of words, which spaces then join.

    Example:
        >>> wenmai.language.english.analyze_words([["Children", "write"]])[0].lemmas
        ['child', 'write']
    """
    sentences = list(sentences)
    if any(isinstance(words, str) for words in sentences):
        raise WenmaiError("analyze_words takes lists of words. For plain text, call analyze.")
    codes, edges = pack([f"{word} " for words in sentences for word in words])
    bounds = bounds_of(map(len, sentences))
    return analyze_tokens(TaggerTokens(codes, edges[:-1], edges[1:] - 1, bounds), edges[bounds])
