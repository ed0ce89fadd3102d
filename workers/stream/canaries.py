"""Canaries: listed names that a worker screens between batches, to prove that it still finds them."""

import logging
import random
from datetime import UTC, datetime

from msgspec import structs

from indexes.matching.policy import Policy
from indexes.snapshot.snapshot import Snapshot
from workers.events.event import Event, Party
from workers.monitoring import metrics
from workers.screening.context import Context
from workers.screening.isolation import screen_each
from workers.screening.screen import Engine
from workers.stream.summary import CanaryState

log = logging.getLogger(__name__)

_FROM_EACH_INDEX = 4
_FOUND, _MISSED = map(metrics.CANARIES.labels, ("found", "missed"))


def send_canaries(engine: Engine, snapshot: Snapshot, policy: Policy) -> CanaryState:
    """Uses the worker's own engine, caches and thresholds, but no rule that would excuse a hit. Publishes nothing."""
    sample = [
        (index, *index.entry(number))
        for index in snapshot.indexes
        for number in random.sample(range(len(index)), min(len(index), _FROM_EACH_INDEX))
    ]
    canaries = [
        ((list_name, entry.id), Event("canary", (Party(entry.names[0].text, type=entry.type),)))
        for index, list_name, entry in sample
        if snapshot.counts(index, list_name, entry.id) and not entry.names[0].weak
    ]
    context = Context(snapshot, structs.replace(policy, skip=()), datetime.now(UTC))
    decisions = screen_each([event for _, event in canaries], lambda events: engine.screen(events, context))
    missed = [
        key
        for (key, _), decision in zip(canaries, decisions, strict=True)
        if key not in {(hit.list, hit.entry_id) for hit in decision.hits}
    ]
    _FOUND.inc(len(canaries) - len(missed))
    _MISSED.inc(len(missed))
    if missed:
        log.error("canaries were missed", extra={"entries": missed, "snapshot": snapshot.version})
    return "missed" if missed else "found"
