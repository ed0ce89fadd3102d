"""Runs the Faust application and serves its dashboard."""

import asyncio
import logging
import threading
import time
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass, field

from aiokafka.errors import KafkaError
from confluent_kafka import KafkaException
from faust.exceptions import ProducerSendError

from encoder.errors import InputError
from workers.monitoring import metrics
from workers.monitoring.health import Health
from workers.ops import alarms
from workers.ops.application import GROUP, INPUTS, TABLES, Application
from workers.ops.casebook import Limits
from workers.ops.dashboard.access import Access
from workers.ops.dashboard.live_index import LiveIndex
from workers.ops.dashboard.server import Dashboard
from workers.stream.embedded import is_embedded
from workers.stream.kafka import Kafka

log = logging.getLogger(__name__)

_CHECKPOINT_SECONDS = 0.25
_SWEEP_SECONDS = 3
_STOP_SECONDS = 10


@dataclass
class Ops:
    kafka: Kafka
    index: LiveIndex
    access: Access = field(default_factory=Access)
    limits: Limits = field(default_factory=Limits)
    quiet_seconds: float = 300
    health: Health = field(default_factory=Health)
    address: Future[str] = field(default_factory=Future)
    """The dashboard's URL, once it is served."""

    def run(self, stop: threading.Event) -> None:
        """Until `stop` is set. It needs no signals, so any thread will do."""
        # Faust's messages quote records. What it dies of is reported by `Application.check`.
        for name in ("faust", "mode", "aiohttp", "aiokafka"):
            logging.getLogger(name).setLevel(logging.CRITICAL)
        # This part of aiokafka tells of an outage too, but not seventy times a second.
        logging.getLogger("aiokafka.consumer").setLevel(logging.ERROR)
        self.kafka.create_topics([*INPUTS, *TABLES])
        try:
            asyncio.run(self._serve(stop))
        except (KafkaError, KafkaException, ProducerSendError) as error:
            raise InputError(f"ops cannot go on with Kafka at {self.kafka.brokers}: {type(error).__name__}") from None

    async def _serve(self, stop: threading.Event) -> None:
        embedded = is_embedded(self.kafka.reach())
        application = Application(self.kafka, self.limits, check_crcs=not embedded)
        dashboard = Dashboard(application.casebook, application.traffic, self.kafka, self.index, self.health)
        async with dashboard.serving(self.access) as address:
            self.address.set_result(address)
            log.info("serving the dashboard", extra={"address": address})
            self.health.waiting_for = "another ops to stop"
            while not embedded and await asyncio.to_thread(self._is_taken):
                self.health.beat()
                if await asyncio.to_thread(stop.wait, 0.5):
                    return
            starting = asyncio.create_task(application.faust.start())
            try:
                await self._keep(application, dashboard, starting, stop)
            finally:
                starting.cancel()
                with suppress(TimeoutError):
                    await asyncio.wait_for(application.faust.stop(), _STOP_SECONDS)

    async def _keep(
        self, application: Application, dashboard: Dashboard, starting: asyncio.Task[None], stop: threading.Event
    ) -> None:
        casebook, traffic = application.casebook, application.traffic
        watch: alarms.Watch | None = None
        next_sweep = 0.0
        while not stop.is_set():
            await asyncio.sleep(_CHECKPOINT_SECONDS)
            self.health.beat()
            if starting.done():
                starting.result()
            application.check()
            self.health.waiting_for = "" if application.is_restored else "its tables to be restored"
            if self.health.waiting_for:
                continue
            now = time.time()
            watch = watch or alarms.Watch(now, self.quiet_seconds)
            if now >= next_sweep:
                next_sweep = now + _SWEEP_SECONDS
                casebook.sweep(now)
                traffic.sweep(now)
                raised = watch.alarms(traffic, casebook.overflowed, now)
                _report(application, dashboard.alarms, raised)
                dashboard.alarms = raised
            await _unless_stopped(asyncio.create_task(application.checkpoint()), stop)

    def _is_taken(self) -> bool:
        """Whether the group has a member: a running ops, or for six seconds a killed one."""
        admin = self.kafka.admin()
        (described,) = admin.describe_consumer_groups([self.kafka.group(GROUP)], request_timeout=5).values()
        try:
            return bool(described.result().members)
        except KafkaException:
            return False


async def _unless_stopped(checkpoint: asyncio.Task[None], stop: threading.Event) -> None:
    """Brokers that are away must not keep the process from ending. An unfinished checkpoint loses nothing."""
    while not (await asyncio.wait([checkpoint], timeout=2))[0]:
        if stop.is_set():
            checkpoint.cancel()
            return
    checkpoint.result()


def _report(application: Application, before: dict[str, str], raised: dict[str, str]) -> None:
    for name in alarms.NAMES:
        metrics.OPS_ALARM.labels(name).set(name in raised)
        if name in raised and name not in before:
            log.error("alarm", extra={"alarm": name, "cause": raised[name]})
        elif name in before and name not in raised:
            log.info("an alarm has ended", extra={"alarm": name})
    casebook = application.casebook
    metrics.OPS_OPEN_ALERTS.set(casebook.open_alerts())
    metrics.OPS_CASES.set(len(casebook.cases))
    metrics.OPS_HELD_PAYMENTS.set(len(casebook.holds))
