"""From the matcher's matches to hits, under the policy's thresholds and the parties' details."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from encoder.text.words import words
from indexes.countries import country_code
from indexes.entries import Entry
from indexes.matching.details import Details, lowest_raisable, with_details
from indexes.matching.findings import group_findings
from indexes.matching.hit import Hit
from indexes.matching.matcher import Match, Matcher
from workers.events.event import Event, Party
from workers.screening.context import Context
from workers.screening.fields import LONGEST_QUOTED, Chosen, Field, Texts


class NameHits(NamedTuple):
    """By the event's place: its hits, and a name field that holds no word. `near` is the texts that matched at all."""

    hits: dict[int, list[Hit]]
    unreadable: dict[int, str]
    near: list[int]


def name_hits(events: Sequence[Event], texts: Texts, chosen: Chosen, matcher: Matcher, context: Context) -> NameHits:
    found: defaultdict[int, list[tuple[Hit, Entry]]] = defaultdict(list)
    unreadable: dict[int, str] = {}
    matches = _matches(texts, chosen, matcher, context) if chosen.texts else []
    for place, match in matches:
        number, field = texts.field(place)
        if match is None:
            unreadable |= {number: field.name} if field.is_name else {}
        elif hit := _hit(match, texts.texts[place], field, events[number], context):
            found[number].append(hit)
    hits = {number: _as_findings(own) for number, own in found.items()}
    return NameHits(hits, unreadable, [place for place, _ in matches])


def _matches(texts: Texts, chosen: Chosen, matcher: Matcher, context: Context) -> list[tuple[int, Match | None]]:
    """A text's place with each of its matches, or with None if it has no word."""
    policy, places = context.policy, chosen.places
    floors = np.full(len(texts.texts), lowest_raisable(policy.lowest_threshold, by_birth_date=False))
    floors[texts.with_birth_date] = lowest_raisable(policy.lowest_threshold, by_birth_date=True)
    batch = matcher.read(chosen.texts, texts.kinds[places], policy.equivalents)
    matches: list[tuple[int, Match | None]] = [(int(places[at]), None) for at in batch.wordless]
    for index in context.snapshot.indexes:
        matches += [(int(places[m.place]), m) for m in matcher.match(batch, index, floors[places], policy.rules)]
    return matches


def _details(party: Party) -> Details | None:
    details = Details(party.birth_date, party.country, party.nationality, party.identifiers)
    return details if any(details) else None


def _hit(match: Match, text: str, field: Field, event: Event, context: Context) -> tuple[Hit, Entry] | None:
    policy, snapshot = context.policy, context.snapshot
    party = event.parties[field.party] if field.is_name and field.party is not None else None
    details = _details(party) if party else None
    if match.score < policy.lowest_threshold and not details:
        return None
    list_name, entry = match.source.entry(match.entry_number)
    if not snapshot.counts(match.source, list_name, entry.id):
        return None
    if field.is_address and entry.type == "vessel" and country_code(entry.names[match.alias].text):
        return None  # the ship JAMAICA is not in every address there
    threshold = policy.threshold_for(context.topic, list_name, entry.type or (party.type if party else None))
    score, notes = with_details(match.score, details, entry) if details else (match.score, [])
    if match.exact and not policy.conflicts_can_clear:
        score = max(score, threshold)  # customers supply their own details, so none may talk an exact name away
    if score < threshold or (field.runs_on_from and _lies_within(match, field.runs_on_from)):
        return None
    hit = Hit(
        list=list_name,
        entry_id=entry.id,
        listed_name=entry.names[match.alias].text,
        field=field.name,
        score=score,
        evidence=(*match.evidence(), *notes),
        value=text.strip()[:LONGEST_QUOTED],
        party=field.party,
        entry_type=entry.type,
        entry_version=match.source.entry_version(match.entry_number),
        programs=entry.programs,
        finding=f"{list_name}:{entry.id}",
    )
    return hit, entry


def _lies_within(match: Match, name: str) -> bool:
    linked = " ".join(reason.query for reason in match.evidence() if reason.listed)
    return set(linked.split()) <= set(words(name))


def _as_findings(found: list[tuple[Hit, Entry]]) -> list[Hit]:
    if len({hit.list for hit, _ in found}) > 1:
        found.sort(key=lambda pair: (pair[0].list, -pair[0].score, pair[0].entry_id))
        group_findings(found)
    return [hit for hit, _ in found]
