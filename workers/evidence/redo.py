"""Screens past events again, with what their decisions say they had, or with another policy or snapshot."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import cache, cached_property, lru_cache

from more_itertools import chunked
from msgspec import structs

from encoder.embedding.embedder import Embedder
from encoder.errors import InputError
from indexes.matching.policy import Policy, load_policy
from indexes.snapshot.snapshot import Snapshot
from indexes.snapshot.store import Store
from workers.clearances.ledger import Ledger
from workers.clearances.records import Ruling
from workers.events.event import Event
from workers.evidence.past import Case, Past
from workers.ops.stripping import HeldPayments
from workers.screening.context import Context
from workers.screening.decision import Decision
from workers.screening.isolation import screen_each
from workers.screening.mentions import MentionReview
from workers.screening.screen import Engine, staleness

_BATCH = 8192
_LONG_AGO = datetime.min.replace(tzinfo=UTC)


@dataclass(frozen=True)
class Proposal:
    """What to use in place of what each decision had."""

    store: Store | None = None
    policy: Policy | None = None
    threshold: float | None = None


class Redo:
    def __init__(self, past: Past, proposal: Proposal | None = None) -> None:
        self._past, self._proposal = past, proposal or Proposal()
        self._embedder = Embedder(model=past.encoder)
        self._engine = Engine(self._embedder)
        self._proposed = self._proposal.store and self._proposal.store.open(self._embedder)
        self._snapshot = lru_cache(maxsize=4)(self._open_snapshot)
        self._policy = cache(self._read_policy)

    def __iter__(self) -> Iterator[tuple[Case, Decision | str]]:
        """Each case in order, with its new decision or with what is missing for one."""
        for batch in chunked(self._past.cases, _BATCH):
            alike = defaultdict(list)
            results: dict[int, Decision | str] = {}
            for place, case in enumerate(batch):
                if missing := self._missing(case):
                    results[place] = missing
                else:
                    alike[case.decision.versions, case.topic, case.decision.error].append(place)
            for places in alike.values():
                results.update(zip(places, self._screen([batch[place] for place in places]), strict=True))
            yield from ((case, results[place]) for place, case in enumerate(batch))

    @cached_property
    def _mentions(self) -> MentionReview:
        return MentionReview(finder_model=self._past.finder)

    def _missing(self, case: Case) -> str:
        if case.event is None:
            return "the event is no longer kept"
        for hit in case.decision.hits:
            if hit.cleared and hit.cleared.id not in self._past.rulings:
                return f"the clearance {hit.cleared.id} is not on record"
        return ""

    def _screen(self, cases: list[Case]) -> Sequence[Decision | str]:
        """They share their versions, topic and error."""
        first, events = cases[0].decision, [case.event for case in cases if case.event]
        recorded = {id(case.event): case.decision for case in cases}

        def review(events: Sequence[Event], decisions: list[Decision], context: Context) -> None:
            for event, decision in zip(events, decisions, strict=True):
                if (then := recorded.get(id(event))) and (decision.hits or then.hits):
                    self._review(event, decision, then, replace(context, now=datetime.fromisoformat(then.time)))

        try:
            snapshot, policy = self._snapshot(first.versions.snapshot), self._policy(first.versions.policy)
        except InputError as error:
            return [str(error)] * len(cases)
        mentions = (self._mentions,) if first.versions.finder else ()
        context = Context(snapshot, policy, datetime.now(UTC), cases[0].topic, _LONG_AGO, (*mentions, review))
        if first.error != staleness(context):
            context = replace(context, refreshed=None)
        decisions = screen_each(events, lambda some: self._engine.screen(some, context))
        for case, decision in zip(cases, decisions, strict=True):
            then = case.decision
            decision.time, decision.source, decision.supersedes = then.time, then.source, then.supersedes
        return decisions

    def _review(self, event: Event, decision: Decision, then: Decision, context: Context) -> None:
        """Only what the decision names is applied, but by the same rules, so a mark without grounds is not repeated."""
        if named := {hit.cleared.id for hit in then.hits if hit.cleared}:
            Ledger(_as_granted(self._past.rulings[alert]) for alert in named).review([event], [decision], context)
        HeldPayments(then.resubmits).review([event], [decision], context)

    def _open_snapshot(self, version: str) -> Snapshot:
        return self._proposed or self._past.store.open(self._embedder, version)

    def _read_policy(self, version: str) -> Policy:
        return load_policy(self._proposal.policy or self._past.setups.policy(version), self._proposal.threshold)


def _as_granted(ruling: Ruling) -> Ruling:
    """The clearance may have been revoked since."""
    if not ruling.clearance or not any(verdict.clearance == "active" for verdict in ruling.verdicts):
        return ruling
    return structs.replace(ruling, clearance=structs.replace(ruling.clearance, standing="active"), confirmed=())
