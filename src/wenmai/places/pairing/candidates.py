"""The phrases that may name an address, each with the evidence of where it stands.

`evidence` is on the scale of log odds. `choice` adds what the name model and the site say.
"""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, fields
from enum import IntEnum
from itertools import chain
from operator import attrgetter

from wenmai.places.pages import outline
from wenmai.places.pairing.excerpts import PROSE_LENGTH, LineExcerpt, PageExcerpts, Surroundings
from wenmai.places.pairing.phrases import FIELD, Phrase, phrases


class Origin(IntEnum):
    """Origins up to BELOW are near the address. The rest speak for the whole page."""

    LISTED = 0
    BEFORE, AFTER, ABOVE, BELOW = range(1, 5)
    TITLE, TITLE_END, MAIN_HEADING, SITE_NAME, RIGHTS = range(5, 10)


@dataclass(slots=True)
class Candidate:
    """`lines` is how far below the address it stands. `slot` is its node in the template.

    `repeats` counts its mentions nearby or, if it speaks for the page, the origins that agree.
    """

    name: str
    key: str
    origin: Origin
    evidence: float
    nameness: float
    is_name: bool
    start: int = -1
    lines: int = 0
    slot: tuple[int, ...] | None = None
    repeats: int = 1

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        # Workers send back many of these, and this is several times faster than the default.
        return Candidate, _fields(self)


_fields = attrgetter(*(field.name for field in fields(Candidate)))


_LABEL = {1: 1.8, 0: 0.0, -1: -3.0}
_PART_OF_PHRASE = -0.8
# Between a name and the address that it introduces: 花園餐廳二樓(地址：, 花園餐廳就位於.
_LEADS_TO_ADDRESS = re.compile(
    rf"[\W0-9]*(?:[^,。;、]{{0,12}}[(〈:])?(?:\W|[0-9]|{FIELD}|地点|就|则|[位设][于在]|[坐座]落于?|[在为是])*$"
)
_FOLLOWS_ADDRESS = re.compile(r"[ \t]*(?:[(「『]|[之的][「『]?|$)")
_USUAL_LENGTH = 14
_REACH = 3000


def _candidate(
    phrase: Phrase, origin: Origin, evidence: float, excerpt: LineExcerpt, lines: int = 0
) -> Candidate:
    evidence += _LABEL[phrase.label]
    if not (phrase.is_name or phrase.key.isascii()):
        evidence -= max(0, len(phrase.key) - _USUAL_LENGTH) / 8
    # A label or a bracket vouches for a name that the model does not know.
    least = max(0.3 * phrase.label, 0.5 * phrase.opens_bracket)
    nameness = max(excerpt.nameness(phrase.start, phrase.end), least)
    name = excerpt.text[phrase.start : phrase.end].replace("\t", "")
    start = excerpt.start + phrase.start
    return Candidate(name, phrase.key, origin, evidence, nameness, phrase.is_name, start, lines)


def is_prose(excerpt: LineExcerpt) -> bool:
    text = excerpt.folded
    length = len(text) - (excerpt.address[1] - excerpt.address[0] if excerpt.address else 0)
    return "。" in text[:-1] or (length > PROSE_LENGTH and text.count(",") > 1)


