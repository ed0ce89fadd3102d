"""How long a query takes, alone and in batches. Each run starts with empty caches."""

import time
from collections.abc import Sequence
from random import Random

import numpy as np
import psutil
from msgspec import Struct

from encoder.embedding.embedder import Embedder
from workers.evaluation.cases import name_event
from workers.evaluation.trial import decisions
from workers.events.event import Event
from workers.screening.context import Context
from workers.screening.screen import Engine

_MOST_ALONE = 2000


class Timing(Struct, frozen=True):
    """`seconds` holds the wall time of each query screened alone, in order. `cpu_use` is 1 for one busy core."""

    entries: int
    mean_seconds: float
    percentile_seconds: dict[str, float]
    cpu_seconds_a_query: float
    cpu_use: float
    batched_seconds_a_query: float
    batched_cpu_seconds_a_query: float
    memory_bytes: int
    seconds: list[float]


def measure_timing(events: Sequence[Event], embedder: Embedder, context: Context) -> Timing:
    events = Random(0).sample(events, len(events))  # a file sorted by kind would show as a trend
    alone = events[:_MOST_ALONE]
    engine, seconds = _warmed(embedder, context), []
    cpu = time.process_time()
    for event in alone:
        start = time.perf_counter()
        engine.screen([event], context)
        seconds.append(time.perf_counter() - start)
    cpu = time.process_time() - cpu

    engine = _warmed(embedder, context)
    start, batched_cpu = time.perf_counter(), time.process_time()
    count = sum(1 for _ in decisions(engine, events, context))
    batched, batched_cpu = time.perf_counter() - start, time.process_time() - batched_cpu
    return Timing(
        entries=sum(map(len, context.snapshot.indexes)),
        mean_seconds=sum(seconds) / len(alone),
        percentile_seconds={f"p{rank}": float(np.percentile(seconds, rank)) for rank in (50, 90, 95, 99, 100)},
        cpu_seconds_a_query=cpu / len(alone),
        cpu_use=cpu / sum(seconds),
        batched_seconds_a_query=batched / count,
        batched_cpu_seconds_a_query=batched_cpu / count,
        memory_bytes=psutil.Process().memory_info().rss,
        seconds=[round(taken, 7) for taken in seconds],
    )


def _warmed(embedder: Embedder, context: Context) -> Engine:
    """An engine that has loaded its compiled code, which a worker does once, but has met almost no words."""
    engine = Engine(embedder)
    engine.screen([name_event("", "Warm Up", None)], context)
    return engine
