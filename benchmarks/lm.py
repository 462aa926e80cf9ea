"""Language models and rescoring, beside KenLM.

`agreement`, `building` and `scoring` need KenLM: its Python module, and `lmplz` on the PATH.
"""

import re
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.common import WENMAI, lines_of, process_cost, records_of, run_parts, seconds, show
from wenmai.lm import LanguageModel, read_text, rescore
from wenmai.lm.names import MODELS, SETS
from wenmai.lm.nbest import read_nbest
from wenmai.ngram import NgramModel
from wenmai.ngram.arpa import read_arpa, write_arpa

LARGE_TEXT = ("academic/fulltext/*", "academic/introductions/*", "en/general/*")
LARGE_TOKENS = 10_000_000
MIXES = ("", *MODELS, *SETS)


def ptb(data, part):
    return lines_of(data / "lm" / f"ptb.{part}.txt.gz")


def lmplz(text, arpa, *options):
    command = [shutil.which("lmplz") or sys.exit("Put KenLM's lmplz on the PATH."), *options]
    return [*command, "-S", "2G", "-T", arpa.parent, "--text", text, "--arpa", arpa]


def load_kenlm(path):
    import kenlm

    config = kenlm.Config()
    config.show_progress = False
    return kenlm.Model(str(path), config)


def agreement(data):
    train, test = ptb(data, "train"), ptb(data, "test")
    tokens = sum(len(line.split()) + 1 for line in test)
    # lmplz refuses a literal <unk>.
    renamed = [line.replace("<unk>", "UNK") for line in test]
    with TemporaryDirectory() as name:
        text, ours, theirs = (Path(name) / file for file in ("text", "ours", "theirs"))
        text.write_text("\n".join(train).replace("<unk>", "UNK") + "\n")
        for order, prune in (3, ()), (5, ()), (5, (0, 0, 1)):
            what = f"PTB {order}-gram{', pruned' if prune else ''}"
            options = ["-o", order, *(["--prune", *prune] if prune else [])]
            subprocess.run(map(str, lmplz(text, theirs, *options)), check=True, capture_output=True)
            model = NgramModel.train(train, order, prune=prune)
            scores = model.score_many(test)
            peer = np.array(list(map(load_kenlm(theirs).score, renamed)))
            perplexities = 10 ** (-np.array([scores.sum(), peer.sum()]) / tokens)
            print(f"{what}: perplexity {perplexities[0]:.3f}   KenLM {perplexities[1]:.3f}")
            write_arpa(model, ours)
            gap = abs(scores - list(map(load_kenlm(ours).score, test))).max()
            show("  widest gap, KenLM reading our ARPA file", gap, "log10")
            gap = abs(peer - read_arpa(theirs).score_many(renamed)).max()
            show("  widest gap, reading KenLM's ARPA file", gap, "log10")


