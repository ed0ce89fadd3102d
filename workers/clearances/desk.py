"""The one authority on verdicts: it answers each request once, and alone writes `verdicts` and `rulings`."""

import logging
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime

from confluent_kafka import Message
from msgspec import json

from encoder.errors import InputError
from workers.clearances.ledger import Ledger
from workers.clearances.records import FORMAT, Request, Verdict, routing_key
from workers.clearances.rules import RefusalError, Rules
from workers.stream.dead_letters import headers_of
from workers.stream.history import History
from workers.stream.kafka import Kafka
from workers.stream.oversize import envelope_size
from workers.stream.stored import read_decision, read_stored
from workers.stream.transactions import Transactions
from workers.stream.writer import Output, StoppedError

log = logging.getLogger(__name__)

_SECONDS_BETWEEN_SWEEPS = 3600.0
_SECONDS_BEFORE_RETRY = 2.0


@dataclass
class Desk:
    """Any number may run, and they share the requests. `reviewers` is how many a standing clearance needs."""

    kafka: Kafka
    reviewers: int = 2

    def run(self, stop: threading.Event) -> None:
        while not stop.is_set():
            try:
                self._serve(stop)
            except StoppedError:
                return
            except Exception as error:
                cause = str(error) if isinstance(error, InputError) else None
                log.error("the verdict desk failed and will start again", extra={"cause": cause}, exc_info=not cause)
                stop.wait(_SECONDS_BEFORE_RETRY)

    @contextmanager
    def running(self) -> Iterator[None]:
        """Serves from a thread for the length of the block."""
        stop = threading.Event()
        thread = threading.Thread(target=self.run, args=(stop,), name="verdicts", daemon=True)
        thread.start()
        try:
            yield
        finally:
            stop.set()
            thread.join(timeout=2)

    def _serve(self, stop: threading.Event) -> None:
        """Until a commit fails, after which the ledger may hold rulings that were never made."""
        self.kafka.create_topics(["verdict-requests", "verdicts", "rulings"])
        ledger, next_sweep = Ledger(), 0.0
        with (
            History(self.kafka, "rulings") as rulings,
            History(self.kafka, "alerts") as alerts,
            Transactions(self.kafka, "wiresieve-verdicts", ["verdict-requests"], stop) as loop,
        ):
            while not stop.is_set():
                records = loop.take(200, timeout=0.2)
                sweeps = time.monotonic() >= next_sweep and any(not own.partition for own in loop.consumer.assignment())
                if not (records or sweeps):
                    continue
                ledger.read(rulings.catch_up())
                rules = Rules(ledger, datetime.now(UTC), self.reviewers)
                outputs = list(self._answers(records, alerts, rules, loop.writer.max_bytes))
                if sweeps:
                    next_sweep = time.monotonic() + _SECONDS_BETWEEN_SWEEPS
                    spent = [ruling for ruling in ledger.rulings.values() if rules.is_spent(ruling)]
                    outputs += [(rulings.topic, None, ruling.alert.encode(), None) for ruling in spent]
                if outputs and not loop.commit(records, outputs):
                    return

    def _answers(self, records: Sequence[Message], alerts: History, rules: Rules, limit: int) -> Iterator[Output]:
        requests = []
        for record in records:
            try:
                request = read_stored(record.value(), Request, FORMAT)
            except InputError as error:
                yield self._refusal(None, f"{record.partition()}/{record.offset()}: {error}", rules.now)
                continue
            if record.key() == routing_key(request.alert):
                requests.append(request)
            else:
                yield self.kafka.topic("verdict-requests"), json.encode(request), routing_key(request.alert), None
        found = alerts.fetch((request.partition, request.offset) for request in requests) if requests else {}
        for request in requests:
            try:
                yield from self._grant(request, found.get((request.partition, request.offset)), rules, limit)
            except InputError as error:
                yield self._refusal(request, str(error), rules.now)

    def _grant(self, request: Request, alert: Message | None, rules: Rules, limit: int) -> list[Output]:
        ruling = rules.rule(request, None if alert is None else read_decision(alert.value()))
        key, headers = (None, None) if alert is None else (alert.key(), headers_of(alert))
        stored = json.encode(ruling)
        if len(stored) + envelope_size(key, headers) > limit:
            raise RefusalError("the verdict is too large for Kafka: choose fewer hits")
        rules.ledger.put(ruling)
        return [
            (self.kafka.topic("rulings"), stored, ruling.alert.encode(), None),
            (self.kafka.topic("verdicts"), json.encode(ruling.verdicts[-1]), key, headers),
        ]

    def _refusal(self, request: Request | None, cause: str, now: datetime) -> Output:
        verdict = Verdict(FORMAT, "refused", now, cause=cause[:300])
        if request:
            about = request.id, request.alert, request.event_id, request.reviewer, request.reason
            verdict = Verdict(FORMAT, "refused", now, *about, cause=verdict.cause)
        return self.kafka.topic("verdicts"), json.encode(verdict), None, None
