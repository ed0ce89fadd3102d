"""A supervisor-style test made from the user's own list: its names, exact and altered."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import islice
from random import Random

from encoder.text.alterations.names import alter, kinds_for
from encoder.text.words import folded_texts
from indexes.entries import Entry, PartyType
from workers.evaluation.cases import Case, Suite, name_event

_TRIES_A_CASE = 20  # a kind that fits few names, such as truncation, must not cost a pass over a huge list

Listed = tuple[str, PartyType | None, tuple[str, ...]]
"""A strong name, its party's type, and every entry that bears it."""


def make_self_test(entries: Mapping[str, Entry], per_kind: int, seed: int) -> Suite:
    """`entries` is keyed by `list:id`."""
    random, names = Random(seed), _strong_names(entries)
    by_kind = defaultdict(list)
    for listed in names:
        for kind in ("exact", *kinds_for(listed[1])):
            by_kind[kind].append(listed)
    cases: list[Case] = []
    for kind, suited in by_kind.items():
        tried = random.sample(suited, min(len(suited), per_kind * _TRIES_A_CASE))
        cases += islice(_cases(tried, kind, random), per_kind)
    return Suite(f"Simulated: the list's own names, exact and altered by program (seed {seed})", cases)


def _cases(names: list[Listed], kind: str, random: Random) -> Iterator[Case]:
    for number, (name, party_type, bearers) in enumerate(names, 1):
        if query := name if kind == "exact" else alter(name, kind, random, party_type):
            yield Case(name_event(f"{kind}-{number}", query, party_type), kind, bearers)


def _strong_names(entries: Mapping[str, Entry]) -> list[Listed]:
    found = [(key, entry, name.text) for key, entry in entries.items() for name in entry.names if not name.weak]
    spellings = [" ".join(sorted(text.split())) for text in folded_texts([text for *_, text in found])]
    bearers = defaultdict[str, dict[str, None]](dict)
    first: dict[str, tuple[str, PartyType | None]] = {}
    for (key, entry, text), spelling in zip(found, spellings, strict=True):
        bearers[spelling][key] = None
        first.setdefault(spelling, (text, entry.type))
    return [(text, party_type, tuple(bearers[spelling])) for spelling, (text, party_type) in first.items() if spelling]