def strings_in(value):
    if isinstance(value, str):
        yield value
    elif isinstance(value, list | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from strings_in(item)


def large_text(data):
    """Distinct English sentences, up to ten million tokens."""
    files = [path for pattern in LARGE_TEXT for path in sorted(data.glob(pattern))]
    sentences = dict.fromkeys(
        " ".join(re.findall(r"\w+|[^\w\s\x00-\x1f]", sentence))
        for path in files
        for text in strings_in(records_of(path))
        for sentence in re.split(r"(?<=[.?!])\s+", text.lower())
    )
    sentences = list(filter(None, sentences))
    totals = np.cumsum([sentence.count(" ") + 1 for sentence in sentences])
    return sentences[: np.searchsorted(totals, LARGE_TOKENS) + 1]


def compare_builds(what, sentences, folder):
    text = folder / "text"
    text.write_text("\n".join(sentences) + "\n", "utf-8")
    peer_time, peer_memory = process_cost(*lmplz(text, folder / "peer.arpa", "-o", 5))
    (folder / "peer.arpa").unlink()
    for output in "model", "model.arpa":
        time, memory = process_cost(WENMAI, "lm", "train", text, "--order=5", "-o", folder / output)
        show(f"5-gram of {what}, to {output}", time, "s", lmplz=peer_time)
        show("  peak memory", memory, "MB", lmplz=peer_memory)


def building(data):
    with TemporaryDirectory() as name:
        compare_builds("10 million tokens", large_text(data), Path(name))


def scoring(data):
    train, test = ([s.replace("<unk>", "UNK") for s in ptb(data, p)] for p in ("train", "test"))
    with TemporaryDirectory() as name:
        folder = Path(name)
        compare_builds("PTB", train, folder)
        arpa = folder / "model.arpa"
        times = seconds(lambda: read_arpa(arpa), 2), seconds(lambda: load_kenlm(arpa), 2)
        show("Reading its ARPA file", times[0], "s", KenLM=times[1])
        model, peer = LanguageModel.load(folder / "model").ngrams, load_kenlm(arpa)
        for batch in test[:1], test[:100], test, train:
            ours = seconds(lambda batch=batch: model.score_many(batch), 5)
            theirs = seconds(lambda batch=batch: list(map(peer.score, batch)), 5)
            show(f"Scoring {len(batch):,} sentences", 1e3 * ours, "ms", KenLM=1e3 * theirs)


def mixture_speed(data):
    folder = data / "lm"
    with TemporaryDirectory() as name:
        model = Path(name) / "model"
        lists = [folder / f"librispeech.{part}-other.nbest.jsonl.gz" for part in ("test", "dev")]
        for what, *arguments in (
            (
                "Brown, --mix best",
                "train",
                folder / "brown.train.tsv.gz",
                "--mix=best",
                "-o",
                model,
            ),
            ("  its test perplexity", "perplexity", model, folder / "brown.test.tsv.gz"),
            ("LibriSpeech, 3-gram", "train", folder / "librispeech.train-text.tsv.gz", "-o", model),
            ("  tuning and rescoring", "rescore", model, lists[0], "--tune", lists[1]),
        ):
            time, memory = process_cost(WENMAI, "lm", *arguments)
            show(what, time, "s", MB=memory)


def plain_cache(model, text, per_document):
    """The perplexity of 0.9 × the model + 0.1 × a unigram cache, counted without wenmai's."""
    tokens, scores = model.token_scores(text)
    lengths = np.array([len(sentence.split()) + 1 for sentence in text.sentences])
    starts = set((np.cumsum(lengths) - lengths)[text.bounds[:-1]].tolist() if per_document else [0])
    cached = 10.0**scores
    for place, token in enumerate(tokens.tolist()):
        if place in starts:
            counts, first = Counter(), place
        else:
            cached[place] = counts[token] / (place - first)
        counts[token] += 1
    return np.exp(-np.log(0.9 * 10.0**scores + 0.1 * cached).mean())


def perplexities(data):
    train, valid, test = (
        read_text(data / "lm" / f"brown.{part}.tsv.gz") for part in ("train", "valid", "test")
    )
    plain = LanguageModel.train(train)
    show("Brown test, 3-gram", plain.perplexity(test).perplexity[0], KenLM=232.82)
    show("  0.1 × a cache of each document", plain_cache(plain, test, True))
    show("  0.1 × a cache that is never emptied", plain_cache(plain, test, False))
    for mix in MIXES[1:]:
        gated, linear = (
            LanguageModel.train(train, mix=mix, mixing=mixing, held_out=valid).perplexity(test)
            for mixing in ("gated", "linear")
        )
        show(f"  {mix}", gated.perplexity[0], linear=linear.perplexity[0])


def error_rates(data, corpus, suffix, peer, generals):
    text = read_text(data / "lm" / f"{corpus}.train-text.tsv.gz")
    test, dev = (
        read_nbest(data / "lm" / f"{corpus}.{part}{suffix}.nbest.jsonl.gz")
        for part in ("test", "dev")
    )
    for mix in MIXES:
        model = LanguageModel.train(text, mix=mix)
        for general in generals:
            what = f"{corpus} test, {mix or '3-gram'}{'' if general else ', --no-general'}"
            row = rescore(model, test, dev, general=general).summary.iloc[0]
            if mix:
                show(what, row.rescored, "%", p=row.p_value)
                continue
            others = row[["first_pass", "oracle", "change_low", "change_high", "p_value"]]
            show(what, row.rescored, "%", KenLM=peer, **others)
            untuned = rescore(model, test, general=general).summary.rescored[0]
            show("  without --tune", untuned, "%")


def aishell(data):
    error_rates(data, "aishell", "", 10.71, (True, False))


def librispeech(data):
    error_rates(data, "librispeech", "-other", 4.10, (True,))


if __name__ == "__main__":
    parts = agreement, perplexities, aishell, librispeech, building, scoring, mixture_speed
    run_parts(__doc__, **{part.__name__: part for part in parts})
