"""What a simulated company register costs to build, and what it adds to screening a party."""

import csv
from collections.abc import Iterator
from itertools import islice

from workers.bench.bench import Bench, Figure
from workers.bench.processes import run_command

LONG = True


def run(bench: Bench) -> Iterator[Figure]:
    register, index, count = bench.folder / "register", bench.folder / "with-register", bench.scaled(100_000)
    run_command("shell", "simulate", register, "--companies", count)
    build = run_command("index", "build", bench.watchlist, "--register", register, "--out", index)
    yield Figure(f"index build with {count:,} companies", build.cpu_seconds, "s of CPU")
    with (register / "companies.csv").open(encoding="utf-8") as file:
        companies = [row["name"] for row in islice(csv.DictReader(file), count // 4 + 1)]
    for who, names in (("a person", list(islice(bench.names(), len(companies)))), ("a company of it", companies)):
        yield Figure(f"{who}, without the register", bench.microseconds_a_name(bench.index, names), "µs of CPU")
        yield Figure(f"{who}, with the register", bench.microseconds_a_name(index, names), "µs of CPU")
