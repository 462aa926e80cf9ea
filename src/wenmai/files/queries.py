"""Files of search queries, of their results, and of relevance judgements."""

import math
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from wenmai.errors import WenmaiError
from wenmai.files.lists import read_list
from wenmai.files.plain import read_lines
from wenmai.files.tables import is_table, read_table

_TEXT, _ID = ("text", "query", "question"), ("_id", "id", "query_id", "qid")
_QUERY = ("query_id", "query", "qid", "topic")
_DOCUMENT = ("corpus_id", "id", "doc_id", "document_id", "docno", "document")
_SCORE = ("score", "relevance", "rel", "grade", "label")


def read_queries(path: str | Path) -> dict[str, str]:
    """Return the queries by id, from a table with `_id` and `text`. A plain line is its own id."""
    queries: dict[str, str] = {}
    table = read_table(path, (*_TEXT, *_ID)) if is_table(path) else None
    if table is not None and (name := table.find(*_ID)):
        texts = table[table.require(*_TEXT)]
        for row, (key, query) in enumerate(zip(table[name], texts, strict=True)):
            if query.strip() and queries.setdefault(key.strip() or query, query) != query:
                raise WenmaiError(f"{table.place(row)}: another query has the id {key!r}.")
    else:
        queries = {query: query for query in read_list(path, columns=_TEXT)}
    if not queries:
        raise WenmaiError(f"{path} has no queries.")
    return queries


def _number(cell: str, place: str) -> float:
    with suppress(ValueError):
        if math.isfinite(number := float(unicodedata.normalize("NFKC", cell).replace(",", "."))):
            return number
    raise WenmaiError(f"{place}: the score {cell!r} is not a number.")


def _scored(
    path: str | Path, layouts: dict[int, Sequence[int]]
) -> Iterator[tuple[str, str, float]]:
    """Yield (query, document, score) from a table, or from bare lines in one of these layouts."""
    if is_table(path):
        table = read_table(path, (*_QUERY, *_DOCUMENT, *_SCORE))
        if table.find(*_QUERY) or table.format.startswith(("JSON", "Excel", "CSV")):
            queries, documents = (table[table.require(*names)] for names in (_QUERY, _DOCUMENT))
            scores = table[name] if (name := table.find(*_SCORE)) else ["1"] * len(table)
            for row, score in enumerate(scores):
                if query := documents[row].strip() and queries[row].strip():
                    yield query, documents[row].strip(), _number(score, table.place(row))
            return
    for number, line in enumerate(read_lines(path), 1):
        if cells := line.split():
            place = f"{path}, line {number}"
            if len(cells) not in layouts:
                sizes = " or ".join(map(str, layouts))
                raise WenmaiError(f"{place}: it has {len(cells)} fields, not {sizes}.")
            query, document, score = (cells[at] for at in layouts[len(cells)])
            yield query, document, _number(score, place)


def read_judgements(path: str | Path) -> dict[str, dict[str, float]]:
    """Return grades by query and document, from a table such as BEIR's, or from TREC's qrels."""
    grades: dict[str, dict[str, float]] = defaultdict(dict)
    for query, document, grade in _scored(path, {3: (0, 1, 2), 4: (0, 2, 3)}):
        grades[query][document] = grade
    return dict(grades)


def read_run(path: str | Path) -> dict[str, list]:
    """Return the columns `query`, `id` and `score` of what `search` wrote, or of a TREC run."""
    rows = list(_scored(path, {3: (0, 1, 2), 6: (0, 2, 4)}))
    return {name: [row[at] for row in rows] for at, name in enumerate(("query", "id", "score"))}
