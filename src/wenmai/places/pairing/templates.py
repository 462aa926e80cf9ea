"""What a site's pages show together: each address's kind, and which nodes hold names."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import compress

from wenmai.places.mentions import Mention, PageMentions
from wenmai.places.pairing.candidates import Candidate
from wenmai.places.pairing.excerpts import PROSE_LENGTH

# The published thresholds.
_FOOTER_SHARE = 0.8
_LIST_LENGTH = 3
_NAME_SHARE = 0.2


class BlockKind(StrEnum):
    FOOTER = "footer"
    LIST = "list"
    DETAIL = "detail"
    FREE_TEXT = "free_text"


@dataclass(slots=True)
class Case:
    """A case is one mention, with what its page and site say of it.

    `siblings` is how many different addresses of the page share its path.
    """

    page: PageMentions
    mention: Mention
    template: "Template"
    kind: BlockKind
    siblings: int


class Template:
    """A template is learnt from the pages of one site."""

    def __init__(self, pages: Sequence[PageMentions]) -> None:
        self.page_count = len(pages)
        self._pages_with: Counter[tuple[int, str]] = Counter()
        self._pages_beside: Counter[tuple[str, str]] = Counter()
        self._pages_naming: Counter[str] = Counter()
        self._named_pages = sum(bool(page.candidates) for page in pages)
        self._doors: dict[int, set[str]] = defaultdict(set)
        self._doors_near: dict[tuple[int, str], set[str]] = defaultdict(set)
        standing: dict[tuple[int, ...], dict[str, Candidate]] = defaultdict(dict)
        for page in pages:
            self._pages_with.update({(one.path, one.door) for one in page.mentions})
            self._pages_beside.update(
                {(one.door, near.key) for one in page.mentions for near in one.candidates}
            )
            self._pages_naming.update({candidate.key for candidate in page.candidates})
            for mention in page.mentions:
                path, door = mention.path, mention.door
                self._doors[path].add(door)
                for candidate in mention.candidates:
                    if candidate.slot:
                        self._doors_near[path, candidate.key].add(door)
                        standing[path, *candidate.slot][door] = candidate
        self._name_nodes = {
            node: sum(one.nameness for one in found.values()) / len(found)
            for node, found in standing.items()
            if len(found) > 1
            and sum(one.is_name for one in found.values()) / len(found) >= _NAME_SHARE
        }

    def _is_footer(self, mention: Mention, siblings: int) -> bool:
        pages = self._pages_with[mention.path, mention.door]
        if pages > 1 and pages > _FOOTER_SHARE * self.page_count:
            return True
        # With few pages to compare the markup decides, unless each page has its own address there.
        return mention.looks_like_footer and (
            pages > 1 or len(self._doors[mention.path]) == siblings
        )

    def cases(self, page: PageMentions) -> Iterator[Case]:
        doors = Counter(path for path, _ in {(one.path, one.door) for one in page.mentions})
        footers = [
            page.is_html and self._is_footer(mention, doors[mention.path])
            for mention in page.mentions
        ]
        footers_at = Counter(one.path for one in compress(page.mentions, footers))
        for mention, is_footer in zip(page.mentions, footers, strict=True):
            siblings = doors[mention.path]
            if is_footer or footers_at[mention.path] > max(1, siblings / 2):
                kind = BlockKind.FOOTER
            elif mention.line_length > PROSE_LENGTH + len(mention.written):
                kind = BlockKind.FREE_TEXT
            else:
                kind = BlockKind.LIST if siblings > _LIST_LENGTH else BlockKind.DETAIL
            yield Case(page, mention, self, kind, siblings)

    def nameness_at(self, mention: Mention, candidate: Candidate) -> float | None:
        """Return the mean nameness of what stands at the candidate's node, if that holds names."""
        return self._name_nodes.get((mention.path, *candidate.slot)) if candidate.slot else None

    def is_label(self, mention: Mention, candidate: Candidate) -> bool:
        """Return whether the same words stand beside most of the addresses at this path."""
        doors = len(self._doors_near.get((mention.path, candidate.key), ()))
        return doors > 1 and doors > len(self._doors[mention.path]) / 2

    def is_passing(self, mention: Mention, candidate: Candidate) -> bool:
        """Return whether most pages with this address have other words beside it."""
        door = mention.door
        return self._pages_beside[door, candidate.key] <= self._pages_with[mention.path, door] / 2

    def is_constant(self, candidate: Candidate, footer: Mention | None) -> bool | None:
        """Return whether most pages, or most with this footer, have it in their title or notice.

        None if there is just one such page.
        """
        pages = self._pages_with[footer.path, footer.door] if footer else self._named_pages
        return self._pages_naming[candidate.key] > pages / 2 if pages > 1 else None


def cases_of(pages: Sequence[PageMentions]) -> list[Case]:
    """Return each mention in order, with the template of its site."""
    by_site = defaultdict(list)
    for page in pages:
        by_site[page.is_html, page.site].append(page)
    templates = {site: Template(members) for site, members in by_site.items()}
    return [case for page in pages for case in templates[page.is_html, page.site].cases(page)]
