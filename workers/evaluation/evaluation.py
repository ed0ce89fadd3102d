"""One evaluation: a test, the configurations tried on it, and its timing."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path
from random import Random
from typing import get_args

from msgspec import Struct, structs

from encoder.embedding.embedder import Embedder
from encoder.errors import InputError
from encoder.text.words import fold
from indexes.entries import Entry, Watchlist
from indexes.matching.name_index import unstored_index
from indexes.matching.policy import Policy, RuleName, load_policy
from indexes.snapshot.snapshot import Snapshot
from indexes.snapshot.store import Store
from workers.evaluation.cases import Case, Suite
from workers.evaluation.figures import Targets
from workers.evaluation.labelled import read_labelled
from workers.evaluation.neighbours import graph_recall
from workers.evaluation.self_test import make_self_test
from workers.evaluation.timing import Timing, measure_timing
from workers.evaluation.trial import Trial, run_trial
from workers.events.files import read_file
from workers.events.settings import EventSettings
from workers.screening.context import Context
from workers.screening.screen import Engine

FORMAT = 1

Configuration = tuple[str, Policy]


@dataclass(frozen=True)
class Request:
    """The options of `wiresieve evaluate`."""

    labelled: Path | None
    index: Path | None
    clean: Path | None
    event_settings: EventSettings
    topic: str | None
    per_kind: int
    sample: int | None
    seed: int
    targets: Targets


class Evaluation(Struct, frozen=True):
    """Timing and the graph's recall are on the user's index if there is one, under the first configuration."""

    format: int
    time: datetime
    test: str
    entries: int
    targets: Targets
    configurations: list[Trial]
    timing: Timing
    graph_recall: float | None


def configurations(
    policy_file: Path | None, threshold: float | None, others: Sequence[Path], *, each_rule: bool
) -> list[Configuration]:
    policy = load_policy(policy_file, threshold)
    found = [(str(policy_file or "default"), policy), *((str(path), load_policy(path)) for path in others)]
    rules = [rule for rule in get_args(RuleName) if each_rule and rule not in policy.disabled_rules]
    return found + [
        (f"without {rule}", structs.replace(policy, disabled_rules=(*policy.disabled_rules, rule))) for rule in rules
    ]


def evaluate(request: Request, tried: Sequence[Configuration], report: Callable[[str], None]) -> Evaluation:
    embedder, now = Embedder(), datetime.now(UTC)
    users = Store(request.index).open(embedder) if request.index else None
    entries = _entries(users) if users else {}
    suite = _suite(request, entries)
    snapshot = _snapshot_of(suite.entries, embedder) if suite.entries else users
    if not snapshot:
        raise InputError("give --index: only name pairs and JRC-Names files bring a list of their own")
    entries = _entries(snapshot) if suite.entries else entries
    by_label, engine, trials = _with_bare_ids(entries), Engine(embedder), []
    for name, policy in tried:
        context = Context(snapshot, policy, now, request.topic)
        trials.append(run_trial(name, suite.cases, engine, context, by_label, request.targets))
        report(_summary(trials[-1]))
    del engine
    timed = Context(users or snapshot, tried[0][1], now, request.topic)
    timing = measure_timing([case.event for case in suite.cases], embedder, timed)
    recall = graph_recall(fold([case.query for case in suite.cases]), timed.snapshot.indexes[0], embedder)
    return Evaluation(FORMAT, now, suite.description, len(entries), request.targets, trials, timing, recall)


def _suite(request: Request, entries: dict[str, Entry]) -> Suite:
    if request.labelled:
        suite = read_labelled(request.labelled, request.event_settings, frozenset(_with_bare_ids(entries)))
    else:
        suite = make_self_test(entries, request.per_kind, request.seed)
    if request.clean:
        clean = [Case(event, "clean") for event, _ in read_file(request.clean, request.event_settings)]
        suite = Suite(
            f"{suite.description}; clean events from {request.clean.name}", suite.cases + clean, suite.entries
        )
    if request.sample and request.sample < len(suite.cases):
        description = f"{suite.description}; a sample of {len(suite.cases):,} cases (seed {request.seed})"
        suite = replace(suite, description=description, cases=Random(request.seed).sample(suite.cases, request.sample))
    if request.index and not suite.cases:
        raise InputError(f"{request.index} has no strong names to make a test from")
    return suite


def _entries(snapshot: Snapshot) -> dict[str, Entry]:
    """By `list:id`."""
    return {
        f"{list_name}:{entry.id}": entry
        for index in snapshot.indexes
        for list_name, entry in index.entries()
        if snapshot.counts(index, list_name, entry.id)
    }


def _with_bare_ids(entries: dict[str, Entry]) -> dict[str, Entry]:
    return {entry.id: entry for entry in entries.values()} | entries


def _snapshot_of(entries: tuple[Entry, ...], embedder: Embedder) -> Snapshot:
    index = unstored_index([Watchlist("test", entries)], embedder)
    return Snapshot(index.digest[:16], (index,))


def _summary(trial: Trial) -> str:
    figures = trial.overall
    rates = {
        "precision": figures.precision,
        "recall": figures.recall,
        "F1": figures.f1,
        "false alerts": figures.false_alert_rate,
    }
    parts = [
        f"{figures.queries:,} queries",
        *(f"{name} {rate:.2%}" for name, rate in rates.items() if rate is not None),
    ]
    if unlisted := sum(not miss.listed_name for miss in trial.misses):
        parts.append(f"{unlisted:,} expected entries are not in the index")
    if trial.errors:
        parts.append(f"{len(trial.errors):,} could not be screened")
    return f"{trial.name}: {', '.join(parts)}"
