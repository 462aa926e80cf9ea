"""Pairing by the rules of Lin and Chang (IJCLCLP 19(4), 2014), for comparison."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import partial

from wenmai.places.pairing.candidates import Candidate, Origin
from wenmai.places.pairing.choice import Choice
from wenmai.places.pairing.templates import BlockKind, Case

_LINES_BEFORE, _LINES_AFTER = 5, 2


def _titled(case: Case) -> list[Candidate]:
    titles = (Origin.TITLE, Origin.TITLE_END)
    return [one for one in case.page.candidates if one.origin in titles and one.is_name]


def _near(case: Case) -> list[Candidate]:
    return [one for one in case.mention.candidates if one.origin != Origin.LISTED]


def _in_text(case: Case) -> Candidate | None:
    if len({mention.door for mention in case.page.mentions[:20]}) == 1 and _titled(case):
        return _titled(case)[0]
    names = [
        one for one in _near(case) if one.is_name and -_LINES_BEFORE <= one.lines <= _LINES_AFTER
    ]
    return min(
        names,
        key=lambda one: (abs(one.lines), -one.repeats, one.origin in (Origin.AFTER, Origin.BELOW)),
        default=None,
    )


def _in_template(case: Case) -> Candidate | None:
    at_node = partial(case.template.nameness_at, case.mention)
    names = [one for one in _near(case) if one.is_name or at_node(one) is not None]
    nearest = min(names, key=lambda one: (abs(one.lines), one.lines, not one.slot), default=None)
    return nearest or (_in_text(case) if case.kind == BlockKind.DETAIL else None)


def choose(cases: list[Case]) -> Iterable[Choice]:
    """Yield each case's name, with the name model's confidence."""
    votes: dict[str, Counter[str]] = defaultdict(Counter)
    offered: dict[str, Candidate] = {}
    for case in cases:
        if case.page.is_snippet:
            names = [one for one in _titled(case) + _near(case) if one.is_name]
            votes[case.mention.address.normalized].update(one.key for one in names)
            offered |= {one.key: one for one in names if one.key not in offered}
    for case in cases:
        chosen: Candidate | None
        if case.page.is_snippet:
            leaders = votes[case.mention.address.normalized].most_common(1)
            chosen = offered[leaders[0][0]] if leaders else None
        elif case.kind in (BlockKind.LIST, BlockKind.DETAIL):
            chosen = _in_template(case)
        else:
            chosen = _in_text(case)
        yield Choice(chosen.name, round(chosen.nameness, 3)) if chosen else Choice()
