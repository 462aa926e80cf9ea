"""The query language: words, "phrases", AND, OR, NOT, NEAR and brackets.

Without an operator, or as a sentence, a query is plain language: brackets and quotes are only text.
"""

import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from wenmai.corpus.hits import require_query
from wenmai.errors import WenmaiError
from wenmai.mining.boolean import Operation, grouped

LONGEST = 100_000
_DEEPEST = 50
_NEAR_WORDS = 10
_OPERATOR = re.compile(r"AND|OR|NOT|NEAR(?:/[^\s()（）]*)?")
_REACH = re.compile(r"NEAR(?:/(\d{1,6}))?")
_SPACED_OPERATOR = re.compile(rf"(?<![^\s()（）])(?:{_OPERATOR.pattern})(?![^\s()（）])")
_PHRASE = r"""["“＂](?P<phrase>[^"“”＂]*)["”＂]"""
_MAY_HAVE_SYNTAX = re.compile(r"""["“＂]|AND|OR|NOT|NEAR|\s-|^-""")
_HAN, _NAME = "[\u3400-\u9fff]", r"(?:AND|OR|NOT|NEAR(?:/\d+)?)"
# Chinese is typed without spaces, also around an operator. A word such as AND閘 stays whole.
_UNSPACED_OPERATOR = re.compile(
    rf"{_PHRASE}|(?<={_HAN}){_NAME}(?={_HAN}|[(（]|\s+\S)|(?<=[)）]){_NAME}(?={_HAN})"
)
# A minus before a word or a phrase, as search engines have it.
_MINUS = re.compile(rf"""{_PHRASE}|(?<![^\s(（])-(?=[^\W\d]|["“＂])""")
_RULED_OUT = re.compile(r"""(?<!\S)NOT (?:["“＂][^"“”＂]*["”＂]|\S+)""")
_TOKEN = re.compile(rf"""{_PHRASE}|(?P<bracket>[()（）])|<[*＊][^<>]{{1,200}}>|[^\s()（）"“”＂]+""")
# In a codebook, a phrase may also stand in corner brackets, or in KH Coder's single quotes.
_OTHER_QUOTES = re.compile(
    rf"""{_PHRASE}|[「『](?P<cornered>[^「『」』"]+)[」』]"""
    r"""|(?<![^\s(（&|!,，、])['‘](?P<single>[^'‘’"]+)['’](?!\w)"""
)
_KH_CODER_CALL = re.compile(r"\b(?:near|seq)\([^\s()]+-", re.I)
_LIST_SIGN = re.compile(rf"{_PHRASE}|[，、;；]|(?<!\d),|,(?!\d)")
_RULE_SIGN = re.compile(rf"{_PHRASE}|[|｜＆]+|(?<![A-Za-z])&+|&+(?![A-Za-z&])|&&|(?<![^\s(（&|])!")
_SENTENCE_END = re.compile(r"[?？。]|[a-z ]\.(?:\s*$|\s+[A-Z][a-z])")
# Seven words, or eleven Chinese characters, in a row.
_LONG_WORDING = re.compile(r"(?<!\S)(?:[^\s()]+ +){6}[^\s()]|[\u3400-\u9fff，、]{11}")
_BRACKETS = {"（": "(", "）": ")"}
_SIGNS = {"&": "AND", "|": "OR", "!": "NOT", "＆": "AND", "｜": "OR"}


class Text(NamedTuple):
    """A word or a phrase of a query. It is `exact` if it was in quotes."""

    text: str
    exact: bool


Node = Text | Operation


def _fault(query: str, cause: str) -> WenmaiError:
    return WenmaiError(f"In the query {query[:80]!r}, {cause}.")


