"""Finds an event's alert, or the rulings in force, for people who do not have offsets to hand."""

from msgspec import json

from encoder.errors import InputError
from workers.clearances.ledger import Ledger
from workers.clearances.records import Action
from workers.stream.history import History
from workers.stream.kafka import Kafka
from workers.stream.stored import read_decision


def read_ledger(kafka: Kafka) -> Ledger:
    ledger = Ledger()
    with History(kafka, "rulings") as rulings:
        ledger.read(rulings.catch_up())
    return ledger


def locate_alert(kafka: Kafka, event_id: str, action: Action) -> tuple[int, int]:
    """The partition and offset of the one alert of this event that the action could be meant for."""
    kafka.reach()
    places = _cleared(kafka, event_id) if action == "revoke" else _alerts(kafka, event_id)
    if not places:
        raise InputError(f"there is no {'standing clearance' if action == 'revoke' else 'alert'} for '{event_id}'")
    if len(places) > 1:
        choices = "; ".join(f"{partition}/{offset} ({about})" for (partition, offset), about in places.items())
        raise InputError(f"'{event_id}' has {len(places)} alerts, so choose one with --at: {choices[:1000]}")
    return next(iter(places))


def _alerts(kafka: Kafka, event_id: str) -> dict[tuple[int, int], str]:
    needle, places = json.encode(event_id), {}
    with History(kafka, "alerts") as alerts:
        for record in alerts.catch_up():
            if needle in (record.value() or b"") and (alert := read_decision(record.value())).event_id == event_id:
                places[record.partition() or 0, record.offset() or 0] = f"{alert.outcome} at {alert.time}"
    return places


def _cleared(kafka: Kafka, event_id: str) -> dict[tuple[int, int], str]:
    """A clearance outlives its alert."""
    return {
        (ruling.partition, ruling.offset): f"until {ruling.clearance.expires:%Y-%m-%d}"
        for ruling in read_ledger(kafka).rulings.values()
        if ruling.event_id == event_id and ruling.clearance and ruling.clearance.standing != "revoked"
    }
