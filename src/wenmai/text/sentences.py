"""Sentences of Chinese, English and mixed text."""

import re

_ABBREVIATIONS = frozenset(
    "mr mrs ms dr prof sr jr st gen gov sen rep rev lt col sgt capt mt vs cf fig figs eq eqs sec "
    "tab vol vols pp ch approx ca al e.g i.e viz ed eds dept univ".split()
)
_BEFORE_NUMBERS = frozenset("no nos p art jan feb mar apr jun jul aug sep sept oct nov dec".split())
_OPENERS = frozenset(
    "The A An This That These Those It He She They We I You In On At But And However There".split()
)
_ENDING = re.compile(
    r"""(?P<wide>[。！？｡][。！？!?…]*+[」』”’）)】》"]*+)
      | (?P<narrow>(?<![.!?…])[.!?…]++["'”’)\]]*+)
      | (?P<line>\r\n?|\n)""",
    re.VERBOSE,
)
_LAST_WORD = re.compile(r"[A-Za-z][A-Za-z.]*$")
_NEXT = re.compile(r"""[ \t\u3000\xa0]*+(?P<opening>["'“‘(\[]*)(?P<word>\w+|\S|)""")
_HAN = re.compile(r"[\u3400-\u9fff\U00020000-\U0003ffff]")
_NUMBERING = re.compile(r"\s*\d{1,2}(\.\d+)*")
# Lines shorter than this were ended by the writer, not wrapped.
_FULL_LINE_HAN, _FULL_LINE = 25, 50


def _stop_ends_sentence(text: str, start: int, stop: re.Match[str]) -> bool:
    following = _NEXT.match(text, stop.end())
    assert following is not None
    word, is_spaced = following["word"], following.start("opening") > stop.end()
    if not word:
        return text[stop.start()] != "." or _word_before(text, stop).lower() not in _ABBREVIATIONS
    if _HAN.match(word):
        return text[stop.start()] in "!?" or (
            stop[0] == "." and bool(_HAN.match(text, stop.start() - 1))
        )
    if not is_spaced or word[0].islower() or word in ",;:":
        return False
    if stop[0] != ".":
        return True
    before = _word_before(text, stop)
    if before.lower() in _ABBREVIATIONS or _NUMBERING.fullmatch(text, start, stop.start()):
        return False
    if word[0].isdigit() and before.lower() in _BEFORE_NUMBERS:
        return False
    is_initial = (len(before) == 1 and before.isupper()) or "." in before[:2]
    return not is_initial or (word in _OPENERS and not text.startswith(".", following.end()))


def _word_before(text: str, stop: re.Match[str]) -> str:
    found = _LAST_WORD.search(text, max(0, stop.start() - 12), stop.start())
    return found[0] if found else ""


def _line_ends_sentence(text: str, line_start: int, ending: re.Match[str]) -> bool:
    following = _NEXT.match(text, ending.end())
    assert following is not None
    word, length = following["word"], ending.start() - line_start
    if not word or not length:
        return True
    if _HAN.match(word):
        return length < _FULL_LINE_HAN or following.start("opening") > ending.end()
    return not word[0].islower() and (length < _FULL_LINE or not word[0].isalnum())


def sentence_spans(text: str) -> list[tuple[int, int]]:
    """Return offsets of the sentences, without the white space around them. Wrapped lines go on."""
    cuts, line_start = [0], 0
    for ending in _ENDING.finditer(text):
        if ending["line"]:
            ends = _line_ends_sentence(text, line_start, ending)
            line_start = ending.end()
        else:
            ends = bool(ending["wide"]) or _stop_ends_sentence(text, cuts[-1], ending)
        if ends:
            cuts.append(ending.end())
    spans = []
    for start, end in zip(cuts, [*cuts[1:], len(text)], strict=True):
        if sentence := text[start:end].lstrip():
            first = end - len(sentence)
            spans.append((first, first + len(sentence.rstrip())))
    return spans


def sentences(text: str) -> list[str]:
    return [text[start:end] for start, end in sentence_spans(text)]
