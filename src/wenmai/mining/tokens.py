"""A corpus's tokens as their documents write them, and in sentences."""

import numpy as np

from wenmai.compiled.distinct import distinct
from wenmai.corpus.corpus import Corpus, ShardTokens
from wenmai.text.codes import hash_spans, span_texts
from wenmai.text.sentences import sentence_spans


def clean_spans(corpus: Corpus, tokens: ShardTokens) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    shard, layer = corpus.snapshot.shards[tokens.shard], corpus.snapshot.word_layers[tokens.shard]
    starts, ends = (at[tokens.places].astype(np.int64) for at in (layer.starts, layer.ends))
    return shard.clean()[0], shard.debris.to_clean(starts), shard.debris.to_clean(ends)


def written_forms(corpus: Corpus, tokens: ShardTokens) -> tuple[np.ndarray, list[str]]:
    """Return each token's place in a list of forms, which are as written but for debris."""
    codes, starts, ends = clean_spans(corpus, tokens)
    numbers, examples = distinct(hash_spans(codes, starts, ends))
    return numbers, span_texts(codes, starts[examples], ends[examples])


def sentence_bounds(corpus: Corpus, tokens: ShardTokens) -> np.ndarray:
    """Return the bounds of the sentences among these tokens. None of them is empty."""
    shard, layer = corpus.snapshot.shards[tokens.shard], corpus.snapshot.word_layers[tokens.shard]
    rows = (tokens.documents - corpus.snapshot.firsts[tokens.shard]).tolist()
    starts = [shard.bounds[row] + at for row in rows for at, _ in sentence_spans(shard.text(row))]
    openings = layer.starts[tokens.places].searchsorted(np.array(starts, np.uint32))
    return np.union1d(tokens.bounds, openings)
