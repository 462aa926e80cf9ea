"""Build the shipped fields' phrase books: python -m recipes.fields --data DIR"""

import argparse
from dataclasses import replace
from pathlib import Path

from benchmarks.common import records_of
from wenmai.academic import Suggester
from wenmai.academic.moves.tagger import MoveTagger
from wenmai.academic.papers import Paper
from wenmai.academic.suggestions.book import shipped_path
from wenmai.academic.suggestions.counting import build_book

SOURCES = {"computer-science": "acl-2016-2018", "life-science": "elife"}
FEWEST_PAPERS = 3


def records(data, field):
    return records_of(data / "academic" / "introductions" / f"{SOURCES[field]}.jsonl.gz")


def introductions(data, field):
    return [Paper.of(record["id"], record["introduction"]) for record in records(data, field)]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder of data sets")
    data = parser.parse_args().data
    for field in SOURCES:
        papers = introductions(data, field)
        abstracts = [Paper.of(r["id"], r["abstract"] or "") for r in records(data, field)]
        book = build_book(papers + abstracts, MoveTagger(), field.replace("-", " "), FEWEST_PAPERS)
        # A draft's balance is held against introductions alone.
        Suggester(replace(book, shares=book.shares[: len(papers)])).save(shipped_path(field))
        print(f"{field}: {len(papers):,} papers, {len(book.counts):,} phrases")


if __name__ == "__main__":
    main()
