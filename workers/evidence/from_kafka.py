"""The past as Kafka still holds it."""

import time
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import cache, cached_property
from hashlib import sha256
from itertools import chain

from confluent_kafka import Message
from msgspec import Raw, json

from encoder.errors import InputError
from indexes.snapshot.store import Store
from workers.clearances.lookup import read_ledger
from workers.events.formats import message_format
from workers.events.reader import EventReader
from workers.events.settings import EventSettings
from workers.evidence.past import Past, Selection
from workers.evidence.recorded import Recorded, cases_of
from workers.evidence.setups import FORMAT, Fields, Setup, Setups
from workers.screening.decision import Decision
from workers.stream.history import History
from workers.stream.kafka import Kafka
from workers.stream.stored import read_decision, read_stored
from workers.stream.topic_settings import settings_of

_INPUTS = ("payments", "onboarding", "customers")
_BYTES_AT_ONCE = 32 << 20

Place = tuple[str, int, int, str]
"""A record's topic, partition, offset and hash."""


@dataclass
class KafkaPast:
    """A period is cut by the time at which records were written, so consecutive ones hold each record once.

    Of `settings`, only the schema registry is used.
    """

    kafka: Kafka
    selection: Selection
    settings: EventSettings

    def __post_init__(self) -> None:
        self.kafka.reach()
        with History(self.kafka, "setups") as history:
            if not history.ends():
                raise InputError(f"no worker has run on these topics: there is no topic {history.topic}")

    def past(self, store: Store) -> Past:
        cases = cases_of((recorded for recorded, _ in self.recorded()), self.setups)
        return Past(cases, store, self.setups, read_ledger(self.kafka).rulings)

    @cached_property
    def setups(self) -> Setups:
        with History(self.kafka, "setups") as history:
            return Setups(read_stored(r.value(), Setup, FORMAT) for r in history.catch_up() if r.value())

    def in_period(self, topic: str) -> Iterator[Message]:
        since, until = self.selection.since, self.selection.until
        with History(self.kafka, topic) as history:
            starts = history.offsets_at(since) if since else {}
            yield from history.between(starts, history.offsets_at(until) if until else history.ends())

    def has_lost(self, topic: str) -> bool:
        """Whether retention may have removed records of the period."""
        since, config = self.selection.since, settings_of(self.kafka, (topic,)).get(topic) or {}
        if since and config.get("retention.bytes") == "-1":
            kept_for = int(config["retention.ms"]) / 1000
            if kept_for < 0 or since.timestamp() > time.time() - kept_for:
                return False
        with History(self.kafka, topic) as history:
            starts = history.starts()
            firsts = history.offsets_at(since) if since else starts
            return any(0 < start >= firsts[partition] for partition, start in starts.items())

    def recorded(self) -> Iterator[tuple[Recorded, list[Decision]]]:
        """The workers' decisions and the rescreener's alerts, each beside its input."""
        names = {self.kafka.topic(name): name for name in _INPUTS}
        reader = cache(self._reader)
        with ExitStack() as stack:
            inputs = cache(lambda name: stack.enter_context(History(self.kafka, name)))
            for batch in _by_input(self._decisions()):
                found = {
                    topic: inputs(names[topic]).fetch(place[1:3] for place in batch if place[0] == topic)
                    for topic in {place[0] for place in batch} & names.keys()
                }
                for (topic, partition, offset, digest), own in batch.items():
                    recorded = Recorded(names.get(topic, topic), [Raw(value) for value, _ in own])
                    record = found.get(topic, {}).get((partition, offset))
                    if record is not None and sha256(payload := record.value() or b"").hexdigest() == digest:
                        recorded.keep(payload)
                        if self.settings.schema_registry and message_format(payload) == "avro":
                            recorded.events = reader(self.setups.fields(own[0][1])).read(payload)
                    yield recorded, [decision for _, decision in own]

    def _reader(self, fields: Fields) -> EventReader:
        return EventReader(replace(self.settings, map=fields.map, ignore=fields.ignore))

    def _decisions(self) -> Iterator[tuple[bytes, Decision]]:
        ids, customers = self.selection.event_ids, self.kafka.topic("customers")
        needles = [json.encode(event_id) for event_id in ids]
        for record in chain(self.in_period("decisions"), self.in_period("alerts")):
            value = record.value() or b""
            if not needles or any(needle in value for needle in needles):
                decision = read_decision(value)
                is_rescreened = decision.source is not None and decision.source.topic == customers
                is_copy = record.topic() == self.kafka.topic("alerts") and not is_rescreened
                if not is_copy and (not ids or decision.event_id in ids):
                    yield value, decision


def _by_input(decisions: Iterable[tuple[bytes, Decision]]) -> Iterator[dict[Place, list[tuple[bytes, Decision]]]]:
    batch: dict[Place, list[tuple[bytes, Decision]]] = {}
    size = 0
    for value, decision in decisions:
        source = decision.source
        place = (
            (source.topic or "", source.partition or 0, source.offset or 0, source.sha256) if source else ("", 0, 0, "")
        )
        batch.setdefault(place, []).append((value, decision))
        size += len(value)
        if size > _BYTES_AT_ONCE:
            yield batch
            batch, size = {}, 0
    yield batch
