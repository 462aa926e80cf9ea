"""Coding documents by a codebook's rules, and comparing the codes between groups."""

import re
from collections.abc import Iterable, Mapping
from functools import cache, partial, reduce
from pathlib import Path

import numpy as np
import pandas as pd

from wenmai import progress
from wenmai.corpus.corpus import Corpus
from wenmai.corpus.groups import groups_of
from wenmai.corpus.source import as_corpus
from wenmai.errors import WenmaiError
from wenmai.files.codebook import read_codebook
from wenmai.mining.retrieval.nearness import places
from wenmai.mining.retrieval.query import Node, Text, leaves, parse_rule

MOST_GROUPS = 2000
# Cochran's rule: chi-square is unreliable if over a fifth of the cells expect fewer than this.
_FEWEST_EXPECTED = 5
_MOST_NAMED = 10


def _code_in(word: Text) -> str | None:
    """The name in `<*name>`."""
    found = None if word.exact else re.fullmatch(r"<[*＊](.+)>", word.text)
    return found[1].strip() if found else None


def _coded(corpus: Corpus, rules: Mapping[str, str | Iterable[str]]) -> dict[str, np.ndarray]:
    """For each code, a mask of the documents in view."""

    @cache
    def holding(word: Text) -> np.ndarray:
        if not (held := located(word)).any():
            absent.append(word.text)
        return held

    def located(node: Node) -> np.ndarray:
        found = places(corpus, node, wildcards=True).documents
        return np.bincount(found, minlength=len(corpus.chosen))[corpus.numbers] > 0

    def mask(node: Node) -> np.ndarray:
        if isinstance(node, Text):
            if (earlier := _code_in(node)) is None:
                return holding(node)
            if earlier not in coded:
                raise WenmaiError(f"{node.text} names no code above it.")
            return coded[earlier]
        if node.operator == "NEAR":
            if any(map(_code_in, leaves(node))):
                raise WenmaiError("NEAR needs words on each side, not a code. Write its words out.")
            return located(node)
        if node.operator == "NOT":
            return ~mask(node.parts[0])
        combine = np.logical_and if node.operator == "AND" else np.logical_or
        return reduce(combine, map(mask, node.parts))

    coded: dict[str, np.ndarray] = {}
    absent: list[str] = []
    for code, rule in rules.items():
        try:
            coded[code] = mask(parse_rule(rule if isinstance(rule, str) else " OR ".join(rule)))
        except WenmaiError as error:
            raise WenmaiError(f"The code {code!r}: {error}") from error
    if absent and len(corpus):
        more = f" and {len(absent) - _MOST_NAMED:,} more" * (len(absent) > _MOST_NAMED)
        named = ", ".join(absent[:_MOST_NAMED])
        progress.note(f"No document has these words of the codebook: {named}{more}.")
    return coded


def _compared(having: np.ndarray, sizes: np.ndarray) -> dict:
    """Pearson's test on the groups × (coded, not coded) table, without Yates's correction."""
    from scipy.special import chdtrc

    total = max(1, sizes.sum())
    rate = having.sum() / total
    expected = np.outer(sizes, [rate, 1 - rate])
    if len(sizes) < 2 or not 0 < rate < 1:
        figures = ("residual", "chi_square", "p", "cramers_v")
        return dict.fromkeys(figures, np.nan) | {"reliable": False}
    deviations = (having - expected[:, 0]) / np.sqrt(expected[:, 0] * (1 - rate))
    chi_square = (deviations**2).sum()
    return {
        "residual": (deviations / np.sqrt(1 - sizes / total)).round(3),
        "chi_square": round(chi_square, 3),
        "p": float(f"{chdtrc(len(sizes) - 1, chi_square):.4g}"),
        "cramers_v": round(np.sqrt(chi_square / total), 4),
        "reliable": bool((expected < _FEWEST_EXPECTED).mean() <= 0.2 and expected.min() >= 1),
    }


def _counts(code: str, having: np.ndarray, sizes: np.ndarray | int, **columns: object) -> dict:
    share = (having / np.maximum(sizes, 1)).round(6)
    return {"code": code, **columns, "documents": having, "total": sizes, "share": share}


def _cross_table(corpus: Corpus, coded: dict[str, np.ndarray], by: str) -> pd.DataFrame:
    numbers, names = pd.factorize(groups_of(corpus, corpus.numbers, by), sort=True)
    if len(names) > MOST_GROUPS:
        raise WenmaiError(f"{by} has {len(names):,} values, and --by takes {MOST_GROUPS:,}.")
    count = partial(np.bincount, minlength=len(names) + 1)
    sizes, tables = count(numbers + 1)[1:], []
    for code, mask in coded.items():
        having = count(numbers[mask] + 1)[1:]
        counts = _counts(code, having, sizes, group=list(names))
        tables.append(pd.DataFrame(counts | _compared(having, sizes)))
    return pd.concat(tables, ignore_index=True)


def codes(
    corpus: Corpus | str | Path,
    codebook: str | Path | Mapping[str, str | Iterable[str]],
    by: str | None = None,
    documents: bool = False,
) -> pd.DataFrame:
    """How many documents have each code. `codebook` is a file, or maps codes to their rules.

    `by` is a column or a period: each code then has a row for each group, with a test of whether
    the groups differ. `documents` lists each coded document instead, once for each of its codes.
    """
    corpus = as_corpus(corpus)
    rules = codebook if isinstance(codebook, Mapping) else read_codebook(codebook)
    if not rules:
        raise WenmaiError("The codebook has no codes.")
    coded = _coded(corpus, rules)
    if documents:
        places, columns = np.nonzero(np.column_stack(list(coded.values())))
        numbers = corpus.numbers[places]
        table = {"id": corpus.ids(numbers), "code": np.array(list(coded), object)[columns]}
        if by is not None:
            table["group"] = groups_of(corpus, corpus.numbers, by).to_numpy()[places]
        return pd.DataFrame(table | {"document": numbers})
    if by is not None:
        return _cross_table(corpus, coded, by)
    total = len(corpus)
    return pd.DataFrame([_counts(code, mask.sum(), total) for code, mask in coded.items()])
