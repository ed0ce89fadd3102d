"""An input record beside its decisions: a line of an archive's `records.jsonl.gz`."""

from collections.abc import Iterable, Iterator
from functools import cache

from msgspec import Raw, Struct

from workers.events.event import Event
from workers.events.reader import EventReader
from workers.events.settings import EventSettings
from workers.evidence.past import Case
from workers.evidence.setups import Fields, Setups
from workers.rescreening.customers import read_customer
from workers.stream.stored import read_decision


class Recorded(Struct, omit_defaults=True, gc=False):
    """`topic` is a default name. The record is in `text` if it is UTF-8, else in `binary`, and in neither if lost.

    Only a schema registry can read Avro, so such a record comes with its `events`.
    """

    topic: str
    decisions: list[Raw]
    text: str | None = None
    binary: bytes | None = None
    events: list[Event] | None = None

    @property
    def payload(self) -> bytes | None:
        return self.binary if self.text is None else self.text.encode()

    def keep(self, payload: bytes) -> None:
        try:
            self.text = payload.decode()
        except UnicodeDecodeError:
            self.binary = payload


def cases_of(records: Iterable[Recorded], setups: Setups) -> Iterator[Case]:
    for recorded in records:
        decisions = [read_decision(bytes(raw)) for raw in recorded.decisions]
        events = _events(recorded, setups.fields(decisions[0])) if decisions else []
        topic = "onboarding" if recorded.topic == "customers" else recorded.topic
        for decision in decisions:
            position = decision.source.transaction if decision.source else 0
            yield Case(decision, events[position - 1] if 0 < position <= len(events) else None, topic)


def _events(recorded: Recorded, fields: Fields) -> list[Event]:
    if recorded.events or (payload := recorded.payload) is None:
        return recorded.events or []
    return [read_customer(b"", payload).event] if recorded.topic == "customers" else _reader(fields).read(payload)


@cache
def _reader(fields: Fields) -> EventReader:
    return EventReader(EventSettings(fields.map, fields.ignore))
