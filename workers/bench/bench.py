"""What every benchmark is given, and what it gives back."""

import csv
import time
import uuid
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import orjson

from indexes.sources.source import read_source
from workers.bench.names import distinct_names, simulated_list
from workers.bench.processes import Usage, run_command
from workers.demo.simulation import simulated_payments
from workers.stream.embedded import embedded_broker
from workers.stream.kafka import Kafka

LISTED_SHARE = 0.01
_SDN_NAMES = 32_000


class Figure(NamedTuple):
    name: str
    value: float
    unit: str


@dataclass
class Bench:
    """`folder` is scratch space. Without `list_source` or `name_sources`, the list or the names are simulated."""

    folder: Path
    screener: Callable[[Path], Any]
    """The public `Screener`."""
    list_source: Path | None = None
    name_sources: Sequence[Path] = ()
    kafka: Kafka | None = None
    redis: str | None = None
    repeats: float = 0.5
    scale: float = 1.0
    earlier_list: Path | None = None

    def scaled(self, count: int) -> int:
        return max(round(count * self.scale), 1)

    def conditions(self) -> dict[str, str]:
        return {
            "list": f"{self.list_source.name if self.list_source else 'simulated'}, {len(self.listed):,} names",
            "names": ", ".join(path.name for path in self.name_sources) or "simulated",
            "payments": f"simulated JSON with two parties and a text line; {self.repeats:.0%} of the parties repeat "
            f"an earlier one, and {LISTED_SHARE:.0%} of the creditors are listed",
            "broker": "Kafka" if self.kafka else "embedded, outside the measured process",
        }

    @cached_property
    def watchlist(self) -> Path:
        return self.list_source or self.table("watchlist", ["id", "name"], simulated_list(self.scaled(_SDN_NAMES)))

    @cached_property
    def listed(self) -> list[str]:
        return [name.text for entry in read_source(self.watchlist).entries for name in entry.names]

    @cached_property
    def build(self) -> Usage:
        """What it took to build `index`."""
        return run_command("index", "build", self.watchlist, "--out", self.folder / "index")

    @property
    def index(self) -> Path:
        _ = self.build
        return self.folder / "index"

    def names(self) -> Iterator[str]:
        """Names that differ from each other, the same ones at every call. Real names come to an end."""
        return distinct_names(self.name_sources)

    def payments(self, count: int, repeats: float | None = None) -> list[bytes]:
        """Fewer than `count` if the names run out."""
        repeats = self.repeats if repeats is None else repeats
        payments = simulated_payments(self.names(), self.listed, repeats, LISTED_SHARE, seed=2)
        return list(map(orjson.dumps, islice(payments, count)))

    def microseconds_a_name(self, index: Path, names: Iterable[str]) -> float:
        """Of CPU, through the Python API, many at once."""
        events = [{"id": "1", "parties": [{"name": name}]} for name in names]
        screener = self.screener(index)
        screener.screen_many(events[:1])
        started = time.process_time()
        screener.screen_many(events)
        return (time.process_time() - started) / len(events) * 1e6

    def table(self, name: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> Path:
        path = self.folder / f"{name}.csv"
        with path.open("w", newline="", encoding="utf-8") as file:
            writer = csv.writer(file)
            writer.writerow(header)
            writer.writerows(rows)
        return path

    @contextmanager
    def topics(self) -> Iterator[Kafka]:
        """Topics and groups under a prefix of their own. The topics are deleted afterwards."""
        if self.kafka is None:
            with embedded_broker() as address:
                yield Kafka(address)
            return
        kafka = replace(self.kafka, renames={}, prefix=f"{self.kafka.prefix}bench-{uuid.uuid4().hex[:8]}-")
        try:
            yield kafka
        finally:
            admin = kafka.admin()
            if own := [name for name in admin.list_topics(timeout=5).topics if name.startswith(kafka.prefix)]:
                for deleted in admin.delete_topics(own).values():
                    deleted.exception()
