"""Stance: two keyword lists, events and labelled posts, and the trend that they give."""

import json
from typing import Any

import numpy as np
import pandas as pd

from wenmai import progress, stance
from wenmai.corpus.corpus import Corpus
from wenmai.errors import WenmaiError, require_choice
from wenmai.mining.distribution import timeline
from wenmai.stance.explanation import method_of
from wenmai.stance.sides import SIDES
from wenmai.web import notebook
from wenmai.web.asking import Ask, answers
from wenmai.web.pages.documents import SETS, listing

_LISTS = ("pro", "con", "events")
# Posts that were chosen for their doubt, and posts of a random sample, which can measure error.
_KINDS = ("labels", "coded")
_LABELS, _FORMAT = "stances.json", 1
_QUEUED, _SHOWN_CHARACTERS, _POSTS_A_PERIOD = 20, 1200, 100


def _keys(corpus: Corpus) -> np.ndarray:
    """Labels are kept by these, since a document's number changes when others come or go."""
    return np.concatenate([shard.keys for shard in corpus.snapshot.shards])


def _stored(ask: Ask) -> dict[str, Any]:
    try:
        stored = json.loads(notebook.read(ask.bench, _LABELS) or "{}")
    except json.JSONDecodeError as error:
        raise WenmaiError(f"{notebook.path_of(ask.bench, _LABELS)} is damaged: {error}.") from error
    if stored.get("format", _FORMAT) > _FORMAT:
        raise WenmaiError(f"A later wenmai wrote {_LABELS}. Upgrade wenmai.")
    return {"format": _FORMAT, "labels": {}, "coded": {}} | stored


def _labels(ask: Ask) -> dict[str, Any]:
    """Of each kind, by the number of the first document in view that a label fits."""
    corpus, stored, found = ask.corpus(), _stored(ask), {}
    keys = _keys(corpus)[corpus.numbers]
    for kind in _KINDS:
        places = np.flatnonzero(np.isin(keys, list(map(int, stored[kind]))))
        places = np.sort(places[np.unique(keys[places], return_index=True)[1]])
        found[kind] = {int(corpus.numbers[n]): stored[kind][str(keys[n])] for n in places}
    return found


def _texts(ask: Ask) -> dict[str, str]:
    return {name: notebook.read(ask.bench, f"{name}.txt") for name in _LISTS}


def _files(ask: Ask) -> dict[str, Any]:
    texts = _texts(ask).items()
    return {
        n: notebook.path_of(ask.bench, f"{n}.txt") if text.strip() else None for n, text in texts
    }


def _trend(ask: Ask) -> Any:
    debate, labels = ask.result(stance.Debate), _labels(ask)
    periods = ask.result(timeline, _POSTS_A_PERIOD)
    by = ask.text("by", periods.unit if periods else "day")

    def work() -> Any:
        progress.stage("Judging the posts")
        return debate.trend(**_files(ask), **labels, by=by)

    given = json.dumps([_texts(ask), labels])
    return ask.remember(work, debate, given, by)


def _judgement(ask: Ask) -> Any:
    """Posts without dates have no trend, but can still be judged."""
    if _is_dated(ask):
        return _trend(ask).series[0].judgement
    debate, labels, files = ask.result(stance.Debate), _labels(ask), _files(ask)

    def work() -> Any:
        progress.stage("Judging the posts")
        return debate.judge(pro=files["pro"], con=files["con"], **labels)

    return ask.remember(work, debate, json.dumps([_texts(ask), labels]))


def _is_dated(ask: Ask) -> bool:
    return not np.isnat(ask.bench.corpus().snapshot.dates).all()


def _posts(ask: Ask) -> np.ndarray:
    """The counted posts, clearest first, perhaps of one `period` and one `side`."""
    judged = _judgement(ask)
    kept = np.ones(len(judged.sides), bool)
    if _is_dated(ask):
        periods = _trend(ask).series[0].periods
        kept = periods == ask.number("period") if ask.text("period") else periods >= 0
    if side := ask.text("side"):
        require_choice("side", side, SIDES)
        kept = kept & (judged.sides == SIDES.index(side))
    rows = np.flatnonzero(kept)
    return judged.corpus.numbers[rows[np.argsort(-abs(judged.scores[rows]), kind="stable")]]


