"""Build the gazetteer: python -m recipes.addresses --data DIR"""

import argparse
import csv
import json
import re
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np

from benchmarks.common import lines_of, records_of
from wenmai.files.models import SHIPPED, Stored, save_stored
from wenmai.places.addresses.finder import AddressFinder
from wenmai.places.addresses.gazetteer import KIND, OLD_COUNTIES, VERSION, Area, Gazetteer
from wenmai.text.characters import fold

RECORD_FILES = ("health", "food_drug", "religion")
FEW_RECORDS = [("新竹縣", "五峰鄉"), ("金門縣", "烏坵鄉")]
NOT_DISTRICTS = {
    ("臺北市", "中和區"),
    ("臺中市", "工業區"),
    ("臺南市", "中區"),
    ("臺南市", "西區"),
    ("彰化縣", "褔興鄉"),
    ("屏東縣", "滿洲鄉"),
    ("花蓮縣", "鳯林鎮"),
}
AREAS = re.compile("(..[縣市])(\\w{2,3}?[區鄉鎮市])")


def shippable_records(data):
    return [
        record
        for name in RECORD_FILES
        for record in records_of(data / "places" / f"records_{name}.jsonl.gz")
    ]


def learn_districts(addresses):
    """Each county's districts, less old names and misprints."""
    counts = Counter(dict.fromkeys(FEW_RECORDS, 2))
    for address in addresses:
        match = re.match("(..[縣市])([東西南北中]區)", address) or AREAS.match(address)
        if match and match[1] not in OLD_COUNTIES:
            counts[match.groups()] += 1
    districts = {}
    for (county, name), count in counts.most_common():
        # A city has 區 and nothing else; a county has none.
        if (
            (county[-1] == "市") == (name[-1] == "區")
            and count >= 2
            and (county, name) not in NOT_DISTRICTS
        ):
            districts.setdefault((county, fold(name[:-1])), (county, name))
    return sorted(districts.values())


def learn_spellings(addresses):
    """Simplified and variant characters, with the form that Taiwan's addresses use instead."""
    counts = Counter("".join(addresses))
    usual = {}
    for character, _ in counts.most_common():
        usual.setdefault(fold(character), character)
    pairs = {
        character: usual[fold(character)]
        for character in sorted({*counts, *usual})
        if character >= "\u3400" and fold(character) in usual and fold(character) >= "\u3400"
        if counts[character] < 0.02 * counts[usual[fold(character)]]
    }
    pairs |= {"台": "臺", "褔": "福", "鳯": "鳳", "巿": "市", "ㄧ": "一"}
    return ["".join(pairs), "".join(pairs.values())]


def mainland_divisions(data):
    rows = list(csv.DictReader(lines_of(data / "places" / "cn_divisions.csv.gz")))
    children = defaultdict(list)
    for row in rows:
        children[row["parent"]].append(row)
    tree = {province["name"]: defaultdict(list) for province in children[""]}
    for province in children[""]:
        for city in children[province["code"]]:
            tree[province["name"]][city["name"]] += [row["name"] for row in children[city["code"]]]
    return tree


def learn_streets(content, addresses):
    """Parse the records with what is known so far, and list the names in them."""
    gazetteer = Gazetteer(content)
    finder = AddressFinder(gazetteer)
    index = {area: number for number, area in enumerate(gazetteer.districts)}
    roads, villages, localities = defaultdict(Counter), Counter(), Counter()
    positions = defaultdict(list)
    for text in addresses:
        for _, _, address in finder.find(text)[:1]:
            district = index.get(Area("", address.county, address.district))
            if district is None or address.district[:-1] not in text:
                continue
            villages[fold(address.village)] += 1
            localities[fold(address.locality)] += 1
            for section in {"", address.section} if address.road else ():
                roads[fold(address.road) + section][district] += 1
            positions[fold(address.road) + address.section, district].append(address.position)

    def row(road, district):
        sides = ([n for n in positions[road, district] if n and n % 2 == odd] for odd in (0, 1))
        ends = [end(side, default=0) for side in sides for end in (min, max)]
        return [district, roads[road][district], *ends]

    def has_prefix(road):
        """A hamlet or a misprint before a commoner road."""
        count = roads[road].total()
        return any(
            road[start:] in roads and roads[road[start:]].total() > count
            for start in range(2, len(road.rstrip("0123456789")) - 2)
        )

    return content | {
        "roads": {
            road: [row(road, district) for district in sorted(roads[road])]
            for road in sorted(roads)
            if not (roads[road].total() < 3 and has_prefix(road))
        },
        "villages": sorted(name for name in villages if name),
        "localities": sorted(name for name in localities if len(name) > 1),
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder of data sets")
    data = parser.parse_args().data
    addresses = sorted(
        {record["address"].replace("台", "臺") for record in shippable_records(data)}
    )
    content = {
        "districts": learn_districts(addresses),
        "spellings": learn_spellings(addresses),
        "mainland": mainland_divisions(data),
        "roads": {},
        "villages": [],
        "localities": [],
    }
    content = learn_streets(content, addresses)
    text = json.dumps(content, ensure_ascii=False, separators=(",", ":"))
    stored = Stored({"json": np.frombuffer(text.encode(), np.uint8)}, {})
    save_stored(SHIPPED / "addresses.safetensors", KIND, VERSION, stored)
    print({name: len(part) for name, part in content.items()})


if __name__ == "__main__":
    main()
