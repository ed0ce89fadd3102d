"""Screening without Kafka: of names, events, messages and files, against the current snapshot in a folder."""

import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import UTC, datetime
from functools import partial
from hashlib import sha256
from pathlib import Path
from typing import Any

import msgspec
from more_itertools import chunked

from encoder.embedding.embedder import Embedder
from indexes.entries import PartyType
from indexes.matching.policy import Policy, load_policy
from indexes.snapshot.store import Store
from workers.events.event import Event
from workers.events.files import read_file
from workers.events.reader import EventReader
from workers.events.settings import EventSettings
from workers.screening.context import Context, Review
from workers.screening.decision import Decision, Source
from workers.screening.isolation import screen_each
from workers.screening.mentions import MentionReview
from workers.screening.screen import Engine

_BATCH = 4096


class Screener:
    """Screens against the snapshots in `index`, and takes up a new one at the next call. Threads may share it.

    `policy` is a Policy or a TOML file, and `threshold` replaces its general threshold. `topic` is the topic that the
    policy should take the events to be from. With a knowledge base `kb`, alerts link the companies in their text.
    """

    def __init__(
        self,
        index: Path | str,
        *,
        policy: Policy | Path | str | None = None,
        threshold: float | None = None,
        topic: str | None = None,
        redis: str | None = None,
        event_settings: EventSettings | None = None,
        reviews: Sequence[Review] = (),
        kb: Path | str | None = None,
        linker_model: Path | str | None = None,
        finder_model: Path | str | None = None,
    ) -> None:
        self.policy = load_policy(Path(policy) if isinstance(policy, str) else policy, threshold)
        self._topic, self._settings = topic, event_settings
        self._reviews: tuple[Review, ...] = (MentionReview(kb, linker_model, finder_model), *reviews)
        self._reader = EventReader(event_settings)
        self._store = Store(index)
        self._embedder = Embedder(redis)
        self._snapshot = self._store.open(self._embedder)
        self._engine = Engine(self._embedder)
        self._lock = threading.Lock()

    def screen_name(self, name: str, type: PartyType | None = None, **details: Any) -> Decision:
        """`details` are a party's other fields, such as birth_date and country."""
        return self.screen({"id": "name", "parties": [{"name": name, "type": type, **details}]})

    def screen(self, event: Mapping[str, Any]) -> Decision:
        """One event, in the form that it has on a topic. A bad event gets `error`, as it would there."""
        return self.screen_many([event])[0]

    def screen_many(self, events: Iterable[Mapping[str, Any]]) -> list[Decision]:
        """One decision for each event, in order. This is many times faster than one at a time."""
        return [decision for batch in self._batches(self._read_events(events)) for decision in batch]

    def screen_message(self, message: bytes | str) -> list[Decision]:
        """A message in any format that the worker reads, with one decision for each transaction."""
        payload = message.encode(errors="replace") if isinstance(message, str) else message
        events, digest = self._reader.read(payload), sha256(payload).hexdigest()
        found = [(event, Source(digest, number, len(events))) for number, event in enumerate(events, 1)]
        return [decision for batch in self._batches(found) for decision in batch]

    def screen_file(self, path: Path | str) -> Iterator[Decision]:
        """A table, JSON Lines or a bank message, read as it is screened."""
        return (decision for batch in self.screen_files([path]) for decision in batch)

    def screen_files(self, paths: Iterable[Path | str]) -> Iterator[list[Decision]]:
        """The files' decisions, a batch at a time."""
        return (batch for path in paths for batch in self._batches(read_file(path, self._settings)))

    def _read_events(self, events: Iterable[Mapping[str, Any]]) -> Iterator[tuple[Event, Source]]:
        for payloads in chunked(map(_as_json, events), _BATCH):
            for payload, read in zip(payloads, self._reader.read_each(payloads), strict=True):
                if not payload:
                    read[0].error = "the event holds a value that JSON cannot"
                elif len(read) > 1:
                    read[0].error = "this is several events: screen each, or use screen_message"
                yield read[0], Source(sha256(payload).hexdigest() if payload else "", 1, len(read))

    def _batches(self, found: Iterable[tuple[Event, Source]]) -> Iterator[list[Decision]]:
        for batch in chunked(found, _BATCH):
            with self._lock:
                decisions = screen_each(
                    [event for event, _ in batch], partial(self._engine.screen, context=self._context())
                )
            for decision, (_, source) in zip(decisions, batch, strict=True):
                decision.source = source
            yield decisions

    def _context(self) -> Context:
        if self._store.current_version() != self._snapshot.version:
            self._snapshot = self._store.open(self._embedder)
        now, refreshed = datetime.now(UTC), self._store.refreshed()
        return Context(self._snapshot, self.policy, now, self._topic, refreshed, self._reviews)


def _as_json(event: Mapping[str, Any]) -> bytes:
    try:
        return msgspec.json.encode(event)
    except (TypeError, ValueError, RecursionError):
        return b""
