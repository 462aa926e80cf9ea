"""Reference lists and publishers' notices."""

import re
from collections.abc import Sequence

from wenmai.files.marking.posts import apart, mark_post
from wenmai.text.spans import Kind, Span

_NUMBERING = (
    r"[#*\s【\[]{0,8}(?:[\dIVX]{1,4}\.?|[一二三四五六七八九十壹貳參肆伍陸柒捌玖拾]{1,2}[、.．])?\s?"
)
_LIST_NAME = (
    r"references?(?: list| cited| and notes)?|(?:selected )?bibliography|(?:works|literature) cited"
    r"|bibliographie|références|literaturverzeichnis"
    r"|(?:主要)?(?:[參参]\s{0,2}考|引\s{0,2}用|徵引)\s{0,2}(?:文\s{0,2}[獻献]|[書书]目|[資资]料)"
)
REFERENCES_HEADING = re.compile(rf"{_NUMBERING}(?:{_LIST_NAME})[\s*:：】\]]{{0,8}}", re.IGNORECASE)
_LIST_CUES = ("eference", "EFERENCE", "ibliograph", "IBLIOGRAPH", "ited", "CITED", "férence",
              "verzeichnis", "獻", "献", "書目", "书目", "資料", "资料")  # fmt: skip
_AFTER_LIST = re.compile(
    rf"{_NUMBERING}(?:appendi(?:x|ces)|acknowledge?ments?|supplementary|chapter|附\s?[錄录]|[致誌]\s?[謝谢]"
    r"|第.{1,3}章)",
    re.IGNORECASE,
)
_PART_OF_LIST = re.compile(
    r"[中英西日外]文|[專专][書书著]|期刊|[論论]文"
    r"|[網网][路絡络站]|史料|sources|books|articles",
    re.IGNORECASE,
)
_CITES = re.compile(
    r"(?<!\d)(?:1[5-9]|20)\d\d[a-z]?年?(?:\s?[).,;:，。；：．）(（]|\s*$| [A-Z][a-z]{2}\b)"
    r"|https?://|\bdoi\b|民國? ?\d{2,3}|\bn\.d\.|\bin press\b|\bpp\. ?\d|\[[JMDNC]\]"
)
_LINE = re.compile(r"\S[^\r\n]*")
_LONGEST_ENTRY = 1200
_LONGEST_GAP = 500
_NOTICE = re.compile(
    r"(?:^[ \t]*(?:(?:Copyright:? ?)?© ?|Copyright (?:\([cC]\) )?(?=\d{4})|版[權权]所有[ ，,:：©]"
    r"|Proceedings of .{5,150}, pages \d+–\d+)"
    r"|This (?:is an [Oo]pen[- ][Aa]ccess article"
    r"|(?:work|article) is (?:licen[sc]ed|distributed) under))"
    r".{0,800}$",
    re.MULTILINE,
)
_NOTICE_CUES = ("©", "Copyright", "所有", "Proceedings of", "ccess article", "ed under")
_ASIDES = (Kind.RUNNING_HEADER, Kind.FOOTNOTE, Kind.BOILERPLATE)


def mark_paper(text: str, spans: Sequence[Span] = ()) -> list[Span]:
    """Return `spans`, with the notices and reference lists that the format itself did not mark."""
    marked = list(spans)
    if any(cue in text for cue in _NOTICE_CUES):
        marked += [Span(*found.span(), Kind.BOILERPLATE) for found in _NOTICE.finditer(text)]
    if any(cue in text for cue in _LIST_CUES) and all(s.kind != Kind.REFERENCES for s in spans):
        marked += _reference_lists(text, marked)
    return in_order(marked)


def mark_text(text: str, spans: Sequence[Span] = ()) -> list[Span]:
    """Return the spans of a whole file that may be a post or a paper."""
    return mark_paper(text, [*spans, *mark_post(text)])


def in_order(spans: list[Span]) -> list[Span]:
    """Return spans by start, the longer first, with overlapping boilerplate made one."""
    boilerplate = apart(span for span in spans if span.kind == Kind.BOILERPLATE)
    others = [span for span in spans if span.kind != Kind.BOILERPLATE]
    return sorted(others + boilerplate, key=lambda span: (span.start, -span.end))


def _reference_lists(text: str, spans: list[Span]) -> list[Span]:
    """Return the lines from a heading that names a list up to the last that cites something.

    A list is cut where running headers and notes interrupt it.
    """
    headings = {span.start for span in spans if span.kind == Kind.HEADING}
    asides = apart(span for span in spans if span.kind in _ASIDES)[::-1]
    pieces: list[Span] = []
    sure = 0  # Pieces up to the last line that cites.
    gap: int | None = None  # Characters since then; None outside a list.
    for found in _LINE.finditer(text):
        line = found[0]
        while asides and asides[-1].end <= found.start():
            asides.pop()
        if len(line) < 40 and REFERENCES_HEADING.fullmatch(line):
            del pieces[sure:]
            gap = 0
        elif gap is None or (asides and asides[-1].start <= found.start()):
            continue
        elif _ends_list(line, found.start() in headings):
            gap = None
        else:
            pieces.append(Span(*found.span(), Kind.REFERENCES))
            if len(line) <= _LONGEST_ENTRY and _CITES.search(line):
                sure, gap = len(pieces), 0
            elif (gap := gap + len(line)) > _LONGEST_GAP:
                gap = None
    joined: list[Span] = []
    for piece in pieces[:sure]:
        if joined and not text[joined[-1].end : piece.start].strip():
            joined[-1] = joined[-1]._replace(end=piece.end)
        else:
            joined.append(piece)
    return joined


def _ends_list(line: str, is_heading: bool) -> bool:
    if is_heading:
        return not (_PART_OF_LIST.search(line) or _CITES.search(line))
    return len(line) < 80 and bool(_AFTER_LIST.match(line)) and not _CITES.search(line)
