"""Build the English models: python -m recipes.english --data DIR"""

import argparse
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np

from recipes.english import phrase_features, word_features
from recipes.english.lemmas import train_lemmatizer
from recipes.english.plain import masc_tags, plain_words, word_clusters
from recipes.english.treebanks import dependency_sentences, tree_sentences, with_hyphens_joined
from wenmai.crf.model import TemplateCRF
from wenmai.crf.online import Training
from wenmai.files.models import Stored, nest, save_stored
from wenmai.language.english import phrases, tagging
from wenmai.language.english.tags import CHUNK_LABELS, TAGS
from wenmai.language.tagging.classes import WordClasses, held_out_columns
from wenmai.language.tagging.spelling import WORD
from wenmai.language.tagging.tokens import TaggerTokens
from wenmai.text.codes import owners

TRAINING = Training(epochs=10, rate=0.05, dropout=0.2, margin=2.0, tolerance=0.01)
ROLE_TRAINING = Training(epochs=8, rate=0.04, dropout=0.2, margin=0.5, tolerance=0.01)
TAG_FEATURES, CHUNK_FEATURES, ROLE_FEATURES = 100_000, 25_000, 70_000


def training_sentences(data):
    """Hyphenated words come both apart, as treebanks have them, and whole."""
    found = []
    for name in ("ewt-train", "gum-open-train"):
        for sentence in dependency_sentences(data, name):
            joined = with_hyphens_joined(sentence)
            found += [sentence] if joined.words == sentence.words else [sentence, joined]
    trees = tree_sentences(data, "craft-trees-train") + tree_sentences(data, "craft-trees-test")
    return found + [with_hyphens_joined(s) if n % 2 else s for n, s in enumerate(trees)]


def flat(sentences, field):
    return np.array([value for s in sentences for value in getattr(s, field)], np.int32)


def fit_part(blank, columns, bounds, labels, chosen, training):
    """On the sentences in a mask."""
    kept, sizes = chosen[owners(bounds)], np.diff(bounds)[chosen]
    return blank.trained(
        columns[:, kept], np.append(0, sizes.cumsum()), labels[kept], training, min_freq=2
    )


def held_out(blank, columns, bounds, labels):
    """Labels from models that never saw the sentence, for the next model to learn to doubt."""
    halves, found = np.arange(len(bounds) - 1) // 300 % 2 == 0, labels.copy()
    for chosen in (halves, ~halves):
        model = fit_part(blank, columns, bounds, labels, chosen, replace(TRAINING, epochs=2))
        others = ~chosen[owners(bounds)]
        found[others] = model.predict(columns, bounds)[others]
    return found


def states_of(sentence):
    """None where the roles are out of their usual order, as in a question."""
    subject, verb, thing = sentence.roles
    inside, following = sentence.words[slice(*subject)], sentence.words[subject[1] :][:1]
    # CRAFT often leaves a closing bracket outside its phrase.
    subject = (
        subject[0],
        subject[1] + (following == [")"] and inside.count("(") > inside.count(")")),
    )
    states = np.full(len(sentence.words), phrases.STATES.index("after" if verb[1] else "before"))
    states[: verb[0]] = phrases.STATES.index("gap" if subject[1] else "before")
    states[: subject[0]] = phrases.STATES.index("before")
    thing = thing if thing[0] == verb[1] else (0, 0)
    for (first, end), opening in zip((subject, verb, thing), phrases.ROLE_STARTS, strict=True):
        states[first:end] = opening + (np.arange(end - first) > 0)
    path = np.concatenate(([-1], states, [-1]))
    return (
        states
        if subject[1] <= verb[0] and phrase_features.LEGAL_STATES[path[:-1], path[1:]].all()
        else None
    )


def train_phrases(sentences, columns, bounds):
    blank = TemplateCRF(CHUNK_LABELS, phrase_features.CHUNK_TEMPLATES, phrase_features.LEGAL_CHUNKS)
    chunks = blank.trained(
        columns, bounds, flat(sentences, "chunks"), replace(TRAINING, epochs=3), min_freq=2
    )
    chunks = chunks.pruned(most=CHUNK_FEATURES)
    phrases.add_chunks(columns, bounds, chunks.predict(columns, bounds))
    paths = list(map(states_of, sentences))
    states = np.concatenate(
        [s.tags if p is None else p for s, p in zip(sentences, paths, strict=True)]
    )
    usual = np.array([path is not None for path in paths])
    blank = TemplateCRF(
        phrases.STATES, phrase_features.ROLE_TEMPLATES, phrase_features.LEGAL_STATES
    )
    roles = fit_part(blank, columns, bounds, states, usual, ROLE_TRAINING)
    return {"chunks": chunks, "roles": roles.pruned(most=ROLE_FEATURES)}


def save_words(tagger, sentences, forms):
    counts = Counter()
    for form, count in zip(forms.texts, np.bincount(forms.ids).tolist(), strict=True):
        counts[form] += count * form.islower()
    words = np.array(forms.texts, object)[forms.ids]
    tags = TaggerTokens.of([words.tolist()]).labelled_by(tagger.predict)
    pairs, seen = np.unique(forms.ids * np.int64(len(TAGS)) + tags, return_counts=True)
    tagged = [divmod(pair, len(TAGS)) for pair in pairs[np.argsort(-seen, kind="stable")].tolist()]
    small = [(forms.texts[form], tag) for form, tag in tagged if forms.texts[form].islower()]
    lemmas = train_lemmatizer(sentences, [pair for pair in small if pair[0].isalpha()], counts)
    tables = (*lemmas.words, *lemmas.endings)
    text = "\n".join("\t".join(f"{k}\t{v}" for k, v in sorted(t.items())) for t in tables)
    listed = Stored({"text": np.frombuffer(text.encode(), np.uint8)}, {})
    stored = nest({"tagger": tagger.stored(), "lemmas": listed})
    save_stored(tagging.PATH, tagging.KIND, tagging.VERSION, stored)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder of data sets")
    data = parser.parse_args().data
    sentences = training_sentences(data)
    forms = plain_words(data, sentences)
    clusters = word_clusters(forms, masc_tags(data))
    tokens, tags = TaggerTokens.of([s.words for s in sentences]), flat(sentences, "tags")
    columns = held_out_columns(tokens, tags, len(TAGS), parts=20, spare=2)
    columns[tagging.CLUSTER :] = clusters.find(columns[WORD])
    blank = TemplateCRF(TAGS, word_features.TEMPLATES)
    crf = blank.trained(columns, tokens.bounds, tags, TRAINING, min_freq=4).pruned(
        most=TAG_FEATURES
    )
    classes = WordClasses.counted(columns[WORD], tags, len(TAGS))
    save_words(tagging.WordTagger(classes, crf, clusters), sentences, forms)
    columns = phrases.phrase_columns(tokens, columns, held_out(blank, columns, tokens.bounds, tags))
    finder = train_phrases(sentences, columns, tokens.bounds)
    parts = {name: crf.stored(np.int8) for name, crf in finder.items()}
    save_stored(phrases.PATH, phrases.KIND, phrases.VERSION, nest(parts))


if __name__ == "__main__":
    main()
