"""Train the shipped name model: python -m recipes.places --data DIR"""

import argparse
import re
from collections import Counter
from pathlib import Path
from random import Random

import numpy as np

from benchmarks.common import lines_of
from recipes import place_contexts as contexts
from recipes.addresses import shippable_records
from recipes.place_names import Inventor
from wenmai.crf.online import Training
from wenmai.files.models import SHIPPED, save_stored
from wenmai.places.addresses.finder import shipped_finder
from wenmai.places.names.features import PART_OF_SPEECH, TO_LANDMARK, Features, Lines, role_lexicon
from wenmai.places.names.labelling import NameList, allowed_labels, doubtful_tokens
from wenmai.places.names.tagger import KIND, VERSION, PlaceTagger, blank_crf
from wenmai.places.names.vocabulary import LANDMARKS
from wenmai.strings.lexicon import Lexicon
from wenmai.text.characters import fold
from wenmai.text.codes import ranges

PAGES = 26_000
WORDS = 110_000
FEATURES = 260_000
RAW_TEXTS = ("hant-transcripts", "hant-everyday-moztw", "hant-wikipedia-drcd", "hant-news-ntrex")
PARTS_OF_SPEECH = "x n v a d ns nr nt nz vn m q r p c t f s i l b j z u".split()
HAN_WORD = re.compile("[\u4e00-\u9fff]+")
SLOT = re.compile(r"\{(\w+)\}")


def tagged_words(data):
    """The commonest words of the mainland and of Taiwan, folded, with their parts of speech."""
    folder = data / "zh" / "lexicon"
    tags, shares = {}, Counter()
    for name in ("jieba-dict", "mcbopomofo"):
        rows = [
            line.split("\t")
            for line in fold("\n".join(lines_of(folder / f"{name}.tsv.gz"))).split("\n")
        ]
        rows = [row for row in rows if len(row[0]) <= 4 and HAN_WORD.fullmatch(row[0])]
        total = sum(int(row[1]) for row in rows)
        for word, count, *tag in rows:
            shares[word] += int(count) / total
            if tag:
                known = [
                    part for part in (tag[0], tag[0][:2], tag[0][0]) if part in PARTS_OF_SPEECH
                ]
                tags.setdefault(word, known[0] if known else "x")
    return {word: tags.get(word, "x") for word, _ in shares.most_common(WORDS)}


def listed_names(records):
    """Names as people write them, without the holding company or a remark in brackets."""
    names = {
        part.strip() for record in records for part in re.split("[()（）_]", record["name"])[:1]
    }
    return sorted(name for name in names if 3 <= len(name) <= 22 and "供膳" not in name)


def pools(data, records, words, sentences):
    gazetteer = shipped_finder().gazetteer
    ending = re.compile("^(..|...)(?:[牙中]醫診所|診所|藥局|[實企]業|有限|股份|食品|餐廳)")
    domains = [line.split("\t") for line in lines_of(data / "zh" / "lexicon" / "thuocl.tsv.gz")]
    entries = [line.split("\t") for line in lines_of(data / "zh" / "lexicon" / "jieba-dict.tsv.gz")]
    landmarks = tuple(fold(word) for word in LANDMARKS if len(word) > 1 or word in "寺廟館")
    counties = [area.county for area in gazetteer.districts]
    common = [word for word in list(words)[:45_000] if 2 <= len(word) <= 3]
    return {
        "stem": sorted({match[1] for record in records if (match := ending.match(record["name"]))}),
        "word": [word for word in common if words[word] in ("n", "a", "nz", "z", "vn", "x")],
        "verb": [word for word in common[:6000] if words[word] == "v"],
        "adverb": [word for word in list(words)[:4000] if words[word] in ("d", "c")],
        "idiom": [word for word, tag in words.items() if tag in ("i", "l")],
        "food": [word for word, _, domain in domains if domain == "food" and len(word) <= 4],
        "institution": [
            word
            for word, _, tag in entries
            if tag in ("nt", "ns", "nz") and 4 <= len(word) <= 12 and word.endswith(landmarks)
        ],
        "town": [
            name
            for area in gazetteer.districts
            for name in (area.district[:-1], area.district[:-1], area.district)
            if len(name) > 1
        ],
        "hamlet": sorted(name for name in gazetteer.localities if len(name) <= 3),
        "county": [county for county, _ in Counter(counties).most_common()],
        "city": [county[:-1] for county in counties],
        "road": sorted({road[:2] for road in gazetteer.roads}),
        "clause": [
            clause
            for sentence in sentences
            for clause in re.split("[，。！？；：]", sentence)
            if 4 <= len(clause) <= 18
        ],
        "year": [str(year) for year in range(1995, 2027)],
    } | {slot: fillers.split() for slot, fillers in contexts.FILLERS.items()}


