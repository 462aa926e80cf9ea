"""Part-of-speech tags and names: accuracy and speed, beside jieba, rjieba and CRFsuite."""

import json
import logging
import tempfile
import time
from collections import Counter, defaultdict
from itertools import groupby
from pathlib import Path

from benchmarks.common import WENMAI, process_cost, records_of, run_parts, seconds, show
from wenmai import Segmenter
from wenmai.language.tagging import NameFinder, Tagger, read_tagged
from wenmai.language.tagging.marked_names import mentions_of, parse_record, score_names
from wenmai.text.characters import fold

_JIEBA_KINDS = dict.fromkeys(("nr", "nrt", "nrfg"), "person") | {
    "ns": "place",
    "nt": "organization",
}
_CLUENER = {"name": "PER", "address": "LOC", "scene": "LOC"}
_CLUENER |= dict.fromkeys(("company", "government", "organization"), "ORG")


def accuracy(tagger, sentences):
    return 100 * tagger.evaluate(sentences)["accuracy"][0]


def commonest_tag(train, test):
    counts = defaultdict(Counter)
    for word, tag in (pair for sentence in train for pair in sentence):
        counts[fold(word)][tag] += 1
    best = {word: tags.most_common(1)[0][0] for word, tags in counts.items()}
    usual = Counter(best.values()).most_common(1)[0][0]
    right = [best.get(fold(word), usual) == tag for sentence in test for word, tag in sentence]
    return 100 * sum(right) / len(right)