SETS["stance"] = _posts


@answers("debate")
def debate_texts(ask: Ask) -> dict[str, Any]:
    return {"texts": _texts(ask)}


@answers("debate", "POST")
def save_texts(ask: Ask) -> dict[str, Any]:
    for name in set(_LISTS) & set(ask.body):
        notebook.write(ask.bench, f"{name}.txt", ask.sent(name, str))
    return {}


@answers("trend")
def trend(ask: Ask) -> dict[str, Any]:
    """A download has a row for each post."""
    files, labels = _files(ask), _labels(ask)
    sides = {side for given in labels.values() for side in given.values()}
    if not (files["pro"] or files["con"] or sides >= set(SIDES[:2])):
        return {"periods": None}
    judged = _judgement(ask)
    # One list alone finds one side alone, which would read as support near 0 or 100%.
    if not (files["pro"] and files["con"]) and judged.model is None:
        return {"periods": None}
    if not _is_dated(ask):
        if ask.text("download"):
            return {"table": judged.table()}
        totals = {side: np.count_nonzero(judged.sides == n) for n, side in enumerate(SIDES)}
        return {"periods": None, "totals": totals, "method": list(method_of(judged))}
    found = _trend(ask)
    if ask.text("download"):
        return {"table": found.posts()}
    return {
        "periods": found.rows(),
        "unit": found.timeline.unit,
        "overall": pd.DataFrame([found.series[0].overall()]),
        "events": found.timeline.events,
        "keywords": found.keywords(),
        "method": found.method,
        "warnings": found.warnings,
    }


@answers("grown")
def grown(ask: Ask) -> dict[str, Any]:
    files = _files(ask)
    rows = stance.grow_keywords(ask.corpus(), files["pro"], files["con"], 15)
    return {"table": rows[~rows["seed"]]}


@answers("unlabelled")
def unlabelled(ask: Ask) -> dict[str, Any]:
    """The least certain posts. They are random for `kind=coded`, and while nothing can judge."""
    corpus, labels = ask.corpus(), _labels(ask)
    is_random, size = ask.text("kind") == "coded", _QUEUED + ask.number("skipped", most=10_000)
    known = {*labels["coded"], *(() if is_random else labels["labels"])}
    try:
        judged = None if is_random else _judgement(ask)
    except WenmaiError:
        judged = None  # The trend shows the cause.
    if judged is None:
        sample = stance.coding_sample(corpus, size + len(known))["document"]
        numbers = sample[~sample.isin(known)].to_numpy()
    else:
        numbers = ask.result(stance.Debate).least_certain(judged, size)["document"].to_numpy()
    done = labels["labels"] | labels["coded"]
    return {"table": listing(corpus, numbers, _SHOWN_CHARACTERS), "done": len(done)}


@answers("labels")
def labelled(ask: Ask) -> dict[str, Any]:
    """As a table that `train stance` reads."""
    labels = _labels(ask)
    given = labels["labels"] | labels["coded"]
    rows = listing(ask.corpus(), np.array(list(given), np.int64), None)
    is_random = [number in labels["coded"] for number in given]
    return {"table": rows.assign(stance=list(given.values()), random_sample=is_random)}


@answers("labels", "POST")
def label(ask: Ask) -> dict[str, Any]:
    """An empty `side` takes the label back."""
    corpus, kind, side = ask.bench.corpus(), ask.text("kind", _KINDS[0]), ask.text("side")
    require_choice("kind", kind, _KINDS)
    require_choice("side", side or SIDES[0], SIDES)
    key = str(_keys(corpus)[ask.number("doc", most=len(corpus) - 1)])
    with ask.bench.writing:
        stored = _stored(ask)
        stored[kind].pop(key, None)
        stored[kind] |= {key: side} if side else {}
        notebook.write(ask.bench, _LABELS, json.dumps(stored, indent=1))
    return {}
