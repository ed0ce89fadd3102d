"""The Faust application: folds alerts, verdicts and summaries into tables, and checkpoints them."""

import asyncio
import logging
import time
from collections.abc import Callable
from datetime import datetime
from typing import Any

import faust
from faust.types import TP, StreamT

from encoder.errors import InputError
from workers.clearances import records
from workers.monitoring import metrics
from workers.ops import erasure, rows
from workers.ops.casebook import Casebook, Limits
from workers.ops.table import Table
from workers.ops.traffic import KEPT_SECONDS, Traffic
from workers.ops.transport import FAUST_LOG, Consumer, Transport, credentials
from workers.screening.payment import HOLD_FORMAT, Hold
from workers.stream.kafka import Kafka
from workers.stream.stored import read_decision, read_stored
from workers.stream.summary import Summary

log = logging.getLogger(__name__)

GROUP = "wiresieve-ops"
INPUTS = ("alerts", "verdicts", "summaries", "ops-erasures")
TABLES = ("ops-alerts", "ops-verdicts", "ops-cases", "held-payments", "ops-windows")

_LARGEST_ROW = 16 * 2**20


class _App(faust.App):
    logger = FAUST_LOG

    def _new_transport(self) -> Transport:
        return Transport(self.conf.broker_consumer, self)


class Application:
    """Create it inside the event loop that will run it. The embedded broker writes no valid CRCs."""

    def __init__(self, kafka: Kafka, limits: Limits, *, check_crcs: bool) -> None:
        self.faust = _App(
            kafka.group(GROUP),
            broker=[f"kafka://{address.strip().rpartition('://')[2]}" for address in kafka.brokers.split(",")],
            broker_credentials=credentials(kafka.settings_for("consumer")),
            broker_client_id="wiresieve",
            broker_check_crcs=check_crcs,
            producer_linger=0.005,
            producer_max_batch_size=2**19,
            producer_max_request_size=_LARGEST_ROW,
            store="memory://",
            stream_wait_empty=False,
            table_standby_replicas=0,
            topic_allow_declare=False,
            topic_disable_leader=True,
            web_enabled=False,
        )
        kinds = rows.Alert, rows.Verdicts, rows.Case, Hold, rows.Window
        self._tables: list[Table[Any]] = [
            Table(self.faust, kafka.topic(name), kind, HOLD_FORMAT if kind is Hold else rows.FORMAT)
            for name, kind in zip(TABLES, kinds, strict=True)
        ]
        alerts, verdicts, cases, holds, windows = self._tables
        self.casebook, self.traffic = Casebook(alerts, verdicts, cases, holds, limits), Traffic(windows)
        self._names = {kafka.topic(name): name for name in INPUTS}
        self._readers: dict[str, Callable[[bytes, rows.Place], None]] = dict(
            zip(INPUTS, (self._read_alert, self._read_verdict, self._read_summary, self._read_erasure), strict=True)
        )
        self._positions: dict[TP, int] = {}
        self._is_shared = False
        inputs = self.faust.topic(*self._names, key_serializer="raw", value_serializer="raw", acks=False)
        self.faust.agent(inputs, name="fold")(self._fold)
        self.faust.on_partitions_assigned.connect(self._assigned)

    @property
    def is_restored(self) -> bool:
        return self.faust.tables.actives_ready and not self.faust.rebalancing

    def check(self) -> None:
        """Raises the reason why the application cannot go on, if there is one."""
        for table in self._tables:
            if table.fault:
                raise table.fault
        if self._is_shared:
            raise InputError("another ops shares these topics, so neither has whole tables: start one at a time")
        if self.faust.crashed:
            raise InputError(f"Faust has stopped with {type(self.faust.crash_reason).__name__}")

    async def checkpoint(self) -> None:
        """After a crash at any step, the records since the last step 3 are read again, and rows' marks ignore them."""
        # 1. The changed rows and the offsets that they reflect, with no record read in between.
        changes = [(table.topic, *change) for table in self._tables for change in table.changes()]
        positions, self._positions = self._positions, {}
        # 2. The rows, to their changelogs.
        send = self.faust.producer.send
        await asyncio.gather(*[await send(topic, key, value, 0, None, None) for topic, key, value in changes])
        # 3. Only then the offsets.
        if positions and isinstance(consumer := self.faust.consumer, Consumer):
            await consumer.commit_offsets(positions)

    async def _fold(self, stream: StreamT[bytes]) -> None:
        async for event in stream.events():
            message = event.message
            place = rows.Place(self._names[message.topic], message.partition, message.offset)
            if any(table.fault for table in self._tables) or self._is_shared:
                continue
            try:
                self._readers[place.topic](message.value or b"", place)
                metrics.OPS_RECORDS.labels(place.topic, "read").inc()
            except (InputError, ValueError, OverflowError):
                metrics.OPS_RECORDS.labels(place.topic, "unreadable").inc()
                where = {"topic": message.topic, "partition": place.partition, "offset": place.offset}
                log.error("a record is faulty or of a newer format, and was passed over", extra=where)
            # Erasures are kept in no table, so each start reads them all.
            if place.topic != "ops-erasures":
                self._positions[message.tp] = message.offset + 1

    def _read_alert(self, value: bytes, place: rows.Place) -> None:
        decision = read_decision(value)
        decided = datetime.fromisoformat(decision.time).timestamp()
        self.casebook.add_alert(value, decision, decided, place)
        if time.time() - decided < KEPT_SECONDS:
            self.traffic.add_alert(decision, decided, place)

    def _read_verdict(self, value: bytes, place: rows.Place) -> None:
        self.casebook.add_verdict(read_stored(value, records.Verdict, records.FORMAT))

    def _read_summary(self, value: bytes, place: rows.Place) -> None:
        self.traffic.add_summary(read_stored(value, Summary, 1), place)

    def _read_erasure(self, value: bytes, place: rows.Place) -> None:
        self.casebook.add_erasure(read_stored(value, erasure.Erasure, erasure.FORMAT))

    async def _assigned(self, *_: Any, **__: Any) -> None:
        consumer = self.faust.consumer
        topics = [*self._names, *(table.topic for table in self._tables)]
        self._is_shared = len(consumer.assignment()) < sum(consumer.topic_partitions(topic) or 0 for topic in topics)
