"""Keeps the current snapshot open. A thread verifies the next one, so that a swap costs a batch one assignment."""

import logging
import threading
import time
from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import Self

from encoder.embedding.embedder import Embedder
from encoder.errors import InputError
from indexes.snapshot.snapshot import Snapshot
from indexes.snapshot.store import Store
from workers.monitoring import metrics
from workers.stream.summary import ListState

log = logging.getLogger(__name__)

_SECONDS_BETWEEN_LOOKS = 0.1
_SECONDS_BEFORE_RETRY = 5.0


@dataclass(frozen=True)
class Live:
    """`confirmed` is when each followed source last agreed with the snapshot. `replaced` is when it stopped being
    current, if its successor cannot be opened: from then on it ages even if no source is followed.
    """

    snapshot: Snapshot
    built: datetime
    confirmed: Mapping[str, datetime]
    replaced: datetime | None = None

    @property
    def refreshed(self) -> datetime | None:
        return min(self.confirmed.values(), default=self.replaced)

    def lists(self) -> list[ListState]:
        now = datetime.now(UTC)
        ages = [(now - self.confirmed.get(part.source, self.built)).total_seconds() for part in self.snapshot.lists]
        return [
            ListState(part.name, part.parties, round(age)) for part, age in zip(self.snapshot.lists, ages, strict=True)
        ]


class LiveSnapshot:
    """`current` is None until there is a valid snapshot. One that is not valid never replaces it."""

    def __init__(self, store: Store, embedder: Embedder) -> None:
        self.current: Live | None = None
        self._store, self._embedder = store, embedder
        self._refused: str | None = None
        self._retry_at = 0.0
        self._closed = threading.Event()
        self._thread = threading.Thread(target=self._follow, name="snapshots", daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._closed.set()
        self._thread.join()

    def look(self) -> None:
        version = None
        try:
            # Read before the version: a sidecar confirms its sources only after it has published them.
            confirmed = self._store.confirmations()
            version = self._store.current_version()
            if self.current and version == self.current.snapshot.version:
                self.current = replace(self.current, confirmed=confirmed, replaced=None)
            elif version != self._refused or time.monotonic() >= self._retry_at:
                snapshot = self._store.open(self._embedder, version)
                for index in snapshot.indexes:
                    index.touch()
                self._swap(Live(snapshot, self._store.manifest(snapshot.version).created, confirmed))
        except Exception as error:
            self._refuse(version, error)

    def _follow(self) -> None:
        self.look()
        while not self._closed.wait(_SECONDS_BETWEEN_LOOKS):
            self.look()

    def _swap(self, live: Live) -> None:
        self.current, self._refused, self._retry_at = live, None, 0.0
        metrics.SWAPS.inc()
        metrics.SNAPSHOT.clear()
        metrics.SNAPSHOT.labels(live.snapshot.version).set(1)
        log.info("a snapshot went live", extra={"snapshot": live.snapshot.version})

    def _refuse(self, version: str | None, error: Exception) -> None:
        if version == self._refused and time.monotonic() < self._retry_at:
            return
        self._refused, self._retry_at = version, time.monotonic() + _SECONDS_BEFORE_RETRY
        if self.current and not self.current.replaced:
            self.current = replace(self.current, replaced=datetime.now(UTC))
        if self.current or version:
            metrics.REFUSED_SWAPS.labels("snapshot").inc()
        is_known = isinstance(error, InputError | OSError)
        log.error("cannot open the current snapshot", extra={"cause": is_known and str(error)}, exc_info=not is_known)
