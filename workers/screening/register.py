"""Joins parties to the company register, and adds what it knows of them to their decisions."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from msgspec.structs import replace

from indexes.matching.hit import Evidence, Hit
from indexes.matching.policy import Policy
from indexes.registry.register_index import RegisterIndex
from workers.events.event import Event, Party
from workers.screening.company import Company
from workers.screening.decision import Decision
from workers.screening.isolation import Screen
from workers.screening.owners import Case, Standing, check_owners

SHELL_LIST = "shell-model"

# What people write before a number: "Company No. 01234567", "GB-COH-01234567".
_LABEL = re.compile(r"(?i)^(?:(?:gb|uk|coh|crn|company|companies house|registration|reg|number|no)\b\W*)+")


class _Join(NamedTuple):
    event: int
    party: int
    company: int
    by: Literal["number", "name"]


def consult_register(
    events: Sequence[Event], decisions: list[Decision], register: RegisterIndex, policy: Policy, screen: Screen
) -> None:
    """Amends the decisions. `screen` checks events against the same snapshot's lists, without this step."""
    joins = list(_joins(events, register))
    cases = [
        Case(join.company, events[join.event].currency, events[join.event].parties[join.party].role) for join in joins
    ]
    standings = check_owners(cases, register, policy, screen)
    for join, case in zip(joins, cases, strict=True):
        decision, party, standing = decisions[join.event], events[join.event].parties[join.party], standings[case]
        company = _finding(join, standing, register)
        decision.companies += (company,)
        known = {(hit.list, hit.entry_id) for hit in decision.hits if hit.party == join.party}
        hits = [hit for hit in standing.own_hits if (hit.list, hit.entry_id) not in known]
        hits += [*standing.owner_hits, *_shell_hits(company, policy)]
        field, value = _place(party, join)
        decision.hits += [replace(hit, field=field, party=join.party, value=value) for hit in hits]
        if standing.error:
            decision.outcome, decision.error = "error", decision.error or standing.error
        elif hits and decision.outcome == "clear":
            decision.outcome = "alert"


def _joins(events: Sequence[Event], register: RegisterIndex) -> Iterator[_Join]:
    """A party whose number and name point to different companies is joined to both."""
    parties = [
        (number, place, party)
        for number, event in enumerate(events)
        for place, party in enumerate(event.parties)
        if party.type == "organization" or not (party.type or party.birth_date)
    ]
    numbers = [(at, _LABEL.sub("", text)) for at, (_, _, party) in enumerate(parties) for text in party.identifiers]
    found: dict[tuple[int, int], Literal["number", "name"]] = {}
    names, typed = [party.name for _, _, party in parties], [bool(party.type) for _, _, party in parties]
    for at, company in register.by_name(names, typed).items():
        found[at, company] = "name"
    for index, company in register.by_number([text for _, text in numbers]).items():
        found[numbers[index][0], company] = "number"
    for (at, company), by in sorted(found.items()):
        yield _Join(parties[at][0], parties[at][1], company, by)


def _finding(join: _Join, standing: Standing, register: RegisterIndex) -> Company:
    company = register.company(join.company)
    return Company(
        party=join.party,
        company_number=company.number,
        name=company.name,
        joined_by=join.by,
        shell_score=register.shell_score(join.company),
        shell_reasons=tuple(company.reasons.split("; ")),
        shell_model=register.shell_model,
        ownership=standing.ownership,
        listed_stake=standing.stake,
        chain=standing.chain,
    )


def _shell_hits(company: Company, policy: Policy) -> Iterator[Hit]:
    if policy.shell_threshold is not None and company.shell_score >= policy.shell_threshold:
        evidence = tuple(Evidence("shell-sign", reason) for reason in company.shell_reasons)
        number = company.company_number
        yield Hit(SHELL_LIST, number, company.name, "", company.shell_score, evidence, finding=f"{SHELL_LIST}:{number}")


def _place(party: Party, join: _Join) -> tuple[str, str]:
    """The field that a hit is reported in, and its value."""
    if party.name:
        return party.field or f"parties[{join.party}].name", party.name
    return f"parties[{join.party}].identifiers", " ".join(party.identifiers)
