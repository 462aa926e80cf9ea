"""Build the shipped part-of-speech tagger, from GSD and from model-labelled raw text."""

from collections import Counter, defaultdict
from itertools import chain, islice

import numpy as np

from recipes.tagging.gazetteer import read_entries
from recipes.tagging.informal import decorated, mended
from recipes.tagging.pos_labels import LABELS, Labeller, Opinions, fine_cutter, read_gold
from recipes.tagging.sources import (
    OTHERS,
    WIKIPEDIA,
    asked,
    options,
    raw_sentences,
    sentences_of,
    tokens_at,
)
from recipes.tagging.teachers import lac_scores, wapic_begins
from wenmai.crf.lattice import UNKNOWN
from wenmai.crf.model import TemplateCRF
from wenmai.crf.online import Training
from wenmai.language.tagging.classes import MAJOR, WordClasses
from wenmai.language.tagging.features import TEMPLATES, CrfTagging
from wenmai.language.tagging.spelling import WORD
from wenmai.language.tagging.tagger import Tagger, tagger_file
from wenmai.language.tagging.tokens import TaggerTokens
from wenmai.text.characters import fold

TRAINING = Training(epochs=4, rate=0.05, dropout=0.15, margin=2.0)
GOLD_PARTS = ("train-rebuilt", "dev")
MOST_FEATURES = 160_000
# With this much text these add no accuracy, and each takes a look-up for every token.
NEEDLESS = [
    [(-1, WORD), (0, MAJOR)],
    [(0, MAJOR), (1, WORD)],
    [(-2, MAJOR), (-1, MAJOR), (0, MAJOR)],
]
DECORATED = 6000
# Of every ten sentences from Wikipedia, this many are cut as finely as GSD cuts.
FINE_IN_TEN = 7
# A word's own tags give its class from this count on. Rarer words keep the lexicon's.
OFTEN = 3


def model_labelled(data, cache, entries, parts):
    fine, coarse = read_gold(data, "gsdsimp", parts, cache)
    readings = [Opinions.on(gold.texts, gold.begins, cache) for gold in (fine, coarse)]
    labeller = Labeller(readings, [fine.tags, coarse.tags], entries)
    cut = read_gold(data, "gsdsimp", parts[:1], cache)
    cut_finely = fine_cutter(*cut, asked(lac_scores, cut[0].texts, cache))
    sentences = []
    for amounts in (WIKIPEDIA, OTHERS):
        texts = raw_sentences(data, amounts)
        begins, lac = asked(wapic_begins, texts, cache), asked(lac_scores, texts, cache)
        if amounts is WIKIPEDIA:
            is_fine = np.repeat(np.arange(len(texts)) % 10 < FINE_IN_TEN, list(map(len, texts)))
            begins = np.where(is_fine, cut_finely(texts, begins, lac), begins)
        reading = Opinions.on(texts, begins, cache, lac)
        tags = [LABELS[tag] for tag in labeller.tag(reading)]
        sentences += mended(sentences_of(reading.tokens), tags, reading.ctb)
    return sentences


def gold_sentences(data, cache, parts):
    """GSD's own words in both scripts, and wapic's in one."""
    simplified, coarse = read_gold(data, "gsdsimp", parts, cache)
    for gold in (simplified, read_gold(data, "gsd", parts, cache)[0], coarse):
        tags = ("" if tag == UNKNOWN else LABELS[tag] for tag in gold.tags)
        for words in sentences_of(tokens_at(gold.texts, gold.begins)):
            yield list(zip(words, islice(tags, len(words)), strict=True))


def word_classes(sentences, entries):
    """MAJOR is a word's commonest tag, or that of the rare words that the lexicon lists alike."""
    seen = defaultdict(Counter)
    for (word, tag), count in Counter(chain.from_iterable(sentences)).items():
        if tag:
            seen[fold(word)][tag] += count
    kinds = {word: (entry.jieba, entry.lac) for word, entry in entries.items()}
    alike = defaultdict(Counter)
    for word, tags in seen.items():
        if word in kinds and tags.total() < 10 * OFTEN:
            alike[kinds[word]].update(tags)
    common = sorted(alike, key=lambda kind: -alike[kind].total())[:255]
    details = {kind: number for number, kind in enumerate(common, 1)}

    def number(tags):
        return LABELS.index(tags.most_common(1)[0][0]) + 1

    classes = {
        word: (number(tags), details.get(kinds.get(word), 0))
        for word, tags in seen.items()
        if tags.total() >= OFTEN
    }
    for word, kind in kinds.items():
        is_likely = len(word) < 4 or (len(word) == 4 and entries[word].count > 3)
        if kind in details and is_likely:
            classes.setdefault(word, (len(LABELS) + number(alike[kind]), details[kind]))
    return WordClasses.of(classes)


def train(sentences, classes):
    tokens = TaggerTokens.of(
        [[word for word, _ in sentence] for sentence in sentences]
    ).in_sentences()
    numbers = {label: number for number, label in enumerate(LABELS)} | {"": UNKNOWN}
    tags = np.array([numbers[tag] for sentence in sentences for _, tag in sentence], np.int32)
    blank = TemplateCRF(LABELS, [cells for cells in TEMPLATES if cells not in NEEDLESS])
    return blank.trained(classes.columns(tokens), tokens.bounds, tags, TRAINING, min_freq=3)


def main():
    chosen = options(__doc__, Tagger.kind)
    entries = read_entries(chosen.data, chosen.cache)
    raw = model_labelled(chosen.data, chosen.cache, entries, GOLD_PARTS)
    gold = list(gold_sentences(chosen.data, chosen.cache, GOLD_PARTS))
    classes = word_classes(raw + gold[: len(gold) // 3], entries)
    crf = train([*raw, *decorated(raw, DECORATED), *gold], classes)
    tagging = CrfTagging(classes, crf.pruned(most=MOST_FEATURES))
    Tagger(tagger_file(tagging, LABELS, "crf", "upos")).save(chosen.output)


if __name__ == "__main__":
    main()
