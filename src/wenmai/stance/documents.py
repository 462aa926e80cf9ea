"""Stance on the user's files: training, judging and scoring."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from wenmai import progress
from wenmai.errors import WenmaiError
from wenmai.files.corpus_folder import CATALOGUE
from wenmai.files.document import Document
from wenmai.files.options import ReadOptions
from wenmai.files.walk import Inputs
from wenmai.mining.labelled import labels_of, metadata_column, read_undated
from wenmai.stance.debate import Debate
from wenmai.stance.model import StanceModel
from wenmai.stance.posts import Posts
from wenmai.stance.scoring import cross_validation, stance_scores
from wenmai.stance.sides import SIDES, sides_of
from wenmai.stance.targets import TARGET_COLUMNS

_LABEL_COLUMNS = ("stance", "立場", "立场", "態度", "态度")
_BATCH_DOCUMENTS = 50_000


def _posts(documents: Sequence[Document]) -> Posts:
    return Posts.of([each.text for each in documents], [each.spans for each in documents])


def _targets(documents: Sequence[Document], column: str | None) -> list[str]:
    targets = metadata_column(documents, [column] if column else TARGET_COLUMNS)
    if column and documents and not any(targets):
        known = ", ".join(documents[0].metadata) or "none"
        raise WenmaiError(f"{documents[0].source} has no column {column!r}. Its others: {known}.")
    return targets


def _own_targets(documents: Sequence[Document], model: StanceModel) -> list[str]:
    return metadata_column(documents, [*filter(None, [model.target_column]), *TARGET_COLUMNS])


def _labelled(inputs: Inputs, reading: ReadOptions | None) -> tuple[list[Document], list[str]]:
    documents = list(read_undated(inputs, reading))
    labels = metadata_column(documents, () if reading and reading.label else _LABEL_COLUMNS)
    labels = labels if any(labels) else labels_of(documents)
    if unlabelled := labels.count(""):
        progress.note(f"Posts without a label, left out: {unlabelled:,}.")
    kept = [each for each, label in zip(documents, labels, strict=True) if label]
    return kept, [label for label in labels if label]


def _unlabelled(source: str | Path, reading: ReadOptions | None) -> dict[str, Any]:
    if (Path(source) / CATALOGUE).is_file():
        debate = Debate(source)
        return {"unlabelled": debate.posts, "unlabelled_targets": debate.targets}
    documents = list(read_undated([source], ReadOptions(lines=bool(reading and reading.lines))))
    return {"unlabelled": _posts(documents), "unlabelled_targets": _targets(documents, None)}


def train_stance(
    inputs: Inputs,
    output: str | Path,
    reading: ReadOptions | None = None,
    *,
    target_column: str | None = None,
    unlabelled: str | Path | None = None,
    **options: Any,
) -> pd.DataFrame:
    """Writes the model, and gives its cross-validated scores. `options` are `StanceTraining`'s."""
    from wenmai.stance.training import StanceTraining

    documents, labels = _labelled(inputs, reading)
    if unlabelled is not None:
        options |= _unlabelled(unlabelled, reading)
    model = StanceTraining(**options).fit(
        _posts(documents), labels, _targets(documents, target_column)
    )
    model.target_column = target_column
    model.save(output)
    return cross_validation(model)


def model_keywords(model: StanceModel | str | Path) -> pd.DataFrame:
    """The given or proposed keywords and their information gain, for each of a model's targets."""
    model = model if isinstance(model, StanceModel) else StanceModel.load(model)
    rows = [
        (target, lists.words[word], SIDES[lists.sides[word]], gains[word])
        for target, (lists, gains) in zip(model.targets or [""], model.keywords, strict=False)
        for word in np.lexsort((-gains, lists.sides))
    ]
    table = pd.DataFrame(rows, columns=["target", "keyword", "side", "gain"])
    return table if model.targets else table.drop(columns="target")


def evaluate_stance(
    model: StanceModel | str | Path,
    inputs: Inputs,
    reading: ReadOptions | None = None,
    details: bool = False,
) -> pd.DataFrame:
    """One row of scores; with `details`, one for each target before it."""
    model = model if isinstance(model, StanceModel) else StanceModel.load(model)
    documents, labels = _labelled(inputs, reading)
    sides = sides_of(labels, where=f"{documents[0].source}: ", own=model.labels)
    targets = _own_targets(documents, model)
    guesses = model.decide(model.probabilities(_posts(documents), targets))
    rows = [{"target": "all", **stance_scores(sides, guesses)}]
    groups = pd.Series(targets).groupby(targets).indices if details and any(targets) else {}
    for name, own in groups.items():
        rows.insert(-1, {"target": name, **stance_scores(sides[own], guesses[own])})
    return pd.DataFrame(rows)
