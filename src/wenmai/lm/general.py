"""The shipped model of general Chinese. It is stored with a byte for each probability."""

from functools import cache
from pathlib import Path

import numpy as np

from wenmai.files.models import SHIPPED, Stored, load_stored, save_stored
from wenmai.ngram.model import NgramModel
from wenmai.text.codes import bounds_of

KIND, VERSION = "compact n-gram", 1
PATH = SHIPPED / "chinese-ngrams.safetensors"
_STEP = np.float32(-1 / 32)  # In log10, so that the least probability is 1e-8.
_ROUNDED = ("scores", "backoffs")


def save_compact(model: NgramModel, path: Path) -> None:
    """The model must have fewer than 65,536 words."""
    arrays, settings = model.stored()
    for name in _ROUNDED:
        arrays[name] = np.round(arrays[name] / _STEP).clip(0, 255).astype(np.uint8)
    arrays["words"] = arrays["words"].astype(np.uint16)
    arrays["children"] = np.diff(arrays["children"]).astype(np.uint16)
    save_stored(path, KIND, VERSION, Stored(arrays, settings))


@cache
def general_chinese() -> NgramModel:
    """Character trigrams of folded text."""
    arrays, settings = load_stored(PATH, KIND, VERSION)
    arrays |= {name: arrays[name] * _STEP for name in _ROUNDED}
    arrays["words"] = arrays["words"].astype(np.int32)
    arrays["children"] = (arrays["orders"][1] + bounds_of(arrays["children"])).astype(np.int32)
    return NgramModel.restore(Stored(arrays, settings))
