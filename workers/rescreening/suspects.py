"""Narrows a list change down to the customers whom it may concern, by screening them against its entries alone."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from msgspec import structs

from indexes.entries import Watchlist
from indexes.matching.name_index import NameIndex, unstored_index
from indexes.matching.policy import Policy
from indexes.snapshot.diff import Change
from indexes.snapshot.snapshot import Snapshot
from workers.events.event import Event
from workers.screening.context import Context
from workers.screening.isolation import screen_each
from workers.screening.screen import Engine

# A word's nearest neighbours differ a little between a small index and the whole, and so may a score.
_MARGIN = 0.03


class Suspects:
    """Its own hits are never published: each suspect is then screened against the whole snapshot."""

    def __init__(self, changes: Sequence[Change], engine: Engine, context: Context) -> None:
        self._engine = engine
        self._has_register = context.snapshot.register is not None
        self._context: Context | None = None
        if index := _index_of(changes, engine):
            snapshot = Snapshot(context.snapshot.version, (index,))
            self._context = replace(context, snapshot=snapshot, policy=_lenient(context.policy), reviews=())

    @property
    def needs_events(self) -> bool:
        """Not if entries were only removed."""
        return self._context is not None or self._has_register

    def among(self, events: Sequence[Event]) -> list[int]:
        """Their places."""
        places = set()
        if context := self._context:
            decisions = screen_each(events, lambda some: self._engine.screen(some, context))
            places = {place for place, decision in enumerate(decisions) if decision.outcome != "clear"}
        if self._has_register:  # A company can be caught by a change to one of its owners.
            places |= {place for place, event in enumerate(events) if any(p.type != "person" for p in event.parties)}
        return sorted(places)


def _index_of(changes: Sequence[Change], engine: Engine) -> NameIndex | None:
    by_list = groupby((change for change in changes if change.after), lambda change: change.list)
    watchlists = [Watchlist(name, tuple(change.after for change in own if change.after)) for name, own in by_list]
    return unstored_index(watchlists, engine.matcher.embedder) if watchlists else None


def _lenient(policy: Policy) -> Policy:
    rules = (structs.replace(rule, threshold=max(rule.threshold - _MARGIN, 0)) for rule in policy.thresholds)
    return structs.replace(policy, threshold=max(policy.threshold - _MARGIN, 0), thresholds=tuple(rules))
