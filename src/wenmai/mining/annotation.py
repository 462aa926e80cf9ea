"""Tags and lemmas of a corpus's tokens. They are worked out when asked for, and never stored."""

from functools import cache

import numpy as np

from wenmai.compiled.distinct import distinct
from wenmai.corpus.corpus import Corpus, ShardTokens
from wenmai.corpus.words import WordKind
from wenmai.language import english
from wenmai.language.tagging.tagger import Tagger
from wenmai.text.codes import bounds_of, hash_spans, owners, span_texts

TAGS = tuple(english.UPOS)


@cache
def _chinese() -> tuple[Tagger, np.ndarray]:
    tagger = Tagger()
    return tagger, np.array(list(map(TAGS.index, tagger.labels)), np.uint8)


def _clean_spans(corpus: Corpus, tokens: ShardTokens) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    shard, layer = corpus.snapshot.shards[tokens.shard], corpus.snapshot.word_layers[tokens.shard]
    starts, ends = (at[tokens.places].astype(np.int64) for at in (layer.starts, layer.ends))
    return shard.clean()[0], shard.debris.to_clean(starts), shard.debris.to_clean(ends)


def tags_of(corpus: Corpus, tokens: ShardTokens) -> np.ndarray:
    """Places in TAGS. In a mixed document, each word is tagged by its own language's model."""
    layer, documents = corpus.snapshot.word_layers[tokens.shard], owners(tokens.bounds)
    codes, starts, ends = _clean_spans(corpus, tokens)
    kinds, size = layer.arrays["kinds"].take(layer.forms[tokens.places]), len(tokens.documents)
    is_chinese, is_alphabetic = kinds == WordKind.CHINESE, kinds == WordKind.ALPHABETIC
    chinese, alphabetic = (
        np.bincount(documents[m], None, size) for m in (is_chinese, is_alphabetic)
    )
    # A few Latin words in Chinese text are mostly names, which the Chinese model knows better.
    is_english, tags = 3 * alphabetic >= chinese, np.zeros(len(kinds), np.uint8)

    def spans(chosen: np.ndarray) -> tuple[np.ndarray, tuple[np.ndarray, ...]]:
        here = np.flatnonzero(chosen[documents])
        return here, (codes, starts[here], ends[here], bounds_of(np.diff(tokens.bounds)[chosen]))

    if chinese.any():
        (here, job), (tagger, to_upos) = spans(chinese > 0), _chinese()
        tags[here] = to_upos.take(tagger.tag_tokens(*job))
    here, job = spans(is_english)
    if len(here):
        tags[here] = np.where(is_chinese[here], tags[here], english.tag_tokens(*job))
    return tags


def written_forms(corpus: Corpus, tokens: ShardTokens) -> tuple[np.ndarray, list[str]]:
    """Each token's place in a list of forms, as written but for debris such as a wrap's gap."""
    codes, starts, ends = _clean_spans(corpus, tokens)
    numbers, examples = distinct(hash_spans(codes, starts, ends))
    return numbers, span_texts(codes, starts[examples], ends[examples])


def lemmas_of(
    corpus: Corpus, tokens: ShardTokens, tags: np.ndarray
) -> tuple[np.ndarray, list[str]]:
    """Each token's place in a list of lemmas. A word in no alphabet is its own lemma."""
    layer, (forms, written) = (
        corpus.snapshot.word_layers[tokens.shard],
        written_forms(corpus, tokens),
    )
    numbers, examples = distinct(forms.astype(np.int64) * len(TAGS) + tags)
    lemmas = np.array(written, object)[forms[examples]]
    kinds = layer.arrays["kinds"][layer.forms[tokens.places][examples]]
    if len(lettered := np.flatnonzero(kinds == WordKind.ALPHABETIC)):
        lemmas[lettered] = english.lemmatize(lemmas[lettered].tolist(), tags[examples[lettered]])
    return numbers, lemmas.tolist()
