"""Parts of speech."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from wenmai.files.models import SHIPPED, load_stored
from wenmai.language.english.tags import TO_UPOS
from wenmai.language.english.words import split_clitics
from wenmai.language.tagging.classes import STEM_CLASS, WordClasses
from wenmai.language.tagging.features import WordCRF
from wenmai.language.tagging.spelling import WORD
from wenmai.language.tagging.tokens import TaggerTokens

KIND, VERSION = "English words", 1
PATH = SHIPPED / "english-words.safetensors"

# From untagged text: the word's cluster among words of like neighbours, and how it is written.
CLUSTER, HABIT = STEM_CLASS + 1, STEM_CLASS + 2


@dataclass(eq=False)
class WordTagger(WordCRF):
    """The English tagger. Its `classes` come from tagged text, and `clusters` from plain text."""

    clusters: WordClasses

    def columns(self, tokens: TaggerTokens) -> np.ndarray:
        columns = self.classes.columns(tokens, spare=2)
        columns[CLUSTER:] = self.clusters.find(columns[WORD])
        return columns


@cache
def shipped_tagger() -> WordTagger:
    return WordTagger.restored(load_stored(PATH, KIND, VERSION).part("tagger"))


def tag_tokens(
    codes: np.ndarray, starts: np.ndarray, ends: np.ndarray, bounds: np.ndarray
) -> np.ndarray:
    """Return each token's place in UPOS. A contraction has the tag of its first part.

    Token `t` is `codes[starts[t]:ends[t]]`, and tokens are in the order of the text.
    Text `i` has tokens `bounds[i]` to `bounds[i + 1]`.

    Example:
        >>> cut = wenmai.Segmenter().segment_many(["Tea cools"])
        >>> len(wenmai.language.english.tag_tokens(cut.codes, cut.starts, cut.ends, cut.bounds))
        2
    """
    words, firsts = split_clitics(TaggerTokens.checked(codes, starts, ends, bounds))
    return TO_UPOS.take(words.labelled_by(shipped_tagger().predict).take(firsts))
