"""Build the general-English reference: python -m recipes.general_english --data DIR"""

import argparse
from pathlib import Path

import numpy as np

from benchmarks.common import records_of
from recipes.fields import SOURCES, records
from wenmai.academic.expressions.reference import KIND, PATH, VERSION, ReferenceCorpus, lemma_rates
from wenmai.academic.expressions.units import NO_ROLE, LemmaUnits
from wenmai.compiled.keytable import KeyTable
from wenmai.files.models import Stored, save_stored
from wenmai.language.english import analyze

UNITS, SENTENCES = 25_000, 15_000
# A rarer lemma tells no pattern, and could tell which text a unit came from.
FEWEST_USES = 3


def general_texts(data):
    """MASC without its technical genre, the Open ANC's books, and a third of its travel guides."""
    folder = data / "en" / "general"
    masc = [r for r in records_of(folder / "masc.jsonl.gz") if "technical" not in r["genre"]]
    anc = records_of(folder / "oanc-written.jsonl.gz")
    kept = [r["text"] for n, r in enumerate(anc) if "travel" not in r["genre"] or n % 3 == 0]
    return [sentence for record in masc for sentence in record["sentences"]] + kept


def without_rare(units):
    _, numbers, counts = np.unique(units.keys, return_inverse=True, return_counts=True)
    return LemmaUnits(np.where(counts[numbers] >= FEWEST_USES, units.keys, 0), units.bounds)


def save(reference, path):
    """Write the units as numbers in a list of keys. No spelling is stored."""
    table = KeyTable()
    arrays = {"keys": reference.keys, "rates": reference.rates.astype(np.float32)}
    for role, units in reference.units.items():
        numbers = table.add(units.keys) - 1
        arrays[role] = numbers.astype(np.min_scalar_type(len(table)))
        arrays[f"{role} sizes"] = np.diff(units.bounds).astype(np.uint8)
    save_stored(path, KIND, VERSION, Stored(arrays | {"unit keys": table.keys()}, {}))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder of data sets")
    data = parser.parse_args().data
    general = ReferenceCorpus.of(analyze(general_texts(data)))
    units = {
        role: without_rare(each.sample(SENTENCES if role == NO_ROLE else UNITS))
        for role, each in general.units.items()
    }
    rates = dict(zip(general.keys.tolist(), general.rates, strict=True))
    # What two unlike fields both use is the common language of research, and no field's term.
    first, second = (
        dict(
            zip(*lemma_rates(analyze(r["introduction"] for r in records(data, field))), strict=True)
        )
        for field in SOURCES
    )
    for key in first.keys() & second.keys():
        rates[int(key)] = max(rates.get(int(key), 0), min(first[key], second[key]))
    keys = sorted(rates)
    save(ReferenceCorpus(units, np.array(keys), np.array([rates[key] for key in keys])), PATH)


if __name__ == "__main__":
    main()
