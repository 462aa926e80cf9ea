"""Build the shipped name finder, from model-labelled text and invented sentences."""

import numpy as np

from recipes.tagging import name_words as known
from recipes.tagging.gazetteer import divisions, read_entries, trusted_names
from recipes.tagging.name_labels import KINDS as SHORT_KINDS
from recipes.tagging.name_labels import label_names
from recipes.tagging.name_samples import Inventor
from recipes.tagging.sources import OTHERS, WIKIPEDIA, asked, options, raw_sentences
from recipes.tagging.teachers import lac_scores, wapic_begins
from wenmai.crf.model import TemplateCRF
from wenmai.crf.online import Training
from wenmai.language.segmenter import Segmenter
from wenmai.language.tagging import name_model as names
from wenmai.language.tagging.classes import (
    DETAIL,
    FIRST_CLASS,
    LAST_CLASS,
    MAJOR,
    STEM_CLASS,
    WordClasses,
)
from wenmai.language.tagging.name_model import AHEAD, AHEAD_STEPS, BEHIND, PHRASE, SECOND
from wenmai.language.tagging.names import NameFinder
from wenmai.language.tagging.spelling import FIRST, FIRST_2, LAST, LAST_2, LENGTH, SHAPE, WORD
from wenmai.language.tagging.tokens import TaggerTokens
from wenmai.text.codes import bounds_of

TEMPLATES = [
    *([(0, column)] for column in (WORD, DETAIL, SECOND, FIRST_2, LAST_2, SHAPE)),
    [(0, FIRST), (0, LENGTH)],
    [(0, LAST), (0, LENGTH)],
    [(0, FIRST)],
    [(0, LAST)],
    [(0, MAJOR), (0, PHRASE)],
    [(0, FIRST_CLASS), (0, LAST_CLASS), (0, LENGTH), (0, MAJOR)],
    [(0, STEM_CLASS), (0, LAST)],
    [(0, AHEAD), (0, MAJOR)],
    [(0, AHEAD_STEPS), (0, BEHIND), (0, MAJOR)],
    [(0, BEHIND), (0, WORD)],
    *([(offset, WORD)] for offset in (-2, -1, 1, 2)),
    [(-1, DETAIL)],
    [(1, DETAIL)],
    [(-1, WORD), (0, WORD)],
    [(0, WORD), (1, WORD)],
    [(-1, WORD), (0, MAJOR)],
    [(0, MAJOR), (1, WORD)],
    [(-1, MAJOR), (0, MAJOR), (1, MAJOR)],
    [(-2, MAJOR), (-1, MAJOR), (0, MAJOR)],
    [(0, MAJOR), (1, MAJOR), (2, MAJOR)],
    [(-1, FIRST_CLASS), (-1, LENGTH), (0, LENGTH), (0, MAJOR)],
    [(0, FIRST_CLASS), (0, LENGTH), (1, LENGTH), (1, MAJOR)],
]
TRAINING = Training(epochs=3, rate=0.05, dropout=0.25, margin=1.0)
INVENTED, VARIED = 80_000, 25_000
MOST_FEATURES = 150_000

TITLE, SURNAME, PLACE_TAIL = range(names.FUNCTION_WORD + 1, names.FUNCTION_WORD + 4)
_JIEBA_GROUPS = (
    "",
    "n",
    "v",
    "vn",
    "a",
    "m",
    "q",
    "t",
    "f",
    "s",
    "nr",
    "nrt",
    "ns",
    "nz",
    "j",
    "b",
)
_FUNCTION_TAGS = ("p", "c", "u", "uj", "ul", "uz", "ug", "r", "y", "d")


def word_classes(entries, trusted):
    trusted_class = {"PER": names.PERSON, "LOC": names.PLACE, "ORG": names.ORGANIZATION}
    majors = {word: trusted_class[kind] for word, kind in trusted.items()}
    for words, major in [
        (known.SURNAMES[:150], SURNAME),
        (known.PLACE_TAILS, PLACE_TAIL),
        (known.TITLES, TITLE),
        (known.COUNTRY_SIGNS + known.PROVINCE_SIGNS + "华", names.SIGN),
        (known.PLACE_HEADS, names.PLACE_HEAD),
        (known.ORGANISATION_HEADS, names.HEAD),
        (known.SCOPES, names.SCOPE),
        (known.COUNTRIES, names.COUNTRY),
        ("的了在和与及是对于为说", names.FUNCTION_WORD),
    ]:
        majors |= dict.fromkeys(words, major)
    classes, details = {}, {}
    for word, entry in entries.items():
        if word not in majors and (len(word) > 4 or (len(word) == 4 and entry.count < 4)):
            continue
        group = _JIEBA_GROUPS.index(entry.jieba) if entry.jieba in _JIEBA_GROUPS else 16
        is_function = entry.jieba in _FUNCTION_TAGS and entry.count > 2000
        major = names.FUNCTION_WORD if is_function else PLACE_TAIL + 1 + group
        lac = entry.lac if entry.lac in (*SHORT_KINDS, "nz") else ""
        jieba = entry.jieba[:2] if entry.jieba[:2] in ("nr", "ns", "nt") else entry.count > 0
        detail = (lac, entry.sure, entry.listed[:1] == "P", entry.listed[:1] in ("L", "d"), jieba)
        classes[word] = majors.get(word, major), details.setdefault(detail, len(details) + 1)
    return WordClasses.of(classes | {w: (m, 0) for w, m in majors.items() if w not in classes})


def word_labels(tokens, offsets, found):
    rows = [
        (offset + start, offset + end, SHORT_KINDS.index(kind))
        for offset, spans in zip(offsets.tolist(), found, strict=False)
        for start, end, kind in spans
    ]
    return names.word_labels(tokens, np.array(rows))


def examples(data, cache, entries, trusted):
    texts, found = [], []
    for amounts in (WIKIPEDIA, OTHERS):
        part = raw_sentences(data, amounts)
        begins, scores = asked(wapic_begins, part, cache), asked(lac_scores, part, cache)
        texts += part
        found += label_names(part, begins, scores, entries, trusted)
    return list(zip(texts, found, strict=True))


def with_inventions(real, inventor):
    named = [example for example in real if example[1]]
    varied = [inventor.varied(*example) for example in inventor.random.sample(named, VARIED)]
    return real + varied + [inventor.sentence() for _ in range(INVENTED)]


def segmented(texts):
    cut = Segmenter().segment_many(texts)
    return TaggerTokens.checked(cut.codes, cut.starts, cut.ends, cut.bounds)


def prepared(labelled, classes):
    texts, found = zip(*labelled, strict=True)
    tokens = segmented(texts)
    labels = word_labels(tokens, bounds_of(map(len, texts)), found)
    return names.name_columns(tokens, classes), tokens.bounds, labels


def train(labelled, classes):
    blank = TemplateCRF(names.LABELS, TEMPLATES, names.legal_transitions())
    crf = blank.trained(*prepared(labelled, classes), TRAINING, min_freq=3)
    return names.EntityModel(classes, crf.pruned(most=MOST_FEATURES))


def main():
    chosen = options(__doc__, NameFinder.kind)
    entries = read_entries(chosen.data, chosen.cache)
    trusted = trusted_names(entries)
    real = examples(chosen.data, chosen.cache, entries, trusted)
    labelled = with_inventions(real, Inventor(entries, trusted, divisions(chosen.data)))
    model = train(labelled, word_classes(entries, trusted))
    NameFinder(model.stored()).save(chosen.output)


if __name__ == "__main__":
    main()
