"""Running a CQL query. Tokens that it cannot tell apart become one letter, for a regex to read."""

from collections.abc import Callable

import numpy as np
import regex

from wenmai.compiled.distinct import distinct
from wenmai.compiled.keytable import KeyTable
from wenmai.corpus.corpus import Corpus, ShardTokens
from wenmai.corpus.hits import Hits
from wenmai.corpus.patterns import compiled_pattern, time_limit
from wenmai.errors import WenmaiError
from wenmai.mining.boolean import Operation, leaves, mask_of
from wenmai.mining.counts import stream
from wenmai.mining.cql.syntax import ANY_WORD, Query, Test, parse_cql, parse_wildcards
from wenmai.text.characters import fold
from wenmai.text.codes import hash_strings, span_texts, to_text

_FIRST_LETTER = 0x10000
_LITERAL = r"(?:[^\\.^$*+?()\[\]{}|]|\\\W)+"


class _WordTypes:
    """What a test of `word` can tell apart: the vocabulary's words, and then their inflections.

    Those are the forms that are counted as their lemma. `of_shard[s][form]` is a form's type.
    """

    def __init__(self, corpus: Corpus) -> None:
        snapshot, size = corpus.snapshot, len(corpus.vocabulary)
        table, self.of_shard, self.forms = KeyTable(), [], list[str]()
        for shard, layer, words in zip(
            snapshot.shards, snapshot.word_layers, corpus.vocabulary.of_shard, strict=False
        ):
            keys, types = layer.arrays["written_keys"], words.copy()
            inflected = np.flatnonzero(keys != layer.arrays["folded_keys"])
            types[inflected] = size - 1 + table.add((keys + words)[inflected])
            self.of_shard.append(types)
            if len(table) > len(self.forms):
                tokens = np.zeros(size + len(table), np.int64)
                tokens[types.take(layer.forms)] = np.arange(len(layer.forms))
                new = tokens[size + len(self.forms) :]
                spans = (at[new].astype(np.int64) for at in (layer.starts, layer.ends))
                self.forms += span_texts(shard.clean()[0], *map(shard.debris.to_clean, spans))
        self.keys = hash_strings(list(map(fold, self.forms)))


