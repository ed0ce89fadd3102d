"""The rescreening process. Several may run: one works, and the others stand by."""

import logging
import threading
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta

from encoder.errors import InputError
from indexes.matching.policy import Policy
from indexes.snapshot.store import Store
from workers.clearances.review import following_clearances
from workers.evidence.setups import publish_setup
from workers.monitoring import metrics
from workers.monitoring.health import Health
from workers.rescreening.records import Rescreening
from workers.rescreening.session import Session
from workers.rescreening.turn import LostTurnError, Turn
from workers.screening.context import Context, Review
from workers.screening.screen import Engine
from workers.stream.history import History
from workers.stream.kafka import Kafka
from workers.stream.transactions import Transactions

log = logging.getLogger(__name__)

_TOPICS = ("customers", "customer-matches", "match-changes", "rescreening-state", "rescreenings", "alerts")
_IDLE_SECONDS = 0.25
_SECONDS_FOR_A_TURN = 15.0
_SECONDS_BEFORE_RETRY = 5.0


@dataclass
class Rescreener:
    """Everyone is screened against everything at least once in `every`, and at the start if `everyone` is set."""

    kafka: Kafka
    store: Store
    engine: Engine
    policy: Policy = field(default_factory=Policy)
    every: timedelta = timedelta(days=1)
    everyone: bool = False
    health: Health = field(default_factory=Health)

    def run(self, stop: threading.Event, *, once: bool = False) -> Iterator[Rescreening]:
        """Yields each completed rescreening, until `stop` is set or, with `once`, until what was due is done."""
        self.kafka.create_topics(_TOPICS)
        publish_setup(self.kafka, self.policy)
        with (
            following_clearances(self.kafka) as clearances,
            History(self.kafka, "customers") as customers,
            Transactions(self.kafka, "wiresieve-rescreening", ["rescreening-state"], stop, self.health) as loop,
        ):
            turn, patient_until = Turn(loop, stop, self.health), time.monotonic() + _SECONDS_FOR_A_TURN
            while True:
                try:
                    if turn.take():
                        yield from self._work(turn, customers, clearances, once)
                        return
                    if once and loop.assignments and time.monotonic() > patient_until:
                        raise InputError("another rescreener is running, and will do what is due")
                    self.health.waiting_for = ""
                except LostTurnError:
                    log.warning("the turn was lost or a commit failed, so the state is read again")
                except (InputError, OSError) as error:
                    if once:
                        raise
                    log.error("rescreening is held up", extra={"cause": str(error)})
                    self.health.waiting_for = "a snapshot or Kafka"
                    stop.wait(_SECONDS_BEFORE_RETRY)
                metrics.CUSTOMERS.set(0)

    def _context(self, clearances: Review) -> Context:
        """A stale list is no error here, or every customer would alert. Each rescreening's record gives its age."""
        snapshot = self.store.open(self.engine.matcher.embedder)
        return Context(snapshot, self.policy, datetime.now(UTC), "onboarding", reviews=(clearances,))

    def _work(self, turn: Turn, customers: History, clearances: Review, once: bool) -> Iterator[Rescreening]:
        session = Session(self.kafka, self.store, self.engine, self._context(clearances), turn, customers)
        self.health.waiting_for = ""
        while True:
            if cause := session.due(self.every, everyone=self.everyone):
                yield session.rescreen(cause)
                self.everyone = False
            else:
                session.admit()
            if once:
                return
            turn.keep(_IDLE_SECONDS)
