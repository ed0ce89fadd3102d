"""Removes a customer from every store that may forget them, and says what the others keep and for how long."""

import math
from collections.abc import Iterator
from typing import Literal, NamedTuple

from workers.clearances.lookup import read_ledger
from workers.clearances.records import Request, Ruling
from workers.clearances.rules import OPEN_FOR
from workers.clearances.submit import submit
from workers.ops.erasure import forget
from workers.rescreening.customers import customer_versions
from workers.screening.subjects import subjects
from workers.stream.kafka import Kafka
from workers.stream.sending import send
from workers.stream.topic_settings import settings_of

_ERASED = ("customers", "customer-matches")
_ERASED_BY_OPS = ("ops-alerts", "ops-verdicts", "ops-cases")
_EXPIRING = (
    "payments",
    "onboarding",
    "decisions",
    "alerts",
    "dead-letters",
    "match-changes",
    "verdict-requests",
    "verdicts",
)
_DAY = 86_400_000
_NEVER = 2**62


class Remainder(NamedTuple):
    store: str
    fate: Literal["erased", "expires", "kept by law"]
    detail: str


def erase(kafka: Kafka, customer_id: str) -> list[Remainder]:
    """It can be repeated, so one that failed half way is finished by running it again."""
    events = [version.event for version in customer_versions(kafka, [customer_id])[customer_id] if version]
    own = {subject for event in events for party in event.parties for subject in subjects(party, event.id)}
    event_ids = {customer_id, *(event.id for event in events)}
    rulings = [ruling for ruling in read_ledger(kafka).rulings.values() if own & _subjects(ruling)]
    standing = [ruling for ruling in rulings if ruling.clearance and ruling.clearance.standing != "revoked"]
    for ruling in standing:
        about = ruling.event_id, ruling.partition, ruling.offset
        submit(kafka, Request("revoke", *about, "wiresieve erase", "the customer was erased"))
    forget(kafka, own, event_ids)
    kafka.create_topics(_ERASED)
    for topic in _ERASED:
        send(kafka, topic, [(customer_id.encode(), None)])
    confirmed = sum(bool(ruling.confirmed) for ruling in rulings)
    return [
        *_in_topics(kafka),
        Remainder(kafka.topic("held-payments"), "expires", "hashed accounts of held payments, when each hold ends"),
        Remainder(
            kafka.topic("rulings"),
            "kept by law",
            f"{confirmed} confirmed matches, for good; {len(standing)} clearances, now revoked, "
            f"until {OPEN_FOR.days} days after they would have expired",
        ),
        Remainder("archives", "kept by law", "events, decisions and verdicts, for ten years; they are never changed"),
    ]


def _subjects(ruling: Ruling) -> set[str]:
    matches = *ruling.confirmed, *(ruling.clearance.matches if ruling.clearance else ())
    return {subject for match in matches for subject in match.subjects}


def _in_topics(kafka: Kafka) -> Iterator[Remainder]:
    for name, config in settings_of(kafka, (*_ERASED, *_ERASED_BY_OPS, *_EXPIRING)).items():
        if name in _EXPIRING:
            time = _days(config or {}, "retention.ms", "segment.ms")
            yield Remainder(kafka.topic(name), "expires", f"records leave the brokers {time}")
        else:
            who = "when ops has run, " if name in _ERASED_BY_OPS else ""
            time = _days(config or {}, "max.compaction.lag.ms")
            yield Remainder(kafka.topic(name), "erased", f"{who}old values leave the brokers {time}")


def _days(config: dict[str, str], *keys: str) -> str:
    if not config.keys() >= set(keys):
        return "after a time that they would not tell"
    times = [int(config[key]) for key in keys]
    if not all(0 <= time < _NEVER for time in times):
        return f"at no set time: set {keys[0]}"
    days = math.ceil(sum(times) / _DAY)
    return "within a day" if days <= 1 else f"within {days} days"
