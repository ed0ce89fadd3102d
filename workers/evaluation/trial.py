"""Screens a test's cases under one policy, and judges each decision against its labels."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain

from msgspec import Struct

from indexes.entries import Entry
from indexes.matching.hit import Evidence, Hit
from indexes.matching.policy import Policy, load_policy
from workers.evaluation.cases import Case
from workers.evaluation.figures import (
    ABSENT,
    ALWAYS,
    LOWEST_THRESHOLD,
    Figures,
    Point,
    Recommendations,
    Scored,
    Tally,
    Targets,
    recommend,
)
from workers.events.event import Event
from workers.screening.context import Context
from workers.screening.decision import Decision, Versions
from workers.screening.screen import Engine

_BATCH = 2048


class Mistake(Struct, frozen=True, omit_defaults=True):
    """`entry` is `list:id`, or the label as written. A miss has a score if the entry came near.

    An expected entry without a `listed_name` is not in the index.
    """

    case: str
    kind: str
    query: str
    entry: str = ""
    listed_name: str = ""
    score: float | None = None
    evidence: tuple[Evidence, ...] = ()
    error: str = ""


class Trial(Struct, frozen=True):
    """`curve` varies the policy's general threshold. Everything else is under the policy as it is."""

    name: str
    policy: Policy
    versions: Versions
    overall: Figures
    by_kind: dict[str, Figures]
    by_script: dict[str, Figures]
    recommended: Recommendations
    curve: list[Point]
    misses: list[Mistake]
    false_alerts: list[Mistake]
    errors: list[Mistake]


def run_trial(
    name: str, cases: Sequence[Case], engine: Engine, context: Context, entries: Mapping[str, Entry], targets: Targets
) -> Trial:
    """`entries` is keyed by both `id` and `list:id`."""
    events = [case.event for case in cases]
    # Some hits do not heed the general threshold: exact names, and those under a threshold of their own.
    # What the highest threshold returns, every threshold does.
    ends = [replace(context, policy=load_policy(context.policy, end)) for end in (LOWEST_THRESHOLD, 1.0)]
    runs = [decisions(engine, events, each) for each in (context, *ends)]
    actual, swept, misses, false_alerts, errors = [], [], [], [], []
    for case, decision, lowest, highest in zip(cases, *runs, strict=True):
        hits, near, sure = (_best_hits(case, each) for each in (decision, lowest, highest))
        actual.append(_scored(case, decision, {entry: hit.score for entry, hit in hits.items()}))
        swept.append(_scored(case, decision, {e: hit.score for e, hit in near.items()} | dict.fromkeys(sure, ALWAYS)))
        misses += [_mistake(case, e, near.get(e), entries.get(e)) for e in case.expected if e not in hits]
        false_alerts += [_mistake(case, entry, hit, None) for entry, hit in hits.items() if entry not in case.expected]
        if decision.error:
            errors.append(Mistake(case.event.id, case.kind, case.query, error=decision.error))
    curve = Tally(swept).curve()
    return Trial(
        name=name,
        policy=context.policy,
        versions=engine.versions(context),
        overall=Tally(actual).at(),
        by_kind=_grouped(cases, actual, lambda case: case.kind),
        by_script=_grouped(cases, actual, lambda case: case.script),
        recommended=recommend(curve, targets),
        curve=curve,
        misses=misses,
        false_alerts=false_alerts,
        errors=errors,
    )


def decisions(engine: Engine, events: Sequence[Event], context: Context) -> Iterator[Decision]:
    return chain.from_iterable(engine.screen(events[at : at + _BATCH], context) for at in range(0, len(events), _BATCH))


def _best_hits(case: Case, decision: Decision) -> dict[str, Hit]:
    """One hit for each entry, keyed as the case's label names it."""
    best: dict[str, Hit] = {}
    for hit in sorted(decision.hits, key=lambda hit: -hit.score):
        if case.only in ("", hit.entry_id):
            best.setdefault(hit.entry_id if hit.entry_id in case.expected else f"{hit.list}:{hit.entry_id}", hit)
    return best


def _scored(case: Case, decision: Decision, scores: dict[str, float]) -> Scored:
    expected = [scores.pop(entry, ABSENT) for entry in case.expected]
    return Scored(expected, list(scores.values()), decision.outcome == "error")


def _mistake(case: Case, label: str, hit: Hit | None, entry: Entry | None) -> Mistake:
    if hit:
        return Mistake(case.event.id, case.kind, case.query, label, hit.listed_name, hit.score, hit.evidence)
    return Mistake(case.event.id, case.kind, case.query, label, entry.names[0].text if entry else "")


def _grouped(cases: Sequence[Case], scored: Sequence[Scored], key: Callable[[Case], str]) -> dict[str, Figures]:
    groups = defaultdict(list)
    for case, scores in zip(cases, scored, strict=True):
        groups[key(case)].append(scores)
    return {name: Tally(groups[name]).at() for name in sorted(groups)}
