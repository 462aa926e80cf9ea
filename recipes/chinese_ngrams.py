"""Build the model of general Chinese: python -m recipes.chinese_ngrams --data DIR"""

import argparse
import re
from pathlib import Path

import numpy as np

from benchmarks.common import lines_of
from wenmai.files.models import Stored, save_stored
from wenmai.lm.general import KIND, PATH, ROUNDED, STEP, VERSION
from wenmai.ngram import NgramModel
from wenmai.text.characters import fold

SOURCES = (
    "hans-dialogue-kdconv",
    "hans-laws",
    "hans-news-ntrex",
    "hans-wikipedia-articles",
    "hans-wikipedia-cmrc",
    "hans-wikipedia-xquad",
    "hant-everyday-moztw",
    "hant-news-ntrex",
    "hant-transcripts",
    "hant-wikipedia-drcd",
    "mixed-everyday-tatoeba",
)
MOST_CHARACTERS = 1_500_000  # Of one source, so that none sets the model's voice.


def clauses(path):
    """Runs of Han characters, since recognisers write no punctuation."""
    lines = lines_of(path)
    step = -(-sum(map(len, lines)) // MOST_CHARACTERS)
    return re.findall("[\u4e00-\u9fff]{2,}", fold("\n".join(lines[::step])))


def save_compact(model, path):
    """Write what `general_chinese` reads. The model must have fewer than 65,536 words."""
    arrays, settings = model.stored()
    for name in ROUNDED:
        arrays[name] = np.round(arrays[name] / STEP).clip(0, 255).astype(np.uint8)
    arrays["words"] = arrays["words"].astype(np.uint16)
    arrays["children"] = np.diff(arrays["children"]).astype(np.uint16)
    save_stored(path, KIND, VERSION, Stored(arrays, settings))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder of data sets")
    folder = parser.parse_args().data / "zh" / "raw"
    text = dict.fromkeys(c for name in SOURCES for c in clauses(folder / f"{name}.txt.gz"))
    model = NgramModel.train(list(text), 3, "character")
    save_compact(model, PATH)
    print(
        f"{sum(map(len, text)):,} characters, {model.counts} n-grams, {PATH.stat().st_size:,} bytes"
    )


if __name__ == "__main__":
    main()
