"""The one function that turns events into decisions, for the worker, the commands and the Python API alike."""

from collections.abc import Sequence
from datetime import UTC, timedelta
from functools import partial
from importlib.metadata import version

from encoder.embedding.embedder import Embedder
from indexes.matching.hit import Hit
from indexes.matching.matcher import Matcher
from indexes.matching.policy import Skip
from workers.events.event import Event
from workers.screening.beyond_names import beyond_names
from workers.screening.context import Context
from workers.screening.decision import Decision, Skipped, Versions
from workers.screening.fields import Texts, fields
from workers.screening.name_hits import name_hits
from workers.screening.subjects import name_subjects
from workers.screening.unmatched import Unmatched

_SOFTWARE = version("wiresieve")


class Engine:
    """Holds caches only: a decision depends on its event and its Context. Use it from one thread at a time."""

    def __init__(self, embedder: Embedder | None = None) -> None:
        self.matcher = Matcher(embedder or Embedder())
        self._unmatched = Unmatched()

    def screen(self, events: Sequence[Event], context: Context) -> list[Decision]:
        """One decision for each event, in order."""
        decisions = self._against_lists(events, context)
        if context.snapshot.register is not None:
            from workers.screening.register import consult_register

            screen_owners = partial(self._against_lists, context=context)
            consult_register(events, decisions, context.snapshot.register, context.policy, screen_owners)
        name_subjects(events, decisions, context.topic)
        for review in context.reviews:
            review(events, decisions, context)
        doubt = staleness(context)
        for event, decision in zip(events, decisions, strict=True):
            if event.error or (doubt and decision.outcome == "clear"):
                decision.outcome, decision.error = "error", event.error or doubt
        return decisions

    def versions(self, context: Context) -> Versions:
        return Versions(context.snapshot.version, self.matcher.version, context.policy.version, _SOFTWARE)

    def word_lookups(self) -> dict[str, int]:
        """How many words each tier of the embedding cache has served."""
        embedder = self.matcher.embedder
        from_redis = embedder.cache.hits if embedder.cache else 0
        from_memory = max(self.matcher.words_read - from_redis - embedder.computed, 0)
        return {"memory": from_memory, "redis": from_redis, "model": embedder.computed}

    def _against_lists(self, events: Sequence[Event], context: Context) -> list[Decision]:
        versions = self.versions(context)
        time = context.now.astimezone(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
        ids = [event.id for event in events]
        hits, unreadable = self._hits(events, context)
        decisions = [Decision(event_id, "clear", [], versions, time) for event_id in ids]
        if context.policy.skip:
            for event, decision in zip(events, decisions, strict=True):
                decision.skipped = _skipped(event, context)
        for number, found in hits.items():
            _record(found, events[number], decisions[number], context)
        for number, field in unreadable.items():
            decisions[number].outcome, decisions[number].error = "error", f"{field} has no letter or digit"
        return decisions

    def _hits(self, events: Sequence[Event], context: Context) -> tuple[dict[int, list[Hit]], dict[int, str]]:
        """By the event's place: its hits, and a name field that holds no word."""
        texts, lists = Texts(events), [index.digest for index in context.snapshot.indexes]
        keys = self._unmatched.keys(texts.texts, texts.kinds, (context.policy.version, lists))
        is_new = ~self._unmatched.holds(keys)
        is_new[texts.with_birth_date] = True  # A birth date lets a lower score count.
        new = texts.chosen(is_new)
        exact_hits, suspects = beyond_names(events, texts, new, context)
        hits, unreadable, near = name_hits(events, texts, new, self.matcher, context)
        for number, found in exact_hits.items():
            hits.setdefault(number, []).extend(found)
        is_new[near + suspects] = False
        self._unmatched.add(keys[is_new])
        return hits, unreadable


def _record(hits: list[Hit], event: Event, decision: Decision, context: Context) -> None:
    """Keeps the best hit on each entry in each field, unless the policy skips its list there."""
    best: dict[tuple[str, str, str], Hit] = {}
    for hit in sorted(hits, key=lambda hit: (-hit.score, hit.list, hit.entry_id, hit.field, hit.value)):
        if not any(hit.list in skip.lists for skip in _skips(event, hit.party, context)):
            hit.finding = hit.finding or f"{hit.list}:{hit.entry_id}"
            best.setdefault((hit.list, hit.entry_id, hit.field), hit)
    if best:
        decision.outcome, decision.hits = "alert", list(best.values())


def _skips(event: Event, party: int | None, context: Context) -> list[Skip]:
    role = "" if party is None else event.parties[party].role
    return [skip for skip in context.policy.skip if skip.covers(context.topic, event.currency, role)]


def _skipped(event: Event, context: Context) -> tuple[Skipped, ...]:
    return tuple(
        Skipped(list_name, field.name, skip.name)
        for field in fields(event)
        for skip in _skips(event, field.party, context)
        for list_name in skip.lists
    )


def staleness(context: Context) -> str:
    """Why the lists are too old to clear anything, if they are."""
    days = context.policy.max_list_age_days
    is_stale = context.refreshed and context.now - context.refreshed > timedelta(days=days)
    return f"a followed list has not been refreshed for more than {days:g} days" if is_stale else ""
