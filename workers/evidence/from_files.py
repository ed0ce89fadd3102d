"""The past as `wiresieve screen` wrote it: decisions that name the files of their events."""

from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

from encoder.errors import InputError
from indexes.matching.policy import Policy
from indexes.snapshot.store import Store
from indexes.tables import text_lines
from workers.events.event import Event
from workers.events.files import read_file
from workers.events.settings import EventSettings
from workers.evidence.past import Case, Past, Selection
from workers.evidence.setups import Setups, setup_of
from workers.stream.stored import read_decision


def past_in_file(
    path: Path, selection: Selection, store: Store, policy: Policy, settings: EventSettings, topic: str | None
) -> Past:
    """The policy, settings and topic are those that `screen` was given."""
    return Past(_cases(path, selection, settings, topic), store, Setups([setup_of(policy, settings)]), {})


def _cases(path: Path, selection: Selection, settings: EventSettings, topic: str | None) -> Iterator[Case]:
    @lru_cache(maxsize=2)
    def events_in(file: str) -> dict[tuple[str, int | None, int], Event]:
        found = read_file(file, settings) if Path(file).is_file() else ()
        return {(source.sha256, source.offset, source.transaction): event for event, source in found}

    for number, line in enumerate(text_lines(path, str(path)), 1):
        if not line.strip():
            continue
        try:
            decision = read_decision(line.encode())
        except InputError as error:
            raise InputError(f"{path} line {number}: {error}") from None
        if selection.has(decision):
            source = decision.source
            key = (source.sha256, source.offset, source.transaction) if source else ("", None, 0)
            yield Case(decision, events_in(source.file or "" if source else "").get(key), topic)
