"""Choosing each address's name by the sum of the evidence for it."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from wenmai.places.pairing.candidates import Candidate, Origin
from wenmai.places.pairing.templates import BlockKind, Case

# How much a name that speaks for the page says about an address of each kind.
_KINDS = (BlockKind.FOOTER, BlockKind.DETAIL, BlockKind.FREE_TEXT, BlockKind.LIST)
_PAGE_EVIDENCE = {
    Origin.TITLE: (1.0, 1.7, 1.2, -0.5),
    Origin.TITLE_END: (1.5, 0.6, 0.0, -0.2),
    Origin.MAIN_HEADING: (0.2, 1.7, 1.2, -0.5),
    Origin.SITE_NAME: (1.7, 0.2, -0.5, -0.2),
    Origin.RIGHTS: (2.0, 0.2, -0.5, -0.2),
}
_FOOTER_LINES = 5
_AGREEMENT = 0.6
_VOTE = 0.7
_MOST_VOTES = 2.0
# A name needs this much evidence. With less, the address is given without one.
_ENOUGH = 2.8
_HOPELESS = (0.0, "")


class Choice(NamedTuple):
    name: str | None = None
    confidence: float = 0.0


def _from_model(nameness: float) -> float:
    """Return the model's evidence. Its doubt counts for little until it is all but sure."""
    return 3 * nameness - 2.5 * max(0.0, 1 - nameness / 0.25)


def _near_evidence(case: Case, candidate: Candidate) -> float:
    evidence, nameness = candidate.evidence, candidate.nameness
    if case.template.is_label(case.mention, candidate):
        evidence -= 1.5
    elif (usual := case.template.nameness_at(case.mention, candidate)) is not None:
        nameness = max(nameness, (usual + 1) / 2)
        evidence += 0.5 * usual
    if case.kind == BlockKind.FOOTER and case.template.is_passing(case.mention, candidate):
        evidence -= 3.5
    elif case.kind == BlockKind.FOOTER and candidate.lines < -_FOOTER_LINES:
        evidence -= 2.0
    elif case.kind == BlockKind.FOOTER and candidate.is_name and candidate.evidence > 1.3:
        evidence += 1.3
    return evidence + _from_model(nameness)


def _page_evidence(case: Case, candidate: Candidate) -> float:
    evidence = candidate.evidence + _PAGE_EVIDENCE[candidate.origin][_KINDS.index(case.kind)]
    nameness, is_echoed = candidate.nameness, candidate.repeats > 1
    is_footer = case.kind == BlockKind.FOOTER
    is_constant = case.template.is_constant(candidate, case.mention if is_footer else None)
    if is_footer:
        if is_constant is not None:
            # A part of a site may declare a name of its own.
            is_declared = is_echoed and candidate.origin == Origin.SITE_NAME
            evidence += 1.0 if is_constant or is_declared else -1.5
        if is_constant or is_echoed or candidate.origin == Origin.SITE_NAME:
            nameness = max(nameness, 0.35)
    elif is_constant:
        evidence -= 0.5 * (case.kind != BlockKind.LIST)
    elif case.siblings > 1:
        evidence -= 1.0
    elif is_echoed and case.kind == BlockKind.DETAIL:
        nameness = max(nameness, 0.25 if is_constant is False else 0.2)
    return evidence + _from_model(nameness)


def weigh(case: Case) -> dict[str, tuple[float, str]]:
    """Return the evidence and spelling of each name's key. Origins that agree add to the best."""
    of_page = {candidate.key for candidate in case.page.candidates}
    weighed: dict[str, tuple[float, str]] = {}
    for candidate in case.mention.candidates + case.page.candidates:
        if candidate.origin <= Origin.BELOW:
            evidence = _near_evidence(case, candidate) + _AGREEMENT * (candidate.key in of_page)
        else:
            evidence = _page_evidence(case, candidate) + _AGREEMENT * min(candidate.repeats - 1, 2)
        evidence -= 2.0 * case.mention.is_waypoint
        if evidence > weighed.get(candidate.key, _HOPELESS)[0]:
            weighed[candidate.key] = (evidence, candidate.name)
    return weighed


def _building(case: Case) -> tuple[str, str]:
    address = case.mention.address
    return address.county or case.page.id, case.mention.door + address.floor


def _best(weighed: dict[str, tuple[float, str]]) -> Choice:
    key = max(weighed, key=lambda key: weighed[key][0], default="")
    evidence, name = weighed.get(key, _HOPELESS)
    if evidence < _ENOUGH:
        return Choice()
    # The odds against giving no name, and against each name that is not a form of this one.
    rivals = [weighed[rival][0] for rival in weighed if rival not in key and key not in rival]
    against = sum(math.exp(other - evidence) for other in (_ENOUGH, *rivals))
    return Choice(name, round(1 / (1 + against), 3))


def choose(cases: list[Case]) -> Iterable[Choice]:
    """Yield each case's name. Snippets about one address vote for the names that they offer."""
    weighed = list(map(weigh, cases))
    voters: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    best: dict[tuple[str, str], dict[str, tuple[float, str]]] = defaultdict(dict)
    for case, names in zip(cases, weighed, strict=True):
        if case.page.is_snippet:
            building = _building(case)
            for key, offer in names.items():
                if offer[0] >= _ENOUGH - 1:
                    voters[building][key] += 1
                    best[building][key] = max(offer, best[building].get(key, offer))
    leaders = {building: votes.most_common(3) for building, votes in voters.items()}
    for case, names in zip(cases, weighed, strict=True):
        for key, votes in leaders.get(_building(case), []) if case.page.is_snippet else []:
            if votes > 1:
                # A snippet that lacks the name takes it only if it has no good one of its own.
                forms = [evidence for form, (evidence, _) in names.items() if key in form]
                evidence, name = max(forms, default=_ENOUGH - _VOTE), best[_building(case)][key][1]
                names[key] = (evidence + min(_MOST_VOTES, _VOTE * votes), name)
        yield _best(names)
