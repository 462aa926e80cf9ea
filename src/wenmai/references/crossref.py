"""DOIs from Crossref's REST API. Nothing here runs unless the user asks for it."""

import json
import os
import re
import sqlite3
import time
from collections.abc import Sequence
from contextlib import closing
from difflib import SequenceMatcher
from email.message import Message
from http.client import HTTPException
from importlib.metadata import version
from pathlib import Path
from urllib.error import HTTPError
from urllib.parse import urlencode
from urllib.request import Request, urlopen

from wenmai import progress
from wenmai.errors import WenmaiError
from wenmai.references.records import Item, leading_names, year_of
from wenmai.references.values import comparable

API = "https://api.crossref.org"
_SELECTED = "DOI,title,subtitle,author,editor,issued,container-title,volume,page,type"
_CANDIDATES = 5
_ATTEMPTS = 5
_TIMEOUT = 30
_LONGEST_WAIT = 120
_LARGEST_ANSWER = 16 << 20
_KEPT_SECONDS = 90 * 86400
_ALIKE = 0.92
_NUMERALS = re.compile(r"\d+|\b[IVX]+\b")
_MARKUP = re.compile(r"<[^<>]*>|&\w+;")
_KINDS = {
    "book": ("book", "monograph", "edited-book", "reference-book"),
    "thesis": ("dissertation",),
}


class _UnavailableError(Exception):
    pass


def _default_cache() -> Path:
    home = os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA")
    return Path(home or Path.home() / ".cache") / "wenmai" / "crossref.sqlite"


def _without_blanks(record: Item) -> Item:
    """Drop nulls and empty lists, which say no more than a field that is left out."""
    return {key: value for key, value in record.items() if value not in (None, [])}


def _first_page(item: Item) -> str:
    return str(item.get("page", "")).partition("-")[0]


def _same_title(ours: str, found: Item) -> bool:
    main, subtitle = (
        _MARKUP.sub("", " ".join(found.get(k, ())[:1])) for k in ("title", "subtitle")
    )
    return any(
        _NUMERALS.findall(ours) == _NUMERALS.findall(theirs)
        and SequenceMatcher(None, comparable(ours), comparable(theirs), False).ratio() >= _ALIKE
        for theirs in (main, f"{main} {subtitle}")
    )


def _people(item: Item) -> list[str]:
    """Return the first name's forms: whole, in Chinese order, and without its particle."""
    first = (item.get("author") or item.get("editor") or [{}])[0]
    family = first.get("family") or first.get("literal") or first.get("name") or ""
    forms = family, family + first.get("given", ""), *family.split()[-1:]
    return [comparable(form) for form in forms]


def agreement(item: Item, found: Item) -> int:
    """Return 0 unless `found` is that very work, and more for each further detail that agrees.

    The first author and the year must agree, and so must the title or, where a style gives none,
    the volume and first page. A year may be one off, since many works appear online first.
    """
    ours, theirs = _people(item), _people(found)
    if not (ours[0] and theirs[0] and set(ours) & set(theirs)):
        return 0
    years = year_of(item), year_of(found)
    if years[0] and (not years[1] or abs(years[0] - years[1]) > 1):
        return 0
    pairs = [(item.get("volume"), found.get("volume")), (_first_page(item), _first_page(found))]
    details = [one == other for one, other in pairs if one and other]
    if "title" not in item:
        return 1 if details == [True, True] else 0
    kinds = _KINDS.get(item["type"])
    if (kinds and found.get("type") not in kinds) or not _same_title(item["title"], found):
        return 0
    if not kinds and details and not any(details):
        return 0
    hosts = [comparable(each.get("container-title", "")) for each in (item, found)]
    return 1 + sum(details) + (years[0] == years[1]) + (hosts[0] == hosts[1])


