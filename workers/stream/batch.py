"""A batch of records to their decisions, alerts and dead letters."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from hashlib import sha256
from itertools import chain

from confluent_kafka import Message
from msgspec import json

from workers.events.event import Event
from workers.events.reader import EventReader
from workers.rescreening.customers import onboarded
from workers.screening.decision import Decision, Outcome, Source
from workers.screening.isolation import Screen, screen_each
from workers.stream.dead_letters import SUPERSEDES, dead_letter_headers, header_text, headers_of
from workers.stream.kafka import Kafka
from workers.stream.oversize import envelope_size, fit_dead_letter, fit_decision
from workers.stream.writer import Output

_encode = json.Encoder().encode


@dataclass
class Batch:
    outputs: list[Output] = field(default_factory=list)
    outcomes: Counter[Outcome] = field(default_factory=Counter)
    dead_letters: int = 0


def decide(records: Sequence[Message], reader: EventReader, screen: Screen, kafka: Kafka, limit: int) -> Batch:
    """The records are of one topic. Every event gets one decision, and no output is larger than `limit` bytes."""
    payloads = [record.value() or b"" for record in records]
    digests = [sha256(payload).hexdigest() for payload in payloads]
    events = reader.read_each(payloads)
    every_event = list(chain.from_iterable(events))
    decisions = iter(screen_each(every_event, screen))
    to_decisions, to_alerts, to_dead_letters = map(kafka.topic, ("decisions", "alerts", "dead-letters"))
    topic = records[0].topic() if records else None
    keeps_customers = topic == kafka.topic("onboarding")
    batch = Batch()
    write = batch.outputs.append
    for record, own, digest in zip(records, events, digests, strict=True):
        record_key, record_headers, position, cause = record.key(), headers_of(record), 0, None
        room = limit - envelope_size(record_key, record_headers)
        for event in own:
            decision, key, headers, position = next(decisions), record_key, record_headers, position + 1
            decision.source = Source(digest, position, len(own), topic, record.partition(), record.offset())
            if keeps_customers:
                batch.outputs += _kept_customer(event, decision, kafka, limit)
            if headers:
                decision.supersedes = header_text(headers, SUPERSEDES)
            value = _encode(decision)
            if len(value) > room:
                decision, key, headers = fit_decision(decision, key, headers, limit)
                value = _encode(decision)
            write((to_decisions, value, key, headers))
            if decision.outcome != "clear":
                write((to_alerts, value, key, headers))
                batch.outcomes[decision.outcome] += 1
                if decision.outcome == "error":
                    cause = cause or decision.error or "error"
        if cause:
            letter_headers = dead_letter_headers(record, cause)
            write(fit_dead_letter(to_dead_letters, record.value(), record_key, letter_headers, limit))
            batch.dead_letters += 1
    batch.outcomes["clear"] = len(every_event) - batch.outcomes.total()
    return batch


def _kept_customer(event: Event, decision: Decision, kafka: Kafka, limit: int) -> list[Output]:
    """A customer who cannot be kept would never be rescreened, so their decision becomes an error."""
    if event.error:
        return []
    key, value = onboarded(event, decision)
    if len(key) + len(value) > limit:
        decision.outcome, decision.error = "error", f"the customer is too large to keep in {limit} bytes"
        return []
    return [(kafka.topic("customers"), value, key, None)]
