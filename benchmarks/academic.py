"""Moves, suggestions, expressions and terms: python -m benchmarks.academic --data DIR"""

import tempfile
import time
from pathlib import Path

import numpy as np

from benchmarks.common import WENMAI, process_cost, records_of, run_parts, show
from recipes.fields import FEWEST_PAPERS, SOURCES, introductions
from recipes.moves import introductions as training_files
from wenmai.academic import MoveTagger, Suggester, find_expressions
from wenmai.academic.expressions.documents import AnalysedPapers
from wenmai.academic.expressions.reference import general_english
from wenmai.academic.expressions.terms import english_terms
from wenmai.academic.moves.labelled import LabelledText
from wenmai.academic.papers import Paper
from wenmai.academic.suggestions.counting import build_book
from wenmai.academic.wording import key_of, words_of
from wenmai.ngram import NgramModel

NO_LAST_WORD = {"DT", "'s", "its", "our", "their", "his", "her", "and", "or", ",", "(", "-"}


def moves(data):
    records = records_of(data / "academic" / "moves" / "az.jsonl.gz")
    texts = [[s for s in r["sentences"] if s["intro"]] for r in records if r["fold"] >= 2]
    right = np.array([s["move"] for text in texts for s in text])
    either = np.array([s["label"] == "CTR" for text in texts for s in text])
    taggers = {"ours": MoveTagger(), "maxent": MoveTagger("maxent")}
    taggers["maxent"].fit_data(training_files(data))
    found = {
        name: np.concatenate(tagger.predict([[s["text"] for s in text] for text in texts]))
        for name, tagger in taggers.items()
    } | {"BKG": np.full(len(right), "BKG")}
    scores = {n: 100 * ((f == right) | (either & (f == "BKG"))).mean() for n, f in found.items()}
    show("AZ introductions, folds 2 to 4: accuracy", scores.pop("ours"), "%", **scores)
    for move in ("OWN", "TEX", "BKG", "DIS"):
        ours, maxent = (
            200
            * ((each == move) & (right == move)).sum()
            / ((each == move).sum() + (right == move).sum())
            for each in (found["ours"], found["maxent"])
        )
        show(f"  F1 on {move}", ours, maxent=maxent)


def abstracts(data):
    for name in ("csabstruct", "samd", "raamove"):
        parts = {"train": [], "test": []}
        for record in records_of(data / "academic" / "moves" / f"{name}.jsonl.gz"):
            columns = ([s[key] for s in record["sentences"]] for key in ("text", "label"))
            parts.get(record["split"], []).append(LabelledText(*columns))
        right = np.concatenate([text.labels for text in parts["test"]])
        tests = [text.sentences for text in parts["test"]]
        examples = list(zip(*parts["train"], strict=True))
        ours, maxent = (
            100 * (np.concatenate(MoveTagger(m).fit(*examples).predict(tests)) == right).mean()
            for m in ("sequence", "maxent")
        )
        show(f"{name}, train to test: accuracy", ours, "%", maxent=maxent)


def typing(papers, tagger):
    """Before each word: the earlier sentences, this one's words, the move, and the word."""
    for paper in papers:
        for number, move in enumerate(tagger.tag(paper.sentences)):
            draft, words = (
                "\n\n".join([*paper.sentences[:number], ""]),
                words_of(paper.sentences[number]),
            )
            yield from ((draft, words[:n], move, key_of(word)) for n, word in enumerate(words))


def next_words(data):
    tagger = MoveTagger()
    for field in SOURCES:
        papers = introductions(data, field)
        known = [paper for number, paper in enumerate(papers) if number % 10]
        cases = list(typing(papers[::60], tagger))
        lines = [" ".join(map(key_of, words_of(s))) for paper in known for s in paper.sentences]
        plain = NgramModel.train(lines, 5)
        offered = (plain.next_words(key_of(" ".join(typed)), 6) for _, typed, *_ in cases)
        hits = [
            case[-1] in [word for word, _ in best if word != "</s>"][:5]
            for case, best in zip(cases, offered, strict=True)
        ]
        print(f"{field}: {len(cases):,} words of introductions left out")
        for name, fewest in (("all phrases", 1), ("shared phrases", FEWEST_PAPERS)):
            suggester = Suggester(build_book(known, tagger, fewest_papers=fewest))
            for given, share in (("the sentence", 0), ("the draft", 1)):
                ours = [
                    word
                    in [
                        key_of(s.text)
                        for s in suggester.next_words(draft * share + " ".join([*typed, ""]), move)
                    ]
                    for draft, typed, move, word in cases
                ]
                what = f"  in the top five: {name}, given {given}"
                show(what, 100 * np.mean(ours), "%", **{"5-gram": 100 * np.mean(hits)})


