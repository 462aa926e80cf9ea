"""Addresses, names and pairing: python -m benchmarks.places --data DIR [PART...]"""

import json
import os
import tarfile
import tempfile
import time
from pathlib import Path
from random import Random

import lxml.html

from benchmarks.common import WENMAI, process_cost, records_of, run_parts, seconds, show
from wenmai import open_source
from wenmai.files.log import ReadLog
from wenmai.places import (
    Address,
    NameModel,
    find_places,
    parse_address,
    train_places,
)
from wenmai.places.names.labelling import NameList
from wenmai.places.pages.inputs import open_pages, page_inputs
from wenmai.places.scoring import is_right, judge, overall_scores, read_labels
from wenmai.text.characters import fold
from wenmai.text.codes import to_codes

DEVELOPMENT_SITES = {
    "ankecare",
    "huashan",
    "ntpc-library",
    "tainan-gov",
    "tcoc",
    "travelking",
    "tripitta",
}
PARTS = "county town village neighborhood road section lane alley sub_alley number".split()
PAGES = 10_000


def records(data, *names):
    return [
        row for name in names for row in records_of(data / "places" / f"records_{name}.jsonl.gz")
    ]


def real_pages(data):
    items = page_inputs(open_source(data / "places" / "pages.tar.gz"), ReadLog())
    pages = open_pages(items, ReadLog())
    return {"/".join(page.document.source.split("/")[-2:]): page for page in pages}


def label_groups(data):
    labels = read_labels(data / "places" / "gold.jsonl")
    return {
        "all sites": labels,
        "development sites": [page for page in labels if page.site in DEVELOPMENT_SITES],
        "other sites": [page for page in labels if page.site not in DEVELOPMENT_SITES],
    }


def is_parsed(reference):
    """Each part that the input holds must be right, and so must any that was filled in."""
    text = reference["input"].replace("台", "臺")
    parts = (parse_address(text) or Address())._asdict()
    parts["town"] = parts["district"]
    held = {"town": reference["town"], "village": reference["village"], "neighborhood": "鄰"}
    return all(
        parts[part] == reference[part] or (not parts[part] and held.get(part, "") not in text)
        for part in PARTS
    )


def parses(data):
    references = records_of(data / "places" / "tw_address_parses.jsonl.gz")
    for name, rows in (
        ("all", references),
        ("even rows", references[::2]),
        ("odd rows", references[1::2]),
    ):
        show(
            f"addresses with every part right, {name}",
            100 * sum(map(is_parsed, rows)) / len(rows),
            "%",
        )
    for part, field in (("county", "county"), ("town", "district")):
        rows = [row for row in references if row[part] in row["input"]]
        parsed = [
            parse_address(row["input"].replace(row[part], "", 1)) or Address() for row in rows
        ]
        filled = [(getattr(ours, field), row[part]) for ours, row in zip(parsed, rows, strict=True)]
        verdicts = [ours == right for ours, right in filled if ours]
        show(f"{field} left out: filled in", 100 * len(verdicts) / len(rows), "%")
        show(f"{field} left out: right where filled in", 100 * sum(verdicts) / len(verdicts), "%")
    verdicts = []
    for row in records_of(data / "places" / "cn_address_parsing.jsonl.gz"):
        spans = {
            one["label"].lower(): row["text"][one["start"] : one["end"]] for one in row["entities"]
        }
        if row["split"] == "test" and "road" in spans and spans.get("roadno", "").endswith("号"):
            ours = parse_address(row["text"]) or Address()
            right = parse_address(f"北京市{spans['road']}{spans['roadno']}")
            verdicts.append(bool(right) and ours.door == right.door)
    show("mainland addresses with road and number right", 100 * sum(verdicts) / len(verdicts), "%")


def pairing(data):
    pages = data / "places" / "pages.tar.gz"
    found = {method: find_places(pages, method=method) for method in ("evidence", "published")}
    for group, labels in label_groups(data).items():
        ours, published = (overall_scores(judge(rows, labels)).iloc[0] for rows in found.values())
        show(f"addresses found, F1, {group}", ours["address_f1"])
        for score in ("pairing_accuracy", "detail_accuracy"):
            show(
                f"{score.replace('_', ' ')}, {group}", ours[score], published_rules=published[score]
            )


def names(data):
    from recipes import places as recipe

    writer, _ = recipe.write_pages(data, recipe.PAGES)
    written = fold("".join(writer.parts))
    trained_on = {written[start:end] for start, end in writer.spans["name"]} | set(
        map(fold, writer.formal)
    )
    texts = {name: f"{page.title}\n{page.text}\n" for name, page in real_pages(data).items()}
    found = dict(zip(texts, NameModel().predict(texts.values()), strict=True))
    for group, labels in label_groups(data).items():
        verdicts = {}
        for page in labels:
            for _, right in page.pairs:
                if right and not trained_on & set(map(fold, right)):
                    is_found = any(is_right(name, right) for name in found[page.page])
                    verdicts[right[0]] = verdicts.get(right[0]) or is_found
        show(
            f"unlisted names found, of {len(verdicts)}, {group}",
            100 * sum(verdicts.values()) / len(verdicts),
            "%",
        )
    tagged = sum(len(name) for page in found.values() for name in page)
    show(
        "the pages' characters that are taken for names",
        100 * tagged / sum(map(len, texts.values())),
        "%",
    )


