"""Build the move tagger: python -m recipes.moves --data DIR"""

import argparse
from pathlib import Path

from benchmarks.common import records_of
from wenmai.academic.moves.labelled import LabelledText, read_labelled
from wenmai.academic.moves.tagger import PATH, MoveTagger
from wenmai.corpus.source import open_source

SOURCES = ("acl-2016-2018", "elife", "elsevier-ten-fields")
# Abstracts teach how authors speak of their own work without saying "we".
SAMD_MOVES = {"BAC": "BKG", "GAP": "BKG", "PUR": "OWN", "MTD": "OWN", "RST": "OWN", "CTN": "OWN"}
# Patterns fire most where a move begins, so they understate how long the two long moves last.
PERSISTENCE = 0.7


def introductions(data):
    return [data / "academic" / "introductions" / f"{name}.jsonl.gz" for name in SOURCES]


def abstracts(data):
    for record in records_of(data / "academic" / "moves" / "samd.jsonl.gz"):
        moves = [SAMD_MOVES.get(sentence["label"], "") for sentence in record["sentences"]]
        yield LabelledText([sentence["text"] for sentence in record["sentences"]], moves)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder of data sets")
    data = parser.parse_args().data
    texts = [*read_labelled(open_source(introductions(data))), *abstracts(data)]
    tagger = MoveTagger(patterns="shipped").fit(*zip(*texts, strict=True))
    for move in map(tagger.labels.index, ("BKG", "OWN")):
        tagger.model.sequence.weights.transitions[move, move] += PERSISTENCE
    tagger.save(PATH)


if __name__ == "__main__":
    main()
