"""Building a field's phrase book from its papers."""

from collections.abc import Sequence

import numpy as np

from wenmai import progress
from wenmai.academic.moves.tagger import MoveTagger
from wenmai.academic.papers import Paper
from wenmai.academic.suggestions.book import PhraseBook
from wenmai.academic.wording import key_of, words_of
from wenmai.errors import WenmaiError
from wenmai.language.english.analysis import Strings
from wenmai.language.english.tagging import shipped_tagger
from wenmai.language.english.tags import TO_UPOS, UPOS
from wenmai.language.tagging.spelling import word_keys
from wenmai.language.tagging.tokens import TaggerTokens
from wenmai.ngram.kneser_ney import estimate
from wenmai.ngram.trie import ABSENT, Trie
from wenmai.ngram.vocabulary import END, MARKERS, START, UNKNOWN
from wenmai.text.codes import bounds_of, owners, pack

ORDER, CLASS_ORDER = 6, 4
# The commonest words are classes of their own.
_OWN_CLASSES = 400
_PLACEHOLDERS = ("eqn", "cref")
# In more text than this, long n-grams that occur once would take most of the room.
_MUCH_TEXT = 200_000
_RARE_CLASSES = (0, 0, 2, 3)


def _paper_counts(items: np.ndarray, papers: np.ndarray, size: int) -> np.ndarray:
    pairs = np.sort(items.astype(np.int64) << 32 | papers)
    return np.bincount(pairs[np.diff(pairs, prepend=-1) > 0] >> 32, minlength=size)


def _numbered(
    sentences: Sequence[str], papers: np.ndarray, fewest: int
) -> tuple[list[str], np.ndarray, np.ndarray]:
    """Return the vocabulary, the tokens between markers, and each token's sentence."""
    cut = list(map(words_of, sentences))
    forms, bounds = Strings.of(word for words in cut for word in words), bounds_of(map(len, cut))
    keys, sentence_of = forms.changed(map(key_of, forms.texts)), owners(bounds)
    sharing = _paper_counts(keys.ids, papers[sentence_of], len(keys.texts))
    kept = [n for n in np.flatnonzero(sharing >= fewest) if keys.texts[n] not in _PLACEHOLDERS]
    if not kept:
        raise WenmaiError(f"No word occurs in {fewest} of the papers. Give more, or ask for fewer.")
    kept.sort(key=keys.texts.__getitem__)
    numbers = np.full(len(keys.texts), UNKNOWN, np.int32)
    numbers[kept] = np.arange(len(kept)) + len(MARKERS)
    # A word is spelt as it mostly is inside sentences. One that only opens them loses its capital.
    is_inner = np.arange(len(sentence_of)) > bounds[sentence_of]
    uses = np.bincount(forms.ids[is_inner], minlength=len(forms.texts))
    spellings = {}
    for form in np.argsort(uses, kind="stable").tolist():
        text = forms.texts[form]
        spellings[key_of(text)] = text.lower() if text.istitle() and not uses[form] else text
    tokens = np.full(len(sentence_of) + 2 * len(cut), END, np.int32)
    tokens[bounds[:-1] + 2 * np.arange(len(cut))] = START
    tokens[np.arange(len(sentence_of)) + 2 * sentence_of + 1] = numbers[keys.ids]
    words = [*MARKERS, *(spellings[keys.texts[number]] for number in kept)]
    return words, tokens, owners(bounds + 2 * np.arange(len(bounds)))