def latency(data):
    records = records_of(data / "academic" / "introductions" / "acl-before-2016.jsonl.gz")
    cases = list(typing([Paper.of("", r["introduction"]) for r in records[:6]], MoveTagger()))
    suggester = Suggester()
    prefixes = {
        "after a word": lambda draft, typed, word: " ".join([*typed, ""]),
        "inside a word": lambda draft, typed, word: " ".join([*typed, word[:3]]),
        "with the draft": lambda draft, typed, word: draft + " ".join([*typed, ""]),
    }
    for name, prefix_of in prefixes.items():
        times = []
        for draft, typed, move, word in cases:
            prefix, start = prefix_of(draft, typed, word), time.perf_counter()
            suggester.suggest(prefix, move)
            times.append(1000 * (time.perf_counter() - start))
        show(
            f"Five phrases {name}: 99th percentile",
            np.quantile(times, 0.99),
            "ms",
            median=np.median(times),
        )


def terms(data):
    texts, listed = (
        records_of(data / "academic" / "terms" / f"acter-{name}.jsonl.gz")
        for name in ("texts", "terms")
    )
    for domain in ("htfl", "corp", "equi", "wind"):
        papers = [Paper.of(r["id"], r["text"]) for r in texts if r["domain"] == domain]
        ranked = english_terms(AnalysedPapers.of(papers).analysis, general_english(), 1, {})
        found = {form.lower() for term in ranked for form in term.forms}
        given = [r for r in listed if r["domain"] == domain]
        with_names, without = (
            200 * len(found & right) / (len(found) + len(right))
            for right in (
                {r["term"] for r in given if r["label"] != x} for x in ("", "Named_Entity")
            )
        )
        show(f"ACTER {domain}: F1 on terms and names", with_names, **{"terms alone": without})


def expressions(data):
    rows = find_expressions(data / "academic" / "fulltext" / "acl-500.jsonl.gz")
    for role, wanted in (("subject", "this paper"), ("frame", "however , SUBJ PRED")):
        found = rows["expression"][rows["role"] == role].tolist()
        show(f"ACL: rank of `{wanted}`", found.index(wanted) + 1)
        cut = [e for e in found if e.split()[-1] in NO_LAST_WORD or not e[0].isalnum()]
        bare = {tuple(word for word in each.split() if word[0].isalnum()) for each in found}
        show(f"  fragments in the top {len(found)}", len(cut) + len(found) - len(bare))


def commands(data):
    papers, full = data / "academic" / "papers", data / "academic" / "fulltext" / "acl-500.jsonl.gz"
    with tempfile.TemporaryDirectory() as folder:
        many, model = training_files(data)[0], Path(folder) / "model"
        for name, *words in (
            ("suggest", "suggest", "In this paper"),
            ("review, one PDF", "review", papers / "D17-1168.pdf"),
            ("moves, 2,043 introductions", "moves", many, "--format", "jsonl"),
            ("train moves, the same", "train", "moves", many, "-o", model),
            ("train suggestions, the same", "train", "suggestions", many, "-o", model),
            ("expressions, 500 whole papers", "expressions", full, "--format", "jsonl"),
        ):
            wall, megabytes = process_cost(WENMAI, *words)
            show(name, wall, "s", MB=megabytes)


if __name__ == "__main__":
    parts = (moves, abstracts, next_words, latency, terms, expressions, commands)
    run_parts(__doc__, **{part.__name__: part for part in parts})
