"""Format 1 kept the page's codebook, stance lists and labels as loose files in `workbench/`.

They are read as the analyses and columns of format 2, and the next commit stores them so.
"""

import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from wenmai.corpus.annotations import ASSIGNED, Annotations, SavedAnalysis, StoredColumn
from wenmai.corpus.columns import Column
from wenmai.corpus.shard import Shard
from wenmai.errors import WenmaiError
from wenmai.files.plain import read_text

_LABEL_COLUMNS = {"labels": "stance_labelled", "coded": "stance_sampled"}


def workbench_annotations(folder: Path, shards: Sequence[Shard]) -> Annotations:
    def read(name: str) -> str:
        path = folder / "workbench" / name
        return read_text(path) if path.is_file() else ""

    try:
        labels = json.loads(read("stances.json") or "{}")
    except json.JSONDecodeError as error:
        path = folder / "workbench" / "stances.json"
        raise WenmaiError(f"{path} is damaged: {error}. Mend it, or move it away.") from error
    columns, analyses = {}, {}
    for kind, name in _LABEL_COLUMNS.items():
        if waiting := labels.get(kind):
            # Labels were kept by a post's key, and held for the first post that has it.
            keys = (str(key) for shard in shards for key in shard.keys.tolist())
            columns[name] = StoredColumn(Column.of(waiting.pop(k, None) for k in keys), ASSIGNED)
    covers = np.ones(sum(map(len, shards)), bool)
    if (text := read("codebook.txt")).strip():
        analyses["codes"] = SavedAnalysis("codes", {"codebook": text}, covers)
    lists = {name: read(f"{name}.txt") for name in ("pro", "con", "events")}
    if columns or any(map(str.strip, lists.values())):
        analyses["stance"] = SavedAnalysis("stance", lists, covers)
    return columns, analyses