def _pruned(trie: Trie, nodes: np.ndarray, kept: np.ndarray) -> Trie:
    """Keep some n-grams, with their parts. What the others had goes to the back-off weights."""
    suffixes = np.zeros(len(kept), np.int32)
    for row in range(1, trie.order):
        found = nodes[row] != ABSENT
        suffixes[nodes[row, found]] = nodes[row - 1, found]
    longer = np.flatnonzero(kept)[trie.orders[1] :]
    parents, size = trie.parents()[longer], len(trie.backoffs)
    own, lower = (
        np.bincount(parents, 10.0 ** trie.scores[each], size) for each in (longer, suffixes[longer])
    )
    backoffs = np.log10((1 - own).clip(1e-6) / (1 - lower).clip(1e-6)).astype(np.float32)
    places = bounds_of(kept)
    children = places[trie.children][np.append(kept[:size], True)].astype(np.int32)
    arrays = trie.words[kept], trie.scores[kept], backoffs[kept[:size]], children
    return Trie(places[trie.orders], *arrays)


def _word_classes(words: list[str], tokens: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return each word's usual tag, and its class."""
    codes, edges = pack(words)
    keys, tagger = word_keys(codes, edges[:-1], edges[1:]), shipped_tagger()
    inner = tokens[tokens > END]
    sentences = np.unique(bounds_of(tokens > END)[np.append(0, np.flatnonzero(tokens == END))])
    text = TaggerTokens(codes, edges[inner], edges[inner + 1], sentences)
    uses = inner.astype(np.int64) * len(UPOS) + TO_UPOS[text.labelled_by(tagger.predict)]
    tally = np.bincount(uses, minlength=len(words) * len(UPOS))
    tags = tally.reshape(len(words), -1).argmax(axis=1)
    tags[[not word[0].isalnum() for word in words]] = UPOS.index("PUNCT")
    classes = tagger.clusters.find(keys)[0].astype(np.int64) + len(words)
    commonest = np.argsort(-np.bincount(tokens), kind="stable")[:_OWN_CLASSES]
    classes[commonest], classes[: len(MARKERS)] = commonest, np.arange(len(MARKERS))
    return tags, np.unique(classes, return_inverse=True)[1].astype(np.int32)


def build_book(
    papers: Sequence[Paper], tagger: MoveTagger, name: str = "your papers", fewest_papers: int = 1
) -> PhraseBook:
    """Count the papers' phrases. With `fewest_papers` over 1, no sentence or source is kept."""
    progress.stage("Finding the moves")
    moves, count = tagger.numbered([paper.sentences for paper in papers])[0], len(tagger.labels)
    progress.stage("Counting phrases")
    sentences = [sentence for paper in papers for sentence in paper.sentences]
    paper_of = owners(bounds_of(len(paper.sentences) for paper in papers))
    source_of = Strings.of(paper.source for paper in papers).ids[paper_of]
    words, tokens, sentence_of = _numbered(sentences, source_of, fewest_papers)
    is_whole, is_large = fewest_papers <= 1, len(tokens) > _MUCH_TEXT
    trie = estimate(tokens, len(words), ORDER, (0, 0, 0, 1) if is_large else ())
    nodes = trie.match(tokens)
    rows, places = np.nonzero(nodes != ABSENT)
    found, sentences_at = nodes[rows, places].astype(np.int64), sentence_of[places]
    counts = np.bincount(found * count + moves[sentences_at], minlength=len(trie.words) * count)
    counts = counts.reshape(-1, count)
    if not is_whole:
        kept = _paper_counts(found, source_of[sentences_at], len(counts)) >= fewest_papers
        kept[: len(words)] = True
        trie, counts = _pruned(trie, nodes, kept), counts[kept]
    tags, classes = _word_classes(words, tokens)
    rare = _RARE_CLASSES if is_large else (0, 0, fewest_papers - 1)
    class_trie = estimate(classes[tokens], int(classes.max()) + 1, CLASS_ORDER, rare)
    tally = np.bincount(paper_of * count + moves, minlength=len(papers) * count).reshape(-1, count)
    shares = (tally / tally.sum(axis=1, keepdims=True).clip(1)).astype(np.float16)
    shown = slice(None if is_whole else 0)
    examples = sentences[shown], [paper.source for paper in papers][shown], tokens[shown]
    model = name, tagger.labels, words, trie, class_trie, counts, tags, classes, shares
    return PhraseBook(*model, *examples, moves[shown], paper_of[shown])
