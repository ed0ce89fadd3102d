"""One party on several lists is one finding."""

from collections.abc import Sequence

from encoder.text.words import folded_texts
from indexes.entries import Entry
from indexes.matching.details import bare, days_apart
from indexes.matching.hit import Hit


def group_findings(found: Sequence[tuple[Hit, Entry]]) -> None:
    """Names each hit's finding after the first hit, in this order, whose entry is the same party on another list."""
    findings: list[tuple[Hit, Entry, set[frozenset[str]], set[str]]] = []
    for hit, entry in found:
        names = _strong_names(entry)
        for first, known, known_names, lists in findings:
            if hit.field == first.field and hit.list not in lists and _is_same_party(entry, known, names & known_names):
                hit.finding = first.finding
                lists.add(hit.list)
                known_names |= names
                break
        else:
            findings.append((hit, entry, names, {hit.list}))


def _strong_names(entry: Entry) -> set[frozenset[str]]:
    folded = folded_texts([name.text for name in entry.names if not name.weak])
    return {frozenset(name.split()) for name in folded if name}


def _is_same_party(a: Entry, b: Entry, shared_names: set[frozenset[str]]) -> bool:
    """Both entries already match one name, so a shared identifier or birthday settles it."""
    if {bare(found.value) for found in a.identifiers} & {bare(found.value) for found in b.identifiers}:
        return True
    if a.type and b.type and a.type != b.type:
        return False
    if any(date.earliest == date.latest and date in b.birth_dates for date in a.birth_dates):
        return True
    apart = [days_apart(one, other) for one in a.birth_dates for other in b.birth_dates]
    return bool(shared_names) and min(apart, default=0) == 0
