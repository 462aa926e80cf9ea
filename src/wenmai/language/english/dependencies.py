"""An analysis read from another parser's CoNLL-U."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from wenmai.errors import WenmaiError
from wenmai.files.conllu import ConlluSentence
from wenmai.language.english.analysis import Analysis, analyze_tokens
from wenmai.language.english.tags import CHUNK_LABELS, refined
from wenmai.language.tagging.tokens import TaggerTokens
from wenmai.text.codes import bounds_of, pack

_NOMINAL = ("NOUN", "PROPN", "PRON", "NUM", "SYM", "DET", "X")
_MODIFIERS = ("det", "amod", "compound", "nummod", "nmod:poss", "poss", "det:predet", "predet")
_HELPERS = ("aux", "auxpass", "cop")
_CHUNK_OF = {"VERB": "VP", "AUX": "VP", "ADJ": "ADJP", "ADV": "ADVP", "ADP": "PP"}
_BRACKETS = (")", "]", "”", '"')

Span = tuple[int, int]


class Tree(NamedTuple):
    """A dependency tree. `heads` are places among the words, and -1 for the root."""

    words: list[str]
    tags: list[str]
    heads: list[int]
    relations: list[str]

    @classmethod
    def of(cls, sentence: ConlluSentence) -> "Tree | None":
        """Return the sentence's tree, or None where the parser gave no dependencies."""
        tokens = sentence.tokens
        if not tokens or not all(token.head.isdecimal() for token in tokens):
            return None
        heads = [-1 if t.deprel.lower() == "root" else int(t.head) - 1 for t in tokens]
        if -1 not in heads or max(heads) >= len(heads):
            raise WenmaiError(
                f"The CoNLL-U sentence at line {sentence.line} has no root, or a head that is "
                "not one of its words. Mend its HEAD column."
            )
        relations = [token.deprel.lower() for token in tokens]
        return cls(sentence.words, [token.upos for token in tokens], heads, relations)

    def children(self, head: int, *relations: str) -> list[int]:
        return [
            word
            for word, (above, relation) in enumerate(zip(self.heads, self.relations, strict=True))
            if above == head and relation.partition(":")[0] in relations
        ]

    def span(self, head: int) -> Span:
        """Return the span of a word and all below it, without the punctuation around them."""
        below, newest = {head}, {head}
        while newest:
            newest = {word for word, above in enumerate(self.heads) if above in newest} - below
            below |= newest
        solid = [w for w in below if self.tags[w] != "PUNCT" or self.words[w] in (*_BRACKETS, "“")]
        return min(solid, default=head), max(solid, default=head) + 1

    def roles(self) -> list[Span]:
        """Return the main subject, predicate and object. An absent one is (0, 0)."""
        root = self.heads.index(-1)
        verbs = self.children(root, *_HELPERS)
        verbs += [root] * (self.tags[root] in ("VERB", "AUX") and not self.children(root, "cop"))
        if not verbs:
            return [(0, 0)] * 3
        subjects = self.children(root, "nsubj", "nsubjpass", "csubj", "csubjpass", "expl")
        objects = [word for word in self.children(root, "obj", "dobj") if word > root]
        subject, thing = (self.span(found[0]) if found else (0, 0) for found in (subjects, objects))
        return [subject, (min(verbs), max(verbs) + 1), thing]

    def _chunk_spans(self) -> Iterator[tuple[int, int, str]]:
        """Yield the chunks from the right, since a chunk's head ends it."""
        last = len(self.words) - 1
        while last >= 0:
            head = self.heads[last] if self.relations[last].startswith("flat") else last
            first = head = head if 0 <= head <= last else last
            tag = self.tags[head]
            kind = "NP" if tag in _NOMINAL else _CHUNK_OF.get(tag, "")
            if kind == "ADJP" and self.children(head, "det"):
                kind = "NP"
            while first and self._joins(first - 1, head, kind):
                first -= 1
            yield first, last + 1, "SBAR" if tag == "SCONJ" else kind
            last = first - 1

    def _joins(self, word: int, head: int, kind: str) -> bool:
        above, relation = self.heads[word], self.relations[word]
        if kind == "VP":
            if self.tags[word] == "AUX" or (self.tags[word] == "PART" and relation == "mark"):
                return above >= head or above == self.heads[head]
            is_inner = relation in ("advmod", "neg") and word > 0 and self.tags[word - 1] == "AUX"
            return is_inner and above == head
        if kind == "NP":
            for _ in range(len(self.words)):
                if not 0 <= above < head:
                    break
                above, relation = self.heads[above], self.relations[above]
            return above == head and (relation in _MODIFIERS or self.words[word] == "-")
        return kind in ("ADJP", "ADVP") and above == head and relation == "advmod"

    def chunks(self) -> list[int]:
        """Return each word's place in CHUNK_LABELS."""
        labels = ["O"] * len(self.words)
        for first, end, kind in self._chunk_spans():
            if kind:
                inner = "O" if kind == "SBAR" else f"I-{kind}"
                labels[first:end] = [f"B-{kind}"] + [inner] * (end - first - 1)
        return list(map(CHUNK_LABELS.index, labels))


def _located(sentence: ConlluSentence) -> tuple[str, list[int]]:
    """Return the text and each word's start. If the text lacks a word, join the words anew."""
    text, starts, end = sentence.text, [], 0
    for word in sentence.words:
        start = text.find(word, end)
        if start < 0 or text[end:start].strip():
            spaced = bounds_of(len(word) + 1 for word in sentence.words)
            return " ".join(sentence.words), spaced[:-1].tolist()
        starts.append(start)
        end = start + len(word)
    return text, starts


def from_conllu(sentences: Iterable[ConlluSentence]) -> Analysis:
    """Return the analysis of CoNLL-U `sentences`, each of which is one text.

    Their tags, lemmas and dependencies are used if all have them. Our models supply the rest.

    Example:
        >>> from wenmai.files.conllu import parse_conllu
        >>> wenmai.language.english.from_conllu(parse_conllu("1\\tTea" + "\\t_" * 8, "x"))[0].words
        ['Tea']
    """
    sentences = list(sentences)
    rows = [token for sentence in sentences for token in sentence.tokens]
    located = list(map(_located, sentences))
    codes, origins = pack([text for text, _ in located])
    counts = np.array([len(starts) for _, starts in located], np.int64)
    starts = np.array([start for _, starts in located for start in starts], np.int64)
    starts += np.repeat(origins[:-1], counts)
    ends = starts + np.array([len(row.form) for row in rows], np.int64)
    analysis = analyze_tokens(TaggerTokens(codes, starts, ends, bounds_of(counts)), origins)
    if rows and all(row.upos != "_" for row in rows):
        tags = np.array([refined(row.upos, row.xpos) for row in rows], np.int32)
        # Without Penn tags, ours still tell which verbs are finite.
        keeps_ours = np.array([row.xpos == "_" for row in rows]) & (tags == analysis.upos)
        analysis = replace(analysis, tags=np.where(keeps_ours, analysis.tags, tags))
        trees = [tree for tree in map(Tree.of, sentences) if tree]
        if len(trees) == len(sentences):
            chunks = np.array([label for tree in trees for label in tree.chunks()], np.int32)
            roles = np.array([tree.roles() for tree in trees]) + analysis.bounds[:-1, None, None]
            analysis = replace(analysis, chunks=chunks, roles=roles)
    if any(row.lemma != "_" for row in rows):
        lemmas = [row.form if row.lemma == "_" else row.lemma for row in rows]
        analysis = replace(analysis, given_lemmas=lemmas)
    return analysis
