"""Simulated messages of each format, from their bytes to their decisions, in batches as the worker takes them."""

import random
import time
from collections.abc import Iterator
from datetime import UTC, datetime
from itertools import islice

from encoder.embedding.embedder import Embedder
from indexes.matching.policy import Policy
from indexes.snapshot.store import Store
from workers.bench import bank_messages, json_messages
from workers.bench.bench import Bench, Figure
from workers.demo.simulation import simulated_payments
from workers.events.reader import EventReader
from workers.screening.context import Context
from workers.screening.screen import Engine

_BATCH = 1000


def run(bench: Bench) -> Iterator[Figure]:
    """No listed name is planted, so every alert is a false one."""
    payments = list(islice(simulated_payments(bench.names(), (), bench.repeats, 0, seed=2), bench.scaled(20_000)))
    for name, write in (json_messages.WRITERS | bank_messages.WRITERS).items():
        embedder, rng = Embedder(), random.Random(0)
        context = Context(Store(bench.index).open(embedder), Policy(), datetime.now(UTC))
        engine, reader = Engine(embedder), EventReader()
        messages = [write(payment, rng) for payment in payments]
        engine.screen(reader.read(messages[0]), context)
        started, unclear = time.process_time(), 0
        for first in range(0, len(messages), _BATCH):
            events = [event for own in reader.read_each(messages[first : first + _BATCH]) for event in own]
            unclear += sum(decision.outcome != "clear" for decision in engine.screen(events, context))
        yield Figure(name, len(messages) / (time.process_time() - started), "messages a CPU second")
        yield Figure(f"{name}, not clear", 100 * unclear / len(messages), "%")
