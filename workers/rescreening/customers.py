"""Puts customers into `customers`, from onboarding or from files, and takes them out."""

from collections.abc import Collection, Iterable
from dataclasses import replace as with_settings
from pathlib import Path

from msgspec import json
from msgspec.structs import replace

from encoder.errors import InputError
from workers.events.event import Event, Passage
from workers.events.files import read_file
from workers.events.limits import checked
from workers.events.settings import EventSettings
from workers.rescreening.matches import matched
from workers.rescreening.records import FORMAT, Customer
from workers.screening.decision import Decision
from workers.stream.history import History
from workers.stream.kafka import Kafka
from workers.stream.sending import send
from workers.stream.stored import read_stored

_FAULTS_SHOWN = 5


def customer_id(event: Event) -> str:
    """The first party's, or else the event's."""
    return (event.parties[0].customer_id if event.parties else "").strip() or event.id.strip()


def onboarded(event: Event, decision: Decision) -> tuple[bytes, bytes]:
    """The key and value that keep a customer whom a worker has screened."""
    customer = Customer(FORMAT, event, matched(decision.hits), decision.versions.snapshot)
    return customer_id(event).encode(), json.encode(customer)


def read_customer(key: bytes, value: bytes | None) -> Customer:
    """One that cannot be read has an event with `error`."""
    try:
        return read_stored(value, Customer, FORMAT)
    except InputError as error:
        return Customer(FORMAT, Event(key.decode(errors="replace"), error=str(error)))


def load_customers(kafka: Kafka, paths: Iterable[Path | str], settings: EventSettings) -> int:
    """Adds or replaces the files' customers, and gives their number. If any row is faulty, none is loaded."""
    kafka.create_topics(["customers"])
    events = _read_customers(paths, with_settings(settings, number_rows=False))
    return send(kafka, "customers", ((key.encode(), json.encode(Customer(FORMAT, e))) for key, e in events.items()))


def customer_versions(kafka: Kafka, ids: Collection[str]) -> dict[str, list[Customer | None]]:
    """Each version that Kafka still holds, oldest first, with None for a deletion. An unknown id is an InputError."""
    kafka.reach()
    wanted = {text.encode(errors="replace"): text for text in ids}
    found: dict[str, list[Customer | None]] = {}
    with History(kafka, "customers") as history:
        for record in history.catch_up():
            if (key := record.key() or b"") in wanted:
                version = None if record.value() is None else read_customer(key, record.value())
                found.setdefault(wanted[key], []).append(version)
    if unknown := [text for text in ids if text not in found]:
        raise InputError(f"there is no customer {', '.join(map(repr, unknown[:_FAULTS_SHOWN]))}")
    return found


def delete_customers(kafka: Kafka, ids: Collection[str]) -> int:
    """If any is unknown, none is deleted."""
    current = [text for text, versions in customer_versions(kafka, ids).items() if versions[-1]]
    return send(kafka, "customers", ((text.encode(), None) for text in current))


def _read_customers(paths: Iterable[Path | str], settings: EventSettings) -> dict[str, Event]:
    events: dict[str, Event] = {}
    faults = []
    for path in paths:
        for event, source in read_file(path, settings):
            key = customer_id(event)
            event.id = event.id or key
            if key in events and not event.error:
                event = checked(_joined(events[key], event))
            if event.error or not key:
                cause = event.error or "there is no id or customer_id (name its column with --map id=COLUMN)"
                faults.append(f"{source.file} line {source.offset or 1}: {cause}")
            else:
                events[key] = event
    if faults:
        more = f", and {len(faults) - _FAULTS_SHOWN:,} more" if len(faults) > _FAULTS_SHOWN else ""
        raise InputError(f"no customer was loaded: {'; '.join(faults[:_FAULTS_SHOWN])}{more}")
    return events


def _joined(first: Event, second: Event) -> Event:
    """Rows with one id are one customer, such as a company and its owners, so a later row hides no earlier one."""
    shift = len(first.parties)
    codes = (code if code.party is None else replace(code, party=code.party + shift) for code in second.codes)
    text = (Passage("text", second.text),) if second.text else ()
    return replace(
        first,
        parties=first.parties + second.parties,
        passages=first.passages + text + second.passages,
        codes=(*first.codes, *codes),
    )