class Crossref:
    """A client that sends Crossref each work's first author, title, container, year and numbers.

    Args:
        mailto: The user's address, which earns Crossref's higher rate.
        url: A mirror of Crossref's API. `cache` is the file in which answers are kept.

    Example:
        >>> crossref = wenmai.references.Crossref()  # Nothing is sent until `extract` gets it.
    """

    def __init__(
        self, mailto: str | None = None, url: str | None = None, cache: str | Path | None = None
    ) -> None:
        url = url or API
        if not url.startswith(("https://", "http://")):
            raise WenmaiError(f"{url} is not an http or https address.")
        self.mailto, self.url, self.cache = mailto, url.rstrip("/"), Path(cache or _default_cache())
        # Seconds between requests, until an answer's headers give the limit.
        self._pause = 1.0
        self._next = 0.0

    def add_dois(self, items: Sequence[Item]) -> None:
        """Give a DOI to each item that has none and has exactly one best match."""
        wanted = [
            item
            for item in items
            if "DOI" not in item and _people(item)[0] and ("title" in item or "page" in item)
        ]
        progress.stage("Asking Crossref", len(wanted))
        self.cache.parent.mkdir(parents=True, exist_ok=True)
        failure, missed = None, 0
        try:
            with closing(sqlite3.connect(self.cache, isolation_level=None)) as cache:
                cache.execute("CREATE TABLE IF NOT EXISTS answers (query PRIMARY KEY, time, items)")
                for item in wanted:
                    try:
                        self._add_doi(item, self._candidates(item, cache, failure))
                    except _UnavailableError as error:
                        failure, missed = error, missed + 1
                    progress.advance()
        except sqlite3.Error as error:
            raise WenmaiError(
                f"{self.cache} cannot serve as the cache: {error}. Delete it."
            ) from error
        if failure:
            progress.note(
                f"Crossref is not answering ({failure}), so {missed} of {len(wanted)} references "
                "were not looked up. Run again later: the answers so far are kept."
            )

    @staticmethod
    def _add_doi(item: Item, candidates: list[Item]) -> None:
        scores = {found["DOI"]: agreement(item, found) for found in candidates if "DOI" in found}
        best = [doi for doi, score in scores.items() if score and score == max(scores.values())]
        if len(best) == 1:
            item["DOI"] = best[0]

    def _candidates(self, item: Item, cache: sqlite3.Connection, failure: Exception | None) -> list:
        values = map(item.get, ("title", "container-title", "volume", "page"))
        parts = [*leading_names(item)[:1], *values, year_of(item)]
        words = " ".join(str(part) for part in parts if part)[:1000]
        query = {"query.bibliographic": words, "rows": _CANDIDATES, "select": _SELECTED}
        address = f"{self.url}/works?{urlencode(query)}"
        fresh = "SELECT items FROM answers WHERE query = ? AND time > ?"
        if kept := cache.execute(fresh, (address, time.time() - _KEPT_SECONDS)).fetchone():
            return json.loads(kept[0])
        if failure:
            raise failure
        items = self._ask(address + f"&{urlencode({'mailto': self.mailto})}" * bool(self.mailto))
        cache.execute(
            "REPLACE INTO answers VALUES (?, ?, ?)", (address, time.time(), json.dumps(items))
        )
        return items

    def _ask(self, address: str) -> list[Item]:
        request = Request(address, headers={"User-Agent": f"wenmai/{version('wenmai')}"})
        for attempt in range(_ATTEMPTS):
            time.sleep(max(0, self._next - time.monotonic()))
            wait = 2.0**attempt
            try:
                with urlopen(request, timeout=_TIMEOUT) as answer:
                    self._keep_pace(answer.headers)
                    body = json.loads(answer.read(_LARGEST_ANSWER), object_hook=_without_blanks)
                    items = body["message"].get("items", ())
                    return [item for item in items if isinstance(item, dict)]
            except HTTPError as error:
                cause = f"status {error.code}"
                asked = error.headers.get("Retry-After", "")
                wait = int(asked) if asked.isdecimal() else wait
                if error.code == 400:  # It cannot read this one query.
                    self._keep_pace(error.headers)
                    return []
                if (error.code != 429 and error.code < 500) or wait > _LONGEST_WAIT:
                    break
            except (OSError, HTTPException) as error:
                cause = str(getattr(error, "reason", error))
            except (ValueError, LookupError, TypeError, AttributeError):
                cause = "its answer is not a list of works"
                break
            self._next = time.monotonic() + max(wait, self._pause)
        raise _UnavailableError(cause)

    def _keep_pace(self, headers: Message) -> None:
        limit = headers.get("X-Rate-Limit-Limit", "")
        interval = headers.get("X-Rate-Limit-Interval", "").removesuffix("s")
        if limit.isdecimal() and interval.isdecimal() and int(limit):
            self._pause = min(int(interval) / int(limit), _LONGEST_WAIT)
        self._next = time.monotonic() + self._pause
