"""At a steady 5,000 payments a second, with lists changing: the time to a decision, and from a change to its alert."""

import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import orjson

from encoder.errors import InputError
from workers.bench.bench import Bench, Figure
from workers.bench.names import simulated_list
from workers.bench.pipeline import PATIENCE_SECONDS, Pipeline, pipeline
from workers.stream.follower import Follower

_RATE = 5000
_WARM_UP_SECONDS = 30  # a new broker is still compiling itself
_CHANGES = ("update", "small", "update", "whole", "update", "small")
_SECONDS_BETWEEN_CHANGES = 4


def run(bench: Bench) -> Iterator[Figure]:
    payments, rate = bench.payments(bench.scaled(400_000)), bench.scaled(_RATE)
    newcomers = ((f"new-{number}", f"{name} Bench") for number, name in simulated_list(100, seed=4))
    # The list's names as a plain table, since only that can be given one more row whatever the list's format.
    files = {"small": [next(newcomers)], "whole": [(str(number), name) for number, name in enumerate(bench.listed)]}
    paths = {size: bench.table(size, ["id", "name"], rows) for size, rows in files.items()}
    # Written ahead, since writing would hold up the sender, which shares this process.
    changes = []
    for change, entry in zip(_CHANGES, newcomers, strict=False):
        files.get(change, []).append(entry)
        changes.append((change, entry, bench.table(entry[0], ["id", "name"], files.get(change, []))))
    index = Path(tempfile.mkdtemp(dir=bench.folder))
    seconds: defaultdict[str, list[float]] = defaultdict(list)
    with pipeline(bench) as line, Follower(line.kafka, "alerts") as alerts:
        line.start("sidecar", *paths.values(), "--out", index)
        worker = line.start_worker(index)
        _seconds_to_alert(line, alerts, *files["small"][0])
        with line.steady_load(payments, rate) as uncounted:
            time.sleep(_WARM_UP_SECONDS * min(bench.scale, 1))
        payments = payments[len(uncounted) :] or payments
        cpu_before = worker.cpu_seconds()
        with line.steady_load(payments, rate) as latencies:
            for change, (entry_id, name), table in changes:
                time.sleep(_SECONDS_BETWEEN_CHANGES * min(bench.scale, 1))
                if change in files:
                    table.replace(paths[change])
                else:
                    update = {"op": "upsert", "list": "whole", "entry": {"id": entry_id, "name": name}}
                    line.send("watchlist-updates", orjson.dumps(update), f"whole:{entry_id}")
                seconds[change].append(_seconds_to_alert(line, alerts, entry_id, name))
        cpu_seconds = worker.cpu_seconds() - cpu_before
    yield Figure(f"payments sent at {rate:,} a second", len(latencies), "")
    yield Figure("worker, in these small batches", cpu_seconds / max(len(latencies), 1) * 1e6, "µs of CPU a payment")
    for percent in (50, 99, 100):
        yield Figure(f"sent to decision read, p{percent}", float(np.percentile(latencies, percent)) * 1000, "ms")
    for change, times in seconds.items():
        cause = f"{change} list file replaced" if change in files else "watchlist-updates"
        yield Figure(f"{cause} to alert, worst of {len(times)}", max(times), "s")


def _seconds_to_alert(line: Pipeline, alerts: Follower, entry_id: str, name: str) -> float:
    """Pays the name twenty times a second until that hits the entry."""
    started, hit = time.perf_counter(), f'"entry_id":"{entry_id}"'.encode()
    while not any(hit in (alert.value() or b"") for alert in alerts.poll()):
        line.check()
        if time.perf_counter() - started > PATIENCE_SECONDS:
            raise InputError(f"a new entry did not alert within {PATIENCE_SECONDS} seconds")
        line.send("payments", orjson.dumps({"id": "probe", "parties": [{"name": name}]}), "probe")
        time.sleep(0.05)
    return time.perf_counter() - started
