"""Distinct, unseen names through the `screen` command and the Python API, against the rapidfuzz scan."""

import time
from collections.abc import Iterator
from itertools import islice

from workers.bench.bench import Bench, Figure
from workers.bench.processes import run_command
from workers.bench.scan import scan

_SCANNED = 10_000
_SINGLE_CALLS = 1000


def run(bench: Bench) -> Iterator[Figure]:
    names = list(islice(bench.names(), bench.scaled(100_000)))
    yield Figure("names, none repeated", len(names), "")
    sample = names[:_SCANNED]
    peer = len(sample) / scan(sample, bench.listed)[1]
    yield Figure("rapidfuzz scan", peer, "names a CPU second")

    usage = run_command("screen", bench.table("names", ["id", "name"], enumerate(names)), "--index", bench.index)
    yield Figure("command, start to finish", len(names) / usage.cpu_seconds, "names a CPU second")
    yield Figure("command, against the scan", len(names) / usage.cpu_seconds / peer, "times as fast")
    yield Figure("command, peak memory", usage.peak_megabytes, "MB")

    rate = 1e6 / bench.microseconds_a_name(bench.index, names)
    yield Figure("Python API, many at once", rate, "names a CPU second")
    yield Figure("Python API, against the scan", rate / peer, "times as fast")

    screener, single = bench.screener(bench.index), names[:_SINGLE_CALLS]
    started = time.process_time()
    for name in single:
        screener.screen_name(name)
    yield Figure("Python API, one a call", (time.process_time() - started) / len(single) * 1e6, "µs of CPU a name")
