"""Reading a subset of CQL, the query language of Corpus Workbench and Sketch Engine."""

import re
from typing import NamedTuple

from wenmai.corpus.hits import require_query
from wenmai.errors import WenmaiError
from wenmai.mining.boolean import Operation, grouped

LONGEST, _DEEPEST, _MOST_REPEATS = 20_000, 30, 100
_SYNONYMS = {"lc": "word", "pos": "tag", "upos": "tag"}
_PIECE = re.compile(
    r"""\s*(?:(?:["“](?P<double>(?:\\.|[^"“”\\])*)["”] | '(?P<single>(?:\\.|[^'\\])*)')(?:\s*%c)?
      | (?P<repeat>\{\s*\d*\s*(?:,\s*\d*\s*)?\}) | (?P<sign>!=|\w+|\S))""",
    re.VERBOSE,
)


class Test(NamedTuple):
    """A token's `attribute` must match the regular expression `value` as a whole."""

    attribute: str
    value: str


Condition = Test | Operation
ANY_WORD = ".*"


class Query(NamedTuple):
    """`pieces` are a regular expression over tokens: its signs, and a condition for each token.

    Every match has a token for each of the `required` conditions.
    """

    pieces: list[str | Condition]
    required: list[Condition]


class _QueryParser:
    def __init__(self, query: str) -> None:
        self._query, self._pieces = query, list(_PIECE.finditer(query))[::-1]
        self.pieces: list[str | Condition] = []
        self._repeats = 1

    def fail(self, cause: str) -> WenmaiError:
        place = f"at {self._pieces[-1][0].strip()!r}" if self._pieces else "at its end"
        return WenmaiError(f"In the query {self._query[:80]!r}, {place}: {cause}.")

    def sign(self) -> str | None:
        """Return the next sign: empty at the end, and None before a value or a repeat."""
        return self._pieces[-1]["sign"] if self._pieces else ""

    def _take(self, sign: str) -> bool:
        return self.sign() == sign and bool(self._pieces.pop())

    def _expect(self, sign: str) -> None:
        if not self._take(sign):
            raise self.fail(f"{sign} is missing")

    def _value(self) -> str:
        if self.sign() is not None or self._pieces[-1]["repeat"]:
            raise self.fail('a value in quotes is needed, as in "茶" or [tag="NOUN"]')
        piece = self._pieces.pop()
        return piece["double"] or piece["single"] or ""

    def _require_depth(self, depth: int) -> None:
        if depth > _DEEPEST:
            raise self.fail(f"brackets go more than {_DEEPEST} deep")

    def alternatives(self, depth: int) -> list[Condition]:
        self._require_depth(depth)
        branches: list[list[Condition]] = []
        while not branches or self._take("|"):
            self.pieces += ["|"] * bool(branches)
            branches.append(self._item(depth))
            while self.sign() not in ("", "|", ")"):
                branches[-1] += self._item(depth)
        return branches[0] if len(branches) == 1 else []

    def _item(self, depth: int) -> list[Condition]:
        if self._take("("):
            self.pieces.append("(?:")
            required = self.alternatives(depth + 1)
            self._expect(")")
            self.pieces.append(")")
        else:
            required = [self._token(depth)]
            self.pieces += required
        return required if self._repeat() else []

    def _token(self, depth: int) -> Condition:
        if (self.sign() or "").lower() in ("within", "containing"):
            raise self.fail("that is not supported. Matches stay within a sentence")
        if not self._take("["):
            return Test("word", self._value())
        condition = Test("word", ANY_WORD) if self.sign() == "]" else self._joined("|", depth)
        self._expect("]")
        return condition

    def _repeat(self) -> bool:
        """Read any repeat, and return whether the item must be there at least once."""
        if (sign := self.sign()) in ("?", "*", "+"):
            self.pieces.append(self._pieces.pop()["sign"])
            return sign == "+"
        if sign is not None or not self._pieces[-1]["repeat"]:
            return True
        low, comma, high = "".join(self._pieces[-1]["repeat"][1:-1].split()).partition(",")
        least, most = int(low[:9] or 0), int(high[:9] or low[:9] or 0)
        self._repeats *= max(1, least)
        if not (low or high) or not least <= most <= _MOST_REPEATS or self._repeats > 10_000:
            raise self.fail(f"a repeat is like {{0,3}}, with numbers up to {_MOST_REPEATS}")
        self._pieces.pop()
        self.pieces.append(f"{{{least}{comma}{high}}}")
        return least > 0

    def _joined(self, operator: str, depth: int) -> Condition:
        parts: list[Condition] = []
        while not parts or self._take(operator):
            parts.append(self._joined("&", depth) if operator == "|" else self._test(depth))
        return grouped("OR" if operator == "|" else "AND", parts)

    def _test(self, depth: int) -> Condition:
        self._require_depth(depth)
        if self._take("!"):
            return Operation("NOT", (self._test(depth + 1),))
        if self._take("("):
            inner = self._joined("|", depth + 1)
            self._expect(")")
            return inner
        name = (self.sign() or "").lower()
        if (attribute := _SYNONYMS.get(name, name)) not in ("word", "lemma", "tag"):
            raise self.fail("the attributes are word, lemma and tag")
        self._pieces.pop()
        if self._take("!="):
            return Operation("NOT", (Test(attribute, self._value()),))
        self._expect("=")
        return Test(attribute, self._value())


def parse_cql(query: str) -> Query:
    require_query(query, LONGEST)
    reader = _QueryParser(query.strip())
    required = reader.alternatives(0)
    if reader.sign() != "":
        raise reader.fail("a bracket closes that was never opened")
    return Query(reader.pieces, required)


def _as_regex(wildcards: str) -> str:
    signs = {"*": ".*", "＊": ".*", "?": ".", "？": ".", "|": "|"}
    runs = re.sub(r"[*＊]+", "*", wildcards)
    return "".join(signs.get(sign) or re.escape(sign) for sign in runs)


def parse_wildcards(query: str) -> Query:
    """Read words with * and ? in them, each perhaps with a tag: `很 */ADJ`, or `un*ed_ADJ`."""
    require_query(query, LONGEST)
    conditions: list[Condition] = []
    for item in query.split():
        tagged = re.fullmatch(r"(.*)[/_]([A-Z][A-Z*|]*)", item)
        tests = [Test("word", _as_regex((tagged[1] if tagged else item) or "*"))]
        tests += [Test("tag", _as_regex(tagged[2]))] if tagged else []
        conditions.append(grouped("AND", tests))
    return Query(list(conditions), conditions)