class _Matcher:
    def __init__(self, corpus: Corpus, query: Query, time_left: Callable[[], float]) -> None:
        self._corpus, self._query, self._time_left = corpus, query, time_left
        self._types: _WordTypes = corpus.snapshot.cached("word types", lambda: _WordTypes(corpus))
        self._conditions = list(dict.fromkeys(p for p in query.pieces if not isinstance(p, str)))
        tests = {test for tree in self._conditions for test in leaves(tree, ruled_out=True)}
        self._attributes = {test.attribute for test in tests}
        self._words = {t: self._passing_words(t.value) for t in tests if t.attribute == "word"}
        self._tags = {t: self._passing_tags(t.value) for t in tests if t.attribute == "tag"}

    def _passing(self, pattern: str, texts: list[str]) -> np.ndarray:
        compiled = compiled_pattern(f"(?i){pattern}", self._corpus.snapshot.may_be_simplified)
        match, left = compiled.fullmatch, self._time_left
        return np.array([match(text, timeout=left()) is not None for text in texts], bool)

    def _types_of(self, tokens: ShardTokens) -> np.ndarray:
        forms = self._corpus.snapshot.word_layers[tokens.shard].forms
        return self._types.of_shard[tokens.shard].take(forms[tokens.places])

    def _passing_words(self, pattern: str) -> np.ndarray:
        """Return a mask of types. Plain words are looked up, to follow spellings and aliases."""
        vocabulary, size = self._corpus.vocabulary, len(self._corpus.vocabulary)
        if not regex.fullmatch(rf"(?:{_LITERAL}\|)*+{_LITERAL}|\.\*", pattern):
            return self._passing(pattern, vocabulary.texts(np.arange(size)) + self._types.forms)
        passing = np.full(size + len(self._types.keys), pattern == ANY_WORD)
        for escaped in regex.findall(_LITERAL, pattern):
            word = regex.sub(r"\\(.)", r"\1", escaped)
            key, words = hash_strings([fold(word)]), vocabulary.find(word)
            is_form = self._types.keys == key
            passing[words[(vocabulary.keys[words] == key) | ~is_form.any()]] = True
            passing[size:] |= is_form
        return passing

    def _having(self, view: Corpus, passing: np.ndarray) -> Corpus:
        chosen = np.zeros(len(view.chosen), bool)
        for tokens in view.tokens():
            places = np.flatnonzero(passing.take(self._types_of(tokens)))
            chosen[tokens.documents[tokens.bounds.searchsorted(places, "right") - 1]] = True
        return view.only(chosen)

    def _passing_tags(self, pattern: str) -> np.ndarray:
        from wenmai.mining.annotation import TAGS

        if not (passing := self._passing(pattern, list(TAGS))).any():
            raise WenmaiError(f"No tag matches {pattern!r}. The tags are: {', '.join(TAGS)}.")
        return passing

    def _narrowed(self) -> Corpus:
        """Return the documents that have the words which every match needs."""
        view = self._corpus.select(borrowed=True)
        for tree in self._query.required:
            parts = tree.parts if isinstance(tree, Operation) and tree.operator == "AND" else [tree]
            for part in parts:
                if all(test.attribute == "word" for test in leaves(part, ruled_out=True)):
                    passing = mask_of(part, self._words.__getitem__)
                    view = view if passing.all() else self._having(view, passing)
        return view

    def _letters(self, tokens: ShardTokens) -> tuple[np.ndarray, list[np.ndarray]]:
        """Return each token's class, and for each condition a mask of the classes that meet it."""
        types = self._types_of(tokens)
        keys, tags, lemmas, names = types.astype(np.int64), types, types, [""]
        if self._attributes - {"word"}:
            from wenmai.mining.annotation import TAGS, lemmas_of, tags_of

            tags = tags_of(self._corpus, tokens)
            keys = keys * len(TAGS) + tags
            if "lemma" in self._attributes:
                lemmas, names = lemmas_of(self._corpus, tokens)
                keys = lemmas
        kinds, examples = distinct(keys)

        def passes(test: Test) -> np.ndarray:
            if test.attribute == "lemma":
                return self._passing(test.value, [names[n] for n in lemmas[examples].tolist()])
            if test.attribute == "tag":
                return self._tags[test][tags[examples]]
            return self._words[test][types[examples]]

        met = [mask_of(condition, passes) for condition in self._conditions]
        classes = np.zeros(len(examples), np.int64)
        for mask in met:
            classes, firsts = distinct(2 * classes + mask)
        return classes.take(kinds), [mask[firsts] for mask in met]

    def _spans(self, tokens: ShardTokens, ends: np.ndarray) -> np.ndarray:
        """Return the first and last token of each match. A line feed parts the sentences."""
        classes, met = self._letters(tokens)
        sets = {
            condition: f"[{to_text(np.flatnonzero(mask) + _FIRST_LETTER)}\0]"
            for condition, mask in zip(self._conditions, met, strict=True)
        }
        pattern = "".join(p if isinstance(p, str) else sets[p] for p in self._query.pieces)
        opens = np.append(stream.after_line_ends(self._corpus, tokens.shard)[tokens.places], True)
        opens[1:] |= ends.take(tokens.words) == stream.SENTENCE
        opens[tokens.bounds] = True
        breaks = np.flatnonzero(opens)
        text = to_text(np.insert(classes + _FIRST_LETTER, breaks, ord("\n")))
        matches = regex.compile(pattern).finditer(text, timeout=self._time_left())
        spans = np.array([match.span() for match in matches if match[0]], np.int64).reshape(-1, 2)
        spans -= (breaks + np.arange(len(breaks))).searchsorted(spans[:, :1])
        spans[:, 1] -= 1
        return spans if isinstance(tokens.places, slice) else tokens.places[spans]

    def hits(self) -> Hits:
        firsts, ends = stream.token_firsts(self._corpus), stream.word_breaks(self._corpus)
        parts = [
            self._spans(tokens, ends) + firsts[tokens.shard]
            for tokens in self._narrowed().tokens()
            if len(tokens.words)
        ]
        spans = np.concatenate([np.empty((0, 2), np.int64), *parts])
        return stream.hits_of(self._corpus, *spans.T)


def find_tokens(corpus: Corpus, query: str, syntax: str) -> Hits:
    """Return the matches of a "cql" or "wildcard" query. Each lies within a sentence.

    They never overlap, and repeats take as much as they can.
    """
    parsed = parse_cql(query) if syntax == "cql" else parse_wildcards(query)
    with time_limit(query) as time_left:
        return _Matcher(corpus, parsed, time_left).hits()
