"""What the rescreener does while it holds the turn."""

import logging
from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from functools import cache

from more_itertools import chunked
from msgspec import json, structs

from encoder.errors import InputError
from indexes.snapshot.diff import Change, diff, entries_in
from indexes.snapshot.store import Store
from workers.monitoring import metrics
from workers.rescreening.book import Book, Round
from workers.rescreening.records import FORMAT, Cause, Rescreening, State
from workers.rescreening.suspects import Suspects
from workers.rescreening.turn import Turn
from workers.screening.context import Context
from workers.screening.screen import Engine
from workers.stream.history import History
from workers.stream.kafka import Kafka
from workers.stream.stored import read_stored
from workers.stream.writer import Output

log = logging.getLogger(__name__)


_BATCH = 10_000
# Beyond this, an index of the changes saves little time. And so many new words displace enough nearest neighbours
# to tip matches on entries that did not change, which only the whole snapshot shows.
_MOST_CHANGES = 1000


class Session:
    """New customers are screened against the snapshot that everyone else stands under, so a swap misses nobody."""

    def __init__(self, kafka: Kafka, store: Store, engine: Engine, context: Context, turn: Turn, customers: History):
        self._kafka, self._store, self._engine, self._context = kafka, store, engine, context
        self._turn, self._customers, self._book = turn, customers, Book(kafka)
        with History(kafka, "rescreening-state") as states, History(kafka, "customer-matches") as matches:
            stored = [record.value() for record in states.catch_up()][-1:]
            self._book.read_matches(matches.catch_up())
        self._is_first = not any(stored)
        fresh = State(FORMAT, engine.versions(context), datetime.now(UTC), {}, unfinished=True)
        self._state = fresh if self._is_first else read_stored(stored[0], State, FORMAT)
        ends = customers.ends()
        if any(offset > ends.get(partition, 0) for partition, offset in self._state.read_to.items()):
            log.warning("the customers topic was made anew, so it is read from its start")
            self._is_first, self._state = True, fresh
        self._admitted_to = self._state.read_to
        self._book.read_customers(customers.between({}, self._admitted_to))

    def due(self, every: timedelta, *, everyone: bool) -> Cause | None:
        """Takes up the current snapshot, and tells why customers must be rescreened before any more are admitted."""
        if self._store.current_version() != self._context.snapshot.version:
            self._context = replace(self._context, snapshot=self._store.open(self._engine.matcher.embedder))
        state, now = self._state, self._engine.versions(self._context)
        metrics.RESCREENED.set(0 if self._is_first else state.everyone.timestamp())
        causes: dict[Cause, bool] = {
            "first": self._is_first,
            "interrupted": state.unfinished,
            "model": (state.versions.model, state.versions.software) != (now.model, now.software),
            "policy": state.versions.policy != now.policy,
            "daily": datetime.now(UTC) - state.everyone >= every,
            "requested": everyone,
            "lists": state.versions.snapshot != now.snapshot,
        }
        return next((cause for cause, holds in causes.items() if holds), None)

    def rescreen(self, cause: Cause) -> Rescreening:
        started, previous = datetime.now(UTC), self._state.versions.snapshot
        cause, changes = self._changes_since(previous) if cause == "lists" else (cause, None)
        self._book.changes.clear()
        self._save([], unfinished=True)
        earlier, round = list(self._book.customers), self._round(cause)
        self.admit()  # first, so that nobody who was erased meanwhile is alerted on
        earlier = [key for key in earlier if key in self._book.customers]
        for keys in chunked(earlier, _BATCH) if changes is None else self._suspects(earlier, changes):
            self._commit(self._book.screen(keys, round))
        versions, everyone = self._engine.versions(self._context), started if changes is None else self._state.everyone
        errors = sum(matches.error is not None for matches in self._book.matches.values())
        counts = len(self._book.customers), errors, dict(self._book.changes)
        done = Rescreening(FORMAT, cause, versions, started, datetime.now(UTC), *counts, self._store.refreshed())
        if changes is not None:
            done.previous_snapshot, done.changed_entries = previous, len(changes)
        record = self._kafka.topic("rescreenings"), json.encode(done), started.isoformat().encode(), None
        self._save(
            [*self._book.forget(list(self._book.matches)), record],
            versions=versions,
            everyone=everyone,
            unfinished=False,
        )
        self._is_first = False
        log.info("customers were rescreened", extra={"cause": cause, "customers": done.customers})
        return done

    def admit(self) -> None:
        """Screens the customers who were added or changed since last time, and drops the deleted ones."""
        book, ends = self._book, self._customers.ends()
        for records in chunked(self._customers.between(self._admitted_to, ends), _BATCH):
            book.read_customers(records)
            keys = list(dict.fromkeys(record.key() or b"" for record in records))
            outputs = book.screen([key for key in keys if key in book.customers], self._round("customer"), are_new=True)
            read_to = self._state.read_to | {record.partition(): (record.offset() or 0) + 1 for record in records}
            self._save(outputs + book.forget(keys), read_to=read_to)
        self._admitted_to = ends

    def _changes_since(self, previous: str) -> tuple[Cause, list[Change] | None]:
        """None means that everyone must be screened against everything."""
        current = self._context.snapshot.version
        try:
            if self._store.manifest(previous).register != self._store.manifest(current).register:
                return "register", None
            changes = diff(self._store, previous, current)
            return "lists", changes if len(changes) <= _MOST_CHANGES else None
        except InputError as error:
            log.warning("the last snapshot cannot be compared, so all entries count", extra={"cause": str(error)})
            return "lists", None

    def _suspects(self, everyone: list[bytes], changes: list[Change]) -> Iterator[list[bytes]]:
        suspects, book = Suspects(changes, self._engine, self._context), self._book
        yield from chunked([key for key in everyone if key in book.matches], _BATCH)
        for keys in chunked(everyone if suspects.needs_events else (), _BATCH):
            yield [keys[place] for place in suspects.among([book.customer(key).event for key in keys])]

    def _round(self, cause: Cause) -> Round:
        store, context = self._store, self._context
        listed = cache(lambda name: entries_in(store, store.manifest(context.snapshot.version), [name]).keys())
        return Round(
            cause,
            lambda events: self._engine.screen(events, replace(context, now=datetime.now(UTC))),
            lambda name, entry_id: (name, entry_id) in listed(name),
            store.versions(),
            self._turn.max_bytes,
        )

    def _save(self, outputs: list[Output], **changes: object) -> None:
        self._state = structs.replace(self._state, **changes)
        self._commit([*outputs, (self._kafka.topic("rescreening-state"), json.encode(self._state), b"state", None)])

    def _commit(self, outputs: list[Output]) -> None:
        self._turn.commit(outputs)
        metrics.CUSTOMERS.set(len(self._book.customers))
