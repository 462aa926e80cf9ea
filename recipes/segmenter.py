"""Rebuild the shipped segmenter from raw text that two openly licensed models have cut.

Where they disagree, either cut is accepted, and the gold sentences of UD Chinese GSD tip the scale.
"""

import argparse
import re
from collections import Counter, defaultdict
from dataclasses import replace
from itertools import compress
from pathlib import Path

import numpy as np

from benchmarks.common import lines_of
from wenmai.files.models import SHIPPED, save_stored
from wenmai.language import atoms
from wenmai.language.chinese import tags
from wenmai.language.chinese.columns import plain_columns
from wenmai.language.chinese.lexicon import LONGEST_ENTRY, Entries
from wenmai.language.chinese.tags import LabelledSymbols
from wenmai.language.chinese.training import (
    TRAINING,
    bundle,
    phrases_in,
    train_labeller,
    train_plain,
)
from wenmai.language.gold import read_segmented
from wenmai.language.segmenter import Segmenter
from wenmai.language.units import Units
from wenmai.text.characters import SPACE, fold, tables
from wenmai.text.codes import bounds_of, hash_strings, pack, to_codes

# Characters to take from one file, so that no genre outweighs the rest.
SHARES = {"hans-laws.txt.gz": 250_000, "hant-transcripts.txt.gz": 1_000_000}
USUAL_SHARE = 600_000
GOLD_REPEATS = 2
FEATURES_KEPT = 300_000
# Each lexicon's column of Simplified or only spelling, and its column of counts.
LEXICONS = {"jieba-dict": (0, 1), "thuocl": (0, None), "mcbopomofo": (0, 1), "cc-cedict": (1, None)}
FRAMES = ("{}", "，他的{}和", "他也{}了。")
HAN_WORD = re.compile(f"[㐀-鿿]{{2,{LONGEST_ENTRY}}}")
UNITS_OF_TIME = to_codes("年月日时分点号")
DIGITS = (atoms.SMALL_NUMBER, atoms.YEAR, atoms.NUMBER)


def raw_lines(data):
    lines = []
    for path in sorted((data / "zh/raw").glob("*.txt.gz")):
        every = lines_of(path)
        lines += every[:: max(1, round(sum(map(len, every)) / SHARES.get(path.name, USUAL_SHARE)))]
    return lines


def simplified(lines):
    """By phrase, as the teachers expect, wherever that keeps the length."""
    from opencc import OpenCC

    convert = OpenCC("tw2s").convert
    return [new if len(new := convert(line)) == len(line) else line for line in lines]


def labelled_by(cut, lines):
    """A teacher's cut, except that a number always stands apart from its unit of time."""
    codes, bounds = pack(lines)
    solid = np.flatnonzero(tables().classes[codes] != SPACE)
    firsts = bounds_of(len("".join(word.split())) for words in cut for word in words)
    assert firsts[-1] == len(solid), "the teacher changed the text"
    units, begins = LabelledSymbols.at(Units.of(codes, bounds), solid[firsts[firsts < len(solid)]])
    dates = np.isin(units.symbols, UNITS_OF_TIME) & np.isin(np.roll(units.symbols, 1), DIGITS)
    return LabelledSymbols(units, begins | dates)


def joined(parts):
    """For training only: offsets and texts still count within each part."""
    symbols, starts, rules, _, texts = map(
        np.concatenate, zip(*(part.units for part in parts), strict=True)
    )
    bounds = bounds_of(np.concatenate([np.diff(part.units.bounds) for part in parts]))
    begins = np.concatenate([part.begins for part in parts])
    return LabelledSymbols(Units(symbols, starts, rules, bounds, texts), begins)


def lexicon(data, teacher):
    """Listed words that the teacher keeps whole, and the well-known phrases that it never does.

    Trust grows with the teacher's steadiness, and with a word's sources.
    """
    sources, counts = Counter(), defaultdict(int)
    for name, (column, count_column) in LEXICONS.items():
        rows = [line.split("\t") for line in lines_of(data / f"zh/lexicon/{name}.tsv.gz")]
        words = fold("\n".join(row[column] for row in rows)).split("\n")
        sources.update(filter(HAN_WORD.fullmatch, dict.fromkeys(words)))
        for word, row in zip(words, rows, strict=True):
            if count_column and row[count_column].isdigit():
                counts[word] = max(counts[word], int(row[count_column]))
    words = sorted(sources, key=lambda word: (-counts[word], word))
    whole = sum(
        np.array(
            [
                w in cut
                for w, cut in zip(words, teacher(list(map(frame.format, words))), strict=True)
            ]
        )
        for frame in FRAMES
    )
    standing = np.array([(sources[w] > 1 or counts[w] >= 20) + (sources[w] > 2) for w in words])
    trust = np.where(whole < len(FRAMES), 1, 2 + standing)
    entries = Entries(*pack(list(compress(words, whole))), trust[whole > 0].astype(np.uint8))
    return entries, list(compress(words, (whole == 0) & (standing > 0)))


def taught(data, pkuseg_folder):
    import spacy_pkuseg
    import wapic

    first = wapic.Segmenter().segment_batch
    second = spacy_pkuseg.pkuseg(str(pkuseg_folder), user_dict=None).cut
    lines = raw_lines(data)
    converted = simplified(lines)
    cuts = first(converted), list(map(second, converted))
    return [labelled_by(cut, lines) for cut in cuts], *lexicon(data, first)


def distil(data, teachers, entries, phrases):
    gold = [
        LabelledSymbols.of(read_segmented(data / "zh/ud/gsd-train-rebuilt.conllu.gz"))
    ] * GOLD_REPEATS
    texts = [joined([teacher, *gold]) for teacher in teachers]
    units = texts[0].units
    acceptable = np.any([np.eye(len(tags.NAMES), dtype=bool)[text.tags] for text in texts], axis=0)
    columns = plain_columns(units, entries.lexicon())
    training = replace(TRAINING, epochs=2, dropout=0.15, margin=1.0)
    plain = train_plain(columns, units.bounds, acceptable, training)
    # The labeller follows the plain model, which has settled the teachers' disagreements.
    raw = teachers[0].units
    columns = columns[:, : len(raw.symbols)]
    settled = tags.STARTS_WORD[plain.predict(columns, raw.bounds, tags.allowed_tags(raw.rules))]
    labeller = train_labeller(LabelledSymbols(raw, settled), columns, replace(TRAINING, epochs=4))
    # A listed phrase that general text never uses, such as 三胎, may still be some corpus's word.
    common = np.intersect1d(hash_strings(phrases), phrases_in(LabelledSymbols(raw, settled)))
    return bundle(plain, labeller, entries, common, FEATURES_KEPT)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument(
        "--pkuseg",
        type=Path,
        required=True,
        help="the folder tokenizer/pkuseg_model of spaCy's zh_core_web_sm 3.8.0",
    )
    options = parser.parse_args()
    model = distil(options.data, *taught(options.data, options.pkuseg))
    save_stored(SHIPPED / "segmenter.safetensors", Segmenter.kind, Segmenter.format_version, model)


if __name__ == "__main__":
    main()
