"""Workers on topics of their own, with a payment engine's two ends: one sends payments, the other reads decisions."""

import json
import signal
import threading
import time
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, ExitStack, contextmanager
from itertools import cycle, islice
from pathlib import Path

from confluent_kafka import Message

from encoder.errors import InputError
from workers.bench.bench import Bench
from workers.bench.processes import Running, running
from workers.stream.follower import Follower
from workers.stream.kafka import Kafka

# The embedded broker forgets all but the last 5 MB of a partition.
_MOST_IN_FLIGHT = 24_000
_SENT_AT_ONCE = 4000
_CLOCK_TICK_SECONDS = 0.01
PATIENCE_SECONDS = 300


class Pipeline:
    def __init__(self, bench: Bench, kafka: Kafka, stack: ExitStack) -> None:
        self.kafka = kafka
        self.processes: list[Running] = []
        self._stack = stack
        kafka.create_topics(["payments", "onboarding", "decisions", "alerts", "watchlist-updates"], partitions=4)
        self._producer = kafka.producer()
        self._decisions = stack.enter_context(Follower(kafka, "decisions"))
        self._decisions.catch_up()
        # In a file, because the settings may hold passwords, and every user can read a command line.
        self.settings = bench.folder / "kafka.toml"
        own = ", ".join(f"{json.dumps(key)} = {json.dumps(value)}" for key, value in kafka.settings.items())
        self.settings.write_text(f'brokers = "{kafka.brokers}"\ntopic-prefix = "{kafka.prefix}"\nkafka = {{{own}}}\n')

    def start(self, *args: object) -> Running:
        """Starts `wiresieve ARGS` on this pipeline's topics."""
        return self._keep(running("--config", self.settings, *args))

    def start_worker(self, index: Path, *args: object) -> Running:
        return self.start("worker", "--index", index, *args)

    def start_floor(self) -> Running:
        return self._keep(running(self.settings, module="workers.bench.floor"))

    def end(self, command: Running, *, kill: bool) -> None:
        self.processes.remove(command)
        command.process.send_signal(signal.SIGKILL if kill else signal.SIGTERM)
        command.process.wait()

    def send(self, topic: str, value: bytes, key: str) -> None:
        self._producer.produce(self.kafka.topic(topic), value, key)

    def push(self, payments: Iterable[bytes]) -> int:
        """Sends payments as fast as they are decided, and returns their number once all are."""
        payments, sent, decided = iter(payments), 0, 0
        while (chunk := list(islice(payments, _SENT_AT_ONCE))) or decided < sent:
            for number, payment in enumerate(chunk, sent):
                self.send("payments", payment, str(number))
            sent += len(chunk)
            self._producer.flush()
            while sent - decided > (_MOST_IN_FLIGHT if chunk else 0):
                decided += len(self._await_decisions())
        return sent

    def await_workers(self, count: int, payments: Sequence[bytes] = ()) -> None:
        """Sends the payments over and over, until `count` workers, past or present, have each decided some."""
        deciding: set[bytes | None] = set()
        deadline = time.monotonic() + PATIENCE_SECONDS
        with Follower(self.kafka, "summaries") as summaries:
            while len(deciding) < count:
                if time.monotonic() > deadline:
                    raise InputError("the workers did not share the partitions")
                self.push(payments)
                deciding |= {one.key() for one in summaries.poll(0.05) if json.loads(one.value() or b"")["clear"]}

    def cpu_per_payment(self, payments: Sequence[bytes]) -> float:
        """Microseconds of all the processes' CPU. The first hundredth of the payments waits out their start."""
        first = max(len(payments) // 100, 1)
        self.push(payments[:first])
        before = sum(process.cpu_seconds() for process in self.processes)
        count = self.push(payments[first:])
        used = sum(process.cpu_seconds() for process in self.processes) - before
        return max(used, _CLOCK_TICK_SECONDS) / max(count, 1) * 1e6

    @contextmanager
    def steady_load(self, payments: Sequence[bytes], rate: float) -> Iterator[list[float]]:
        """Sends `rate` payments a second meanwhile. Afterwards the list has each one's seconds to its decision.

        Those count from when the payment was due, so a sender that is held up hides no delay.
        """
        latencies: list[float] = []
        done = threading.Event()

        def load() -> None:
            source, started, sent = cycle(payments), time.perf_counter(), 0
            while not done.is_set():
                for payment in islice(source, int((time.perf_counter() - started) * rate) + 1 - sent):
                    self.send("payments", payment, f"load {started + sent / rate}")
                    sent += 1
                self._producer.poll(0)
                note(self._decisions.poll(0.001))
            while len(latencies) < sent:
                note(self._await_decisions())

        def note(decisions: list[Message]) -> None:
            now = time.perf_counter()
            keys = (decision.key() or b"" for decision in decisions)
            latencies.extend(now - float(key[5:]) for key in keys if key.startswith(b"load "))

        with ThreadPoolExecutor(1) as pool:
            loading = pool.submit(load)
            try:
                yield latencies
            finally:
                done.set()
            loading.result()

    def check(self) -> None:
        for process in self.processes:
            process.check()

    def _await_decisions(self) -> list[Message]:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not (decisions := self._decisions.poll(0.1)):
            self.check()
            if time.monotonic() > deadline:
                raise InputError(f"no decision came for {PATIENCE_SECONDS} seconds")
        return decisions

    def _keep(self, process: AbstractContextManager[Running]) -> Running:
        self.processes.append(self._stack.enter_context(process))
        return self.processes[-1]


@contextmanager
def pipeline(bench: Bench) -> Iterator[Pipeline]:
    with bench.topics() as kafka, ExitStack() as stack:
        yield Pipeline(bench, kafka, stack)
