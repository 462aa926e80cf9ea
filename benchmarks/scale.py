"""Ten times the usual size, awkward shapes of corpus, and faults.

Text and corpora go to the temporary folder (TMPDIR), which needs 12 GB for `tenfold`.
"""

import json
import random
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import contextmanager, suppress
from pathlib import Path

import numpy as np

import wenmai
from benchmarks.common import WENMAI, lines_of, process_cost, run_parts, seconds, show
from wenmai.corpus.writer import Writer
from wenmai.files.document import Document

MILLION = 1_000_000
FILE_SIZE = 20 * MILLION
QUERIES = {
    "info": [],
    "words": ["--top", "100"],
    "keywords": ["--top", "20", "--where", "board=b3"],
    "search": ["經濟發展"],
    "concordance": ["颱風"],
}


class Posts:
    """Random posts: runs of real words, with coined words from an endless Zipf distribution."""

    def __init__(self, data, seed=0):
        lines = [line for path in sorted(data.glob("zh/raw/*.gz")) for line in lines_of(path)[::3]]
        cut = wenmai.Segmenter().segment_many(lines)
        words = [word for n in range(len(lines)) for word in cut[n]]
        self.words = np.array([f"{word} " if word.isascii() else word for word in words], object)
        self.letters = np.array([c for c, _ in Counter("".join(lines)).most_common(3000)[100:]])
        self.random, self.made = np.random.default_rng(seed), 0

    def coined(self, count):
        ranks = self.random.zipf(1.2, count).astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15)
        parts = [self.letters[(ranks >> np.uint64(n)) % len(self.letters)] for n in (8, 24, 40)]
        return np.char.add(np.char.add(parts[0], parts[1]), parts[2])

    def texts(self, characters, words_each=60):
        while characters > 0:
            starts = self.random.integers(len(self.words) - 4, size=60_000)
            words = self.words[(starts[:, None] + np.arange(4)).ravel()]
            words[::50] = self.coined(len(words[::50]))
            words, place = words.tolist(), 0
            for length in self.random.geometric(1 / words_each, len(words) // words_each).tolist():
                if characters > 0 and (text := "".join(words[place : place + length])):
                    yield text
                    characters, place = characters - len(text), place + length

    def save(self, path, texts):
        with path.open("w", encoding="utf-8") as stream:
            for text in texts:
                number = self.made = self.made + 1
                day = f"2024-{number % 12 + 1:02}-{number % 28 + 1:02}"
                row = {"id": f"p{number}", "date": day, "board": f"b{number % 7}", "text": text}
                stream.write(json.dumps(row, ensure_ascii=False) + "\n")
        return path


@contextmanager
def scratch():
    with tempfile.TemporaryDirectory() as folder:
        yield Path(folder)


def cost(what, *arguments):
    """Shows wall seconds, CPU seconds and peak memory. Returns the first two."""
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    wall, peak = process_cost(WENMAI, *arguments)
    cpu = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
    show(what, wall, "s", cpu_s=cpu, peak_MB=peak)
    return wall, cpu


def mine(what, source, corpus, *options):
    return cost(what, "mine", source, "-o", corpus, "--no-report", *options)


def queries(corpus, names=QUERIES):
    for name in names:
        cost(f"  {name}", name, corpus, *QUERIES[name])


def tenfold(data):
    posts = Posts(data)
    with scratch() as folder:
        (folder / "posts").mkdir()
        files = [posts.save(folder / f"posts/{n}.jsonl", posts.texts(FILE_SIZE)) for n in range(10)]
        small = mine("20 million characters", files[0], folder / "small")
        shutil.rmtree(folder / "small")
        large = mine("200 million characters", folder / "posts", folder / "large")
        show("  times as long", large[0] / small[0], cpu=large[1] / small[1])
        size = sum(path.stat().st_size for path in (folder / "large").rglob("*"))
        show("  on disk", size / 1e9, "GB", documents=posts.made)
        queries(folder / "large")
        corpus = wenmai.Corpus(folder / "large")
        show("  search, corpus open", seconds(lambda: wenmai.search(corpus, "經濟發展")), "s")
        show("  concordance, corpus open", seconds(lambda: wenmai.concordance(corpus, "颱風")), "s")
        mine("  one more post", posts.save(folder / "one.jsonl", ["新的貼文"]), folder / "large")
        shutil.rmtree(folder / "large")
        cost("200 million, with the report", "mine", folder / "posts", "-o", folder / "large")


def long_line(data):
    chinese = "".join(Posts(data).texts(40 * MILLION)).encode()
    words = (Path(__file__).parent.parent / "docs/corpus.md").read_text("utf-8").split()
    english = " ".join(random.Random(0).choices(list(filter(str.isascii, words)), k=20 * MILLION))
    for name, text in {"Chinese": chinese, "English": english.encode()}.items():
        with scratch() as folder:
            line = text[: 100 * MILLION].decode(errors="ignore")
            (folder / "line.txt").write_text(line, "utf-8")
            mine(f"one line of 100 MB, {name}", folder / "line.txt", folder / "corpus")
            queries(folder / "corpus", ["search", "concordance"])


def many(data):
    posts = Posts(data)
    tiny = posts.texts(100 * MILLION, words_each=3)
    shapes = {
        "a million tiny documents": (next(tiny) for _ in range(MILLION)),
        "200,000 copies of one post": ["".join(posts.texts(100, words_each=3))] * 200_000,
    }
    for name, texts in shapes.items():
        with scratch() as folder:
            source = posts.save(folder / "posts.jsonl", texts)
            mine(name, source, folder / "corpus")
            mine("  mined again", source, folder / "corpus")
            queries(folder / "corpus", ["search"])
            cost("  report", "report", folder / "corpus")


def additions(data):
    texts = Posts(data).texts(MILLION)
    with scratch() as folder:
        times, most = [], 0
        for number in range(1000):
            start = time.perf_counter()
            with Writer(folder, create=True) as writer:
                writer.add([Document(str(number), next(texts), origin=str(number))])
            times.append(time.perf_counter() - start)
            most = max(most, len(writer.catalogue.shards))
        first, last = np.median(times[:100]), np.median(times[-100:])
        show("a thousand one-post additions", sum(times), "s", first=first, last=last)
        corpus = wenmai.Corpus(folder)
        show("  shards", len(corpus.snapshot.shards), most=most, documents=len(corpus))


# It says when it has its code loaded, so that the kills fall on the work and not on imports.
VICTIM = """
import os, sys, wenmai
from wenmai.corpus import writer
writer.SHARD_SIZE = 20_000
def change(corpus, step):
    if step.endswith(".jsonl"):
        wenmai.mine([step], corpus, report=False)
    else:
        wenmai.edit_words(corpus, add=[step])
change(sys.argv[1] + ".warm", sys.argv[2])
for line in sys.stdin:
    if not (child := os.fork()):
        print(os.getpid(), flush=True)
        change(*line.split())
        os._exit(0)
    print(os.waitpid(child, 0)[1], flush=True)
"""


def state(path):
    corpus = wenmai.Corpus(path)
    words = wenmai.words(corpus)
    return corpus.ids(corpus.numbers), corpus.segmenter.words, words["count"].tolist()


def kills(data):
    """Each step runs whole on one corpus, and is killed at a random moment on its twin."""
    import psutil

    posts, chance, outcomes = Posts(data), random.Random(0), Counter()
    with scratch() as folder:
        seed = posts.save(folder / "first.jsonl", posts.texts(50_000))
        twin, corpus = folder / "twin", folder / "corpus"
        command = [sys.executable, "-c", VICTIM, corpus, seed]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        with subprocess.Popen(command, **pipes) as parent:

            def run(path, step, seconds=None):
                print(path, step, file=parent.stdin, flush=True)
                child, start = psutil.Process(int(parent.stdout.readline())), time.perf_counter()
                if seconds is not None:
                    time.sleep(seconds)
                    with suppress(psutil.NoSuchProcess):
                        child.kill()
                return int(parent.stdout.readline()), time.perf_counter() - start

            run(twin, seed), run(corpus, seed)
            before = state(twin)
            while outcomes["before the commit"] + outcomes["after it"] < 100:
                step = chance.choice(["的人", "了一", "是在"]) + chance.choice(posts.letters)
                if outcomes.total() % 2:
                    step = posts.save(folder / f"{posts.made}.jsonl", posts.texts(8_000))
                _, duration = run(twin, step)
                status, _ = run(corpus, step, chance.uniform(0, duration))
                found, after = state(corpus), state(twin)
                assert found in (before, after), "a kill left a state that was never committed"
                moment = "after it" if found == after else "before the commit"
                outcomes[moment if status else "too late"] += 1
                assert not run(corpus, step)[0] and state(corpus) == after, "the next run failed"
                before = after
            parent.stdin.close()
        named = wenmai.Corpus(corpus).snapshot.catalogue.files()
        files = len(list(corpus.glob("data/*"))) - len(named)
        show("kills that lost nothing", 100, stray_files=files, **outcomes)


if __name__ == "__main__":
    parts = tenfold, long_line, many, additions, kills
    run_parts(__doc__, **{part.__name__: part for part in parts})
