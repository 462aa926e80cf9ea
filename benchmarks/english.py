"""English analysis beside spaCy's small model: python -m benchmarks.english --data DIR

SPACY_PYTHON names a Python that has spaCy and en_core_web_sm. By default it is this one.
"""

import json
import os
import subprocess
import sys

import numpy as np

from benchmarks.common import lines_of, records_of, run_parts, seconds, show
from recipes.english.treebanks import dependency_sentences, tree_sentences
from wenmai.language.english import analyze, analyze_words, tag_tokens
from wenmai.language.english.tags import CHUNK_LABELS, TO_UPOS
from wenmai.language.segmenter import default_segmenter

SPACY_SPEED = """
import json, sys, time, spacy
texts, nlp = json.load(sys.stdin), spacy.load("en_core_web_sm")
list(nlp.pipe(texts[:1]))
start = time.perf_counter()
list(nlp.pipe(texts))
print(time.perf_counter() - start)
"""
SPACY_SUBJECTS = """
import json, sys, spacy
nlp, spans = spacy.load("en_core_web_sm"), []
whole = lambda w: spacy.tokens.Doc(nlp.vocab, w, sent_starts=[True] + [False] * (len(w) - 1))
for doc in nlp.pipe(map(whole, json.load(sys.stdin)), disable=["ner", "lemmatizer"]):
    found = [t for t in doc[:].root.children if "subj" in t.dep_ or t.dep_ == "expl"]
    kept = [t.i for t in (found[0].subtree if found else ()) if t.text != ","]
    spans.append([kept[0], kept[-1] + 1] if kept else [0, 0])
print(json.dumps(spans))
"""


def spacy(program, given):
    command = [os.environ.get("SPACY_PYTHON", sys.executable), "-c", program]
    done = subprocess.run(command, input=json.dumps(given), capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"spaCy did not run. Set SPACY_PYTHON.\n{done.stderr}")
    return json.loads(done.stdout)


def span_f1(right, found):
    due, given = right[:, 1] > right[:, 0], found[:, 1] > found[:, 0]
    return 200 * ((right == found).all(axis=1) & due).sum() / (due.sum() + given.sum())


def words(data):
    for name in ("ewt-test", "gum-nc-test"):
        gold = dependency_sentences(data, name)
        analysis = analyze_words(s.words for s in gold)
        tags = TO_UPOS[[tag for s in gold for tag in s.tags]]
        lemmas = np.array([lemma for s in gold for lemma in s.lemmas])
        show(f"{name}: UPOS", 100 * (analysis.upos == tags).mean(), "%")
        show(f"{name}: lemma", 100 * (lemmas == analysis.lemmas.between(0, len(tags))).mean(), "%")


def roles(data):
    gold = tree_sentences(data, "elsevier-trees")
    analysis = analyze_words(s.words for s in gold)
    right, found = (
        np.array([s.roles for s in gold]),
        analysis.roles - analysis.bounds[:-1, None, None],
    )
    peer = span_f1(right[:, 0], np.array(spacy(SPACY_SUBJECTS, [s.words for s in gold])))
    for place, role in enumerate(("subject", "predicate", "object")):
        score = span_f1(right[:, place], found[:, place])
        show(f"Elsevier: main {role}, span F1", score, **({} if place else {"spaCy": peer}))


def chunks(data):
    from wenmai.crf.chunks import count_chunks

    blocks = "\n".join(lines_of(data / "en" / "syntax" / "conll2000-test.txt.gz")).split("\n\n")
    gold = [[line.split() for line in block.split("\n") if line] for block in blocks]
    brackets = {"-LRB-": "(", "-RRB-": ")", "-LCB-": "{", "-RCB-": "}"}
    analysis = analyze_words([brackets.get(row[0], row[0]) for row in rows] for rows in gold)
    labels = [row[2] if row[2] in CHUNK_LABELS else "O" for rows in gold for row in rows]
    right = np.array(list(map(CHUNK_LABELS.index, labels)))
    kinds, *counts = count_chunks(CHUNK_LABELS, right, analysis.chunks, analysis.bounds)
    for kind, due, given, both in zip(kinds, *counts, strict=True):
        if kind in ("NP", "VP"):
            show(f"CoNLL-2000, untrained: {kind} chunks, F1", 200 * both / (due + given))


def speed(data):
    records = records_of(data / "academic" / "introductions" / "acl-before-2016.jsonl.gz")
    texts = [record["introduction"] for record in records]

    def everything(chosen):
        analysis = analyze(chosen)
        return analysis.lemmas, analysis.chunk_spans, analysis.name_spans

    def rate(chosen, time):
        return sum(len(text.split()) for text in chosen) / time / 1000

    peer = rate(texts[:60], spacy(SPACY_SPEED, texts[:60]))
    for chosen in (texts[:1], texts[:60], texts):
        ours = rate(chosen, seconds(lambda chosen=chosen: everything(chosen)))
        show(f"Analysis of {len(chosen)} introductions", ours, "thousand words/s", spaCy=peer)
    cut = default_segmenter().segment_many(texts)
    time = seconds(lambda: tag_tokens(cut.codes, cut.starts, cut.ends, cut.bounds))
    show("Tags alone", rate(texts, time), "thousand words/s")


if __name__ == "__main__":
    run_parts(__doc__, words=words, roles=roles, chunks=chunks, speed=speed)
