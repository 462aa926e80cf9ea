"""What the segmenter, the tagger and the name finder share, as estimators."""

from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from wenmai.estimator import Estimator
from wenmai.files.models import SHIPPED, Stored, load_stored
from wenmai.files.options import ReadOptions

if TYPE_CHECKING:
    from pandas import DataFrame


class ShippedEstimator(Estimator):
    """An estimator that starts as the shipped model of its kind, or as the `model` it is given."""

    @classmethod
    def read(cls, model: str | Path | Stored | None) -> Stored:
        """Return the content of the file `model`, or by default of the shipped file."""
        if isinstance(model, Stored):
            return model
        path = SHIPPED / f"{cls.kind}.safetensors" if model is None else model
        return load_stored(path, cls.kind, cls.format_version)

    @classmethod
    def restored(cls, stored: Stored) -> Self:
        return cls(stored)  # type: ignore[call-arg]

    def evaluate_data(
        self, data: Any, reading: ReadOptions | None = None, *, details: bool = False
    ) -> "DataFrame":
        """Return the scores, or `details`, on each file of `data`, read as `reading` says."""
        import pandas as pd

        files, score = [data] if isinstance(data, str | Path) else data, super().evaluate_data
        tables = [score([file], reading, details=details) for file in files]
        rows = pd.concat(tables, keys=list(map(str, files)), names=["data", None])
        return rows.reset_index("data").reset_index(drop=True)
