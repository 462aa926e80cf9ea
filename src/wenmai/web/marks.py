"""Where a query's words stand in a text, for the page to highlight."""

import regex
from Stemmer import Stemmer

from wenmai.corpus.corpus import Corpus
from wenmai.corpus.hits import aliases_of
from wenmai.language.stop_words import STOP_WORDS
from wenmai.mining.boolean import leaves
from wenmai.mining.retrieval.query import parse
from wenmai.text.characters import fold

_LATIN = "[0-9a-zà-ɏ]"
_MOST_WORDS = 60


class Marker:
    def __init__(self, corpus: Corpus, query: str) -> None:
        tree = parse(query) if query else None
        texts = [leaf.text for leaf in leaves(tree)] if tree else query.split()
        pieces = corpus.snapshot.segmenter.segment(" ".join(texts))
        words = [*texts, *(p for p in pieces if len(p) > 1 and fold(p) not in STOP_WORDS)]
        words = [word for word in words if fold(word) not in STOP_WORDS] or words
        names = {fold(name) for word in words[:_MOST_WORDS] for name in aliases_of(corpus, word)}
        options = map(self._pattern, sorted(filter(None, names), key=len, reverse=True))
        self._words = regex.compile("|".join(options) or "(?!)")

    @staticmethod
    def _pattern(word: str) -> str:
        """Return the pattern of a word, which allows a Latin one another ending."""
        if not regex.fullmatch(f"{_LATIN}+", word):
            return regex.escape(word)
        stem = Stemmer("english", 0).stemWord(word)
        stem = stem[:-1] if stem.endswith("i") and len(stem) > 3 else stem
        return f"(?<!{_LATIN})(?:{word}|{stem}{_LATIN}{{0,{len(stem) - 1}}})(?!{_LATIN})"

    def spans(self, text: str) -> list[tuple[int, int]]:
        """Return spans in code points. Folding keeps every character in its place."""
        return [found.span() for found in self._words.finditer(fold(text))]