class _Parser:
    def __init__(self, query: str, tokens: list[str | Text], is_rule: bool = False) -> None:
        self._fail, self._tokens, self._is_rule = partial(_fault, query), tokens[::-1], is_rule

    def _next(self) -> str:
        """Return the operator or bracket that comes next, if one does."""
        return self._tokens[-1] if self._tokens and isinstance(self._tokens[-1], str) else ""

    def _take(self, token: str) -> bool:
        return self._next() == token and bool(self._tokens.pop())

    def whole(self) -> Node:
        tree = self._joined("OR", 0)
        if self._tokens:
            raise self._fail("a bracket closes that was never opened")
        return tree

    def _joined(self, operator: str, depth: int) -> Node:
        """Read parts that are joined by OR, or by AND, which binds closer and which NOT implies."""
        parts: list[Node] = []
        while not parts or self._take(operator) or (operator, self._next()) == ("AND", "NOT"):
            parts.append(self._joined("AND", depth) if operator == "OR" else self._near(depth))
        return grouped(operator, parts)

    def _near(self, depth: int) -> Node:
        tree = self._run(depth)
        while (operator := self._next()).startswith("NEAR"):
            if not (reach := _REACH.fullmatch(operator)):
                raise self._fail("NEAR takes a number of words up to 999999, as in NEAR/5")
            self._tokens.pop()
            depth += 1
            parts = tree, self._run(depth)
            if not all(map(_has_places, parts)):
                raise self._fail("NEAR needs words, phrases or an OR of them on each side")
            tree = Operation("NEAR", parts, int(reach[1] or _NEAR_WORDS))
        return tree

    def _run(self, depth: int) -> Node:
        parts = [self._one(depth)]
        while self._tokens and self._next() in ("", "("):
            if self._is_rule:
                raise self._fail("words stand side by side. Put AND or OR between, or quote them")
            parts.append(self._one(depth))
        return grouped("ANY", parts)

    def _one(self, depth: int) -> Node:
        if depth > _DEEPEST:
            raise self._fail(f"brackets, NOTs and NEARs go more than {_DEEPEST} deep")
        if self._take("NOT"):
            return Operation("NOT", (self._one(depth + 1),))
        if self._take("("):
            tree = self._joined("OR", depth + 1)
            if not self._take(")"):
                raise self._fail("a bracket is not closed")
            return tree
        token = self._tokens.pop() if self._tokens else ""
        if isinstance(token, str):
            raise self._fail("an operator lacks a word. To search for an operator's name, quote it")
        return token


def _has_places(node: Node) -> bool:
    return isinstance(node, Text) or (
        node.operator not in ("AND", "NOT") and all(map(_has_places, node.parts))
    )


def _tokens(query: str, is_rule: bool) -> Iterator[str | Text]:
    for token in _TOKEN.finditer(query):
        name = _SIGNS.get(token[0], token[0].upper()) if is_rule else token[0]
        if token["phrase"] is not None:
            if token["phrase"].strip():
                yield Text(" ".join(token["phrase"].split()), True)
        elif token["bracket"] or _OPERATOR.fullmatch(name):
            yield _BRACKETS.get(name, name)
        else:
            yield Text(token[0], False)


def _outside_phrases(signs: re.Pattern[str], change: Callable[[str], str], text: str) -> str:
    return signs.sub(lambda found: change(found[0]) if found["phrase"] is None else found[0], text)


def _spelt_out(query: str, minus: bool) -> str:
    """Return the query with spaces around its operators and, with `minus`, NOT for a minus."""
    spaced = _outside_phrases(_UNSPACED_OPERATOR, " {} ".format, query)
    return _outside_phrases(_MINUS, lambda _: "NOT ", spaced) if minus else spaced


def parse_rule(rule: str) -> Node:
    """Read a codebook's rule, whose operators may also be in lower case, or & | ! and commas."""
    require_query(rule, LONGEST)
    quoted = _OTHER_QUOTES.sub(lambda found: f'"{found[found.lastindex or 0]}"', rule)
    unquoted = re.sub(_PHRASE, " ", quoted)
    if {*unquoted} & {*'"“”＂'}:
        raise _fault(rule, "a quotation mark has no partner")
    if _KH_CODER_CALL.search(unquoted):
        raise _fault(rule, "near(a-b) and seq(a-b) are not known. Write a NEAR/10 b")
    listed = _outside_phrases(_LIST_SIGN, lambda _: " | ", _spelt_out(quoted, minus=True))
    spaced = _outside_phrases(_RULE_SIGN, lambda sign: f" {sign[0]} ", listed.rstrip(" |"))
    return _Parser(rule, list(_tokens(spaced, is_rule=True)), is_rule=True).whole()


def parse(query: str) -> Node | None:
    """Return the query's tree, or None for plain language."""
    require_query(query, LONGEST)
    if not _MAY_HAVE_SYNTAX.search(query):
        return None
    unquoted = re.sub(_PHRASE, "", query)
    if _SENTENCE_END.search(unquoted.rstrip()):
        return None
    is_wordy = bool(_LONG_WORDING.search(_SPACED_OPERATOR.sub("(", unquoted)))
    spelt = _spelt_out(query, minus=not is_wordy)
    if not (_SPACED_OPERATOR.search(_spelt_out(query, False)) or {*unquoted} & {*"()（）"}):
        # A minus rules its word out of the whole query, wherever it stands. Alone, it is a dash.
        wanted = _RULED_OUT.sub("", spelt)
        spelt = " ".join([wanted, *_RULED_OUT.findall(spelt)]) if wanted.strip() else query
    tokens = list(_tokens(spelt, is_rule=False))
    texts = [token for token in tokens if isinstance(token, Text)]
    if not any(isinstance(token, str) and token not in "()" for token in tokens):
        has_phrase = any(text.exact for text in texts)
        return Operation("ANY", tuple(texts)) if has_phrase and not is_wordy else None
    try:
        return _Parser(query, tokens).whole()
    except WenmaiError:
        if is_wordy or not texts:
            return None
        raise
