"""Screens the owners above some companies, and turns ownership by listed parties into hits.

This happens with each decision, so it follows every change of list or policy and nothing stored can go stale.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from msgspec.structs import replace

from indexes.matching.hit import Evidence, Hit
from indexes.matching.policy import Policy
from indexes.registry.ownership import RULES, Control, Holders, Holding, find_ownership
from indexes.registry.register_index import RegisterIndex
from workers.events.event import Event, Party
from workers.screening.isolation import Screen

MOST_HOLDINGS = 5_000

_ITSELF = -1
_CONTROL_RULES = {Control.BOARD: "appoints-board", Control.INFLUENCE: "has-influence"}


class Case(NamedTuple):
    """A company, and what the policy's choice of lists can depend on."""

    company: int
    currency: str
    role: str


class Standing(NamedTuple):
    ownership: Literal["owned", "possibly", "minority", "none", "unchecked"]
    stake: str = ""
    chain: tuple[Evidence, ...] = ()
    own_hits: tuple[Hit, ...] = ()
    owner_hits: tuple[Hit, ...] = ()
    error: str = ""


_TOO_MANY = Standing("unchecked", error=f"a party has more than {MOST_HOLDINGS:,} holdings above it in the register")
_UNSCREENED = "an owner in the register could not be screened"


def check_owners(
    cases: Iterable[Case], register: RegisterIndex, policy: Policy, screen: Screen
) -> dict[Case, Standing]:
    """The company's own entry in the register is screened too: a party may have given just its number."""
    holders = {
        case: {case.company: []} if policy.ownership == "off" else _holders(case.company, register)
        for case in dict.fromkeys(cases)
    }
    asked = [(case, *named) for case, above in holders.items() if above for named in _parties(case, above, register)]
    decisions = screen([Event(parties=(party,), currency=case.currency) for case, _, party in asked]) if asked else []
    listed = defaultdict[Case, dict[int, list[Hit]]](dict)
    failed = set()
    for (case, holding, _), decision in zip(asked, decisions, strict=True):
        for hit in filter(_is_credible, decision.hits):
            listed[case].setdefault(holding, []).append(hit)
        if decision.error:
            failed.add(case)
    standings = {
        case: _standing(case.company, above, listed[case], register, policy) if above else _TOO_MANY
        for case, above in holders.items()
    }
    return standings | {case: standings[case]._replace(error=_UNSCREENED) for case in failed}


def _is_credible(hit: Hit) -> bool:
    """Among millions of company numbers, some equal a listed person's passport number by chance."""
    return hit.entry_type in (None, "organization") or not hit.evidence[0].rule.startswith("identifier-")


def _holders(company: int, register: RegisterIndex) -> Holders | None:
    """None if there are too many to screen without holding up other payments."""
    holders: dict[int, list[Holding]] = {}
    pending, count = [company], 0
    while pending:
        if (below := pending.pop()) not in holders:
            if (count := count + register.holding_count(below)) > MOST_HOLDINGS:
                return None
            holders[below] = register.holdings(below)
            pending += [holding.parent for holding in holders[below] if holding.parent is not None]
    return holders


def _parties(case: Case, holders: Holders, register: RegisterIndex) -> Iterator[tuple[int, Party]]:
    """Each party to screen, after the holding that it has. A corporate owner goes by its current name too."""

    def registered(company: int) -> Party:
        record = register.company(company)
        return Party(_worded(record.name), case.role, "organization", identifiers=(record.number,))

    yield _ITSELF, registered(case.company)
    for holdings in holders.values():
        for holding in holdings:
            owner = register.owner(holding)
            parent = None if holding.parent is None else registered(holding.parent)
            if parent:
                yield holding.id, parent
            name = _worded(owner.name)
            numbers = (owner.owner_number,) if owner.owner_number else ()
            if (name or numbers) and not (parent and name in ("", parent.name, *parent.identifiers)):
                kind = owner.party_type or (parent.type if parent else None)
                yield holding.id, Party(name, case.role, kind, owner.birth_date, identifiers=numbers)


def _worded(name: str) -> str:
    """A placeholder such as "-" is no name."""
    return name if any(map(str.isalnum, name)) else ""


def _standing(
    company: int, holders: Holders, listed: dict[int, list[Hit]], register: RegisterIndex, policy: Policy
) -> Standing:
    own = tuple(
        replace(hit, evidence=(Evidence("registered-as", _label(company, register), hit.listed_name), *hit.evidence))
        for hit in listed.pop(_ITSELF, ())
    )
    if policy.ownership == "off" or not listed:
        return Standing("unchecked" if policy.ownership == "off" else "none", own_hits=own)
    entries = {holding: {(hit.list, hit.entry_id) for hit in hits} for holding, hits in listed.items()}
    rule = RULES[policy.ownership]
    verdict, stake, holdings = find_ownership(company, holders, entries, rule)
    chain = tuple(link for holding in holdings for link in _links(holding, register, control=rule.control))
    hits: tuple[Hit, ...] = ()
    if verdict == "owned" or (verdict == "possibly" and policy.alert_on_possible_ownership):
        name = "owned-by-listed" if verdict == "owned" else "possibly-owned-by-listed"
        summary = Evidence(name, _label(company, register), stake=str(stake))
        owners = sorted((hit for holding in holdings for hit in listed.get(holding.id, ())), key=lambda hit: hit.score)
        best = {(hit.list, hit.entry_id): hit for hit in owners}
        hits = tuple(replace(hit, evidence=(summary, *chain, *hit.evidence)) for _, hit in sorted(best.items()))
    return Standing(verdict, str(stake) if holdings else "", chain, own, hits)


def _links(holding: Holding, register: RegisterIndex, *, control: bool) -> Iterator[Evidence]:
    """In each, `listed` has the right over `query`."""
    company = _label(holding.company, register)
    record = register.owner(holding)
    owner = record.name or record.owner_number if holding.parent is None else _label(holding.parent, register)
    yield Evidence("holds-shares", company, owner, stake=str(holding.shares))
    if control and holding.votes.high:
        yield Evidence("holds-votes", company, owner, stake=str(holding.votes))
    if control and holding.control:
        yield Evidence(_CONTROL_RULES[holding.control], company, owner)


def _label(company: int, register: RegisterIndex) -> str:
    record = register.company(company)
    return f"{record.name} ({record.number})" if record.name else record.number
