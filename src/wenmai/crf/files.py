"""The CRF's model files. One kind serves both inputs, which its `input` setting tells apart."""

from pathlib import Path

from wenmai.errors import WenmaiError
from wenmai.files.models import Stored, load_stored, save_stored

KIND, VERSION = "crf", 1
DICTS, COLUMNS = "dicts", "columns"
_OPENERS = {
    DICTS: "wenmai.crf.CRF.load",
    COLUMNS: "`wenmai crf tag` or wenmai.crf.ColumnTagger.load",
}


def save(path: str | Path, reads: str, stored: Stored) -> None:
    save_stored(path, KIND, VERSION, Stored(stored.arrays, stored.settings | {"input": reads}))


def load(path: str | Path, reads: str) -> Stored:
    stored = load_stored(path, KIND, VERSION)
    if (found := stored.settings["input"]) != reads:
        raise WenmaiError(f"{path} was trained on {found}, not {reads}. Use {_OPENERS[found]}.")
    return stored