class NameCandidates:
    """The candidates for all the addresses of one page are gathered here."""

    def __init__(self, excerpts: PageExcerpts) -> None:
        self.excerpts, self.page = excerpts, excerpts.page
        self.of_page = list(self._of_page())
        for candidate in self.of_page:
            origins = {one.origin for one in self.of_page if one.key == candidate.key}
            candidate.repeats = len(origins)

    def _of_page(self) -> Iterator[Candidate]:
        excerpts = self.excerpts
        parts = phrases(excerpts.title)
        whole = [part for part in parts if part.is_whole]
        for part in parts:
            is_last = len(whole) > 1 and part.start >= whole[-1].start
            is_inner = bool(whole) and part.start >= whole[0].end and not is_last
            evidence = -0.3 * is_inner + (0 if part.is_whole else _PART_OF_PHRASE / 2)
            origin = Origin.TITLE_END if is_last else Origin.TITLE
            yield _candidate(part, origin, evidence, excerpts.title)
        for origin, lines in (
            (Origin.SITE_NAME, [excerpts.site_name] if excerpts.site_name else []),
            (Origin.MAIN_HEADING, excerpts.main_headings),
            (Origin.RIGHTS, excerpts.rights),
        ):
            for excerpt in lines:
                for phrase in phrases(excerpt):
                    evidence = 0 if phrase.is_whole else _PART_OF_PHRASE / 2
                    evidence -= phrase.key.isascii() / 2
                    if origin == Origin.SITE_NAME and phrase.key not in excerpts.title.folded:
                        evidence -= phrase.key not in self.page.folded
                    yield _candidate(phrase, origin, evidence, excerpt)

    def _look(self, start: int, address_flags: int) -> tuple[float, int]:
        """Return the evidence of a piece's markup, and its path."""
        piece = self.page.piece_at(start)
        flags = self.page.flags[piece]
        evidence = 0.0
        if flags & outline.HEADING:
            evidence += 1.2
        elif flags & (outline.BOLD | outline.NAME_CLASS):
            evidence += 0.7
        elif flags & outline.LINK:
            # One of a run of links is a menu's item.
            beside = self.page.flags[max(0, piece - 1) : piece + 2]
            evidence -= 1.2 * (sum(bool(other & outline.LINK) for other in beside) - 1)
        if flags & ~address_flags & outline.MENU:
            evidence -= 2.0
        if address_flags & ~flags & outline.FOOTER:
            evidence -= 2.0
        return evidence, self.page.pieces.paths.item(piece)

    def _in_own_line(self, own: LineExcerpt, flags: int) -> Iterator[Candidate]:
        assert own.address is not None
        start, end = own.address
        prose = is_prose(own)
        for number, phrase in enumerate(phrases(own, prose)):
            if phrase.end <= start:
                origin, gap = Origin.BEFORE, own.folded[phrase.end : start]
                if not gap and not phrase.is_name:
                    continue
                if _LEADS_TO_ADDRESS.match(gap):
                    evidence = 3.4 - len(gap) / 30
                else:
                    evidence = (1.2 if prose else 2.4) - 0.4 * gap.count("。") - len(gap) / 80
            else:
                origin, gap = Origin.AFTER, own.folded[end : phrase.start]
                is_next = len(gap) < 4 and _FOLLOWS_ADDRESS.fullmatch(gap)
                evidence = 2.6 if is_next and prose else (0.4 if prose else 1.5) - len(gap) / 80
            look, path = self._look(own.start + phrase.start, flags)
            candidate = _candidate(phrase, origin, evidence + look, own)
            if phrase.is_whole:
                candidate.slot = (origin, path, number)
            elif not prose:
                candidate.evidence += _PART_OF_PHRASE / 2
            yield candidate

    def _in_lines(
        self, lines: list[LineExcerpt], origin: Origin, evidence: float, own_line: int, flags: int
    ) -> Iterator[Candidate]:
        """Yield names, their evidence fading by line, but hardly for a label or translation."""
        seen: dict[int, int] = {}
        for excerpt in lines:
            prose = is_prose(excerpt)
            found = phrases(excerpt, prose)
            has_rival = False
            for phrase in found:
                look, path = self._look(excerpt.start + phrase.start, flags)
                distance = self.page.line_at(excerpt.start) - own_line
                is_latin = excerpt.folded.isascii()
                total = evidence + look - 0.9 * is_latin
                candidate = _candidate(phrase, origin, total, excerpt, distance)
                if phrase.is_whole and (len(found) == 1 or "," not in excerpt.folded):
                    seen[path] = seen.get(path, 0) + 1
                    candidate.slot = (origin, path, seen[path])
                else:
                    candidate.evidence += 2 * _PART_OF_PHRASE if prose else _PART_OF_PHRASE
                has_rival |= candidate.nameness > 0.5 and not is_latin
                yield candidate
            evidence -= 0.6 if has_rival else 0.2

    def near(self, near: Surroundings) -> list[Candidate]:
        flags = self.page.flags[self.page.piece_at(near.found.start)]
        if not near.in_footer:
            flags &= ~outline.FOOTER
        found = chain(
            self._in_own_line(near.own, flags),
            self._in_lines(near.above + near.headings, Origin.ABOVE, 2.2, near.line, flags),
            self._in_lines(near.below, Origin.BELOW, 0.8, near.line, flags),
        )
        # The rest could not win, whatever the site says.
        hopeful = [one for one in found if one.is_name or one.evidence > 0.5]
        for candidate in hopeful:
            if candidate.is_name:
                self._count_repeats(candidate)
        return hopeful

    def _count_repeats(self, candidate: Candidate) -> None:
        """Add evidence for repeats: what a page is about comes up again, and in its title."""
        first, last = max(0, candidate.start - _REACH), candidate.start + _REACH
        candidate.repeats = max(1, self.page.folded.count(candidate.key, first, last))
        candidate.evidence += min(0.6, 0.25 * math.log2(candidate.repeats))
        candidate.evidence += 0.4 * (candidate.key in self.excerpts.title.folded)
