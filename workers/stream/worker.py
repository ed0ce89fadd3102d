"""The streaming worker: takes a batch, screens it against the live snapshot, and commits it."""

import gc
import logging
import sys
import threading
import time
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime

from confluent_kafka import Message

from indexes.matching.policy import Policy
from indexes.snapshot.store import Store
from workers.clearances.desk import Desk
from workers.clearances.review import following_clearances
from workers.events.event import Event, Party
from workers.events.reader import EventReader
from workers.evidence.setups import publish_setup
from workers.monitoring.health import Health
from workers.ops.stripping import following_held_payments
from workers.screening.context import Context, Review
from workers.screening.mentions import MentionReview
from workers.screening.screen import Engine
from workers.stream.batch import Batch, decide
from workers.stream.canaries import send_canaries
from workers.stream.kafka import Kafka
from workers.stream.live_snapshot import Live, LiveSnapshot
from workers.stream.report import Report, times_sent
from workers.stream.start import start_at_end
from workers.stream.transactions import Transactions
from workers.stream.writer import StoppedError

log = logging.getLogger(__name__)

# Onboarding has its own group and takes turns in small batches, so its backlog costs a payment a few milliseconds.
_BATCH_SIZES = {"payments": 4000, "onboarding": 250}
_IDLE_WAIT_SECONDS = 0.05
_REFRESH_SECONDS = 1.0
_HEARTBEAT_SECONDS = 2.0
_LOADS_EVERY_TABLE = Event("warm-up", (Party("Jane Doe", country="Atlantis", address="1 Harbour Street"),))


@dataclass
class Worker:
    """The consumer groups are `group` and the input's name, as in `wiresieve-payments`.

    `reviewers` is how many a standing clearance needs: each worker also answers analysts' requests, in a thread.
    """

    kafka: Kafka
    store: Store
    engine: Engine
    policy: Policy = field(default_factory=Policy)
    reader: EventReader = field(default_factory=EventReader)
    reviews: tuple[Review, ...] = ()
    mentions: MentionReview = field(default_factory=MentionReview)
    group: str = "wiresieve"
    from_latest: bool = False
    reviewers: int = 2
    health: Health = field(default_factory=Health)
    _report: Report = field(init=False)
    _all_reviews: tuple[Review, ...] = field(init=False, default=())
    _next_refresh: float = field(init=False, default=0.0)
    _next_heartbeat: float = field(init=False, default=0.0)

    def run(self, stop: threading.Event) -> None:
        """Until `stop` is set. It joins no group before it has a valid snapshot, so other workers keep the load."""
        self.kafka.create_topics(["decisions", "alerts", "dead-letters", "summaries", "customers"])
        self._report = Report(self.kafka.topic("summaries"))
        with suppress(StoppedError), ExitStack() as stack:
            snapshots = stack.enter_context(LiveSnapshot(self.store, self.engine.matcher.embedder))
            self._warm_up(snapshots, stop)
            self.health.waiting_for = "Kafka"
            publish_setup(self.kafka, self.policy, self.reader.settings)
            stack.enter_context(Desk(self.kafka, self.reviewers).running())
            followed = following_clearances(self.kafka), following_held_payments(self.kafka)
            self._all_reviews = (self.mentions, *self.reviews, *map(stack.enter_context, followed))
            # Payments join last, so that they are the first to be handed over at the end.
            loops = {topic: stack.enter_context(self._join(topic, stop)) for topic in ("onboarding", "payments")}
            log.info("the worker has started", extra={"worker": self._report.worker})
            while not stop.is_set():
                self._turn(loops, snapshots)
        log.info("the worker has stopped")

    def _warm_up(self, snapshots: LiveSnapshot, stop: threading.Event) -> None:
        """Waits for a snapshot, and loads the compiled code and models, which must not happen while payments wait."""
        self.health.waiting_for = "a valid snapshot"
        while not snapshots.current:
            self.health.beat()
            if stop.wait(0.02):
                raise StoppedError
        self.health.waiting_for = "warm-up"
        self._report.canaries = send_canaries(self.engine, snapshots.current.snapshot, self.policy)
        self.engine.screen([_LOADS_EVERY_TABLE], Context(snapshots.current.snapshot, self.policy, datetime.now(UTC)))
        self.mentions.finder.find(["Jane Doe"])

    def _join(self, topic: str, stop: threading.Event) -> Transactions:
        group = f"{self.group}-{topic}"
        if self.from_latest:
            start_at_end(self.kafka, group, topic)
        return Transactions(self.kafka, group, [topic], stop, self.health)

    def _turn(self, loops: dict[str, Transactions], snapshots: LiveSnapshot) -> None:
        self.health.beat()
        if time.monotonic() >= self._next_refresh:
            self._refresh(loops, _live(snapshots))
        customers = loops["onboarding"].take(_BATCH_SIZES["onboarding"])
        if customers:
            self._commit("onboarding", loops["onboarding"], customers, _live(snapshots))
        payments = loops["payments"].take(_BATCH_SIZES["payments"], 0 if customers else _IDLE_WAIT_SECONDS)
        if payments or time.monotonic() >= self._next_heartbeat:
            self._commit("payments", loops["payments"], payments, _live(snapshots))

    def _commit(self, topic: str, loop: Transactions, records: Sequence[Message], live: Live) -> None:
        """With no records, the summary alone is the heartbeat."""
        now = datetime.now(UTC)
        context = Context(live.snapshot, self.policy, now, topic, live.refreshed, self._all_reviews)
        batch = Batch()
        if records:
            limit = loop.writer.max_bytes
            batch = decide(records, self.reader, lambda events: self.engine.screen(events, context), self.kafka, limit)
        sent = times_sent(records)
        batch.outputs.append(self._report.summary(topic, batch, sent, self.engine.versions(context)))
        if loop.commit(records, batch.outputs):
            self.health.waiting_for = ""
            self._next_heartbeat = time.monotonic() + _HEARTBEAT_SECONDS
            if records:
                self._report.committed(topic, batch, sent, now.timestamp())
        else:
            self.health.waiting_for = "a transaction to commit"

    def _refresh(self, loops: dict[str, Transactions], live: Live) -> None:
        self._next_refresh = time.monotonic() + _REFRESH_SECONDS
        self._report.canaries = send_canaries(self.engine, live.snapshot, self.policy)
        lag = {topic: loop.lag() for topic, loop in loops.items()}
        self._report.refresh(lag, live.lists(), self.engine.word_lookups())


def tune_interpreter() -> None:
    """For a process that only runs a worker."""
    # Collections need not walk the modules, which are never freed.
    gc.freeze()
    # A batch needs the interpreter's lock back many times while another thread opens a snapshot.
    sys.setswitchinterval(0.0005)


def _live(snapshots: LiveSnapshot) -> Live:
    assert snapshots.current
    return snapshots.current