def splits(data):
    news = read_tagged(data / "zh/sighan2005/pku-train-pd199801.pos.txt.gz")
    yield "People's Daily", news[: len(news) * 9 // 10], news[len(news) * 9 // 10 :]
    for name, train, test in [
        ("GSD", "zh/ud/gsd-train-rebuilt", "zh/ud/gsd-test"),
        ("English EWT", "en/syntax/ewt-train", "en/syntax/ewt-test"),
    ]:
        yield name, *(read_tagged(data / f"{part}.conllu.gz") for part in (train, test))


def shipped(data):
    train = read_tagged(data / "zh/ud/gsd-train-rebuilt.conllu.gz")
    closed = Tagger.train(train)
    for name in ("gsd", "gsdsimp", "pud", "cfl", "beginner"):
        test = read_tagged(data / f"zh/ud/{name}-test.conllu.gz")
        peers = {"GSD alone": accuracy(closed, test), "commonest tag": commonest_tag(train, test)}
        show(f"Shipped tagger, {name}", accuracy(Tagger(), test), "%", **peers)


def methods(data):
    for name, train, test in splits(data):
        ours = accuracy(Tagger.train(train), test)
        show(f"{name}, crf", ours, "%", **{"commonest tag": commonest_tag(train, test)})
        for method in ("claws", "volsunga"):
            ruled, plain = (
                Tagger.train(train, method=method, rules=rules) for rules in (True, False)
            )
            others = {"without rules": accuracy(plain, test), "rules": len(ruled.rules())}
            show(f"{name}, {method}", accuracy(ruled, test), "%", **others)


def _features(sentence):
    """What CRFsuite's users write: words, affixes, shape and neighbouring pairs."""
    words = ["", "", *(word.lower() for word, _ in sentence), "", ""]
    for place, (written, _) in enumerate(sentence):
        far_left, left, word, right, far_right = words[place : place + 5]
        values = [far_left, left, word, right, far_right, f"{left} {word}", f"{word} {right}"]
        values += [word[:1], word[:2], word[:3], word[-1:], word[-2:], word[-3:], word[-4:]]
        values += [left[-1:], right[:1], right[-1:], len(word), written.istitle(), word.isdigit()]
        yield [f"{number}={value}" for number, value in enumerate(values)]


def training(data):
    """Beside CRFsuite's quickest trainer, passive-aggressive, on the two treebanks."""
    from sklearn_crfsuite import CRF

    for name, train, test in list(splits(data))[1:]:
        Tagger.train(train[:9])
        start = time.perf_counter()
        tagger = Tagger.train(train)
        middle = time.perf_counter()
        peer = CRF(algorithm="pa", max_iterations=10)
        peer.fit([list(_features(s)) for s in train], [[tag for _, tag in s] for s in train])
        show(f"{name}, training", middle - start, "s", CRFsuite=time.perf_counter() - middle)
        found = peer.predict([list(_features(sentence)) for sentence in test])
        pairs = (zip(*each, strict=True) for each in zip(test, found, strict=True))
        right = [tag == guess for sentence in pairs for (_, tag), guess in sentence]
        show(f"{name}, crf", accuracy(tagger, test), "%", CRFsuite=100 * sum(right) / len(right))


def _jieba_names(texts):
    """Neighbouring parts of a person's name are joined, which helps jieba."""
    from jieba import posseg, setLogLevel

    setLogLevel(logging.ERROR)
    found = set()
    for number, text in enumerate(texts):
        start = 0
        for kind, run in groupby(posseg.cut(text), lambda pair: _JIEBA_KINDS.get(pair.flag)):
            sizes = [len(pair.word) for pair in run]
            for size in [sum(sizes)] if kind == "person" else sizes:
                found |= {(number, start, start + size, kind)} if kind else set()
                start += size
    return found


def names(data):
    finder = NameFinder()
    for name, split in (("msra", "test"), ("cluener", "dev"), ("weibo", "test")):
        records = records_of(data / f"places/ner_{name}.jsonl.gz")
        records = [record for record in records if record["split"] == split]
        for entity in (entity for record in records for entity in record["entities"]):
            entity["label"] = _CLUENER.get(entity["label"], entity["label"])
        texts, marked = zip(
            *(parse_record(json.dumps(each), name) for each in records), strict=True
        )
        ours = finder.evaluate(texts, marked, details=True)
        peer = score_names(mentions_of(texts, marked), _jieba_names(texts))
        for row, other in zip(ours.itertuples(), peer.itertuples(), strict=True):
            show(f"Names F1, {name} {split}, {row.kind}", 100 * row.f1, "%", jieba=100 * other.f1)


def speed(data):
    import rjieba
    from jieba import posseg, setLogLevel

    setLogLevel(logging.ERROR)
    texts = [row["text"] for row in records_of(data / "mining/categories/sogou/train.jsonl.gz")]
    segmenter, tagger, finder = Segmenter(), Tagger(), NameFinder()

    def rate(function, some=texts, repeats=2):
        function(some[:2])
        return sum(map(len, some)) / seconds(lambda: function(some), repeats) / 1e6

    def cut_and_tag(some):
        cut = segmenter.segment_many(some)
        return tagger.tag_tokens(cut.codes, cut.starts, cut.ends, cut.bounds)

    def peers(some):
        return {
            "rjieba": rate(lambda part: [len(rjieba.tag(text)) for text in part], some),
            "jieba": rate(lambda part: [posseg.lcut(text) for text in part], some[:60], 1),
        }

    cut, whole = segmenter.segment_many(texts), peers(texts)
    alone = seconds(lambda: tagger.tag_tokens(cut.codes, cut.starts, cut.ends, cut.bounds))
    show("tag_tokens", len(cut.starts) / alone / 1e6, "M words/s")
    show("segment_many and tag_tokens", rate(cut_and_tag), "M characters/s", **whole)
    show("NameFinder.find_many", rate(finder.find_many), "M characters/s", **whole)
    short = [text[:100] for text in texts]
    calls = rate(lambda part: [tagger.tag(segmenter.segment(text)) for text in part], short)
    show("segment and tag, 100 characters a call", calls, "M characters/s", **peers(short))
    calls = rate(lambda part: list(map(finder.find, part)), short)
    show("NameFinder.find, 100 characters a call", calls, "M characters/s")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "news.txt"
        for size in (1, len(texts)):
            path.write_text("\n".join(texts[:size]), "utf-8")
            for command in (("segment", "--pos"), ("names", "--format", "jsonl")):
                spent, _ = process_cost(WENMAI, *command, path)
                what = f"wenmai {' '.join(command)}, {path.stat().st_size / 1e6:.3f} MB"
                show(what, spent, "s")


if __name__ == "__main__":
    run_parts(
        __doc__, shipped=shipped, methods=methods, training=training, names=names, speed=speed
    )
