"""Hits that need no name: listed identifiers and embargoed places.

A quick pass over the whole batch picks the few events that could have one, and only those are looked at closely.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from encoder.text.scripts import romanised
from indexes.matching.gazetteer import Gazetteer, PlaceMatch, gazetteer
from indexes.matching.hit import Evidence, Hit
from indexes.matching.identifiers import find_identifiers, identifier_suspects
from indexes.matching.places import LIST_NAME
from indexes.snapshot.snapshot import Snapshot
from workers.events.event import CodeKind, Event
from workers.screening.context import Context
from workers.screening.fields import LONGEST_QUOTED, Chosen, Texts, fields

_SHORT_IDENTIFIER_SCORE = _MISSPELT_SCORE = 0.9


class _Value(NamedTuple):
    event: int
    field: str
    party: int | None
    kind: CodeKind | Literal["name", "address", "text"]
    text: str


def beyond_names(
    events: Sequence[Event], texts: Texts, chosen: Chosen, context: Context
) -> tuple[dict[int, list[Hit]], list[int]]:
    """The hits by the event's place, and the places of the chosen texts that were worth a close look.

    These hits are exact, so no threshold applies to them.
    """
    places, hits = gazetteer(context.policy.places), defaultdict(list)
    suspect_texts = [int(chosen.places[at]) for at in _suspects_among(chosen.texts, places, context.snapshot)]
    suspects = {texts.field(place)[0] for place in suspect_texts} | _suspect_events(events, places, context.snapshot)
    values = [value for number in sorted(suspects) for value in _values(number, events[number])]
    for value, hit in _identifier_hits(values, context.snapshot):
        hits[value.event].append(hit)
    for value in values:
        first = {match.place_id: match for match in reversed(_places_in(value, places, context.policy.places.in_text))}
        for match in first.values():
            score = _MISSPELT_SCORE if match.rule == "place-misspelt" else 1.0
            hit = _hit(value, LIST_NAME, match.place_id, match.listed, score, match.rule, match.listed)
            hits[value.event].append(hit)
    return hits, suspect_texts


def _suspects_among(texts: list[str], places: Gazetteer, snapshot: Snapshot) -> set[int]:
    if not texts:
        return set()
    batch = romanised(texts)
    return places.suspects(batch).union(*(identifier_suspects(batch, index.identifiers) for index in snapshot.indexes))


def _suspect_events(events: Sequence[Event], places: Gazetteer, snapshot: Snapshot) -> set[int]:
    """Going by their countries, their codes and misspellings in their addresses."""
    codes: list[tuple[int, str]] = []
    addresses: list[tuple[int, str]] = []
    suspects, in_country = set(), places.in_country
    for number, event in enumerate(events):
        for party in event.parties:
            if party.country and in_country(party.country):
                suspects.add(number)
            if party.account:
                codes.append((number, party.account))
            if party.identifiers:
                codes += [(number, identifier) for identifier in party.identifiers]
            if party.address:
                addresses.append((number, party.address))
        if event.codes:
            codes += [(number, code.value) for code in event.codes]
            if any(code.kind == "country" and in_country(code.value) for code in event.codes):
                suspects.add(number)
        if event.passages:
            addresses += [(number, passage.text) for passage in event.passages if passage.is_address]
    suspects.update(codes[at][0] for at in _suspects_among([code for _, code in codes], places, snapshot))
    return suspects.union(addresses[at][0] for at in places.misspelt([address for _, address in addresses]))


def _values(number: int, event: Event) -> Iterator[_Value]:
    addresses = {passage.field for passage in event.passages if passage.is_address}
    for field, text in zip(fields(event), Texts([event]).texts, strict=True):
        is_address = field.party is not None or field.name in addresses
        yield _Value(
            number, field.name, field.party, "name" if field.is_name else "address" if is_address else "text", text
        )
    for code in event.codes:
        yield _Value(number, code.field, code.party, code.kind, code.value)
    # A reader that gives a party's codes, with their own fields, gives them all.
    coded = {code.party for code in event.codes}
    for place, party in enumerate(event.parties):
        if place not in coded:
            yield _Value(number, f"parties[{place}].country", place, "country", party.country)
            yield _Value(number, f"parties[{place}].account", place, "account", party.account)
            for position, identifier in enumerate(party.identifiers):
                yield _Value(number, f"parties[{place}].identifiers[{position}]", place, "identifier", identifier)


def _identifier_hits(values: list[_Value], snapshot: Snapshot) -> Iterator[tuple[_Value, Hit]]:
    texts, kinds = romanised([value.text for value in values]), [value.kind for value in values]
    for index in snapshot.indexes if values else ():
        for match in find_identifiers(texts, kinds, index.identifiers, index.entry):
            value, (list_name, entry) = values[match.place], index.entry(match.entry_number)
            if not snapshot.counts(index, list_name, entry.id):
                continue
            score = 1.0 if match.is_distinctive else _SHORT_IDENTIFIER_SCORE
            rule = f"identifier-{match.identifier.kind}"
            hit = _hit(value, list_name, entry.id, entry.names[0].text, score, rule, match.identifier.value)
            hit.entry_type, hit.programs = entry.type, entry.programs
            hit.entry_version = index.entry_version(match.entry_number)
            yield value, hit


def _places_in(value: _Value, places: Gazetteer, in_text: bool) -> Sequence[PlaceMatch]:
    match value.kind:
        case "address":
            return places.in_address(value.text)
        case "country":
            return places.in_country(value.text)
        case "identifier" | "account":
            return places.in_bank_code(value.text)
        case "text" | "reference" if in_text:
            return places.in_text(value.text)
    return ()


def _hit(value: _Value, list_name: str, entry_id: str, name: str, score: float, rule: str, listed: str) -> Hit:
    quoted = value.text[:LONGEST_QUOTED]
    return Hit(list_name, entry_id, name, value.field, score, (Evidence(rule, quoted, listed),), quoted, value.party)
