"""What a name costs when the list is filled up to 1,000,000 names with simulated ones."""

from collections.abc import Iterator
from itertools import islice

from workers.bench.bench import Bench, Figure
from workers.bench.names import simulated_list
from workers.bench.processes import run_command

LONG = True


def run(bench: Bench) -> Iterator[Figure]:
    filling = simulated_list(max(bench.scaled(1_000_000) - len(bench.listed), 1), seed=5)
    index = bench.folder / "million"
    build = run_command("index", "build", bench.watchlist, bench.table("more", ["id", "name"], filling), "--out", index)
    yield Figure("index build", build.seconds, "s")
    yield Figure("index build, peak memory", build.peak_megabytes, "MB")
    names = list(islice(bench.names(), bench.scaled(100_000)))
    usual, large = bench.microseconds_a_name(bench.index, names), bench.microseconds_a_name(index, names)
    yield Figure("unseen name, the list alone", usual, "µs of CPU")
    yield Figure("unseen name, the filled list", large, "µs of CPU")
    yield Figure("filled against alone", large / usual, "times the CPU")
