"""The CRF beside CRFsuite. Run `dicts` last: a child process inherits its parent's peak memory."""

import json
import subprocess
import sys
from itertools import chain
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks import crf_peer, crf_tasks
from benchmarks.common import WENMAI, process_cost, run_parts, seconds, show
from wenmai.crf.chunks import count_chunks
from wenmai.metrics import precision_recall_f1

ELASTIC = ("--algorithm", "lbfgs", "--c1", 0.1, "--c2", 0.1)


def _peer(task, model, algorithm, settings):
    """Its seconds, megabytes, seconds of training alone, and F1."""
    settings = json.dumps({"feature.possible_transitions": 1, **settings})
    cost = process_cost(sys.executable, crf_peer.__file__, *task[:2], model, algorithm, settings)
    given = [columns[-1] for columns in crf_peer.sentences(task.test)]
    found = crf_peer.tag(task.template, task.test, model)
    labels, paths = np.unique([*chain(*given, *found)], return_inverse=True)
    bounds = np.cumsum([0, *map(len, given)])
    counts = count_chunks(labels.tolist(), *paths.reshape(2, -1), bounds)
    f1 = 100 * precision_recall_f1(counts.right.sum(), counts.found.sum(), counts.given.sum())["f1"]
    return *cost, float(model.with_suffix(".seconds").read_text()), f1


def _ours(task, model, *options):
    """Seconds, megabytes and F1."""
    cost = process_cost(WENMAI, "crf", "train", *task[:2], "-o", model, *options)
    command = [WENMAI, "evaluate", model, task.test, "--format", "jsonl"]
    return *cost, 100 * json.loads(subprocess.check_output(command))["f1"]


def _race(make_task, algorithm, settings, options=(), counts=range(1, 9)):
    """From the training file to the peer's F1, at the first count of iterations to reach it."""

    def part(data):
        with TemporaryDirectory() as folder:
            task, model = make_task(data, Path(folder)), Path(folder) / "model"
            time, memory, training, target = _peer(task, model, algorithm, settings)
            for count in counts:
                chosen = (*options, "--delta", 0, "--max-iterations", count)
                runs = [_ours(task, model, *chosen)]
                if runs[0][2] >= target:
                    break
            runs += [_ours(task, model, *chosen) for _ in range(2)]
        times, memories, scores = zip(*runs, strict=True)
        print(f"{make_task.__name__}: {count} iterations against {algorithm} {settings}")
        show("  F1", scores[0], CRFsuite=target)
        show("  whole process", median(times), "s", CRFsuite=time, its_training_alone=training)
        show("  peak memory", max(memories), "MB", CRFsuite=memory)

    return part


def defaults(data):
    with TemporaryDirectory() as folder:
        for make_task in (crf_tasks.conll, crf_tasks.pku):
            task, model = make_task(data, Path(folder)), Path(folder) / "model"
            time, memory, f1 = _ours(task, model, "--min-freq", 2, "--max-iterations", 3)
            show(f"{make_task.__name__}, --min-freq 2", f1, "F1", seconds=time, megabytes=memory)
            time, memory, f1 = _ours(task, model)
            tagging, _ = process_cost(WENMAI, "crf", "tag", model, task.train)
            name = f"{make_task.__name__}, the defaults"
            show(name, f1, "F1", seconds=time, megabytes=memory, tagging_it_again=tagging)


def _race_on_dicts(name, train, test, peer):
    from wenmai.crf import CRF

    CRF().fit(*test).predict(test[0])
    ours, fitting = CRF(), seconds(lambda: peer.fit(*train), 1)
    own_fitting = seconds(lambda: ours.fit(*train))
    print(f"{name}: the defaults against {peer.algorithm}, {peer.max_iterations} iterations")
    show("  accuracy", 100 * ours.score(*test), sklearn_crfsuite=100 * peer.score(*test))
    show("  fit", own_fitting, "s", sklearn_crfsuite=fitting)
    for what, call in {
        "predict": lambda crf: crf.predict(test[0]),
        "predict_single on each": lambda crf: [crf.predict_single(x) for x in test[0]],
        "predict_marginals": lambda crf: crf.predict_marginals(test[0]),
    }.items():
        own, other = (seconds(lambda crf=crf, call=call: call(crf)) for crf in (ours, peer))
        show(f"  {what}", own, "s", sklearn_crfsuite=other)


def dicts(data):
    from sklearn_crfsuite import CRF as Peer

    with TemporaryDirectory() as folder:
        _, *parts = crf_tasks.conll(data, Path(folder))
        chunks = [crf_tasks.dicts(crf_peer.sentences(path)) for path in parts]
    _race_on_dicts("CoNLL-2000 chunks", *chunks, Peer("pa", max_iterations=10))
    train, test = (crf_tasks.dicts(crf_tasks.treebank(data, part)) for part in ("train", "test"))
    _race_on_dicts("EWT tags", train, test, Peer("pa", max_iterations=10))
    few = [part[::40] for part in train]
    _race_on_dicts("EWT tags, a 40th", few, test, Peer("pa", max_iterations=10))


if __name__ == "__main__":
    elastic = {"c1": 0.1, "c2": 0.1, "max_iterations": 80}
    run_parts(
        __doc__,
        conll=_race(crf_tasks.conll, "lbfgs", elastic, ELASTIC, range(30, 90, 10)),
        conll_pa=_race(crf_tasks.conll, "pa", {"max_iterations": 15}),
        pku=_race(crf_tasks.pku, "pa", {"feature.possible_states": 1, "max_iterations": 10}),
        pku_sparse=_race(crf_tasks.pku, "pa", {"max_iterations": 25}),
        defaults=defaults,
        dicts=dicts,
    )