def partial(data):
    """Half the names in some generated lists are given to `train places`; the test has others."""
    shops = Random(0).sample(records(data, "cram_schools", "factories", "familymart"), 3000)
    cards = [
        f"<h3>{shop['name']}</h3><p>{shop['address']}</p><p>查看更多</p>" for shop in shops[:2000]
    ]
    with tempfile.TemporaryDirectory() as folder:
        for first in range(0, len(cards), 20):
            # Two names side by side, so that an unlisted one falls within a listed one's sample.
            others = "".join(f"<li>{shop['name']}" for shop in shops[first : first + 20])
            page = f"<html><body>{''.join(cards[first : first + 20])}<ul>{others}</ul></html>"
            Path(folder, f"{first}.html").write_text(page, "utf-8")
        listed = [shop["name"] for shop in shops[:2000:2]]
        scores = []
        for is_partial in (True, False):
            model = train_places(folder, listed, partial_labels=is_partial)
            found = set(model.predict(["\n".join(shop["name"] for shop in shops[2000:])])[0])
            scores.append(sum(shop["name"] in found for shop in shops[2000:]) / 10)
    show(
        "new names found, trained with half the list",
        scores[0],
        "%",
        without_partial_labels=scores[1],
    )


def many_names(data, count):
    """Real names, and their beginnings joined to others' ends."""
    random = Random(0)
    real = [
        row["name"]
        for row in records(data, "health", "food_drug", "religion", "cram_schools", "factories")
    ]
    made = dict.fromkeys(real)
    while len(made) < count:
        made[
            random.choice(real)[: random.randint(2, 4)]
            + random.choice(real)[-random.randint(2, 6) :]
        ] = None
    return list(made)


def labelling(data):
    import ahocorasick

    listed, random = many_names(data, 700_000), Random(1)
    lines = "\n".join(page.text for page in real_pages(data).values()).split("\n")
    text = "\n".join(
        line + (random.choice(listed) if random.random() < 0.1 else "") for line in lines * 20
    )

    def automaton():
        built = ahocorasick.Automaton(ahocorasick.STORE_LENGTH)
        for name in folded_names:
            built.add_word(name)
        built.make_automaton()
        return built

    ours = NameList(listed)
    ours.find(text[:100])
    # The peer is handed folded names and text; wenmai's times include the folding.
    folded_names, folded = ours.names, fold(text)
    start = time.perf_counter()
    theirs = automaton()
    building = time.perf_counter() - start
    show(
        "taking in 700,000 names", seconds(lambda: NameList(listed), 1), "s", pyahocorasick=building
    )
    matches = sum(1 for _ in theirs.iter(folded))
    assert matches == len(ours.lexicon.find(to_codes(folded)).starts)
    show(
        f"labelling {len(text) / 1e6:.1f} million characters",
        seconds(lambda: ours.find(text)),
        "s",
        pyahocorasick=seconds(lambda: list(theirs.iter(folded)), 1),
        pyahocorasick_longest=seconds(lambda: list(theirs.iter_long(folded)), 1),
    )


def write_pages(data, folder, count):
    """The real HTML pages over and over, each time with other names and addresses in them."""
    with tarfile.open(data / "places" / "pages.tar.gz") as archive:
        pages = {
            "/".join(member.name.split("/")[-2:]): archive.extractfile(member).read().decode()
            for member in archive
            if member.name.endswith(".html")
        }
    lines = (data / "places" / "gold.jsonl").read_text("utf-8").splitlines()
    labels = {row["page"]: row["pairs"] for row in map(json.loads, lines)}
    random, shops = Random(0), records(data, "cram_schools", "familymart")
    for number in range(count):
        name = sorted(pages)[number % len(pages)]
        page = pages[name]
        for pair in labels.get(name, []):
            shop = random.choice(shops)
            page = page.replace(pair["address"], shop["address"])
            page = page.replace(pair["name"], shop["name"]) if pair["name"] else page
        path = Path(folder, name.split("/")[0], f"{number}.html")
        path.parent.mkdir(exist_ok=True)
        path.write_text(page, "utf-8")


def lxml_texts(folder):
    parser = lxml.html.HTMLParser(encoding="utf-8")
    for path in Path(folder).rglob("*.html"):
        lxml.html.document_fromstring(path.read_bytes(), parser).text_content()


def processor_seconds():
    return sum(os.times()[:4])


def speed(data):
    with tempfile.TemporaryDirectory() as folder:
        write_pages(data, folder, PAGES)
        find_places(next(Path(folder, "travelking").iterdir()))
        peer = seconds(lambda: lxml_texts(folder), 1)
        start = processor_seconds()
        show(f"{PAGES:,} pages, Python", seconds(lambda: find_places(folder), 1), "s", lxml=peer)
        show(f"{PAGES:,} pages, Python, time of all cores", processor_seconds() - start, "s")


def commands(data):
    with tempfile.TemporaryDirectory() as folder:
        pages, lines = Path(folder, "pages"), Path(folder, "addresses.txt")
        pages.mkdir()
        write_pages(data, pages, PAGES)
        wall, megabytes = process_cost(WENMAI, "places", pages, "--format", "csv")
        peer = seconds(lambda: lxml_texts(pages), 1)
        show(f"{PAGES:,} pages, command, in {megabytes:.0f} MB", wall, "s", lxml=peer)
        one = next(Path(pages, "travelking").iterdir())
        show("one page, command", process_cost(WENMAI, "places", one)[0], "s")
        addresses = [row["address"] for row in records(data, "factories")]
        lines.write_text("\n".join(addresses), "utf-8")
        wall, _ = process_cost(WENMAI, "addresses", lines, "--format", "csv")
        show(f"{len(addresses):,} addresses, command", wall, "s")


if __name__ == "__main__":
    run_parts(
        __doc__,
        parses=parses,
        pairing=pairing,
        names=names,
        partial=partial,
        labelling=labelling,
        speed=speed,
        commands=commands,
    )
