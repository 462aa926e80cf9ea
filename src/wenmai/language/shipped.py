"""What the segmenter, the tagger and the name finder share, as estimators."""

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Self

from wenmai.estimator import Estimator
from wenmai.files.models import SHIPPED, Stored, load_stored
from wenmai.files.options import ReadOptions

if TYPE_CHECKING:
    from pandas import DataFrame


class ShippedEstimator(Estimator):
    """An estimator that starts as the shipped model of its kind, or as the `model` it is given."""

    # The function that turns a file's content into the object that does the work.
    _restore: ClassVar[Any]
    _stored: Stored

    @classmethod
    def _open(cls, model: str | Path | Stored | None) -> tuple[Stored, Any]:
        """Return the content of the file `model`, and what `_restore` makes of it."""
        if model is None:
            return cls._shipped()
        if not isinstance(model, Stored):
            model = load_stored(model, cls.kind, cls.format_version)
        return model, cls._restore(model)

    @classmethod
    @cache
    def _shipped(cls) -> tuple[Stored, Any]:
        return cls._open(SHIPPED / f"{cls.kind}.safetensors")

    def stored(self) -> Stored:
        return self._stored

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
