"""The shipped model of general Chinese. It is stored with a byte for each probability."""

from functools import cache

import numpy as np

from wenmai.files.models import SHIPPED, Stored, load_stored
from wenmai.ngram.model import NgramModel
from wenmai.text.codes import bounds_of

KIND, VERSION = "compact n-gram", 1
PATH = SHIPPED / "chinese-ngrams.safetensors"
STEP = np.float32(-1 / 32)  # In log10, so that the least probability is 1e-8.
ROUNDED = ("scores", "backoffs")


@cache
def general_chinese() -> NgramModel:
    """Return character trigrams of folded text."""
    arrays, settings = load_stored(PATH, KIND, VERSION)
    arrays |= {name: arrays[name] * STEP for name in ROUNDED}
    arrays["words"] = arrays["words"].astype(np.int32)
    arrays["children"] = (arrays["orders"][1] + bounds_of(arrays["children"])).astype(np.int32)
    return NgramModel.restored(Stored(arrays, settings))