class Writer:
    """Writes pages, and keeps the spans of their names, addresses and borrowed text."""

    def __init__(self, inventor, records, sentences):
        self.inventor, self.random = inventor, inventor.random
        self.sentences = sentences
        self.addresses = [record["address"] for record in records]
        self.formal = listed_names(records)
        self.informal = listed_names([record for record in records if record["kind"] == "餐飲"])
        self.patterns = {
            kind: getattr(contexts, kind).strip("\n").split("\n")
            for kind in ("TITLES", "CARDS", "PLAIN", "PROSE")
        }
        self.parts, self.size, self.pages = [], 0, []
        self.spans = {"name": [], "address": [], "borrowed": []}

    def name(self):
        draw = self.random.random()
        if draw < 0.25:
            return self.random.choice(self.formal if draw < 0.13 else self.informal)
        return self.inventor.name()

    def put(self, text, kind=None):
        if kind:
            self.spans[kind].append((self.size, self.size + len(text)))
        self.parts.append(text)
        self.size += len(text)

    def put_pattern(self, pattern, own):
        for place, part in enumerate(SLOT.split(pattern)):
            if place % 2 == 0:
                self.put(part)
            elif part in ("N", "O"):
                self.put(own if part == "N" and self.random.random() < 0.7 else self.name(), "name")
            elif part == "A":
                self.put(self.random.choice(self.addresses), "address")
            elif part in ("phone", "hours"):
                self.put("02-2345-6789" if part == "phone" else "09:00~18:00")
            else:
                self.put(self.inventor.part(part), "borrowed" if part == "clause" else None)

    def put_sentence(self, own):
        """A real sentence, with a name spliced in where one might stand."""
        sentence = self.random.choice(self.sentences)
        places = [match.end() for match in re.finditer("[在到於由與和]|前往|^|，", sentence)]
        at = self.random.choice(places)
        self.put(sentence[:at], "borrowed")
        if self.random.random() < 0.4:
            self.put_pattern(self.random.choice(("{N}", "{O}", "{O}的", "「{N}」")), own)
            at = re.compile("(?:[^，。]{2,6}?(?=[的，。是有]))?").match(sentence, at).end()
        self.put(sentence[at:], "borrowed")

    def put_page(self):
        start, own = self.size, self.name()
        kinds = self.random.choices(("CARDS", "PLAIN", "PROSE", "REAL"), (3, 5, 2, 2), k=9)
        for kind in ("TITLES", *kinds):
            if kind == "REAL":
                self.put_sentence(own)
            else:
                self.put_pattern(self.random.choice(self.patterns[kind]), own)
            if kind not in ("PROSE", "REAL") or self.random.random() < 0.6:
                self.put("\n")
        self.put("\n")
        self.pages.append(self.size - start)


def write_pages(data, count, seed=0):
    """The writer that holds the pages, and the words that the model's features read."""
    records, words = shippable_records(data), tagged_words(data)
    sentences = [
        sentence
        for name in RAW_TEXTS
        for line in lines_of(data / "zh" / "raw" / f"{name}.txt.gz")[:17_000]
        for sentence in re.findall("[^。！？]{8,70}[。！？]", line)
    ]
    inventor = Inventor(pools(data, records, words, sentences), Random(seed))
    writer = Writer(inventor, records, sentences)
    for _ in range(count):
        writer.put_page()
    return writer, words


def could_be_named(tokens):
    """Not function words, nor a phrase whose only landmark is the 場 of a word like 現場."""
    tags, places = np.divmod(tokens.columns[PART_OF_SPEECH], 4)
    is_function = np.isin(tags, [PARTS_OF_SPEECH.index(tag) + 1 for tag in "urpcdtf"])
    distances = tokens.columns[TO_LANDMARK]
    landmarks = np.arange(len(tags)) + np.maximum(np.abs(distances) - 1, 0)
    is_noun = np.isin(tags, [PARTS_OF_SPEECH.index(tag) + 1 for tag in ("ns", "nt", "nz", "nr")])
    is_common = (distances < 0) & (places[landmarks] > 0) & ~is_noun[landmarks]
    passed = np.cumsum(is_function)
    return ~is_function & ~is_common & (passed[landmarks] == passed)


def train(writer, words):
    tags = np.array([PARTS_OF_SPEECH.index(tag) + 1 for tag in words.values()])
    roles = role_lexicon(more_landmarks=NameList(writer.informal).endings())
    features = Features(Lexicon.of(list(words), tags), roles)
    tokens = features.tokens(Lines("".join(writer.parts), writer.pages, writer.spans["address"]))
    # Real text holds names that nobody marked.
    borrowed = np.zeros(writer.size, np.bool_)
    borrowed[ranges(*np.array(writer.spans["borrowed"]).T)[0]] = True
    unsure = doubtful_tokens(tokens) & borrowed[tokens.starts] & could_be_named(tokens)
    allowed = allowed_labels(tokens, *np.array(writer.spans["name"]).T, unsure)
    training = Training(epochs=4, rate=0.06, dropout=0.5)
    crf = blank_crf().trained(tokens.columns, tokens.bounds, allowed, training)
    return PlaceTagger(crf.pruned(most=FEATURES), features)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder of data sets")
    parser.add_argument("-o", "--output", type=Path, default=SHIPPED / "places.safetensors")
    options = parser.parse_args()
    save_stored(options.output, KIND, VERSION, train(*write_pages(options.data, PAGES)).stored())


if __name__ == "__main__":
    main()
